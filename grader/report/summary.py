"""The little that the class page and the sheets need to know of each student."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from grader.files import digest
from grader.report.outline import lead_failure
from grader.report.text import clip
from grader.result import AssignmentResult, Score, TaskResult, TaskStatus

# Those that hold up a total come first. A student's own state is the first that any assignment has.
State = Literal["grader_error", "refused", "unmarked", "graded", "missing", "excused", "not_enrolled"]
STATES: dict[State, str] = {state: state.replace("_", " ") for state in get_args(State)}
# "upload" must be read before anything is uploaded, "act" may change a grade, and "note" is routine.
Urgency = Literal["upload", "act", "note"]
ROW_HEADER = "student,assignment,grade,due,submitted,hand-in"


class Attention(Struct, frozen=True):
    """Something for staff to know, and what to do about it. Lines with the same text are shown as one."""

    text: str
    student: str | None = None
    assignment: str | None = None
    urgency: Urgency = "act"
    row: str = ""  # of the adjustments, under `ROW_HEADER`, that does what the text advises


class ScoreChange(Struct, array_like=True):
    """A line of the history of scores."""

    time: str
    student: str
    assignment: str | None
    before: float | None
    after: float | None
    reason: str


class TaskSummary(Struct, array_like=True, gc=False):
    id: str
    name: str
    status: TaskStatus
    score: float
    mistake: str | None = None
    fingerprint: str | None = None
    symptom: str = ""  # the diagnosis, or else what the first failure says
    contest: Score | None = None
    is_set_by_staff: bool = False


class AssignmentSummary(Struct, kw_only=True, omit_defaults=True, gc=False):
    id: str
    title: str
    max_score: float
    state: State = "graded"
    score: float | None = None  # only when the state is "graded"
    tasks: list[TaskSummary] = []  # none if no work was graded
    days_late: int = 0
    slip_days: int = 0
    late: float | None = None  # points lost, as a negative number; None if on time
    manual: float | None = None  # the sum of its adjustments
    extra: float | None = None  # adjustments to the total that were given with it

    @property
    def is_attempted(self) -> bool:
        return any_attempted(task.status for task in self.tasks)


class StudentSummary(Struct, kw_only=True, omit_defaults=True, gc=False):
    student: str
    name: str | None = None
    ids: list[str] = []
    sections: list[str] = []
    assignments: list[AssignmentSummary] = []
    overall: float | None = None  # adjustments to the total, which belong to no assignment
    has_report: bool = False

    def narrowed(self, ids: Sequence[str], *, with_overall: bool) -> "StudentSummary":
        assignments = [assignment for assignment in self.assignments if assignment.id in ids]
        return replace(self, assignments=assignments, overall=self.overall if with_overall else None)

    @property
    def label(self) -> str:
        return self.name or self.student

    @property
    def state(self) -> State:
        if len(self.assignments) == 1:
            return self.assignments[0].state
        states = {assignment.state for assignment in self.assignments}
        return next((state for state in STATES if state in states), "missing")

    @property
    def score(self) -> float | None:
        if self.state != "graded":
            return None
        score = self.overall or 0.0
        for assignment in self.assignments:
            score += (assignment.score or 0.0) + (assignment.extra or 0.0)
        return max(round(score, 6), 0.0)

    @property
    def max_score(self) -> float:
        return round(sum(a.max_score for a in self.assignments), 6)

    @property
    def late(self) -> float | None:
        return total([assignment.late for assignment in self.assignments])

    @property
    def manual(self) -> float | None:
        return total([self.overall, *(points for a in self.assignments for points in (a.manual, a.extra))])


def any_attempted(statuses: Iterable[TaskStatus]) -> bool:
    """A task that is marked by hand shows nothing of that, so it counts only where there is no other."""
    found = set(statuses)
    checked = found - {"marked", "unmarked"}
    return bool(checked - {"not_attempted"}) if checked else bool(found)


def total(points: list[float | None]) -> float | None:
    given = [each for each in points if each is not None]
    return round(sum(given), 6) if given else None


def state_of(result: AssignmentResult) -> State:
    """Of work that was run. A part that is worth nothing cannot change the total, so it holds nothing up."""
    if any(task.status == "grader_error" for task in result.tasks):
        return "grader_error"
    if any(task.status == "unmarked" and task.max_score for task in result.tasks):
        return "unmarked"
    return "graded"


def task_summary(task: TaskResult) -> TaskSummary:
    summary = TaskSummary(task.id, task.target or task.id, task.status, task.score, contest=task.contest)
    summary.fingerprint, summary.is_set_by_staff = _fingerprint(task), task.checks_score is not None
    if task.diagnosis:
        summary.mistake, summary.symptom = task.mistake or task.diagnosis, task.diagnosis
    elif task.status == "failed":
        lead = lead_failure(task)
        summary.symptom = clip(lead.message, 200) if lead else ""
    return summary


def failure_groups(result: AssignmentResult) -> dict[str, str]:
    """For each failed task, a name that is equal for students who failed it alike."""
    found = {}
    for task in result.tasks:
        way = (task.mistake or task.diagnosis) if task.diagnosis else _fingerprint(task)
        if way:
            found[task.id] = digest([way])[:10]
    return found


def _fingerprint(task: TaskResult) -> str | None:
    """A result has one only for wrong answers to public cases. For the rest, the evidence serves."""
    if task.status != "failed":
        return None
    failures = [(check.id, check.failure) for check in task.checks if check.failure]
    evidence = [f"{id} {failure.code} {failure.message} {failure.returned}" for id, failure in failures]
    return task.fingerprint or (digest(evidence)[:12] if evidence else None)
