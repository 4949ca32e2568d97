"""Declaring known mistakes, and changes to the solution that are known to be harmless."""

import ast
import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.authoring.checks import caller

Option = TypeVar("Option")
Function = TypeVar("Function", bound=Callable[..., Any])


def either(first: Option, *others: Option, anew: bool = False) -> Option:
    """A detail that differs among students who make one mistake. A diagnosis tries every option.

    A call keeps its choice throughout a case, unless it is to choose `anew` each time that it is reached.
    """
    return first


@dataclass(frozen=True)
class CatalogueEdit:
    task: str
    edits: Mapping[str, str]


class Catalogue:
    """The known mistakes of one task. The name of each is its id, and its docstring is the hint."""

    def __init__(self, task: str) -> None:
        self.task = task
        self.functions: list[Callable[..., Any]] = []

    def function(self, wrong: Function) -> Function:
        """Declare a function that takes the place of the task's own."""
        self.functions.append(wrong)
        return wrong

    def edit(self, old: str | Mapping[str, str], new: str = "") -> CatalogueEdit:
        """Declare mistakes/base.py with an expression or statement replaced, or with several: {old: new}."""
        return CatalogueEdit(self.task, {old: new} if isinstance(old, str) else old)


@dataclass(frozen=True)
class Mistake:
    """A small wrong variant of the solution, and what to tell a student whose code behaves like it."""

    task: str
    id: str
    explanation: str
    edits: Mapping[str, str]  # text that stands once in the solution, and what replaces it
    declared_at: str = field(default_factory=caller, compare=False, kw_only=True)

    def program(self, solution: str) -> str:
        """A whole module, which may call `either`."""
        from grader.source.edits.written import Stale, edited  # only with solutions

        for old, new in self.edits.items():
            count = solution.count(old)
            if count == 1:
                solution = solution.replace(old, new)
                continue
            with contextlib.suppress(SyntaxError, Stale):
                solution = edited(solution, {old: new})  # it may only have been reformatted
                continue
            raise Stale(f"edits {old!r}, which the solution has {count} times, not once")
        return solution

    def apply(self, solution: str) -> str:
        """A whole module, as a student might hand it in."""
        from grader.source.edits.written import Stale  # only with solutions

        try:
            program = self.program(solution)
        except Stale as stale:
            raise Stale(f"{self.declared_at}: mistake {self.id!r} {stale}") from None
        return ast.unparse(_FirstOptions().visit(ast.parse(program))) if "either(" in program else program


class _FirstOptions(ast.NodeTransformer):
    def visit_Call(self, call: ast.Call) -> ast.expr:
        self.generic_visit(call)
        if not (isinstance(call.func, ast.Name) and call.func.id == either.__name__):
            return call
        first = call.args[0]
        return ast.Subscript(ast.List([first]), ast.Constant(0)) if isinstance(first, ast.Starred) else first


@dataclass(frozen=True)
class Equivalent:
    """An automatic mutant of the solution that is as right as the solution, named by its changed line."""

    function: str
    line: str
    reason: str
