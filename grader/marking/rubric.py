"""The points and the words that a rubric makes of a marking."""

import math
import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.errors import UsageError
from grader.files import digest
from grader.lms.table import parse_number
from grader.report.text import number, signed
from grader.term.schema import Marking, Rubric, RubricItem

LONGEST_COMMENT, LONGEST_ITEM, MOST_ITEMS = 10_000, 500, 100
_ITEM = re.compile(r"(.+) \(([-+\u2212][\d.,]+)\)")


def ticked(rubric: Rubric, marking: Marking) -> list[RubricItem]:
    return [item for item in rubric.items if item.id in marking.items]


def total(rubric: Rubric, items: Sequence[RubricItem], most: float) -> float:
    start = 0 if rubric.counts_up else most
    return round(min(max(start + math.fsum(item.points for item in items), 0.0), most), 6)


def score_of(marking: Marking, rubric: Rubric, most: float) -> float | None:
    items = ticked(rubric, marking)
    return total(rubric, items, most) if items and marking.score is None else marking.score


def words_of(marking: Marking, rubric: Rubric, most: float) -> str:
    """What the student reads. It has the items' points only where the score is their sum."""
    items = ticked(rubric, marking)
    if marking.score not in (None, total(rubric, items, most)):
        items = [replace(item, points=0) for item in items]
    return words(items, marking.comment)


def line_of(item: RubricItem) -> str:
    return f"{item.text} ({signed(item.points)})" if item.points else item.text


def item_in(line: str) -> RubricItem:
    """The reverse of `line_of`."""
    line = " ".join(line.split())
    match = _ITEM.fullmatch(line)
    points = parse_number(match[2]) if match else None
    text = match[1] if match and points else line
    return RubricItem(id=digest([text, number(points or 0)])[:8], text=text, points=points or 0.0)


def ready_for(rubric: Rubric, items: Sequence[RubricItem]) -> Rubric:
    """One that has no items yet counts the way that these do."""
    if rubric.items or not items:
        return rubric
    return replace(rubric, counts_up=sum(item.points for item in items) > 0)


def our_item(rubric: Rubric, item: RubricItem) -> RubricItem:
    """The item that a sheet's line stands for, even if it has been changed since. Else the line's own."""
    line = line_of(item)
    same = [ours for ours in rubric.items if line_of(ours) == line]
    changed = [ours for ours in rubric.items if ours.id == rubric.former.get(line)]
    same_words = [ours for ours in rubric.items if ours.text == item.text]
    found = same or changed or same_words
    return found[0] if found else item


def words(items: Sequence[RubricItem], comment: str) -> str:
    return "\n".join(filter(None, [*map(line_of, items), comment.strip()]))


def check(items: Sequence[RubricItem], comment: str, most: float) -> None:
    if len(comment) > LONGEST_COMMENT:
        raise UsageError(f"A comment can have {LONGEST_COMMENT:,} characters at most.")
    if len(items) > MOST_ITEMS:
        raise UsageError(f"A rubric can have {MOST_ITEMS} items at most.")
    for item in items:
        if not 0 < len(item.text) <= LONGEST_ITEM:
            raise UsageError(f"An item of a rubric needs some words, and {LONGEST_ITEM} characters at most.")
        if abs(item.points) > most:
            raise UsageError(f"{line_of(item)!r} is worth more than the task's {number(most)} points.")
