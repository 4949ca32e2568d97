"""How far a case reaches: its smallest and largest size and number at each place."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from grader.data.tensors import as_array, is_tensor

Place = tuple[Any, ...]
Reach = dict[tuple[Place, str, int], Any]  # by place, "size" or "number", and sign: the most of sign * value

_MAX_NAMED = 8  # keys of a dict, or positions of a tuple, that are places of their own
_SIZE_WEIGHT = 3


def reach_of(case: Mapping[str, Any]) -> Reach:
    measures = (measure for name in case for measure in _measures(case[name], (name,)))
    return widest({(place, kind, sign): sign * value for sign in (-1, 1)} for place, kind, value in measures)


def widest(reaches: Iterable[Reach]) -> Reach:
    total: Reach = {}
    for reach in reaches:
        for key, value in reach.items():
            if key not in total or value > total[key]:
                total[key] = value
    return total


def gain(reach: Reach, goal: Reach, so_far: Reach) -> int:
    """How many of the goal's bounds it is the first to reach."""
    new = (key for key, value in reach.items() if value == goal[key] != so_far.get(key))
    return sum(_SIZE_WEIGHT if kind == "size" else 1 for _, kind, _ in new)


def _measures(value: Any, place: Place) -> Iterator[tuple[Place, str, Any]]:
    if is_tensor(value):
        yield from _measures(as_array(value), place)
    elif isinstance(value, Decimal):
        yield from _measures(float(value), place) if not value.is_nan() else ()
    elif type(value) in (dt.date, dt.datetime):
        yield place, "number", value.toordinal()
    elif isinstance(value, Real) and not isinstance(value, np.timedelta64):
        if value == value:
            yield place, "number", value.item() if isinstance(value, np.generic) else value
    elif isinstance(value, np.ndarray):
        yield from (((*place, axis), "size", length) for axis, length in enumerate(value.shape))
        if value.size and value.dtype.kind in "iuf":
            # A long fraction in an array comes from a random generator, and not from a bound.
            ends = (end for end in (value.min().item(), value.max().item()) if end == round(end, 6))
            yield from ((place, "number", end) for end in ends)
    elif isinstance(value, Collection):
        yield place, "size", len(value)
        if not isinstance(value, str | bytes | range):
            for name, part in _parts(value):
                yield from _measures(part, (*place, name))


def _parts(value: Any) -> Iterable[tuple[Any, Any]]:
    if hasattr(value, "columns") or (isinstance(value, dict) and _is_record(value)):
        return list(value.items())
    if isinstance(value, dict):
        return [*(("key", key) for key in value), *((None, item) for item in value.values())]
    is_record = isinstance(value, tuple) and len(value) <= 3
    return enumerate(value) if is_record else ((None, item) for item in value)


def _is_record(value: dict[Any, Any]) -> bool:
    return len(value) <= _MAX_NAMED and all(isinstance(key, str) and key.isidentifier() for key in value)
