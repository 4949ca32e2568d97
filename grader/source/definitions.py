"""The part of a module that some of its functions need, and nothing else."""

import ast
import copy
from collections.abc import Iterable

from grader.loader.source_file import names_bound


def names_used(nodes: Iterable[ast.AST]) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def names_defined(module: ast.Module) -> set[str]:
    """At its top level, and in its classes."""
    members = [member for node in module.body if isinstance(node, ast.ClassDef) for member in node.body]
    return {name for node in [*module.body, *members] for name in names_bound(node)}


def statements_for(module: ast.Module, names: Iterable[str]) -> list[ast.stmt]:
    """The top-level statements that define these names and all that they use, in their order."""
    wanted = set(names)
    while True:
        needed = [node for node in module.body if wanted.intersection(names_bound(node))]
        if (used := names_used(needed)) <= wanted:
            return needed
        wanted |= used


def extract(source: str, targets: list[str]) -> str:
    """Source for these functions and `Class.method`s. Their classes lose every other public method."""
    module = ast.parse(source)
    for at, node in enumerate(module.body):
        if isinstance(node, ast.ClassDef):
            methods = {target.partition(".")[2] for target in targets if target.startswith(f"{node.name}.")}
            if methods:
                module.body[at] = _with_only(node, methods)
    return "\n".join(
        map(ast.unparse, statements_for(module, (target.partition(".")[0] for target in targets)))
    )


def _with_only(owner: ast.ClassDef, methods: set[str]) -> ast.ClassDef:
    while True:
        kept = [node for node in owner.body if isinstance(node, ast.FunctionDef) and node.name in methods]
        attributes = (
            inner.attr for node in kept for inner in ast.walk(node) if isinstance(inner, ast.Attribute)
        )
        private = {name for name in attributes if name.startswith("_")}
        if private <= methods:
            pruned = copy.copy(owner)
            pruned.body = list(kept)
            return pruned
        methods = methods | private


def find_function(module: ast.Module, target: str) -> ast.FunctionDef | None:
    *owners, name = target.split(".")
    body = module.body
    for owner in owners:
        body = next((node.body for node in body if isinstance(node, ast.ClassDef) and node.name == owner), [])
    return next((node for node in body if isinstance(node, ast.FunctionDef) and node.name == name), None)
