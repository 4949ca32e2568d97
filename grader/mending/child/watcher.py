"""Watching a run for what ranks edits: the lines that ran, what variables held, and any exception."""

import functools
import numbers
import types
from collections import defaultdict
from collections.abc import Callable, Collection
from operator import length_hint
from typing import Any

import numpy as np

from grader.child.steps import StepCounter
from grader.source.edits.draft import Facts

Key = tuple[str, str]  # a file, and the name of a function in it, such as "Tree.fit"
TOP_LEVEL = "<module>"  # the name for what is in no function
_MAX_KEYS = 12  # of a dict or a table, for its parts to be offered in edits
_LOOKS = 6  # at the variables of one function, in one case


@functools.lru_cache(maxsize=256)
def key_of(code: types.CodeType) -> Key:
    """Comprehensions and inner functions count as part of the function that holds them."""
    name = code.co_qualname.partition(".<locals>")[0]
    return code.co_filename, TOP_LEVEL if name.startswith("<") else name


class Seen:
    """In one case."""

    def __init__(self) -> None:
        self.lines: defaultdict[Key, set[int]] = defaultdict(set)
        self.edges: defaultdict[Key, set[str]] = defaultdict(set)  # variables that were empty, 0 or None
        self.looks: defaultdict[types.CodeType, int] = defaultdict(int)
        self.error: BaseException | None = None
        self.error_at: tuple[Key, int] | None = None
        self.steps = 0


def _note(facts: Facts, name: str, value: Any) -> None:
    """What one of a function's variables holds."""
    if facts.categories.get(name, "none") == "none":
        facts.categories[name] = category_of(value)
    if type(value) is dict and len(value) <= _MAX_KEYS:
        parts = {f"{name}[{key!r}]": category_of(part) for key, part in value.items() if type(key) is str}
        facts.categories |= {
            part: category for part, category in parts.items() if category in ("array", "real")
        }
    elif type(value).__name__ == "DataFrame":
        columns = [column for column in value.columns[:_MAX_KEYS] if type(column) is str]
        facts.columns = list(dict.fromkeys(facts.columns + columns))
    facts.has_arrays = "array" in facts.categories.values()


class Watcher(StepCounter):
    def __init__(self, files: Collection[str]) -> None:
        super().__init__(files)
        self.facts: defaultdict[Key, Facts] = defaultdict(Facts)
        self.seen = Seen()

    def on_line(self, frame: types.FrameType, event: str, value: Any) -> Any:
        seen, code = self.seen, frame.f_code
        if event == "line":
            seen.lines[key_of(code)].add(frame.f_lineno)
        elif event == "exception" and value[1] is not seen.error:
            seen.error, seen.error_at = value[1], (key_of(code), frame.f_lineno)
            self.look(frame)
        if (event == "return" or self.lines in (0, self.max_lines)) and seen.looks[code] < _LOOKS:
            seen.looks[code] += 1
            self.look(frame)
        return super().on_line(frame, event, value)

    def look(self, frame: types.FrameType) -> None:
        key = key_of(frame.f_code)
        for name, value in variables_of(frame).items():
            _note(self.facts[key], name, value)
            if _is_edge(value):
                self.seen.edges[key].add(name)


def variables_of(frame: types.FrameType) -> dict[str, Any]:
    variables = {name: value for name, value in frame.f_locals.items() if not name.startswith("__")}
    attributes = getattr(variables.pop("self", None), "__dict__", {})
    return variables | {f"self.{name}": value for name, value in attributes.items()}


def _is_edge(value: Any) -> bool:
    category = category_of(value)
    if category in ("whole", "real"):
        return bool(value == 0)
    return category == "none" or (category in ("text", "collection", "array") and not length_hint(value, 1))


_CATEGORIES: list[tuple[Any, str]] = [
    (type(None), "none"),
    (bool | np.bool_, "flag"),
    (numbers.Integral, "whole"),
    (numbers.Number, "real"),
    (str, "text"),
    (list | tuple | set | frozenset | dict | range, "collection"),
    (np.ndarray, "array"),
    (Callable, "function"),
]


def category_of(value: object) -> str:
    return _category_of_type(type(value))  # type: ignore[arg-type]


@functools.lru_cache(maxsize=256)
def _category_of_type(kind: type) -> str:
    other = "array" if hasattr(kind, "shape") else "other"  # tables and tensors
    return next((category for kinds, category in _CATEGORIES if issubclass(kind, kinds)), other)
