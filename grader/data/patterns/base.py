"""What all patterns share: the tolerance that they are made with, and the difference that they find."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.data.plain_types import Key, Plain
from grader.data.show import brief

Path = tuple[Key, ...]


@dataclass(frozen=True)
class Tolerance:
    """A number is right within `absolute`, or within `relative` of the expected value, whichever is more."""

    absolute: float = 1e-3
    # Unless it is given, it is small enough to matter only from 1000 upwards, where floats have few decimals.
    relative: float = math.nan
    _: KW_ONLY
    # What does not matter in a DataFrame or a Series.
    any_row_order: bool = False
    any_column_order: bool = False
    any_index: bool = False

    def __post_init__(self) -> None:
        if math.isnan(self.relative):
            object.__setattr__(self, "relative", min(self.absolute / 1000, 1e-6))
        if not (self.absolute >= 0 and self.relative >= 0):
            raise ValueError("a tolerance is a number of 0 or more")


# A pattern made with this very object gives way to the tolerance of whatever it becomes a part of.
DEFAULT_TOLERANCE = Tolerance()
FLOAT32_TOLERANCE = Tolerance(relative=1e-4)  # it has seven digits, and a long sum loses two


class Difference(Struct):
    """The first place at which an answer leaves a pattern."""

    found: Plain
    wanted: str
    path: Path = ()
    progress: int = 0  # how many parts matched before it, to pick the nearest of several options
    flaw: str = ""  # finishes the sentence "The answer ...", where found and wanted would not show it
    table: "Pattern | None" = None  # the pattern, if `found` is a table

    def within(self, step: Key, matched: int) -> "Difference":
        return replace(self, path=(step, *self.path), progress=self.progress + matched + 1)

    @property
    def where(self) -> str:
        steps = (f".{step}" if isinstance(step, str) else f"[{brief(step)}]" for step in self.path)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        subject = "The answer" if not self.path else f"`{self.where}`"
        if self.path and not isinstance(self.path[0], str):
            subject = f"Item {subject} of the answer"
        sentence = f"{subject} {self.flaw or f'is {brief(self.found)}, but should be {self.wanted}'}."
        return sentence.encode(errors="backslashreplace").decode()


Convert = Callable[[Any], Any]


class Pattern(Struct, frozen=True, eq=False):
    def accepts(self, answer: Plain) -> bool:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def difference(self, answer: Plain) -> Difference | None:
        return None if self.accepts(answer) else Difference(answer, self.describe())

    def with_parts(self, convert: Convert) -> "Pattern":
        """A copy in which each pattern that this one holds is converted."""
        return self

    def under(self, tolerance: Tolerance) -> "Pattern":
        """With this tolerance, unless it was given one. Its parts are left as they are."""
        return self
