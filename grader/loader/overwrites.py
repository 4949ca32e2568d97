"""Undoing a top-level line that replaces a function or a module with a value, as `sum = 0` does."""

import ast
import builtins
import sys
import types
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from grader.data.values import is_table
from grader.loader.source_file import ON_IMPORT_ERROR, CompiledFile
from grader.loader.unavailable import Unavailable
from grader.result import Note
from grader.source.statements import Definition, Import, names_bound

_TAKE_A_FUNCTION = {"map", "filter", "reduce", "isinstance", "defaultdict", "apply"}
_TAKE_A_FUNCTION_OR_DATA = {"map", "filter", "astype", "agg"}  # as methods, such as pandas'


class Overwrites:
    """Watches one module while it runs."""

    def __init__(
        self,
        scope: dict[str, Any],
        program: CompiledFile,
        file: str,
        tasks: Collection[str],
        note: Callable[[Note], None],
    ) -> None:
        self.scope, self.program, self.file, self.tasks, self.note = scope, program, file, tasks, note
        self.defined: dict[str, Any] = {}  # by `def`, `class` or `import`
        self.modules: dict[str, types.ModuleType] = {}

    def after(self, node: ast.stmt) -> None:
        """A task's function is put back at once. Another name may first serve as a variable."""
        if isinstance(node, Definition | Import):
            for name in names_bound(node):
                value = self.scope.get(name)
                if callable(value) and not isinstance(value, Unavailable):
                    self.defined[name] = value
                elif isinstance(value, types.ModuleType) and name not in self.tasks:
                    self.modules[name] = value
        for name in self.tasks:
            if name in self.defined and not callable(self.scope.get(name)) and self.is_own(name):
                self.restore(name, self.defined[name], node.lineno)

    def is_own(self, name: str) -> bool:
        """Not so after `from numpy import mean`, where the task is a variable called `mean`."""
        module = sys.modules.get(getattr(self.defined[name], "__module__", ""))
        return ON_IMPORT_ERROR in getattr(module, "__dict__", ())

    def restore_called(self) -> bool:
        """Put back the replaced functions that the student's own functions call, if there are any."""
        replaced = {
            name
            for name, value in list(self.scope.items())
            if not callable(value) and callable(self.original(name)) and name not in self.tasks
        } - {"__loader__"}
        if not replaced:
            return False
        calls = [node for node in self.inside_definitions() if isinstance(node, ast.Call)]
        called = {name for call in calls for name in _functions_in(call, self.scope)}
        for name in sorted(replaced & called):
            self.restore(name, self.original(name), self.last_binding(name))
        return bool(replaced & called)

    def original(self, name: str) -> object:
        return self.defined.get(name, vars(builtins).get(name))

    def restore_modules(self) -> None:
        """As after `time = 0.5`, where a function asks the name for something that only the module has."""
        replaced = {
            name: module for name, module in self.modules.items() if self.scope.get(name) is not module
        }
        if not replaced:
            return
        for node in self.inside_definitions():
            if not isinstance(node, ast.Attribute) or not isinstance(node.value, ast.Name):
                continue
            name = node.value.id
            if name not in replaced:
                continue
            if node.attr in dir(replaced[name]) and node.attr not in dir(self.scope.get(name)):
                self.restore(name, replaced[name], self.last_binding(name))

    def inside_definitions(self) -> list[ast.AST]:
        definitions = [node for node, _ in self.program.statements if isinstance(node, Definition)]
        return [part for node in definitions for part in ast.walk(node)]

    def last_binding(self, name: str) -> int | None:
        return max(
            (node.lineno for node, _ in self.program.statements if name in names_bound(node)), default=None
        )

    def restore(self, name: str, original: object, line: int | None) -> None:
        kind = "function" if callable(original) else "module"
        self.note(
            Note(f"This line replaces the {kind} `{name}` with a value. That was undone.", self.file, line)
        )
        self.scope[name] = original


def _functions_in(call: ast.Call, scope: dict[str, Any]) -> list[str]:
    """The names that it calls, or passes where their present value will not do for a function or a type."""
    needed = [call.func, *(keyword.value for keyword in call.keywords if keyword.arg == "key")]
    optional = [keyword.value for keyword in call.keywords if keyword.arg == "dtype"]
    taker = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    if isinstance(call.func, ast.Attribute) and taker in _TAKE_A_FUNCTION_OR_DATA:
        optional += call.args[:1]
    elif taker in _TAKE_A_FUNCTION:
        needed += call.args[1:] if taker == "isinstance" else call.args[:1]
    return _names(needed) + [name for name in _names(optional) if not _may_serve(scope.get(name))]


def _names(parts: list[ast.expr]) -> list[str]:
    items: list[ast.expr] = []
    for part in parts:
        items += getattr(part, "elts", [part])  # as in `isinstance(x, (int, float))`
    return [item.id for item in items if isinstance(item, ast.Name)]


def _may_serve(value: object) -> bool:
    """As `map = {"male": 0}` does in `column.map(map)`, and `type = "float32"` in `dtype=type`."""
    if isinstance(value, str):
        return value in np.sctypeDict
    return isinstance(value, dict | list | np.dtype) or is_table(value)
