"""The result of grading one submission (format 1). Every report and export renders this and nothing else."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.data.figures import Figure, Table

# A kit leaves a task unchecked if all its checks are hidden. A manual task is unmarked, then marked.
TaskStatus = Literal[
    "passed", "failed", "not_attempted", "blocked", "unchecked", "unmarked", "marked", "grader_error"
]
CheckStatus = Literal["passed", "failed", "blocked", "not_run", "grader_error"]
NearMiss = Literal["mistake", "relation", "mostly_right"]
Absence = Literal["missing", "refused", "excused", "not_enrolled"]
FailureKind = Literal["wrong_answer", "changed_arguments", "exception", "timeout", "crash"]


class Frame(Struct):
    """One line of a traceback, in the student's own files."""

    file: str
    line: int
    function: str
    code: str = ""


class Note(Struct):
    """Something noticed about the files as a whole: a guess made, a line skipped."""

    text: str
    file: str | None = None
    line: int | None = None
    needs_staff: bool = False  # it may have cost a fair mark, so the class page lists it too


class Location(Struct):
    file: str
    line: int


class Edit(Struct):
    """One change to the student's code with which a failed task passes."""

    file: str
    line: int
    advice: str  # what to look at, without giving the change away
    before: str = ""  # these two are for staff
    after: str = ""
    code: str = ""  # the student's own line
    adds_a_line: bool = False  # next to that one, which stays as it is


class Excerpt(Struct):
    """The student's source of one function."""

    file: str
    first_line: int
    text: str


class Failure(Struct, kw_only=True):
    """The evidence for a failed check: its smallest failing case."""

    kind: FailureKind
    message: str
    code: str = ""  # reproduces the failure when pasted beside the student's file
    is_reduced: bool = False  # simpler than the check's own case, which its rule may describe
    returned: str | None = None
    expected: str | None = None
    table: Table | None = None  # the wrong part of a DataFrame or Series
    working: str | None = None  # how the expected value comes about
    traceback: list[Frame] = []
    printed: str = ""


class Score(Struct, kw_only=True):
    """How well predictions did, in a check with a threshold."""

    name: str  # of the metric, such as "accuracy"
    value: float
    higher_is_better: bool = True
    share: float = 0.0  # of the check's points, that this value earns
    is_practice: bool = False  # on the public split, where it earns nothing


class CheckResult(Struct, kw_only=True):
    id: str
    name: str = ""  # the author's id, which the public and the hidden half of a check share
    rule: str
    status: CheckStatus
    hidden: bool = False
    weight: float = 1.0  # its share of the task's points, relative to the task's other checks
    points: float | None = None  # its worth in the author's own scheme, where they gave one
    is_automatic: bool = False  # we added it, so it has no share of the task; see `deducted_points`
    weak: bool = False  # a constant could pass it
    cases: int = 0
    score: float = 0.0
    max_score: float = 0.0
    withheld: bool = False  # passed, but earns nothing until its values are right on unseen cases too
    carried_forward: bool = False  # passed with the tasks that it builds on put right
    failure: Failure | None = None
    reached: Score | None = None  # students see it, though the check is hidden
    cause: str | None = None  # why a check with a threshold has no score; students see this too

    def __post_init__(self) -> None:
        self.name = self.name or self.id.partition(".")[0]  # the first release stored none


class TaskResult(Struct, kw_only=True):
    id: str
    score: float = 0.0
    max_score: float = 0.0
    status: TaskStatus
    diagnosis: str | None = None
    checks: list[CheckResult] = []
    target: str = ""  # the function or method, such as "DecisionTree.fit"
    mistake: str | None = None  # the id of what `diagnosis` describes, to count it over a class
    observations: list[str] = []  # patterns in the failures: evidence, short of a diagnosis
    blocked_by: list[str] = []
    carried_from: list[str] = []  # the failed tasks whose mistakes this one was not charged for
    may_depend_on: list[str] = []  # failed tasks that may be the cause, where nothing can be carried forward
    fingerprint: str | None = None  # equal for students who fail the same public cases in the same way
    location: Location | None = None  # the faulty line: changing it makes the public checks pass
    edits: list[Edit] = []  # what proves `location`, which is that of the first
    trace: Table | None = None  # the student's variables on a small failing case, line by line
    is_near_miss: bool = False  # its answers are those of one slip
    near_miss: NearMiss | None = None  # how they show that
    near_miss_points: float = 0.0  # what the score holds for that, beyond the points of its checks
    deducted_points: float = 0.0  # what the score lacks because an automatic check failed
    checks_score: float | None = None  # what the checks gave, where staff have set another `score`
    is_bonus: bool = False  # its `max_score` is not part of the assignment's
    source: Excerpt | None = None
    changed_later: Excerpt | None = None  # a statement in a later cell that changes this variable
    figures: list[Figure] = []
    was_cut_short: bool = False  # for staff: a case ran out of time, memory or stack, or crashed
    error: str | None = None  # for staff: what went wrong, when the status is "grader_error"

    @property
    def contest(self) -> Score | None:
        """The score to rank students by: that of its first threshold, on held-out data."""
        return next((c.reached for c in self.checks if c.reached and not c.reached.is_practice), None)


class AssignmentResult(Struct, kw_only=True):
    id: str
    score: float = 0.0
    max_score: float = 0.0
    tasks: list[TaskResult]
    title: str = ""
    notes: list[Note] = []
    absence: Absence | None = None  # why it has no grade; it then has no tasks
    figures: list[Figure] = []  # plots that its top-level code drew
    # If one of its files was a notebook: that file, and for each cell the line before it and its number.
    notebook_file: str = ""
    cells: list[tuple[int, int]] = []


class Adjustment(Struct, kw_only=True):
    """Points added or taken after grading, or a comment alone. The scores above the tasks include it."""

    kind: Literal["late", "manual"]
    points: float
    comment: str
    assignment: str | None = None
    task: str | None = None


class Provenance(Struct, kw_only=True):
    submission: str = ""  # digest of the files
    banks: dict[str, str] = {}  # digest of each assignment's case bank
    versions: dict[str, str] = {}
    confinement: list[str] = []  # the layers that a canary proved before the run


class Result(Struct, kw_only=True):
    format: Literal[1] = 1
    student: str
    score: float = 0.0
    max_score: float = 0.0
    assignments: list[AssignmentResult]
    course: str = ""
    name: str | None = None  # the student's full name, where it is known
    notes: list[Note] = []
    adjustments: list[Adjustment] = []
    provenance: Provenance | None = None
    is_self_check: bool = False  # made in a student's kit, where hidden checks cannot run

    @property
    def tasks(self) -> list[TaskResult]:
        return [task for assignment in self.assignments for task in assignment.tasks]

    @property
    def has_grader_error(self) -> bool:
        return any(task.status == "grader_error" for task in self.tasks)

    def for_student(self, *, reveal: bool = False) -> "Result":
        """Without what only staff may see: the grader's errors, hidden checks' evidence, and edits."""

        def shown(task: TaskResult) -> TaskResult:
            checks = [replace(c, failure=None) if c.hidden and not reveal else c for c in task.checks]
            edits = [edit if reveal else replace(edit, before="", after="") for edit in task.edits]
            return replace(task, checks=checks, edits=edits, was_cut_short=False, error=None)

        assignments = [replace(a, tasks=[shown(task) for task in a.tasks]) for a in self.assignments]
        return replace(self, assignments=assignments)
