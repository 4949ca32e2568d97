"""Whether each task is written, and where."""

import ast
import difflib
import re
import types
from collections.abc import Callable, Mapping
from typing import Any

from grader.loader.source_file import CompiledFile
from grader.loader.unavailable import Unavailable
from grader.result import Excerpt, Note
from grader.sandbox.messages import Target
from grader.source.notebook import cell_number
from grader.source.scan import decode
from grader.source.statements import (
    Definition,
    first_line,
    is_main_guard,
    is_stub,
    names_bound,
    names_changed,
)

MAX_EXCERPT_LINES = 120
_ABSENT = object()


class Targets:
    def __init__(
        self,
        main: str,
        files: Mapping[str, bytes],
        programs: Mapping[str, CompiledFile],
        note: Callable[[Note], None],
    ) -> None:
        self.main, self.files, self.programs, self.note = main, files, programs, note

    def describe(self, module: types.ModuleType, target: str) -> Target:
        found: Any = module
        for name in target.split("."):
            if isinstance(found, Unavailable):
                break
            owner, found = found, getattr(found, name, _ABSENT)
            if found is _ABSENT:
                self.note(self.absence(target, name, owner))
                return Target("missing")
        if not isinstance(found, Unavailable):
            code = getattr(getattr(found, "__wrapped__", found), "__code__", None)
            if isinstance(code, types.CodeType) and code.co_filename in self.programs:
                # The base of a `singledispatch` function is empty when its cases are finished.
                has_cases = hasattr(found, "register") and len(getattr(found, "registry", ())) != 1
                return self.function(code, has_cases=has_cases)
        return self.variable(target, is_empty=found is None or found is ...)

    def function(self, code: types.CodeType, *, has_cases: bool) -> Target:
        program = self.programs[code.co_filename]
        for _, node in program.functions():
            if first_line(node) == code.co_firstlineno:
                is_unwritten = is_stub(node, program.lines) and not has_cases
                return Target("stub" if is_unwritten else "written", self.excerpt(code.co_filename, node))
        return Target("written")

    def variable(self, name: str, *, is_empty: bool) -> Target:
        program = self.programs.get(self.main)
        if program is None:
            return Target("written")
        for node, _ in reversed(program.statements):
            if name in names_bound(node) and not is_main_guard(node):
                if isinstance(node, Definition):
                    break
                is_unwritten = is_empty and is_stub(node, program.lines)
                later = self.later_change(name, node, program)
                return Target("stub" if is_unwritten else "written", self.excerpt(self.main, node), later)
        return Target("written")

    def later_change(self, name: str, binding: ast.stmt, program: CompiledFile) -> Excerpt | None:
        """The last statement in a later cell that changes the variable."""
        for node, _ in reversed(program.statements):
            between = program.lines[binding.lineno : node.lineno - 1]
            if not any(cell_number(line) is not None for line in between):
                break
            if name in names_changed(node):
                return self.excerpt(self.main, node)
        return None

    def excerpt(self, file: str, node: ast.stmt) -> Excerpt:
        lines = self.programs[file].lines[first_line(node) - 1 : node.end_lineno][:MAX_EXCERPT_LINES]
        return Excerpt(file, first_line(node), "\n".join(line[:200] for line in lines))

    def absence(self, target: str, name: str, owner: object) -> Note:
        definition = re.compile(rf"^[ \t]*(?:def|class)[ \t]+{name}\b", re.MULTILINE)
        for file in sorted(self.files, key=lambda file: file != self.main):
            text = decode(self.files[file]) if file.endswith(".py") else ""
            match = definition.search(text)
            if match:
                cure = "Check what it is indented under." if file == self.main else "Move it there."
                where = f"There is no `{target}` in {self.main}, though this line defines a `{name}`. {cure}"
                return Note(where, file, text.count("\n", 0, match.start()) + 1, needs_staff=True)
        close = difflib.get_close_matches(name, dir(owner), n=1, cutoff=0.8)
        hint = f" Is `{close[0]}` meant to be it?" if close else ""
        return Note(f"There is no `{target}`.{hint}", self.main)
