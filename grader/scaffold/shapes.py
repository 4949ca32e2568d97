"""The axes of some arrays, their lengths, and how those and the whole-number parameters relate."""

import itertools
import keyword
import re
from dataclasses import dataclass

from grader.scaffold import docstrings
from grader.scaffold.samples import Sample
from grader.scaffold.usage import Usage

_LONG = 24  # an axis is drawn no longer than about this, so that a case can be read


@dataclass(eq=False)
class Axis:
    name: str
    lengths: list[int]  # in each call
    written: str = ""  # what the docstring calls it
    is_first: bool = False
    is_general: bool = False  # neither the code nor a docstring holds it to one length

    @property
    def span(self) -> tuple[int, int]:
        least, most = min(self.lengths), max(self.lengths)
        is_free = self.is_general or self.written.isidentifier() or (self.is_first and least > 4)
        if least == most and (not is_free or least == 1):
            return least, most
        if most > _LONG:
            return (min(least, _LONG - 6), _LONG) if self.is_first else (min(least, 6), 10)
        return (least - 1 if least == most > 3 else least), most + (2 if self.is_first else 1)


class Shapes:
    def __init__(
        self, arrays: list[Sample], wholes: list[Sample], taken: set[str], text: str, usage: Usage
    ) -> None:
        self.arrays, self.wholes, self.text, self.usage = arrays, wholes, text, usage
        self.taken = taken | {"np"}
        self.axes: list[Axis] = []
        places = [(sample, depth) for sample in arrays for depth in range(sample.arrays[0].ndim)]
        found = {}
        for sample, depth in sorted(places, key=lambda place: not place[0].shape_in_docstring):
            found[sample, depth] = self.axis_at(sample, depth)
        for sample in arrays:
            sample.axes = [found[sample, depth].name for depth in range(sample.arrays[0].ndim)]
        self.has_formulas = any(not re.fullmatch(r"\w*", axis.written) for axis in self.axes)

    def axis_at(self, sample: Sample, depth: int) -> Axis:
        """Lengths that are equal in every call are one axis, unless docstrings name them apart."""
        lengths = [array.shape[depth] for array in sample.arrays]
        written = sample.shape_in_docstring[depth] if sample.shape_in_docstring else ""
        alike = [axis for axis in self.axes if axis.lengths == lengths]
        for axis in sorted(alike, key=lambda axis: axis.written != written):
            if axis.written == written or not (written and axis.written):
                return axis
        is_first = depth == 0 and sample is self.arrays[0]
        if written.isdigit() and set(lengths) == {int(written)}:
            name = written
        else:
            usual = "rows" if depth == 0 else "columns"
            if any(axis.name == usual for axis in self.axes) and sample.name.isidentifier():
                usual = f"{sample.name}_{usual}"
            name = self.free_name(written if written.isidentifier() else usual, lengths)
        is_general = not (written or self.usage.reads_positions or docstrings.fixes_a_dimension(self.text))
        self.axes.append(Axis(name, lengths, written, is_first or (depth == 0 and not written), is_general))
        return self.axes[-1]

    def free_name(self, name: str, lengths: list[int]) -> str:
        """An axis may have the name of the parameter that gives its length."""
        is_counted = any(whole.key == name and whole.values == lengths for whole in self.wholes)
        taken = {axis.name for axis in self.axes} | (self.taken - {name} if is_counted else self.taken)
        options = [name, *(f"{name}{number}" for number in range(2, 999))]
        return next(each for each in options if each not in taken and not keyword.iskeyword(each))

    def counting(self, lengths: list[int], name: str) -> Axis:
        """An axis that no array has, such as that of the classes."""
        for axis in self.axes:
            if axis.lengths == lengths and not axis.written and axis.name.startswith(name):
                return axis
        self.axes.append(Axis(self.free_name(name, lengths), lengths))
        return self.axes[-1]

    def axis_counted_by(self, whole: Sample) -> Axis | None:
        alike = [axis for axis in self.axes if axis.lengths == whole.values and not axis.name.isdigit()]
        return min(alike, key=lambda axis: axis.name != whole.key, default=None)

    @property
    def must_stay(self) -> bool:
        """Whether sizes may depend on each other as a few calls cannot show, as in a convolution."""
        has_images = any(sample.arrays[0].ndim > 2 for sample in self.arrays)
        free = [whole for whole in self.wholes if not self.axis_counted_by(whole)]
        return self.has_formulas or (has_images and bool(free)) or docstrings.ties_sizes_together(self.text)

    def conditions(self, spans: dict[str, tuple[int, int]]) -> list[str]:
        """What holds in every call, and would not follow from the spans of the axes and whole numbers."""
        values = {axis.name: axis.lengths for axis in self.axes} | {w.key: w.values for w in self.wholes}
        wholes = [
            whole.key for whole in self.wholes if whole.key in spans and not self.axis_counted_by(whole)
        ]
        axes = list(dict.fromkeys(axis for sample in self.arrays for axis in sample.axes if axis in spans))
        vectors = list(dict.fromkeys(sample.axes[0] for sample in self.arrays if len(sample.axes) == 1))
        pairs = [*itertools.product(wholes, axes), *itertools.permutations(wholes, 2)]
        names = {whole.key: whole.name for whole in self.wholes}
        pairs = [pair for pair in pairs if names.get(pair[1]) != names[pair[0]]]  # of two calls of one method
        pairs = [pair for pair in pairs if not self.usage.only_counts(names[pair[0]])]
        if self.usage.solves_equations:
            pairs += [(sample.axes[1], sample.axes[0]) for sample in self.arrays if len(sample.axes) == 2]
        pairs += itertools.permutations(vectors, 2)
        conditions = []
        for one, other in dict.fromkeys(pairs):
            if one == other or one not in spans or other not in spans:
                continue
            both = list(zip(values[one], values[other], strict=True))
            sign = "<" if all(a < b for a, b in both) else "<="
            if all(a <= b for a, b in both) and spans[one][1] + (sign == "<") > spans[other][0]:
                conditions.append(f"{one} {sign} {other}")
            is_divisor = one in wholes and other in axes and all(a > 1 and b % a == 0 for a, b in both)
            if is_divisor and len(set(both)) > 1 and not docstrings.allows_remainder(self.text):
                conditions.append(f"{other} % {one} == 0")
        for one, other in itertools.permutations(axes, 2):
            both = list(zip(values[one], values[other], strict=True))
            if all(a + 1 == b for a, b in both) and docstrings.speaks_of_one_more(self.text):
                conditions.append(f"{other} == {one} + 1")
        calls = [dict(zip(values, each, strict=True)) for each in zip(*values.values(), strict=True)]
        for rule in docstrings.comparisons_in(self.text):
            words = [word for word in re.findall(r"\w+", rule) if not word.isdigit()]
            if words and set(words) <= set(spans) and all(eval(rule, call) for call in calls):
                conditions.append(rule)
        return list(dict.fromkeys(conditions))
