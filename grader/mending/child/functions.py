"""The student's functions, as text that can be edited and as live objects whose code can be swapped."""

import __future__

import ast
import gc
import re
import types
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.loader.source_file import CompiledFile

Key = tuple[str, str]  # a file, and a name such as "Tree.fit"
MAX_LINES = 150  # of code; a longer function has too many edits to get through
TOP_LEVEL = "<module>"


def key_of(code: types.CodeType) -> Key:
    """Comprehensions and inner functions count as part of the function that holds them."""
    name = code.co_qualname.partition(".<locals>")[0]
    return code.co_filename, TOP_LEVEL if name.startswith("<") else name


@dataclass(eq=False)
class Function:
    file: str
    name: str
    first: int  # the line of `def`
    last: int
    text: str
    owner: ast.ClassDef | None
    parameters: list[str]
    live: list[types.FunctionType] = field(default_factory=list)

    def __post_init__(self) -> None:
        # With this before it, the text compiles alone and keeps its line numbers.
        self.preamble = "\n" * (self.first - 1)
        if self.owner:
            self.preamble = f"{self.preamble[1:]}class {self.owner.name}:\n"
        elif self.text[0].isspace():
            self.preamble = f"{self.preamble[1:]}if True:\n"

    @property
    def is_editable(self) -> bool:
        if not self.live:
            return False
        return len({line for _, _, line in self.live[0].__code__.co_lines()}) < MAX_LINES

    def compile(self, text: str) -> types.FunctionType:
        """Raises whatever the text, or one of its default arguments, does."""
        flags = __future__.annotations.compiler_flag
        made: dict[str, Any] = {}
        code = compile(self.preamble + text, self.file, "exec", flags, dont_inherit=True)
        exec(code, self.live[0].__globals__, made)
        (value,) = made.values()
        members = vars(value).values() if self.owner else [value]
        return next(member for member in members if isinstance(member, types.FunctionType))

    def become(self, other: types.FunctionType) -> None:
        """In place, so that aliases, decorators and default arguments all follow."""
        for function in self.live:
            function.__code__ = other.__code__
            function.__defaults__, function.__kwdefaults__ = other.__defaults__, other.__kwdefaults__


def defined_functions(programs: Mapping[str, CompiledFile]) -> dict[Key, Function]:
    found = {
        (file, function.name): function
        for file, program in programs.items()
        for function in _definitions(file, program)
    }
    for value in gc.get_objects():
        if type(value) is types.FunctionType:
            code = value.__code__
            function = found.get((code.co_filename, code.co_qualname))
            if function and value.__globals__.get("__name__"):
                function.live.append(value)
    return found


def _definitions(file: str, program: CompiledFile) -> Iterator[Function]:
    for statement, _ in program.statements:
        owner = statement if isinstance(statement, ast.ClassDef) else None
        for node in owner.body if owner else [statement]:
            if isinstance(node, ast.FunctionDef) and not (owner and owner.lineno == node.lineno):
                name = f"{owner.name}.{node.name}" if owner else node.name
                first, last = _extent(node, program)
                text = "\n".join(program.lines[first - 1 : last]) + "\n"
                yield Function(file, name, first, last, text, owner, [arg.arg for arg in node.args.args])


def _extent(node: ast.FunctionDef, program: CompiledFile) -> tuple[int, int]:
    """A function with a syntax error was replaced by one line, at the error. Its text is around that."""
    first, last = node.lineno, node.end_lineno or node.lineno
    if all(note.line != first for note in program.notes) or last > first:
        return first, last
    header = re.compile(rf"\s*def\s+{node.name}\b")
    first = next((at for at in range(first, 0, -1) if header.match(program.lines[at - 1])), first)
    for number, line in enumerate(program.lines[last:], last + 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if len(line) - len(line.lstrip()) <= node.col_offset:
                break
            last = number
    return first, last
