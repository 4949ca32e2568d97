"""From results, marks, lateness and adjustments to one student's scores. No code runs."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import get_args

from msgspec.structs import replace

from grader.course.config import AssignmentConfig, CourseConfig, TaskConfig
from grader.grading.points import award_points
from grader.report.summary import State, state_of
from grader.result import Absence, Adjustment, AssignmentResult, Note, Provenance, Result, TaskResult
from grader.term.gradebook import GradebookEntry, Transcript, result_key
from grader.term.hand_ins import local
from grader.term.lateness import Lateness, lateness
from grader.term.records import Records
from grader.term.schema import Decision, HandIn

_NOT_RUN = "This task was added or changed after the work was last run. Run `grader grade` on it again."
_ABSENCES: dict[str, Absence] = {absence: absence for absence in get_args(Absence)}


@dataclass
class Grade:
    """One student's grade for one assignment."""

    entry: GradebookEntry
    result: AssignmentResult
    state: State
    was_run: bool
    marks: dict[str, Decision] = field(default_factory=dict)  # those that give a task its score
    adjustments: list[Adjustment] = field(default_factory=list)
    late: Lateness = field(default_factory=Lateness)
    # Points for the total that were given with this assignment. They are uploaded with it.
    extra: float = 0.0

    @property
    def total(self) -> float:
        return round(self.result.score + self.extra, 6)


def grades_of(transcript: Transcript, config: CourseConfig, records: Records) -> list[Grade]:
    assignments = {assignment.id: assignment for assignment in config.assignments}
    grades = [
        _before_policy(entry, assignments[entry.assignment], config, records) for entry in transcript.entries
    ]
    attempted = {
        grade.result.id: grade.entry
        for grade in grades
        if grade.was_run and not grade.entry.decided("grade") and _is_attempted(grade)
    }
    late = lateness(attempted, config)
    for grade in grades:
        grade.late = late.get(grade.result.id, grade.late)
        _apply_policy(grade)
    return grades


def result_of(
    transcript: Transcript, grades: Collection[Grade], config: CourseConfig, *, with_overall: bool
) -> Result:
    adjustments = [adjustment for grade in grades for adjustment in grade.adjustments]
    score = math.fsum(grade.total for grade in grades)
    overall = transcript.overall if with_overall else []
    score = _adjusted(score, map(adjustment_of, overall), adjustments)
    run = [(g.entry.counted, g.entry.stored) for g in grades if g.entry.counted and g.entry.stored]
    notes = [note for hand_in, _ in run for note in hand_in.notes]
    return Result(
        student=transcript.student,
        name=transcript.name,
        course=config.title,
        score=score,
        max_score=round(sum(grade.result.max_score for grade in grades), 6),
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


def marked_score(mark: Decision, checks_score: float, task: TaskConfig) -> float:
    """A mark is the task's score. But if the checks have since passed a credit, theirs counts.

    Likewise, a mark that took points away never adds any.
    """
    score = min(mark.points or 0.0, task.points)
    if task.manual or mark.automatic is None:
        return score
    is_credit = (mark.points or 0.0) >= mark.automatic
    return max(score, checks_score) if is_credit else min(score, checks_score)


def checks_score(task: TaskResult) -> float:
    if task.status == "marked":
        return 0.0
    return task.score if task.checks_score is None else task.checks_score


def checked_result(
    counted: HandIn | None, assignment: AssignmentConfig, config: CourseConfig, records: Records
) -> AssignmentResult:
    """What the checks make of the work, with the course's present tasks and points."""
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
    return result


def _before_policy(
    entry: GradebookEntry, assignment: AssignmentConfig, config: CourseConfig, records: Records
) -> Grade:
    counted = entry.counted
    was_run = counted is not None and not counted.refusal
    result = checked_result(counted, assignment, config, records)
    result.notes += _notes(entry, assignment, config)
    grade = Grade(entry, result, entry.absence or ("graded" if was_run else "refused"), was_run)
    for task in result.tasks:
        mark = entry.mark_of(task.id)
        if mark:
            grade.marks[task.id] = mark
            score = marked_score(mark, task.score, assignment.task(task.id))
            if assignment.task(task.id).manual:
                task.status = "marked"
            elif score != task.score:
                task.checks_score = task.score
            task.score = score
    return grade


def _notes(entry: GradebookEntry, assignment: AssignmentConfig, config: CourseConfig) -> Iterable[Note]:
    counted = entry.counted
    works = [hand_in.work for hand_in in entry.hand_ins if not hand_in.refusal]
    if counted is None:
        yield Note(f"{assignment.title}: Nothing was handed in.")
    elif counted.refusal:
        yield Note(f"{assignment.title}: The files could not be read. {counted.refusal}")
    elif len(set(works)) > 1:
        which = "the latest" if counted.work == entry.hand_ins[-1].work else "an earlier one"
        when = f", made on {local(counted.submitted, config):%Y-%m-%d %H:%M}" if counted.submitted else ""
        yield Note(f"{assignment.title}: Of {len(set(works))} attempts, {which} counts{when}.")


def _is_attempted(grade: Grade) -> bool:
    has_work = bool(grade.entry.counted and grade.entry.counted.has_work)
    statuses = {task.status for task in grade.result.tasks} - {"not_attempted"}
    return bool(statuses - {"marked", "unmarked"}) or (has_work and bool(statuses))


def _state(grade: Grade) -> State:
    given = grade.entry.decided("grade")
    if given:
        return "excused" if given.points is None else "graded"
    if not grade.was_run:
        has_points = any(decision.points is not None for decision in grade.entry.decisions)
        return "graded" if has_points else grade.state
    return state_of(grade.result)


def _apply_policy(grade: Grade) -> None:
    result = grade.result
    grade.state = _state(grade)
    absence = _ABSENCES.get(grade.state)
    if absence:
        _leave_without_grade(grade, absence)
        return
    if grade.entry.decided("grade"):  # the total no longer waits for these
        result.tasks = [task for task in result.tasks if task.status not in ("unmarked", "grader_error")]
    earned = math.fsum(task.score for task in result.tasks)
    changes = [change for change in _changes(grade, earned) if change.points or change.comment]
    result.score = _adjusted(earned, (change for change in changes if change.assignment), grade.adjustments)
    total = _adjusted(
        result.score, (change for change in changes if not change.assignment), grade.adjustments
    )
    grade.extra = round(total - result.score, 6)


def _leave_without_grade(grade: Grade, absence: Absence) -> None:
    """Its report shows why, and what staff wrote. It shows no score, and nothing to fix."""
    result = grade.result
    grade.result = AssignmentResult(id=result.id, title=result.title, tasks=[], absence=absence)
    if grade.state in ("missing", "refused"):
        grade.result.max_score = result.max_score
    if grade.state == "refused":
        grade.result.notes = result.notes
    grade.marks = {}
    for decision in grade.entry.decisions:
        if decision.kind in ("grade", "comment") and decision.text:
            grade.adjustments.append(adjustment_of(decision))


def _changes(grade: Grade, earned: float) -> Iterator[Adjustment]:
    """All that comes after the tasks' scores, with the words of their marks."""
    entry, late = grade.entry, grade.late
    given = entry.decided("grade")
    if late.days:
        lost = round(earned * late.percent / 100, 2)  # as it is shown, so that the parts add up
        yield Adjustment(kind="late", points=-lost, comment=late.comment, assignment=grade.result.id)
    for decision in entry.decisions:
        change = adjustment_of(decision)
        if decision.kind == "group mark":
            own = entry.decided("mark", decision.task)
            if own is None or own.points is None:
                yield replace(change, points=0)
        elif decision.kind == "mark":
            yield replace(change, points=0)
        elif decision.kind in ("points", "comment"):
            if given:
                change.points = 0
            if decision.named_no_assignment and grade.was_run:
                change.assignment = None
            yield change
    if given and given.points is not None:
        comment = given.text or "Your instructor set this grade."
        yield replace(adjustment_of(given), points=round(given.points - earned, 6), comment=comment)


def adjustment_of(decision: Decision) -> Adjustment:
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
