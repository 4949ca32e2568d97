"""The right of the page: an entry's mark and rubric, and changes that never overwrite what was not seen."""

from collections import Counter
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from grader.errors import UsageError
from grader.files import digest
from grader.marking import rubric as rubrics
from grader.marking.markbook import Markbook
from grader.marking.queues import QueueEntry, entry_called
from grader.report.text import visible
from grader.term.schema import Marking, RubricItem


class Conflict(Exception):
    """Something was changed elsewhere since the page last saw it."""


class NewMark(Struct):
    entry: str
    seen: str  # the `version` that the page had
    marking: Marking
    score: float | None = None  # what the page made of the marking


class NewItem(Struct):
    """Adds, changes or deletes an item of a rubric, or else sets which way it counts."""

    entry: str
    old: RubricItem | None = None
    new: RubricItem | None = None
    counts_up: bool | None = None


class CreditSlips(Struct):
    """Credits these answers, but for any that has been marked meanwhile."""

    entry: str
    entries: list[str]


class Choice(Struct):
    entry: str
    seen: str
    theirs: str
    take: bool


def version(entry: QueueEntry) -> str:
    """Of all that a marker must have seen to change the mark. A rubric's own changes are not among it."""
    work = [] if entry.is_group else [entry.lead.hand_in.work, entry.lead.checked.score]
    return digest([msgpack.encode([entry.marking, *work])])


def panel(markbook: Markbook, entry: QueueEntry) -> dict[str, Any]:
    lead, targets = entry.lead, entry.targets or entry.answers
    rubric = markbook.rubric(lead.place)
    answers = markbook.to_look_at_in(lead.place) if lead.task.manual else []
    uses = Counter(id for a in answers if a.mark for id in a.marking.items)
    marking, conflicts = entry.marking, markbook.conflicts()
    has_group_score = not entry.is_group and lead.group_mark and lead.group_mark.points is not None
    return {
        "id": entry.id,
        "version": version(entry),
        "work": lead.hand_in.work,
        "isManual": lead.task.manual,
        "students": len(entry.targets) if entry.is_group else None,
        "outOf": lead.task.points,
        "automatic": sorted({answer.checked.score for answer in targets}),
        "groupScore": lead.score_without_own_mark if has_group_score else None,
        "slipCredit": markbook.slip_credit(lead.task) if lead.checked.slip else None,
        "marking": {"score": marking.score, "items": marking.items, "comment": marking.comment},
        "rubric": rubric.items,
        "countsUp": rubric.counts_up,
        "uses": uses,
        "doubt": entry.doubt,
        "state": entry.state(conflicts),
        "conflicts": [
            {
                "key": key,
                "source": theirs.source,
                "points": theirs.points,
                "text": visible(rubrics.words(theirs.items, theirs.comment)),
            }
            for key, theirs in conflicts.get(entry.id, {}).items()
        ],
    }


def give(markbook: Markbook, entry: QueueEntry, new: NewMark) -> None:
    marking, lead = new.marking, entry.lead
    if new.seen != version(entry):
        if entry.marking == marking and not entry.doubt:
            return  # it was saved before, and only the reply was lost
        raise Conflict("This mark, or the work under it, was changed elsewhere while you had it open.")
    rubric = markbook.rubric(lead.place)
    score = rubrics.score_of(marking, rubric, lead.task.points)
    has_every_item = len(rubrics.ticked(rubric, marking)) == len(marking.items)
    if not has_every_item or abs((score or 0) - (new.score or 0)) > 1e-5:
        raise Conflict("The rubric was changed elsewhere while you had it open.")
    if entry.is_group:
        markbook.give_to_group(entry.answers, marking)
    else:
        markbook.give([(lead, marking)])


def credit_slips(markbook: Markbook, _: QueueEntry, change: CreditSlips) -> None:
    answers = [entry_called(markbook, id).lead for id in change.entries]
    waiting = [answer for answer in answers if answer.checked.slip and not answer.is_done]
    markbook.give([(answer, Marking(score=markbook.slip_credit(answer.task))) for answer in waiting])


def change_item(markbook: Markbook, entry: QueueEntry, change: NewItem) -> None:
    rubric = markbook.rubric(entry.lead.place)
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
        if old:
            rubric.former = rubric.former | {rubrics.line_of(old): old.id}
    counts_up = rubric.counts_up if change.counts_up is None else change.counts_up
    markbook.change_rubric(entry.lead.place, replace(rubric, items=items, counts_up=counts_up))
