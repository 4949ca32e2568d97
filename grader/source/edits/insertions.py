"""Edits that add a statement: a `return`, a guard for an edge, a first value or an update."""

import ast
from collections.abc import Collection, Iterator

from grader.source.edits.draft import NUMBERS, SIZED, Draft, TextEdit, is_inert, last_line
from grader.source.edits.statements import LOOPS

_EMPTY = ("0", "[]", "False", "None", "{}", "True")


def _before(draft: Draft, node: ast.stmt, code: str, cost: float, kind: str) -> TextEdit:
    at = draft.offset(node.lineno)
    return TextEdit(cost, kind, node.lineno, at, at, f"{draft.indent(node)}{code}\n")


def _after(draft: Draft, node: ast.stmt, code: str, cost: float, kind: str) -> TextEdit:
    at = draft.offset(last_line(node) + 1)
    return TextEdit(cost, kind, last_line(node), at, at, f"{draft.indent(node)}{code}\n")


def _at_edge(name: str, category: str) -> str:
    if category in NUMBERS:
        return f"{name} == 0"
    return f"len({name}) == 0" if category in (*SIZED, "text") else f"{name} is None"


def at_the_ends(
    draft: Draft, edges: Collection[str], error: BaseException | None, error_line: int | None
) -> Iterator[TextEdit]:
    """`edges` are the variables that were empty, 0 or None in a failing case."""
    body = [node for node in draft.tree.body if not is_inert(node)]
    if not body or draft.indent(body[0]) is None:
        return
    first, last = body[0], body[-1]
    if not isinstance(last, ast.Return | ast.Raise) and draft.tree.name != "__init__":
        for value, cost in _results(draft, last_line(draft.tree)):
            yield _after(draft, last, f"return {value}", cost, "missing_return")
    for name in draft.parameters:
        category = draft.facts.categories.get(name, "")
        if name in edges:
            for rank, value in enumerate((*_EMPTY, name)):
                code = f"if {_at_edge(name, category)}: return {value}"
                guard = _before(draft, first, code, 2.1 + 0.1 * rank, "edge")
                guard.line = error_line or guard.line
                yield guard
    if isinstance(error, NameError) and error_line:  # which an unset local variable raises too
        unset = str(error).split("'")[1:2]
        lines = [node.lineno for node in draft.nodes if isinstance(node, ast.Name) and node.id in unset]
        if lines:
            for rank, value in enumerate(_EMPTY):
                setting = _before(draft, first, f"{unset[0]} = {value}", 1.3 + 0.1 * rank, "unset")
                setting.line = min(lines)
                yield setting
    resets = [ast.unparse(statement) for statement in _made_once(draft)]
    if resets:
        yield _before(draft, first, "; ".join(resets), 1.5, "reset")


def _made_once(draft: Draft) -> Iterator[ast.stmt]:
    """The statements of `__init__` that make empty containers, which a method may have to start afresh."""
    if draft.owner is None:
        return
    for member in draft.owner.body:
        if isinstance(member, ast.FunctionDef) and member.name == "__init__":
            for statement in member.body:
                value = getattr(statement, "value", None)
                if isinstance(value, ast.List | ast.Dict | ast.Tuple):
                    yield statement


def _results(draft: Draft, line: int) -> Iterator[tuple[str, float]]:
    """What a missing `return` might give."""
    if draft.owner:
        yield "self", 1
    for node in draft.nodes:
        if isinstance(node, ast.Return) and node.value:
            yield draft.source(node.value), 1.6
    for name, category, cost in draft.variables(line + 1) or draft.variables(line):
        yield name, 1.6 + cost
        if category in SIZED:
            yield f"len({name})", 1.8 + cost
    for rank, constant in enumerate(_EMPTY):
        yield constant, 1.9 + 0.1 * rank


def within(
    draft: Draft, edges: Collection[str], owner: ast.stmt, block: list[ast.stmt]
) -> Iterator[TextEdit]:
    if any(draft.indent(node) is None for node in block):
        return
    is_in_loop = any(isinstance(outer, LOOPS) for outer in (owner, *draft.ancestors(owner)))
    if isinstance(owner, ast.If | ast.While) and not isinstance(block[-1], ast.Return | ast.Break):
        yield from _updates(draft, owner, block[-1], is_in_loop=is_in_loop)
    exits = ["continue", "break"] if is_in_loop else ["return 0", "return None"]
    for node in block:
        for flag in draft.unread_flags:
            yield draft.replace(node, f"if {flag}: {draft.source(node)}", 1.8, "condition")
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
        if not isinstance(target, ast.Name) or isinstance(node, ast.For):
            continue
        name, category = target.id, draft.category(target)
        if category == "array":
            yield _after(draft, node, f"{name} = {name} / {name}.sum()", 2.8, "missing_step")
        if name in edges:
            for way_out in exits:
                yield _after(draft, node, f"if {_at_edge(name, category)}: {way_out}", 2.2, "edge")


def _updates(
    draft: Draft, owner: ast.If | ast.While, last: ast.stmt, *, is_in_loop: bool
) -> Iterator[TextEdit]:
    """Of what a loop's or a branch's test compares, such as a counter or the best so far."""
    tested = dict.fromkeys(node.id for node in ast.walk(owner.test) if isinstance(node, ast.Name))
    names = [name for name in tested if name in draft.bindings][:3]
    for name in names:
        if isinstance(owner, ast.While):
            for step in ("+= 1", "-= 1"):
                yield _after(draft, last, f"{name} {step}", 2.2, "missing_step")
        if is_in_loop and draft.facts.categories.get(name) in (*NUMBERS, "none"):
            for other in names:
                if other != name:
                    yield _after(draft, last, f"{name} = {other}", 2.2, "missing_step")
    if is_in_loop and isinstance(owner, ast.If):
        yield _after(draft, last, "break", 2.3, "missing_step")
