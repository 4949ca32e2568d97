"""All that we need of pytest and Hypothesis that they do not offer in public.

pyproject.toml caps their versions, and tests/pytests/test_private_calls.py fails if one of these moves.
"""

import contextlib
import inspect
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

import pytest


def start_session(config: pytest.Config) -> pytest.Session:
    """`pytest.main` would do this, but then runs its tests once and ends."""
    config._do_configure()
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    return session


class ImportedModule(pytest.Module):
    """For a module that is imported already, and has no file that pytest could import it from."""

    def __init__(self, *, imported: types.ModuleType, **options: Any) -> None:
        self.imported = imported
        super().__init__(**options)

    def _getobj(self) -> types.ModuleType:
        return self.imported

    @classmethod
    def under(cls, parent: pytest.Collector, module: types.ModuleType, name: str) -> Self:
        return cls.from_parent(parent, imported=module, nodeid=name, path=Path(str(module.__file__)))


def is_property(item: pytest.Function) -> bool:
    """Whether it has Hypothesis's `@given`."""
    return hasattr(getattr(item.function, "hypothesis", None), "inner_test")


def plain_function(item: pytest.Function) -> Callable[..., Any]:
    """The test as it was written, without `@given`."""
    function: Callable[..., Any] = item.function.hypothesis.inner_test if is_property(item) else item.function
    return function


def strategies_of(item: pytest.Function) -> dict[str, Any]:
    drawn = item.function.hypothesis._given_kwargs
    order = [name for name in inspect.signature(plain_function(item)).parameters if name in drawn]
    return {name: drawn[name] for name in [*order, *drawn]}


def explicit_examples(item: pytest.Function) -> list[dict[str, Any]]:
    names = list(strategies_of(item))
    return [
        dict(zip(names, each.args, strict=False)) | each.kwargs
        for each in getattr(item.function, "hypothesis_explicit_examples", [])
        if not each.raises
    ]


def count_of(item: pytest.Function) -> int:
    return int(item.function._hypothesis_internal_use_settings.max_examples)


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
        patch.setattr(item.function, "_hypothesis_internal_use_seed", 0)
        # It would mix in the literals of whichever modules this process happens to have imported.
        patch.setattr(providers, "_get_local_constants", vars(providers)["Constants"])
        yield


def approx_arguments(value: Any) -> list[Any] | None:
    """What `pytest.approx` was given, if it made this value."""
    if type(value).__module__.startswith("_pytest.") and type(value).__name__.startswith("Approx"):
        return [value.expected, value.rel, value.abs, value.nan_ok]
    return None
