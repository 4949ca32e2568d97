"""Finding what a module defines, and what it names."""

import ast
from collections.abc import Iterable
from pathlib import Path

from grader.source.statements import names_bound


def names_used(nodes: Iterable[ast.AST]) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def texts_in(nodes: Iterable[ast.AST]) -> set[str]:
    constants = (inner for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    return {constant.value for constant in constants if isinstance(constant.value, str)}


def data_files_named(nodes: Iterable[ast.AST], folder: Path) -> list[Path]:
    """Those in or below the folder whose name ends a string in this code."""
    names = {text.rpartition("/")[2] for text in texts_in(nodes)}
    named = [path for path in sorted(folder.rglob("*")) if path.name in names]
    return [path for path in named if path.is_file() and path.suffix not in (".py", ".ipynb")]


def names_defined(module: ast.Module) -> set[str]:
    """At its top level, and in its classes."""
    members = [member for node in module.body if isinstance(node, ast.ClassDef) for member in node.body]
    return {name for node in [*module.body, *members] for name in names_bound(node)}


def functions_of(module: ast.Module) -> dict[str, ast.FunctionDef]:
    """By their names as targets, such as `Class.method`. Of two with one name, the later counts."""
    found: dict[str, ast.FunctionDef] = {}
    for top in module.body:
        prefix, members = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        found |= {prefix + node.name: node for node in members if isinstance(node, ast.FunctionDef)}
    return found


def find_function(module: ast.Module, target: str) -> ast.FunctionDef | None:
    return functions_of(module).get(target)
