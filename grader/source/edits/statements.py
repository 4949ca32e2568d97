"""Edits that change, move, indent or delete one statement."""

import ast
import itertools
import re
from collections.abc import Iterator

from grader.source.edits.draft import Draft, TextEdit, is_inert, last_line, misfit
from grader.source.edits.operators import other_operators, symbol

LOOPS = (ast.For, ast.While)
_MAX_NAMES_EXCHANGED = 5  # in one formula, which makes ten pairs


def blocks(draft: Draft) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Each list of statements, with the statement that holds it. An `elif` is not a list of its own."""
    for node in draft.nodes:
        if isinstance(node, ast.stmt):
            for block in (getattr(node, "body", []), getattr(node, "orelse", [])):
                working = [statement for statement in block if not is_inert(statement)]
                if working and not is_elif(draft, block[0]):
                    yield node, working


def is_elif(draft: Draft, node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and draft.text.startswith("elif", draft.span(node)[0])


def edits(draft: Draft, node: ast.stmt) -> Iterator[TextEdit]:
    start = draft.span(node)[0]

    def keyword(old: str, new: str, cost: float, kind: str) -> TextEdit:
        return TextEdit(cost, kind, node.lineno, start, start + len(old), new)

    match node:
        case ast.Assign(targets=[target], value=value):
            left, right = draft.source(target), draft.source(value)
            is_in_loop = any(isinstance(outer, LOOPS) for outer in draft.ancestors(node))
            extra = 0 if is_in_loop else 1.5
            for sign, cost in (("+", 1.5), ("*", 2.4), ("-", 2.6)):
                yield draft.replace(node, f"{left} {sign}= {right}", cost + extra, "update")
            if is_in_loop and isinstance(target, ast.Subscript) and draft.category(target.value) != "array":
                so_far = f"{draft.source(target.value)}.get({draft.source(target.slice)}, 0)"
                yield draft.replace(node, f"{left} = {so_far} + {draft.atom(value)}", 1.9, "update")
            if left in draft.unread:
                yield draft.replace(node, f"return {right}", 1.2, "return")
            if isinstance(value, ast.Call) and right.startswith(f"{left}."):
                yield draft.replace(node, right, 1.5, "returns_none")
            if isinstance(value, ast.Name) and isinstance(target, ast.Name):
                yield draft.replace(node, f"{right} = {left}", 1.8, "order")
        case ast.AugAssign(target=target, value=value):
            left, sign, right = draft.source(target), symbol(node.op), draft.source(value)
            for other, cost in [*other_operators(node.op), ("", 1.8)]:
                kind = "sign" if {sign, other} == {"+", "-"} else "update"
                yield draft.replace(node, f"{left} {other}= {right}", cost + 0.2, kind)
            if isinstance(value, ast.Call) and right.startswith(f"{left}."):
                yield draft.replace(node, right, 1.5, "returns_none")
            if draft.category(target) not in ("whole", "real"):
                yield draft.replace(node, f"{left} = {left} {sign} {draft.atom(value)}", 1.6, "sharing")
            numpy = draft.facts.modules.get("numpy")
            if sign == "+" and numpy and isinstance(target, ast.Subscript):
                where = f"{draft.source(target.value)}, {draft.atom(target.slice)}"
                yield draft.replace(node, f"{numpy}.add.at({where}, {right})", 2.6, "update")
        case ast.Expr(value=value) if not is_inert(node):
            yield from _discarded(draft, node, value)
        case ast.If() if is_elif(draft, node):
            yield keyword("elif", "if", 2.4, "branch")
        case ast.If():
            yield keyword("if", "elif", 2.6, "branch")
            if not node.orelse:
                yield keyword("if", "while", 2.4, "branch")
        case ast.While():
            yield keyword("while", "if", 2.6, "branch")
        case ast.Break():
            yield keyword("break", "continue", 1.8, "branch")
        case ast.Continue():
            yield keyword("continue", "break", 1.8, "branch")
        case ast.Return(value=ast.Call(func=ast.Name(id=name))) if name.endswith(("Error", "Exception")):
            yield keyword("return", "raise", 0.5, "raising")
        case ast.Raise(exc=ast.Call(func=ast.Name() as error) | (ast.Name() as error)):
            for other in ("ValueError", "TypeError", "KeyError", "IndexError"):
                yield draft.replace(error, other, 1.8, "raising")
        case ast.Return(value=value):
            if not isinstance(draft.parents[node], ast.FunctionDef):
                yield draft.replace(node, "raise ValueError", 2.4, "raising")
            if value is None:
                for name, _, cost in draft.variables(node.lineno):
                    yield draft.replace(node, f"return {name}", 1.5 + cost, "return")
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value:
        yield from _exchanged(draft, node.value)
    if not (is_inert(node) or is_elif(draft, node) or isinstance(node, (ast.FunctionDef, *LOOPS))):
        yield draft.replace(node, "pass", 2.5, "needless")


def _exchanged(draft: Draft, formula: ast.expr) -> Iterator[TextEdit]:
    """Two variables that have each other's places throughout a short formula."""
    uses = [node for node in ast.walk(formula) if isinstance(node, ast.Name) and node in draft.parents]
    uses = sorted((node for node in uses if node.id in draft.bindings and node.id != "self"), key=draft.span)
    names = list(dict.fromkeys(node.id for node in uses))
    if len(names) <= _MAX_NAMES_EXCHANGED:
        for one, other in itertools.combinations(names, 2):
            exchange = {one: other, other: one}
            cost = 2.4 + misfit(draft.facts.categories.get(one, ""), draft.facts.categories.get(other, ""))
            yield draft.replace_each(
                [(use, exchange[use.id]) for use in uses if use.id in exchange], cost, "order"
            )


def _discarded(draft: Draft, node: ast.stmt, value: ast.expr) -> Iterator[TextEdit]:
    source = draft.source(value)
    yield draft.replace(node, f"return {source}", 1.4, "return")
    if isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print" and value.args:
        yield draft.replace(node, f"return {draft.source(value.args[-1])}", 0.8, "return")
    if re.match(r"\w*(Error|Exception)\(", source):
        yield draft.replace(node, f"raise {source}", 0.5, "raising")
    names = [n.id for n in ast.walk(value) if isinstance(n, ast.Name) and n.id in draft.bindings]
    parts = [part.name for part in draft.parts if part.name in source]
    for name in names[:2] + parts[:2]:
        yield draft.replace(node, f"{name} = {source}", 1.9, "update")
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield draft.replace(node, source.replace("==", "=", 1), 0.8, "update")


def moves(draft: Draft, owner: ast.stmt, block: list[ast.stmt]) -> Iterator[TextEdit]:
    inner = draft.indent(block[0])
    if inner is None:
        return
    outer = draft.indent(owner) or ""

    def lines(first: ast.stmt, last: ast.stmt) -> tuple[int, int]:
        return draft.offset(first.lineno), draft.offset(last_line(last) + 1)

    def text(first: ast.stmt, last: ast.stmt, indent: str) -> str:
        start, end = lines(first, last)
        return re.sub(f"(?m)^{inner}", indent, draft.text[start:end])

    if owner is not draft.tree and last_line(owner) == last_line(block[-1]):
        for count, first in enumerate(reversed(block[1:][-3:])):
            cost = (1.2 if isinstance(first, ast.Return) else 2) + 0.5 * count
            yield TextEdit(
                cost, "indentation", first.lineno, *lines(first, block[-1]), text(first, block[-1], outer)
            )
        if isinstance(owner, LOOPS):
            yield from _last_branch_after_loop(draft, block[-1], outer)
    for before, node in itertools.pairwise(block):
        if draft.indent(node) is None:
            continue
        if not isinstance(node, ast.Return):
            turned = text(node, node, inner) + text(before, before, inner)
            yield TextEdit(3, "sequence", before.lineno, *lines(before, node), turned)
        body = getattr(before, "orelse", None) or getattr(before, "body", None)
        deeper = draft.indent(body[-1]) if body else None
        if deeper and deeper != inner:
            yield TextEdit(2.3, "indentation", node.lineno, *lines(node, node), text(node, node, deeper))
    for at, node in enumerate(block):
        if not isinstance(node, ast.Assign):
            continue
        if isinstance(owner, LOOPS):  # set once, before the loop
            start, (cut, end) = draft.offset(owner.lineno), lines(node, node)
            yield TextEdit(
                2.4, "sequence", node.lineno, start, end, text(node, node, outer) + draft.text[start:cut]
            )
        loop = next((later for later in block[at + 1 :] if isinstance(later, LOOPS)), None)
        deeper = draft.indent(loop.body[0]) if loop else None
        if loop and deeper:  # set afresh on each turn
            (start, cut), end = lines(node, node), draft.offset(loop.body[0].lineno)
            yield TextEdit(
                2.4, "sequence", node.lineno, start, end, draft.text[cut:end] + text(node, node, deeper)
            )


def _last_branch_after_loop(draft: Draft, node: ast.stmt, outer: str) -> Iterator[TextEdit]:
    """An `else: return` in a loop ends it on the first item, where it was meant for when no item fits."""
    while isinstance(node, ast.If) and node.orelse:
        previous, branch = node.body[-1], node.orelse
        node = branch[0]
        inner = draft.indent(node)
        if inner and not is_elif(draft, node):
            start, end = draft.offset(last_line(previous) + 1), draft.offset(last_line(branch[-1]) + 1)
            moved = re.sub(f"(?m)^{inner}", outer, draft.text[draft.offset(node.lineno) : end])
            yield TextEdit(1.3, "indentation", node.lineno, start, end, moved)
            return
