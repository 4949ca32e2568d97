"""How late each hand-in is, and what that costs once slip days are spent."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from grader.course.config import CourseConfig
from grader.course.times import parse_time
from grader.report.text import count
from grader.term.gradebook import GradebookEntry
from grader.term.hand_ins import local


@dataclass
class Lateness:
    submitted: datetime | None = None
    due: datetime | None = None
    extension: datetime | None = None
    days: int = 0
    slip_days: int = 0
    percent: float = 0
    comment: str = ""


def lateness(entries: Mapping[str, GradebookEntry], config: CourseConfig) -> dict[str, Lateness]:
    """For the work that one student attempted. Slip days go to the earliest deadlines first."""
    policy = config.late
    left, found = policy.slip_days if policy else 0, {}
    dues = {a.id: _minute(parse_time(a.due), config) for a in config.assignments if a.due and a.id in entries}
    for id in sorted(dues, key=dues.__getitem__):
        found[id] = late = _times(entries[id], dues[id], config)
        # An extension never brings a deadline forward.
        due = max(dues[id], late.extension or dues[id])
        grace = timedelta(minutes=policy.grace_minutes if policy else 0)
        if not late.submitted or late.submitted.astimezone(UTC) <= due.astimezone(UTC) + grace:
            continue
        # By the wall clock, so that a day ends at the hour of the deadline even when the clocks change.
        late.days = max(1, math.ceil((late.submitted - due) / timedelta(days=1)))
        late.slip_days = min(late.days, left)
        left -= late.slip_days
        if policy:
            late.percent = min((late.days - late.slip_days) * policy.percent_per_day, policy.max_percent)
        parts = [f"{count(late.days, 'day')} late"]
        if late.slip_days:
            parts.append(f"{count(late.slip_days, 'slip day')} used ({left} left)")
        parts.append(f"{late.percent:g}% off" if late.percent else "no penalty")
        times = f"Handed in {late.submitted:%Y-%m-%d %H:%M}, due {due:%Y-%m-%d %H:%M} ({config.time_zone})"
        late.comment = f"{times}: {', '.join(parts)}."
    return found


def _times(entry: GradebookEntry, due: datetime, config: CourseConfig) -> Lateness:
    submitted, granted = entry.handed_in, entry.decided("due")
    extensions = [_minute(time, config) for time in (granted and granted.time, entry.extension) if time]
    return Lateness(_minute(submitted, config) if submitted else None, due, max(extensions, default=None))


def _minute(time: datetime, config: CourseConfig) -> datetime:
    """Work that is due at 23:59 is on time at 23:59:59."""
    return local(time, config).replace(second=0, microsecond=0)
