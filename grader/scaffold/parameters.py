"""What a parameter may be besides the values that the examples give it: its default, and its options."""

import math
import typing
from collections import defaultdict
from typing import Any

from grader.scaffold import docstrings
from grader.scaffold.recorder import Call
from grader.scaffold.tasks import SolutionCode

_LEAST_SCALE = 0.01  # a smaller default is a tolerance, whose other values would test nothing
_COUNTS = range(3, 21)  # a smaller default may be a switch or an axis, and a greater one a limit or a seed


def options_of(code: SolutionCode, call: Call, name: str, seen: list[Any]) -> list[Any]:
    """If a parameter chooses among a few ways: those that the examples, its hint or the docstring name."""
    docstring, parameter = code.docstring(call.target), call.parameters.get(name)
    if all(isinstance(value, bool) for value in seen):
        return [True, False] if docstrings.mentions(name, docstring) else seen[:1]
    if parameter is None or not all(isinstance(value, str) for value in seen):
        return []
    if typing.get_origin(parameter.annotation) is typing.Literal:
        return list(typing.get_args(parameter.annotation))
    compared = code.texts_compared_with(call.target, name)
    if compared.isdisjoint(seen) and not isinstance(parameter.default, str):
        return []
    named = sorted(word for word in compared if word and docstrings.mentions(word, docstring))
    return list(dict.fromkeys([*seen, *named]))


def defaults_to_draw(code: SolutionCode, calls: list[Call]) -> dict[str, dict[str, Any]]:
    """By target, the defaults of the parameters that some call passes, or whose meaning is clear."""
    defaults: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for call in calls:
        for name, parameter in call.parameters.items():
            default = parameter.default
            if not isinstance(default, int | float | str) or name in defaults[call.target]:
                continue
            if name in call.arguments or _is_clear(code, call, name, default):
                defaults[call.target][name] = default
    return defaults


def _is_clear(code: SolutionCode, call: Call, name: str, default: Any) -> bool:
    is_scale = isinstance(default, float) and _LEAST_SCALE <= abs(default) < math.inf
    if not docstrings.mentions(name, code.docstrings_on_parameters(call.target)):
        return is_scale and default != 1  # a 1 may be a variance to one reader and a deviation to another
    is_count = type(default) is int and default in _COUNTS
    return is_scale or is_count or len(options_of(code, call, name, [default])) > 1
