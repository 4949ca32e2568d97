"""What is wrong with an answer as a whole, before any one value: its type, its shape, or NaN."""

import math
from typing import Literal, NamedTuple

from grader.data.patterns import Difference, Path
from grader.data.plain_types import KIND, Column, Plain, Rows


class Flaw(NamedTuple):
    kind: Literal["none", "type", "shape", "not_finite", "value"]
    sentence: str


def flaw_of(answer: Plain, right: Plain, difference: Difference) -> Flaw:
    """`right` is the solution's answer, and `difference` the first place where `answer` is refused."""
    path, found, wanted = _array_around(answer, right, difference.path)

    def saying(flaw: str) -> str:
        return str(Difference(found, "", path, flaw=flaw))

    if difference.found is None:
        return Flaw("none", str(difference))
    if " or " not in difference.wanted:  # otherwise answers of several forms may be right
        shape, right_shape = _shape(found), _shape(wanted)
        if _sort(found) != _sort(wanted) and (shape is None or right_shape is None or _is_table(wanted)):
            if path == difference.path and _sort(found) and _sort(wanted):
                return Flaw("type", saying(f"is {_sort(found)}, but should be {_sort(wanted)}"))
        elif shape is not None and right_shape is not None and _is_misshapen(shape, right_shape):
            return Flaw("shape", saying(f"is {_shaped(shape)}, but should be {_shaped(right_shape)}"))
    if isinstance(difference.found, float) and not math.isfinite(difference.found):
        return Flaw("not_finite", str(difference))
    return Flaw("value", str(difference))


def _array_around(answer: Plain, right: Plain, path: Path) -> tuple[Path, Plain, Plain]:
    """Follows the path through both, but not into an array, whose shape is told as a whole."""
    for depth, step in enumerate(path):
        if _shape(right) is not None:
            return path[:depth], answer, right
        try:
            answer, right = answer[step], right[step]
        except (LookupError, TypeError):
            return path[:depth], answer, right
    return path, answer, right


def _shape(value: Plain) -> tuple[int, ...] | None:
    """None unless it is a number, or a block of numbers."""
    if not isinstance(value, list):
        return () if isinstance(value, int | float) else None
    shapes = set(map(_shape, value))
    if len(shapes) != 1:
        return None
    (inner,) = shapes
    return None if inner is None else (len(value), *inner)


def _is_misshapen(shape: tuple[int, ...], right: tuple[int, ...]) -> bool:
    """A flat list that is too long or too short mostly holds the wrong items, which are told instead."""
    return shape != right and (len(shape), len(right)) != (1, 1)


def _shaped(shape: tuple[int, ...]) -> str:
    return f"of shape {shape}" if shape else "a single number"


def _is_table(value: Plain) -> bool:
    return isinstance(value, Column | Rows)


def _sort(value: Plain) -> str:
    """Empty for what an answer's plain form does not tell for sure."""
    if isinstance(value, dict):
        return "" if KIND in value else "a dict"
    sorts = {Rows: "a DataFrame", Column: "a Series", list: "a sequence", frozenset: "a set", str: "text"}
    for kind, words in sorts.items():
        if isinstance(value, kind):
            return words
    return "a single number" if isinstance(value, int | float) and not isinstance(value, bool) else ""
