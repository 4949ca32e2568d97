"""The values that one parameter had in the example calls, and what sort of input they are."""

import functools
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from grader.authoring.inputs.facts import facts_of
from grader.authoring.inputs.ranges import are_codes
from grader.data.values import is_array, is_number, is_table, items_of, leaves
from grader.scaffold import docstrings

Sort = Literal["nothing", "option", "whole", "real", "array", "record", "other"]
_MAX_FIELDS = 12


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
    axes: list[str] = field(default_factory=list)

    @functools.cached_property
    def sort(self) -> Sort:
        values = self.values
        if all(value is None for value in values):
            return "nothing"
        if self.options or all(isinstance(value, bool | np.bool_) for value in values):
            return "option"
        if all(map(is_number, values)):
            return "whole" if all(isinstance(value, int | np.integer) for value in values) else "real"
        if self.fields:
            return "record"
        return "array" if all(map(_is_plain_array, values)) and not self.has_structure else "other"

    @functools.cached_property
    def fields(self) -> "dict[Any, Sample]":
        """Of a dict, tuple or list that holds arrays, such as a network's weights."""
        if not all(map(holds_arrays, self.values)) or len({tuple(_steps(each)) for each in self.values}) > 1:
            return {}
        return {
            step: Sample(f"{self.key}[{step!r}]", str(step), [each[step] for each in self.values], self.text)
            for step in _steps(self.values[0])
        }

    @property
    def parts(self) -> "list[Sample]":
        """Itself, or all that its fields hold."""
        return [part for each in self.fields.values() for part in each.parts] or [self]

    @functools.cached_property
    def arrays(self) -> list[Any]:
        return [np.array(items_of(value)) for value in self.values]

    @functools.cached_property
    def numbers(self) -> list[Any]:
        """All that it ever held, but for gaps."""
        return [leaf for leaf in leaves([*self.values, *self.others]) if leaf == leaf]

    @functools.cached_property
    def shape_in_docstring(self) -> list[str]:
        shape = docstrings.shape_of(self.name, self.text)
        return shape if len(shape) == self.arrays[0].ndim else []

    @property
    def is_coded(self) -> bool:
        return bool(self.numbers) and not self.is_measured and are_codes(self.numbers)

    def always(self, *fact: Any, along_last_axis: bool = False) -> bool:
        return fact in (self.facts_of_rows if along_last_axis else self.facts)

    @functools.cached_property
    def facts(self) -> set[Any]:
        """Of each array, or of each matrix in it."""
        wholes = [each for a in self.arrays for each in (a.reshape(-1, *a.shape[-2:]) if a.ndim > 1 else [a])]
        return set.intersection(*(set(facts_of(each, each.tolist())) for each in wholes[:40]))

    @functools.cached_property
    def facts_of_rows(self) -> set[Any]:
        rows = [row for array in self.arrays for row in array.reshape(-1, array.shape[-1])[:20].tolist()]
        return set.intersection(*(set(facts_of(row, row)) for row in rows))

    @property
    def has_structure(self) -> bool:
        """Of a sort that no named kind keeps."""
        arrays = self.arrays
        if arrays[0].dtype.kind in "UO":
            return len({frozenset(array.ravel().tolist()) for array in arrays}) > 1 or self.always(
                "no repeats"
            )
        if any(np.isinf(array).any() for array in arrays):
            return True
        is_coded = self.is_coded
        if not is_coded and any(
            self.always(f, along_last_axis=True) for f in ("length 1", "logarithms of shares")
        ):
            return True
        if arrays[0].ndim == 1 and self.always("item below", 0, 2) and self.always("item below", 1, 3):
            return all(len(array) == 4 for array in arrays) and not is_coded  # perhaps the corners of a box
        if arrays[0].ndim != 2 or len(arrays[0]) < 2:
            return False
        is_triangular = self.always("lower triangular") or self.always("upper triangular")
        if is_triangular and not self.always("positive definite"):
            return True
        if any(fact[0] in ("walls", "landmarks") for fact in self.facts):
            return True
        if self.always("symmetric") and len(set(self.numbers)) > 1:
            return is_coded or arrays[0].dtype.kind != "f"
        return not is_coded and self.has_special_columns

    @property
    def has_special_columns(self) -> bool:
        """Such as a column of ones, codes beside measurements, or the corners of boxes."""
        if all(len(array) > 2 and (array == array[0]).all(axis=0).any() for array in self.arrays):
            return True
        widths = {array.shape[1] for array in self.arrays}
        last = self.shape_in_docstring[-1:] or ["0"]
        if len(widths) > 1 or not last[0].isdigit() or self.always("sums to 1", along_last_axis=True):
            return False
        columns = np.concatenate(self.arrays).T.tolist()
        has_codes = len(columns[0]) > 4 and len(set(map(are_codes, columns))) > 1
        are_boxes = (
            len(columns) == 4 and self.always("column at most", 0, 2) and self.always("column at most", 1, 3)
        )
        are_intervals = len(columns) == 2 and self.always("column at most", 0, 1)
        return (
            has_codes
            or are_boxes
            or (are_intervals and (len(columns[0]) > 4 or bool(self.shape_in_docstring)))
        )


def holds_arrays(value: Any) -> bool:
    if type(value) not in (dict, tuple, list) or len(value) > _MAX_FIELDS:
        return False
    return any(is_array(item) or holds_arrays(item) for item in items_of(value) or [])


def _steps(record: Any) -> list[Any]:
    return list(record) if isinstance(record, dict) else list(range(len(record)))


def _is_plain_array(value: Any) -> bool:
    """A nested list of whole numbers may be a grid or a graph, and a tuple may be a shape or a place."""
    items = items_of(value)
    if not items:
        return False
    if is_table(value):
        if value.ndim == 2 or value.index.tolist() != list(range(len(value))):
            return False
    elif not is_array(value) and type(value) is not list:
        return False
    singles = list(leaves(items))
    if not singles or (is_array(value) and "object" in str(value.dtype)):
        return False
    if all(isinstance(single, str) and " " not in single for single in singles):
        return singles == items and len(set(singles)) <= 4
    if not all(isinstance(single, int | float) for single in singles):
        return False
    if is_array(value) or singles == items or is_table(value):
        return True
    is_rectangular = all(type(row) is list for row in items) and len(set(map(len, items))) == 1
    return is_rectangular and all(isinstance(item, float) for row in items for item in row)


def sort_of(value: Any, depth: int = 0) -> Any:
    """Calls are generalised together only if their arguments are of the same sorts."""
    items = items_of(value)
    if is_number(value):
        return "number"
    if is_array(value):
        return str(value.dtype).rstrip("0123456789").lstrip("<"), value.ndim, 0 in value.shape
    if is_table(value):
        dtypes = value.dtypes if value.ndim == 2 else [value.dtype]
        return (*getattr(value, "columns", ()), *(dtype.kind for dtype in dtypes), value.empty)
    if items is None or isinstance(value, str) or depth == 2:
        return type(value).__name__, isinstance(value, str) and not value and not depth
    if holds_arrays(value):
        return type(value).__name__, *((step, sort_of(value[step], depth + 1)) for step in _steps(value))
    if depth:
        return type(value).__name__
    return type(value).__name__, frozenset(sort_of(item, depth + 1) for item in items)


def is_empty(value: Any) -> bool:
    return items_of(value) is not None and not any(leaf != "" for leaf in leaves(value))
