"""Whole cases from a kind for each parameter, and the cases at each of their edges."""

import contextlib
import copy
import difflib
import functools
import inspect
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.authoring.inputs.drawing import EDGES, LONGER, CaseDraw, Impossible, Kind

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_USUAL_LENGTHS = (2, 6)
_MAX_TRIES = 400  # to meet the conditions
_MAX_TRIES_WITH_LIKE = 25  # each of which takes some fifty times as long
_MAX_DERIVATIONS = 10  # each runs the author's code
# A strategy gives up once it has failed to draw this many cases, and as many again for each that it drew.
_MAX_FAILED_DRAWS = 8
_ONLY_IF_NAMED = {"missing"}  # what code makes of NaN is an accident, unless the handout speaks of it


@dataclass(frozen=True)
class Inputs:
    """Hypothesis chooses a seed, and NumPy draws from it.

    Hypothesis's own arrays are full of zeros and repeats, which here are edges with checks of their own.
    """

    base: Kind | None  # it gives several parameters at once
    parameters: dict[str, Any]
    lengths: dict[str, tuple[int, int] | list[int]] = field(default_factory=dict)
    conditions: tuple[str, ...] = ()
    named_edges: tuple[str, ...] | None = None
    optional: dict[str, Any] = field(default_factory=dict)

    def sizes(self, **lengths: int | tuple[int, int] | list[int]) -> "Inputs":
        """The length of an axis, or its least and greatest. Lists of lengths go together, in order."""
        if len({len(each) for each in lengths.values() if isinstance(each, list)}) > 1:
            raise ValueError("lists of sizes go together, so they are equally long")
        for axis in lengths:
            if axis not in self.axes:
                raise ValueError(f"no parameter has the axis {axis!r}. The axes are {', '.join(self.axes)}")
        spans = {axis: (span, span) if isinstance(span, int) else span for axis, span in lengths.items()}
        return replace(self, lengths=self.lengths | spans)

    def where(self, *conditions: str) -> "Inputs":
        """Python expressions of axes and parameters, which every case keeps, such as "k <= rows"."""
        return replace(self, conditions=self.conditions + conditions)

    def edges(self, *names: str) -> "Inputs":
        """Check these edges and no others."""
        for name in names:
            if name not in EDGES:
                close = difflib.get_close_matches(name, EDGES, n=1) or EDGES
                raise ValueError(f"there is no edge {name!r}. Did you mean {' or '.join(close)}?")
        return replace(self, named_edges=names)

    def defaults(self, **values: Any) -> "Inputs":
        """These parameters have these defaults. Each is left out in a check of its own."""
        return replace(self, optional=values)

    @functools.cached_property
    def kinds(self) -> list[Kind]:
        return [kind for value in [self.base, *self.parameters.values()] for kind in _kinds_in(value)]

    @functools.cached_property
    def axes(self) -> list[str]:
        """Those of the arrays first, then those that are only counted, as classes are."""
        words = [axis for kind in self.kinds for axis in kind.axes.split() if not axis.isdigit()]
        for kind in self.kinds:
            name = kind.counted
            # Unless it is a parameter with a kind of its own.
            if name and (
                name not in self.parameters or getattr(self.parameters[name], "counted", None) == name
            ):
                words.append(name)
        return list(dict.fromkeys(words))

    def lengths_of(self, axis: str) -> tuple[int, int] | list[int]:
        return self.lengths.get(axis, _USUAL_LENGTHS)

    def axes_at(self, edge: str | None) -> list[str]:
        """Those whose length this edge may set. An axis of one fixed length keeps it."""
        shapes = [kind.axes.split() for kind in self.kinds if kind.axes]
        if edge == "one_column":
            axes = [shape[-1] for shape in shapes if len(shape) > 1]
        elif edge in ("one_row", "empty", "long"):
            axes = [shape[0] for shape in shapes[:1]]
        else:
            axes = []
        spans = {axis: self.lengths_of(axis) for axis in axes if axis in self.axes}
        return [axis for axis, span in spans.items() if isinstance(span, tuple) and span[0] < span[1]]

    @property
    def known_edges(self) -> list[str]:
        known = set[str]().union(*(kind.edges for kind in self.kinds))
        return [edge for edge in EDGES if edge in known or self.axes_at(edge)]

    def at_edges(self) -> Iterator[tuple[str, str, "SearchStrategy[dict[str, Any]]"]]:
        """The name, rule and cases of each edge's check."""
        wanted = EDGES.keys() - _ONLY_IF_NAMED if self.named_edges is None else self.named_edges
        for edge in self.known_edges:
            if edge in wanted:
                yield edge, EDGES[edge], self.strategy(edge)
        for name, value in self.optional.items():
            if name in self.parameters and not getattr(self.parameters[name], "counted", None):
                usual = replace(self, parameters=self.parameters | {name: value})
            else:  # others depend on it
                usual = self.where(f"{name} == {value!r}")
            yield f"default_{name}", f"It works where `{name}` is left out.", usual.strategy(left_out=name)

    def strategy(self, edge: str | None = None, left_out: str = "") -> "SearchStrategy[dict[str, Any]]":
        from hypothesis import reject
        from hypothesis import strategies as st

        failed: set[int] = set()
        worked: set[int] = set()

        @st.composite
        def cases(draw: st.DrawFn) -> dict[str, Any]:
            seed = draw(st.integers(0, 2**64))
            # Hypothesis goes on for hundreds of failed draws, so these must soon cost nothing.
            # It also insists that a seed which it has seen behaves as it did.
            is_hopeless = len(failed) >= _MAX_FAILED_DRAWS * (1 + len(worked))
            if is_hopeless and seed not in failed | worked:
                reject()
            try:
                case = self.drawn(CaseDraw(np.random.default_rng(seed), draw), edge)
            except Impossible:
                failed.add(seed)
                reject()
            worked.add(seed)
            return {name: value for name, value in case.items() if name != left_out}

        return cases()

    def drawn(self, drawing: CaseDraw, edge: str | None = None) -> dict[str, Any]:
        """Raises Impossible if no attempt keeps the conditions, or else a function's own error."""
        errors: list[BaseException] = []
        for _ in range(_MAX_TRIES_WITH_LIKE if self.base else _MAX_TRIES):
            try:
                return self.attempt(replace(drawing, known={}, lengths={}), edge)
            except Impossible as impossible:
                if impossible.__cause__:
                    errors.append(impossible.__cause__)
            if len(errors) == _MAX_DERIVATIONS:
                raise Impossible if edge else errors[-1]
        raise Impossible

    def draw_lengths(self, drawing: CaseDraw) -> None:
        place = drawing.rng.random()  # in every list of lengths, since those go together
        for axis in self.axes:
            lengths = self.lengths_of(axis)
            if isinstance(lengths, list):
                drawing.lengths[axis] = lengths[int(place * len(lengths))]
            else:
                drawing.lengths[axis] = int(drawing.rng.integers(lengths[0], lengths[1] + 1))

    def choose_at_edge(self, drawing: CaseDraw, edge: str) -> list[str]:
        """The parameters that are to be at this edge. None are, if it sets the length of an axis instead."""
        able = [name for name, value in self.parameters.items() if _has_edge(value, edge)]
        axes = self.axes_at(edge)
        if axes and not (able and drawing.rng.random() < 0.5):
            axis = drawing.pick(axes)
            drawing.lengths[axis] = {"empty": 0, "long": LONGER * max(self.lengths_of(axis))}.get(edge, 1)
            return []
        if edge in ("ties", "index") or not able:  # ties and indices are shared between parameters
            return able
        chosen = drawing.pick(able)
        return [name for name in able if name == chosen or drawing.rng.random() < 0.3]

    def attempt(self, drawing: CaseDraw, edge: str | None) -> dict[str, Any]:
        self.draw_lengths(drawing)
        at_edge = self.choose_at_edge(drawing, edge) if edge else []
        if self.base:
            drawing.edge = edge if edge in self.base.edges else None
            drawing.known |= self.base.drawn(drawing)
        waiting = self.require(list(self.conditions), drawing)
        for name, value in self.parameters.items():
            drawing.edge = edge if name in at_edge else None
            drawing.known[name] = _drawn(value, drawing)
            waiting = self.require(waiting, drawing)
        return {name: value for name, value in drawing.known.items() if not name.startswith("_")}

    def require(self, conditions: list[str], drawing: CaseDraw) -> list[str]:
        """Tests those that can be tested by now, and returns the others."""
        undrawn = set(self.parameters) - set(drawing.known) - set(drawing.lengths)
        waiting = [each for each in conditions if undrawn.intersection(re.findall(r"\w+", each))]
        if not all(drawing.value_of(each) for each in conditions if each not in waiting):
            raise Impossible
        return waiting

    def in_words(self) -> list[str]:
        lines = [self.base.in_words()] if self.base else []
        lines += [f"{name}: {_in_words(value)}" for name, value in self.parameters.items()]
        spans = []
        for axis in self.axes:
            lengths = self.lengths_of(axis)
            word = " or " if isinstance(lengths, list) else " to "
            spans.append(f"{axis} is {word.join(map(str, dict.fromkeys(lengths)))}")
        if spans or self.conditions:
            lines.append("where " + ", ".join([*spans, *self.conditions]))
        return lines


def inputs(base: Kind | None = None, /, **parameters: Any) -> Inputs:
    """Cases with these parameters, which are drawn in this order.

    Each is a kind, a dict, list or tuple of kinds, a Hypothesis strategy, a function of earlier parameters,
    or a fixed value. One whose name starts with an underscore only serves to work out others.
    """
    return Inputs(base, parameters)


def _kinds_in(value: Any) -> list[Kind]:
    if isinstance(value, Kind):
        return [value]
    if type(value) is dict:
        value = list(value.values())
    if type(value) in (list, tuple):
        return [kind for item in value for kind in _kinds_in(item)]
    return []


def _has_edge(value: Any, edge: str) -> bool:
    return any(edge in kind.edges for kind in _kinds_in(value))


def _drawn(value: Any, drawing: CaseDraw) -> Any:
    if isinstance(value, Kind):
        return value.drawn(replace(drawing, edge=drawing.edge if drawing.edge in value.edges else None))
    if type(value) is dict:
        return {key: _drawn(item, drawing) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_drawn(item, drawing) for item in value)
    if hasattr(value, "flatmap"):  # a Hypothesis strategy
        return drawing.draw(value)
    if not inspect.isfunction(value):
        return value
    known = drawing.lengths | drawing.known
    names = list(inspect.signature(value).parameters)
    for name in names:
        if name not in known:
            raise ValueError(f"a function takes {name!r}, which is neither an axis nor an earlier parameter")
    try:
        with np.errstate(divide="raise", invalid="raise"), contextlib.redirect_stdout(io.StringIO()):
            return value(*(copy.deepcopy(known[name]) for name in names))
    except Exception as error:
        raise Impossible from error


def _in_words(value: Any) -> str:
    if isinstance(value, Kind):
        return value.in_words()
    if type(value) is dict and _kinds_in(value):
        return "{" + "; ".join(f"{key!r}: {_in_words(item)}" for key, item in value.items()) + "}"
    if _kinds_in(value):
        return "(" + "; ".join(map(_in_words, value)) + ")"
    if inspect.isfunction(value):
        return "worked out from " + (", ".join(inspect.signature(value).parameters) or "nothing")
    return f"always {value!r}"
