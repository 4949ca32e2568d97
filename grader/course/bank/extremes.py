"""Examples at the bounds of a strategy, which Hypothesis's own draws reach only by luck.

This is what Hypothesis calls an alternative backend: it makes each choice that a strategy asks for.
"""

import contextlib
import math
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

BACKEND = "ml-grader-extremes"

End = Literal["low", "high", "any"]
_ENDS: tuple[End, ...] = ("low", "high", "any")
# Where numbers and sizes go. With None, each range goes its own way, as distinct items or a filter may need.
_PLANS: list[tuple[End | None, End | None]] = [
    ("high", "high"),
    ("low", "high"),
    ("any", "high"),
    ("low", "low"),
    *[(None, None)] * 10,
]
_MAX_CHOICES = 2500  # a collection that takes more has no bound worth reaching
_MAX_ENDLESS = 6
_SPREAD = 20  # around 0 or the one bound, where a range has no end


class Finished(BaseException):
    """Leaves Hypothesis, which would take an ordinary exception for a failing test."""


class Extremes(PrimitiveProvider):
    running: ClassVar["Extremes | None"] = None

    def __init__(self, data: Any, /) -> None:
        super().__init__(data)
        self.plans, self.chance = list(_PLANS), random.Random(0)
        self.endless: set[float] = set()
        self.ends: dict[Any, End] = {}
        self.choices: Counter[float] = Counter()
        self.is_overlong = False

    @contextlib.contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        if not self.plans:
            raise Finished
        self.ends, self.choices, self.is_overlong = {}, Counter(), False
        Extremes.running = self
        try:
            yield
        finally:
            Extremes.running = None
            if not self.is_overlong or len(self.endless) > _MAX_ENDLESS:  # or else the plan is tried again
                del self.plans[0]

    def end(self, key: Any, *, is_size: bool = False) -> End:
        return self.plans[0][is_size] or self.ends.setdefault(key, self.chance.choice(_ENDS))

    def draw_boolean(self, p: float = 0.5) -> bool:
        """A collection asks this before each item, with a `p` that depends on its bounds."""
        if not 0 < p < 1:
            return p >= 1
        end = "any" if p in self.endless else self.end(p, is_size=True)
        self.choices[p] += end == "high"
        if self.choices.total() > _MAX_CHOICES // 2 and not self.is_overlong:
            self.is_overlong = True
            self.endless.add(self.choices.most_common(1)[0][0])
        return not self.is_overlong and (self.chance.random() < p if end == "any" else end == "high")

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        return self.whole(min_value, max_value, self.end((min_value, max_value)))

    def whole(self, low: int | None, high: int | None, end: End) -> int:
        if (bound := {"low": low, "high": high, "any": None}[end]) is not None:
            return bound
        low = min(0, high or 0) - _SPREAD if low is None else low
        return self.chance.randint(low, max(0, low) + _SPREAD if high is None else high)

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        smallest_nonzero_magnitude: float,
        **_: Any,
    ) -> float:
        # "Not infinite" is no bound of the author's, and neither is the range of a 32-bit float.
        low, high = (bound if abs(bound) < 3e38 else None for bound in (min_value, max_value))
        value = {"low": low, "high": high, "any": None}[self.end((low, high))]
        if value is None:
            low = min(0, max_value) - _SPREAD if low is None else low
            value = self.chance.uniform(low, max(0, low) + _SPREAD if high is None else high)
        value = math.copysign(max(abs(value), smallest_nonzero_magnitude), value) if value else value
        return float(min(max(value, min_value), max_value))

    def size(self, low: int, high: int) -> int:
        return self.whole(low, high if high <= _MAX_CHOICES else None, self.end((low, high), is_size=True))

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        letters = [intervals.char_in_shrink_order(at) for at in range(min(len(intervals), 75))]
        return "".join(self.chance.choices(letters, k=self.size(min_size, max_size))) if letters else ""

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return self.chance.randbytes(self.size(min_size, max_size))


AVAILABLE_PROVIDERS[BACKEND] = Extremes
