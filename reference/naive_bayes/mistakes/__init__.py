"""Known mistakes, and the mutants of the solution that are harmless."""

from grader.authoring import Equivalent

from .fit import IN_FIT
from .formulas import IN_FORMULAS
from .labels import IN_LABELS
from .model import IN_MODEL
from .predicting import IN_PROBABILITIES

MISTAKES = [*IN_FORMULAS, *IN_FIT, *IN_MODEL, *IN_PROBABILITIES, *IN_LABELS]

EQUIVALENT: list[Equivalent] = []
