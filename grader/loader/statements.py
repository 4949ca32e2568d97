"""Questions about one statement of a student's file."""

import ast
import re
from collections.abc import Iterator, Sequence

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
_GAP_COMMENT = re.compile(r"\s*#+ *(your code|todo)", re.IGNORECASE)
_OWN_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def names_bound(node: ast.AST) -> list[str]:
    """In the scope that holds the statement."""
    if isinstance(node, Import):
        return [name.asname or name.name.partition(".")[0] for name in node.names if name.name != "*"]
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    parts = () if isinstance(node, _OWN_SCOPE) else ast.iter_child_nodes(node)
    return [name for part in parts for name in names_bound(part)]


def first_line(node: ast.stmt) -> int:
    return min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])


def is_stub(node: ast.stmt, lines: Sequence[str]) -> bool:
    """Whether a function, class or variable is as a template left it, or has nothing in it."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return node.value is None or (
            isinstance(node.value, ast.Constant) and node.value.value in (None, ...)
        )
    if isinstance(node, ast.ClassDef):
        return not node.bases and all(_does_nothing(step) for step in node.body)
    if not isinstance(node, ast.FunctionDef):
        return False
    return all(_does_nothing(step) or _is_gap(step) for step in node.body) or _has_only_open_gaps(node, lines)


def _has_only_open_gaps(function: ast.FunctionDef, lines: Sequence[str]) -> bool:
    """Among given lines: every marked gap still raises, and no call can get round them all."""
    marks = [at for at in range(function.lineno, function.end_lineno or 0) if _GAP_COMMENT.match(lines[at])]
    if not marks or not all(lines[at + 1].lstrip().startswith("raise NotImplementedError") for at in marks):
        return False
    gap = _unavoidable_gap(function)
    return gap is not None and gap.lineno - 2 in marks


def is_unfinished(node: ast.stmt, lines: Sequence[str]) -> bool:
    """A stub, or a function that ends in NotImplementedError whatever else is in it."""
    return is_stub(node, lines) or (isinstance(node, ast.FunctionDef) and bool(_unavoidable_gap(node)))


def _unavoidable_gap(function: ast.FunctionDef) -> ast.stmt | None:
    gap = next(filter(_is_gap, _main_path(function.body)), None)
    returns = (node.lineno for node in ast.walk(function) if isinstance(node, ast.Return))
    return gap if gap and all(line > gap.lineno for line in returns) else None


def _main_path(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for step in body:
        yield from _main_path(step.body) if isinstance(step, ast.For | ast.While | ast.With) else [step]


def _does_nothing(step: ast.stmt) -> bool:
    return isinstance(step, ast.Pass) or (isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant))


def _is_gap(step: ast.stmt) -> bool:
    error = step.exc if isinstance(step, ast.Raise) else None
    return getattr(getattr(error, "func", error), "id", None) == "NotImplementedError"
