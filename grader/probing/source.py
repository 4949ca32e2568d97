"""A student's file as statements that can be run, and can fail, one at a time."""

import __future__

import ast
import io
import re
import tokenize
import types
from collections.abc import Iterator
from dataclasses import dataclass

from grader.probing.repair import Problem, repair

ON_IMPORT_ERROR = "__unavailable__"  # the loader defines it in every module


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
    nodes = [part for node in ast.parse(source, file).body for part in _one_name_each(node)]
    if re.search(r"^[ \t]+(import|from)\s", source, re.MULTILINE):
        definitions = ast.FunctionDef | ast.ClassDef
        nodes = [_ForgiveImports().visit(node) if isinstance(node, definitions) else node for node in nodes]
    # Annotations stay unevaluated, so that one which names a missing package breaks nothing.
    flags = __future__.annotations.compiler_flag
    return [(node, compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)) for node in nodes]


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


class _ForgiveImports(ast.NodeTransformer):
    """Makes an import inside a function fail when its name is used, not before."""

    def visit_Try(self, node: ast.Try) -> ast.AST:
        return node  # the student handles it

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        guarded = []
        for part in _one_name_each(node):
            names = " = ".join(names_bound(part)) or "_"
            template = f"try: pass\nexcept ImportError as __error__: {names} = {ON_IMPORT_ERROR}(__error__)"
            guard = ast.parse(template).body[0]
            for inner in ast.walk(guard):
                ast.copy_location(inner, node)
            assert isinstance(guard, ast.Try)
            guard.body = [part]
            guarded.append(guard)
        return list(guarded)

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
