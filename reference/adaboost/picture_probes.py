"""What the pictures ask of a student's module."""

from typing import Any

import numpy as np


def watched_rounds(student: Any, X: Any, y: Any, rounds: int, grid: Any) -> dict[str, Any]:
    """The weights that each call of the student's own learner got, and what its stump says over the grid."""
    calls = []

    def learner(X: Any, y: Any, weights: Any) -> Any:
        given = np.array(weights)
        stump = student.fit_stump(X, y, weights)
        calls.append({"weights": given, "says": stump.predict(grid)})
        return stump

    model = student.AdaBoost(learner, rounds)
    model.fit(X, y)
    return {"calls": calls, "alphas_": model.alphas_}


def mapped_vote(student: Any, X: Any, y: Any, rounds: int, grid: Any) -> Any:
    model = student.AdaBoost(rounds=rounds)
    model.fit(X, y)
    return model.predict(grid)


def early_and_late_margins(student: Any, X: Any, y: Any, stages: list[int]) -> list[Any]:
    models = [student.AdaBoost(rounds=rounds) for rounds in stages]
    for model in models:
        model.fit(X, y)
    return [model.margins(X, y) for model in models]
