"""Known mistakes, and the mutants of the solution that are harmless."""

from grader.authoring import Equivalent

from .mistakes_in_fit import IN_FIT
from .mistakes_in_formulas import IN_FORMULAS
from .mistakes_in_predicting import IN_PREDICTING

MISTAKES = [*IN_FORMULAS, *IN_FIT, *IN_PREDICTING]

EQUIVALENT: list[Equivalent] = []
