"""The same value in other types. A student's code may count on those that their own helper returns."""

import contextlib
import copy
import dataclasses
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

_SEQUENCES = (list, tuple, np.ndarray)
_SETS = (set, frozenset)


def in_types_of(example: Any, value: Any) -> Any:
    """As far as the two have the same form."""
    if isinstance(value, _SETS):
        return type(example)(value) if type(example) in _SETS else value
    if isinstance(example, np.ndarray) and isinstance(value, _SEQUENCES):
        with contextlib.suppress(ValueError):  # ragged
            return np.asarray(value)
    if type(example) in (list, tuple) and isinstance(value, _SEQUENCES) and np.iterable(value):
        last = example[-1] if example else None
        examples = itertools.chain(example, itertools.repeat(last))  # the value may be the longer
        return type(example)(map(in_types_of, examples, value))
    if isinstance(value, np.generic) and type(example) in (int, float, str, bool):
        return value.item()
    if isinstance(example, np.generic) and type(value) in (int, float, str, bool):
        return np.array(value)[()]
    return value


def _in_plain_types(value: Any) -> Any:
    """Lists for arrays, and the other kind of set."""
    if type(value) in (list, tuple):
        return type(value)(map(_in_plain_types, value))
    if type(value) in _SETS:
        return frozenset(value) if type(value) is set else set(value)
    if dataclasses.is_dataclass(value) and hasattr(value, "__dict__"):
        value = copy.copy(value)
        vars(value).update({name: _in_plain_types(part) for name, part in vars(value).items()})
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _unchanged(value: Any) -> Any:
    return value


CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "solution": _unchanged,
    "own": _unchanged,  # where the student has no function to take them from
    "plain": _in_plain_types,
}
