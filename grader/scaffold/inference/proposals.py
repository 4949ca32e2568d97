"""Descriptions of the inputs that keep what some example calls share, as the source of `inputs(...)`."""

import graphlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.authoring.inputs.axes import axis_lengths, infer_axes, rearranged
from grader.data.values import is_table
from grader.data.wire import Case
from grader.scaffold import docstrings
from grader.scaffold.checks_file import literal, quoted
from grader.scaffold.forms import CallForm
from grader.scaffold.inference.kinds import (
    MANY_STEPS,
    array_kind,
    conditions_on_gaps,
    single_kind,
    whole_kind,
)
from grader.scaffold.inference.samples import Sample
from grader.scaffold.inference.sizes import Sizes, Span

_SINGLE_SORTS = ("nothing", "option", "real")  # which no other argument's size depends on
_SHORT = 24  # rows of a long example that cases are drawn like


@dataclass
class Proposal:
    parameters: dict[str, str]  # the source of each one's kind
    seeds: list[dict[str, Any]] = field(default_factory=list)  # for `like`, which gives the others
    sizes: dict[str, Any] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)

    def source(self, seeds_name: str, edges: list[str], defaults: dict[str, Any]) -> str:
        arguments = [f"like({seeds_name})"] if self.seeds else []
        arguments += [f"{name}={kind}" for name, kind in self.parameters.items()]
        lines = ["inputs(", *(f"    {argument}," for argument in arguments), ")"]
        calls = {
            "sizes": [f"{axis}={span!r}" for axis, span in self.sizes.items()],
            "where": list(map(quoted, self.conditions)),
            "defaults": [f"{name}={literal(value)}" for name, value in defaults.items()],
        }
        lines += [f".{name}({', '.join(parts)})" for name, parts in calls.items() if parts]
        lines.append(f".edges({', '.join(map(quoted, edges))})")
        return "\n".join(lines)


def propose(form: CallForm, samples: list[Sample]) -> Iterator[Proposal]:
    """Named kinds of any size, then named kinds of the examples' sizes, then changed examples."""
    keys = form.first.keys
    parts = [part for sample in samples for part in sample.parts]
    texts = [form.docstring, *(form.code.docstring(key.call.target) for key in keys.values())]
    text = "\n".join(dict.fromkeys(texts))
    if all(part.sort != "other" for part in parts):
        sizes = Sizes(parts, keys, text, form.usage)
        if not (sizes.must_stay or form.first.fixed.may_fix_sizes):
            yield _of_any_size(form, samples, sizes)
        yield _of_the_examples_sizes(form, samples, Sizes(parts, keys, text, form.usage))
    if any(sample.sort not in _SINGLE_SORTS for sample in samples):
        yield _like_the_examples(form, samples)


def _of_any_size(form: CallForm, samples: list[Sample], sizes: Sizes) -> Proposal:
    wholes = {}
    spans: dict[str, Span] = {}
    for whole in sizes.wholes:
        axis = None if whole.others else sizes.axis_counted_by(whole)
        if axis:
            wholes[whole] = f"length({quoted(axis.name)})"
        else:
            wholes[whole], spans[whole.key] = whole_kind(whole)
    proposal = _with_named_kinds(form, samples, sizes, wholes)
    for axis in sizes.named_axes:
        least, most = spans[axis.name] = axis.span
        proposal.sizes[axis.name] = (least, most) if least < most else least
    proposal.conditions = sizes.conditions(spans) + proposal.conditions
    return proposal


def _of_the_examples_sizes(form: CallForm, samples: list[Sample], sizes: Sizes) -> Proposal:
    """A small whole number, such as a stride, stays with the sizes that it came with."""
    wholes = {}
    for whole in sizes.wholes:
        axis = sizes.axis_counted_by(whole)
        is_small = all(0 <= value <= MANY_STEPS for value in whole.values)
        if whole.others or not (axis or is_small):
            wholes[whole], _ = whole_kind(whole)
        elif axis or len(set(whole.values)) > 1:
            axis = axis or sizes.counting_axis(
                whole.values, whole.name if whole.name.isidentifier() else "count"
            )
            wholes[whole] = f"length({quoted(axis.name)})"
        else:
            wholes[whole] = literal(whole.values[0])
    proposal = _with_named_kinds(form, samples, sizes, wholes)
    proposal.sizes |= sizes.as_in_the_calls()
    return proposal


def _with_named_kinds(
    form: CallForm, samples: list[Sample], sizes: Sizes, wholes: dict[Sample, str]
) -> Proposal:
    def kind_of(sample: Sample) -> str:
        if sample.sort == "whole":
            return wholes[sample]
        if sample.sort == "array":
            return array_kind(sample, sizes)
        if sample.sort == "record":
            return _record(sample, {step: kind_of(each) for step, each in sample.fields.items()})
        return single_kind(sample)

    # An array's bounds may name a whole number, which must then be drawn before it.
    singles_first = sorted(samples, key=lambda sample: sample.sort in ("array", "record"))
    parameters = {sample.key: kind_of(sample) for sample in singles_first} | _worked_out(form)
    conditions = _orders(samples)
    for sample in sizes.arrays:
        conditions += conditions_on_gaps(sample)
    return Proposal(parameters, conditions=conditions)


def _record(sample: Sample, kinds: dict[Any, str]) -> str:
    if isinstance(sample.values[0], dict):
        return "{" + ", ".join(f"{literal(step)}: {kind}" for step, kind in kinds.items()) + "}"
    items = ", ".join(kinds.values())
    if isinstance(sample.values[0], list):
        return f"[{items}]"
    return f"({items},)" if len(kinds) == 1 else f"({items})"


def _like_the_examples(form: CallForm, samples: list[Sample]) -> Proposal:
    together = [sample for sample in samples if sample.sort not in _SINGLE_SORTS]
    cases = [Case({each.key: each.values[at] for each in together}) for at in range(len(form.examples))]
    seeds = {repr(dict(case)): dict(case) for case in _shortened(cases)}
    apart = {sample.key: single_kind(sample) for sample in samples if sample not in together}
    return Proposal(apart | _worked_out(form), list(seeds.values()), conditions=_orders(samples))


def _orders(samples: list[Sample]) -> list[str]:
    """Such as `low < high`, where their ranges alone would not keep it."""
    conditions = []
    for one, other in itertools.permutations([each for each in samples if each.sort == "real"], 2):
        is_below = one.name != other.name and all(
            a < b for a, b in zip(one.values, other.values, strict=True)
        )
        least = min(other.values)
        if is_below and max(one.values) >= min(least, 0.7 * least):  # as far as `span_of` may reach
            conditions.append(f"{one.key} < {other.key}")
    # One array often stays below another by chance, so the docstring has to say so too.
    for one, other in itertools.permutations([each for each in samples if each.sort == "array"], 2):
        both = zip(one.arrays, other.arrays, strict=True)
        is_below = all(a.shape == b.shape and (a <= b).all() for a, b in both)
        if is_below and docstrings.orders(one.name, other.name, one.text):
            conditions.append(f"np.less_equal({one.key}, {other.key}).all()")
    return conditions


def _worked_out(form: CallForm) -> dict[str, str]:
    """Seeds, and then each formula after those that it needs."""
    keys = form.first.keys
    kinds = {name: "whole(0, 9999)" for name, key in keys.items() if key.is_seed}
    needs = {name: key.needs for name, key in keys.items() if key.formula}
    for name in graphlib.TopologicalSorter(needs).static_order():
        if name in needs:
            kinds[name] = f"lambda {', '.join(dict.fromkeys(needs[name]))}: {keys[name].formula}"
    return kinds


def _shortened(cases: list[Case]) -> Iterator[Case]:
    """A long table gives three short ones. Its rows keep their order, and a time series has no holes."""
    first_axes = {name: names.partition(" ")[0] for name, names in infer_axes(cases).items()}
    rng = np.random.default_rng(0)
    for case in cases:
        axes = {name: axis for name, axis in first_axes.items() if not isinstance(case[name], str | dict)}
        long = {axis: length for axis, length in axis_lengths(case, axes).items() if length > 2 * _SHORT}
        is_timed = any(map(_is_time_series, dict.values(case)))
        for _ in range(3 if long else 1):
            shorter = case
            for axis, length in long.items():
                if is_timed:
                    kept = rng.integers(length - _SHORT) + np.arange(_SHORT)
                else:
                    kept = np.sort(rng.permutation(length)[:_SHORT])
                shorter = rearranged(shorter, axes, axis, kept.tolist())
            yield shorter


def _is_time_series(value: Any) -> bool:
    if not is_table(value):
        return False
    dtypes = value.dtypes if value.ndim == 2 else [value.dtype]
    return any(dtype.kind == "M" for dtype in [value.index.dtype, *dtypes])
