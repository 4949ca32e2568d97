"""Patterns as bytes. A part that many options share, such as a subtree, is stored once."""

from typing import Any

from msgspec.structs import astuple

from grader.data import wire
from grader.data.patterns import Pattern

_KINDS = {kind.__name__: kind for kind in Pattern.__subclasses__()}


def encode_pattern(root: Pattern) -> bytes:
    """A table with a row for each part, which names its own parts by their rows. The last is the whole."""
    table: list[list[Any]] = []
    rows: dict[int, int] = {}

    def row_of(part: Pattern) -> int:
        if id(part) not in rows:
            table.append([type(part).__name__, *astuple(part.with_parts(row_of))])
            rows[id(part)] = len(table) - 1
        return rows[id(part)]

    row_of(root)
    return wire.encode(table)


def decode_pattern(data: bytes) -> Pattern:
    parts: list[Pattern] = []
    for name, *arguments in wire.decode(data):
        parts.append(_KINDS[name](*arguments).with_parts(parts.__getitem__))
    return parts[-1]


def kinds_in(data: bytes) -> set[str]:
    return {name for name, *_ in wire.decode(data)}
