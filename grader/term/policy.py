"""From results, marks, lateness and adjustments to one student's scores. No code runs."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.course.config import AssignmentConfig, CourseConfig
from grader.grading.points import award_points
from grader.report.summary import State
from grader.result import Adjustment, AssignmentResult, Note, Provenance, Result, TaskResult
from grader.term.facts import Decision
from grader.term.gradebook import Account, Share, result_key
from grader.term.hand_ins import local
from grader.term.lateness import Lateness, lateness
from grader.term.records import Records

_NOT_RUN = "This task was added or changed after the work was last run. Run `grader grade` on it again."
_ABSENT = {"excused": "You are excused from this.", "not_enrolled": "You were not on the roster for this."}


@dataclass
class Grade:
    """One student's grade for one assignment."""

    share: Share
    result: AssignmentResult
    state: State
    was_run: bool
    marks: dict[str, Decision] = field(default_factory=dict)  # of the manual tasks
    adjustments: list[Adjustment] = field(default_factory=list)
    late: Lateness = field(default_factory=Lateness)
    # Points for the total that were given with this assignment. They are uploaded with it.
    extra: float = 0.0

    @property
    def total(self) -> float:
        return round(self.result.score + self.extra, 6)


def grades_of(account: Account, config: CourseConfig, records: Records) -> list[Grade]:
    assignments = {assignment.id: assignment for assignment in config.assignments}
    grades = [
        _before_policy(share, assignments[share.assignment], config, records) for share in account.shares
    ]
    attempted = {
        grade.result.id: grade.share
        for grade in grades
        if grade.was_run and not grade.share.decided("grade") and _is_attempted(grade)
    }
    late = lateness(attempted, config)
    for grade in grades:
        grade.late = late.get(grade.result.id, grade.late)
        _apply_policy(grade)
    return grades


def result_of(
    account: Account, grades: Collection[Grade], config: CourseConfig, *, with_overall: bool
) -> Result:
    adjustments = [adjustment for grade in grades for adjustment in grade.adjustments]
    score = math.fsum(grade.total for grade in grades)
    score = _adjusted(score, map(_adjustment, account.overall if with_overall else []), adjustments)
    run = [(g.share.counted, g.share.stored) for g in grades if g.share.counted and g.share.stored]
    notes = [note for hand_in, _ in run for note in hand_in.notes]
    return Result(
        student=account.student,
        name=account.name,
        course=config.title,
        score=score,
        max_score=round(sum(grade.result.max_score for grade in grades if grade.state != "excused"), 6),
        assignments=[grade.result for grade in grades],
        notes=[note for at, note in enumerate(notes) if note not in notes[:at]],
        adjustments=adjustments,
        provenance=Provenance(
            submission=run[-1][0].files,
            banks={hand_in.assignment: stored.bank for hand_in, stored in run},
            versions=run[-1][1].versions,
            confinement=[
                layer for layer in run[-1][1].confinement if all(layer in v.confinement for _, v in run)
            ],
        )
        if run
        else None,
    )


def _before_policy(
    share: Share, assignment: AssignmentConfig, config: CourseConfig, records: Records
) -> Grade:
    counted = share.counted
    was_run = counted is not None and not counted.refusal
    stored = records.results.get(result_key(counted)) if counted and was_run else None
    judged = {task.id: task for task in stored.tasks if task.status != "unmarked"} if stored else {}
    tasks = []
    for task in assignment.tasks:
        blank = TaskResult(id=task.id, target=task.target, status="not_attempted")
        if was_run and task.manual:
            blank.status = "unmarked"
        elif was_run:
            blank = judged.get(task.id) or replace(blank, status="grader_error", error=_NOT_RUN)
        tasks.append(blank)
    result = replace(stored, tasks=tasks) if stored else AssignmentResult(id=assignment.id, tasks=tasks)
    award_points(Result(student="", assignments=[result]), config)
    grade = Grade(share, result, "graded" if was_run else "refused" if counted else share.absence, was_run)
    manual = {task.id for task in assignment.tasks if task.manual}
    for decision in sorted(share.decisions, key=lambda decision: decision.batch):
        if decision.task and decision.task in manual and decision.points is not None:
            grade.marks[decision.task] = decision
    for marked in result.tasks:
        if mark := grade.marks.get(marked.id):
            marked.status, marked.score = "marked", min(mark.points or 0.0, marked.max_score)
    result.notes += _notes(share, assignment, config)
    return grade


def _notes(share: Share, assignment: AssignmentConfig, config: CourseConfig) -> Iterable[Note]:
    counted = share.counted
    if counted is None:
        yield Note(f"{assignment.title}: {_ABSENT.get(share.absence, 'Nothing was handed in.')}")
    elif counted.refusal:
        yield Note(f"{assignment.title}: The files could not be read. {counted.refusal}")
    elif (attempts := len({hand_in.work for hand_in in share.hand_ins})) > 1:
        which = "the latest" if counted.work == share.hand_ins[-1].work else "an earlier one"
        when = f", made on {local(counted.submitted, config):%Y-%m-%d %H:%M}" if counted.submitted else ""
        yield Note(f"{assignment.title}: Of {attempts} attempts, {which} counts{when}.")


def _is_attempted(grade: Grade) -> bool:
    has_work = bool(grade.share.counted and grade.share.counted.has_work)
    statuses = {task.status for task in grade.result.tasks} - {"not_attempted"}
    return bool(statuses - {"marked", "unmarked"}) or (has_work and bool(statuses))


def _apply_policy(grade: Grade) -> None:
    share, result = grade.share, grade.result
    given = share.decided("grade")
    # A mark changes what the work earned, so lateness costs a share of it too.
    earned = math.fsum(task.score for task in result.tasks)
    earned = _adjusted(earned, _marks_on_checked_tasks(grade, counts=not given), grade.adjustments)
    changes = []
    if grade.late.days:
        lost = -round(earned * grade.late.percent / 100, 6)
        changes.append(Adjustment(kind="late", points=lost, comment=grade.late.comment, assignment=result.id))
    for decision in share.decisions:
        if decision.task in grade.marks and decision.points is not None:
            changes += [replace(_adjustment(decision), points=0)] * (decision is grade.marks[decision.task])
        elif decision.kind in ("points", "comment"):
            change = replace(_adjustment(decision), points=0) if given else _adjustment(decision)
            is_for_total = decision.named_no_assignment and grade.was_run
            changes.append(replace(change, assignment=None) if is_for_total else change)
    if given and given.points is not None:
        comment = given.text or "Your instructor set this grade."
        changes.append(replace(_adjustment(given), points=round(given.points - earned, 6), comment=comment))
    changes = [change for change in changes if change.points or change.comment]
    result.score = _adjusted(earned, (change for change in changes if change.assignment), grade.adjustments)
    total = _adjusted(
        result.score, (change for change in changes if not change.assignment), grade.adjustments
    )
    grade.extra = round(total - result.score, 6)
    statuses = {task.status for task in result.tasks}
    if given and given.points is None:
        grade.state, result.score = "excused", 0.0
    elif given or (not grade.was_run and any(decision.points is not None for decision in share.decisions)):
        grade.state = "graded"
    elif grade.was_run and statuses & {"grader_error", "unmarked"}:
        grade.state = "grader_error" if "grader_error" in statuses else "unmarked"


def _marks_on_checked_tasks(grade: Grade, *, counts: bool) -> Iterable[Adjustment]:
    """Each stays within its task: a regrade may since have given the points that it made up for."""
    tasks = {task.id: task for task in grade.result.tasks if task.id not in grade.marks}
    for decision in grade.share.decisions:
        if decision.kind == "mark" and (task := tasks.get(decision.task or "")):
            points = max(-task.score, min((decision.points or 0.0) * counts, task.max_score - task.score))
            if points or decision.text:
                yield replace(_adjustment(decision), points=round(points, 6))


def _adjustment(decision: Decision) -> Adjustment:
    return Adjustment(
        kind="manual",
        points=decision.points or 0.0,
        comment=decision.text,
        assignment=decision.assignment,
        task=decision.task,
    )


def _adjusted(score: float, changes: Iterable[Adjustment], applied: list[Adjustment]) -> float:
    # What takes points comes last, so that the floor of zero does not depend on the order of rows.
    for change in sorted(changes, key=lambda change: (change.kind != "late", change.points < 0)):
        points = max(change.points, -score) + 0.0
        applied.append(replace(change, points=points))
        score = round(score + points, 6)
    return round(score, 6)
