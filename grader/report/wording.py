"""The sentences that all views share. They are ASCII, and backticks mark code."""

from grader.data.figures import Plot
from grader.grading.points import AUTOMATIC_SHARE
from grader.report.outline import CheckRow, Marks, ReportOutline, TaskOutline
from grader.report.text import count, listing, number, signed
from grader.result import Adjustment, CheckResult, Note, Score, TaskResult

STATUS = {
    "passed": "passed",
    "failed": "failed",
    "not_attempted": "not attempted",
    "blocked": "blocked",
    "not_run": "not run",
    "unchecked": "not checked here",
    "unmarked": "to be marked",
    "marked": "marked by hand",
    "grader_error": "grader error",
}
ABSENCE = {
    "missing": "nothing handed in",
    "refused": "not graded yet",
    "excused": "excused",
    "not_enrolled": "not on the roster",
}
_WHOLE_STORY = {
    "grader_error": "The grader itself failed here. That is not your fault, and this task has no mark yet.",
    "not_attempted": "`{name}` is missing, or is still as the template left it.",
    "unchecked": "All the checks of this task are hidden, so nothing here says whether it is right.",
    "unmarked": "Staff mark this part by hand.",
    "marked": "Staff marked this part by hand.",
}
_NEAR_MISS = {
    "mistake": "Your answers are those of one small slip",
    "relation": "Your answers are the right ones but for one change",
    "mostly_right": "Your answers are right on most of the cases that we tried",
    None: "One small slip is what is wrong",
}
CARRIED = "carried forward"
NO_TOTAL = (
    "The grader itself failed on part of this work, so there is no total yet. "
    "That is not your fault and it is not a zero. Please tell your instructor."
)


def fraction(marks: Marks) -> str:
    if marks.absence:
        return ABSENCE[marks.absence]
    if (marks.unmarked or marks.held) and not (marks.possible or marks.score):
        return count(marks.unmarked + marks.held, "point")
    return f"{number(marks.score)} / {number(marks.possible)}" if marks.known else "not graded"


def score_line(marks: Marks) -> str:
    if not marks.known:
        return NO_TOTAL
    if marks.held and not (marks.possible or marks.score):
        return f"Hidden checks hold {count(marks.held, 'point')}; they run when your work is graded."
    label = "Score on public checks" if marks.held else "Score so far" if marks.unmarked else "Score"
    return f"{label}: {fraction(marks)}" + (f". {held_points(marks)}" if held_points(marks) else "")


def held_points(marks: Marks) -> str:
    hidden = f"Hidden checks hold another {count(marks.held, 'point')}; they run when your work is graded."
    by_hand = f"Parts worth {count(marks.unmarked, 'point')} are still to be marked by staff."
    return " ".join(text for text, points in ((hidden, marks.held), (by_hand, marks.unmarked)) if points)


def next_step(report: ReportOutline) -> str:
    if report.to_fix:
        task = report.to_fix[0]
        verb = "write" if task.result.status == "not_attempted" else "fix"
        return f"Next: {verb} `{task.name}`. {consequence(task)}".rstrip()
    statuses = {task.status for task in report.result.tasks}
    if "passed" in statuses and statuses <= {"passed", "unchecked", "unmarked", "marked"}:
        if report.marks.held:
            return "Every public check passed."
        return "Every task passed." if statuses == {"passed"} else "Every check passed."
    return ""


def headline(task: TaskOutline) -> str:
    """The one thing to say of a task that is to be fixed."""
    if task.hint:
        return task.hint
    if task.result.status == "not_attempted":
        return "Not attempted."
    said = symptom(task)
    if said and task.result.edits and not said.endswith((".", "?", "!")):
        said += "."  # an exception's message has no stop
    return f"{said} {faulty_lines(task, advice=False)}".strip() or "It did not pass."


def symptom(task: TaskOutline) -> str:
    if task.lead:
        return task.lead.message
    contest = contest_results(task)
    if contest:
        return contest[0]
    if not task.failed_rows:
        return ""
    row = task.failed_rows[0]
    return f"It fails the test {row.rule}." if row.is_bare_name else f"It breaks the rule: {row.rule}"


def contest_results(task: TaskOutline) -> list[str]:
    """Each score that a threshold measured, or why there is none. Students see these of hidden checks too."""
    checks = task.result.checks
    said = [check.cause for check in checks if check.cause]
    scores = [check.reached for check in checks if check.reached]
    held_out = [score for score in scores if not score.is_practice]
    for score in held_out or scores:
        data = "practice" if score.is_practice else "held-out"
        said.append(f"Its {score.name} on the {data} data is {score.value:.4g}.")
    if scores and not held_out:
        said.append(f"On the held-out data, that would {_would_earn(scores)}.")
    return list(dict.fromkeys(said))


def _would_earn(scores: list[Score]) -> str:
    """There is a score for each band."""
    if len(scores) > 1:
        return f"reach {sum(score.share > 0 for score in scores)} of its {len(scores)} levels"
    share = scores[0].share
    part = {0.0: "none", 1.0: "all"}.get(share, f"{share:.0%}")
    return f"earn {part} of the check's points"


def status_word(task: TaskOutline) -> str:
    """A contest that earns some of its points has not failed."""
    failed = [check for check in task.result.checks if check.status == "failed"]
    if task.result.score and failed and all(check.reached for check in failed):
        return "part marks"
    return STATUS[task.result.status]


def status_text(task: TaskOutline) -> str:
    """With what else is worth seeing while the task is folded away."""
    result = task.result
    parts = [status_word(task)]
    if result.status == "passed" and task.carried_from:
        parts.append(CARRIED)
    return ", ".join(parts + asides(task))


def asides(task: TaskOutline) -> list[str]:
    reached = [check.reached for check in task.result.checks if check.reached]
    score = task.result.contest or next(iter(reached), None)
    said = ["bonus"] if task.result.is_bonus else []
    if score:
        said.append(f"{'practice ' if score.is_practice else ''}{score.name} {score.value:.4g}")
    return said


def faulty_lines(task: TaskOutline, *, advice: bool = True) -> str:
    edits = task.result.edits
    if not edits:
        return ""
    by_file: dict[str, list[str]] = {}
    for file, line in dict.fromkeys((edit.file, edit.line) for edit in edits):
        by_file.setdefault(file, []).append(str(line))
    where = listing(
        [
            f"{'line' if len(lines) == 1 else 'lines'} {listing(lines)} of {file}"
            for file, lines in by_file.items()
        ]
    )
    claim = f"One change at {where} makes" if len(edits) == 1 else f"{len(edits)} changes, at {where}, make"
    if len(edits) == 1 and edits[0].adds_a_line:
        claim = f"Adding one line next to {where} makes"
    effect = "the public checks pass." if task.marks.held else "the checks pass."  # a kit runs no others
    return " ".join([f"{claim} {effect}", *(task.advice if advice else [])])


def later_change(task: TaskOutline) -> str:
    later = task.result.changed_later
    if later is None or task.result.status != "failed":
        return ""
    where = place(later.file, later.first_line)
    return f"The checks see the last value of `{task.name}`, and {where} changes it."


def picture_remark(task: TaskOutline) -> str:
    """What a reader might wrongly take the task's pictures to show."""
    said = []
    if task.result.status == "failed":
        said.append("This is one fixed example, where a fault need not show.")
    if task.carried_from and any(not isinstance(figure, Plot) for figure in task.result.figures):
        said.append(
            f"This was drawn with a correct {_names(task.carried_from)} in place of yours, "
            "so your code as it stands may give something else."
        )
    return " ".join(said)


def gain(task: TaskOutline) -> str:
    """With what is lost in the tasks that wait for it, which may have faults of their own."""
    waiting = sum(
        other.marks.lost for other in task.affects if task in other.blockers + other.possible_causes
    )
    own = f"{count(task.marks.lost, 'bonus point' if task.result.is_bonus else 'point')} to gain"
    return f"{own}, and up to {number(waiting)} more" if round(waiting, 2) else own


def consequence(task: TaskOutline) -> str:
    if not task.affects:
        return ""
    return f"{_names(task.affects)} {'builds' if len(task.affects) == 1 else 'build'} on it."


def explanations(task: TaskOutline) -> list[str]:
    """Why the task's mark is what it is, where passes and failures alone do not say."""
    result, checks = task.result, [check for row in task.rows for check in row.ran]
    said = []
    if result.checks_score is not None:
        said.append(f"Staff set this score. The checks alone gave {number(result.checks_score)}.")
    if result.status in _WHOLE_STORY:
        return [*said, _WHOLE_STORY[result.status].format(name=task.name)]
    if task.blockers:
        what = "Some of its checks" if any(c.status == "passed" for c in checks) else "It"
        said.append(f"{what} cannot be judged, and cannot score, without a working {_names(task.blockers)}.")
    if task.carried_from:
        said.append(
            f"This was marked with a correct {_names(task.carried_from)} in place of yours. "
            "A mistake is charged once, where it is made."
        )
        if task.lead:
            said.append(f"Fix {_names(task.carried_from)} before you run the example, or it may differ.")
    if task.possible_causes:
        said.append(
            f"It relies on your {_names(task.possible_causes)}, and may be failing only because of that. "
            "Fix that first, then check again."
        )
    if result.checks_score is None:
        said += _about_the_score(result, checks)
    if result.status == "failed" and any(check.status == "not_run" for check in checks):
        said.append(
            "Some checks were not run, because of an earlier failure. They earn nothing until they are."
        )
    failed = [check for check in checks if check.status == "failed" and not (check.reached or check.cause)]
    if failed and all(check.hidden for check in failed) and not task.lead:
        said.append(
            "Only hidden checks failed, so their inputs and answers stay private. Test each rule yourself."
        )
    return said


def _about_the_score(result: TaskResult, checks: list[CheckResult]) -> list[str]:
    """Why it is not the sum of the checks that passed."""
    if result.near_miss_points:
        kept, extra = count(result.score, "point"), number(result.near_miss_points)
        return [
            f"{_NEAR_MISS[result.near_miss]}, so the task keeps {kept}: {extra} more than its checks earn."
        ]
    said = []
    if result.deducted_points:
        lost = count(result.deducted_points, "point")
        said.append(f"It breaks a rule that has no points of its own. That costs {lost}.")
    withheld = round(sum(check.max_score for check in checks if check.withheld), 2)
    if withheld:
        said.append(
            f"Checks worth {count(withheld, 'point')} passed but do not count yet. "
            "They count once the function's answers are right on other inputs too."
        )
    return said


def before_adjustments(report: ReportOutline) -> str:
    earned = sum(task.marks.score for task in report.tasks)
    return f"The tasks add up to {number(earned)}. With the above, the total is {number(report.marks.score)}."


def changes_to(assignment: str, report: ReportOutline) -> str:
    """What makes an assignment's score other than the sum of its tasks, in a few words."""
    changes = [each for each in report.result.adjustments if each.assignment == assignment]
    said = [
        f"late, {count(-each.points, 'point')} off" if each.points else "late, no penalty"
        for each in changes
        if each.kind == "late"
    ]
    points = sum(each.points for each in changes if each.kind == "manual")
    if points:
        said.append(f"adjusted by {signed(points)}")
    return "; ".join(said)


def row_remark(row: CheckRow) -> str:
    """What a row's status and points leave unsaid."""
    if not row.ran:
        return "hidden: runs when your work is graded"
    remarks = []
    if len({check.status for check in row.ran}) > 1:
        remarks += [f"{'hidden' if c.hidden else 'public'} cases {STATUS[c.status]}" for c in row.ran]
    elif row.ran[0].hidden:
        remarks.append("hidden cases")
    if row.checks[0].is_automatic and row.status == "failed":
        remarks.append(f"costs {AUTOMATIC_SHARE:.0%} of the task")
    if any(check.carried_forward for check in row.ran):
        remarks.append(CARRIED)
    if any(check.withheld for check in row.ran):
        remarks.append("does not count yet")
    if row.repeats and not row.evidence:
        remarks.append("same failure as above")
    return ", ".join(remarks)


def place(file: str, line: int | None) -> str:
    return f"{file}, line {line}" if line else file


def note_line(note: Note) -> str:
    return f"{place(note.file, note.line)}: {note.text}" if note.file else note.text


def adjustment_label(adjustment: Adjustment) -> str:
    kind = "Late" if adjustment.kind == "late" else "Adjustment" if adjustment.points else "Comment"
    scope = ".".join(filter(None, [adjustment.assignment, adjustment.task]))
    points = f", {signed(adjustment.points)}" if adjustment.points else ""
    return f"{kind} ({scope}){points}" if scope else kind + points


def remarks(report: ReportOutline) -> list[str]:
    """The notes and adjustments, a line each."""
    notes = [f"Note: {note_line(note)}" for note in report.notes]
    return notes + [f"{adjustment_label(each)}: {each.comment}" for each in report.result.adjustments]


def _names(tasks: list[TaskOutline]) -> str:
    return listing([f"`{task.name}`" for task in tasks])
