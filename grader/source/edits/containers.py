"""Edits that suit one sort of value: sets and tuples, arrays, and pandas' tables."""

import ast
from collections.abc import Iterator

from grader.source.edits.draft import SIZED, Draft, TextEdit

_CHOICES = ("product({}, repeat={})", "permutations({}, {})", "combinations({}, {})")
# Words that libraries take as options. Each may replace the others of its group.
_OPTION_WORDS = ("index columns all", "mean median sum count", "inner left outer", "first last")


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    """For an expression that is a value."""
    yield from _collections(draft, node)
    if isinstance(node, ast.Call):
        yield from _choices(draft, node)
    if draft.has_arrays:
        yield from _arrays(draft, node)
    if draft.columns:
        yield from _tables(draft, node)


def _collections(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    parent, source, atom = draft.parents[node], draft.source(node), draft.atom(node)
    start, end = draft.span(node)
    before, after = draft.text[:start].rstrip(), draft.text[end:].lstrip()
    is_bracketed = before.endswith("(") and after.startswith(")")
    if isinstance(parent, ast.Call) and parent.args == [node] and not parent.keywords:
        is_bracketed = before.endswith("((") and after.startswith("))")
    if is_bracketed and not isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.GeneratorExp):
        yield draft.replace(node, f"{source},", 1.2, "type")  # brackets alone make no tuple
    is_assigned = isinstance(draft.parents[parent] if isinstance(parent, ast.Tuple) else parent, ast.Assign)
    if is_assigned and isinstance(node, ast.Name) and draft.sort(node) in SIZED:
        yield draft.replace(node, f"{source}.copy()", 1.6, "sharing")
    callee = getattr(getattr(parent, "func", None), "id", "")
    is_searched = getattr(parent, "iter", None) is node or callee in ("max", "min", "sorted")
    for name, sort, cost in draft.variables(node.lineno):
        if name in draft.unread and sort == "whole" and draft.sort(node) in SIZED:
            yield draft.replace(node, f"{atom}[:{name}]", 1.8, "range")
        if sort != "collection" or name == source:
            continue
        if is_searched and draft.sort(node) in ("collection", ""):
            yield draft.replace(node, f"[_ for _ in {atom} if _ not in {name}]", 2.8 + cost, "condition")
        if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 1:
            yield draft.replace_loosely(node, f"{name} + {atom}", 2.3 + cost, "term")
        if isinstance(node, ast.Name | ast.Call) and name in draft.sets and not draft.has_arrays:
            is_set = source in draft.sets or getattr(getattr(node, "func", None), "id", "") == "set"
            for sign in "&-|" if is_set else "":
                yield draft.replace_loosely(node, f"{atom} {sign} {name}", 2.8 + cost, "term")


def _choices(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    """Whether order counts, and whether an item may be chosen twice."""
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    parts = [draft.source(part) for part in (*node.args, *(keyword.value for keyword in node.keywords))]
    if len(parts) == 2 and any(form.startswith(f"{name}(") for form in _CHOICES):
        for form in _CHOICES:
            module = draft.library("itertools") or "__import__('itertools')"
            prefix = "" if form.partition("(")[0] in draft.globals else f"{module}."
            yield draft.replace(node, prefix + form.format(*parts), 1.6, "function")


def _arrays(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    numpy, parent = draft.numpy, draft.parents[node]
    match node:
        case ast.Call(func=ast.Attribute(attr="sign"), args=[score]):
            for test in (">", ">="):
                yield draft.replace(node, f"{numpy}.where({draft.atom(score)} {test} 0, 1, -1)", 1.6, "edge")
    if isinstance(parent, ast.Return) and not isinstance(node, ast.Constant | ast.Tuple):
        yield draft.replace(node, f"2 * {draft.atom(node)} - 1", 2.6, "term")  # -1 and 1, for 0 and 1
    if isinstance(parent, ast.Return) and draft.sort(node) == "collection":
        for name in (name for name in draft.parameters if draft.sorts.get(name) == "array"):
            averages = f"{{k: v / len({name}) for k, v in {draft.atom(node)}.items()}}"
            yield draft.replace(node, averages, 2.4, "term")
    if _is_count(draft, node):
        for name, sort, cost in draft.variables(node.lineno):
            for axis in (0, 1) if sort == "array" else ():
                yield draft.replace(node, f"{name}.shape[{axis}]", 2.8 + cost, "value")


def _is_count(draft: Draft, node: ast.expr) -> bool:
    """A size that is worked out from values, which need not show it."""
    match node:
        case ast.BinOp(left=ast.Call() as call, op=ast.Add(), right=ast.Constant(value=1)):
            return "max" in draft.source(call)
        case ast.Call(func=ast.Name(id="len")) | ast.Attribute(attr="size"):
            return True
    return False


def _tables(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    atom, parent = draft.atom(node), draft.parents[node]
    if isinstance(node, ast.Constant):
        groups = [*map(str.split, _OPTION_WORDS), draft.columns]
        for other in next((group for group in groups if node.value in group), ()):
            yield draft.replace(node, repr(other), 1.8, "constant")
        return
    tables = [name for name, _, _ in draft.variables(node.lineno) if name in draft.tables]
    if isinstance(node, ast.Call) and draft.source(node.func).endswith(("DataFrame", "Series")):
        for table in tables:
            for labels in ("index", "columns"):
                opened = draft.source(node)[:-1].rstrip().rstrip(",")
                yield draft.replace(node, f"{opened}, {labels}={table}.{labels})", 1.2, "arguments")
    if atom in tables:
        yield draft.replace(node, f"{atom}.dropna()", 2.6, "step")
    if isinstance(parent, ast.Assign | ast.Return) and isinstance(node, ast.Call | ast.Subscript):
        for column in draft.columns:
            cost = 2 if column in draft.source(node) else 2.9
            yield draft.replace(node, f"{atom}[{column!r}]", cost, "index")
