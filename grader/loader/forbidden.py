"""Keeping forbidden modules from the student's code, while libraries go on using them."""

import builtins
import importlib.abc
import opcode
import sys
import types
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, Self

_IMPORT_MACHINERY = ("importlib", "_frozen_importlib", "grader.loader.own_modules", __name__)
_DYNAMIC_LOOKUPS = {"getattr", "vars", "attrgetter", "__import__", "import_module"}
_HARMLESS = {"__name__", "__class__", "__spec__", "__path__", "__file__"}


class ForbiddenImport(ImportError):
    pass


class Ban(importlib.abc.MetaPathFinder):
    """Refuses both the import and the use, since `np.linalg` is there without one."""

    def __init__(self, modules: Sequence[str], is_own: Callable[[str], bool]) -> None:
        """`is_own` says whether a code object's file name is one of the student's."""
        self.prefixes = tuple(f"{module}." for module in modules)
        self.is_own = is_own
        self.guarded: list[tuple[types.ModuleType, type[types.ModuleType]]] = []
        self.plain_import = builtins.__import__

    def start(self) -> None:
        if self.prefixes:
            sys.meta_path.insert(0, self)
            builtins.__import__ = self.checked_import
            # Most are not imported at all, and reading every name would copy a forked process's pages.
            if any(prefix.partition(".")[0] in sys.modules for prefix in self.prefixes):
                for name in list(filter(self.covers, sys.modules)):
                    self.guard(sys.modules[name], name)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self.prefixes:
            sys.meta_path.remove(self)
            builtins.__import__ = self.plain_import
            self.prefixes = ()
            for module, kind in self.guarded:
                module.__class__ = kind

    def covers(self, name: str) -> bool:
        return f"{name}.".startswith(self.prefixes)

    def refuse(self, name: str) -> None:
        if self.covers(name) and self.is_student_asking():
            banned = next(prefix for prefix in self.prefixes if f"{name}.".startswith(prefix))
            raise ForbiddenImport(f"{banned[:-1]} is not allowed in this course: write this part yourself")

    def is_student_asking(self) -> bool:
        frame = sys._getframe()
        while frame.f_back and str(frame.f_globals.get("__name__")).startswith(_IMPORT_MACHINERY):
            frame = frame.f_back
        code = frame.f_code
        if not self.is_own(code.co_filename):
            return False
        # A compiled library has no frame of its own, so what it imports seems to come from its caller.
        step = opcode.opname[code.co_code[frame.f_lasti]]
        return step.startswith(("IMPORT", "LOAD")) or not _DYNAMIC_LOOKUPS.isdisjoint(code.co_names)

    def checked_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> types.ModuleType:
        if level == 0:
            for wanted in (name, *(f"{name}.{item}" for item in fromlist or ())):
                self.refuse(wanted)
        return self.plain_import(name, globals, locals, fromlist, level)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        self.refuse(name)
        spec = PathFinder.find_spec(name, path) if self.covers(name) else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_guard(module: types.ModuleType) -> None:
                execute(module)
                self.guard(module, name)

            spec.loader.exec_module = execute_and_guard  # type: ignore[method-assign]
        return spec

    def guard(self, module: object, name: str) -> None:
        if not isinstance(module, types.ModuleType) or module.__name__ != name:
            return  # an alias, whose own name may be allowed
        kind = type(module)

        def look_up(module: types.ModuleType, attribute: str) -> Any:
            if attribute not in _HARMLESS:
                self.refuse(name)
            return kind.__getattribute__(module, attribute)

        self.guarded.append((module, kind))
        module.__class__ = type(kind.__name__, (kind,), {"__getattribute__": look_up, "__slots__": ()})
