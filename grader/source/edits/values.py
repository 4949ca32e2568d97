"""Edits that put another value in an expression's place, or do one more thing to it, or one less."""

import ast
from collections.abc import Iterator

from grader.source.edits import containers, learning
from grader.source.edits.draft import NUMBERS, SIZED, Draft, TextEdit, misfit

_FORM_KINDS = {"-{}": "sign", **dict.fromkeys(("{} / 2", "{} * 2", "{} ** 2", "{} ** 0.5"), "scale")}


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    parent = draft.parents[node]
    if isinstance(node, ast.Name) and type(node.ctx) is ast.Store and not isinstance(parent, ast.Tuple):
        for name, sort, cost in draft.variables(node.lineno):
            yield draft.replace(node, name, 2.9 + cost + misfit(draft.sort(node), sort), "target")
        if draft.owner:
            yield draft.replace(node, f"self.{node.id}", 1 if node.id in draft.unread else 4, "target")
    if not _is_value(draft, node):
        return
    yield from _replacements(draft, node)
    yield from _unwrapped(draft, node)
    yield from containers.edits(draft, node)
    yield from learning.edits(draft, node, is_whole=_is_whole_value(draft, node))
    if _is_test(node, parent):
        yield draft.replace_loosely(node, f"not {draft.atom(node)}", 1.9, "condition")
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            yield draft.replace(node, f"{draft.source(node)} is not None", 1.7, "condition")
        if isinstance(node, ast.UnaryOp):
            yield draft.replace(node, f"{draft.atom(node.operand)} is None", 1.7, "condition")
            yield draft.replace(node, f"len({draft.source(node.operand)}) == 0", 1.9, "condition")
    elif not isinstance(node, ast.Constant):
        yield from _wrapped(draft, node)
        if draft.sort(node) not in ("collection", "flag", "text", "function", "other"):
            yield from _calculations(draft, node)


def _is_value(draft: Draft, node: ast.expr) -> bool:
    parent = draft.parents[node]
    if type(getattr(node, "ctx", ast.Load())) is not ast.Load or isinstance(parent, ast.Expr):
        return False
    if (
        isinstance(node, ast.Tuple)
        and isinstance(parent, ast.Assign)
        and isinstance(parent.targets[0], ast.Tuple)
    ):
        return False
    if isinstance(node, ast.Slice | ast.Starred | ast.Lambda) or getattr(parent, "func", None) is node:
        return False
    if isinstance(node, ast.Name) and isinstance(parent, ast.Attribute):
        return node.id in draft.bindings and node.id != "self"  # not a module
    return not (isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript))


def _is_test(node: ast.expr, parent: ast.AST) -> bool:
    return (
        getattr(parent, "test", None) is node
        or isinstance(parent, ast.BoolOp)
        or node in getattr(parent, "ifs", ())
    )


def _is_whole_value(draft: Draft, node: ast.expr) -> bool:
    """Whether it is all that is returned, assigned or collected, where a forgotten step mostly belongs."""
    parent = draft.parents[node]
    if isinstance(parent, ast.Call) and len(parent.args) == 1:
        name = getattr(parent.func, "attr", None) or getattr(parent.func, "id", "")
        return name == "append" or (name in ("float", "int") and _is_whole_value(draft, parent))
    return isinstance(parent, ast.Return | ast.Assign | ast.AugAssign) or getattr(parent, "elt", None) is node


def _replacements(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    wanted, parent = draft.sort(node), draft.parents[node]
    is_variable = isinstance(node, ast.Name) or draft.source(node).removeprefix("self.").isidentifier()
    is_size = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("len", "sum")
    base = 1.9 if is_variable else 2.7 if is_size or isinstance(node, ast.Constant) else 3.1
    kind = "variable" if is_variable or isinstance(draft.parents[node], ast.Return) else "value"
    base -= 0.4 * isinstance(parent, ast.Return)
    for name, sort, cost in draft.variables(node.lineno):
        yield draft.replace(node, name, base + cost + misfit(wanted, sort), kind)
        if sort in SIZED and wanted in (*NUMBERS, "", "none"):
            extra = 0 if is_size or isinstance(parent, ast.Return) else 1.2
            is_beside = draft.source(node).startswith((f"{name}.", f"sum({name})"))
            yield draft.replace(node, f"len({name})", 2.9 + cost + extra - 1.5 * is_beside, "value")
            yield draft.replace(node, f"sum({name})", 3 + cost + extra * 1.5, "value")
    if not isinstance(node, ast.Constant) and isinstance(parent, ast.Return | ast.Assign):
        for constant, sort in (("0", "whole"), ("[]", "collection"), ("True", "flag"), ("False", "flag")):
            yield draft.replace(node, constant, 3.2 + misfit(wanted, sort) / 2, "value")


def _unwrapped(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    if isinstance(node, ast.Call):
        if node.args and not isinstance(node.args[0], ast.Starred):
            yield draft.replace(node, draft.atom(node.args[0]), 2.1, "extra")
        if isinstance(node.func, ast.Attribute) and _is_value(draft, node.func.value):
            yield draft.replace(node, draft.atom(node.func.value), 2.2, "extra")
    elif isinstance(node, ast.Subscript | ast.Attribute) and _is_value(draft, node.value):
        yield draft.replace(node, draft.atom(node.value), 2.4, "extra")
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
            yield draft.replace(node, draft.source(node.slice), 2.8, "extra")


def _wrapped(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    source, atom, sort, parent = draft.source(node), draft.atom(node), draft.sort(node), draft.parents[node]
    source = atom if isinstance(node, ast.Tuple) else source
    is_looped = getattr(parent, "iter", None) is node
    extra = (0 if _is_whole_value(draft, node) or is_looped else 0.9) + 0.3 * (not sort)
    forms: list[tuple[str, float]] = []
    if sort in (*SIZED, ""):
        forms += [("sorted({0})", 2.2), ("list({0})", 2.2), ("{1}[::-1]", 2.9), ("set({0})", 3)]
        forms += [("sorted(set({0}))", 3.2), ("{1}[1:]", 3.2), ("{1}[:-1]", 3.2)]
        if is_looped:
            forms += [("reversed({0})", 2.5)]
            forms += [("range(len({0}))", 2), ("enumerate({0})", 2.2)]
        else:
            forms += [("len({0})", 2.8), ("sum({0})", 3), ("{1}[0]", 2.9), ("{1}[1]", 3.2), ("{1}[-1]", 3.5)]
    if is_looped and sort in ("whole", ""):
        forms += [("range({0})", 1.5)]
    if sort in ("array", "") and draft.has_arrays:
        forms += [("{1}.T", 3), ("{1}.copy()", 2.9), ("{1}[:, None]", 3.1), ("{1}.astype(float)", 3.3)]
        forms += [("~{1}", 2.6)]
    if sort != "collection" and not is_looped:
        forms += [
            ("[{0}]", 1.9 if isinstance(parent, ast.AugAssign | ast.BinOp) and not draft.has_arrays else 3.6)
        ]
    if sort in (*NUMBERS, "array", "") and not is_looped:
        forms += [("abs({0})", 2.9), ("int({0})", 3.8)]
        if library := draft.numpy or draft.library("math"):
            forms += [(f"{library}.{name}({{0}})", 3) for name in ("log", "exp", "sqrt")]
    if sort == "array" and not is_looped:
        forms += [("{1}.sum()", 2.9)]
    if draft.numpy and sort == "collection":
        forms += [(f"{draft.numpy}.array({{0}})", 2.9)]
    if sort == "text":
        forms += [("{1}.lower()", 2.6), ("{1}.strip()", 2.6)]
    for form, cost in forms:
        kind = "missed_item" if is_looped and form in ("{1}[1:]", "{1}[:-1]") else "step"
        cost = 2.8 if kind == "missed_item" else cost + extra
        yield draft.replace(node, form.format(source, atom), cost, kind)
    if sort in ("whole", "") and not is_looped:
        for name, other, cost in draft.variables(node.lineno):
            if other in SIZED:
                yield draft.replace(node, f"{name}[{source}]", 2.5 + min(cost, 0.2) + extra, "index")


def _items(draft: Draft) -> list[str]:
    """Such as `y[i]`, which serve as variables do."""
    picks = (n for n in draft.nodes if isinstance(n, ast.Subscript) and draft.sort(n.slice) == "whole")
    return list(dict.fromkeys(draft.source(n) for n in picks if isinstance(n.slice, ast.Name)))[:3]


def _calculations(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    atom, sort, parent = draft.atom(node), draft.sort(node), draft.parents[node]
    is_whole = _is_whole_value(draft, node)
    is_position = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
    is_position |= isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "range"
    if getattr(parent, "value", None) is node and isinstance(parent, ast.Subscript | ast.Attribute):
        return
    if sort in ("whole", "") or is_whole:
        cost = 1.7 if is_position else 2.2 if sort == "whole" else 3.2
        for step in ("+ 1", "- 1"):
            yield draft.replace_loosely(
                node, f"{atom} {step}", cost, "range" if is_position else "off_by_one"
            )
    if is_position:
        return
    is_result = is_whole and any(isinstance(outer, ast.Return) for outer in draft.ancestors(node))
    extra = 0 if is_result else 0.4 if is_whole else 1.2
    forms = [("-{}", 1.8), ("1 - {}", 2.3), ("{} / 2", 2.2), ("{} * 2", 2.5), ("{} / 100", 2.4)]
    forms += [("{} * 100", 2.7), ("{} ** 2", 2.7), ("{} ** 0.5", 2.8), ("1 / {}", 2.8)]
    if sort == "array" and isinstance(node, ast.Name):
        forms += [("{0} / {0}.sum()", 2.3), ("{0} - {0}.max()", 3)]
    for form, cost in forms:
        yield draft.replace_loosely(node, form.format(atom), cost + extra, _FORM_KINDS.get(form, "term"))
    for item in _items(draft) if is_whole else ():
        yield draft.replace_loosely(node, f"{item} * {atom}", 2.3, "term")
    for name, other, cost in draft.variables(node.lineno):
        cost += extra + 0.3 * (other == "array" and sort != "array")
        if other in (*NUMBERS, "array"):
            for sign, more in (("*", 2.7), ("/", 2.7), ("+", 3), ("-", 3)):
                yield draft.replace_loosely(node, f"{atom} {sign} {name}", more + cost, "term")
        if other in SIZED and is_whole:
            for total in ("len", "sum"):
                yield draft.replace_loosely(node, f"{atom} / {total}({name})", 3 + cost, "term")
