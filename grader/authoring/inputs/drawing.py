"""What all kinds of input share: the edges, and the state of one case while it is drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# Every edge, and the rule of the check that it becomes. A kind names its own in `edges`, and draws them
# when `CaseDraw.edge` says so; like.py does the same for whole cases.
EDGES = {
    "one_row": "It works on a single row or item.",
    "one_column": "It works on a single column.",
    "empty": "It works on empty input.",
    "long": "It works on long input.",
    "ties": "It works where values are equal.",
    "zeros": "It works where values are zero.",
    "constant": "It works where a whole column has one value.",
    "absent_class": "It works where a class does not occur.",
    "missing": "It works where values are missing.",
    "index": "It works where the index is not 0, 1, 2, ...",
    "punctuation": "It works on text with capitals, digits and punctuation.",
    "large": "Its answer stays finite where values are large.",
}
LARGE = 1000.0  # its exponential overflows
LONGER = 6  # times as long as usual
_MOST_EXTRA_DIGITS = 6  # to keep the numbers of a long array apart


class Impossible(Exception):
    """What has been drawn so far leaves no value for this parameter."""


@dataclass
class CaseDraw:
    rng: np.random.Generator
    draw: Callable[[Any], Any]  # from a Hypothesis strategy
    known: dict[str, Any] = field(default_factory=dict)  # the parameters so far
    lengths: dict[str, int] = field(default_factory=dict)  # by axis
    edge: str | None = None  # at which the present parameter is to be

    def value_of(self, formula: Any) -> Any:
        """Text is a Python expression of axes and earlier parameters, such as "rows - 1"."""
        if not isinstance(formula, str):
            return formula
        return eval(formula, {"np": np, **self.lengths, **self.known})

    def shape(self, axes: str) -> tuple[int, ...]:
        return tuple(int(axis) if axis.isdigit() else self.lengths[axis] for axis in axes.split())

    def pick(self, options: Any) -> Any:
        return options[self.rng.integers(len(options))]

    def real(self, low: float, high: float, shape: tuple[int, ...] = ()) -> Any:
        """With about three digits, so that they read easily.

        None is round, and none repeats another in its row or column: that is for the edge of ties.
        """
        if high <= low:
            return np.full(shape, float(low))
        fewest = max(1, 2 - math.floor(math.log10(high - low)))
        for decimals in range(fewest, fewest + _MOST_EXTRA_DIGITS + 1):
            values = self.rng.uniform(low, high, shape).round(decimals)
            inwards = np.where(values < (low + high) / 2, 1, -1) * 10.0**-decimals
            values = np.where(values * 1024 % 1 == 0, values + inwards, values)
            values = np.clip(values.round(decimals), low, high)
            if all(np.diff(np.sort(values, axis), axis=axis).all() for axis in range(values.ndim)):
                break
        return values

    def coarse(self, low: float, high: float, shape: tuple[int, ...] = ()) -> Any:
        """From a few values that floats hold exactly, so that what ties on paper ties in any program."""
        if high <= low:
            return self.real(low, high, shape)
        step = 2.0 ** math.floor(math.log2((high - low) / 2))
        return self.rng.integers(math.ceil(low / step), math.floor(high / step) + 1, shape) * step


class Kind:
    """The values that one parameter may take."""

    @property
    def axes(self) -> str:
        return ""

    @property
    def counted(self) -> str | None:
        """An axis whose length it takes as a number."""
        return None

    @property
    def edges(self) -> set[str]:
        """Besides those that come from the lengths of its axes."""
        return set()

    def drawn(self, drawing: CaseDraw) -> Any:
        raise NotImplementedError

    def in_words(self) -> str:
        raise NotImplementedError


def with_odd_index(table: Any, drawing: CaseDraw) -> Any:
    """Tables of one length get the same index, so that they still line up."""
    name = f"_index_{len(table)}"
    if name not in drawing.known:
        drawing.known[name] = drawing.rng.permutation(len(table) + 3)[: len(table)]
    return table.set_axis(drawing.known[name])


def with_punctuation(words: list[str], drawing: CaseDraw) -> list[str]:
    forms = ["{}", "{}", "{},", "{}.", "{}!", "({})", "{}'s", "{}2", "{}-up", "42 {}", " {}"]
    cases: list[Callable[[str], str]] = [str, str, str.title, str.upper]
    return [drawing.pick(forms).format(drawing.pick(cases)(word)) for word in words]
