"""A Result arranged for reading: what every view shows, and in which order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.grading.points import worths
from grader.report.notebook_cells import in_cells
from grader.report.text import visible
from grader.result import (
    Absence,
    AssignmentResult,
    CheckResult,
    CheckStatus,
    Failure,
    Note,
    Result,
    TaskResult,
)

_WORST_FIRST: list[CheckStatus] = ["grader_error", "failed", "blocked", "not_run", "passed"]


@dataclass
class Marks:
    score: float
    possible: float  # without the points that are held
    held: float  # by hidden checks, in a self-check
    known: bool  # false after a grader error
    unmarked: float = 0.0  # waiting for staff, and not among the possible points either
    absence: Absence | None = None  # why there is no grade

    @property
    def lost(self) -> float:
        return max(self.possible - self.score, 0.0)


@dataclass
class CheckRow:
    """A check, with its hidden half if it has one."""

    checks: list[CheckResult]
    ran: list[CheckResult]  # without the hidden checks that a self-check cannot run
    marks: Marks
    status: CheckStatus
    evidence: list[tuple[CheckResult, Failure]] = field(default_factory=list)
    repeats: bool = False  # an earlier row shows the same evidence

    @property
    def rule(self) -> str:
        return self.checks[0].rule

    @property
    def is_bare_name(self) -> bool:
        """Whether it states no rule, as for a test with no docstring."""
        return re.fullmatch(r"`[^`]+`", self.rule) is not None


@dataclass(eq=False)
class TaskOutline:
    result: TaskResult
    anchor: str
    name: str
    marks: Marks
    rows: list[CheckRow]
    blockers: list["TaskOutline"] = field(default_factory=list)
    carried_from: list["TaskOutline"] = field(default_factory=list)
    possible_causes: list["TaskOutline"] = field(default_factory=list)
    affects: list["TaskOutline"] = field(default_factory=list)
    depth: int = 0  # the length of the chain of failed tasks under it

    @property
    def is_to_fix(self) -> bool:
        """Not if staff have given it full marks."""
        is_credited = self.result.checks_score is not None and not self.marks.lost
        return self.result.status in ("failed", "not_attempted") and not is_credited

    @property
    def failed_rows(self) -> list[CheckRow]:
        """Those with evidence come first."""
        return sorted((row for row in self.rows if row.status == "failed"), key=lambda row: not row.evidence)

    @property
    def lead(self) -> Failure | None:
        return next((failure for row in self.failed_rows for _, failure in row.evidence), None)

    @property
    def hint(self) -> str | None:
        """A diagnosis and a proven line may point to different causes, so only the surer one is told."""
        gives_way = self.advice or (self.result.edits and _is_a_guess(self.result.mistake or ""))
        return None if gives_way else self.result.diagnosis

    @property
    def hint_after_reason(self) -> str:
        """Without the reason for the failure, where the hint opens by repeating that."""
        return (self.hint or "").removeprefix(self.lead.message if self.lead else "").strip()

    @property
    def advice(self) -> list[str]:
        """It gives way to a sure diagnosis, unless that is general and it quotes the student's code."""
        advice = list(dict.fromkeys(edit.advice for edit in self.result.edits if edit.advice))
        mistake = self.result.mistake or ""
        if not self.result.diagnosis or _is_a_guess(mistake):
            return advice
        return [sentence for sentence in advice if mistake.startswith("general.") and "`" in sentence]

    @property
    def place(self) -> tuple[str, int] | None:
        """The faulty line, or the line that raised, or else the first line of the function."""
        location, lead, source = self.result.location, self.lead, self.result.source
        if location:
            return location.file, location.line
        if lead and lead.traceback:
            return lead.traceback[-1].file, lead.traceback[-1].line
        return (source.file, source.first_line) if source else None


@dataclass
class AssignmentOutline:
    result: AssignmentResult
    title: str
    marks: Marks
    tasks: list[TaskOutline]


@dataclass
class ReportOutline:
    result: Result
    marks: Marks
    assignments: list[AssignmentOutline]
    tasks: list[TaskOutline]
    to_fix: list[TaskOutline]
    notes: list[Note]

    @property
    def has_figures(self) -> bool:
        tasks = self.result.tasks
        tables = [check.failure.table for task in tasks for check in task.checks if check.failure]
        drawn = [task.figures or task.trace for task in tasks]
        return any([*tables, *drawn, *(assignment.figures for assignment in self.result.assignments)])

    @property
    def failed(self) -> list[TaskOutline]:
        return [task for task in self.to_fix if task.result.status == "failed"]


def outline(result: Result) -> ReportOutline:
    assignments = [_assignment(in_cells(each), result.is_self_check) for each in result.assignments]
    tasks = [task for assignment in assignments for task in assignment.tasks]
    to_fix = sorted((t for t in tasks if t.is_to_fix), key=_urgency)
    notes = [*result.notes, *(note for assignment in assignments for note in assignment.result.notes)]
    return ReportOutline(result, _total(result, tasks), assignments, tasks, to_fix, notes)


def lead_failure(task: TaskResult) -> Failure | None:
    """The one that its report shows first."""
    return _task(task, "", self_check=False).lead


def _is_a_guess(mistake: str) -> bool:
    """Whether a diagnosis names a cause that is only one of several which give the same answers."""
    is_variant = mistake.startswith("general.variant.") and not mistake.endswith("ignored_argument")
    return is_variant or mistake == "general.none"


def _urgency(task: TaskOutline) -> tuple[int, int, float]:
    """Root causes, then the costliest failures, then what is not begun, then what may be none of its own.

    A bonus comes after all of those.
    """
    if task.result.is_bonus and not task.affects:
        return 4, 0, -task.marks.lost
    if task.possible_causes:
        return 3, task.depth, -task.marks.lost
    if task.affects:
        return 0, task.depth, -task.marks.lost
    return (1, 0, -task.marks.lost) if task.result.status == "failed" else (2, 0, 0.0)


def _total(whole: Result | AssignmentResult, tasks: list[TaskOutline]) -> Marks:
    counted = [task for task in tasks if not task.result.is_bonus]  # a bonus is outside the maximum
    held = sum(task.marks.held for task in counted)
    unmarked = sum(task.marks.unmarked for task in counted)
    known = all(task.marks.known for task in tasks)
    return Marks(whole.score, whole.max_score - held - unmarked, held, known, unmarked, _absence(whole))


def _absence(whole: Result | AssignmentResult) -> Absence | None:
    """A total waits for refused work, and there is none if no assignment has a grade."""
    if isinstance(whole, AssignmentResult):
        return whole.absence
    absences = [assignment.absence for assignment in whole.assignments]
    if "refused" in absences:
        return "refused"
    if all(absences):
        return "missing" if "missing" in absences else next(iter(absences), None)
    return None


def _assignment(assignment: AssignmentResult, self_check: bool) -> AssignmentOutline:
    tasks = {task.id: _task(task, assignment.id, self_check) for task in assignment.tasks}

    def named(ids: Iterable[str]) -> list[TaskOutline]:
        # A result that was narrowed to one task still names the tasks that it leaves out.
        return [
            tasks.get(id) or _task(TaskResult(id=id, status="failed"), assignment.id, False) for id in ids
        ]

    for task in tasks.values():
        task.blockers = named(task.result.blocked_by)
        task.carried_from = named([id for id in task.result.carried_from if id not in task.result.blocked_by])
        task.possible_causes = named(task.result.may_depend_on)
        for cause in dict.fromkeys(task.blockers + task.carried_from + task.possible_causes):
            cause.affects.append(task)
            task.depth = max(task.depth, cause.depth + 1)
    listed = list(tasks.values())
    return AssignmentOutline(
        assignment, assignment.title or assignment.id, _total(assignment, listed), listed
    )


def _task(task: TaskResult, assignment: str, self_check: bool) -> TaskOutline:
    halves: dict[str, list[CheckResult]] = {}
    for check in sorted(task.checks, key=lambda check: check.hidden):
        # The bands of a contest each have a practice check, with one rule for them all.
        halves.setdefault(check.rule if check.points == 0 else check.name, []).append(check)
    # The checks' own scores are rounded, so sums of them would drift from the task's.
    worth = dict(zip((check.id for check in task.checks), worths(task.checks, task.max_score), strict=True))
    rows = [_row(checks, worth, self_check) for checks in halves.values()]
    _share_out_evidence(rows)
    possible = round(task.max_score - sum(row.marks.held for row in rows), 2)
    marks = Marks(task.score, possible, task.max_score - possible, task.status != "grader_error")
    if task.status == "unmarked":
        marks = Marks(0, 0, 0, True, task.max_score)
    return TaskOutline(task, visible(f"{assignment}.{task.id}"), task.target or task.id, marks, rows)


def _row(checks: list[CheckResult], worth: dict[str, float], self_check: bool) -> CheckRow:
    ran, score, possible, held = [], 0.0, 0.0, 0.0
    for check in checks:
        points = worth[check.id]
        if self_check and check.hidden:
            held += points
        else:
            ran.append(check)
            score += points if check.score == check.max_score else check.score
            possible += points
    statuses = {check.status for check in ran} or {"not_run"}
    status = next(status for status in _WORST_FIRST if status in statuses)
    return CheckRow(checks, ran, Marks(score, possible, held, status != "grader_error"), status)


def _share_out_evidence(rows: list[CheckRow]) -> None:
    """Give each piece of evidence to the first row that has it."""
    seen = set()
    for row in rows:
        for check in row.checks:
            failure = check.failure
            if failure is None or check.status != "failed":
                continue
            # One error at one line is the same news whatever the input was.
            gave_answer = failure.kind in ("wrong_answer", "changed_arguments")
            detail = (failure.code, failure.returned) if gave_answer else repr(failure.traceback[-1:])
            key = failure.message, detail
            if key in seen:
                row.repeats = True
            else:
                seen.add(key)
                row.evidence.append((check, failure))
