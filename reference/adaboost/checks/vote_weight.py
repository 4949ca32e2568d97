import math

from grader.authoring import Case, Plain, Task

from ..strategies import errors

EXAMPLES = [{"error": error} for error in (3 / 10, 3 / 14, 2 / 11, 0.01, 0.498, 0.5, 0.502, 0.99)]


def explain(case: Case, answer: Plain) -> str:
    odds = (1 - case.error) / case.error
    return f"(1 - error) / error is {odds:.4g}, and alpha is half of its ln, {math.log(odds):.4g}."


task = Task("vote_weight", explain=explain, traits=lambda case: {"the error is above 1/2": case.error > 0.5})
task.check("examples", "Alpha is right for the handout's example, at 0.01 and 0.99, and near 1/2.", EXAMPLES)
task.check("below_half", "Alpha is 1/2 ln((1 - error) / error).", errors(0.01, 0.49), weight=4)
task.check("above_half", "Alpha is negative for an error above 1/2.", errors(0.51, 0.99))
