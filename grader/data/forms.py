"""How each kind of value is taken apart into simpler ones, and put together again from untrusted parts.

A form's code is stored in banks, so it never changes. pandas has its forms in `pandas_forms`.
"""

import datetime as dt
import functools
import math
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from grader.data.plain_types import Column, Ratio, Rows

MAX_BITS = 1 << 20  # of an int; arithmetic on longer ones takes seconds
MAX_EMPTY = 1_000_000  # rows that hold nothing, which cost no bytes to claim
_MAX_AXES = 64  # NumPy's own limit, and more letters than a type's name has
_MAX_ALIKE_HASHES = 200  # more would make a set or a dict take quadratic time to build

_NUMPY_TYPES = {np.dtype(code).type for code in "?bhilBHILefdFD"}
_BUILTIN_TYPES = (bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict, object)
NAMED_TYPES = {
    f"{kind.__module__}.{kind.__name__}": kind
    for kind in (*_BUILTIN_TYPES, Counter, OrderedDict, deque, Fraction, Decimal, *_NUMPY_TYPES)
}


class Form(NamedTuple):
    code: int
    kind: type
    parts: Callable[[Any], list[Any]]
    build: Callable[..., Any]


def typed(value: Any, *kinds: type) -> Any:
    """Guards a constructor that would do far more work if it were given something else."""
    if type(value) not in kinds:
        raise TypeError(f"{type(value).__name__} in place of {kinds[0].__name__}")
    return value


def _hashable(items: Any) -> Any:
    if len(items) <= _MAX_ALIKE_HASHES:
        hash(tuple(items))  # raises unless each can be hashed
        return items
    alike: defaultdict[int, set[Any]] = defaultdict(set)
    for item in items:
        others = alike[hash(item)]
        others.add(item)
        if len(others) > _MAX_ALIKE_HASHES:
            raise ValueError("too many keys share a hash")
    return items


def _flat(mapping: Any) -> list[Any]:
    return [part for pair in dict.items(mapping) for part in pair]


def _dict(*flat: Any) -> dict[Any, Any]:
    return dict(zip(_hashable(flat[::2]), flat[1::2], strict=True))


def _int_parts(number: int) -> list[Any]:
    if number.bit_length() > MAX_BITS:
        raise TypeError(f"an int of more than {MAX_BITS:,} bits cannot be carried")
    return [number.to_bytes(number.bit_length() // 8 + 1, signed=True)]


def _int(content: bytes) -> int:
    if len(typed(content, bytes)) > MAX_BITS // 8 + 1:
        raise ValueError("too long an int")
    return int.from_bytes(content, signed=True)


def _clock(moment: dt.time | dt.datetime) -> list[Any]:
    return [moment.hour, moment.minute, moment.second, moment.microsecond, moment.tzinfo]


def check_shape(shape: Any) -> None:
    if 0 in shape and math.prod(filter(None, shape)) > MAX_EMPTY:
        raise ValueError("too many empty rows")


@functools.lru_cache(maxsize=4096)
def _layout(description: str, shape: tuple[int, ...]) -> tuple[np.dtype[Any], int]:
    """With the number of bytes that such an array has."""
    dtype = np.dtype(description)
    check_shape(shape)
    if dtype.hasobject or not dtype.itemsize:
        raise ValueError("not an array of bytes")
    return dtype, math.prod(shape) * dtype.itemsize


def array_from(description: str, shape: tuple[int, ...], content: bytes) -> Any:
    if len(description) > _MAX_AXES or len(shape) > _MAX_AXES:
        raise ValueError("too long a description of an array")
    dtype, size = _layout(description, shape)
    if size != len(content):
        raise ValueError("the bytes do not fit the array")
    array = np.ndarray(shape, dtype, content).copy()
    if dtype.kind == "U" and np.frombuffer(content, dtype.byteorder + "u4").max(initial=0) > 0x10FFFF:
        raise ValueError("not text")
    return array


def _array_parts(array: Any) -> list[Any]:
    """For the arrays that are more than their bytes: of objects, of strings of any length, or of records."""
    if array.dtype.names:
        return [array.dtype, list(array.shape), [array[name] for name in array.dtype.names]]
    return [array.dtype, list(array.shape), array.ravel().tolist()]


def _array(dtype: Any, shape: list[int], items: list[Any]) -> Any:
    check_shape([typed(length, int) for length in typed(shape, list)])
    if dtype.names:
        fields = dict(zip(dtype.names, (typed(item, np.ndarray) for item in items), strict=True))
        for name, field in fields.items():
            if (field.dtype, field.shape) != (dtype[name].base, (*shape, *dtype[name].shape)):
                raise ValueError("a field does not fit the array")
        array = np.zeros(shape, dtype)
        for name, field in fields.items():
            array[name] = field
        return array
    if dtype.kind == "T":
        return np.array([typed(item, str) for item in typed(items, list)], dtype).reshape(shape)
    return np.fromiter(typed(items, list), object, len(items)).reshape(shape)


def _dtype_parts(dtype: Any) -> list[Any]:
    if dtype.names:
        return [[(name, dtype[name].base, dtype[name].shape) for name in dtype.names]]
    return ["T" if dtype.kind == "T" else dtype.str]


def _scalar(array: Any) -> Any:
    return typed(array, np.ndarray).reshape(())[()]


def _labels(labels: Any, count: int) -> Any:
    if len(typed(labels, list)) != count:
        raise ValueError("the labels do not fit the table")
    return _hashable(labels)


def _column(values: Any, labels: Any) -> Column:
    return Column(typed(values, list), _labels(labels, len(values)))


def _rows(rows: Any, labels: Any, columns: Any, is_numbered: Any) -> Rows:
    if any(len(typed(row, list)) != len(columns) for row in typed(rows, list)):
        raise ValueError("the rows do not fit the table")
    return Rows(rows, _labels(labels, len(rows)), _labels(columns, len(columns)), bool(is_numbered))


FROZENSET = Form(1, frozenset, list, lambda *items: frozenset(_hashable(items)))
TUPLE = Form(3, tuple, list, lambda *items: items)
SET = Form(4, set, list, lambda *items: set(_hashable(items)))
DICT = Form(5, dict, _flat, _dict)
SCALAR = Form(24, np.generic, lambda scalar: [np.asarray(scalar)], _scalar)
DTYPE = Form(25, np.dtype, _dtype_parts, lambda description: np.dtype(typed(description, str, list)))
TYPE = Form(26, type, lambda kind: [f"{kind.__module__}.{kind.__name__}"], NAMED_TYPES.__getitem__)

# Those that an answer may hold.
PLAIN_FORMS = [
    FROZENSET,
    TUPLE,
    DICT,
    Form(6, int, _int_parts, _int),
    Form(
        7,
        str,  # with a lone surrogate, which MessagePack cannot hold
        lambda text: [text.encode(errors="surrogatepass")],
        lambda content: bytes.decode(content, errors="surrogatepass"),
    ),
    Form(8, complex, lambda number: [number.real, number.imag], complex),
    Form(
        9,
        Fraction,
        lambda number: [number.numerator, number.denominator],
        lambda above, below: Fraction(typed(above, int), typed(below, int)),
    ),
    Form(10, dt.date, lambda day: [day.year, day.month, day.day], dt.date),
    Form(
        11,
        dt.time,
        lambda at: [at.fold, *_clock(at)],
        lambda fold, *parts: dt.time(*parts).replace(fold=fold),
    ),
    Form(
        12,
        dt.datetime,
        lambda at: [at.fold, at.year, at.month, at.day, *_clock(at)],
        lambda fold, *parts: dt.datetime(*parts).replace(fold=fold),
    ),
    Form(13, dt.timedelta, lambda span: [span.days, span.seconds, span.microseconds], dt.timedelta),
    Form(14, dt.timezone, lambda zone: list(zone.__getinitargs__()), dt.timezone),
    Form(29, Ratio, lambda ratio: [ratio.exact], lambda exact: Ratio(typed(exact, Fraction))),
    Form(30, Column, lambda column: [list(column), column.labels], _column),
    Form(31, Rows, lambda rows: [list(rows), rows.labels, rows.columns, rows.is_numbered], _rows),
]
FORMS = [
    *PLAIN_FORMS,
    SET,
    SCALAR,
    DTYPE,
    Form(15, Decimal, lambda number: [str(number)], lambda text: Decimal(typed(text, str))),
    Form(16, range, lambda span: [span.start, span.stop, span.step], range),
    Form(17, slice, lambda span: [span.start, span.stop, span.step], slice),
    Form(18, bytearray, lambda content: [bytes(content)], lambda content: bytearray(typed(content, bytes))),
    Form(19, Counter, _flat, lambda *flat: Counter(_dict(*flat))),
    Form(20, OrderedDict, lambda kept: _flat(dict(kept.items())), lambda *flat: OrderedDict(_dict(*flat))),
    Form(
        21,
        defaultdict,
        lambda mapping: [mapping.default_factory, *_flat(mapping)],
        lambda factory, *flat: defaultdict(factory, _dict(*flat)),
    ),
    Form(22, deque, lambda queue: [queue.maxlen, *queue], lambda most, *items: deque(items, most)),
    Form(23, ZoneInfo, lambda zone: [zone.key], ZoneInfo),
    Form(27, np.ndarray, _array_parts, _array),
    Form(28, type(...), lambda _: [], lambda: ...),
]
