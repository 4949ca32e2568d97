"""Undoing a top-level line that replaces a function or a module with a value, as `sum = 0` does."""

import ast
import builtins
import sys
import types
from collections.abc import Callable, Collection
from typing import Any

from grader.loader.source_file import ON_IMPORT_ERROR, CompiledFile
from grader.loader.unavailable import Unavailable
from grader.result import Note
from grader.source.statements import Definition, Import, names_bound

_TAKE_A_FUNCTION = {"map", "filter", "reduce", "isinstance", "defaultdict", "astype", "apply", "agg"}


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
        called = {name for call in calls for name in _functions_in(call)}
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


def _functions_in(call: ast.Call) -> list[str]:
    """The names that it calls, or passes where a function or a type is expected."""
    parts = [call.func, *(keyword.value for keyword in call.keywords if keyword.arg in ("key", "dtype"))]
    taker = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    if taker in _TAKE_A_FUNCTION:
        parts += call.args[1:] if taker == "isinstance" else call.args[:1]
    names: list[ast.expr] = []
    for part in parts:
        names += getattr(part, "elts", [part])  # as in `isinstance(x, (int, float))`
    return [name.id for name in names if isinstance(name, ast.Name)]
