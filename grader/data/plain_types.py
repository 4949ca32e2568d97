"""What plain data is made of, besides Python's own types. A judge may treat each as a list or a float."""

import datetime as dt
import importlib
import math
from fractions import Fraction
from itertools import chain
from typing import Any

KIND = "__class__"
TEXT = "__text__"  # in place of attributes, for a value that has no plain form
MAX_DEPTH = 100
_MAX_PADDED_TEXT = 25_000_000  # a judge may make an array, which pads each value to the longest string
TIMES = (dt.date, dt.time, dt.timedelta)

Plain = Any
Key = Any  # plain data that can be hashed: tuples in place of lists and objects


def opaque(kind: str, text: str) -> Plain:
    """A placeholder. It matches no value, not even itself."""
    return {KIND: kind, TEXT: text}


def is_opaque(value: Plain) -> bool:
    return isinstance(value, dict) and TEXT in value


def first_opaque(value: Plain, *, in_objects: bool = True) -> Plain | None:
    if is_opaque(value):
        return value
    if isinstance(value, dict) and (in_objects or KIND not in value):
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            found = first_opaque(part, in_objects=in_objects) if isinstance(part, list | dict) else None
            if found:
                return found
    return None


def obstacles_in(value: Plain) -> set[str]:
    """The parts on which ordinary arithmetic may raise, in words."""
    if value is None:
        return {"`None`"}
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return {"an int that is far too large"}
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | frozenset):
        return {obstacle for part in value for obstacle in obstacles_in(part)}
    return set()


class Ratio(float):
    """A Fraction or a Decimal: a float to compute with, that keeps its exact value to be compared by."""

    exact: Fraction

    def __new__(cls, exact: Fraction) -> "Ratio":
        try:
            ratio = super().__new__(cls, exact)
        except OverflowError:
            ratio = super().__new__(cls, math.inf if exact > 0 else -math.inf)
        ratio.exact = Fraction(exact)
        return ratio


class Column(list[Plain]):
    """A Series: its values, and the `labels` of its index."""

    def __init__(self, values: list[Plain], labels: list[Key]) -> None:
        super().__init__(values)
        self.labels = labels

    def to_pandas(self) -> Any:
        pd = importlib.import_module("pandas")
        return pd.Series(list(self), pd.Index(self.labels))


class Rows(list[Plain]):
    """A DataFrame: its rows, the `labels` of its index and its `columns`."""

    def __init__(self, rows: list[Plain], labels: list[Key], columns: list[Key], is_numbered: bool) -> None:
        super().__init__(rows)
        self.labels, self.columns = labels, columns
        self.is_numbered = is_numbered  # its index has no name, and only counts the rows

    def to_pandas(self) -> Any:
        pd = importlib.import_module("pandas")
        return pd.DataFrame(list(self), pd.Index(self.labels), pd.Index(self.columns))


def frozen(value: Plain) -> Key:
    """As a member of a set, a key or a label."""
    if isinstance(value, list):
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        return tuple((key, frozen(item)) for key, item in value.items())
    return value.exact if isinstance(value, Ratio) else value


def thawed(key: Key) -> Plain:
    if isinstance(key, tuple):
        return list(map(thawed, key))
    return Ratio(key) if isinstance(key, Fraction) else key


_SCALARS = {type(None), bool, int, float, complex, str, bytes, Ratio, frozenset, dt.datetime, *TIMES}
_LISTS = {list, Column, Rows}


def is_plain(value: object) -> bool:
    """Whether decoded data, which a submission may have forged, is of the form that judges expect."""
    level: list[Any] = [value]  # all the parts at one depth, whose types can be looked at in one go
    for _ in range(MAX_DEPTH + 64):  # the axes of an array add to the depth that `to_plain` counts
        kinds = set(map(type, level))
        if str in kinds or bytes in kinds:
            longest = max(len(item) for item in level if type(item) in (str, bytes))
            if len(level) * longest > _MAX_PADDED_TEXT:
                return False
        kinds -= _SCALARS
        if not kinds:
            return True
        if not kinds <= {dict, *_LISTS}:
            return False
        containers = [item for item in level if type(item) in kinds]
        level = list(
            chain.from_iterable(item.values() if type(item) is dict else item for item in containers)
        )
    return False
