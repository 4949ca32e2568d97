"""Why a score moved. A cause is named only if the part of the score that it acts on did change."""

from collections.abc import Iterator
from datetime import datetime

from grader.course.config import CourseConfig
from grader.report.summary import ScoreChange
from grader.report.text import listing, number
from grader.result import TaskResult
from grader.term.policy import Grade, checks_score
from grader.term.schema import Basis, Published, ScoreParts


def score_parts(grade: Grade, config: CourseConfig) -> ScoreParts:
    entry, late = grade.entry, grade.late
    given, policy = entry.decided("grade"), config.late
    assignment = next(each for each in config.assignments if each.id == entry.assignment)
    added = (d for d in entry.decisions if d.kind == "points")
    return ScoreParts(
        score=grade.total if grade.state == "graded" else None,
        state=grade.state,
        hand_in=entry.counted.id if entry.counted and grade.was_run else "",
        code=entry.counted.code if entry.counted else "",
        is_chosen=entry.decided("hand-in") is not None,
        basis=entry.stored.basis if entry.stored else Basis(),
        points=[config.near_miss_share, *(task.points for task in assignment.tasks)],
        automatic=round(sum(map(checks_score, grade.result.tasks)), 6),
        marks={task.id: task.score for task in grade.result.tasks if _is_set_by_staff(task)},
        adjustments=sorted(decision.points for decision in added if decision.points is not None),
        grade=given.points if given else None,
        percent_off=late.percent,
        submitted=str(late.submitted),
        extension=str(late.extension),
        deadline=f"{late.due} {policy}",
        slip_days=late.slip_days,
    )


def _is_set_by_staff(task: TaskResult) -> bool:
    return task.status == "marked" or task.checks_score is not None


def changes(old: Published, new: Published) -> Iterator[ScoreChange]:
    now, student = f"{datetime.now():%Y-%m-%d %H:%M}", new.summary.student
    for id, after in new.causes.items():
        before = old.causes.get(id)
        if before and before.score != after.score:
            reason = listing(list(dict.fromkeys(_reasons(before, after)))) or "the assignment's tasks changed"
            yield ScoreChange(now, student, id, before.score, after.score, reason)
    if (old.summary.overall or 0) != (new.summary.overall or 0):
        reason = "an adjustment to the total changed"
        yield ScoreChange(now, student, None, old.summary.score, new.summary.score, reason)


def sentence(change: ScoreChange) -> str:
    before, after = ("no grade" if s is None else number(s) for s in (change.before, change.after))
    return f"from {before} to {after}, as {change.reason}"


def _reasons(old: ScoreParts, new: ScoreParts) -> Iterator[str]:
    if "excused" in (old.state, new.state):
        yield "the student was excused" if new.state == "excused" else "the student is no longer excused"
        return
    if old.grade != new.grade:
        yield "staff withdrew the grade that they had set" if new.grade is None else "staff set the grade"
        return
    is_other_work = old.hand_in != new.hand_in
    moved = (old.automatic, old.percent_off) != (new.automatic, new.percent_off) or old.state != new.state
    if is_other_work and moved:
        yield _other_work(old, new)
    if old.automatic != new.automatic or "grader_error" in (old.state, new.state):
        yield from _result_reasons(old, new, is_other_work)
    if old.marks != new.marks:
        yield "a mark was changed" if old.marks.keys() >= new.marks.keys() else "a mark was given"
    if old.adjustments != new.adjustments:
        yield "an adjustment was changed" if old.adjustments else "an adjustment was made"
    if old.percent_off != new.percent_off and old.hand_in and new.hand_in:
        yield from _lateness_reasons(old, new, is_other_work)


def _other_work(old: ScoreParts, new: ScoreParts) -> str:
    if not new.hand_in:
        return "no readable work counts for this student now"
    if new.is_chosen or old.is_chosen:
        return "staff chose another hand-in"
    return "a later hand-in counts" if old.hand_in else "work was handed in"


def _result_reasons(old: ScoreParts, new: ScoreParts, is_other_work: bool) -> Iterator[str]:
    if old.points != new.points:
        yield "the points changed"
    if is_other_work:
        return
    if "grader_error" in (old.state, new.state):
        yield "the grader failed" if new.state == "grader_error" else "a grader error was put right"
    elif old.code != new.code:
        yield "the files were read anew"
    elif old.basis.software != new.basis.software:
        # Another version may make the other digests otherwise, so they tell nothing.
        yield "the grader or a package changed"
    else:
        if old.basis.checks != new.basis.checks:
            yield "the checks changed"
        if old.basis.settings != new.basis.settings:
            yield "the tasks, limits or rules changed"


def _lateness_reasons(old: ScoreParts, new: ScoreParts, is_other_work: bool) -> Iterator[str]:
    reasons = {
        "the time of handing in changed": old.submitted != new.submitted and not is_other_work,
        "an extension was given or changed": old.extension != new.extension,
        "the deadline or late policy changed": old.deadline != new.deadline,
    }
    yield from (reason for reason, holds in reasons.items() if holds)
    if not is_other_work and not any(reasons.values()):
        yield f"earlier assignments leave {'more' if new.slip_days > old.slip_days else 'fewer'} slip days"
