"""All that a course author imports. docs/checks.md shows it."""

from grader.authoring.checks import Task, law
from grader.authoring.judging import Untestable, expect, require, tied_for_best
from grader.authoring.mistakes import Catalogue, Equivalent, Mistake, either
from grader.authoring.model import Model
from grader.authoring.pictures import Picture
from grader.authoring.quality import accuracy, rmse
from grader.data.patterns import (
    AnyLabel,
    Anything,
    Between,
    Each,
    Pattern,
    SetWith,
    Tolerance,
    any_order,
    one_of,
    pattern,
    record,
)
from grader.data.plain import KIND, Plain
from grader.data.wire import Case

__all__ = [
    "KIND",
    "AnyLabel",
    "Anything",
    "Between",
    "Case",
    "Catalogue",
    "Each",
    "Equivalent",
    "Mistake",
    "Model",
    "Pattern",
    "Picture",
    "Plain",
    "SetWith",
    "Task",
    "Tolerance",
    "Untestable",
    "accuracy",
    "any_order",
    "either",
    "expect",
    "law",
    "one_of",
    "pattern",
    "record",
    "require",
    "rmse",
    "tied_for_best",
]
