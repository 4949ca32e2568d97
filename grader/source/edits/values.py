"""Edits that put another value in an expression's place, or do one more thing to it, or one less."""

import ast
from collections.abc import Iterator

from grader.source.edits.draft import NUMBERS, SIZED, Draft, TextEdit, called_name, misfit

# Each is a form, its cost and its kind.
_CALCULATIONS = [
    ("-{}", 1.8, "sign"),
    ("{} / 2", 2.2, "scale"),
    ("1 - {}", 2.3, "term"),
    ("{} / 100", 2.4, "term"),
    ("{} * 2", 2.5, "scale"),
    ("{} ** 2", 2.7, "scale"),
    ("{} ** 0.5", 2.8, "scale"),
    ("1 / {}", 2.8, "term"),
]
# Steps that may be missing, with their costs. {0} is the value, and {1} the same as an operand.
_FOR_ITEMS = {
    "sorted({0})": 2.2,
    "list({0})": 2.2,
    "{1}[::-1]": 2.9,
    "set({0})": 3,
    "sorted(set({0}))": 3.2,
    "{1}[1:]": 3.2,
    "{1}[:-1]": 3.2,
}
_FOR_LOOPS = {"range(len({0}))": 2, "enumerate({0})": 2.2, "reversed({0})": 2.5}
_TO_ONE_ITEM = {"len({0})": 2.8, "{1}[0]": 2.9, "sum({0})": 3, "{1}[1]": 3.2, "{1}[-1]": 3.5}
_FOR_ARRAYS = {"~{1}": 2.6, "{1}.sum()": 2.9, "{1}.T": 3, "{1}[:, None]": 3.1, "{1}.astype(float)": 3.3}
_FOR_TEXT = {"{1}.lower()": 2.6, "{1}.strip()": 2.6}


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    parent = draft.parents[node]
    if isinstance(node, ast.Name) and type(node.ctx) is ast.Store and not isinstance(parent, ast.Tuple):
        for name, sort, cost in draft.variables(node.lineno):
            cost += 2.9 - 0.9 * (node.id in draft.unread) + misfit(draft.sort(node), sort)
            yield draft.replace(node, name, cost, "target")
        if draft.owner and node.id in draft.unread:
            yield draft.replace(node, f"self.{node.id}", 1, "target")
    if not _is_value(draft, node):
        return
    yield from _other_values(draft, node)
    yield from _fewer_steps(draft, node)
    if _is_test(node, parent):
        yield from _other_tests(draft, node)
    elif not isinstance(node, ast.Constant):
        yield from _more_steps(draft, node)
        yield from _indexed(draft, node)
        is_owner = isinstance(parent, ast.Subscript | ast.Attribute) and parent.value is node
        if draft.sort(node) in (*NUMBERS, "array", "none", "") and not is_owner:
            yield from _calculations(draft, node)


def _is_value(draft: Draft, node: ast.expr) -> bool:
    parent = draft.parents[node]
    if type(getattr(node, "ctx", ast.Load())) is not ast.Load or isinstance(parent, ast.Expr):
        return False
    if isinstance(node, ast.Slice | ast.Starred | ast.Lambda) or getattr(parent, "func", None) is node:
        return False
    if isinstance(node, ast.Name) and isinstance(parent, ast.Attribute):
        return node.id in draft.bindings and node.id != "self"  # not a module
    is_unpacked = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple)
    return not (isinstance(node, ast.Tuple) and (is_unpacked or isinstance(parent, ast.Subscript)))


def _is_test(node: ast.expr, parent: ast.AST) -> bool:
    tests = [getattr(parent, "test", None), *getattr(parent, "ifs", ())]
    return node in tests or isinstance(parent, ast.BoolOp)


def _is_whole_value(draft: Draft, node: ast.expr) -> bool:
    """Whether it is all that is returned, assigned or collected, where a forgotten step mostly belongs."""
    parent = draft.parents[node]
    if isinstance(parent, ast.Call) and len(parent.args) == 1:
        name = called_name(parent)
        return name == "append" or (name in ("float", "int") and _is_whole_value(draft, parent))
    return isinstance(parent, ast.Return | ast.Assign | ast.AugAssign) or getattr(parent, "elt", None) is node


def _other_values(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    wanted, source, parent = draft.sort(node), draft.source(node), draft.parents[node]
    is_variable, is_size = source.removeprefix("self.").isidentifier(), called_name(node) in ("len", "sum")
    is_returned = isinstance(parent, ast.Return)
    base = 1.9 if is_variable else 2.7 if is_size or isinstance(node, ast.Constant) else 3.1
    base -= 0.4 * is_returned
    # A wrong variable is often wrong on the next line too.
    run = [copy for copy in draft.copies_of(node) if copy.lineno >= node.lineno] if is_variable else []
    for name, sort, cost in draft.variables(node.lineno):
        price = base + cost + misfit(wanted, sort)
        yield draft.replace(node, name, price, "variable" if is_variable or is_returned else "value")
        if len(run) == 2:
            yield draft.replace_all(run, name, price + 0.7, "value")
        if sort in SIZED and wanted in (*NUMBERS, "", "none"):
            extra = 0 if is_size or is_returned else 1.2
            is_beside = source.startswith((f"{name}.", f"sum({name})"))
            yield draft.replace(node, f"len({name})", 2.9 + cost + extra - 1.5 * is_beside, "value")
            yield draft.replace(node, f"sum({name})", 3 + cost + extra * 1.5, "value")
            if sort == "array" and is_size:
                yield draft.replace(node, f"{name}.shape[1]", 2.8 + cost, "value")
    if not isinstance(node, ast.Constant) and isinstance(parent, ast.Return | ast.Assign):
        for constant, sort in (("0", "whole"), ("[]", "collection"), ("True", "flag"), ("False", "flag")):
            yield draft.replace(node, constant, 3.2 + misfit(wanted, sort) / 2, "value")


def _fewer_steps(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    if isinstance(node, ast.Call):
        for rank, argument in enumerate(node.args[:2]):
            if not isinstance(argument, ast.Starred | ast.Constant):
                yield draft.replace(node, draft.atom(argument), 2.1 + 0.5 * rank, "extra")
        if isinstance(node.func, ast.Attribute) and _is_value(draft, node.func.value):
            yield draft.replace(node, draft.atom(node.func.value), 2.2, "extra")
    elif isinstance(node, ast.Subscript | ast.Attribute) and _is_value(draft, node.value):
        yield draft.replace(node, draft.atom(node.value), 2.4, "extra")
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
            yield draft.replace(node, draft.source(node.slice), 2.8, "extra")


def _other_tests(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    yield draft.replace_loosely(node, f"not {draft.atom(node)}", 1.9, "condition")
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        yield draft.replace(node, f"{draft.source(node)} is not None", 1.7, "condition")
    if isinstance(node, ast.UnaryOp):
        yield draft.replace(node, f"{draft.atom(node.operand)} is None", 1.7, "condition")
        yield draft.replace(node, f"len({draft.source(node.operand)}) == 0", 1.9, "condition")


def _more_steps(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    atom, sort, parent, facts = draft.atom(node), draft.sort(node), draft.parents[node], draft.facts
    source = atom if isinstance(node, ast.Tuple) else draft.source(node)
    is_looped, is_whole = getattr(parent, "iter", None) is node, _is_whole_value(draft, node)
    forms: dict[str, float] = {}
    if sort in (*SIZED, ""):
        forms |= _FOR_ITEMS | (_FOR_LOOPS if is_looped else _TO_ONE_ITEM)
    if sort in SIZED and isinstance(node, ast.Name):
        forms["{1}.copy()"] = 1.5 if is_whole else 2.9
    if sort in ("array", "") and facts.has_arrays:
        forms |= _FOR_ARRAYS
    if sort == "text":
        forms |= _FOR_TEXT
    if is_looped:
        forms |= {"range({0})": 1.5} if sort in ("whole", "") else {}
        for part in ("1:", ":-1"):
            yield draft.replace(node, f"{atom}[{part}]", 2.8, "missed_item")
    elif sort in (*NUMBERS, "array", ""):
        library = facts.modules.get("torch") or facts.modules.get("numpy") or facts.modules.get("math")
        names = [f"{library}.{name}" for name in ("log", "exp", "sqrt", "tanh")] if library else []
        helpers = [name for name, takes in facts.signatures.items() if len(takes) == 1 and "." not in name]
        for name in ["abs", *names, *(helpers if is_whole else [])]:
            forms[f"{name}({{0}})"] = 2.9
    if not is_looped:
        is_joined = isinstance(parent, ast.AugAssign | ast.BinOp) and not facts.has_arrays
        forms["[{0}]"] = 1.9 if is_joined else 3.6
    extra = (0 if is_whole or is_looped else 0.9) + 0.3 * (not sort)
    for form, cost in forms.items():
        yield draft.replace(node, form.format(source, atom), cost + extra, "step")


def _indexed(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    """The item for its position, or a part for the whole."""
    atom, sort = draft.atom(node), draft.sort(node)
    extra = (0 if _is_whole_value(draft, node) else 0.9) + 0.3 * (not sort)
    for name, other, cost in draft.variables(node.lineno):
        if other in SIZED and sort in ("whole", ""):
            yield draft.replace(node, f"{name}[{draft.source(node)}]", 2.5 + min(cost, 0.2) + extra, "index")
        if other == "whole" and sort in SIZED and name in draft.unread:
            yield draft.replace(node, f"{atom}[:{name}]", 1.8, "range")
    if sort in ("array", "") and _is_whole_value(draft, node):
        for column in draft.facts.columns:
            yield draft.replace(node, f"{atom}[{column!r}]", 2 if column in atom else 2.9, "step")


def _calculations(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    atom, sort, parent = draft.atom(node), draft.sort(node), draft.parents[node]
    is_whole = _is_whole_value(draft, node)
    is_position = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
    is_position = is_position or called_name(parent) == "range"
    if sort in ("whole", "") or is_whole:
        cost = 1.7 if is_position else 2.2 if sort == "whole" else 3.2
        kind = "range" if is_position else "off_by_one"
        for step in ("+ 1", "- 1"):
            yield draft.replace_loosely(node, f"{atom} {step}", cost, kind)
    if is_position:
        return
    is_result = is_whole and any(isinstance(outer, ast.Return) for outer in draft.ancestors(node))
    extra = 0 if is_result else 0.4 if is_whole else 1.2
    for form, cost, kind in _CALCULATIONS:
        yield draft.replace_loosely(node, form.format(atom), cost + extra, kind)
    if sort == "array" and isinstance(node, ast.Name):
        yield draft.replace_loosely(node, f"{atom} / {atom}.sum()", 2.3 + extra, "term")
        if called_name(parent) == "exp":  # against overflow
            yield draft.replace_loosely(node, f"{atom} - {atom}.max()", 2.5, "term")
    for name, other, cost in draft.variables(node.lineno):
        cost += extra + 0.3 * (other == "array" and sort != "array")
        if other in (*NUMBERS, "array"):
            for sign, more in (("*", 2.7), ("/", 2.7), ("+", 3), ("-", 3)):
                yield draft.replace_loosely(node, f"{atom} {sign} {name}", more + cost, "term")
        if other in SIZED and is_whole:
            yield draft.replace_loosely(node, f"{atom} / len({name})", 2.5 + cost, "term")
            yield draft.replace_loosely(node, f"{atom} / sum({name})", 3 + cost, "term")
