"""Patterns: every acceptable answer to a case, as data that can be stored and matched without a solution."""

from grader.data.patterns.base import DEFAULT_TOLERANCE, Difference, Path, Pattern, Tolerance
from grader.data.patterns.building import any_finite_numbers, any_order, one_of, pattern, record, same_as
from grader.data.patterns.containers import AnyOrder, Each, Entries, Fields, Items, Members, OneOf
from grader.data.patterns.labelled import Labelled, table_of
from grader.data.patterns.single import (
    AnyLabel,
    Anything,
    Between,
    Exactly,
    Near,
    Nothing,
    SetWith,
    is_number,
)

__all__ = [
    "DEFAULT_TOLERANCE",
    "AnyLabel",
    "AnyOrder",
    "Anything",
    "Between",
    "Difference",
    "Each",
    "Entries",
    "Exactly",
    "Fields",
    "Items",
    "Labelled",
    "Members",
    "Near",
    "Nothing",
    "OneOf",
    "Path",
    "Pattern",
    "SetWith",
    "Tolerance",
    "any_finite_numbers",
    "any_order",
    "is_number",
    "one_of",
    "pattern",
    "record",
    "same_as",
    "table_of",
]
