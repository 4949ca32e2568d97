import numpy as np

from grader.authoring import Between, Task, expect, one_of, tied_for_best

from . import probes
from .strategies import negative, positive, weighted


def traits(case):
    if case["values"].min() < 0:
        yield "a value is negative"


def follows_own_centre(case, answer):
    expect(answer, {"centre_": Between()})
    expect(answer, {"shifted": case["values"] - answer["centre_"]})


COMMON = {
    "legal": lambda case: len(case["values"]) > 0,
    "axes": {"values": "rows", "weights": "rows"},
    "traits": traits,
}

total = Task("total", **COMMON)
mean = Task("mean", **COMMON)
largest = Task("largest", accept=lambda case: one_of(tied_for_best(case["values"], gap=0.01)), **COMMON)
fit = Task("fit", probe=probes.centre, **COMMON)
shift = Task(
    "shift",
    probe=probes.shifted,
    accept=lambda case: {"shifted": case["values"] - case["values"].mean()},
    own_model=follows_own_centre,
    **COMMON,
)

for task in (total, mean, largest, fit, shift):
    task.check("positive", "It is right for positive values.", positive)
    task.check("negative", "It is right for negative values.", negative)
mean.check("weighted", "It uses the weights.", weighted)
largest.check("ties", "Any of equal values will do.", [{"values": np.array([1.0, 3.0, 3.0])}])
