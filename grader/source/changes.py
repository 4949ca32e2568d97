"""Top-level variables that a solution's marked lines change, as when a loop fills a given table."""

import ast
from collections.abc import Collection

from grader.source.text import SourceText


def changes_in_gaps(source: SourceText, methods: Collection[str]) -> dict[str, list[ast.stmt]]:
    return source.changes_in_gaps(methods)
