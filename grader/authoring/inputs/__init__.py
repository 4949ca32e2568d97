"""Named kinds of input, one line a parameter. docs/checks.md shows them."""

from grader.authoring.inputs.averages import averaged
from grader.authoring.inputs.cases import Inputs, inputs
from grader.authoring.inputs.kinds import (
    between,
    choice,
    covariances,
    distributions,
    frames,
    integers,
    labels,
    length,
    numbers,
    one_hot,
    texts,
    whole,
)
from grader.authoring.inputs.like import like

__all__ = [
    "Inputs",
    "averaged",
    "between",
    "choice",
    "covariances",
    "distributions",
    "frames",
    "inputs",
    "integers",
    "labels",
    "length",
    "like",
    "numbers",
    "one_hot",
    "texts",
    "whole",
]
