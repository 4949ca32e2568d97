"""The right of the page: an entry's mark and rubric, and changes that never overwrite what was not seen."""

from collections import Counter
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from grader.errors import UsageError
from grader.files import digest
from grader.marking import rubric as rubrics
from grader.marking.desk import Desk
from grader.marking.queues import Entry
from grader.report.text import visible
from grader.term.facts import Marking, RubricItem


class Conflict(Exception):
    """Something was changed elsewhere since the page last saw it."""


class NewMark(Struct):
    entry: str
    seen: str  # the `version` that the page had
    marking: Marking
    points: float | None = None  # what the page made of the marking


class NewItem(Struct):
    """Adds, changes or deletes an item of a rubric, or else sets which way it counts."""

    entry: str
    old: RubricItem | None = None
    new: RubricItem | None = None
    counts_up: bool | None = None


class Choice(Struct):
    entry: str
    seen: str
    rival: str
    take: bool


def version(entry: Entry) -> str:
    """Of all that a marker must have seen to change the mark. A rubric's own changes are not among it."""
    marks = [(a.alias, a.marking, a.hand_in.work, a.checked and a.checked.score) for a in entry.targets]
    return digest([msgpack.encode(marks)])


def panel(desk: Desk, entry: Entry) -> dict[str, Any]:
    lead, targets = entry.lead, entry.targets or entry.answers
    rubric, answers = desk.rubric(lead.place), desk.answers() if lead.task.manual else []
    uses = Counter(id for a in answers if a.mark and a.place == lead.place for id in a.marking.items)
    marking, rivals = lead.marking if entry.targets else Marking(), desk.rivals()
    return {
        "id": entry.id,
        "version": version(entry),
        "work": digest(answer.hand_in.work for answer in targets),
        "isManual": lead.task.manual,
        "students": len(entry.targets) if entry.is_group else None,
        "outOf": lead.task.points,
        "limits": [min(a.limits[0] for a in targets), max(a.limits[1] for a in targets)],
        "automatic": sorted({a.checked.score for a in targets if a.checked}),
        "marking": {"start": marking.start, "items": marking.items, "comment": marking.comment},
        "rubric": rubric.items,
        "countsUp": rubric.counts_up,
        "uses": uses,
        "doubt": entry.doubt,
        "state": entry.state(rivals),
        "rivals": [
            {
                "key": key,
                "source": rival.source,
                "points": rival.points,
                "text": visible(rubrics.words(rival.items, rival.comment)),
            }
            for key, rival in rivals.get(entry.id, {}).items()
        ],
    }


def give(desk: Desk, entry: Entry, new: NewMark) -> None:
    if not entry.targets:
        raise UsageError("Everyone in this group has a mark of their own. Change those one by one.")
    marking, lead = replace(new.marking, is_shared=entry.is_group), entry.lead
    if new.seen != version(entry):
        if all(answer.marking == marking and not answer.doubt for answer in entry.targets):
            return  # it was saved before, and only the reply was lost
        raise Conflict("This mark, or the work under it, was changed elsewhere while you had it open.")
    items = rubrics.ticked(desk.rubric(lead.place), marking)
    if marking.items and marking.start is None:
        raise UsageError("A mark that has items needs points.")
    if lead.task.manual and marking.start is not None:
        points = rubrics.total(marking.start, items, lead.task.points)
        if len(items) != len(marking.items) or abs(points - (new.points or 0)) > 1e-5:
            raise Conflict("The rubric was changed elsewhere while you had it open.")
    desk.give(entry.targets, marking)


def change_item(desk: Desk, entry: Entry, change: NewItem) -> None:
    rubric = desk.rubric(entry.lead.place)
    items, old, new = list(rubric.items), change.old, change.new
    if old and old not in items:
        raise Conflict("That item was changed elsewhere while you had it open. Yours was not saved.")
    at = items.index(old) if old else len(items)
    del items[at : at + 1]
    if new:
        new = replace(new, id=old.id if old else new.id, text=" ".join(new.text.split()))
        if any(item.id == new.id or rubrics.line_of(item) == rubrics.line_of(new) for item in items):
            raise UsageError("The rubric has this item already.")
        items.insert(at, replace(new, points=round(new.points, 2)))
    counts_up = rubric.counts_up if change.counts_up is None else change.counts_up
    desk.change_rubric(entry.lead.place, replace(rubric, items=items, counts_up=counts_up))
