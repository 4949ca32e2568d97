"""Examples at the bounds of a strategy, which Hypothesis's own draws reach only by luck.

This is what Hypothesis calls an alternative backend: it makes each choice that a strategy asks for.
"""

import contextlib
import math
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any, ClassVar, Literal, NamedTuple

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

BACKEND = "ml-grader-extremes"

End = Literal["low", "high", "any"]
_ENDS: tuple[End, ...] = ("low", "high", "any")
_FEW = 4  # values in a range that probably picks a branch, as `one_of` does


class _Plan(NamedTuple):
    """Where numbers and sizes go. With None, each range goes its own way."""

    numbers: End | None
    sizes: End | None
    # If set, a range of few values gives this one. Any other steps inwards each time that it is asked
    # again, as a filter or distinct items need.
    branch: int | None = None


_PLANS = [
    _Plan("high", "high"),
    _Plan("low", "high"),
    _Plan("any", "high"),
    _Plan("low", "low"),
    *(_Plan(end, "high" if branch % 2 else "any", branch) for end in _ENDS[:2] for branch in range(_FEW)),
    *[_Plan(None, None)] * 3,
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
        self.asked: Counter[Any] = Counter()
        self.is_overlong = False

    @contextlib.contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        if not self.plans:
            raise Finished
        self.ends, self.choices, self.asked, self.is_overlong = {}, Counter(), Counter(), False
        Extremes.running = self
        try:
            yield
        finally:
            Extremes.running = None
            if not self.is_overlong or len(self.endless) > _MAX_ENDLESS:  # or else the plan is tried again
                del self.plans[0]

    def end(self, key: Any, *, is_size: bool = False) -> End:
        plan = self.plans[0]
        return (plan.sizes if is_size else plan.numbers) or self.ends.setdefault(
            key, self.chance.choice(_ENDS)
        )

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
        key, branch = (min_value, max_value), self.plans[0].branch
        end, asked = self.end(key), self.asked[key]
        self.asked[key] += 1
        if branch is None or min_value is None or max_value is None:
            return self.whole(min_value, max_value, end if branch is None or not asked else "any")
        width = max_value - min_value + 1
        if width <= _FEW:
            return min_value + (branch + asked) % width
        return min_value + asked % width if end == "low" else max_value - asked % width

    def whole(self, low: int | None, high: int | None, end: End) -> int:
        bound = {"low": low, "high": high, "any": None}[end]
        if bound is not None:
            return bound
        spread = _SPREAD + 2 * self.asked[low, high]  # so that many items can be distinct
        low = min(0, high or 0) - spread if low is None else low
        return self.chance.randint(low, max(0, low) + spread if high is None else high)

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
