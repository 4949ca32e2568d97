"""Where the parts of a figure go, in the units of its SVG."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

from grader.data.figures import Axis, Node, Panel, Scatter
from grader.report.text import clip

STYLES = 4  # classes or series that can be told apart
LEVEL = 70  # from one level of a tree to the next
LETTER = 6.6  # the width of a letter in a node, at most
RADIUS = 3.4  # of a point of the usual size
# The shapes after the circle: about the origin, and of about the unit circle's area.
_POLYGONS = [
    [(0, -1.45), (1.3, 0.85), (-1.3, 0.85)],
    [(-0.87, -0.87), (0.87, -0.87), (0.87, 0.87), (-0.87, 0.87)],
    [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
]


@dataclass(frozen=True)
class PlotArea:
    """The rectangle between two axes."""

    x: Axis
    y: Axis
    width: int
    height: int

    def across(self, value: float) -> float:
        return round(self.width * _share(self.x, value), 1)

    def down(self, value: float) -> float:
        return round(self.height * (1 - _share(self.y, value)), 1)

    def line(self, points: tuple[tuple[float, float], ...]) -> str:
        return " ".join(f"{self.across(x)},{self.down(y)}" for x, y in points)


def _share(axis: Axis, value: float) -> float:
    return min(1, max(0, (value - axis.low) / (axis.high - axis.low or 1)))


def ticks(axis: Axis) -> list[float]:
    """Up to six round values along the axis."""
    rough = (axis.high - axis.low or 1) / 5
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.999)
    first, last = math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9)
    return [round(index * step, 10) for index in range(first, last + 1)]


def markers(figure: Scatter, panel: Panel, plot: PlotArea) -> dict[int, str]:
    """One path for all the points of each class, which is far shorter than an element a point."""
    paths: dict[int, str] = defaultdict(str)
    for index, (x, y, group) in enumerate(figure.points):
        paths[group] += f"M{plot.across(x)} {plot.down(y)}{_shape(group, _radius(panel, index))}"
    return paths


def ring(panel: Panel, index: int) -> float:
    return round(1.45 * _radius(panel, index) + 2, 1)


def swatch(group: int) -> str:
    return f"M0 0{_shape(group, RADIUS)}"


def _radius(panel: Panel, index: int) -> float:
    area = min(20, max(0.1, panel.sizes[index])) if panel.sizes else 1
    return round(RADIUS * math.sqrt(area), 1)


@cache
def _shape(group: int, radius: float) -> str:
    """A path about the current point."""
    if group % STYLES == 0:
        return f"m-{radius} 0a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 -{2 * radius} 0z"
    steps = pairwise([(0.0, 0.0), *_POLYGONS[group % STYLES - 1]])
    return "m" + " ".join(f"{radius * (x - u):.1f} {radius * (y - v):.1f}" for (u, v), (x, y) in steps) + "z"


def regions(panel: Panel) -> dict[int, str]:
    """One path for the cells of each class, in a space whose unit is a cell. Like neighbours are merged."""
    paths: dict[int, str] = defaultdict(str)
    top = 0
    for row, same_rows in groupby(panel.regions):
        height, left = len(list(same_rows)), 0
        for cell, same_cells in groupby(row):
            width = len(list(same_cells))
            if cell.isdecimal():
                paths[int(cell)] += f"M{left} {top}h{width}v{height}h-{width}z"
            left += width
        top += height
    return paths


@dataclass
class Box:
    """A tree's node, placed by the middle of its top edge."""

    node: Node
    text: str
    detail: str
    width: float
    x: float
    y: float
    children: list["Box"]

    @property
    def right(self) -> float:
        return self.x + self.width / 2


def tree_boxes(root: Node) -> list[Box]:
    """Parents before children. Each is over the middle of its children, as far left as there is room."""
    edges: dict[int, float] = defaultdict(float)  # how far each level is filled

    def shift(box: Box, by: float, depth: int) -> None:
        box.x += by
        edges[depth] = max(edges[depth], box.right)
        for child in box.children:
            shift(child, by, depth + 1)

    def place(node: Node, depth: int) -> Box:
        text, detail = clip(node.text, 26), clip(node.detail, 30)
        width = round(max(len(text) * LETTER, len(detail) * LETTER * 0.88, 30) + 16)
        children = [place(child, depth + 1) for child in node.children]
        leftmost = edges[depth] + 10 + width / 2
        x = (children[0].x + children[-1].x) / 2 if children else leftmost
        box = Box(node, text, detail, width, x, 10 + depth * LEVEL, children)
        shift(box, max(leftmost - x, 0), depth)
        return box

    boxes = [place(root, 0)]
    for box in boxes:
        box.x = round(box.x, 1)
        boxes += box.children
    return boxes
