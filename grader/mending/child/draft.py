"""One version of a function, with all that is needed to propose edits to its text."""

import ast
import builtins
import itertools
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from grader.mending.child.functions import Function
from grader.mending.child.watcher import Holdings

Node = ast.expr | ast.stmt | ast.keyword
NUMBERS = ("whole", "real")
SIZED = ("collection", "array")
_ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict, ast.Set)
_ATOMS_TOO = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.JoinedStr)


class Edit(NamedTuple):
    cost: float  # about 1 for the commonest slips, and 5 for a long shot
    kind: str  # a key of the grader's table of advice
    line: int
    start: int
    end: int
    text: str


class Variable(NamedTuple):
    name: str
    sort: str  # as `watcher.sort_of` gives it, or "" if it never held a value
    cost: float  # less if it is otherwise unused, more if it was set long before


class Draft:
    def __init__(
        self, function: Function, text: str, held: Holdings, signatures: Mapping[str, list[str]]
    ) -> None:
        self.function, self.text, self.sorts, self.signatures = function, text, held.sorts, signatures
        self.sets, self.tables, self.columns = held.sets, held.tables, held.columns
        self.generators = held.generators
        self.tree = function.parse(text)
        self.lines = text.split("\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self.globals: dict[str, Any] = function.live[0].__globals__
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes: list[ast.AST] = [self.tree]
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                if child is not self.tree.returns and not isinstance(node, ast.arg | ast.JoinedStr):
                    self.parents[child] = node
                    self.nodes.append(child)
        self.visible: dict[int, list[Variable]] = {}

    def offset(self, line: int, column: int = 0) -> int:
        at = line - self.function.first
        if column and not self.lines[at].isascii():  # the parser counts bytes
            column = len(self.lines[at].encode()[:column].decode())
        return self.starts[at] + column

    def span(self, node: Node) -> tuple[int, int]:
        return self.offset(node.lineno, node.col_offset), self.offset(
            last_line(node), node.end_col_offset or 0
        )

    def source(self, node: Node) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def atom(self, node: ast.expr) -> str:
        """Its source, in brackets if it could not stand as an operand without them."""
        source = self.source(node)
        return source if isinstance(node, _ATOMS + _ATOMS_TOO) else f"({source})"

    def replace(self, node: Node, text: str, cost: float, kind: str) -> Edit:
        return Edit(cost, kind, node.lineno, *self.span(node), text)

    def replace_loosely(self, node: ast.expr, text: str, cost: float, kind: str) -> Edit:
        """For new text that may need brackets where the old stood."""
        parent = self.parents[node]
        binds = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.BoolOp | ast.Starred | ast.IfExp)
        binds |= isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node
        start, end = self.span(node)
        has_brackets = self.text[start - 1] == "(" and self.text[end] == ")"
        return Edit(cost, kind, node.lineno, start, end, f"({text})" if binds and not has_brackets else text)

    def indent(self, statement: ast.stmt) -> str | None:
        """None if the statement does not start its line."""
        before = self.lines[statement.lineno - self.function.first][: statement.col_offset]
        return None if before.strip() else before

    @cached_property
    def parameters(self) -> list[str]:
        arguments = self.tree.args
        return [arg.arg for arg in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]

    @cached_property
    def bindings(self) -> dict[str, list[tuple[int, int]]]:
        """For each variable, the ranges of lines from which a value that it is given can be read."""
        end = last_line(self.tree)
        found = {name: [(self.tree.lineno, end)] for name in self.parameters}
        for node in self.nodes:
            if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and type(node.ctx) is ast.Store):
                name = node.arg if isinstance(node, ast.arg) else node.id
                scopes = (ast.Lambda, ast.FunctionDef, *_ATOMS_TOO)
                scope: Any = next(outer for outer in self.ancestors(node) if isinstance(outer, scopes))
                start = node.lineno if isinstance(scope, ast.FunctionDef) else scope.lineno - 1
                found.setdefault(name, []).append((start, last_line(scope)))
        return found

    @cached_property
    def unread(self) -> Collection[str]:
        """A variable that is set and never used is the best clue to what a line lacks."""
        read = {
            node.id
            for node in self.nodes
            if isinstance(node, ast.Name)
            and type(node.ctx) is ast.Load
            and not (isinstance(test := self.parents[node], ast.Compare) and type(test.ops[0]) is ast.Is)
        }
        return {name for name in self.bindings if name not in read and name not in ("self", "_")}

    @cached_property
    def parts(self) -> list[Variable]:
        """Attributes of `self` and entries of dicts. One that the function passes over is a clue."""
        found = []
        text = self.text.replace('"', "'")
        for name, sort in self.sorts.items():
            if name.startswith("self.") and "[" not in name:
                found.append(Variable(name, sort, 0.5 if _is_used(name, text) else -0.3))
            elif (bracket := name.find("['")) > 0 and name[: bracket + 2] in text:
                found.append(Variable(name, sort, 0.5 if name[bracket + 1 : -1] in text else -0.9))
        return found

    def variables(self, line: int) -> list[Variable]:
        if line not in self.visible:
            found = []
            for name, ranges in self.bindings.items():
                if starts := [start for start, end in ranges if start < line <= end and name != "self"]:
                    distance = 3 if name in self.parameters else line - max(starts)
                    cost = -0.9 if name in self.unread else min(0.04 * distance, 0.5)
                    found.append(Variable(name, self.sorts.get(name, ""), cost))
            found += self.parts
            self.visible[line] = found
        return self.visible[line]

    def is_undefined(self, name: str) -> bool:
        return not (name in self.bindings or name in self.globals or hasattr(builtins, name))

    def sort(self, node: ast.AST) -> str:
        """What sort of value an expression has, or "" if that is not plain."""
        match node:
            case ast.Name(id=name):
                return self.sorts.get(name, "")
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                return self.sorts.get(f"self.{name}", "")
            case ast.Subscript(slice=ast.Constant(value=str(key))):
                return self.sorts.get(f"{self.source(node.value)}[{key!r}]", "")
            case ast.Constant(value=value):
                return {int: "whole", float: "real", bool: "flag", str: "text"}.get(type(value), "none")
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return "flag"
            case ast.Call(func=ast.Name(id="len" | "int")):
                return "whole"
            case ast.Call(
                func=ast.Name(id="list" | "sorted" | "set" | "tuple" | "range" | "enumerate" | "zip")
            ):
                return "collection"
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.ListComp() | ast.SetComp():
                return "collection"
            case ast.GeneratorExp() | ast.DictComp():
                return "collection"
            case ast.Subscript(slice=ast.Slice()):
                return self.sort(node.value)
            case ast.UnaryOp():
                return self.sort(node.operand)
            case ast.BinOp():
                sides = (self.sort(node.left), self.sort(node.right))
                return next((sort for sort in ("array", "collection", "", "real") if sort in sides), "whole")
        return ""

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def library(self, name: str) -> str | None:
        """What the student's file calls a module."""
        return next((key for key, value in self.globals.items() if _is_module(value, name)), None)

    @cached_property
    def numpy(self) -> str | None:
        return self.library("numpy")

    @cached_property
    def has_arrays(self) -> bool:
        return "array" in self.sorts.values()


def _is_used(name: str, text: str) -> bool:
    """Other than to give itself a value."""
    return any(name in line and not line.lstrip().startswith(name) for line in text.split("\n"))


def _is_module(value: object, name: str) -> bool:
    return type(value) is type(ast) and getattr(value, "__name__", "") == name


def last_line(node: Node | ast.arg) -> int:
    return node.end_lineno or node.lineno


def misfit(wanted: str, offered: str) -> float:
    """The added cost of putting one sort of value where another stood."""
    if not wanted or not offered:
        return 0.4
    if wanted == offered:
        return 0
    return 0.4 if {wanted, offered} in ({*NUMBERS}, {*SIZED}) or "none" in (wanted, offered) else 1.8
