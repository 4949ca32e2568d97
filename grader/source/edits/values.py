"""Edits that put another value in an expression's place, or do one more thing to it, or one less."""

import ast
from collections.abc import Iterator

from grader.source.edits.draft import NUMBERS, SIZED, Draft, TextEdit, called_name, misfit

# Each is a form, its cost and its kind.
_CALCULATIONS = [
    ("-{}", 1.8, "sign"),
    ("{} / 2", 2.2, "scale"),
    ("1 - {}", 2.3, "term"),
    ("{} * 2", 2.5, "scale"),
    ("{} ** 2", 2.7, "scale"),
    ("{} ** 0.5", 2.8, "scale"),
    ("1 / {}", 2.8, "term"),
]
# Steps that may be missing, with their costs. {0} is the value, and {1} the same as an operand.
_FOR_ITEMS = {"sorted({0})": 2.2, "{1}[:-1]": 3, "{1}[1:]": 3.2, "{1}[::-1]": 3.2, "set({0})": 3.4}
_FOR_LOOPS = {"range(len({0}))": 2, "enumerate({0})": 2.2, "reversed({0})": 2.5}
_FOR_ARRAYS = {"~{1}": 2.6, "{1}.T": 3.4, "{1}.astype(float)": 3.4}
_FOR_TEXT = {"{1}.lower()": 2.6, "{1}.upper()": 2.6}
_FUNCTIONS = {"log": 2.8, "exp": 2.8, "sqrt": 3.1}  # of NumPy or its like
# These give another type or shape, so they are only for code that raises, or whose answer has the wrong one.
_TO_ANOTHER_FORM = {"list({0})": 2.2, "len({0})": 2.8, "{1}[0]": 2.9, "sum({0})": 3, "{1}[1]": 3.2}
_TO_ANOTHER_SHAPE = {"{1}.sum()": 2.9, "{1}[:, None]": 3.1}
# Added costs.
_FOR_A_PART = 0.9  # of a value
_FOR_AN_UNKNOWN_CATEGORY = 0.3


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    parent = draft.parents[node]
    if isinstance(node, ast.Name) and type(node.ctx) is ast.Store and not isinstance(parent, ast.Tuple):
        base = 2 if node.id in draft.unread else 2.9
        for name, category, cost in draft.variables(node.lineno):
            yield draft.replace(node, name, base + cost + misfit(draft.category(node), category), "target")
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
        if draft.category(node) in (*NUMBERS, "array", "none", "") and not is_owner:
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
    wanted, source, parent = draft.category(node), draft.source(node), draft.parents[node]
    is_variable, is_size = source.removeprefix("self.").isidentifier(), called_name(node) in ("len", "sum")
    is_returned = isinstance(parent, ast.Return)
    base = 3.1
    if is_variable:
        base = 1.9
    elif is_size or isinstance(node, ast.Constant):
        base = 2.7
    if is_returned:
        base -= 0.4
    for name, category, cost in draft.variables(node.lineno):
        price = base + cost + misfit(wanted, category)
        yield draft.replace(node, name, price, "variable" if is_variable or is_returned else "value")
        if category in SIZED and wanted in (*NUMBERS, "", "none"):
            extra = 0 if is_size or is_returned else 1.2
            discount = 1.5 if source.startswith((f"{name}.", f"sum({name})")) else 0  # another size of it
            yield draft.replace(node, f"len({name})", 2.9 + cost + extra - discount, "value")
            yield draft.replace(node, f"sum({name})", 3 + cost + extra * 1.5, "value")
            if is_size or called_name(parent) == "range":
                yield draft.replace(node, f"len({name}[0])", 2.8 + cost, "value")
    if not isinstance(node, ast.Constant) and isinstance(parent, ast.Return | ast.Assign):
        for constant, category in (("0", "whole"), ("[]", "collection"), ("True", "flag"), ("False", "flag")):
            yield draft.replace(node, constant, 3.2 + misfit(wanted, category) / 2, "value")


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
    atom, category, parent, facts = draft.atom(node), draft.category(node), draft.parents[node], draft.facts
    source = atom if isinstance(node, ast.Tuple) else draft.source(node)
    is_looped, is_whole = getattr(parent, "iter", None) is node, _is_whole_value(draft, node)
    may_be_items, may_be_array = category in (*SIZED, ""), category in ("array", "") and facts.has_arrays
    forms: dict[str, float] = {}
    if may_be_items:
        forms |= _FOR_ITEMS
    if may_be_array:
        forms |= _FOR_ARRAYS
    if category == "text":
        forms |= _FOR_TEXT
    if category in SIZED and isinstance(node, ast.Name):
        forms["{1}.copy()"] = 1.5 if is_whole else 3.2
    if is_looped:
        if may_be_items:
            forms |= _FOR_LOOPS
        if category in ("whole", ""):
            forms["range({0})"] = 1.5
        for part in ("1:", ":-1"):
            yield draft.replace(node, f"{atom}[{part}]", 2.8, "missed_item")
    else:
        if category in (*NUMBERS, "array", ""):
            forms["abs({0})"] = 2.9
            library = facts.modules.get("torch") or facts.modules.get("numpy") or facts.modules.get("math")
            if library:
                forms |= {f"{library}.{name}({{0}})": cost for name, cost in _FUNCTIONS.items()}
            for name, takes in facts.signatures.items():
                if is_whole and len(takes) == 1 and "." not in name:  # a helper that was not called
                    forms[f"{name}({{0}})"] = 2.9
        if facts.is_misshapen and may_be_items:
            forms |= _TO_ANOTHER_FORM
        if facts.is_misshapen and may_be_array:
            forms |= _TO_ANOTHER_SHAPE
        if isinstance(parent, ast.AugAssign | ast.BinOp) and not facts.has_arrays:
            forms["[{0}]"] = 1.9
        elif facts.is_misshapen:
            forms["[{0}]"] = 3.4
    extra = 0 if is_whole or is_looped else _FOR_A_PART
    if not category:
        extra += _FOR_AN_UNKNOWN_CATEGORY
    for form, cost in forms.items():
        yield draft.replace(node, form.format(source, atom), cost + extra, "step")
    if is_whole:
        for flag in draft.unread_flags:
            yield draft.replace(node, f"{source} if {flag} else 0", 2, "condition")


def _indexed(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    """The item for its position, or a part for the whole."""
    atom, category = draft.atom(node), draft.category(node)
    extra = 0 if _is_whole_value(draft, node) else _FOR_A_PART
    if not category:
        extra += _FOR_AN_UNKNOWN_CATEGORY
    for name, other, cost in draft.variables(node.lineno):
        if other in SIZED and category in ("whole", ""):
            yield draft.replace(node, f"{name}[{draft.source(node)}]", 2.5 + min(cost, 0.2) + extra, "index")
        if other == "whole" and category in SIZED and name in draft.unread:
            yield draft.replace(node, f"{atom}[:{name}]", 1.8, "range")
    match node:
        case ast.Call(ast.Name("max" | "min" as extreme), [ast.Call(ast.Attribute(table, "values"))], []):
            name = draft.atom(table)
            yield draft.replace(node, f"{extreme}({name}, key={name}.get)", 1.8, "index")
    if category in ("array", "") and _is_whole_value(draft, node):
        for column in draft.facts.columns:
            yield draft.replace(node, f"{atom}[{column!r}]", 2 if column in atom else 2.9, "step")


def _calculations(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    atom, category, parent = draft.atom(node), draft.category(node), draft.parents[node]
    is_whole = _is_whole_value(draft, node)
    is_position = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
    is_position = is_position or called_name(parent) == "range"
    if category in ("whole", "") or is_whole:
        cost, kind = 2.2 if category == "whole" else 3.2, "off_by_one"
        if is_position:
            cost, kind = 1.7, "range"
        for step in ("+ 1", "- 1"):
            yield draft.replace_loosely(node, f"{atom} {step}", cost, kind)
    if is_position:
        return
    extra = 1.2
    if is_whole:
        is_result = any(isinstance(outer, ast.Return) for outer in draft.ancestors(node))
        extra = 0 if is_result else 0.4
    for form, cost, kind in _CALCULATIONS:
        yield draft.replace_loosely(node, form.format(atom), cost + extra, kind)
    if not is_whole and isinstance(node, ast.Name):  # a square is often forgotten deep in a formula
        yield draft.replace_loosely(node, f"{atom} ** 2", 2.6, "term")
    if category == "array" and isinstance(node, ast.Name):
        yield draft.replace_loosely(node, f"{atom} / {atom}.sum()", 2.3 + extra, "term")
        if called_name(parent) == "exp":  # against overflow
            yield draft.replace_loosely(node, f"{atom} - {atom}.max(-1, keepdims=True)", 2, "term")
    for name, other, cost in draft.variables(node.lineno):
        cost += extra
        if other == "array" and category != "array":
            cost += 0.3
        if other in (*NUMBERS, "array"):
            for sign, more in (("*", 2.7), ("/", 2.7), ("+", 3), ("-", 3)):
                yield draft.replace_loosely(node, f"{atom} {sign} {name}", more + cost, "term")
        if other in SIZED and is_whole:
            yield draft.replace_loosely(node, f"{atom} / len({name})", 2.5 + cost, "term")
            yield draft.replace_loosely(node, f"{atom} / sum({name})", 3 + cost, "term")
