"""The top-level statements that work out a task's variable, treated as the body of a function."""

import ast
import copy
import re
import types
from dataclasses import dataclass, field
from typing import Any

from grader.loader.source_file import CompiledFile
from grader.mending.child.functions import TOP_LEVEL, Function
from grader.source.statements import Definition, Import, names_bound

_LOADS_DATA = re.compile(r"\b(read_\w+|load\w*|genfromtxt|open)\(")


@dataclass(eq=False)
class TopLevel(Function):
    variable: str = ""
    module: dict[str, Any] = field(default_factory=dict)
    earlier: list[str] = field(default_factory=list)  # the variables that are set above it
    code: types.CodeType | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.live = [self.compile(self.text)]
        self.become(self.live[0])

    @property
    def given(self) -> list[str]:
        """The tables and arrays from above stand as its parameters."""
        return [name for name in self.earlier if hasattr(type(self.module.get(name)), "shape")]

    def compile(self, text: str) -> types.FunctionType:
        return types.FunctionType(compile(self.preamble + text, self.file, "exec"), self.module)

    def become(self, other: types.FunctionType) -> None:
        self.code = other.__code__

    def run(self) -> None:
        """On copies, so that one edit leaves nothing behind for the next."""
        assert self.code
        scope = dict(self.module)
        for name in self.earlier:
            if hasattr(type(scope.get(name)), "copy") and name in self.code.co_names:
                scope[name] = copy.copy(scope[name])
        exec(self.code, scope)
        self.module[self.variable] = scope[self.variable]


def top_level_of(
    variable: str, others: set[str], file: str, program: CompiledFile, module: dict[str, Any]
) -> TopLevel | None:
    """Back from the last statement that sets it, to a definition, another task or the loading of data."""
    statements = [statement for statement, _ in program.statements]
    setters = [at for at, statement in enumerate(statements) if _sets(statement, variable)]
    if not setters or isinstance(statements[setters[-1]], Definition | Import):
        return None
    chosen = [statements[setters[-1]]]
    needed = _names(chosen[0])
    for statement in reversed(statements[: setters[-1]]):
        is_foreign = isinstance(statement, Definition | Import) or others & {*names_bound(statement)}
        if is_foreign or _LOADS_DATA.search(ast.unparse(statement)):
            break
        if any(_sets(statement, name) for name in needed):
            chosen.append(statement)
            needed |= _names(statement)
    if needed == {variable}:
        return None  # an answer that was typed in has no faulty line, and edits to it would be guesses
    first, last = chosen[-1].lineno, chosen[0].end_lineno or chosen[0].lineno
    text = "\n".join(program.lines[first - 1 : last]) + "\n"
    earlier = sorted({name for each in statements if each.lineno < first for name in names_bound(each)})
    try:
        return TopLevel(file, TOP_LEVEL, first, last, text, None, [], [], variable, module, earlier)
    except SyntaxError:
        return None


def _names(statement: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


def _sets(statement: ast.stmt, name: str) -> bool:
    """Or fills it in, item by item."""
    fills = re.search(
        rf"(?m)^\s*{name}(\[.*\] \S?= |\.(append|add|update|setdefault)\()", ast.unparse(statement)
    )
    return name in names_bound(statement) or (bool(fills) and not isinstance(statement, Definition))
