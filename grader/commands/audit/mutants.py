"""Automatic small changes to a solution: operators, constants, comparisons, dropped statements and axes."""

import ast
import copy
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_OPPOSITES = [("max", "min"), ("argmax", "argmin"), ("any", "all"), ("sum", "mean"), ("log", "log2")]
_NAMES = {old: new for pair in _OPPOSITES for old, new in (pair, pair[::-1])}
_DROPPABLE = ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.For | ast.While | ast.Break | ast.Continue


@dataclass(frozen=True)
class Mutant:
    function: str
    number: int  # of the first changed line
    before: str
    line: str  # what it became; an `Equivalent` names the mutant by this
    source: str


def mutants_of(source: str, given: Collection[str]) -> list[Mutant]:
    mutants = {}
    for name, function in _functions(ast.parse(source), given):
        body = function.body[1:] if ast.get_docstring(function) else function.body
        for root in [*function.args.defaults, *body]:
            for node in _walk(root):
                for replacement in _replacements(node):
                    mutant = _splice(source, name, node, replacement)
                    mutants[mutant.source] = mutant
    return [mutant for mutant in mutants.values() if mutant.source != source]


def _functions(module: ast.Module, given: Collection[str]) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node.name not in given:
            yield node.name, node
        elif isinstance(node, ast.ClassDef) and node.name not in given:
            yield from ((f"{node.name}.{m.name}", m) for m in node.body if isinstance(m, ast.FunctionDef))


def _walk(node: ast.AST) -> Iterator[ast.stmt | ast.expr]:
    """Leaves out what cannot change an answer: annotations, docstrings and `zip`'s `strict`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.keyword) and node.arg == "strict":
        return
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _walk(child)


def _replacements(node: ast.stmt | ast.expr) -> Iterator[str]:
    def altered(**fields: object) -> str:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return ast.unparse(changed)

    if isinstance(node, ast.BinOp | ast.BoolOp):
        yield from (f"({altered(op=op())})" for op in _OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.AugAssign):
        yield from (altered(op=op()) for op in _OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.Compare):
        for at, old in enumerate(node.ops):
            yield from (
                altered(ops=[*node.ops[:at], op(), *node.ops[at + 1 :]]) for op in _OPERATORS[type(old)]
            )
    elif isinstance(node, ast.UnaryOp):
        yield f"({ast.unparse(node.operand)})"
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield str(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (str(node.value + 1), f"({node.value - 1})" if node.value < 1 else str(node.value - 1))
    elif isinstance(node, ast.Attribute) and node.attr in _NAMES:
        yield altered(attr=_NAMES[node.attr])
    elif isinstance(node, ast.Name) and node.id in ("max", "min", "any", "all"):
        yield _NAMES[node.id]
    elif isinstance(node, ast.Call) and any(keyword.arg == "axis" for keyword in node.keywords):
        yield altered(keywords=[keyword for keyword in node.keywords if keyword.arg != "axis"])
    if isinstance(node, _DROPPABLE):
        yield f"pass  # was: {ast.unparse(node).splitlines()[0]}"


def _splice(source: str, function: str, node: ast.stmt | ast.expr, replacement: str) -> Mutant:
    assert node.end_lineno
    lines = source.encode().split(b"\n")  # columns count bytes
    first, last = lines[node.lineno - 1], lines[node.end_lineno - 1]
    line = first[: node.col_offset] + replacement.encode() + last[node.end_col_offset :]
    changed = b"\n".join([*lines[: node.lineno - 1], line, *lines[node.end_lineno :]])
    return Mutant(function, node.lineno, first.decode().strip(), line.decode().strip(), changed.decode())
