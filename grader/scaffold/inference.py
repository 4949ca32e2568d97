"""The source of `inputs(...)` that draws cases like some recorded calls, and keeps what those share."""

import itertools
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.authoring.inputs.axes import axis_lengths, infer_axes, rearranged
from grader.authoring.inputs.ranges import are_codes, span_of
from grader.data.values import is_array, is_table, leaves
from grader.data.wire import Case
from grader.scaffold import docstrings
from grader.scaffold.samples import Sample
from grader.scaffold.scripts import Script
from grader.scaffold.shapes import Shapes
from grader.scaffold.usage import Usage

_MANY_STEPS = 20  # a greater whole number is a limit on iterations, or a seed, and keeps its values
_STEPS = 8  # from here on, a whole number counts steps or items, and a few show most
_FEW = 5  # numbers, whose range says little
_MAX_ROWS = 24  # of an example that cases are drawn like


@dataclass
class Proposal:
    parameters: dict[str, str]  # the source of each one's kind
    seeds: list[dict[str, Any]] = field(default_factory=list)  # for `like`, which gives the others
    sizes: dict[str, Any] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)

    def source(self, seeds_name: str, edges: list[str], defaults: dict[str, Any]) -> str:
        lines = [f"like({seeds_name})"] if self.seeds else []
        lines += [f"{name}={kind}" for name, kind in self.parameters.items()]
        source = "inputs(\n" + "".join(f"    {line},\n" for line in lines) + ")"
        calls = {
            "sizes": [f"{axis}={span!r}" for axis, span in self.sizes.items()],
            "where": list(map(quoted, self.conditions)),
            "defaults": [f"{name}={literal(value)}" for name, value in defaults.items()],
        }
        source += "".join(f"\n.{name}({', '.join(parts)})" for name, parts in calls.items() if parts)
        return f"{source}\n.edges({', '.join(map(quoted, edges))})"


def block(code: str) -> str:
    """Lines of a probe, which may be indented."""
    is_simple = "\n" in code and "\\" not in code and '"""' not in code
    return f'"""\n{code}\n"""' if is_simple else quoted(code)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def literal(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return quoted(value) if isinstance(value, str) else repr(value)


class Inference:
    def __init__(self, samples: list[Sample], script: Script, text: str, usage: Usage) -> None:
        """`script` is that of one of the calls."""
        self.keys = keys = script.keys
        self.text, self.usage, self.has_literals = text, usage, script.has_literals
        self.samples = [each for each in samples if not (keys[each.key].formula or keys[each.key].is_seed)]
        self.parts = [part for sample in self.samples for part in sample.parts]

    def proposals(self) -> Iterator[Proposal]:
        """The most general first. A size in the probe's own lines leaves no size free."""
        if all(part.sort != "other" for part in self.parts):
            if not (self.has_literals or self.shapes().must_stay):
                yield self.named(are_sizes_free=True)
            yield self.named(are_sizes_free=False)
        if any(sample.sort not in ("nothing", "option", "real") for sample in self.samples):
            yield self.like_the_examples()

    def shapes(self) -> Shapes:
        arrays = [part for part in self.parts if part.sort == "array"]
        wholes = [part for part in self.parts if part.sort == "whole"]
        return Shapes(arrays, wholes, set(self.keys), self.text, self.usage)

    def named(self, *, are_sizes_free: bool) -> Proposal:
        shapes, kinds = self.shapes(), {}
        spans: dict[str, tuple[int, int]] = {}
        for part in shapes.wholes:
            axis = None if part.others else shapes.axis_counted_by(part)
            is_small = all(0 <= value <= _MANY_STEPS for value in part.values)
            if not (axis or are_sizes_free or part.others) and is_small and len(set(part.values)) > 1:
                axis = shapes.counting(part.values, part.name if part.name.isidentifier() else "count")
            if axis:
                kinds[part] = f"length({quoted(axis.name)})"
            elif not (are_sizes_free or part.others) and is_small:
                kinds[part] = literal(part.values[0])
            else:
                kinds[part], spans[part.key] = _whole(part)
        for part in self.parts:
            if part.sort != "whole":
                kinds[part] = _array(part, shapes) if part.sort == "array" else _single(part)
        axes = [axis for axis in shapes.axes if not axis.name.isdigit()]
        proposal = Proposal({})
        if are_sizes_free:
            spans |= {axis.name: axis.span for axis in axes}
            _make_room(spans, shapes)
            proposal.sizes = {
                a.name: spans[a.name] if len(set(spans[a.name])) > 1 else spans[a.name][0] for a in axes
            }
            proposal.conditions = shapes.conditions(spans)
        else:
            settings = list(dict.fromkeys(zip(*(axis.lengths for axis in axes), strict=True)))
            for at, axis in enumerate(axes):
                lengths = [int(setting[at]) for setting in settings]
                proposal.sizes[axis.name] = lengths if len(set(lengths)) > 1 else lengths[0]
        proposal.conditions += self.order_of_reals() + [c for each in shapes.arrays for c in _coverage(each)]
        singles_first = sorted(self.samples, key=lambda sample: sample.sort in ("array", "record"))
        proposal.parameters = {
            each.key: _assembled(each, kinds) for each in singles_first
        } | self.worked_out()
        return proposal

    def like_the_examples(self) -> Proposal:
        apart = [sample for sample in self.samples if sample.sort in ("nothing", "option", "real")]
        others = [sample for sample in self.samples if sample not in apart]
        cases = [Case({each.key: each.values[at] for each in others}) for at in range(len(others[0].values))]
        seeds = list({repr(dict(case)): dict(case) for case in _shortened(cases)}.values())
        parameters = {sample.key: _single(sample) for sample in apart} | self.worked_out()
        return Proposal(parameters, seeds, conditions=self.order_of_reals())

    def order_of_reals(self) -> list[str]:
        """Such as `low < high`, where their ranges alone would not keep it."""
        reals = [sample for sample in self.samples if sample.sort == "real"]
        return [
            f"{one.key} < {other.key}"
            for one, other in itertools.permutations(reals, 2)
            if one.name != other.name and all(a < b for a, b in zip(one.values, other.values, strict=True))
            if max(one.values) >= min(0.7 * min(other.values), min(other.values))
        ]

    def worked_out(self) -> dict[str, str]:
        """Seeds, and then each formula after those that it needs."""
        kinds = {name: "whole(0, 9999)" for name, key in self.keys.items() if key.is_seed}
        waiting = {name: key for name, key in self.keys.items() if key.formula}
        while waiting:
            name = next(name for name, key in waiting.items() if not set(key.needs) & set(waiting))
            key = waiting.pop(name)
            kinds[name] = f"lambda {', '.join(dict.fromkeys(key.needs))}: {key.formula}"
        return kinds


def _assembled(sample: Sample, kinds: dict[Sample, str]) -> str:
    if sample.sort != "record":
        return kinds[sample]
    fields = {step: _assembled(each, kinds) for step, each in sample.fields.items()}
    if isinstance(sample.values[0], dict):
        return "{" + ", ".join(f"{literal(step)}: {kind}" for step, kind in fields.items()) + "}"
    items = ", ".join(fields.values())
    return (
        f"[{items}]" if isinstance(sample.values[0], list) else f"({items}{',' if len(fields) == 1 else ''})"
    )


def _choice(values: list[Any]) -> str:
    options = list(dict.fromkeys(map(literal, values)))
    return options[0] if len(options) == 1 else f"choice({', '.join(options)})"


def _single(sample: Sample) -> str:
    if sample.sort != "real" or not all(map(math.isfinite, sample.values)):
        return _choice([*sample.values, *sample.options])
    values = [float(value) for value in sample.numbers if math.isfinite(value)]
    if not any(values):
        return "between(0.0, 0.5)"  # a lone 0 only stands in for a number
    low, high = span_of(values)
    if sample.is_averaged and 0 < low < high < 4 * low:
        low = float(f"{high / 4:.2g}")
    is_tolerance = max(map(abs, values)) <= 1e-3
    if low == high or is_tolerance or (len(values) > 2 and are_codes(values) and len(set(values)) > 1):
        return _choice(sample.numbers)
    return f"between({low!r}, {high!r})"


def _whole(sample: Sample) -> tuple[str, tuple[int, int]]:
    values = [int(value) for value in sample.numbers]
    low, high = min(values), max(values)
    if low == high and 3 <= high <= _MANY_STEPS:
        low = 2 if high >= _STEPS else high - 1
    if high - low < 2 or low > _MANY_STEPS or set(values) == {-1, 1}:
        return _choice([*values, low]), (low, high)
    return f"whole({low}, {high})", (low, high)


def _make_room(spans: dict[str, tuple[int, int]], shapes: Shapes) -> None:
    """A long axis is drawn shorter, but stays longer than a batch size that it exceeds in every call."""
    for axis, whole in itertools.product(shapes.axes, shapes.wholes):
        if (
            axis.name in spans
            and whole.key in spans
            and all(map(int.__le__, map(int, whole.values), axis.lengths))
        ):
            least, most = spans[axis.name]
            if most <= spans[whole.key][1] < max(axis.lengths):
                spans[axis.name] = least, min(max(axis.lengths), 2 * spans[whole.key][1] + 2)


def _array(sample: Sample, shapes: Shapes) -> str:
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
    return "numbers", [*arguments, *zeros, *([f"gaps={max(gaps, 0.1):.1g}"] if gaps else [])]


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
        return "integers", [
            str(min(min(numbers), 1) if len(numbers) > 12 else 0),
            quoted(f"{bound[0]} - 1"),
            *options,
        ]
    if are_codes(numbers) and len({frozenset(array.ravel().tolist()) for array in arrays}) == 1 < len(
        set(numbers)
    ):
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


def _coverage(sample: Sample) -> Iterator[str]:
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


def _shortened(cases: list[Case]) -> Iterator[Case]:
    """A long table gives three short ones. Its rows keep their order, and a time series has no holes."""
    axes = {name: names.partition(" ")[0] for name, names in infer_axes(cases).items()}
    rng = np.random.default_rng(0)
    for case in cases:
        tables = {name: axis for name, axis in axes.items() if not isinstance(case[name], str | dict)}
        long = {axis: length for axis, length in axis_lengths(case, tables).items() if length > 2 * _MAX_ROWS}
        is_timed = "Timestamp" in repr(
            [[v.index[:1].tolist(), v.values[:1].tolist()] for v in dict.values(case) if is_table(v)]
        )
        for _ in range(3 if long else 1):
            shorter = case
            for axis, length in long.items():
                start = int(rng.integers(length - _MAX_ROWS))
                kept = (
                    range(start, start + _MAX_ROWS)
                    if is_timed
                    else np.sort(rng.permutation(length)[:_MAX_ROWS])
                )
                shorter = rearranged(shorter, tables, axis, lambda _, kept=kept: list(map(int, kept)))  # type: ignore[misc]
            yield shorter
