"""Collecting examples from a Hypothesis strategy."""

import contextlib
import random
import sys
from collections.abc import Iterator
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.strategies import SearchStrategy

MAX_ROUNDS = 40


def examples(strategy: SearchStrategy[Any], wanted: int, key: str) -> Iterator[Any]:
    """A long, repeatable stream, drawn a round at a time. It may repeat itself."""
    for round in range(MAX_ROUNDS):
        # A run starts simple and follows each example with near copies, so draw more and mix them.
        drawn = _draw(strategy, 2 * wanted + 6, f"{key}/{round}")
        drawn = drawn[1:] if round < MAX_ROUNDS - 1 else drawn
        random.Random(key).shuffle(drawn)
        yield from drawn


def _draw(strategy: SearchStrategy[Any], count: int, key: str) -> list[Any]:
    drawn = []

    @seed(key)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(example: Any) -> None:
        drawn.append(example)

    with _local_modules_hidden():
        collect()
    return drawn


@contextlib.contextmanager
def _local_modules_hidden() -> Iterator[None]:
    """Hypothesis mixes the literals of local modules into its draws, so any edit would change every case."""
    names = [name for name in sys.modules if name.partition(".")[0] in ("grader", "__main__")]
    hidden = {
        name: sys.modules.pop(name) for name in names + [n for n in sys.modules if n.startswith("_course_")]
    }
    try:
        yield
    finally:
        sys.modules.update(hidden)
