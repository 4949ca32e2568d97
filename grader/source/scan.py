"""Python source as logical lines, in linear time. Intake runs outside the sandbox, so it never parses."""

import codecs
import contextlib
import io
import re
from collections.abc import Iterator
from typing import NamedTuple


def _string(quote: str) -> str:
    """The closing quotes are optional, so that the pattern never backtracks."""
    long = rf"{quote * 3}[^{quote}\\]*(?:(?:\\.|{quote}(?!{quote * 2}))[^{quote}\\]*)*(?:{quote * 3})?"
    return rf"{long}|{quote}[^{quote}\\\n]*(?:\\.[^{quote}\\\n]*)*{quote}?"


STRING = "|".join([_string('"'), _string("'")])  # a pattern, for use with re.DOTALL
_TOKEN = re.compile(STRING + r"|#[^\n]*|\\\n|[][(){}\n]", re.DOTALL)
_INDENT = re.compile(r"[ \t]*")
# These cannot stand between brackets, so a bracket that is still open at one of them was never closed.
_NEW_STATEMENT = re.compile(r"[ \t]*(?:def|class|import|raise|return)\b")
_CODING_LINE = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]{1,30})")
# Those that editors save in. Others, such as punycode and unicode_escape, are slow or give invalid text.
_CHARACTER_SETS = re.compile(r"iso8859|cp\d|mac-|koi8|gb|big5|euc|shift_jis|tis-|johab")


class Line(NamedTuple):
    start: int  # in the text, where `end` is past its last character
    end: int
    indent: int
    code: str  # without indent and comments, and with each string as ""
    is_python: bool = True


def logical_lines(text: str, foreign: re.Pattern[str] | None = None) -> Iterator[Line]:
    """Those that hold code. Where `foreign` matches at the start of one, the match is not read as Python."""
    start = 0
    while start < len(text):
        indent = _INDENT.match(text, start)
        assert indent
        depth = len(indent[0].expandtabs())
        other = foreign.match(text, indent.end()) if foreign else None
        if other:
            line = Line(start, other.end(), depth, other[0], is_python=False)
        else:
            end, code = _python_line(text, indent.end())
            line = Line(start, end, depth, code)
        if line.code:
            yield line
        start = line.end + 1


def _python_line(text: str, at: int) -> tuple[int, str]:
    parts, brackets = [], 0
    for token in _TOKEN.finditer(text, at):
        parts.append(text[at : token.start()])
        at, first = token.end(), text[token.start()]
        if first == "\n" and (brackets <= 0 or _NEW_STATEMENT.match(text, at)):
            return token.start(), "".join(parts).strip()
        if first in "([{":
            brackets += 1
        elif first in ")]}":
            brackets -= 1
        if first in "\"'":
            parts.append('""')
        elif first in "#\\\n":
            parts.append(" ")
        else:
            parts.append(first)
    return len(text), "".join([*parts, text[at:]]).strip()


def module_name(file: str) -> str:
    """The name under which the file at this relative path is imported."""
    return file.removesuffix(".py").replace("/", ".").removesuffix(".__init__")


def decode(content: bytes) -> str:
    """In the character set that the file declares, or else UTF-8. Safe outside the sandbox."""
    encoding = "utf-8-sig"
    declared = _CODING_LINE.match(content[:400])
    if declared:
        with contextlib.suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            encoding = name if _CHARACTER_SETS.match(name) else encoding
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace").read()
