import numpy as np

from grader.authoring import Task
from grader.authoring.inputs import inputs, integers, numbers, whole

task = Task("distances")
task.check(
    "values",
    "It is the Euclidean distance from each row of X to `query`.",
    inputs(X=numbers("n d"), query=numbers("d")).edges("one_row", "one_column", "zeros"),
)

task = Task("classify", exact=True)  # the docstring settles a tied vote
task.check(
    "values",
    "It is the commonest label of the k nearest rows. Of equally common labels, it is the smallest.",
    inputs(X=numbers("n d"), y=integers("n", 0, 3), query=numbers("d"), k=whole(1, "n"))
    .sizes(n=(4, 9), d=(2, 4))
    .edges("one_row", "one_column"),  # not "ties", since nothing settles equal distances
)

OUTVOTED = {"X": np.array([[0.0], [1], [2]]), "y": np.array([1, 0, 0]), "query": np.zeros(1), "k": 3}
task.check("outvoted", "Two farther rows outvote the nearest.", [OUTVOTED])
