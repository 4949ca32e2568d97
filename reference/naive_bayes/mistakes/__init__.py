"""Known mistakes, and the mutants of the solution that are harmless."""

from grader.authoring import Equivalent

from .fit import IN_FIT
from .formulas import IN_FORMULAS
from .predicting import IN_PREDICTING

MISTAKES = [*IN_FORMULAS, *IN_FIT, *IN_PREDICTING]

EQUIVALENT: list[Equivalent] = []
