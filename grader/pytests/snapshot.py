"""What the test files hold at their top level, so that no test, and no student, leaves a mark on it."""

import copy
import functools
import random
import types
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from grader.sandbox.child.mirrors import is_mutable, overwrite


class Snapshot:
    def __init__(self, roots: Iterable[Any], modules: Collection[str]) -> None:
        """It looks into the functions, classes and objects of these modules only."""
        self.modules = modules
        self.data: list[Callable[[], object]] = []
        self.generators: list[Callable[[], object]] = []
        seen: dict[int, Any] = {}
        pending = list(roots)
        while pending:
            value = pending.pop()
            if type(value) not in (int, float, str, bool) and id(value) not in seen:
                seen[id(value)] = value
                pending += self.keep(value)

    def restore(self) -> None:
        for undo in self.data:
            undo()

    def rewind_generators(self) -> None:
        for undo in self.generators:
            undo()

    def keep(self, value: Any) -> Iterable[Any]:
        """Returns its parts."""
        kind = type(value)
        if issubclass(kind, np.random.Generator):
            bits = value.bit_generator
            self.generators.append(functools.partial(setattr, bits, "state", bits.state))
        elif issubclass(kind, np.random.RandomState):
            self.generators.append(functools.partial(value.set_state, value.get_state(legacy=False)))
        elif issubclass(kind, random.Random):
            self.generators.append(functools.partial(value.setstate, value.getstate()))
        elif issubclass(kind, tuple | frozenset):
            return list(value)
        elif issubclass(kind, dict | list | set):
            self.data.append(functools.partial(overwrite, value, copy.copy(value)))
            return [v for k, v in value.items() if k != "__builtins__"] if isinstance(value, dict) else value
        elif is_mutable(value):
            self.data.append(functools.partial(_restore_table, value, value.copy()))
        elif kind is types.ModuleType:
            return [vars(value)] if value.__name__ in self.modules else []
        elif kind is types.FunctionType:
            cells = [cell.cell_contents for cell in value.__closure__ or ()] if self.is_own(value) else []
            return [value.__defaults__, *cells] if self.is_own(value) else []
        elif issubclass(kind, type):
            return self.keep_class(value) if self.is_own(value) else []
        elif hasattr(kind, "cache_clear") and self.is_own(value):
            self.data.append(value.cache_clear)
        elif (self.is_own(kind) or kind is types.SimpleNamespace) and hasattr(value, "__dict__"):
            return [vars(value)]
        return []

    def keep_class(self, kind: type) -> Iterable[Any]:
        members = {name: member for name, member in vars(kind).items() if not name.startswith("__")}

        def undo() -> None:
            for name, member in members.items():
                if vars(kind).get(name) is not member:
                    setattr(kind, name, member)
            for name in [name for name in vars(kind) if name not in members and not name.startswith("_")]:
                delattr(kind, name)

        self.data.append(undo)
        return members.values()

    def is_own(self, value: Any) -> bool:
        return getattr(value, "__module__", None) in self.modules


def _restore_table(value: Any, saved: Any) -> None:
    if isinstance(value, np.ndarray):
        if value.shape != saved.shape and value.size == saved.size:
            value.shape = saved.shape
        overwrite(value, saved)
    else:
        value.__init__(saved.copy())
