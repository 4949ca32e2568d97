"""Gradescope's results.json: a visible test a task, whose score includes the hidden checks."""

import json

from grader.report import wording
from grader.report.outline import TaskOutline, outline
from grader.report.task_text import feedback, paragraphs
from grader.report.text import visible
from grader.result import Result


def gradescope_results(result: Result) -> str:
    """Give this the whole result: it keeps from students what only staff may see."""
    report = outline(result.for_student())
    opening = [wording.score_line(report.marks), wording.next_step(report), *wording.remarks(report)]
    tests = [
        _test(task, f"{major}.{minor}", assignment.title)
        for major, assignment in enumerate(report.assignments, 1)
        for minor, task in enumerate(assignment.tasks, 1)
    ]
    document: dict[str, object] = {
        "output": visible("\n".join(filter(None, opening))),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    leaderboard = _leaderboard(result)
    if leaderboard:
        document["leaderboard"] = leaderboard
    if report.marks.known:
        document["score"] = round(result.score, 2)
    else:
        tests.insert(0, _staff_alert(result))
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _leaderboard(result: Result) -> list[dict[str, object]]:
    """A column for each contest. Gradescope shows it if the assignment has its leaderboard turned on."""
    columns: list[dict[str, object]] = []
    for assignment in result.assignments:
        for task in assignment.tasks:
            if task.contest:
                name = f"{task.id} ({task.contest.name})"
                if len(result.assignments) > 1:
                    name = f"{assignment.id}.{name}"
                order = "desc" if task.contest.higher_is_better else "asc"
                columns.append({"name": visible(name), "value": round(task.contest.value, 6), "order": order})
    return columns


def _test(task: TaskOutline, number: str, assignment: str) -> dict[str, object]:
    test: dict[str, object] = {"number": number, "name": visible(f"{assignment}: {task.name}")}
    # The feedback explains one failure, and a hidden check has only its rule to show.
    others = [f"Also failed: {row.rule}" for row in task.failed_rows[1:]]
    test["output"] = visible("\n".join(paragraphs([feedback(task), others])))
    if task.marks.known and task.result.status != "unmarked":
        test["score"], test["max_score"] = round(task.marks.score, 2), round(task.marks.possible, 2)
        test["status"] = "passed" if task.result.status == "passed" else "failed"
    else:  # Gradescope wants a score for every test, and 0 of 0 takes nothing from the student
        test["score"] = test["max_score"] = 0
    return test


def _staff_alert(result: Result) -> dict[str, object]:
    """While any test is hidden Gradescope shows students no total, so a partial sum is not taken for one."""
    errors = [f"{task.id}: {task.error}" for task in result.tasks if task.status == "grader_error"]
    return {
        "name": "GRADER ERROR: the total is incomplete. Run the autograder again before publishing.",
        "output": visible("\n".join(errors)),
        "status": "failed",
        "visibility": "hidden",
        "score": 0,
        "max_score": 0,
    }
