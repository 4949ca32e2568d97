"""The values that one parameter had in the example calls, and what sort of input they are."""

import functools
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from grader.authoring.inputs.facts import Fact, facts_of
from grader.authoring.inputs.ranges import are_codes
from grader.data import wire
from grader.data.patterns import same_as
from grader.data.values import is_array, is_real, items_of, leaves
from grader.scaffold import docstrings
from grader.scaffold.forms import CallForm, fields_of, sort_of
from grader.scaffold.parameters import options_of

# No named kind describes the "other" sort, such as text, graphs and tables.
Sort = Literal["nothing", "option", "whole", "real", "array", "record", "other"]
# Enough matrices of a stack, and rows of an array, to show what holds of all.
_MAX_MATRICES, _MAX_ROWS = 40, 20
_FEW_ROWS = 4  # among so few, one column may stay below another by chance


@dataclass(eq=False)
class Sample:
    key: str  # the expression that gives it, such as `params["W"]`
    name: str  # by which a docstring knows it
    values: list[Any]
    text: str = ""  # the docstrings that may speak of it
    options: list[Any] = field(default_factory=list)  # if it is one of a few words: all of them
    others: list[Any] = field(default_factory=list)  # its values in the other steps that call the same method
    is_averaged: bool = False  # only large differences show in its task's answers
    is_measured: bool = False  # its whole numbers stand for real ones

    @functools.cached_property
    def sort(self) -> Sort:
        values = self.values
        if all(value is None for value in values):
            return "nothing"
        if self.options or all(isinstance(value, bool | np.bool_) for value in values):
            return "option"
        if all(isinstance(value, int | np.integer) for value in values):
            return "whole"
        if all(map(is_real, values)):
            return "real"
        if self.fields:
            return "record"
        if all(map(_is_array_of_numbers, values)) and not _has_structure(self):
            return "array"
        return "other"

    @functools.cached_property
    def fields(self) -> "dict[Any, Sample]":
        """Those of a record of arrays, if every value has the same."""
        steps = {tuple(fields_of(value)) for value in self.values}
        if len(steps) > 1:
            return {}
        return {
            step: Sample(f"{self.key}[{step!r}]", str(step), [each[step] for each in self.values], self.text)
            for step in steps.pop()
        }

    @property
    def parts(self) -> "list[Sample]":
        """Itself, or all that its fields hold."""
        return [part for each in self.fields.values() for part in each.parts] or [self]

    @functools.cached_property
    def arrays(self) -> list[Any]:
        return [np.array(items_of(value)) for value in self.values]

    @property
    def ndim(self) -> int:
        return int(self.arrays[0].ndim)

    @functools.cached_property
    def numbers(self) -> list[Any]:
        """All that it ever held, but for NaN."""
        return [leaf for leaf in leaves([*self.values, *self.others]) if leaf == leaf]

    @functools.cached_property
    def shape_in_docstring(self) -> list[str]:
        shape = docstrings.shape_of(self.name, self.text)
        return shape if len(shape) == self.ndim else []

    @property
    def is_coded(self) -> bool:
        return bool(self.numbers) and not self.is_measured and are_codes(self.numbers)

    def always(self, *fact: Any) -> bool:
        """Whether this is true of each vector, or of each matrix in each array."""
        return fact in self.facts

    def always_in_rows(self, *fact: Any) -> bool:
        return fact in self._facts_of_rows

    @functools.cached_property
    def facts(self) -> set[Fact]:
        wholes = self.arrays
        if self.ndim > 1:
            wholes = [matrix for array in wholes for matrix in array.reshape(-1, *array.shape[-2:])]
        return set.intersection(*(set(facts_of(each, each.tolist())) for each in wholes[:_MAX_MATRICES]))

    @functools.cached_property
    def _facts_of_rows(self) -> set[Fact]:
        rows = [
            row for array in self.arrays for row in array.reshape(-1, array.shape[-1])[:_MAX_ROWS].tolist()
        ]
        return set.intersection(*(set(facts_of(row, row)) for row in rows))


def samples_of(form: CallForm, *, is_averaged: bool) -> list[Sample]:
    """One for each key that is to be drawn, unlike a seed or what a formula gives."""
    code, samples = form.code, []
    for name, key in form.first.keys.items():
        if key.formula or key.is_seed:
            continue
        values = [example.keys[name].value for example in form.examples]
        text = "\n".join([code.docstring(key.call.target), form.docstring, code.module_docstring])
        options = options_of(code, key.call, key.parameter, values)
        sample = Sample(name, key.parameter, values, text, options, _in_other_steps(form, name), is_averaged)
        if _stands_for_reals(sample, form):
            sample = replace(sample, values=[value.astype(float) for value in values], is_measured=True)
        samples.append(sample)
    return samples


def _in_other_steps(form: CallForm, name: str) -> list[Any]:
    key, values = form.first.keys[name], []
    for example in form.examples:
        for other_name, other in example.keys.items():
            is_same_parameter = (other.call.target, other.parameter) == (key.call.target, key.parameter)
            if other_name != name and is_same_parameter and sort_of(other.value) == sort_of(key.value):
                values.append(other.value)
    return values


def _stands_for_reals(sample: Sample, form: CallForm) -> bool:
    """A matrix of whole numbers that the solution treats as measurements.

    Drawn as whole numbers, its rows would tie and lie on boundaries, where rounding decides.
    """
    if not all(type(x) is np.ndarray and x.ndim == 2 and x.dtype.kind == "i" for x in sample.values):
        return False
    if len(set(sample.numbers)) < 3 or docstrings.speaks_of_integers(sample.text):
        return False
    if sample.key not in form.first.case:  # only a formula gets it
        return False
    for example, value, answer in zip(form.examples, sample.values, form.answers, strict=True):
        moved = value + np.random.default_rng(0).uniform(-1e-7, 1e-7, value.shape)
        outcome = form.probe.ask(wire.encode_case(example.case | {sample.key: moved}))
        if outcome.fault or not same_as(answer).accepts(wire.decode_answer(outcome.answer)):
            return False
    return True


def _is_array_of_numbers(value: Any) -> bool:
    """A nested list of whole numbers may be a grid or a graph, and a tuple may be a shape or a place."""
    items = items_of(value)
    if not items:
        return False
    if is_array(value):
        singles = list(leaves(items))
        are_numbers = all(isinstance(single, int | float) for single in singles)
        return bool(singles) and are_numbers and "object" not in str(value.dtype)
    if type(value) is not list:
        return False
    if all(type(row) is list and row for row in items) and len(set(map(len, items))) == 1:
        return all(isinstance(item, float) for row in items for item in row)
    return all(isinstance(item, int | float) for item in items)


def _has_structure(sample: Sample) -> bool:
    """Of a sort that no named kind keeps, and that `like` does."""
    if any(np.isinf(array).any() for array in sample.arrays):
        return True
    is_coded = sample.is_coded
    if not is_coded and (sample.always_in_rows("length 1") or sample.always_in_rows("logarithms of shares")):
        return True
    if sample.ndim == 1:  # perhaps the corners of a box
        are_corners = sample.always("item below", 0, 2) and sample.always("item below", 1, 3)
        return are_corners and not is_coded and all(len(array) == 4 for array in sample.arrays)
    if sample.ndim > 2 or len(sample.arrays[0]) < 2:
        return False
    is_triangular = sample.always("lower triangular") or sample.always("upper triangular")
    is_maze = any(fact[0] in ("walls", "landmarks") for fact in sample.facts)
    if is_maze or (is_triangular and not sample.always("positive definite")):
        return True
    if sample.always("symmetric") and len(set(sample.numbers)) > 1:  # perhaps a graph
        return is_coded or sample.arrays[0].dtype.kind != "f"
    return not is_coded and _has_special_columns(sample)


def _has_special_columns(sample: Sample) -> bool:
    """Such as a column of ones, codes beside measurements, or the corners of boxes."""
    if all(len(array) > 2 and (array == array[0]).all(axis=0).any() for array in sample.arrays):
        return True
    shape = sample.shape_in_docstring
    has_any_width = len({array.shape[1] for array in sample.arrays}) > 1 or (
        shape and not shape[-1].isdigit()
    )
    if has_any_width or sample.always_in_rows("sums to 1"):
        return False
    columns = np.concatenate(sample.arrays).T.tolist()
    has_enough_rows = len(columns[0]) > _FEW_ROWS
    if has_enough_rows and len(set(map(are_codes, columns))) > 1:
        return True
    if len(columns) == 2:  # intervals
        return sample.always("column at most", 0, 1) and (has_enough_rows or bool(shape))
    return (
        len(columns) == 4 and sample.always("column at most", 0, 2) and sample.always("column at most", 1, 3)
    )
