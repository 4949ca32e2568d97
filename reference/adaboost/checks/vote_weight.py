import math

from grader.authoring import Case, Plain, Task

from ...shared.cases import EDGE
from ..strategies import errors

TEN = [{"error": error} for error in (3 / 10, 3 / 14, 2 / 11)]
EDGES = [{"error": error} for error in (0.01, 0.495, 0.498, 0.5, 0.502, 0.505, 0.99)]


def explain(case: Case, answer: Plain) -> str:
    odds = (1 - case.error) / case.error
    return f"(1 - error) / error is {odds:.4g}, and alpha is half of its ln, {math.log(odds):.4g}."


task = Task("vote_weight", explain=explain, traits=lambda case: {"the error is above 1/2": case.error > 0.5})
task.check("ten_points", "Errors of 3/10, 3/14 and 2/11 give 0.4236, 0.6496 and 0.7520.", TEN)
task.check("below_half", "Alpha is 1/2 ln((1 - error) / error).", errors(0.05, 0.49), weight=3)
task.check("small_errors", "The formula holds down to an error of 0.01.", errors(0.01, 0.05))
task.check("above_half", "Alpha is negative for an error above 1/2.", errors(0.51, 0.99))
task.check("edges", "The formula holds at 0.01 and 0.99, and at and around 1/2.", EDGES, weight=EDGE)
