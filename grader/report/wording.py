"""The sentences that all views share. They are ASCII, and backticks mark code."""

from grader.report.outline import Marks, Outline, Row, TaskOutline, points_per_weight
from grader.report.text import count, listing, number
from grader.result import Adjustment, Note

STATUS = {
    "passed": "passed",
    "failed": "failed",
    "not_attempted": "not attempted",
    "blocked": "blocked",
    "not_run": "not run",
    "unchecked": "not checked here",
    "unmarked": "to be marked by staff",
    "marked": "marked by staff",
    "grader_error": "grader error",
}
NO_TOTAL = (
    "The grader itself failed on part of this work, so there is no total yet. "
    "That is not your fault and it is not a zero. Please tell your instructor."
)


def fraction(marks: Marks) -> str:
    return f"{number(marks.score)} / {number(marks.possible)}" if marks.known else "not graded"


def score_line(marks: Marks) -> str:
    if not marks.known:
        return NO_TOTAL
    if marks.held:
        return f"Score on public checks: {fraction(marks)}. {held_points(marks)}"
    return f"Score: {fraction(marks)}"


def held_points(marks: Marks) -> str:
    return f"Hidden checks hold another {count(marks.held, 'point')}; they run when your work is graded."


def next_step(report: Outline) -> str:
    if report.to_fix:
        task = report.to_fix[0]
        verb = "write" if task.result.status == "not_attempted" else "fix"
        return f"Next: {verb} `{task.name}`. {consequence(task)}".rstrip()
    if all(task.status == "passed" for task in report.result.tasks):
        return "Every public check passed." if report.marks.held else "Every task passed."
    return ""


def headline(task: TaskOutline) -> str:
    """The one thing to say of a task that is to be fixed."""
    if task.result.diagnosis:
        return task.result.diagnosis
    if task.result.status == "not_attempted":
        return "Not attempted."
    if (lead := task.lead) and lead.kind != "wrong_answer":
        return lead.message
    failed = task.failed_rows
    return f"Breaks the rule: {failed[0].rule}" if failed else "It did not pass."


def consequence(task: TaskOutline) -> str:
    if not task.affects:
        return ""
    return f"{_names(task.affects)} {'builds' if len(task.affects) == 1 else 'build'} on it."


def explanations(task: TaskOutline) -> list[str]:
    """Why the task's mark is what it is, where passes and failures alone do not say."""
    status, checks = task.result.status, [check for row in task.rows for check in row.ran]
    if status == "grader_error":
        return ["The grader itself failed here. That is not your fault, and this task has no mark yet."]
    if status == "not_attempted":
        return [f"`{task.name}` is missing, or still raises `NotImplementedError`."]
    said, unit = [], points_per_weight(task.result)
    if task.blockers:
        what = "This task" if status == "blocked" else "Some checks"
        said.append(f"{what} cannot be judged, and cannot score, without a working {_names(task.blockers)}.")
    if task.carried_from:
        said.append(
            f"This was marked with a correct {_names(task.carried_from)} in place of yours. "
            "A mistake is charged once, where it is made."
        )
    if task.suspects:
        said.append(
            f"This may be failing only because of {_names(task.suspects)}. Fix that first, then check again."
        )
    if withheld := unit * sum(check.weight for check in checks if check.withheld):
        said.append(
            f"{count(withheld, 'point')} withheld: fixed answers could pass the checks that passed. "
            "They count once your values pass a check on unseen cases."
        )
    if status == "failed" and any(check.status == "not_run" for check in checks):
        said.append(
            "Some checks were not run, because of an earlier failure. They earn nothing until they are."
        )
    if (
        task.failed_rows
        and all(check.hidden for check in checks if check.status == "failed")
        and not task.lead
    ):
        said.append(
            "Only hidden checks failed. Their inputs stay private: try each rule on inputs of your own."
        )
    return said


def row_remark(row: Row) -> str:
    """What a row's status and points leave unsaid."""
    if not row.ran:
        return "hidden: runs when your work is graded"
    remarks = []
    if len({check.status for check in row.ran}) > 1:
        remarks += [f"{'hidden' if c.hidden else 'public'} cases {STATUS[c.status]}" for c in row.ran]
    elif row.ran[0].hidden:
        remarks.append("hidden cases")
    if any(check.carried_forward for check in row.ran):
        remarks.append("carried forward")
    if any(check.withheld for check in row.ran):
        remarks.append("points withheld")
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
    points = f", {'+' * (adjustment.points > 0)}{number(adjustment.points)}" if adjustment.points else ""
    return f"{kind} ({scope}){points}" if scope else kind + points


def remarks(report: Outline) -> list[str]:
    """The notes and adjustments, a line each."""
    notes = [f"Note: {note_line(note)}" for note in report.notes]
    return notes + [f"{adjustment_label(each)}: {each.comment}" for each in report.result.adjustments]


def _names(tasks: list[TaskOutline]) -> str:
    return listing([f"`{task.name}`" for task in tasks])
