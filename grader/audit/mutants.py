"""Automatic small changes to a solution: operators, constants, comparisons, dropped statements and axes."""

import ast
import copy
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.audit.programs import functions_of
from grader.authoring.mistakes import Equivalent

_LAYOUT = re.compile(r"[\s(),'\"]")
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
    statement: str  # the same, with the lines before and after it that belong to its statement
    source: str

    def is_named_by(self, equivalent: Equivalent) -> bool:
        """However the solution has been formatted since."""
        spellings = {_LAYOUT.sub("", text) for text in (self.line, self.statement)}
        return equivalent.function == self.function and _LAYOUT.sub("", equivalent.line) in spellings


def mutants_of(source: str, names: Collection[str], template: str) -> list[Mutant]:
    """In the functions with these names, but for the lines of their bodies that the template gives."""
    mutants, lines = {}, source.split("\n")
    given = functions_of(ast.parse(template))
    for name, function in functions_of(ast.parse(source)).items():
        start, end = (given[name].lineno, given[name].end_lineno) if name in given else (0, 0)
        given_lines = set(template.split("\n")[start:end])
        body = [node for root in function.body for node in _walk(root)]
        written = [node for node in body if lines[node.lineno - 1] not in given_lines]
        defaults = [node for root in function.args.defaults for node in _walk(root)]
        for node in [*defaults, *written] if written and name in names else []:
            statement = next((each for each in reversed(body) if _is_statement_of(each, node)), node)
            for replacement in _replacements(node):
                mutant = _splice(source, name, node, replacement, statement)
                mutants[mutant.source] = mutant
    return [mutant for mutant in mutants.values() if mutant.source != source]


def _is_statement_of(outer: ast.stmt | ast.expr, node: ast.stmt | ast.expr) -> bool:
    return isinstance(outer, ast.stmt) and outer.lineno <= node.lineno <= (outer.end_lineno or 0)


def _walk(node: ast.AST) -> Iterator[ast.stmt | ast.expr]:
    """Leaves out what changes no answer: annotations, docstrings, error messages and `zip`'s `strict`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.keyword) and node.arg == "strict":
        return
    if isinstance(node, ast.Raise):
        yield node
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


def _splice(
    source: str, function: str, node: ast.stmt | ast.expr, replacement: str, statement: ast.stmt | ast.expr
) -> Mutant:
    assert node.end_lineno
    lines = source.encode().split(b"\n")  # columns count bytes
    first, last = lines[node.lineno - 1], lines[node.end_lineno - 1]
    line = first[: node.col_offset] + replacement.encode() + last[node.end_col_offset :]
    changed = b"\n".join([*lines[: node.lineno - 1], line, *lines[node.end_lineno :]])
    whole = [
        *lines[statement.lineno - 1 : node.lineno - 1],
        line,
        *lines[node.end_lineno : statement.end_lineno],
    ]
    before, after = first.decode().strip(), line.decode().strip()
    return Mutant(function, node.lineno, before, after, b"".join(whole).decode(), changed.decode())
