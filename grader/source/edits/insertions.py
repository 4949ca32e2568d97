"""Edits that add a statement: a `return`, a guard for an edge, a first value, an update or a copy."""

import ast
from collections.abc import Collection, Iterator

from grader.source.edits.borrowed import counterparts
from grader.source.edits.draft import NUMBERS, SIZED, Draft, TextEdit, is_inert, last_line
from grader.source.edits.learning import missing_steps
from grader.source.edits.statements import LOOPS

_EMPTY = ("0", "[]", "False", "None", "{}", "True")


def _before(draft: Draft, node: ast.stmt, code: str, cost: float, kind: str) -> TextEdit:
    at = draft.offset(node.lineno)
    return TextEdit(cost, kind, node.lineno, at, at, f"{draft.indent(node)}{code}\n")


def _after(draft: Draft, node: ast.stmt, code: str, cost: float, kind: str) -> TextEdit:
    at = draft.offset(last_line(node) + 1)
    return TextEdit(cost, kind, last_line(node), at, at, f"{draft.indent(node)}{code}\n")


def _at_edge(name: str, sort: str) -> str:
    return (
        f"{name} == 0"
        if sort in NUMBERS
        else f"len({name}) == 0"
        if sort in (*SIZED, "text")
        else f"{name} is None"
    )


def at_the_ends(
    draft: Draft, edges: Collection[str], error: BaseException | None, error_line: int | None
) -> Iterator[TextEdit]:
    body = [node for node in draft.tree.body if not is_inert(node)]
    if not body or draft.indent(body[0]) is None:
        return
    first, last = body[0], body[-1]
    if not isinstance(last, ast.Return | ast.Raise) and draft.tree.name != "__init__":
        for value, cost in _results(draft, last_line(draft.tree)):
            yield _after(draft, last, f"return {value}", cost, "missing_return")
    for name in draft.parameters:
        sort = draft.sorts.get(name, "")
        for at, value in enumerate((*_EMPTY, name) if name in edges else ()):
            guard = _before(
                draft, first, f"if {_at_edge(name, sort)}: return {value}", 2.1 + 0.1 * at, "edge"
            )
            yield guard._replace(line=error_line or guard.line)
        if sort in SIZED:
            copy = f"{name}.copy()" if sort == "array" or name in draft.sets else f"list({name})"
            yield _before(draft, first, f"{name} = {copy}", 2.5, "copy")
    if isinstance(error, NameError) and error_line:  # which an unset local variable raises too
        unset = str(error).split("'")[1:2]
        lines = [n.lineno for n in draft.nodes if isinstance(n, ast.Name) and n.id in unset]
        for at, value in enumerate(_EMPTY if lines else ()):
            setting = _before(draft, first, f"{unset[0]} = {value}", 1.3 + 0.1 * at, "unset")
            yield setting._replace(line=min(lines))
    resets = [f"self.{name} = {value}" for name, value in _class_collections(draft)]
    for reset in (*resets, "; ".join(resets)) if resets else ():
        yield _before(draft, first, reset, 1.5 + 0.2 * (reset not in resets), "reset")


def _class_collections(draft: Draft) -> Iterator[tuple[str, str]]:
    """Lists and tables that the class or `__init__` makes once, which a method may have to start afresh."""
    members = draft.owner.body if draft.owner else []
    setup = [s for m in members if isinstance(m, ast.FunctionDef) and m.name == "__init__" for s in m.body]
    for node in (*members, *setup):
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign(targets=[target], value=value):
                pairs = [(target, value)]
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                pairs = [(target, value)]
            case _:
                continue
        for target, value in pairs:
            names = (part.id for part in ast.walk(value) if isinstance(part, ast.Name))
            is_new = isinstance(value, ast.List | ast.Dict | ast.Call) and not any(
                map(draft.is_undefined, names)
            )
            if is_new and (name := getattr(target, "id", None) or getattr(target, "attr", None)):
                yield name, ast.unparse(value)


def _results(draft: Draft, line: int) -> Iterator[tuple[str, float]]:
    """What a missing `return` might give."""
    returned = [n.value for n in draft.nodes if isinstance(n, ast.Return) and n.value]
    if draft.owner:
        yield "self", 1
    for value in returned:
        yield draft.source(value), 1.6
    for name, sort, cost in draft.variables(line + 1) or draft.variables(line):
        yield name, 1.6 + cost
        if sort in SIZED:
            yield f"len({name})", 1.8 + cost
    for at, constant in enumerate(_EMPTY):
        yield constant, 1.9 + 0.1 * at


def within(
    draft: Draft, edges: Collection[str], owner: ast.stmt, block: list[ast.stmt]
) -> Iterator[TextEdit]:
    if draft.indent(block[0]) is None or draft.indent(block[-1]) is None:
        return
    is_in_loop = any(isinstance(outer, LOOPS) for outer in (owner, *draft.ancestors(owner)))
    exits = [f"return {draft.source(n.value)}" for n in draft.nodes if isinstance(n, ast.Return) and n.value]
    exits = list(dict.fromkeys([*exits[:3], *(["continue", "break"] if is_in_loop else ["return 0"])]))
    if isinstance(owner, ast.If | ast.While) and not isinstance(block[-1], ast.Return | ast.Break):
        yield from _updates(draft, owner, block[-1], is_in_loop=is_in_loop)
    for node, following in zip(block, [*block[1:], None], strict=True):
        if draft.indent(node) is None or is_inert(node):
            continue
        for method in _methods_without_arguments(draft):
            yield _before(draft, node, f"self.{method}()", 2.2 if node is block[0] else 3, "missing_step")
        for step, cost in missing_steps(draft, node):
            yield _after(draft, node, step, cost, "missing_step")
        for counterpart in counterparts(draft, node):
            yield _after(draft, node, counterpart, 2, "missing_step")
        for name in draft.unread:
            if draft.sorts.get(name) == "flag" and node.lineno == last_line(node):
                yield draft.replace(node, f"if {name}: {draft.source(node)}", 1.8, "condition")
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
        if not isinstance(target, ast.Name) or isinstance(node, ast.For):
            continue
        name, sort = target.id, draft.sort(target)
        if sort == "array":
            yield _after(draft, node, f"{name} = {name} / {name}.sum()", 2.8, "missing_step")
        for test in dict.fromkeys((_at_edge(name, sort), f"{name} is None")) if name in edges else ():
            for exit in exits if following else ():
                yield _before(draft, following or node, f"if {test}: {exit}", 2.2, "edge")


def _updates(
    draft: Draft, owner: ast.If | ast.While, last: ast.stmt, *, is_in_loop: bool
) -> Iterator[TextEdit]:
    names = list(dict.fromkeys(n.id for n in ast.walk(owner.test) if isinstance(n, ast.Name)))
    names = [name for name in names if name in draft.bindings][:3]
    for name in names:
        if isinstance(owner, ast.While):
            for step in ("+= 1", "-= 1"):
                yield _after(draft, last, f"{name} {step}", 2.2, "missing_step")
        for other in names if is_in_loop else ():
            if other != name and draft.sorts.get(name) in (*NUMBERS, "none"):
                yield _after(draft, last, f"{name} = {other}", 2.2, "missing_step")
    match owner.test:
        case ast.Compare(left=ast.Subscript() | ast.Call() as score, comparators=[ast.Name(id=best)]):
            yield _after(draft, last, f"{best} = {draft.source(score)}", 2, "missing_step")
    if is_in_loop and isinstance(owner, ast.If):
        yield _after(draft, last, "break", 2.3, "missing_step")


def _methods_without_arguments(draft: Draft) -> list[str]:
    members = draft.owner.body if draft.owner else []
    methods = [m.name for m in members if isinstance(m, ast.FunctionDef) and len(m.args.args) == 1]
    return [name for name in methods if not name.startswith("__") and name != draft.tree.name]
