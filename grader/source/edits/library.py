"""Every edit that the library has for a function."""

import ast
from collections.abc import Container, Iterator

from grader.source.edits import borrowed, calls, operators, statements, values
from grader.source.edits.draft import Draft, TextEdit


def changes(draft: Draft, lines: Container[int]) -> Iterator[TextEdit]:
    """The edits to what stands on these lines. Those that add a statement are in `insertions`."""
    for node in draft.nodes:
        if isinstance(node, ast.expr) and node.lineno in lines:
            for module in (operators, calls, values, borrowed):
                yield from module.edits(draft, node)
        elif isinstance(node, ast.stmt) and node.lineno in lines:
            yield from statements.edits(draft, node)
    for owner, block in statements.blocks(draft):
        yield from statements.moves(draft, owner, block)
