"""Edits to operators, brackets and constants."""

import ast
from collections.abc import Iterator

from grader.source.edits.draft import SIZED, Draft, TextEdit, called_name, misfit

AXIS_KEYWORDS = ("axis", "dim", "keepdims", "keepdim")
REDUCTIONS = {"sum", "mean", "average", "median", "prod", "std", "var", "norm", "any", "all", "cumsum"}
REDUCTIONS |= {"max", "min", "argmax", "argmin", "sort", "argsort"}
# Words that libraries take as options. Each may replace the others of its group.
_OPTION_WORDS = [("index", "columns", "all"), ("mean", "median", "sum", "count"), ("inner", "left", "outer")]
_INFINITIES = ("float('inf')", "-float('inf')")
_SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
}
# What each may have been meant as, the likeliest first.
_MEANT = {
    **{"+": "- * /", "-": "+ / *", "*": "/ + ** - @", "/": "* // - +", "//": "/ % *", "%": "// /"},
    **{"**": "*", "@": "*", "&": "|", "|": "&", "^": "**", "<<": ">>", ">>": "<<", "and": "or", "or": "and"},
    **{"<": "<= > >= == !=", "<=": "< >= > ==", ">": ">= < <= != ==", ">=": "> <= < =="},
    **{"==": "!= <= >= < > in", "!=": "== < > not_in", "in": "not_in ==", "not in": "in !="},
    **{"is": "== is_not", "is not": "!= is"},
}
_PAIRS = {frozenset("+-"): "sign", frozenset(("<", "<=")): "boundary", frozenset((">", ">=")): "boundary"}
# What is lost with an operand of each.
_OPERANDS = {
    "+": "summand",
    "-": "summand",
    "/": "divisor",
    "//": "divisor",
    "&": "condition",
    "|": "condition",
}


def symbol(operator: ast.AST) -> str:
    return _SYMBOLS[type(operator)]


def other_operators(operator: ast.AST) -> Iterator[tuple[str, float]]:
    for rank, other in enumerate(_MEANT[symbol(operator)].split()):
        yield other.replace("_", " "), 1 + 0.45 * rank


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    match node:
        case ast.Compare():
            yield from _comparison(draft, node)
        case ast.BinOp():
            yield from _arithmetic(draft, node)
        case ast.BoolOp(values=[*_, last] as values):
            yield from _swap(draft, node.op, values[-2], last, "condition")
            for dropped in values:
                kept = f" {symbol(node.op)} ".join(draft.source(v) for v in values if v is not dropped)
                yield draft.replace(node, kept, 2.3, "condition")
        case ast.UnaryOp():
            kind = "sign" if isinstance(node.op, ast.USub) else "condition"
            yield draft.replace(node, draft.atom(node.operand), 1.5, kind)
            if isinstance(node.op, ast.Not) and draft.facts.has_arrays:
                yield draft.replace(node, f"~{draft.atom(node.operand)}", 2, kind)
        case ast.IfExp():
            for branch in (node.body, node.orelse):
                yield draft.replace(node, draft.source(branch), 3, "condition")
        case ast.Constant():
            yield from _constant(draft, node)
        case ast.Tuple(ctx=ast.Load()) | ast.List(ctx=ast.Load()):
            yield from _display(draft, node)
        case ast.Tuple(elts=[first, second]):
            yield draft.replace(node, f"({draft.source(second)}, {draft.source(first)})", 2, "order")
        case ast.Call():
            yield from _out_of_call(draft, node)
        case ast.Subscript(slice=ast.Slice() as part):
            for bound in filter(None, (part.lower, part.upper, part.step)):
                yield draft.replace(bound, "", 2, "range")


def _swap(draft: Draft, operator: ast.AST, left: ast.expr, right: ast.expr, kind: str) -> Iterator[TextEdit]:
    old = symbol(operator)
    start = draft.text.find(old, draft.span(left)[1], draft.span(right)[0])
    if start < 0:  # as for `not in` with two spaces
        return
    tests_for_none = old.startswith("is") and isinstance(right, ast.Constant) and right.value is None
    joins_collections = kind == "operator" and "collection" in (draft.category(left), draft.category(right))
    extra = 1.5 if tests_for_none or joins_collections else 0  # these are seldom wrong
    for other, cost in other_operators(operator):
        its_kind = _PAIRS.get(frozenset((old, other)), kind)
        yield TextEdit(cost + extra, its_kind, right.lineno, start, start + len(old), other)


def _comparison(draft: Draft, node: ast.Compare) -> Iterator[TextEdit]:
    sides = [node.left, *node.comparators]
    for operator, left, right in zip(node.ops, sides, sides[1:], strict=False):
        yield from _swap(draft, operator, left, right, "comparison")
    if isinstance(node.left, ast.BinOp) and draft.source(sides[1]) == "0":  # right only for some labels
        for test in ("!=", "=="):
            both = f"{draft.atom(node.left.left)} {test} {draft.atom(node.left.right)}"
            yield draft.replace(node, both, 2.2, "comparison")
    if len(sides) == 2 and draft.category(sides[0]) == draft.category(sides[1]) == "collection":
        for at in (0, 1):  # records, which are to be compared by one field
            yield draft.replace_each(
                [(side, f"{draft.atom(side)}[{at}]") for side in sides], 2.2, "comparison"
            )
    if draft.source(sides[1]) in ("[]", "()", "''", '""', "{}", "None", "tuple()", "list()"):
        test = {"is": "==", "is not": "!="}.get(symbol(node.ops[0]), symbol(node.ops[0]))
        yield draft.replace(node, f"len({draft.source(node.left)}) {test} 0", 1.6, "comparison")


def _arithmetic(draft: Draft, node: ast.BinOp) -> Iterator[TextEdit]:
    yield from _swap(draft, node.op, node.left, node.right, "operator")
    left, sign, right = draft.atom(node.left), symbol(node.op), draft.atom(node.right)
    if sign not in "+*&|" or draft.category(node) == "collection":
        yield draft.replace(node, f"{right} {sign} {left}", 1.7, "order")
    lost = _OPERANDS.get(sign, "factor")
    yield draft.replace(node, left, 1.4 if isinstance(node.right, ast.Constant) else 2.2, lost)
    yield draft.replace(node, right, 2.4, "factor" if lost == "divisor" else lost)
    if isinstance(node.left, ast.BinOp):
        inner = node.left
        text = f"{draft.atom(inner.left)} {symbol(inner.op)} ({draft.atom(inner.right)} {sign} {right})"
        yield draft.replace(node, text, 1.7, "brackets")
    if isinstance(node.right, ast.BinOp):
        inner = node.right
        text = f"({left} {sign} {draft.atom(inner.left)}) {symbol(inner.op)} {draft.atom(inner.right)}"
        yield draft.replace(node, text, 1.7, "brackets")
    if sign == "*" and isinstance(node.left, ast.List) and len(node.left.elts) == 1:
        item = node.left.elts[0]
        if not isinstance(item, ast.Constant):  # every place holds one and the same object
            yield draft.replace(node, f"[{draft.source(item)} for _ in range({right})]", 0.5, "sharing")
    if (sign, right) == ("**", "2"):
        yield draft.replace(node, f"abs({left})", 2.2, "square")
    for part in _worked_on(node.left):  # the operation moves into a call
        moved = draft.with_part(node.left, part, f"({draft.atom(part)} {sign} {right})")
        yield draft.replace(node, moved, 1.9, "brackets")


def _out_of_call(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    for part in _worked_on(node):
        if isinstance(part, ast.BinOp):
            call = draft.with_part(node, part, draft.atom(part.left))
            moved = f"{call} {symbol(part.op)} {draft.atom(part.right)}"
            yield draft.replace_loosely(node, moved, 1.9, "brackets")


def _worked_on(node: ast.expr) -> list[ast.expr]:
    """A call's first argument, and the value whose method it is."""
    if not isinstance(node, ast.Call):
        return []
    if isinstance(node.func, ast.Attribute) and not isinstance(node.func.value, ast.Name):
        return [*node.args[:1], node.func.value]
    return node.args[:1]


def _constant(draft: Draft, node: ast.Constant) -> Iterator[TextEdit]:
    value = node.value
    others: list[tuple[object, float]] = []
    if isinstance(value, bool):
        others = [(not value, 1.5)]
    elif isinstance(value, int | float):
        others = [(value + 1, 1.4), (value - 1, 1.4), (0, 1.9), (1, 1.9), (-value, 2), (-1, 2.2), (2, 2.7)]
        if isinstance(draft.parents[node], ast.Assign):
            others += [(infinity, 2.3) for infinity in _INFINITIES]
        elif isinstance(draft.parents[node], ast.Tuple):  # as in `best, least = None, 0`
            yield from (draft.replace(node, infinity, 2.3, "value") for infinity in _INFINITIES)
        if not isinstance(draft.parents[node], ast.Subscript | ast.Slice):
            others += [(0.5, 3)]
        if isinstance(value, float) and 0 < value < 0.1:
            others += [(1e-12, 2)]
    elif isinstance(value, str) and not isinstance(draft.parents[node], ast.Expr):
        texts = [n.value for n in draft.nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
        others = [(repr(text), 2.2) for text in texts[:8] if len(text) < 30]
        others += [(repr(text), 2.2) for text in ("", " ")]
        for group in (draft.facts.columns, *_OPTION_WORDS):
            if value in group:
                others += [(repr(word), 1.8) for word in group]
    if not isinstance(value, int | float) and isinstance(draft.parents[node], ast.Return | ast.Assign):
        others.append((0, 2.6))
    kind = "axis" if _is_axis(draft, node) else "constant"
    for other, cost in others:
        if kind != "axis" or other in (0, 1, -1, 2):
            yield draft.replace(node, str(other), cost, kind)
    if isinstance(value, bool) and isinstance(draft.parents[node], ast.Return):
        for name, category, cost in draft.variables(node.lineno):
            if category == "whole" or category in SIZED:
                size = name if category == "whole" else f"len({name})"
                for test in ("== 1", "> 0", "== 0"):
                    yield draft.replace(
                        node, f"{size} {test}", 2.4 + cost + misfit("whole", category) / 3, "result"
                    )


def _is_axis(draft: Draft, node: ast.Constant) -> bool:
    outer = next(outer for outer in draft.ancestors(node) if not isinstance(outer, ast.UnaryOp))
    if isinstance(outer, ast.keyword):
        return outer.arg in AXIS_KEYWORDS
    return called_name(outer) in REDUCTIONS and isinstance(getattr(outer, "func", None), ast.Attribute)


def _display(draft: Draft, node: ast.Tuple | ast.List) -> Iterator[TextEdit]:
    items = [draft.source(item) for item in node.elts]
    parent = draft.parents[node]
    is_index = isinstance(parent, ast.Subscript)

    def rebuilt(parts: list[str]) -> str:
        inside = ", ".join(parts)
        if isinstance(node, ast.List):
            return f"[{inside}]"
        if is_index:
            return inside
        return f"({inside},)" if len(parts) == 1 else f"({inside})"

    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple):
        return  # it is unpacked at once
    if len(items) == 1:
        yield draft.replace(node, draft.atom(node.elts[0]), 2.2, "type")
    if len(items) > 4:  # a long list is data
        return
    for at in range(len(items)):
        yield draft.replace(node, rebuilt(items[:at] + items[at + 1 :]), 2.2, "term")
        if at:
            turned = [*items[: at - 1], items[at], items[at - 1], *items[at + 1 :]]
            yield draft.replace(node, rebuilt(turned), 2, "order")
