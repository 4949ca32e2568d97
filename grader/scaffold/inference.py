"""The source of `inputs(...)` that draws cases like some recorded calls, and keeps what those share."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.authoring.inputs.axes import axis_lengths, infer_axes, rearranged
from grader.authoring.inputs.ranges import are_codes, span_of
from grader.data.values import is_table
from grader.data.wire import Case
from grader.scaffold.arrays import array_kind, coverage
from grader.scaffold.literals import literal, quoted
from grader.scaffold.samples import Sample
from grader.scaffold.scripts import Script
from grader.scaffold.shapes import Shapes
from grader.scaffold.usage import Usage

_MANY_STEPS = 20  # a greater whole number is a limit on iterations, or a seed, and keeps its values
_STEPS = 8  # from here on, a whole number counts steps or items, and a few show most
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
                kinds[part] = array_kind(part, shapes) if part.sort == "array" else _single(part)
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
        proposal.conditions += self.order_of_reals() + [c for each in shapes.arrays for c in coverage(each)]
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
        is_within = all(value <= length for value, length in zip(whole.values, axis.lengths, strict=True))
        if is_within and axis.name in spans and whole.key in spans:
            least, most = spans[axis.name]
            if most <= spans[whole.key][1] < max(axis.lengths):
                spans[axis.name] = least, min(max(axis.lengths), 2 * spans[whole.key][1] + 2)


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
