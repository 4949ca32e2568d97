"""Edits that an author writes as old and new code, which are found however either is laid out."""

import ast
import functools
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from grader.source.edits.comments import Offsets


class Stale(ValueError):
    """A mistake cannot be made into a program. The message goes on from "The mistake ..."."""


class _Place(NamedTuple):
    start: int
    end: int
    indent: int | None  # of a statement; None for an expression
    function: str  # the function or `Class.method` that it is in


def edited(source: str, edits: Mapping[str, str], within: str = "") -> str:
    """Each key is an expression, a statement or `parameter=default`, which is looked for `within` first."""
    text, limit = source, len(source)
    places = {_find(source, old, within): new for old, new in edits.items()}
    for place in sorted(places, key=lambda place: place.start, reverse=True):
        if place.end > limit:
            raise Stale("has two edits that overlap")
        new = textwrap.dedent(places[place]).strip()
        new = f"({new})" if place.indent is None else (new or "pass").replace("\n", "\n" + " " * place.indent)
        text, limit = text[: place.start] + new + text[place.end :], place.start
    return text


def _find(source: str, old: str, within: str) -> _Place:
    everywhere = _places(source).get(_spelling(old), [])
    found = [place for place in everywhere if place.function == within] or everywhere
    if len(found) != 1:
        raise Stale(f"edits {old!r}, which stands {len(found)} times in the code, not once")
    return found[0]


@functools.cache
def _spelling(code: str) -> str:
    return ast.unparse(ast.parse(textwrap.dedent(code).strip()))


@functools.cache
def _places(source: str) -> dict[str, list[_Place]]:
    offsets = Offsets(source)
    places: dict[str, list[_Place]] = {}

    def add(
        spelling: str, first: ast.stmt | ast.expr | ast.arg, last: ast.stmt | ast.expr, function: str
    ) -> None:
        start, end = offsets.span(first)[0], offsets.span(last)[1]
        indent = None if isinstance(first, ast.expr) else first.col_offset
        places.setdefault(spelling, []).append(_Place(start, end, indent, function))

    def visit(node: ast.AST, function: str, is_in_function: bool) -> None:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if not is_in_function:
                function = f"{function}.{node.name}".lstrip(".")
            is_in_function = is_in_function or isinstance(node, ast.FunctionDef)
        elif isinstance(node, ast.stmt | ast.expr):
            add(ast.unparse(node), node, node, function)
        elif isinstance(node, ast.arguments):
            for parameter, default in zip(reversed(node.args), reversed(node.defaults), strict=False):
                add(f"{parameter.arg} = {ast.unparse(default)}", parameter, default, function)
        # A call that stands alone counts once, as a statement.
        for child in ast.iter_child_nodes(node.value if isinstance(node, ast.Expr) else node):
            visit(child, function, is_in_function)

    visit(ast.parse(source), "", False)
    return places
