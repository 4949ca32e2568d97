"""Collecting examples from a Hypothesis strategy."""

import contextlib
import random
import re
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

from grader.course.bank import extremes
from grader.course.bank.extremes import Extremes, Finished

MAX_ROUNDS = 40
_LOCAL = re.compile(r"(grader|__main__|__mp_main__)(\.|$)|_course_")
_MAX_TRIES = 15  # in search of the simplest example that is usable


def rounds(strategy: SearchStrategy[Any], wanted: int, key: str) -> Iterator[list[Any]]:
    """A long, repeatable stream. It may repeat itself."""
    for round in range(MAX_ROUNDS):
        # A run starts with the simplest example and follows each with near copies, so draw more and mix them.
        drawn: list[Any] = []
        _run(strategy, drawn.append, f"{key}/{round}", max_examples=2 * wanted + 4)
        del drawn[0]
        random.Random(key).shuffle(drawn)
        yield drawn


class _Usable(Exception):
    """Hypothesis simplifies whatever makes a test fail."""


def simplest(strategy: SearchStrategy[Any], is_usable: Callable[[Any], bool], key: str) -> list[Any]:
    """The simplest usable example that a short search finds, if it finds any."""
    found: list[Any] = []
    errors: list[Exception] = []
    tries, local = 0, _local_modules()

    def attempt(example: Any) -> None:
        nonlocal tries
        tries += 1
        sys.modules.update(local)  # for the solution, which may import them
        try:
            usable = is_usable(example)
        except Exception as error:
            errors.append(error)
            raise Finished from None
        finally:
            local.update(_hide_local_modules())
        found[:] = [example] if usable else found
        if tries == _MAX_TRIES or (usable and tries == 1):
            raise Finished
        if usable:
            raise _Usable

    with contextlib.suppress(_Usable):
        _run(strategy, attempt, key, max_examples=_MAX_TRIES, phases=[Phase.generate, Phase.shrink])
    sys.modules.update(local)
    if errors:
        raise errors[0]
    return found


def at_the_bounds(strategy: SearchStrategy[Any]) -> list[Any]:
    drawn = []

    def collect(example: Any) -> None:
        if Extremes.running and not Extremes.running.is_overlong:
            drawn.append(example)

    with contextlib.suppress(Unsatisfiable):  # a filter may refuse every one
        _run(strategy, collect, "", max_examples=100, backend=extremes.BACKEND)
    return drawn


def _run(strategy: SearchStrategy[Any], use: Callable[[Any], None], key: str, **options: Any) -> None:
    @seed(key)
    @settings(
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        **{"phases": [Phase.generate], **options},
    )
    @given(strategy)
    def collect(example: Any) -> None:
        use(example)

    hidden = _hide_local_modules()
    try:
        with contextlib.suppress(Finished):
            collect()
    finally:
        sys.modules.update(hidden)


def _local_modules() -> dict[str, ModuleType]:
    return {name: module for name, module in sys.modules.items() if _LOCAL.match(name)}


def _hide_local_modules() -> dict[str, ModuleType]:
    """Hypothesis mixes the literals of local modules into its draws, so any edit would change every case."""
    return {name: sys.modules.pop(name) for name in _local_modules()}
