"""Lateness and manual adjustments, applied to a judged result. No code runs and no task's score changes."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from grader.course.config import CourseConfig
from grader.course.times import parse_time
from grader.lms.adjustments import Decisions
from grader.result import Adjustment, Result


def apply_policy(
    result: Result, config: CourseConfig, submitted: datetime | None, decisions: Decisions, name: str | None
) -> Result:
    """Totals are worked out afresh from the tasks, so applying a policy replaces the one applied before."""
    adjustments: list[Adjustment] = []
    assignments = []

    def adjusted(score: float, changes: list[Adjustment]) -> float:
        # What takes points comes last, so that the floor of zero does not depend on the order of rows.
        for change in sorted(changes, key=lambda change: (change.kind != "late", change.points < 0)):
            points = max(change.points, -score) + 0.0
            adjustments.append(replace(change, points=points))
            score = round(score + points, 6)
        return round(score, 6)

    for assignment in result.assignments:
        earned = math.fsum(task.score for task in assignment.tasks)
        attempted = any(task.status != "not_attempted" for task in assignment.tasks)
        changes = list(_lateness(assignment.id, earned, config, submitted, decisions)) if attempted else []
        changes += [change for change in decisions.adjustments if change.assignment == assignment.id]
        assignments.append(replace(assignment, score=adjusted(earned, changes)))
    overall = [change for change in decisions.adjustments if change.assignment is None]
    score = adjusted(math.fsum(assignment.score for assignment in assignments), overall)
    return replace(
        result, name=name or result.name, score=score, assignments=assignments, adjustments=adjustments
    )


def time_for(assignment: str, times: dict[str | None, datetime]) -> datetime | None:
    return times.get(assignment) or times.get(None)


def _lateness(
    assignment: str, earned: float, config: CourseConfig, submitted: datetime | None, decisions: Decisions
) -> Iterator[Adjustment]:
    written = next((a.due for a in config.assignments if a.id == assignment), None)
    submitted = time_for(assignment, decisions.submitted) or submitted
    if not (written and submitted and config.time_zone):
        return
    zone = ZoneInfo(config.time_zone)
    due = _local(parse_time(written), zone)
    if extension := time_for(assignment, decisions.due):
        due = max(due, _local(extension, zone))  # one that covers all assignments never brings one forward
    submitted = _local(submitted, zone)
    grace = timedelta(minutes=config.late.grace_minutes if config.late else 0)
    if submitted.astimezone(UTC) <= due.astimezone(UTC) + grace:
        return
    # By the wall clock, so that a day ends at the hour of the deadline even when the clocks change.
    days = max(1, math.ceil((submitted - due) / timedelta(days=1)))
    percent = min(days * config.late.percent_per_day, config.late.max_percent) if config.late else 0
    comment = (
        f"Handed in {submitted:%Y-%m-%d %H:%M}, due {due:%Y-%m-%d %H:%M} ({zone}): "
        f"{days} day{'s' * (days > 1)} late, {f'{percent:g}% off' if percent else 'no penalty'}."
    )
    yield Adjustment(
        kind="late", points=-round(earned * percent / 100, 6), comment=comment, assignment=assignment
    )


def _local(time: datetime, zone: ZoneInfo) -> datetime:
    """To the minute: work that is due at 23:59 is on time at 23:59:59."""
    return (time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)).replace(second=0)
