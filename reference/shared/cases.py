"""Writing fixed cases briefly, and saying things about any case."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from grader.authoring import Case, Plain, Tolerance, pattern
from grader.authoring.strategies import Arguments, Array, Names

Values = str | Sequence[Any] | Array
Facts = dict[str, Any]  # whether each holds

EDGE = 0.5  # the weight of a check of one small rule
PROBABILITY = Tolerance(absolute=1e-5, relative=0.005)
MANY_ROWS = 1100  # past any batch of 1000 or 1024 that code may forget to follow with another
# Integers that a 32-bit type cannot tell apart, and long strings that differ only at the end.
_LONG = "an Adelie penguin that nests on Torgersen"
WIDE_LABELS: Names = [[2**40 + 1, 2**40], [_LONG, f"{_LONG} Island"]]
# Labels that a conversion would make equal: to numbers, to one case, to their hashes, or by stripping them.
ALIKE_LABELS: Names = [["1", "01"], ["no", "No"], [-1, -2], ["a ", "a"], ["", "0"], *WIDE_LABELS]
# The same in groups, for a task that tells many labels apart in one case. Only the first converts to numbers.
ALIKE_GROUPS: Names = [
    ["1", "01"],
    [-1, -2, *WIDE_LABELS[0]],
    ["no", "No", "a ", "a", "", "0", *WIDE_LABELS[1]],
]
_SYMBOLS = {"+": 1, "-": -1} | {str(digit): digit for digit in range(10)}


def spelt(values: Values) -> Array:
    """A string stands for one value a character: a digit, a letter, or + and - for 1 and -1."""
    return np.array([_SYMBOLS.get(c, c) for c in values] if isinstance(values, str) else values)


def spelt_rows(text: str) -> Array:
    return np.array([spelt(word) for word in text.split()])


def calls(names: str, *rows: Sequence[Any]) -> list[Arguments]:
    """A case for each row of values. Lists become arrays."""
    values = ([np.array(value) if isinstance(value, list) else value for value in row] for row in rows)
    return [dict(zip(names.split(), row, strict=True)) for row in values]


def listed(terms: Iterable[str], separator: str = ", ", most: int = 6) -> str:
    parts = list(terms)
    return separator.join(parts[:most] + ["..."] * (len(parts) > most))


def first_wrong(right: object, answer: Plain) -> int:
    """The first row in which the answer differs, or else 0."""
    miss = pattern(right, PROBABILITY).difference(answer)
    return int(miss.path[0]) if miss and miss.path else 0


def label_traits(case: Case) -> Facts:
    classes = set(case.y.tolist())
    return {
        "there is only one class": len(classes) == 1,
        "there are three or more classes": len(classes) > 2,
        "the labels are strings": case.y.dtype.kind == "U",
    }
