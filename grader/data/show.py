"""Values as text: answers to be read, arguments to be pasted."""

import math
from typing import Any

import numpy as np

from grader.data.plain import KIND, TEXT, Plain

WIDTH = 72


def show(answer: Plain, limit: int = 2000) -> str:
    """A plain answer, over several lines if it is long, and cut at about `limit` characters."""
    text = _layout(answer, "", [limit])
    return text if len(text) <= limit else text[:limit] + " ..."


def brief(answer: Plain) -> str:
    """A plain answer on one short line."""
    text = " ".join(show(answer, 120).split())
    return text.replace("( ", "(").replace("[ ", "[").replace(" )", ")").replace(" ]", "]")


def _layout(value: Plain, indent: str, room: list[int]) -> str:
    room[0] -= 2
    if isinstance(value, float):
        return repr(float(f"{value:.6g}") if abs(value) < 1e3 else value)
    if isinstance(value, frozenset):
        return "{" + ", ".join(map(repr, sorted(value, key=repr)[:50])) + "}" if value else "set()"
    if isinstance(value, dict) and TEXT in value:
        return f"<{value.get(KIND)} object" + (f": {value[TEXT]}>" if value[TEXT] else ">")
    if isinstance(value, list):
        opening, closing, entries = "[", "]", [("", item) for item in value]
    elif isinstance(value, dict) and KIND in value:
        opening, closing = f"{value[KIND]}(", ")"
        entries = [(f"{key}=", item) for key, item in value.items() if key != KIND]
    elif isinstance(value, dict):
        opening, closing, entries = "{", "}", [(f"{key!r}: ", item) for key, item in value.items()]
    else:
        return repr(value)
    parts = []
    for label, item in entries:
        if room[0] < 0:
            parts.append("...")
            break
        parts.append(label + _layout(item, indent + "  ", room))
    line = ", ".join(parts)
    is_flat_list = isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)
    if is_flat_list or (len(indent) + len(line) <= WIDTH and "\n" not in line):
        return opening + line + closing
    return opening + ",".join(f"\n{indent}  {part}" for part in parts) + f"\n{indent}{closing}"


def source_of(value: Any, indent: int = 0) -> str:
    """Python source that rebuilds an argument exactly. `indent` is the column at which it starts."""
    if isinstance(value, np.ndarray):
        if value.size == 0:
            return f"np.empty({value.shape}, dtype={str(value.dtype)!r})"
        is_inferred = value.dtype.kind in "bU" or value.dtype in (np.int64, np.float64)
        dtype = "" if is_inferred else f", dtype=np.{value.dtype}"
        separator = ",\n" + " " * (indent + len("np.array([")) if value.ndim > 1 else ", "
        if value.ndim == 0:
            return f"np.array({source_of(value.item())}{dtype})"
        return f"np.array([{separator.join(map(source_of, value.tolist()))}]{dtype})"
    if isinstance(value, list):
        return "[" + ", ".join(map(source_of, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {source_of(item)}" for key, item in value.items()) + "}"
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(source_of, value))) + "}" if value else "set()"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)
