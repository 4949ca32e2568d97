"""Whole cases from a kind for each parameter, and the cases at each of their edges."""

import contextlib
import copy
import difflib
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
_MAX_DERIVATIONS = 10  # each runs the author's code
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
        for axis in sorted(set(lengths) - set(self.axes)):
            raise ValueError(f"no parameter has the axis {axis!r}. The axes are {', '.join(self.axes)}")
        spans = {axis: (span, span) if isinstance(span, int) else span for axis, span in lengths.items()}
        return replace(self, lengths=self.lengths | spans)

    def where(self, *conditions: str) -> "Inputs":
        """Python expressions of axes and parameters, which every case keeps, such as "k <= rows"."""
        return replace(self, conditions=self.conditions + conditions)

    def edges(self, *names: str) -> "Inputs":
        """Check these edges and no others."""
        for name in sorted(set(names) - set(EDGES)):
            close = difflib.get_close_matches(name, EDGES, n=1) or EDGES
            raise ValueError(f"there is no edge {name!r}. Did you mean {' or '.join(close)}?")
        return replace(self, named_edges=names)

    def defaults(self, **values: Any) -> "Inputs":
        """These parameters have these defaults. Each is left out in a check of its own."""
        return replace(self, optional=values)

    @property
    def kinds(self) -> list[Kind]:
        return [kind for value in [self.base, *self.parameters.values()] for kind in _kinds_in(value)]

    @property
    def axes(self) -> list[str]:
        """Those of the arrays first, then those that are only counted, as classes are."""
        words = [axis for kind in self.kinds for axis in kind.axes.split() if not axis.isdigit()]
        for name in (kind.counted for kind in self.kinds if kind.counted):
            # Unless it is a parameter with a kind of its own.
            if name not in self.parameters or getattr(self.parameters[name], "counted", None) == name:
                words.append(name)
        return list(dict.fromkeys(words))

    def span(self, axis: str) -> tuple[int, int]:
        lengths = self.lengths.get(axis, _USUAL_LENGTHS)
        return min(lengths), max(lengths)

    def axes_at(self, edge: str | None) -> list[str]:
        """Those whose length this edge may set. An axis of one fixed length keeps it."""
        shapes = [kind.axes.split() for kind in self.kinds if kind.axes]
        if edge == "one_column":
            axes = [shape[-1] for shape in shapes if len(shape) > 1]
        elif edge in ("one_row", "empty", "long"):
            axes = [shape[0] for shape in shapes[:1]]
        else:
            axes = []
        spans = {axis: self.lengths.get(axis, _USUAL_LENGTHS) for axis in axes if axis in self.axes}
        return [axis for axis, span in spans.items() if isinstance(span, tuple) and span[0] < span[1]]

    @property
    def known_edges(self) -> list[str]:
        known = set[str]().union(*(kind.edges for kind in self.kinds))
        return [edge for edge in EDGES if edge in known or self.axes_at(edge)]

    def at_edges(self) -> Iterator[tuple[str, str, "SearchStrategy[dict[str, Any]]"]]:
        """The name, rule and cases of each edge's check."""
        for edge in self.known_edges:
            if edge not in _ONLY_IF_NAMED if self.named_edges is None else edge in self.named_edges:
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

        @st.composite
        def cases(draw: st.DrawFn) -> dict[str, Any]:
            rng = np.random.default_rng(draw(st.integers(0, 2**64)))
            try:
                case = self.drawn(CaseDraw(rng, draw), edge)
            except Impossible:
                reject()
            return {name: value for name, value in case.items() if name != left_out}

        return cases()

    def drawn(self, drawing: CaseDraw, edge: str | None = None) -> dict[str, Any]:
        failures = 0
        for _ in range(_MAX_TRIES):
            try:
                return self.attempt(replace(drawing, known={}, lengths={}), edge)
            except Impossible as error:
                failures += error.__cause__ is not None
                if failures == _MAX_DERIVATIONS and error.__cause__ and not edge:
                    raise error.__cause__ from None
                if failures == _MAX_DERIVATIONS:
                    break
        raise Impossible

    def attempt(self, drawing: CaseDraw, edge: str | None) -> dict[str, Any]:
        place = drawing.rng.random()
        for axis in self.axes:
            lengths = self.lengths.get(axis, _USUAL_LENGTHS)
            if isinstance(lengths, list):
                drawing.lengths[axis] = lengths[int(place * len(lengths))]
            else:
                drawing.lengths[axis] = int(drawing.rng.integers(lengths[0], lengths[1] + 1))
        at_edge = [name for name, value in self.parameters.items() if _has_edge(value, edge)]
        if self.axes_at(edge) and not (at_edge and drawing.rng.random() < 0.5):
            axis = drawing.pick(self.axes_at(edge))
            drawing.lengths[axis] = {"empty": 0, "long": LONGER * self.span(axis)[1]}.get(str(edge), 1)
            at_edge = []
        elif edge not in ("ties", "index") and at_edge:  # ties and indices are shared between parameters
            chosen = drawing.pick(at_edge)
            at_edge = [name for name in at_edge if name == chosen or drawing.rng.random() < 0.3]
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
            lengths = self.lengths.get(axis, _USUAL_LENGTHS)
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
    if type(value) in (dict, list, tuple):
        return [
            kind for item in (value.values() if type(value) is dict else value) for kind in _kinds_in(item)
        ]
    return []


def _has_edge(value: Any, edge: str | None) -> bool:
    return any(edge in kind.edges for kind in _kinds_in(value))


def _drawn(value: Any, drawing: CaseDraw) -> Any:
    if isinstance(value, Kind):
        return value.drawn(replace(drawing, edge=drawing.edge if drawing.edge in value.edges else None))
    if type(value) is dict:
        return {key: _drawn(item, drawing) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_drawn(item, drawing) for item in value)
    if hasattr(value, "flatmap"):
        return drawing.draw(value)
    if not inspect.isfunction(value):
        return value
    known = drawing.lengths | drawing.known
    names = list(inspect.signature(value).parameters)
    for name in (name for name in names if name not in known):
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
