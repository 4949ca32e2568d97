"""The variants of one task: the solution with one slip in that task's own code."""

import ast
import functools
from collections.abc import Collection

from grader.source.edits.variants import Variant, variants_of


@functools.lru_cache(maxsize=64)
def task_variants(source: str, target: str, other_targets: tuple[str, ...]) -> list[Variant]:
    """Of its function, and of the helpers that it reaches without passing through another task."""
    return variants_of(source, _own_functions(source, target, other_targets))


def _own_functions(source: str, target: str, other_targets: Collection[str]) -> list[str]:
    functions: dict[str, ast.FunctionDef] = {}
    for top in ast.parse(source).body:
        prefix, members = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        functions |= {prefix + node.name: node for node in members if isinstance(node, ast.FunctionDef)}
    owner = target.partition(".")[0]
    found = [
        name for name in functions if name in (target, f"{owner}.__init__") or name.startswith(f"{target}.")
    ]
    for name in found:  # it grows
        nodes = list(ast.walk(functions[name]))
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        mentioned |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        for other in functions:
            if other.rpartition(".")[2] in mentioned and other not in found and other not in other_targets:
                found.append(other)
    return sorted(found, key=lambda name: name != target)
