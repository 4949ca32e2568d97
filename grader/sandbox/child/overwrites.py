"""Undoing a top-level line that replaces a function with a value, as `sum = 0` does."""

import ast
import builtins
import sys
from collections.abc import Callable, Collection
from typing import Any

from grader.result import Note
from grader.sandbox.child.source import ON_IMPORT_ERROR, Program
from grader.sandbox.child.statements import Definition, Import, names_bound
from grader.sandbox.child.unavailable import Unavailable

_TAKE_A_FUNCTION = {"map", "filter", "reduce", "isinstance", "defaultdict", "astype", "apply", "agg"}


class Overwrites:
    """Watches one module while it runs."""

    def __init__(
        self,
        scope: dict[str, Any],
        program: Program,
        file: str,
        tasks: Collection[str],
        note: Callable[[Note], None],
    ) -> None:
        self.scope, self.program, self.file, self.tasks, self.note = scope, program, file, tasks, note
        self.defined: dict[str, Any] = {}  # by `def`, `class` or `import`

    def after(self, node: ast.stmt) -> None:
        """A task's function is put back at once. Another name may first serve as a variable."""
        if isinstance(node, Definition | Import):
            for name in names_bound(node):
                value = self.scope.get(name)
                if callable(value) and not isinstance(value, Unavailable):
                    self.defined[name] = value
        for name in self.tasks:
            if name in self.defined and not callable(self.scope.get(name)) and self.is_own(name):
                self.restore(name, self.defined[name], node.lineno)

    def is_own(self, name: str) -> bool:
        """Not so after `from numpy import mean`, where the task is a variable called `mean`."""
        module = sys.modules.get(getattr(self.defined[name], "__module__", ""))
        return ON_IMPORT_ERROR in getattr(module, "__dict__", ())

    def restore_called(self) -> bool:
        """Put back the replaced functions that the student's own functions call, if there are any."""
        originals = vars(builtins) | self.defined
        replaced = {
            name
            for name in self.scope.keys() & originals.keys()
            if callable(originals[name]) and not callable(self.scope[name]) and name not in self.tasks
        } - {"__loader__"}
        statements = [node for node, _ in self.program.statements] if replaced else []
        inner = [part for node in statements if isinstance(node, Definition) for part in ast.walk(node)]
        called = {name for node in inner if isinstance(node, ast.Call) for name in _functions_in(node)}
        for name in sorted(replaced & called):
            lines = [node.lineno for node in statements if name in names_bound(node)]
            self.restore(name, originals[name], max(lines, default=None))
        return bool(replaced & called)

    def restore(self, name: str, function: object, line: int | None) -> None:
        text = f"This line replaces the function `{name}` with a value. That was undone."
        self.note(Note(text, self.file, line))
        self.scope[name] = function


def _functions_in(call: ast.Call) -> list[str]:
    """The names that it calls, or passes where a function or a type is expected."""
    parts = [call.func, *(keyword.value for keyword in call.keywords if keyword.arg in ("key", "dtype"))]
    taker = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    if taker in _TAKE_A_FUNCTION:
        parts += call.args[1:] if taker == "isinstance" else call.args[:1]
    return [name.id for part in parts for name in getattr(part, "elts", [part]) if isinstance(name, ast.Name)]
