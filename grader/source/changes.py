"""Top-level variables that a solution's marked lines change, as when a loop fills a given table."""

import ast
from collections.abc import Collection, Iterator

from grader.source.text import Definition, SourceText

IN_PLACE = {"add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "remove", "reverse"}
IN_PLACE |= {"setdefault", "sort", "update"}
TRAINING = {"fit", "partial_fit"}


def changes_in_gaps(source: SourceText, methods: Collection[str]) -> dict[str, list[ast.stmt]]:
    """By variable, the top-level statements that do so. A call of one of `methods` changes its object."""
    changes: dict[str, list[ast.stmt]] = {}
    for top in source.tree.body:
        if not isinstance(top, Definition):
            marked = (n for n in ast.walk(top) if isinstance(n, ast.stmt) and n.lineno in source.in_gaps)
            for name in {name for node in marked for name in _changed(node, methods, is_top=node is top)}:
                changes.setdefault(name, []).append(top)
    return changes


def _changed(node: ast.stmt, methods: Collection[str], *, is_top: bool) -> Iterator[str]:
    parts: list[ast.expr] = []
    match node:
        case ast.Assign(
            targets=targets
        ):  # at the top, `x = ...` makes the variable; in a loop, it updates it
            parts = [each for target in targets for each in getattr(target, "elts", [target])]
            parts = [each for each in parts if not (is_top and isinstance(each, ast.Name))]
        case ast.AugAssign(target=target):
            parts = [target]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method), keywords=keywords)):
            parts = [owner] * (method in methods or "inplace=True" in map(ast.unparse, keywords))
    for part in parts:
        while isinstance(part, ast.Attribute | ast.Subscript):
            part = part.value
        if isinstance(part, ast.Name):
            yield part.id
