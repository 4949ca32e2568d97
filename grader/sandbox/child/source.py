"""A student's file as statements that can be run, and can fail, one at a time."""

import __future__

import ast
import copy
import io
import re
import tokenize
import types
from collections.abc import Iterator
from dataclasses import dataclass

from grader.sandbox.child.repair import Problem, repair

ON_IMPORT_ERROR = "__unavailable__"  # the loader defines it in every module
_INDENTED_IMPORT = re.compile(r"^[ \t]+(from\s+[\w.]+[\s\\]+)?import\b", re.MULTILINE)


@dataclass
class Program:
    lines: list[str]
    statements: list[tuple[ast.stmt, types.CodeType]]
    problems: list[Problem]


def decode(content: bytes) -> str:
    """As Python reads source, except that a stray byte spoils only its own line."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(content.decode(errors="replace").encode()).readline)
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace").read()


def compile_program(content: bytes, file: str) -> Program:
    source = decode(content)
    try:
        return Program(source.split("\n"), _statements(source, file), [])
    except (SyntaxError, ValueError):
        repaired, problems = repair(source)
        return Program(source.split("\n"), _statements(repaired, file), problems)


def _statements(source: str, file: str) -> list[tuple[ast.stmt, types.CodeType]]:
    tree = ast.parse(source, file)
    if "/" not in file and "from ." in source:
        tree = ast.fix_missing_locations(_AbsoluteImports().visit(tree))
    nodes = [part for node in tree.body for part in _one_name_each(node)]
    nodes = [part for node in nodes for part in (node, *_imports_left_undone(node))]
    if _INDENTED_IMPORT.search(source):
        definitions = ast.FunctionDef | ast.ClassDef
        nodes = [_ForgiveImports().visit(node) if isinstance(node, definitions) else node for node in nodes]
    return [(node, _compile(node, file)) for node in nodes]


def _compile(node: ast.stmt, file: str) -> types.CodeType:
    # Annotations stay unevaluated, so that one which names a missing package breaks nothing.
    flags = __future__.annotations.compiler_flag
    code: types.CodeType = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
    return code


def _guarded(node: ast.stmt, handler: str) -> ast.Try:
    guard = ast.parse(f"try: pass\nexcept {handler}").body[0]
    assert isinstance(guard, ast.Try)
    for inner in ast.walk(guard):
        ast.copy_location(inner, node)
    guard.body = [node]
    return guard


def compile_forgiving_class(node: ast.ClassDef, file: str) -> types.CodeType:
    """The class, with any statement of its body that fails left out."""
    forgiving = copy.copy(node)
    forgiving.body = [_guarded(statement, "BaseException: pass") for statement in node.body]
    return _compile(forgiving, file)


def _imports_left_undone(node: ast.stmt) -> Iterator[ast.stmt]:
    """In a `try`, a missing package would keep the imports after it from running."""
    imports = (
        [s for s in node.body if isinstance(s, ast.Import | ast.ImportFrom)]
        if isinstance(node, ast.Try)
        else []
    )
    for part in (part for statement in imports for part in _one_name_each(statement)):
        for name in names_bound(part):
            unless_bound = _guarded(ast.parse(name).body[0], "NameError: pass")
            unless_bound.handlers[0].body = [_guarded(part, "ImportError: pass")]
            yield ast.copy_location(unless_bound, part)


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.Import):
        yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (ast.copy_location(ast.ImportFrom(node.module, [n], node.level), node) for n in node.names)
    else:
        yield node


def names_bound(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [name.asname or name.name.partition(".")[0] for name in node.names if name.name != "*"]
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    return [
        name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    ]


class _AbsoluteImports(ast.NodeTransformer):
    """A module that was handed in within a package now lies at the top, beside its helpers."""

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        absolute = ast.ImportFrom(node.module, node.names, 0) if node.module else ast.Import(node.names)
        return ast.copy_location(absolute, node)


class _ForgiveImports(ast.NodeTransformer):
    """Makes an import inside a function fail when its name is used, not before."""

    def visit_Try(self, node: ast.Try) -> ast.AST:
        return node  # the student handles it

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        def handler(part: ast.stmt) -> str:
            names = " = ".join(names_bound(part)) or "_"
            return f"ImportError as __error__: {names} = {ON_IMPORT_ERROR}(__error__)"

        return [_guarded(part, handler(part)) for part in _one_name_each(node)]

    visit_ImportFrom = visit_Import


def is_stub(function: ast.FunctionDef) -> bool:
    """Whether the body does nothing before it ends or raises NotImplementedError."""
    for node in function.body:
        if isinstance(node, ast.Raise):
            return node.exc is not None and ast.unparse(node.exc).startswith("NotImplementedError")
        if not (
            isinstance(node, ast.Pass)
            or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        ):
            return False
    return True
