"""The axes of some arrays, their lengths, and how those and the whole-number parameters relate."""

import itertools
import keyword
import re
from collections.abc import Collection
from dataclasses import dataclass

from grader.scaffold import docstrings
from grader.scaffold.inference.samples import Sample
from grader.scaffold.usage import Usage

Span = tuple[int, int]  # the least and the most
# An axis that is longer in the examples is drawn within these, so that a case can be read.
_ROWS, _COLUMNS = (18, 24), (6, 10)


@dataclass(eq=False)
class SeenAxis:
    name: str
    lengths: list[int]  # in each call
    written: str = ""  # what the docstring calls it
    is_rows: bool = False
    is_general: bool = False  # neither the code nor a docstring holds it to one length

    @property
    def span(self) -> Span:
        """A little beyond the lengths that were seen. Only a lone length that may be a rule stays."""
        least, most = min(self.lengths), max(self.lengths)
        is_free = self.is_general or self.written.isidentifier() or (self.is_rows and least > 4)
        if least == most and (not is_free or least == 1):
            return least, most
        if most > _ROWS[1]:
            shortest, longest = _ROWS if self.is_rows else _COLUMNS
            return min(least, shortest), longest
        if least == most > 3:
            least -= 1
        return least, most + (2 if self.is_rows else 1)


class Sizes:
    def __init__(self, samples: list[Sample], taken: Collection[str], text: str, usage: Usage) -> None:
        """`taken` are the names that no axis may have, and `text` is the docstrings."""
        self.arrays = [sample for sample in samples if sample.sort == "array"]
        self.wholes = [sample for sample in samples if sample.sort == "whole"]
        self.taken, self.text, self.usage = {*taken, "np"}, text, usage
        self.axes: list[SeenAxis] = []
        self.axes_of: dict[Sample, list[str]] = {}
        for sample in sorted(self.arrays, key=lambda sample: not sample.shape_in_docstring):
            self.axes_of[sample] = [self._axis_at(sample, depth).name for depth in range(sample.ndim)]

    def _axis_at(self, sample: Sample, depth: int) -> SeenAxis:
        """Lengths that are equal in every call are one axis, unless docstrings name them apart."""
        lengths = [array.shape[depth] for array in sample.arrays]
        written = sample.shape_in_docstring[depth] if sample.shape_in_docstring else ""
        alike = [axis for axis in self.axes if axis.lengths == lengths]
        for axis in sorted(alike, key=lambda axis: axis.written != written):
            if axis.written == written or not (written and axis.written):
                return axis
        name = "rows" if depth == 0 else "columns"
        if any(axis.name == name for axis in self.axes) and sample.name.isidentifier():
            name = f"{sample.name}_{name}"
        if written.isdigit() and set(lengths) == {int(written)}:
            name = written
        else:
            name = self._free_name(written if written.isidentifier() else name, lengths)
        is_rows = depth == 0 and (sample is self.arrays[0] or not written)
        is_held = written or self.usage.reads_positions or docstrings.fixes_a_dimension(self.text)
        self.axes.append(SeenAxis(name, lengths, written, is_rows, is_general=not is_held))
        return self.axes[-1]

    def _free_name(self, name: str, lengths: list[int]) -> str:
        """An axis may have the name of the parameter that gives its length."""
        counting = {whole.key for whole in self.wholes if whole.key == name and whole.values == lengths}
        taken = {axis.name for axis in self.axes} | (self.taken - counting) | set(keyword.kwlist)
        numbered = (f"{name}{number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([name], numbered) if each not in taken)

    @property
    def named_axes(self) -> list[SeenAxis]:
        """Unlike the 2 of "points 2"."""
        return [axis for axis in self.axes if not axis.name.isdigit()]

    def counting_axis(self, lengths: list[int], name: str) -> SeenAxis:
        """One that no array has, such as that of the classes."""
        for axis in self.axes:
            if axis.lengths == lengths and not axis.written and axis.name.startswith(name):
                return axis
        self.axes.append(SeenAxis(self._free_name(name, lengths), lengths))
        return self.axes[-1]

    def axis_counted_by(self, whole: Sample) -> SeenAxis | None:
        alike = [axis for axis in self.named_axes if axis.lengths == whole.values]
        return min(alike, key=lambda axis: axis.name != whole.key, default=None)

    @property
    def must_stay(self) -> bool:
        """Whether sizes may depend on each other as a few calls cannot show, as in a convolution."""
        has_formulas = any(re.search(r"\W", axis.written) for axis in self.axes)
        has_images = any(sample.ndim > 2 for sample in self.arrays)
        has_settings = any(not self.axis_counted_by(whole) for whole in self.wholes)
        return has_formulas or (has_images and has_settings) or docstrings.ties_sizes_together(self.text)

    def as_in_the_calls(self) -> dict[str, int | list[int]]:
        """For `.sizes(...)`, whose lists go together."""
        settings = dict.fromkeys(zip(*(axis.lengths for axis in self.named_axes), strict=True))
        sizes: dict[str, int | list[int]] = {}
        for at, axis in enumerate(self.named_axes):
            lengths = [int(setting[at]) for setting in settings]
            sizes[axis.name] = lengths if len(set(lengths)) > 1 else lengths[0]
        return sizes

    def conditions(self, spans: dict[str, Span]) -> list[str]:
        """What holds in every call, and would not follow from the spans of the axes and whole numbers."""
        values = {axis.name: axis.lengths for axis in self.axes} | {w.key: w.values for w in self.wholes}
        shapes = [self.axes_of[sample] for sample in self.arrays]
        axes = list(dict.fromkeys(axis for shape in shapes for axis in shape if axis in spans))
        wholes = [whole for whole in self.wholes if whole.key in spans and not self.axis_counted_by(whole)]
        within = [(whole.key, axis) for whole in wholes for axis in axes]

        # Only between these is it a likely rule that one is at most the other.
        pairs = list(within)
        pairs += [(a.key, b.key) for a, b in itertools.permutations(wholes, 2) if a.name != b.name]
        if self.usage.solves_equations:
            pairs += [(shape[1], shape[0]) for shape in shapes if len(shape) == 2]
        pairs += itertools.permutations([shape[0] for shape in shapes if len(shape) == 1], 2)

        conditions = []
        for one, other in pairs:
            if one == other or one not in spans or other not in spans:
                continue
            both = list(zip(values[one], values[other], strict=True))
            most, least = spans[one][1], spans[other][0]
            if all(a < b for a, b in both):
                if most >= least:
                    conditions.append(f"{one} < {other}")
            elif all(a <= b for a, b in both) and most > least:
                conditions.append(f"{one} <= {other}")
            divides = len(set(both)) > 1 and all(a > 1 and b % a == 0 for a, b in both)
            if divides and (one, other) in within and not docstrings.allows_remainder(self.text):
                conditions.append(f"{other} % {one} == 0")
        if docstrings.speaks_of_one_more(self.text):
            for one, other in itertools.permutations(axes, 2):
                if [length + 1 for length in values[one]] == values[other]:
                    conditions.append(f"{other} == {one} + 1")
        return list(dict.fromkeys(conditions))
