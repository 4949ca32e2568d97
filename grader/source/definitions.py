"""Finding what a module defines."""

import ast
from collections.abc import Iterable

from grader.source.statements import names_bound


def names_used(nodes: Iterable[ast.AST]) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}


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
