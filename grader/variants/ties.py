"""Running code under every way of breaking its ties and of making its free choices."""

import builtins
import math
import numbers
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

Answer = TypeVar("Answer")
MAX_PATHS = 12


class TieBreaker:
    """Offers `either`, `max`, `min` and a NumPy with `argmax` and `argmin` that take each option in turn."""

    def __init__(self) -> None:
        self.path: list[int] = []
        self.widths: list[int] = []
        self.chosen: dict[tuple[object, int], int] = {}  # in this run, by where `either` is called

    def install(self, scope: dict[str, Any]) -> None:
        scope.update(either=self.either, max=self.extreme(builtins.max), min=self.extreme(builtins.min))
        numpy = _Numpy(
            argmax=self.index_of(np.argmax, builtins.max), argmin=self.index_of(np.argmin, builtins.min)
        )
        scope.update({name: numpy for name, value in scope.items() if value is np})

    def every_answer(self, run: Callable[[], Answer]) -> list[Answer] | None:
        """None if there are too many ways to try."""
        answers: list[Answer] = []
        self.path = []
        while len(answers) < MAX_PATHS:
            self.widths, self.chosen = [], {}
            answers.append(run())
            if math.prod(self.widths) > 2 * MAX_PATHS:
                break
            del self.path[len(self.widths) :]
            while self.path and self.path[-1] + 1 >= self.widths[len(self.path) - 1]:
                self.path.pop()
            if not self.path:
                return answers
            self.path[-1] += 1
        return None

    def choose(self, scores: Sequence[Any], pick: Callable[..., Any]) -> int:
        first: int = pick(range(len(scores)), key=scores.__getitem__)
        best = scores[first]
        if not isinstance(best, numbers.Real):
            return first
        tied = [
            at for at, score in enumerate(scores) if math.isclose(score, best, rel_tol=1e-9, abs_tol=1e-12)
        ]
        return tied[self.branch(len(tied))] if len(tied) > 1 else first

    def either(self, *options: Any, anew: bool = False) -> Any:
        caller = sys._getframe(1)
        place = caller.f_code, caller.f_lasti
        if anew or place not in self.chosen:
            self.chosen[place] = self.branch(len(options))
        return options[self.chosen[place] % len(options)]

    def branch(self, width: int) -> int:
        self.widths.append(width)
        if len(self.path) < len(self.widths):
            self.path.append(0)
        return self.path[len(self.widths) - 1] % width

    def extreme(self, pick: Callable[..., Any]) -> Callable[..., Any]:
        def choosing(*values: Any, key: Any = None, **options: Any) -> Any:
            items = list(values[0] if len(values) == 1 else values)
            if key is None or not items:
                return pick(items, **options)
            return items[self.choose([key(item) for item in items], pick)]

        return choosing

    def index_of(self, original: Callable[..., Any], pick: Callable[..., Any]) -> Callable[..., Any]:
        def choosing(values: Any, axis: int | None = None) -> Any:
            scores = np.asarray(values)
            if scores.dtype.kind not in "fiu" or not scores.size or np.isnan(scores).any():
                return original(scores, axis=axis)
            if axis is None:
                return np.intp(self.choose(scores.ravel().tolist(), pick))
            return np.apply_along_axis(lambda line: self.choose(line.tolist(), pick), axis, scores)[()]

        return choosing


class _Numpy:
    def __init__(self, **replaced: Any) -> None:
        vars(self).update(vars(np), **replaced)

    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)
