"""Pairing the parts of an answer with patterns, in any order."""

from collections.abc import Sequence
from typing import Any

from grader.data.patterns.base import Pattern
from grader.data.plain_types import Plain

_FEW = 32


def match_up(
    patterns: Sequence[Pattern], parts: Sequence[Plain], patience: int = 1
) -> tuple[dict[int, int], list[int]]:
    """The part that each pattern has, and the first `patience` parts that can have no pattern, by index.

    A part that suits several patterns gives up its own when a later part needs it, so order decides nothing.
    """
    free, order = list(range(len(patterns))), list(range(len(parts)))
    if len(parts) > _FEW:  # sorted alike, most parts suit the first pattern that they try
        free.sort(key=lambda at: _rank(patterns[at]))
        order.sort(key=lambda at: _rank(parts[at]))
    held: dict[int, int] = {}
    left_over: list[int] = []
    for part in order:
        if not _place(part, patterns, parts, free, held):
            left_over.append(part)
            if len(left_over) == patience:
                break
    return held, left_over


def _place(
    new: int, patterns: Sequence[Pattern], parts: Sequence[Plain], free: list[int], held: dict[int, int]
) -> bool:
    """Search, breadth first, for a chain of parts that can each move on to make room for the one before."""
    wanted_by: dict[int, tuple[int, int]] = {}  # for a part: its pattern, and the part that would take it
    queue, untried = [new], None
    for part in queue:
        found = next((at for at in free if patterns[at].accepts(parts[part])), None)
        if found is not None:
            free.remove(found)
            held[found] = part
            while part != new:
                found, part = wanted_by[part]
                held[found] = part
            return True
        untried = set(held) if untried is None else untried
        for at in [at for at in untried if patterns[at].accepts(parts[part])]:
            untried.remove(at)
            wanted_by[held[at]] = (at, part)
            queue.append(held[at])
    return False


def _rank(part: Any) -> tuple[int, Any]:
    """An order that a value shares with its pattern."""
    if isinstance(part, Pattern):
        part = getattr(part, "value", getattr(part, "items", None))
    if isinstance(part, list):
        return 3, list(map(_rank, part))
    if isinstance(part, str):
        return 2, part
    return (1, round(part, 6)) if isinstance(part, int | float) and part == part else (0, 0)
