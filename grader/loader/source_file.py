"""A student's file as statements that can be run, and can fail, one at a time."""

import __future__

import ast
import copy
import re
import types
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

from grader.loader.arrangement import Arrangement
from grader.loader.repair import repair
from grader.loader.syntax import Version, parse
from grader.result import Note
from grader.source.notebook import without_kit_lines
from grader.source.scan import decode
from grader.source.statements import first_line, names_bound

ON_IMPORT_ERROR = "__unavailable__"  # the loader defines it in every module
_INDENTED_IMPORT = re.compile(r"^[ \t]+(from\s+[\w.]+[\s\\]+)?import\b", re.MULTILINE)


@dataclass
class CompiledFile:
    lines: list[str]
    statements: list[tuple[ast.stmt, types.CodeType]]
    notes: list[Note]

    def functions(self) -> Iterator[tuple[ast.ClassDef | None, ast.FunctionDef]]:
        """Those at the top level, and the methods, each with its class."""
        for statement, _ in self.statements:
            owner = statement if isinstance(statement, ast.ClassDef) else None
            for node in owner.body if owner else [statement]:
                if isinstance(node, ast.FunctionDef):
                    yield owner, node


def compile_program(
    content: bytes, file: str, wanted: Collection[str] = (), graded_on: Version | None = None
) -> CompiledFile:
    """`wanted` are the names that hold the tasks."""
    source = decode(content)
    lines = source.split("\n")

    def program(text: str, notes: list[Note]) -> CompiledFile:
        arrangement = Arrangement(file, lines, wanted)
        tree = ast.Module(arrangement.arrange(parse(text, file, graded_on).body), [])
        return CompiledFile(lines, _statements(tree, text, file), notes + arrangement.notes)

    source = without_kit_lines(source)
    try:
        return program(source, [])
    except (SyntaxError, ValueError):
        return program(*repair(source, file, graded_on))


def _statements(tree: ast.Module, source: str, file: str) -> list[tuple[ast.stmt, types.CodeType]]:
    if "/" not in file and "from ." in source:
        tree = ast.fix_missing_locations(_AbsoluteImports().visit(tree))
    nodes = [part for node in tree.body for part in _one_name_each(node)]
    nodes = [part for node in nodes for part in (node, *_imports_left_undone(node))]
    if _INDENTED_IMPORT.search(source):
        definitions = ast.FunctionDef | ast.ClassDef
        nodes = [_ForgiveImports().visit(node) if isinstance(node, definitions) else node for node in nodes]
    return [(node, _compile(node, file)) for node in nodes]


def _compile(node: ast.stmt, file: str) -> types.CodeType:
    return compile_alone(ast.Module([node], []), file)


def compile_alone(source: str | ast.Module, file: str) -> types.CodeType:
    """Annotations stay unevaluated, so that one which names a missing package breaks nothing."""
    flags = __future__.annotations.compiler_flag
    code: types.CodeType = compile(source, file, "exec", flags, dont_inherit=True)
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


def forgiving_method(method: object, programs: Mapping[str, CompiledFile]) -> types.FunctionType | None:
    """The student's method, going on past any statement of its body that fails."""
    if type(method) is not types.FunctionType or method.__code__.co_filename not in programs:
        return None
    file = method.__code__.co_filename
    for owner, node in programs[file].functions():
        if owner and first_line(node) == method.__code__.co_firstlineno:
            forgiving = copy.copy(node)
            forgiving.body = [_guarded(statement, "Exception: pass") for statement in node.body]
            # In a class of the same name, since Python puts that name into those like `self.__cache`.
            bare: Any = copy.copy(owner)
            bare.bases, bare.keywords, bare.decorator_list, bare.body = [], [], [], [forgiving]
            made: dict[str, Any] = {}
            exec(_compile(bare, file), method.__globals__, made)
            return cast(types.FunctionType, getattr(made[bare.name], node.name))
    return None


def _imports_left_undone(node: ast.stmt) -> Iterator[ast.stmt]:
    """In a `try`, a missing package would keep the imports after it from running."""
    if not isinstance(node, ast.Try):
        return
    imports = [statement for statement in node.body if isinstance(statement, ast.Import | ast.ImportFrom)]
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
