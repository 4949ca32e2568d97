"""The usual figures of a picture, made from arrays and answers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grader.data.figures import Axis, Cell, Lines, Panel, Scatter, Series, Table, regions
from grader.data.patterns import DEFAULT_TOLERANCE, Tolerance, pattern
from grader.data.plain import Plain
from grader.data.show import brief


class Plane:
    """Labelled points with two features, and a `grid` of queries around them that shows a model's regions."""

    def __init__(
        self, X: ArrayLike, y: ArrayLike, names: Sequence[str], steps: ArrayLike = (1, 1), margin: int = 0
    ) -> None:
        X, steps, labels = np.asarray(X, float), np.asarray(steps, float), np.asarray(y).tolist()
        self.classes = sorted(set(labels))
        rows = zip(X.tolist(), labels, strict=True)
        self.points = tuple(dict.fromkeys((a, b, self.classes.index(label)) for (a, b), label in rows))
        low, high = X.min(axis=0) - margin * steps, X.max(axis=0) + margin * steps
        counts = np.ceil(((high - low) / steps).round(9)).astype(int) + 1
        across, up = (low[at] + steps[at] * np.arange(counts[at]) for at in range(2))
        self.columns, self.grid = len(across), np.array([[a, b] for b in up for a in across])
        self.axes = tuple(map(Axis, names, (low - steps / 2).tolist(), (self.grid[-1] + steps / 2).tolist()))

    def panel(self, title: str, labels: Sequence[Plain], **fields: Any) -> Panel:
        """From a label for each row of the grid. `sizes` and `ringed` count equal points once."""
        return Panel(title, regions(labels, self.classes, self.columns), **fields)

    def scatter(self, title: str, caption: str, panels: Iterable[Panel], legend: str = "{}") -> Scatter:
        x, y = self.axes
        return Scatter(title, caption, x, y, tuple(map(legend.format, self.classes)), self.points, (*panels,))


def line_chart(
    title: str, caption: str, x: Axis, y: Axis, series: Mapping[str, Iterable[tuple[float, float]]]
) -> Lines:
    """Each axis grows to hold every point."""
    lines = tuple(Series(name, tuple(points)) for name, points in series.items())

    def grown(axis: Axis, at: int) -> Axis:
        values = [axis.low, axis.high, *(point[at] for line in lines for point in line.points)]
        return Axis(axis.label, min(values), max(values))

    return Lines(title, caption, grown(x, 0), grown(y, 1), lines)


def compared_table(
    title: str,
    caption: str,
    columns: Sequence[str],
    rows: Mapping[str, tuple[Iterable[Plain], Iterable[float]]],
    tolerance: Tolerance = DEFAULT_TOLERANCE,
    working: str | None = None,
) -> Table:
    """Each row has the student's numbers and the right ones. The first of `columns` heads the rows' names."""

    def cell(value: Plain, right: float) -> Cell:
        text = f"{value:.4f}" if isinstance(value, float) and abs(value) < 1e4 else brief(value)
        return Cell(text, None if pattern(right, tolerance).accepts(value) else f"{right:.4f}")

    cells = {name: [cell(*pair) for pair in zip(*both, strict=True)] for name, both in rows.items()}
    is_wrong = [each.expected is not None for row in cells.values() for each in row]
    verdict = "In this one example, none is wrong."
    if any(is_wrong):
        verdict = f"Wrong cells have a cross: {sum(is_wrong)} of {len(is_wrong)}."
    body = tuple((Cell(name), *row) for name, row in cells.items())
    return Table(title, f"{caption} {verdict} {working or ''}".strip(), tuple(columns), body)
