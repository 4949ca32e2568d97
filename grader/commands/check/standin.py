"""Importing a kit's laws without Hypothesis, which takes longer to import than a whole check takes to run.

A law is declared with a strategy, but a check replays stored cases and never draws from it.
"""

import contextlib
import importlib.abc
import importlib.machinery
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, Self

_PACKAGE = "hypothesis"


class _Inert:
    """Every strategy, and everything that makes or combines them."""

    __iter__ = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Self:
        return self

    __getitem__ = __or__ = __ror__ = __call__

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if _is_hypothesis(name) else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _Inert().__getattr__


def _is_hypothesis(name: str) -> bool:
    return name.partition(".")[0] == _PACKAGE


@contextlib.contextmanager
def without_hypothesis() -> Iterator[None]:
    if _PACKAGE in sys.modules:
        yield
        return
    sys.meta_path.insert(0, finder := _Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in list(filter(_is_hypothesis, sys.modules)):
            del sys.modules[name]
