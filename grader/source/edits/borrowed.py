"""Edits that do in one place what the function does in another, or move a term across a call's brackets."""

import ast
import itertools
import re
from collections.abc import Iterator

from grader.source.edits.draft import SIZED, Draft, TextEdit
from grader.source.edits.operators import symbol


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    match node:
        case ast.BinOp():
            yield from _into_call(draft, node)
        case ast.Compare():
            yield from _second_condition(draft, node)
            yield from _with_unread(draft, node, ("and", "and not"))
        case ast.Call():
            yield from _out_of_call(draft, node)
            if getattr(node.func, "id", "") in ("len", "sum"):
                yield from _with_unread(draft, node, ("-", "+"))
            yield from _prepared_alike(draft, node)
        case ast.Name(ctx=ast.Load()):
            yield from _made_each_time(draft, node)
        case ast.Subscript():
            yield from _one_from_each_row(draft, node)
            for index in _indexes(draft, node.lineno):
                is_usual = f"{draft.source(node.value)}[{index}]" in draft.text  # for this very collection
                cost = (
                    1.6
                    if index in draft.unread or (is_usual and isinstance(node.slice, ast.Constant))
                    else 2.6
                )
                yield draft.replace(node.slice, index, cost, "index")


def _made_each_time(draft: Draft, node: ast.Name) -> Iterator[TextEdit]:
    """An object that is made once, before a loop which needs a new one on each turn."""
    loops = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.DictComp)
    if draft.sort(node) == "other" and any(isinstance(outer, loops) for outer in draft.ancestors(node)):
        for statement in draft.tree.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=node.id)], value=ast.Call() as call):
                    yield draft.replace(node, draft.source(call), 1.8, "reset")


def _indexes(draft: Draft, line: int) -> list[str]:
    """Those that the function uses, the nearest first."""
    uses = [n for n in draft.nodes if isinstance(n, ast.Subscript) and not isinstance(n.slice, ast.Constant)]
    uses.sort(key=lambda use: abs(use.lineno - line))
    return list(dict.fromkeys(draft.source(use.slice) for use in uses))[:3]


def _one_from_each_row(draft: Draft, node: ast.Subscript) -> Iterator[TextEdit]:
    match node.slice:
        case ast.Tuple(elts=[ast.Slice(lower=None, upper=None) as rows, picks]) if draft.sort(picks) in SIZED:
            yield draft.replace(rows, f"range(len({draft.source(picks)}))", 1.4, "index")


def _for_unread(draft: Draft, node: ast.expr | ast.stmt) -> Iterator[str]:
    """What it does with one collection, done with a parameter that is never used."""
    unread = [name for name in draft.parameters if name in draft.unread and draft.sorts.get(name) in SIZED]
    used = [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and draft.sort(n) in SIZED]
    for new, old in itertools.product(unread, dict.fromkeys(used)):
        yield re.sub(rf"\b{old}\b", new, draft.source(node))


def _with_unread(draft: Draft, node: ast.expr, signs: tuple[str, ...]) -> Iterator[TextEdit]:
    for other, sign in itertools.product(_for_unread(draft, node), signs):
        yield draft.replace_loosely(node, f"{draft.source(node)} {sign} {other}", 1.8, "term")


def counterparts(draft: Draft, node: ast.stmt) -> Iterator[str]:
    """Statements that count against a total, as this one counts towards it."""
    if isinstance(node, ast.If | ast.For) and draft.source(node).count("+=") == 1:
        yield from (other.replace("+=", "-=") for other in _for_unread(draft, node))


def _inner_parts(node: ast.expr) -> list[ast.expr]:
    """What a call works on: its first argument, or the object whose method it is."""
    if not isinstance(node, ast.Call):
        return []
    owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    return [*node.args[:1], *(part for part in owner if not isinstance(part, ast.Name))]


def _with(draft: Draft, node: ast.expr, part: ast.expr, text: str) -> str:
    (start, end), (cut, resume) = draft.span(node), draft.span(part)
    return draft.text[start:cut] + text + draft.text[resume:end]


def _into_call(draft: Draft, node: ast.BinOp) -> Iterator[TextEdit]:
    for part in _inner_parts(node.left):
        inside = draft.source(part) if isinstance(node.op, ast.Add | ast.Sub) else draft.atom(part)
        inside = f"{inside} {symbol(node.op)} {draft.atom(node.right)}"
        inside = inside if part in getattr(node.left, "args", ()) else f"({inside})"
        yield draft.replace(node, _with(draft, node.left, part, inside), 1.9, "brackets")


def _out_of_call(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    for part in _inner_parts(node):
        inner = part.elt if isinstance(part, ast.GeneratorExp | ast.ListComp) else part
        if isinstance(inner, ast.BinOp):
            call = _with(draft, node, inner, draft.atom(inner.left))
            text = f"{call} {symbol(inner.op)} {draft.atom(inner.right)}"
            yield draft.replace_loosely(node, text, 1.9, "brackets")


def _prepared_alike(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    """One call's argument is scaled or picked out, and another's is not."""
    calls = [n for n in draft.nodes if isinstance(n, ast.Call) and n.args and _prepares(draft, n)]
    match node.args:
        case [ast.Name() as rows, ast.Name() as labels, *_] if draft.sort(labels) == "array":
            for batch in (name for name in draft.unread if draft.sorts.get(name) in SIZED):
                both = f"{rows.id}[{batch}], {labels.id}[{batch}]"
                yield TextEdit(1.6, "index", rows.lineno, draft.span(rows)[0], draft.span(labels)[1], both)
    for argument in node.args[:4]:
        if isinstance(argument, ast.Starred) or draft.sort(argument) not in (*SIZED, ""):
            continue
        for call in calls[:2] if node not in calls else ():
            text = _with(draft, call, call.args[0], draft.source(argument))
            yield draft.replace(argument, text.replace(".fit_transform(", ".transform("), 2.2, "step")
        for other in node.args if isinstance(argument, ast.Name) else ():
            if isinstance(other, ast.Subscript):
                yield draft.replace(
                    argument, _with(draft, other, other.value, draft.source(argument)), 2, "index"
                )


def _prepares(draft: Draft, call: ast.Call) -> bool:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    return name.endswith("transform") or (name in draft.signatures and name != draft.tree.name)


def _second_condition(draft: Draft, node: ast.Compare) -> Iterator[TextEdit]:
    """A test of the first of two things that were unpacked together, made of the second too."""
    following = {
        first.id: second.id
        for target in draft.nodes
        if isinstance(target, ast.Tuple) and isinstance(target.ctx, ast.Store)
        for first, second in itertools.pairwise(target.elts)
        if isinstance(first, ast.Name) and isinstance(second, ast.Name)
    }
    source = draft.source(node)
    for names in (following, {second: first for first, second in following.items()}):
        other = "".join(names.get(word, word) for word in re.split(r"(\w+)", source))
        if other != source:
            yield draft.replace_loosely(node, f"{source} and {other}", 2.6, "condition")
