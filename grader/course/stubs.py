"""The student's template, made from a solution. Only what is listed here survives; all else is dropped."""

import ast
from collections.abc import Iterator, Sequence

import libcst as cst

from grader.course.config import AssignmentConfig
from grader.course.definitions import names_used, statements_for
from grader.errors import UsageError

_NOT_IMPLEMENTED = cst.parse_statement("raise NotImplementedError")


def make_stub(solution: str, assignment: AssignmentConfig) -> str:
    """Imports, `given` definitions, the signatures and docstrings of tasks, and the names that those use."""
    try:
        tree = ast.parse(solution)
    except SyntaxError as error:
        raise UsageError(f"{assignment.module_file}, line {error.lineno}: {error.msg}") from None
    module = cst.parse_module(solution).visit(_DropComments())
    targets = {task.target for task in assignment.tasks}
    owners = {target.partition(".")[0] for target in targets if "." in target}
    targets |= {f"{owner}.__init__" for owner in owners}

    kept: dict[int, cst.BaseStatement] = {}
    for at, node in enumerate(module.body):
        if isinstance(node, cst.ClassDef | cst.FunctionDef):
            if node.name.value in assignment.given:
                kept[at] = node
            elif node.name.value in owners | targets:
                kept[at] = _stub(node, targets)
        elif at == 0 and module.get_docstring():
            kept[at] = node
    used = names_used([ast.parse(module.with_changes(body=list(kept.values())).code)]) | set(assignment.given)
    definitions = ast.FunctionDef | ast.ClassDef
    simple = ast.Module([node for node in tree.body if not isinstance(node, definitions)], [])
    needed = {ast.dump(node) for node in statements_for(simple, used)}
    for at, node in enumerate(module.body):
        if isinstance(node, cst.SimpleStatementLine):
            statement = ast.parse(module.code_for_node(node)).body[0]
            if isinstance(statement, ast.Import) or _is_future(statement) or ast.dump(statement) in needed:
                kept[at] = node
    return module.with_changes(body=[kept[at] for at in sorted(kept)], header=[], footer=[]).code


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _stub(node: cst.ClassDef | cst.FunctionDef, targets: set[str]) -> cst.BaseStatement:
    statements: Sequence[cst.CSTNode] = node.body.body
    docstring = (
        list(statements[:1]) if node.get_docstring() and isinstance(node.body, cst.IndentedBlock) else []
    )
    rest = list(_members(node, targets)) if isinstance(node, cst.ClassDef) else [_NOT_IMPLEMENTED]
    return node.with_changes(body=cst.IndentedBlock([*docstring, *rest]))  # type: ignore[list-item]


def _members(owner: cst.ClassDef, targets: set[str]) -> Iterator[cst.BaseStatement]:
    for member in owner.body.body:
        if isinstance(member, cst.FunctionDef) and f"{owner.name.value}.{member.name.value}" in targets:
            yield _stub(member, targets)
        elif isinstance(member, cst.SimpleStatementLine) and _is_public_field(member.body[0]):
            yield member


def _is_public_field(node: cst.BaseSmallStatement) -> bool:
    return (
        isinstance(node, cst.AnnAssign) and isinstance(node.target, cst.Name) and node.target.value[0] != "_"
    )


class _DropComments(cst.CSTTransformer):
    def leave_EmptyLine(
        self, original: cst.EmptyLine, line: cst.EmptyLine
    ) -> cst.EmptyLine | cst.RemovalSentinel:
        return cst.RemoveFromParent() if line.comment else line

    def leave_TrailingWhitespace(
        self, original: cst.TrailingWhitespace, end: cst.TrailingWhitespace
    ) -> cst.TrailingWhitespace:
        return cst.TrailingWhitespace(newline=end.newline)
