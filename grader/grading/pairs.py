"""A student's answer beside the right one. A comparison raises if it is not for that kind of value."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.data.patterns import any_order
from grader.data.plain import Plain
from grader.sandbox.messages import Fault


class Pair(NamedTuple):
    """One case."""

    found: Plain
    right: Plain  # the solution's answer
    arguments: dict[str, Any]
    accepts: Callable[[Plain], bool]  # where there are ties, it also takes answers other than `right`


def numbers(found: Plain, right: Plain) -> Any:
    """Two rows: the numbers of two answers that are alike in all else."""
    return np.array([*_paired(found, right)], float).reshape(-1, 2).T


def _paired(found: Plain, right: Plain) -> Iterator[tuple[float, float]]:
    if isinstance(found, dict) and isinstance(right, dict) and found.keys() == right.keys():
        found, right = [found[key] for key in right], list(right.values())
    if isinstance(found, list) and isinstance(right, list):
        for one, other in zip(found, right, strict=True):
            yield from _paired(one, other)
    elif all(isinstance(value, int | float) and not isinstance(value, bool) for value in (found, right)):
        yield found, right
    elif found != right:
        raise ValueError


def _is_close(found: Any, right: Any) -> bool:
    """Near enough for a sentence that gives four digits, whatever the check's own tolerance is."""
    return np.allclose(
        found,
        right,
        rtol=1e-3,
        atol=min(1e-4, 1e-3 * np.nanmax(np.abs(right), initial=0) + 1e-9),
        equal_nan=True,
    )


def is_same(found: Plain, right: Plain) -> bool:
    return _is_close(*numbers(found, right))


def is_spoilt(spoil: Callable[[Any], Any], pair: Pair) -> bool:
    found, right = numbers(pair.found, pair.right)
    return _is_close(found, spoil(right))


def is_logarithm(pair: Pair) -> bool:
    found, right = numbers(pair.found, pair.right)
    return _is_close(np.exp(found), right)  # this way round, since the right value may have underflowed to 0


def is_offset(offset: float, pair: Pair) -> bool:
    found, right = numbers(pair.found, pair.right)
    return _is_close(found - right, offset)


def is_rounded(decimals: int, pair: Pair) -> bool:
    found, right = numbers(pair.found, pair.right)
    is_round = np.allclose(found, np.round(found, decimals), rtol=1e-12, atol=0)
    return is_round and np.allclose(found, right, rtol=0, atol=0.5001 * 10**-decimals)


def is_scaled(name: str, power: int, pair: Pair) -> bool:
    value = pair.arguments[name]
    count = value if isinstance(value, int) else len(value)
    return pair.accepts(pair.found) if count == 0 else is_spoilt(lambda right: right * count**power, pair)


def is_gathered(gather: Callable[..., Any], is_found_gathered: bool, pair: Pair) -> bool:
    whole, parts = (pair.found, pair.right) if is_found_gathered else (pair.right, pair.found)
    return isinstance(parts, list) and is_same(whole, float(gather(np.array(parts, float))))


def sequence(value: Plain) -> Any:
    if not isinstance(value, list | str):
        raise TypeError
    return value


def transposed(found: Plain) -> Plain:
    tables = found if np.ndim(found[0]) == 2 else [found]
    turned = [np.array(table, object).T.tolist() for table in tables]
    return turned if tables is found else turned[0]


def is_shuffled(pair: Pair) -> bool:
    return pair.accepts(pair.found) or any_order(list(sequence(pair.right))).accepts(
        list(sequence(pair.found))
    )


def _labels_in(pair: Pair) -> Iterator[Any]:
    """The sorted values of each argument that could hold the labels."""
    for value in pair.arguments.values():
        if isinstance(value, np.ndarray | list) and all(isinstance(x, int | str | np.integer) for x in value):
            yield np.unique(value)


def is_index(pair: Pair) -> bool:
    found = np.array(pair.found)
    fitting = (labels for labels in _labels_in(pair) if 0 <= found.min() <= found.max() < len(labels))
    return found.dtype.kind == "i" and any(pair.accepts(labels[found].tolist()) for labels in fitting)


def is_cut_short(pair: Pair) -> bool:
    labels = [label for labels in _labels_in(pair) for label in labels.tolist()]

    def whole(found: Plain, right: Plain) -> Plain:
        if isinstance(found, list):
            return [whole(*both) for both in zip(found, sequence(right), strict=True)]
        if not (isinstance(found, str) and found):
            return found
        return next((label for label in [right, *labels] if str(label).startswith(found)), found)

    return isinstance(pair.found, list) and pair.accepts(whole(pair.found, pair.right))


def is_text(pair: Pair) -> bool:
    return pair.accepts(pair.found) or (
        np.array(pair.found).dtype.kind == "U" and pair.accepts(np.array(pair.found).astype(float).tolist())
    )


def is_proportional(pair: Pair) -> bool:
    found = np.array(sequence(pair.found), float)
    return is_same((found / found.sum(axis=-1, keepdims=True)).tolist(), pair.right)


def has_broken_down(fault: Fault | None, answer: Plain) -> bool:
    """Whether its numbers have overflowed, or underflowed to 0."""
    if fault:
        return fault.type in ("ZeroDivisionError", "OverflowError", "FloatingPointError")
    return holds(
        lambda number: not math.isfinite(number) or 0 < abs(number) < 1e-300, answer
    ) or _has_zero_row(answer)


def _has_zero_row(value: Plain) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return bool(parts) and (
        all(type(part) is float and not part for part in parts) or any(map(_has_zero_row, parts))
    )


def has_fraction(value: Plain) -> bool:
    """Such a value is seldom hit by chance."""
    return holds(lambda number: math.isfinite(number) and not (2 * number).is_integer(), value)


def holds(test: Callable[[float], bool], value: Plain) -> bool:
    if isinstance(value, list | dict):
        return any(holds(test, part) for part in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and test(value)
