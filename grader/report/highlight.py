"""A student's source as highlighted lines. It need not be valid Python."""

import html
import keyword
import re
from functools import lru_cache

from markupsafe import Markup

from grader.report.text import clip, visible
from grader.source.scan import STRING

MAX_LINES = 200
MAX_COLUMNS = 300
# By the name of its style. A full lexer takes longer than all else in a staff report, for the same colours.
_PATTERNS = {
    "comment": rf"#[^\n]*|^[ \t]*[rR]?(?=\"{{3}}|'{{3}})(?:{STRING})",  # a docstring too
    "string": rf"(?:\b[rbfuRBFU]{{1,2}})?(?:{STRING})",
    "defined": r"(?:(?<=\bdef )|(?<=\bclass ))\w+",
    "keyword": rf"\b(?:{'|'.join(keyword.kwlist)})\b",
    "number": r"(?:\b\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*",
    "plain": r"\w+",  # so that no pattern is tried again inside a name
}
_TOKEN = re.compile(
    "|".join(f"(?P<{style}>{pattern})" for style, pattern in _PATTERNS.items()), re.DOTALL | re.MULTILINE
)


@lru_cache(maxsize=256)  # a function is shown in several reports, and short ones are alike in many
def highlighted_lines(source: str) -> list[Markup]:
    given = visible(source).rstrip("\n").split("\n")
    text = "\n".join(clip(line, MAX_COLUMNS) for line in given[:MAX_LINES])
    # No pattern matches a part of what this puts in place of <, > and &.
    marked_up = _TOKEN.sub(_styled, html.escape(text, quote=False))
    lines = [Markup(line) for line in marked_up.split("\n")]
    return [*lines, Markup("...")] if len(given) > MAX_LINES else lines


def _styled(token: re.Match[str]) -> str:
    if token.lastgroup == "plain":
        return token[0]
    return "\n".join(f'<span class="{token.lastgroup}">{part}</span>' for part in token[0].split("\n"))
