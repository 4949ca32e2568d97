"""Known mistakes, and the changes to the solution that do no harm."""

from grader.authoring import Equivalent

from .catalogue import growing, impurity, splitting, validating

MISTAKES = impurity.MISTAKES + splitting.MISTAKES + growing.MISTAKES + validating.MISTAKES

EQUIVALENT: list[Equivalent] = []
