"""Top-level variables that a solution's marked lines change, as when a loop fills a given table."""

import ast
from collections.abc import Collection

from grader.source.statements import Definition, changed_by_step
from grader.source.text import SourceText


def changes_in_gaps(source: SourceText, methods: Collection[str]) -> dict[str, list[ast.stmt]]:
    """By variable, the top-level statements that do so. A call of one of `methods` changes its object."""
    changes: dict[str, list[ast.stmt]] = {}
    for top in source.tree.body:
        if isinstance(top, Definition):
            continue
        names = set()
        for node in ast.walk(top):
            if isinstance(node, ast.stmt) and node.lineno in source.in_gaps:
                names.update(changed_by_step(node, methods, is_top=node is top))
        for name in names:
            changes.setdefault(name, []).append(top)
    return changes
