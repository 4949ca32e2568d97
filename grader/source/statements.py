"""Questions about one statement of a module."""

import ast
from collections.abc import Collection, Sequence

from grader.source.scan import logical_lines
from grader.source.stubs import Progress, progress

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
# Methods that change their object.
IN_PLACE = {"add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "remove", "reverse"}
IN_PLACE |= {"setdefault", "sort", "update"}
TRAINING = {"fit", "partial_fit"}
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


def is_main_guard(node: ast.stmt) -> bool:
    """Whether this is `if __name__ == "__main__":`, under which an import runs nothing."""
    tests = ("__name__ == '__main__'", "'__main__' == __name__")
    return isinstance(node, ast.If) and ast.unparse(node.test) in tests


def first_line(node: ast.stmt) -> int:
    return min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])


def names_changed(node: ast.stmt) -> set[str]:
    """The variables whose values a top-level statement changes, as `rows.append(row)` does."""
    if isinstance(node, Definition):
        return set()
    steps = (step for step in ast.walk(node) if isinstance(step, ast.stmt))
    return {name for step in steps for name in changed_by_step(step, IN_PLACE | TRAINING, is_top=True)}


def changed_by_step(step: ast.stmt, methods: Collection[str], *, is_top: bool) -> list[str]:
    """By one simple statement. At the top, `x = ...` makes the variable; in a loop, it updates it."""
    changed: list[ast.expr] = []
    match step:
        case ast.Assign(targets=targets):
            changed = [each for target in targets for each in getattr(target, "elts", [target])]
            changed = [each for each in changed if not (is_top and isinstance(each, ast.Name))]
        case ast.AugAssign(target=target):
            changed = [target]
        case ast.Delete(targets=targets):
            changed = [target for target in targets if not isinstance(target, ast.Name)]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method), keywords=keywords)):
            if method in methods or "inplace=True" in map(ast.unparse, keywords):
                changed = [owner]
    names = []
    for part in changed:
        while isinstance(part, ast.Attribute | ast.Subscript):
            part = part.value
        if isinstance(part, ast.Name):
            names.append(part.id)
    return names


def progress_of(node: ast.stmt, lines: Sequence[str]) -> Progress:
    """Of a function, class or variable in the file that has these lines."""
    if isinstance(node, Definition) and node.lineno < (node.end_lineno or 0):
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno]).lstrip()  # its tabs may be repaired
    elif isinstance(node, Definition) or (
        isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant | None)
    ):  # it may be what the loader put in the place of a broken one
        text = ast.unparse(node)
    else:
        return Progress.WRITTEN
    scanned = list(logical_lines(text))
    head = next(at for at, line in enumerate(scanned) if not line.code.startswith("@"))
    return progress(scanned, head, text)


def is_stub(node: ast.stmt, lines: Sequence[str]) -> bool:
    return progress_of(node, lines) is Progress.STUB
