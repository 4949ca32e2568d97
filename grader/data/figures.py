"""Figures as data: a course's pictures make them, a result stores them and the report draws them.

They are frozen and hold tuples, so that a figure which many students share is drawn once.
In titles and captions, backticks mark code.
"""

from collections.abc import Sequence

from msgspec import Struct


class _Part(Struct, frozen=True, omit_defaults=True):
    pass


class _Figure(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=str.lower):
    title: str
    caption: str  # what to see in it, in words that also serve a reader who cannot


class Node(_Part, frozen=True):
    text: str
    detail: str = ""
    edge: str = ""  # the label of the branch that leads here
    children: "tuple[Node, ...]" = ()
    wrong: bool = False


class Tree(_Figure, frozen=True):
    root: Node


class Panel(_Part, frozen=True):
    """One view of a scatter plot's points."""

    title: str
    # Equal cells that cover the ranges, top row first. Each is a digit for a class, or "?" for none.
    regions: tuple[str, ...] = ()
    sizes: tuple[float, ...] = ()  # each point's area, where 1 is usual
    ringed: tuple[int, ...] = ()  # the points to single out
    detail: str = ""
    wrong: bool = False


class Axis(_Part, frozen=True):
    label: str
    low: float
    high: float


class Scatter(_Figure, frozen=True):
    x: Axis
    y: Axis
    classes: tuple[str, ...]  # each has its own shape and colour, up to four
    points: tuple[tuple[float, float, int], ...]  # x, y and the index of the class
    panels: tuple[Panel, ...]


class Series(_Part, frozen=True):
    name: str
    points: tuple[tuple[float, float], ...]


class Lines(_Figure, frozen=True):
    x: Axis
    y: Axis
    series: tuple[Series, ...]  # each has its own dashes and colour, up to four


class Cell(_Part, frozen=True):
    text: str
    expected: str | None = None  # given only if the cell is wrong


class Table(_Figure, frozen=True):
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]  # the first cell names its row


class Plot(_Figure, frozen=True):
    """One that the student's own code drew."""

    png: bytes


Figure = Tree | Scatter | Lines | Table | Plot


def regions(labels: Sequence[object], classes: Sequence[object], columns: int) -> tuple[str, ...]:
    """A panel's regions, from the label of each cell: row by row, and the bottom row first."""
    cells = "".join(str(classes.index(label)) if label in classes else "?" for label in labels)
    return tuple(cells[start : start + columns] for start in range(0, len(cells), columns))[::-1]


def marks_a_fault(part: Figure | Node) -> bool:
    match part:
        case Tree():
            return marks_a_fault(part.root)
        case Node():
            return part.wrong or any(map(marks_a_fault, part.children))
        case Scatter():
            return any(panel.wrong for panel in part.panels)
        case Table():
            return any(cell.expected is not None for row in part.rows for cell in row)
    return False
