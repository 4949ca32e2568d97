"""Patterns as bytes. A part that many options share, such as a subtree, is stored once."""

from typing import Any

from msgspec.structs import astuple

from grader.data import patterns, wire
from grader.data.patterns import AnyOrder, Each, Fields, Items, OneOf, Pattern

_KINDS = {kind.__name__: kind for kind in patterns.Pattern.__subclasses__()}


def encode_pattern(root: Pattern) -> bytes:
    """A table with a row for each part, which names its own parts by their rows. The last is the whole."""
    table: list[list[Any]] = []
    rows: dict[int, int] = {}

    def row_of(part: Pattern) -> int:
        if id(part) not in rows:
            table.append([type(part).__name__, *_map_parts(type(part), list(astuple(part)), row_of)])
            rows[id(part)] = len(table) - 1
        return rows[id(part)]

    row_of(root)
    return wire.encode(table)


def decode_pattern(data: bytes) -> Pattern:
    parts: list[Pattern] = []
    for name, *arguments in wire.decode_answer(data):
        kind = _KINDS[name]
        parts.append(kind(*_map_parts(kind, arguments, parts.__getitem__)))
    return parts[-1]


def _map_parts(kind: type[Pattern], arguments: list[Any], convert: Any) -> list[Any]:
    if kind in (OneOf, Items, AnyOrder):
        return [[convert(part) for part in arguments[0]]]
    if kind is Each:
        return [convert(arguments[0])]
    if kind is Fields:
        return [{key: convert(part) for key, part in arguments[0].items()}, arguments[1]]
    return arguments
