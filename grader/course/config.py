"""What assignments.yaml may say."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from grader.sandbox.limits import Limits

Positive = Annotated[float, Meta(gt=0, le=1e6)]
Count = Annotated[int, Meta(gt=0, le=1_000_000)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Name = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
ModuleName = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$")]


class Section(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class CaseCounts(Section, kw_only=True):
    public: Count = 50
    hidden: Count = 70


class LatePolicy(Section, kw_only=True):
    percent_per_day: Percent  # of the points earned, for each day or part of one
    max_percent: Percent = 100
    grace_minutes: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    slip_days: Annotated[int, Meta(ge=0, le=366)] = 0  # free late days for each student, over the term


class TaskConfig(Section, kw_only=True):
    id: Name
    points: Annotated[float, Meta(ge=0, le=1e6)]
    target: str = ""  # the function, `Class.method` or top-level variable; the id by default
    uses: list[str] = []  # tasks that it may call
    needs: list[str] = []  # tasks that make its model
    hidden: list[str] = []  # checks that have no public cases
    public: list[str] = []  # drawn checks that have no hidden cases
    in_place: list[str] = []  # arguments that it must change as the solution does
    may_change: list[str] = []  # arguments that it may change, and whose final values are not judged
    module: ModuleName | None = None  # where its target lives; see `AssignmentConfig.module_of`
    bonus: bool = False  # its points are outside the maximum
    manual: bool = False  # marked by staff

    def __post_init__(self) -> None:
        self.target = self.target or self.id

    @property
    def is_method(self) -> bool:
        return "." in self.target

    @property
    def function(self) -> str:
        """Its name in a traceback."""
        return self.target.rpartition(".")[2]


class AssignmentConfig(Section, kw_only=True):
    id: Name
    tasks: Annotated[list[TaskConfig], Meta(min_length=1)]
    title: str = ""
    given: list[str] = []  # classes and functions that the template keeps whole
    due: str | None = None  # such as "2026-03-01 23:59", in the course's time zone
    files: list[str] = []  # data in the assignment's folder, which all code finds by that relative name
    # These replace the course's. `CourseConfig.rules` says which hold.
    allowed_imports: list[Name] | None = None
    forbidden_imports: list[ModuleName] | None = None
    limits: Limits | None = None

    def __post_init__(self) -> None:
        self.title = self.title or self.id

    @property
    def definitions(self) -> list[str]:
        """The functions and classes at the top of its module."""
        return sorted({task.target.partition(".")[0] for task in self.tasks})

    def task(self, id: str) -> TaskConfig:
        return next(task for task in self.tasks if task.id == id)

    def module_of(self, task: TaskConfig) -> str:
        """A question for staff that names no module goes with the first task that names one."""
        named = [other.module for other in self.tasks if other.module]
        return task.module or (named[0] if task.manual and named else self.id)

    def file_of(self, task: TaskConfig) -> str:
        """Its path in a submission, and in the solution."""
        return self.module_of(task).replace(".", "/") + ".py"

    @property
    def task_files(self) -> list[str]:
        """The files that students complete."""
        return list(dict.fromkeys(map(self.file_of, self.tasks)))

    def makes_model(self, task: TaskConfig) -> bool:
        return task.is_method and any(task.id in other.needs for other in self.tasks)

    def upstream(self, id: str) -> list[TaskConfig]:
        """The tasks that this one uses or needs, directly or not, in course order."""
        reached = {id}
        for task in reversed(self.tasks):
            if task.id in reached:
                reached.update(task.uses, task.needs)
        return [task for task in self.tasks if task.id in reached and task.id != id]


class Rules(Struct, frozen=True):
    """What the code of one assignment may use."""

    allowed_imports: list[str]
    forbidden_imports: list[str]
    limits: Limits


class CourseConfig(Section, kw_only=True):
    assignments: Annotated[list[AssignmentConfig], Meta(min_length=1)]
    seed: int
    hidden_seed: int | None = None  # a student kit has none
    format: Literal[1] = 1
    title: str = "Course"
    cases_per_task: CaseCounts = field(default_factory=CaseCounts)
    hidden_share: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    near_miss_share: Annotated[float, Meta(ge=0, lt=1)] = 0  # the least that one small slip leaves of a task
    allowed_imports: list[Name] = field(default_factory=lambda: ["numpy"])
    forbidden_imports: list[ModuleName] = []
    limits: Limits = field(default_factory=Limits)
    time_zone: str | None = None  # such as "Europe/Berlin": of due dates, and of the times in a download
    late: LatePolicy | None = None

    def rules(self, assignment: AssignmentConfig) -> Rules:
        allowed, forbidden = assignment.allowed_imports, assignment.forbidden_imports
        return Rules(
            self.allowed_imports if allowed is None else allowed,
            self.forbidden_imports if forbidden is None else forbidden,
            assignment.limits or self.limits,
        )

    @property
    def targets(self) -> dict[str, list[str]]:
        """For intake. One that is not in the module named for its assignment reads `ops.basic:add`."""
        return {
            assignment.id: [
                f"{task.module}:{task.target}" if task.module else task.target
                for task in assignment.tasks
                if not task.manual
            ]
            for assignment in self.assignments
        }
