"""Answers as plain data, which is all that judges see."""

import array
import datetime as dt
import enum
import math
import numbers
from collections.abc import (
    Collection,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    Set,
    ValuesView,
)
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

import numpy as np

from grader.data.forms import MAX_BITS
from grader.data.plain_types import (
    KIND,
    MAX_DEPTH,
    TEXT,
    TIMES,
    Column,
    Key,
    Plain,
    Ratio,
    Rows,
    first_opaque,
    frozen,
    is_plain,
    opaque,
)
from grader.data.tensors import as_array, is_tensor
from grader.data.values import columns_of, pd

__all__ = ["KIND", "TEXT", "Converter", "Plain", "is_plain", "opaque", "to_key", "to_plain"]

MAX_VALUES = 1_500_000  # floats take 9 bytes each, and this many fit in one reply

_UNLIKE = "has members or keys that are not data"
_SINGLE_KEYS = {int, float, bool, str}
_NUMPY_NUMBERS = {np.float64, np.float32, np.int64, np.int32, np.bool_}
_SEQUENCES = (Sequence, array.array, KeysView, ItemsView, ValuesView)  # views keep a dict's order


class _TooLarge(Exception):
    pass


def to_plain(value: object, given: Collection[str] = ()) -> Plain:
    """Convert any value. An instance of a subclass of one of the `given` classes counts as that class."""
    return Converter(given).whole(value)


def to_key(value: object) -> Key:
    return value if type(value) is str else frozen(to_plain(value))


class Converter:
    def __init__(self, given: Collection[str], max_values: int = MAX_VALUES) -> None:
        self.given = given
        self.budget = self.max_values = max_values
        self.ancestors: set[int] = set()
        self.open_objects = 0
        self.is_simple = True  # all so far is what MessagePack holds as it is, which is much quicker to send

    def whole(self, value: object) -> Plain:
        try:
            return self.convert(value)
        except _TooLarge:
            return opaque(type(value).__name__, f"more than {self.max_values:,} values")

    def spend(self, values: int) -> None:
        self.budget -= values
        if self.budget < 0:
            raise _TooLarge

    def convert(self, value: Any) -> Plain:
        kind = type(value)
        self.budget -= 1
        if self.budget < 0:
            raise _TooLarge
        if kind is float or kind is bool or value is None or (kind is int and -(2**63) <= value < 2**64):
            return value
        if kind is np.ndarray:
            return self.array(value)
        if kind in _NUMPY_NUMBERS:
            return float(value) if kind is np.float64 else value.item()
        if issubclass(kind, str):
            self.spend(str.__len__(value) // 8)
            self.is_simple = self.is_simple and str.isascii(value)
            return str.__str__(value)
        if issubclass(kind, np.ndarray | np.generic):
            is_masked = kind.__name__.startswith("Masked") and np.ma.is_masked(value)
            return self.convert(value.tolist()) if is_masked else self.array(np.asarray(value))
        identity = id(value)  # once, since each call wakes the sandbox's audit hook
        if identity in self.ancestors:
            return opaque(kind.__name__, "contains itself")
        if len(self.ancestors) >= MAX_DEPTH:
            return opaque(kind.__name__, "nested too deeply")
        self.ancestors.add(identity)
        converted = self.container(value)
        self.ancestors.remove(identity)
        return converted

    def array(self, array: Any) -> Plain:
        self.spend(array.size or math.prod(filter(None, array.shape)))
        kind = array.dtype.kind
        if kind in "biu" or (kind == "f" and array.itemsize <= 8):
            return array.tolist()
        if kind in "fc":
            array = array.astype(float if kind == "f" else complex)
        elif kind in "Mm" and np.datetime_data(array.dtype)[0] in ("ns", "ps", "fs", "as"):
            coarse = array.astype(f"{kind}8[us]")  # all that Python's times can hold
            array = np.where((coarse == array) | np.isnat(array), coarse.astype(object), array.astype(str))
        self.budget += array.size
        return self.convert(array.tolist())

    def container(self, value: Any) -> Plain:
        kind = type(value)
        if kind is list or kind is tuple:
            return list(map(self.convert, value))
        if kind is dict:
            return self.mapping(value)
        if kind is set or kind is frozenset:
            return self.members(value)
        if is_tensor(value):
            self.spend(value.numel())  # before an expanded view takes up that room
            self.budget += value.numel()
            return self.array(as_array(value))
        for base in kind.__mro__:
            if base.__name__ in self.given and not issubclass(base, enum.Enum):
                # What a student adds to its instances, such as links, is no part of the answer.
                declared = getattr(base, "__dataclass_fields__", None) or getattr(base, "_fields", None)
                return self.record(base.__name__, value, declared or _data_attributes(value))
        self.is_simple = False
        if any(str(base.__module__).partition(".")[0] == "pandas" for base in kind.__mro__):
            return self.pandas(value)
        if issubclass(kind, bytes | bytearray):
            self.spend(len(value) // 8)
            return bytes(value)
        if str(kind.__module__).startswith("scipy.sparse") and hasattr(value, "toarray"):
            self.spend(math.prod(value.shape))
            return value.toarray().tolist()
        # An iterator that an object keeps, such as a counter, may be endless and is seldom the answer.
        if issubclass(kind, _SEQUENCES) or (issubclass(kind, Iterator) and not self.open_objects):
            return list(map(self.convert, value))
        if issubclass(kind, Mapping):
            return self.mapping(value)
        if issubclass(kind, Set):
            return self.members(value)
        return self.single(value)

    def members(self, value: Any) -> Plain:
        self.is_simple = False
        members = self.keys(value)
        return opaque(type(value).__name__, _UNLIKE) if members is None else frozenset(members)

    def mapping(self, value: Any) -> Plain:
        if all(type(key) is str for key in value):
            return {self.convert(key): self.convert(item) for key, item in value.items()}
        self.is_simple = False
        keys = self.keys(value)
        if keys is None:
            return opaque(type(value).__name__, _UNLIKE)
        return dict(zip(keys, map(self.convert, value.values()), strict=True))

    def keys(self, values: Iterable[Any]) -> list[Key] | None:
        """None if some would lose what tells them apart."""
        converted = list(map(self.convert, values))
        if _SINGLE_KEYS.issuperset(map(type, converted)):
            keys = converted
        elif first_opaque(converted):
            return None
        else:
            keys = list(map(frozen, converted))
        return keys if len(set(keys)) == len(keys) else None

    def single(self, value: Any) -> Plain:
        kind = type(value)
        if issubclass(kind, numbers.Integral):
            bits = int(value).bit_length()
            self.spend(bits // 64)
            return int(value) if bits <= MAX_BITS else opaque("int", f"more than {MAX_BITS:,} bits")
        if issubclass(kind, Fraction) or (issubclass(kind, Decimal) and _is_moderate(value)):
            exact = Fraction(value)
            bits = exact.numerator.bit_length() + exact.denominator.bit_length()
            self.spend(bits // 64)
            return Ratio(exact) if bits <= MAX_BITS else opaque(kind.__name__, "too many digits")
        if issubclass(kind, Decimal):
            return opaque("Decimal", "too many digits") if value.is_finite() else float(value)
        if issubclass(kind, numbers.Complex):
            return float(value) if issubclass(kind, numbers.Real) else complex(value)
        if issubclass(kind, dt.datetime):
            moment = value if value.utcoffset() is None else value.astimezone(dt.UTC)
            return dt.datetime.combine(moment.date(), moment.timetz())
        if kind in TIMES:
            return value
        if kind.__module__ == "torch" and kind.__name__ in ("dtype", "device"):
            return str(value)
        if issubclass(kind, PurePath):
            return self.convert(value.as_posix())
        if issubclass(kind, enum.Enum):
            return self.record(kind.__name__, value, ["name"])
        if callable(value) or issubclass(kind, Iterator):
            return opaque(kind.__name__, "")
        declared = (*getattr(kind, "__dataclass_fields__", ()), *getattr(kind, "__slots__", ()))
        arguments = ["args"] if issubclass(kind, BaseException) else []
        return self.record(kind.__name__, value, (*arguments, *declared, *getattr(value, "__dict__", ())))

    def record(self, name: str, value: object, keys: Iterable[str]) -> Plain:
        public = [key for key in dict.fromkeys(keys) if key[:1] != "_" and hasattr(value, key)]
        if not public:
            return opaque(name, "")
        self.open_objects += 1
        record = {KIND: name}
        for key in public:
            record[key] = self.convert(getattr(value, key))
        self.open_objects -= 1
        return record

    def pandas(self, value: Any) -> Plain:
        if isinstance(value, pd.Series | pd.DataFrame):
            return self.table(value, is_series=isinstance(value, pd.Series))
        if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            return self.cells(value)
        if value is pd.NA or value is pd.NaT:
            return math.nan
        if isinstance(value, pd.Timestamp):
            return str(value) if value.nanosecond else self.single(value.to_pydatetime())
        if isinstance(value, pd.Timedelta):
            return str(value) if value.nanoseconds else value.to_pytimedelta()
        if isinstance(value, pd.Interval):
            return self.record("Interval", value, ["left", "right", "closed"])
        return str(value) if isinstance(value, pd.Period) else opaque(type(value).__name__, "")

    def cells(self, column: Any) -> list[Plain]:
        """pandas has four ways to say that a value is missing, and picks one by the column's type."""
        if len(column) > self.budget:
            raise _TooLarge
        return [math.nan if cell is None else self.convert(cell) for cell in column.tolist()]

    def labels(self, index: Any) -> list[Key] | None:
        labels = self.cells(index)
        return None if first_opaque(labels) else [_label(frozen(label)) for label in labels]

    def table(self, table: Any, *, is_series: bool) -> Plain:
        labels = self.labels(table.index)
        columns = [] if is_series else self.labels(table.columns)
        if labels is None or columns is None:
            return opaque(type(table).__name__, _UNLIKE)
        if is_series:
            return Column(self.cells(table), labels)
        cells = list(map(self.cells, columns_of(table)))
        rows = [[column[at] for column in cells] for at in range(len(labels))]
        is_numbered = table.index.name is None and labels == list(range(len(labels)))
        return Rows(rows, labels, columns, is_numbered)


def _label(key: Key) -> Key:
    """With None for NaN, which equals nothing."""
    if isinstance(key, tuple):
        return tuple(map(_label, key))
    return key if key == key else None


def _is_moderate(number: Decimal) -> bool:
    return number.is_finite() and abs(number.adjusted()) + len(number.as_tuple().digits) < MAX_BITS // 8


def _data_attributes(value: object) -> list[str]:
    """Properties and slots included."""
    return [key for key in dir(value) if not callable(getattr(type(value), key, None))]
