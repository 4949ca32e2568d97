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


def find_function(module: ast.Module, target: str) -> ast.FunctionDef | None:
    *owners, name = target.split(".")
    body = module.body
    for owner in owners:
        body = next((node.body for node in body if isinstance(node, ast.ClassDef) and node.name == owner), [])
    return next((node for node in body if isinstance(node, ast.FunctionDef) and node.name == name), None)
