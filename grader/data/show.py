"""Answers as text to be read."""

import datetime as dt
from fractions import Fraction
from itertools import islice

from grader.data.plain_types import KIND, TEXT, Column, Key, Plain, Ratio, Rows

_MAX_BITS_IN_FULL = 1000
WIDTH = 72
_SHORT_LINE = 120


def show(answer: Plain, limit: int = 2000) -> str:
    """A plain answer, over several lines if it is long, and cut at about `limit` characters."""
    text = _grid(answer) if isinstance(answer, Column | Rows) else _Layout(limit).of(answer, indent="")
    return _cut(text, limit)


def brief(answer: Plain) -> str:
    """A plain answer on one short line."""
    return _cut(_Layout(_SHORT_LINE).of(answer), _SHORT_LINE)


def _cut(text: str, limit: int) -> str:
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= limit else text[:limit] + " ..."


def in_full(value: Key) -> str:
    """A number, or a key, with no digit rounded away."""
    if isinstance(value, Ratio | Fraction):
        exact = value.exact if isinstance(value, Ratio) else value
        return f"{in_full(exact.numerator)}/{in_full(exact.denominator)}".removesuffix("/1")
    if isinstance(value, int) and value.bit_length() > _MAX_BITS_IN_FULL:
        return f"<an int of {value.bit_length():,} bits that ends in {abs(value) % 10**12:012}>"
    return brief(value) if isinstance(value, tuple | frozenset) else str(value)


def first_few(texts: list[str], most: int) -> list[str]:
    return [*texts[:most], "..."] if len(texts) > most else texts


def _grid(table: Column | Rows, most: int = 20) -> str:
    """As pandas prints it."""
    rows = [row[:most] if isinstance(table, Rows) else [row] for row in table[:most]]
    lines = [[brief(label), *map(brief, row)] for label, row in zip(table.labels, rows, strict=False)]
    if isinstance(table, Rows):
        lines.insert(0, ["", *map(brief, table.columns[:most])])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    texts = ["  ".join(map(str.rjust, line, widths)) for line in lines]
    if len(table) > most:
        texts.append("...")
    return "\n".join([f"<{_size(table)}>", *texts])


def _size(table: Column | Rows) -> str:
    if isinstance(table, Column):
        return f"Series of length {len(table)}"
    return f"DataFrame of shape ({len(table)}, {len(table.columns)})"


def _is_frozen_object(key: tuple[Key, ...]) -> bool:
    return bool(key) and all(type(part) is tuple and len(part) == 2 for part in key) and key[0][0] == KIND


class _Layout:
    """Writes values until its room, in characters, is about used up."""

    def __init__(self, room: int) -> None:
        self.room = room

    def of(self, value: Plain, indent: str | None = None) -> str:
        """With no `indent`, on one line."""
        self.room -= 2
        if self.room < -200:
            return "..."
        if isinstance(value, float):
            return repr(float(f"{value:.6g}" if abs(value) < 1e3 else value))
        if isinstance(value, int | Fraction | dt.date | dt.time | dt.timedelta):
            return in_full(value)
        if isinstance(value, frozenset):
            members = sorted(_Layout(self.room // 2).of(member) for member in value)
            return "{" + ", ".join(first_few(members, 50)) + "}" if value else "set()"
        if isinstance(value, tuple) and not _is_frozen_object(value):
            line = ", ".join(map(self.of, islice(value, 100)))
            return f"({line},)" if len(value) == 1 else f"({line})"
        if isinstance(value, tuple):
            value = dict(value)
        if isinstance(value, dict) and TEXT in value:
            return f"<{_name(value.get(KIND))} object" + (f": {_name(value[TEXT])}>" if value[TEXT] else ">")
        if isinstance(value, Column | Rows):
            return f"<{_size(value)}>" if indent is None else _grid(value).replace("\n", f"\n{indent}")
        return self.container(value, indent) if isinstance(value, list | dict) else repr(value)

    def container(self, value: Plain, indent: str | None) -> str:
        if isinstance(value, list):
            opening, closing = "[", "]"
            entries = [("", item) for item in value]
        elif KIND in value:
            opening, closing = f"{_name(value[KIND])}(", ")"
            entries = [(f"{_name(key)}=", item) for key, item in value.items() if key != KIND]
        else:
            opening, closing = "{", "}"
            entries = [(f"{brief(key)}: ", item) for key, item in value.items()]
        parts = []
        for label, item in entries:
            if self.room < 0:
                parts.append("...")
                break
            parts.append(label + self.of(item, None if indent is None else indent + "  "))
        line = ", ".join(parts)
        is_flat_list = isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)
        if indent is None or is_flat_list or (len(indent) + len(line) <= WIDTH and "\n" not in line):
            return opening + line + closing
        return opening + ",".join(f"\n{indent}  {part}" for part in parts) + f"\n{indent}{closing}"


def _name(name: Plain) -> str:
    return name if isinstance(name, str) else brief(name)
