"""Blanking out what does not run, so that comments, docstrings and annotations sway no edit."""

import ast
import io
import itertools
import re
import tokenize
from collections.abc import Iterator

Span = tuple[int, int]


class Offsets:
    """From the parser's lines and columns to positions in a text."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.lines, self.first_line = text.split("\n"), first_line
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, line: int, column: int = 0) -> int:
        at = line - self.first_line
        if column and not self.lines[at].isascii():  # the parser counts bytes
            column = len(self.lines[at].encode()[:column].decode())
        return self.starts[at] + column

    def span(self, node: ast.expr | ast.stmt | ast.keyword | ast.arg) -> Span:
        start = self.offset(node.lineno, node.col_offset)
        return start, self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)


def without_comments(text: str, tree: ast.AST, first_line: int) -> str:
    """All that is left keeps its line and its position, so an edit to it fits the text as it was."""
    offsets = Offsets(text, first_line)
    tokens = tokenize.generate_tokens(io.StringIO(text).readline) if "#" in text else ()  # which is slow
    for token in tokens:
        if token.type == tokenize.COMMENT:
            start = offsets.starts[token.start[0] - 1] + token.start[1]
            text = _blanked(text, start, start + len(token.string))
    for start, end in list(_annotations(text, tree, offsets)):
        text = _blanked(text, start, end)
    for node in ast.walk(tree):
        if _is_docstring(node) or (isinstance(node, ast.AnnAssign) and node.value is None):
            assert isinstance(node, ast.stmt)
            start, end = offsets.span(node)
            spaces = re.sub(r"[^\n]", " ", text[start + 1 : end - 1])
            text = f"{text[:start]}({spaces}){text[end:]}"  # still a statement, in case it is the only one
    return text


def _blanked(text: str, start: int, end: int) -> str:
    spaces = re.sub(r"[^\n]", " ", text[start:end]).replace(" \n", "\\\n")
    return text[:start] + spaces + text[end:]


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def _annotations(text: str, tree: ast.AST, offsets: Offsets) -> Iterator[Span]:
    """Each with its `:` or `->`, and with any brackets around it."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(returns=ast.expr() as annotation):
                sign = "->"
            case ast.arg(annotation=ast.expr() as annotation):
                sign = ":"
            case ast.AnnAssign(annotation=annotation, value=ast.expr()):
                sign = ":"
            case _:
                continue
        start, end = offsets.span(annotation)
        sign_at = text.rindex(sign, 0, start)
        for _ in range(text.count("(", sign_at, start)):
            end = text.index(")", end) + 1
        yield sign_at, end
