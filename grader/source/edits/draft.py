"""One version of a function, with all that is needed to propose edits to its text."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from grader.source.edits.comments import Offsets, Span, without_comments

Node = ast.expr | ast.stmt | ast.keyword
NUMBERS = ("whole", "real")
SIZED = ("collection", "array")
_ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict, ast.Set)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class TextEdit(Struct, array_like=True, order=True, gc=False):
    cost: float  # about 1 for the commonest slips, and 5 for a long shot
    kind: str  # a key of `KINDS`
    line: int
    start: int
    end: int
    text: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


class Variable(NamedTuple):
    name: str
    category: str  # as in `Facts.categories`, or "" if that is not known
    cost: float  # less if it is otherwise unused, more if it was set long before


@dataclass
class Facts:
    """What is known of a function's surroundings and, if it has been watched, of its values."""

    globals: set[str] = field(default_factory=set)
    modules: dict[str, str] = field(default_factory=dict)  # what the file calls each that it imports
    signatures: dict[str, list[str]] = field(default_factory=dict)  # of the file's own functions
    given: list[str] = field(default_factory=list)  # to top-level statements, by those above them
    has_arrays: bool = False
    is_misshapen: bool = False  # it raises an exception, or its answer has the wrong type or shape
    # By variable: none, flag, whole, real, text, collection, array, function or other.
    categories: dict[str, str] = field(
        default_factory=dict
    )  # also of parts, as `self.bias` and `params['b']`
    columns: list[str] = field(default_factory=list)  # of the DataFrames that it held


def parse_function(text: str, first_line: int, given: Sequence[str] = ()) -> ast.FunctionDef:
    """Its nodes have the lines and columns that they have in the whole file.

    Top-level statements become the body of a function whose parameters are the variables `given`.
    """
    if text[0].isspace():
        block = ast.parse("\n" * (first_line - 2) + f"if True:\n{text}").body[0]
        assert isinstance(block, ast.If)
        body = block.body
    else:
        body = ast.parse("\n" * (first_line - 1) + text).body
    if isinstance(body[0], ast.FunctionDef):
        return body[0]
    function = ast.parse(f"def cell({', '.join(given)}): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body, function.lineno, function.end_lineno = body, first_line - 1, body[-1].end_lineno
    return function


class Draft(Offsets):
    def __init__(self, text: str, first_line: int, owner: ast.ClassDef | None, facts: Facts) -> None:
        """`text` is the function's whole lines, from `def` on. Raises `SyntaxError` if they do not parse."""
        self.text = without_comments(text, parse_function(text, first_line), first_line)
        super().__init__(self.text, first_line)
        self.tree, self.owner = parse_function(self.text, first_line, facts.given), owner
        self.facts = facts
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes: list[ast.AST] = [self.tree]
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                if not isinstance(node, ast.JoinedStr) and not is_inert(node):
                    self.parents[child] = node
                    self.nodes.append(child)
        self.spans: dict[ast.AST, Span] = {
            node: Offsets.span(self, node) for node in self.nodes if isinstance(node, Node)
        }
        self.visible: dict[int, list[Variable]] = {}

    def span(self, node: Node | ast.arg) -> Span:
        return self.spans.get(node) or super().span(node)

    def source(self, node: Node) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def atom(self, node: ast.expr) -> str:
        """Its source, in brackets if it could not stand as an operand without them."""
        source = self.source(node)
        return source if isinstance(node, (*_ATOMS, *_COMPREHENSIONS, ast.JoinedStr)) else f"({source})"

    def replace(self, node: Node, text: str, cost: float, kind: str) -> TextEdit:
        return TextEdit(cost, kind, node.lineno, *self.span(node), text)

    def replace_loosely(self, node: ast.expr, text: str, cost: float, kind: str) -> TextEdit:
        """For new text that may need brackets where the old stood."""
        parent = self.parents[node]
        binds = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.BoolOp | ast.Starred | ast.IfExp)
        binds |= isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node
        start, end = self.span(node)
        has_brackets = self.text[start - 1] == "(" and self.text[end] == ")"
        return self.replace(node, f"({text})" if binds and not has_brackets else text, cost, kind)

    def with_part(self, node: ast.expr, part: ast.expr, text: str) -> str:
        """Its source, with this text in the place of one of its parts."""
        (start, end), (cut, resume) = self.span(node), self.span(part)
        return self.text[start:cut] + text + self.text[resume:end]

    def copies_of(self, node: ast.expr) -> list[ast.expr]:
        """The expressions that are written as this one is, itself included, from the top down."""
        return self.by_source[self.source(node)]

    @cached_property
    def by_source(self) -> dict[str, list[ast.expr]]:
        found: dict[str, list[ast.expr]] = {}
        for node in sorted((node for node in self.nodes if isinstance(node, ast.expr)), key=self.span):
            found.setdefault(self.source(node), []).append(node)
        return found

    def replace_all(self, nodes: Sequence[ast.expr], text: str, cost: float, kind: str) -> TextEdit:
        return self.replace_each([(node, text) for node in nodes], cost, kind)

    def replace_each(self, texts: Sequence[tuple[ast.expr, str]], cost: float, kind: str) -> TextEdit:
        """One edit for several nodes, which come from the top down."""
        first = texts[0][0]
        start = end = self.span(first)[0]
        pieces = []
        for node, text in texts:
            pieces += [self.text[end : self.span(node)[0]], text]
            end = self.span(node)[1]
        return TextEdit(cost, kind, first.lineno, start, end, "".join(pieces))

    def indent(self, statement: ast.stmt) -> str | None:
        """None if the statement does not start its line."""
        before = self.lines[statement.lineno - self.first_line][: statement.col_offset]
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
                scopes = (ast.Lambda, ast.FunctionDef, *_COMPREHENSIONS)
                scope: Any = next(outer for outer in self.ancestors(node) if isinstance(outer, scopes))
                start = node.lineno if isinstance(scope, ast.FunctionDef) else scope.lineno - 1
                found.setdefault(name, []).append((start, last_line(scope)))
        return found

    @cached_property
    def unread(self) -> Collection[str]:
        """A variable that is set and never used is the best clue to what a line lacks."""
        read = set()
        for node in self.nodes:
            if isinstance(node, ast.Name) and type(node.ctx) is ast.Load:
                parent = self.parents[node]
                is_only_tested = isinstance(parent, ast.Compare) and type(parent.ops[0]) is ast.Is
                if not is_only_tested:
                    read.add(node.id)
        return [name for name in self.bindings if name not in read and name not in ("self", "_")]

    @cached_property
    def unread_flags(self) -> list[str]:
        return [name for name in self.unread if self.facts.categories.get(name) == "flag"]

    @cached_property
    def parts(self) -> list[Variable]:
        """Attributes of `self` and entries of dicts. One that the function passes over is a clue."""
        found = []
        text = self.text.replace('"', "'")
        for name, category in self.facts.categories.items():
            bracket = name.find("['")
            if name.startswith("self.") and "[" not in name:
                found.append(Variable(name, category, 0.5 if _is_used(name, text) else -0.3))
            elif bracket > 0 and name[: bracket + 2] in text:
                found.append(Variable(name, category, 0.5 if name[bracket + 1 : -1] in text else -0.9))
        return found

    def variables(self, line: int) -> list[Variable]:
        if line not in self.visible:
            found = []
            for name, ranges in self.bindings.items():
                starts = [start for start, end in ranges if start < line <= end]
                if starts and name != "self":
                    distance = 3 if name in self.parameters else self.statements_between(max(starts), line)
                    cost = -0.9 if name in self.unread else min(0.04 * distance, 0.5)
                    found.append(Variable(name, self.facts.categories.get(name, ""), cost))
            found += self.parts
            self.visible[line] = found
        return self.visible[line]

    def statements_between(self, first: int, last: int) -> int:
        return sum(first < line <= last for line in self.statement_lines)

    @cached_property
    def statement_lines(self) -> list[int]:
        return [node.lineno for node in self.nodes if isinstance(node, ast.stmt) and not is_inert(node)]

    def category(self, node: ast.AST) -> str:
        """Of the value of an expression, or "" if that is not plain."""
        match node:
            case ast.Name(id=name):
                return self.facts.categories.get(name, "")
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                return self.facts.categories.get(f"self.{name}", "")
            case ast.Subscript(slice=ast.Constant(value=str(key))):
                return self.facts.categories.get(f"{self.source(node.value)}[{key!r}]", "")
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
                return self.category(node.value)
            case ast.UnaryOp():
                return self.category(node.operand)
            case ast.BinOp():
                sides = (self.category(node.left), self.category(node.right))
                return next(
                    (category for category in ("array", "collection", "", "real") if category in sides),
                    "whole",
                )
        return ""

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node


def _is_used(name: str, text: str) -> bool:
    """Other than to give itself a value."""
    return any(name in line and not line.lstrip().startswith(name) for line in text.split("\n"))


def is_inert(node: ast.AST) -> bool:
    """A statement that does nothing. A docstring has been blanked to `()`."""
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant() | ast.Tuple(elts=[])):
            return True
    return False


def called_name(node: ast.AST) -> str:
    """Of the function or method, if it is a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def last_line(node: Node | ast.arg) -> int:
    return node.end_lineno or node.lineno


def misfit(wanted: str, offered: str) -> float:
    """The added cost of putting one category of value where another stood."""
    if not wanted or not offered:
        return 0.4
    if wanted == offered:
        return 0
    return 0.4 if {wanted, offered} in ({*NUMBERS}, {*SIZED}) or "none" in (wanted, offered) else 1.8
