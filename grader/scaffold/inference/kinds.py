"""The named kind, as source, that describes the values which one parameter had."""

import math
from typing import Any

import numpy as np

from grader.authoring.inputs.ranges import TINY, are_codes, span_of
from grader.data.values import leaves
from grader.scaffold import docstrings
from grader.scaffold.checks_file import literal, literal_list, quoted
from grader.scaffold.inference.samples import Sample
from grader.scaffold.inference.sizes import Sizes, Span

MANY_STEPS = 20  # a greater whole number is a limit on iterations, or a seed, and keeps its values
_STEPS = 8  # from here on, a whole number counts steps or items, and a few show most
_FEW = 5  # numbers, whose range says little
_MANY = 12  # indices, among which a 0 would have shown

KindCall = tuple[str, list[str]]  # its name, and its arguments after the axes


def single_kind(sample: Sample) -> str:
    """Of a real number, an option or None."""
    if sample.sort != "real" or not all(map(math.isfinite, sample.values)):
        return _choice([*sample.values, *sample.options])
    values = [float(value) for value in sample.numbers if math.isfinite(value)]
    if not any(values):
        return "between(0.0, 0.5)"  # a lone 0 only stands in for a number
    low, high = span_of(values)
    if sample.is_averaged and low < high:
        low = _lowered(low, high)
    is_tolerance = max(map(abs, values)) <= TINY
    is_code = len(values) > 2 and len(set(values)) > 1 and are_codes(values)
    if low == high or is_tolerance or is_code:
        return _choice(sample.numbers)
    return f"between({low!r}, {high!r})"


def whole_kind(sample: Sample) -> tuple[str, Span]:
    values = [int(value) for value in sample.numbers]
    low, high = min(values), max(values)
    if low == high and 3 <= high <= MANY_STEPS:
        low = 2 if high >= _STEPS else high - 1
    if high - low < 2 or low > MANY_STEPS or set(values) == {-1, 1}:
        return _choice([*values, low]), (low, high)
    return f"whole({low}, {high})", (low, high)


def array_kind(sample: Sample, sizes: Sizes) -> str:
    name, arguments = _contents(sample, sizes)
    first = sample.values[0]
    if isinstance(first, list):
        arguments.append("form=list")
    elif not isinstance(first, np.ndarray):
        gradient = ", requires_grad=True" if first.requires_grad else ""
        arguments.append(f"form=lambda a: torch.tensor(a, dtype={first.dtype}{gradient})")
    elif first.dtype.kind in "fiu" and (first.dtype not in (np.float64, np.int64) or name == "one_hot"):
        arguments.append(f"form=np.{first.dtype}")
    axes = quoted(" ".join(sizes.axes_of[sample]))
    return f"{name}({', '.join([axes, *arguments])})"


def conditions_on_gaps(sample: Sample) -> list[str]:
    """No row or column is all zero or all missing, unless an example's is."""
    if sample.ndim > 2 or sample.always_in_rows("sums to 1"):
        return []
    if any(np.isnan(array).any() for array in sample.arrays):
        source, filled = f"np.isfinite({sample.key})", [np.isfinite(array) for array in sample.arrays]
    elif sample.ndim == 2 and sample.numbers.count(0) > 0.3 * len(sample.numbers):
        source, filled = f"np.not_equal({sample.key}, 0)", [array != 0 for array in sample.arrays]
    else:
        return []
    axes = [axis for axis in range(sample.ndim) if all(each.any(axis).all() for each in filled)]
    return [f"{source}.any({axis}).all()" for axis in axes]


def _contents(sample: Sample, sizes: Sizes) -> KindCall:
    arrays, numbers, axes = sample.arrays, sample.numbers, sizes.axes_of[sample]
    dtypes = {array.dtype.kind for array in arrays}
    are_whole = dtypes in ({"i"}, {"u"})
    gaps = float(np.mean([leaf != leaf for leaf in leaves(arrays)]))
    is_coded = sample.is_coded and not gaps
    is_square = len(axes) > 1 and axes[-1] == axes[-2]
    if dtypes == {"b"}:
        return "labels", [literal_list(sorted(set(numbers)))]
    if not docstrings.speaks_of_codes(sample.text):  # all zeros or all ones only stand in for data
        if are_whole and set(numbers) == {1}:
            return "integers", ["1", "3"]
        if not are_whole and set(numbers) in ({0}, {1}):
            return "numbers", ["0.1", "1.5"]
    if sample.always_in_rows("sums to 1") and min(numbers) >= 0 and arrays[0].shape[-1] > 1:
        if not is_coded:
            return "distributions", _zeros(numbers, at_least=0)
        if sample.ndim > 1:
            return "one_hot", []
    if are_whole:
        return _integers(sample, sizes)
    if is_coded and not sample.always("positive definite"):
        return "labels", [literal_list(sorted(set(map(float, numbers))))]
    if numbers and min(numbers) >= 0:
        for axis in (0, None):
            if all(np.allclose(array.sum(axis), 1) for array in arrays):
                return "distributions", [f"axis={axis}", *_zeros(numbers, at_least=0)]
    if is_square and sample.always("positive definite"):
        scale = np.mean([np.diagonal(array, 0, -2, -1).mean() for array in arrays])
        return "covariances", [f"{scale:.2g}"]
    return _reals(sample, gaps, is_square=is_square)


def _reals(sample: Sample, gaps: float, *, is_square: bool) -> KindCall:
    arrays, numbers = sample.arrays, sample.numbers
    zeros = _zeros(numbers, at_least=0.1 if sample.ndim == 1 else 0.2)
    low, high = span_of([number for number in numbers if number or not zeros] or [0.0])
    if len(set(numbers)) < _FEW:  # such as [3, 4] and [4, 3], which are much alike
        low = _lowered(low, high)
    arguments = [repr(float(low)), repr(float(high)), *_order(sample)]
    if is_square and sample.always("symmetric"):
        arguments.append("symmetric=True")
    if is_square and sample.ndim == 2 and len(arrays[0]) > 1:
        diagonal = {item for array in arrays for item in array.diagonal().tolist()}
        if len(diagonal) == 1:
            arguments.append(f"diagonal={diagonal.pop()}")
            others = [item for array in arrays for item in array[~np.eye(len(array), dtype=bool)].tolist()]
            zeros = _zeros(others, at_least=0.1)
    arguments += zeros
    if gaps:
        arguments.append(f"gaps={max(gaps, 0.1):.1g}")
    return "numbers", arguments


def _integers(sample: Sample, sizes: Sizes) -> KindCall:
    arrays, numbers = sample.arrays, sample.numbers
    is_distinct = all(len(np.unique(array)) == array.size > 2 for array in arrays)
    options = _order(sample)
    if is_distinct:
        options.append("distinct=True")
    # Two classes stay two, even beside an axis that happens to be 2 long.
    may_index = min(numbers) >= 0 and (set(numbers) != {0, 1} or is_distinct)
    bound, bounds = _bound_of(sample, sizes, is_distinct) if may_index else ("", [])

    counts = [int(array.max()) + 1 for array in arrays]
    has_every_class = all(np.unique(array).tolist() == list(range(array.max() + 1)) for array in arrays)
    if has_every_class and not is_distinct and min(counts) > 1:
        if bounds == counts:
            return "labels", [quoted(bound)]
        if not bound and len(set(counts)) == 1:
            return "labels", [str(counts[0])]
        if not bound:
            return "labels", [quoted(sizes.counting_axis(counts, "classes").name)]
    if bound:
        first = 1 if min(numbers) > 0 and len(numbers) > _MANY else 0
        return "integers", [str(first), quoted(f"{bound} - 1"), *options]
    are_always_alike = len({frozenset(array.ravel().tolist()) for array in arrays}) == 1
    if are_codes(numbers) and are_always_alike and len(set(numbers)) > 1:
        return "labels", [literal_list(sorted(set(numbers)))]
    low, high = min(numbers), max(numbers)
    if low > 1 and high < 10 and len(set(numbers)) < _FEW:
        low = 1
    if is_distinct and high - low < max(array.size for array in arrays) + 3:
        high += 4  # room for the longer arrays that will be drawn
    return "integers", [str(low), str(high), *options]


def _bound_of(sample: Sample, sizes: Sizes, is_distinct: bool) -> tuple[str, list[int]]:
    """The axis or parameter that its numbers stay just below, as indices do, and its value in each call."""
    bounds = {}
    for whole in sizes.wholes:
        if whole.key == whole.name:
            bounds[(sizes.axis_counted_by(whole) or whole).name] = whole.values
    for axis in sizes.named_axes:
        if is_distinct or axis.name not in sizes.axes_of[sample]:
            bounds[axis.name] = axis.lengths
    spare = {
        name: [int(bound - 1 - array.max()) for bound, array in zip(values, sample.arrays, strict=True)]
        for name, values in bounds.items()
    }
    near = [name for name in spare if 0 <= min(spare[name]) <= 1 and max(spare[name]) <= 3]
    if not near:
        return "", []
    best = min(near, key=lambda name: sum(spare[name]))
    return best, bounds[best]


def _order(sample: Sample) -> list[str]:
    """Two values are in one order or the other by chance."""
    if sample.ndim == 1 and any(len(np.unique(array)) > 2 for array in sample.arrays):
        for order in ("rising", "falling"):
            if sample.always_in_rows(order):
                return [f"order={quoted(order)}"]
    return []


def _zeros(numbers: list[float], at_least: float) -> list[str]:
    share = numbers.count(0) / max(len(numbers), 1)
    return [f"zeros={max(share, 0.1):.1g}"] if at_least < share < 1 else []


def _lowered(low: float, high: float) -> float:
    """The low end of a narrow range of positive numbers, moved so that drawn values differ clearly."""
    return float(f"{high / 4:.2g}") if 0 < high / 4 < low else low


def _choice(values: list[Any]) -> str:
    options = list(dict.fromkeys(map(literal, values)))
    return options[0] if len(options) == 1 else f"choice({', '.join(options)})"
