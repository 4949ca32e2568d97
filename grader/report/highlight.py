"""A student's source as numbered, highlighted lines."""

from functools import cache, lru_cache

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType, is_token_subtype

from grader.report.text import clip, visible

MAX_LINES = 200
MAX_COLUMNS = 300
_STYLES = [
    (Comment, "comment"),
    (String.Doc, "comment"),
    (String, "string"),
    (Number, "number"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "defined"),
    (Name.Class, "defined"),
]


@lru_cache(maxsize=256)
def highlighted_lines(source: str) -> list[Markup]:
    given = visible(source).rstrip("\n").split("\n")
    text = "\n".join(clip(line, MAX_COLUMNS) for line in given[:MAX_LINES])
    pieces = []
    for _, token, value in PythonLexer().get_tokens_unprocessed(text + "\n"):
        piece = str(escape(value))
        if style := _style(token):
            piece = "\n".join(f'<span class="{style}">{part}</span>' for part in piece.split("\n"))
        pieces.append(piece)
    lines = [Markup(line) for line in "".join(pieces).split("\n")[:-1]]
    return [*lines, Markup("...")] if len(given) > MAX_LINES else lines


@cache
def _style(token: _TokenType) -> str | None:
    return next((style for family, style in _STYLES if is_token_subtype(token, family)), None)
