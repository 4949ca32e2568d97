"""The named kinds of input. Axes are words, such as "rows columns"; a number among them is a fixed length."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from grader.authoring.inputs.drawing import (
    LARGE,
    CaseDraw,
    Impossible,
    Kind,
    with_odd_index,
    with_punctuation,
)

Bound = int | str  # text is an expression of axes and earlier parameters
Form = Callable[[Any], Any] | None  # such as list, pd.Series, np.float32 or torch.tensor
Order = Literal["rising", "falling"] | None
_WORDS = ("the", "cat", "dog", "sat", "on", "a", "mat", "and", "ran", "home")


@dataclass(frozen=True)
class _Array(Kind):
    shape: str
    form: Form

    @property
    def axes(self) -> str:
        return self.shape

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        raise NotImplementedError

    def contents(self) -> str:
        raise NotImplementedError

    def drawn(self, drawing: CaseDraw) -> Any:
        array = np.asarray(self.array(drawing, drawing.shape(self.shape)))
        if self.form in (list, tuple):
            return self.form(array.tolist())
        return self.form(array) if self.form else array

    def in_words(self) -> str:
        return f"{self.contents()}, of shape ({', '.join(self.shape.split())})"


def _ordered(array: Any, order: Order) -> Any:
    if order is None:
        return array
    return np.sort(array) if order == "rising" else np.sort(array)[..., ::-1].copy()


@dataclass(frozen=True)
class _Numbers(_Array):
    low: float
    high: float
    order: Order
    symmetric: bool
    diagonal: float | None
    zeros: float
    gaps: float

    @property
    def edges(self) -> set[str]:
        if self.symmetric or self.order:
            return {"ties", "large"}
        return {"ties", "zeros", "constant", "large", "missing"}

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        rng, edge = drawing.rng, drawing.edge
        values = (drawing.coarse if edge == "ties" else drawing.real)(self.low, self.high, shape)
        if self.zeros:
            values[rng.random(shape) < self.zeros] = 0
        if self.gaps or edge == "missing":
            values[rng.random(shape) < (self.gaps or 0.25)] = np.nan
        if edge == "zeros":
            values[drawing.pick([rng.random(shape) < 0.4, rng.integers(len(values)), ...])] = 0
        elif edge == "constant":
            column = (..., rng.integers(shape[-1])) if len(shape) > 1 else ...
            values[column] = drawing.coarse(self.low, self.high)
        elif edge == "large":
            values = (values * LARGE / max(abs(self.low), abs(self.high))).round()
        if self.symmetric:
            values = np.triu(values) + np.triu(values, 1).swapaxes(-1, -2)
        if self.diagonal is not None:
            np.fill_diagonal(values, self.diagonal)
        return _ordered(values, self.order)

    def contents(self) -> str:
        traits = {
            str(self.order): self.order,
            "symmetric": self.symmetric,
            f"with {self.diagonal} on the diagonal": self.diagonal is not None,
            "some zero": self.zeros,
            "some missing": self.gaps,
        }
        held = [trait for trait, holds in traits.items() if holds]
        return ", ".join([f"numbers from {self.low:g} to {self.high:g}", *held])


def numbers(
    axes: str,
    low: float = -3,
    high: float = 3,
    *,
    order: Order = None,
    symmetric: bool = False,
    diagonal: float | None = None,
    zeros: float = 0,
    gaps: float = 0,
    form: Form = None,
) -> Kind:
    """An array of real numbers. `zeros` and `gaps` are the shares of them that are 0 and NaN."""
    _require_range(low, high)
    return _Numbers(axes, form, low, high, order, symmetric, diagonal, zeros, gaps)


@dataclass(frozen=True)
class _Integers(_Array):
    low: Bound
    high: Bound
    order: Order
    distinct: bool

    @property
    def edges(self) -> set[str]:
        return set() if self.distinct else {"ties", "constant"}

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        low, high = drawing.value_of(self.low), drawing.value_of(self.high)
        if high - low + 1 < (np.prod(shape) if self.distinct else 1):
            raise Impossible
        if self.distinct:
            return _ordered(low + drawing.rng.choice(high - low + 1, shape, replace=False), self.order)
        if drawing.edge in ("ties", "constant"):
            few = drawing.rng.integers(low, high + 1, 3 if drawing.edge == "ties" else 1)
            return _ordered(drawing.rng.choice(few, shape), self.order)
        return _ordered(drawing.rng.integers(low, high + 1, shape), self.order)

    def contents(self) -> str:
        start = "distinct whole numbers" if self.distinct else "whole numbers"
        return f"{start} from {self.low} to {self.high}" + (f", {self.order}" if self.order else "")


def integers(
    axes: str, low: Bound, high: Bound, *, order: Order = None, distinct: bool = False, form: Form = None
) -> Kind:
    """An array of whole numbers, from `low` to `high` inclusive."""
    _require_range(low, high)
    return _Integers(axes, form, low, high, order, distinct)


@dataclass(frozen=True)
class _Labels(_Array):
    classes: Sequence[Any] | Bound
    is_one_hot: bool = False

    @property
    def counted(self) -> str | None:
        return self.classes if isinstance(self.classes, str) and self.classes.isidentifier() else None

    @property
    def edges(self) -> set[str]:
        return {"absent_class"}

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        classes = drawing.value_of(self.classes)
        names = np.arange(classes) if isinstance(classes, int) else np.array(classes)
        present = drawing.rng.permutation(len(names))
        if drawing.edge == "absent_class":
            present = present[1:]
        if not len(present):
            raise Impossible
        rows = shape[:-1] if self.is_one_hot else shape
        count = int(np.prod(rows))
        codes = np.concatenate([present, drawing.rng.choice(present, count)])[:count]
        codes = drawing.rng.permutation(codes).reshape(rows)
        return np.eye(len(names))[codes] if self.is_one_hot else names[codes]

    def contents(self) -> str:
        if self.is_one_hot:
            return "rows with a single 1"
        if isinstance(self.classes, int):
            return f"labels from 0 to {self.classes - 1}"
        if isinstance(self.classes, str):
            return f"labels from 0 to {self.classes} - 1"
        return f"labels among {', '.join(map(repr, self.classes))}"


def labels(axes: str, classes: Sequence[Any] | Bound = "classes", *, form: Form = None) -> Kind:
    """An array in which each class occurs, if there is room. `classes` is a list, a number or an axis."""
    return _Labels(axes, form, classes)


def one_hot(axes: str, *, form: Form = None) -> Kind:
    """The last axis has a single 1, and is otherwise 0."""
    return _Labels(axes, form, axes.split()[-1], is_one_hot=True)


@dataclass(frozen=True)
class _Distributions(_Array):
    axis: int | None
    zeros: float

    @property
    def edges(self) -> set[str]:
        return {"ties", "zeros"}

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        counts = drawing.rng.integers(1, 3 if drawing.edge == "ties" else 30, shape) ** 2.0
        is_zero = drawing.rng.random(shape) < (0.4 if drawing.edge == "zeros" else self.zeros)
        counts[is_zero & ~is_zero.all(self.axis, keepdims=True)] = 0
        return counts / counts.sum(self.axis, keepdims=True)

    def contents(self) -> str:
        where = {-1: " along the last axis", None: " in all"}.get(self.axis, f" along axis {self.axis}")
        return f"probabilities that sum to 1{where}" + (", some zero" if self.zeros else "")


def distributions(axes: str, *, axis: int | None = -1, zeros: float = 0, form: Form = None) -> Kind:
    """Probabilities that sum to 1 along `axis`, or in all if that is None."""
    return _Distributions(axes, form, axis, zeros)


@dataclass(frozen=True)
class _Covariances(_Array):
    scale: float

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        factor = drawing.real(-1, 1, shape)
        # The identity keeps them far from singular, where right programs would disagree.
        matrices = 1.5 * factor @ factor.swapaxes(-1, -2) / shape[-1] + 0.5 * np.eye(shape[-1])
        return (matrices + matrices.swapaxes(-1, -2)).round(2) * self.scale / 2

    def contents(self) -> str:
        return f"symmetric and positive definite, with a diagonal near {self.scale:g}"


def covariances(axes: str, scale: float = 1, *, form: Form = None) -> Kind:
    """Positive definite matrices in the last two axes, such as "columns columns"."""
    if len(set(axes.split()[-2:])) != 1 or len(axes.split()) < 2:
        raise ValueError(f"covariances end in the same axis twice, such as 'd d', unlike {axes!r}")
    return _Covariances(axes, form, scale)


@dataclass(frozen=True)
class _Between(Kind):
    low: float
    high: float

    @property
    def edges(self) -> set[str]:
        return {"ties", "zeros"} if self.low <= 0 <= self.high else {"ties"}

    def drawn(self, drawing: CaseDraw) -> float:
        if drawing.edge == "zeros":
            return 0.0
        return float((drawing.coarse if drawing.edge == "ties" else drawing.real)(self.low, self.high))

    def in_words(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"


def between(low: float, high: float) -> Kind:
    """One real number."""
    _require_range(low, high)
    return _Between(low, high)


@dataclass(frozen=True)
class _Whole(Kind):
    low: Bound
    high: Bound

    def drawn(self, drawing: CaseDraw) -> int:
        low, high = drawing.value_of(self.low), drawing.value_of(self.high)
        if low > high:
            raise Impossible
        return int(drawing.rng.integers(low, high + 1))

    def in_words(self) -> str:
        return f"a whole number from {self.low} to {self.high}"


def whole(low: Bound, high: Bound) -> Kind:
    """One whole number, from `low` to `high` inclusive."""
    _require_range(low, high)
    return _Whole(low, high)


@dataclass(frozen=True)
class _Length(Kind):
    axis: str

    @property
    def counted(self) -> str:
        return self.axis

    def drawn(self, drawing: CaseDraw) -> int:
        return drawing.lengths[self.axis]

    def in_words(self) -> str:
        return f"the length of the axis {self.axis}"


def length(axis: str) -> Kind:
    """The length of an axis, such as the number of classes."""
    return _Length(axis)


@dataclass(frozen=True)
class _Choice(Kind):
    options: Sequence[Any]

    def drawn(self, drawing: CaseDraw) -> Any:
        return drawing.pick(self.options)

    def in_words(self) -> str:
        return " or ".join(map(repr, self.options))


def choice(first: Any, *others: Any) -> Kind:
    """One of these values."""
    return _Choice([first, *others])


@dataclass(frozen=True)
class _Texts(_Array):
    words: Sequence[str]

    @property
    def edges(self) -> set[str]:
        return {"empty", "punctuation"}

    def array(self, drawing: CaseDraw, shape: tuple[int, ...]) -> Any:
        return np.array([self.text(drawing) for _ in np.ndindex(shape)], object).reshape(shape)

    def drawn(self, drawing: CaseDraw) -> Any:
        return super().drawn(drawing) if self.shape else self.text(drawing)

    def text(self, drawing: CaseDraw) -> str:
        if drawing.edge == "empty" and (not self.shape or drawing.rng.random() < 0.4):
            return ""
        words = [drawing.pick(self.words) for _ in range(drawing.rng.integers(2, 10))]
        return " ".join(with_punctuation(words, drawing) if drawing.edge == "punctuation" else words)

    def in_words(self) -> str:
        return f"texts, of shape ({', '.join(self.shape.split())})" if self.shape else "a text"


def texts(axes: str = "", words: Sequence[str] = _WORDS) -> Kind:
    """A text of a few of these words or, with an axis, a list of such texts."""
    return _Texts(axes, list, words)


@dataclass(frozen=True)
class _Frames(Kind):
    columns: dict[str, Kind]

    @property
    def axes(self) -> str:
        return next(iter(self.columns.values())).axes

    @property
    def edges(self) -> set[str]:
        return {"index"}.union(*(kind.edges for kind in self.columns.values()))

    def drawn(self, drawing: CaseDraw) -> Any:
        import pandas as pd

        frame = pd.DataFrame({name: kind.drawn(drawing) for name, kind in self.columns.items()})
        return with_odd_index(frame, drawing) if drawing.edge == "index" else frame

    def in_words(self) -> str:
        return "a DataFrame with the columns " + ", ".join(self.columns)


def frames(**columns: Kind) -> Kind:
    """A DataFrame. Each column is a kind with the same single axis."""
    if len({kind.axes for kind in columns.values()}) != 1:
        raise ValueError("the columns of a frame have one axis in common, such as numbers('rows')")
    return _Frames(columns)


def _require_range(low: float | str, high: float | str) -> None:
    if not (isinstance(low, str) or isinstance(high, str) or low <= high):
        raise ValueError(f"a range goes from low to high, unlike {low} to {high}")
