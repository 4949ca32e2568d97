"""The variants of one task: the solution with one slip in that task's own code."""

import ast
import functools
from collections.abc import Collection

from grader.source.dependencies import needed_by, parts_named, parts_of
from grader.source.edits.variants import Variant, variants_of


@functools.lru_cache(maxsize=64)
def task_variants(source: str, target: str, other_targets: tuple[str, ...]) -> list[Variant]:
    """Of its function, and of the helpers that it reaches without passing through another task."""
    return variants_of(source, _own_functions(source, target, other_targets))


def _own_functions(source: str, target: str, other_targets: Collection[str]) -> list[str]:
    parts = parts_of(ast.parse(source))
    others = parts_named(other_targets, parts)
    needed = needed_by(parts_named([target], parts), parts, stop_at=others)
    names = [
        part.names[0] for part in needed if isinstance(part.node, ast.FunctionDef) and part not in others
    ]
    return sorted(names, key=lambda name: name != target)
