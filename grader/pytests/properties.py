"""Tests with Hypothesis's `@given`."""

import contextlib
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import pytest


def is_property(item: pytest.Function) -> bool:
    return hasattr(getattr(item.function, "hypothesis", None), "inner_test")


def is_assumption(error: BaseException) -> bool:
    """Whether `assume` raised it."""
    return type(error).__module__ == "hypothesis.errors" and type(error).__name__ == "UnsatisfiedAssumption"


def strategies_of(item: pytest.Function) -> dict[str, Any]:
    drawn = item.function.hypothesis._given_kwargs
    order = inspect.signature(item.function.hypothesis.inner_test).parameters
    return {name: drawn[name] for name in [*(name for name in order if name in drawn), *drawn]}


def explicit_examples(item: pytest.Function) -> list[dict[str, Any]]:
    names = list(strategies_of(item))
    return [
        dict(zip(names, each.args, strict=False)) | each.kwargs
        for each in getattr(item.function, "hypothesis_explicit_examples", [])
        if not each.raises
    ]


def count_of(item: pytest.Function) -> int:
    return int(item.function._hypothesis_internal_use_settings.max_examples)


def with_examples(item: pytest.Function, use: Callable[[Callable[..., object]], None]) -> None:
    """Run the test, with `use` in Hypothesis's place. That gets a function of an example's arguments."""
    inner, instance = item.function.hypothesis.inner_test, [item.instance] if item.instance else []
    item.obj = lambda **fixtures: use(lambda **example: inner(*instance, **fixtures, **example))
    try:
        item.ihook.pytest_runtest_call(item=item)
    finally:
        del item._obj


@contextlib.contextmanager
def derandomised(item: pytest.Function) -> Iterator[None]:
    """For a test whose examples cannot be stored."""
    from hypothesis import HealthCheck, Phase, settings
    from hypothesis.internal.conjecture import providers

    fixed = settings(
        item.function._hypothesis_internal_use_settings,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(item.function, "_hypothesis_internal_use_settings", fixed)
        patch.setattr(item.function, "_hypothesis_internal_use_seed", 0, raising=False)
        # It would mix in the literals of whichever modules this process happens to have imported.
        patch.setattr(providers, "_get_local_constants", vars(providers)["Constants"])
        yield
