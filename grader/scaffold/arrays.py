"""The named kind that describes the arrays which one parameter had."""

from collections.abc import Iterator

import numpy as np

from grader.authoring.inputs.ranges import are_codes, span_of
from grader.data.values import is_array, is_table, leaves
from grader.scaffold import docstrings
from grader.scaffold.literals import literal, quoted
from grader.scaffold.samples import Sample
from grader.scaffold.shapes import Shapes

_FEW = 5  # numbers, whose range says little
_MANY = 12  # indices, among which a 0 would have shown


def array_kind(sample: Sample, shapes: Shapes) -> str:
    name, arguments = _kind_of_array(sample, shapes)
    first = sample.values[0]
    if is_table(first):
        arguments.append(
            "form=pd.Series" if first.name is None else f"form=lambda a: pd.Series(a, name={first.name!r})"
        )
    elif isinstance(first, list):
        arguments.append("form=list")
    elif is_array(first) and not isinstance(first, np.ndarray):
        gradient = ", requires_grad=True" if first.requires_grad else ""
        arguments.append(f"form=lambda a: torch.tensor(a, dtype={first.dtype}{gradient})")
    elif first.dtype.kind in "fiu" and (first.dtype not in (np.float64, np.int64) or name == "one_hot"):
        arguments.append(f"form=np.{first.dtype}")
    return f"{name}({', '.join([quoted(' '.join(sample.axes)), *arguments])})"


def _kind_of_array(sample: Sample, shapes: Shapes) -> tuple[str, list[str]]:
    arrays, numbers = sample.arrays, sample.numbers
    kind = arrays[0].dtype.kind if len({array.dtype.kind for array in arrays}) == 1 else "f"
    gaps = float(np.mean([leaf != leaf for leaf in leaves(arrays)]))
    if kind in "Ub":
        return "labels", [f"[{', '.join(map(literal, sorted(set(numbers))))}]"]
    if kind == "f" and set(numbers) in ({0}, {1}) and not docstrings.speaks_of_codes(sample.text):
        return "numbers", ["0.1", "1.5"]  # all zeros or all ones only stand in for data
    if set(numbers) == {1} and not docstrings.speaks_of_codes(sample.text):
        return "integers", ["1", "3"]
    is_coded = not gaps and sample.is_coded
    if sample.always("sums to 1", along_last_axis=True) and min(numbers) >= 0 and arrays[0].shape[-1] > 1:
        if is_coded and arrays[0].ndim > 1:
            return "one_hot", []
        if not is_coded:
            return "distributions", _zeros(numbers, at_least=0)
    if kind in "iu":
        return _kind_of_integers(sample, shapes)
    if is_coded and not sample.always("positive definite"):
        return "labels", [f"[{', '.join(map(literal, sorted(set(map(float, numbers)))))}]"]
    if numbers and min(numbers) >= 0:
        for axis in (0, None):
            if all(np.allclose(array.sum(axis), 1) for array in arrays):
                return "distributions", [f"axis={axis}", *_zeros(numbers, at_least=0)]
    if sample.always("positive definite") and sample.axes[-1] == sample.axes[-2]:
        scale = np.mean([np.diagonal(array, 0, -2, -1).mean() for array in arrays])
        return "covariances", [f"{scale:.2g}"]
    return "numbers", _arguments_of_numbers(sample, gaps)


def _arguments_of_numbers(sample: Sample, gaps: float) -> list[str]:
    arrays, numbers = sample.arrays, sample.numbers
    zeros = _zeros(numbers, at_least=0.1 if arrays[0].ndim == 1 else 0.2)
    low, high = span_of([number for number in numbers if number or not zeros] or [0.0])
    if low > high / 4 > 0 and len(set(numbers)) < _FEW:  # such as [3, 4] and [4, 3], which are much alike
        low = float(f"{high / 4:.2g}")
    arguments = [repr(float(low)), repr(float(high)), *_order(sample)]
    if sample.always("symmetric") and sample.axes[-1] == sample.axes[-2]:
        arguments.append("symmetric=True")
    diagonals = {item for array in arrays for item in (array.diagonal().tolist() if array.ndim == 2 else ())}
    if len(diagonals) == 1 and sample.axes[0] == sample.axes[1] and len(arrays[0]) > 1:
        arguments.append(f"diagonal={diagonals.pop()}")
        zeros = _zeros([x for a in arrays for x in a[~np.eye(len(a), dtype=bool)].tolist()], at_least=0.1)
    return [*arguments, *zeros, *([f"gaps={max(gaps, 0.1):.1g}"] if gaps else [])]


def _kind_of_integers(sample: Sample, shapes: Shapes) -> tuple[str, list[str]]:
    arrays, numbers = sample.arrays, sample.numbers
    counts = [int(array.max()) + 1 for array in arrays]
    is_distinct = all(len(np.unique(array)) == array.size > 2 for array in arrays)
    has_every_class = all(np.unique(array).tolist() == list(range(array.max() + 1)) for array in arrays)
    bound = _bound_of(sample, shapes, is_distinct) if min(numbers) >= 0 else None
    if set(numbers) == {0, 1} and not is_distinct:
        bound = None  # two classes stay two, even beside an axis that happens to be 2 long
    options = [*_order(sample), *(["distinct=True"] if is_distinct else [])]
    if has_every_class and not is_distinct and min(counts) > 1:
        if not bound:
            return "labels", [
                quoted(shapes.counting(counts, "classes").name) if len(set(counts)) > 1 else str(counts[0])
            ]
        if bound[1] == counts:
            return "labels", [quoted(bound[0])]
    if bound:
        first = 1 if min(numbers) > 0 and len(numbers) > _MANY else 0
        return "integers", [str(first), quoted(f"{bound[0]} - 1"), *options]
    are_always_alike = len({frozenset(array.ravel().tolist()) for array in arrays}) == 1
    if are_codes(numbers) and are_always_alike and len(set(numbers)) > 1:
        return "labels", [str(sorted(set(numbers)))]
    low, high = min(numbers), max(numbers)
    if low > 1 and high < 10 and len(set(numbers)) < _FEW:
        low = 1
    if is_distinct and high - low < max(array.size for array in arrays) + 3:
        high += 4
    return "integers", [str(low), str(high), *options]


def _bound_of(sample: Sample, shapes: Shapes, is_distinct: bool) -> tuple[str, list[int]] | None:
    """The axis or parameter that its numbers may index: in every call they are just below it."""
    bounds = {
        (shapes.axis_counted_by(each) or each).name: each.values
        for each in shapes.wholes
        if each.key == each.name
    }
    bounds |= {
        a.name: a.lengths
        for a in shapes.axes
        if (a.name not in sample.axes or is_distinct) and not a.name.isdigit()
    }
    gaps = {
        name: [int(bound - 1 - array.max()) for bound, array in zip(values, sample.arrays, strict=True)]
        for name, values in bounds.items()
    }
    near = [name for name, gap in gaps.items() if 0 <= min(gap) <= 1 and max(gap) <= 3]
    best = min(near, key=lambda name: sum(gaps[name]), default=None)
    return None if best is None else (best, bounds[best])


def _order(sample: Sample) -> list[str]:
    is_telling = any(array.shape[-1] > 2 and len(np.unique(array)) > 2 for array in sample.arrays)
    orders = [order for order in ("rising", "falling") if sample.always(order, along_last_axis=True)]
    return [f"order={quoted(order)}" for order in orders[:1] if is_telling and sample.arrays[0].ndim == 1]


def _zeros(numbers: list[float], at_least: float) -> list[str]:
    share = numbers.count(0) / max(len(numbers), 1)
    return [f"zeros={max(share, 0.1):.1g}"] if at_least < share < 1 else []


def coverage(sample: Sample) -> Iterator[str]:
    """No row or column is all zero or all missing, unless an example's is."""
    arrays = sample.arrays
    if arrays[0].dtype.kind == "U" or arrays[0].ndim > 2 or sample.always("sums to 1", along_last_axis=True):
        return
    has_gaps = any(np.isnan(array).any() for array in arrays)
    is_sparse = sample.numbers.count(0) > 0.3 * len(sample.numbers) and arrays[0].ndim == 2
    if has_gaps or is_sparse:
        source = f"np.isfinite({sample.key})" if has_gaps else f"np.not_equal({sample.key}, 0)"
        for axis in range(arrays[0].ndim):
            if all((np.isfinite(a) if has_gaps else a != 0).any(axis).all() for a in arrays):
                yield f"{source}.any({axis}).all()"
