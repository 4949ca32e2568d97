"""Known mistakes in the AdaBoost tasks, and mutants of the solution that are as right as it is."""

from grader.authoring import Equivalent

from .catalogue import rounds, steps, stumps, votes

MISTAKES = [*steps.MISTAKES, *stumps.MISTAKES, *rounds.MISTAKES, *votes.MISTAKES]

EQUIVALENT: list[Equivalent] = []
