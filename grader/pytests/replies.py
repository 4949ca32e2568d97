"""The student's replies as a transcript is read: with a mark in the place of each object."""

from typing import Any


class Code(str):
    def __repr__(self) -> str:
        return str(self)


class Reference(int):
    """A handle in a reply, with the name of its class."""

    kind = "object"


def read_part(description: list[Any]) -> Any:
    match description:
        case ["shared", _, content] | ["data", content]:
            return content
        case ["object", int(number), str(kind), *_]:
            found = Reference(number)
            found.kind = kind
            return found
        case ["tuple", _, _, list(items)]:
            return tuple(items)
        case ["copy", str(name), dict(fields)]:
            return Code(f"{name}({', '.join(f'{key}={fields[key]!r}' for key in fields)})")
    return Code("...")


def paths_in(value: Any) -> dict[int, str]:
    """To each handle in a reply."""
    if isinstance(value, Reference):
        return {int(value): ""}
    parts = value.items() if type(value) is dict else enumerate(value) if type(value) in (list, tuple) else ()
    return {n: f"[{key!r}]{rest}" for key, part in parts for n, rest in paths_in(part).items()}
