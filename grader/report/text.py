"""Making anybody's text safe to show, and writing numbers and lists as people do."""

import re
from collections.abc import Sequence
from functools import lru_cache

# Controls, marks that reorder text or have no width, and what UTF-8 or XML cannot hold.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
_COMMAND = re.compile(r"##(?=\w*\[)|:(?=:[A-Za-z])|^\s*:(?=:)", re.MULTILINE)
_CODE = re.compile(r"`([^`\n]+)`")


def visible(text: str) -> str:
    """The text with each invisible character spelt out, as Python would write it."""
    if text.replace("\n", "").isprintable():  # several times quicker than the search, on a whole page
        return text
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def inert(text: str) -> str:
    """Visible text in which a space breaks whatever a CI runner would take for a command."""
    return _COMMAND.sub(r"\g<0> ", visible(text))


def split_code(text: str) -> list[str]:
    """Prose and code in turn, prose first. Backticks mark the code."""
    return _CODE.split(text)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 4] + " ..."


@lru_cache(maxsize=1024)
def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def count(amount: float, noun: str) -> str:
    figure = number(amount)
    return f"{figure} {noun}" if figure == "1" else f"{figure} {noun}s"


def listing(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
