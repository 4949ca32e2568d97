import numpy as np

from grader.authoring import Model, Task
from grader.authoring.inputs import between, choice, inputs, integers, labels, numbers, whole

LEARNED = {"attributes": ["weights_", "bias_"], "methods": ["predict(queries)"]}
PERCEPTRON = Model("Perceptron(epochs, seed)", **LEARNED)
REGRESSION = Model("LinearRegression(rate, epochs, batch_size, seed)", **LEARNED)

SIGNED = inputs(
    X=integers("n d", -3, 3, form=np.float64),  # whole numbers, so that a score can be exactly 0
    y=labels("n", [-1, 1]),
    queries=integers("8 d", -3, 3, form=np.float64),
    epochs=whole(1, 6),
    seed=whole(0, 99),
).edges("one_row", "one_column")
MEASURED = inputs(
    X=numbers("n d", -1, 1),
    y=numbers("n", -4, 6),
    queries=numbers("4 d"),
    rate=choice(0.05, 0.1, 0.2),
    epochs=whole(1, 6),
    batch_size=whole(1, 4),
    seed=whole(0, 99),
).edges("one_row", "one_column")
POINTS = inputs(X=numbers("n d"), y=numbers("n"), weights=numbers("d"), bias=between(-2, 2))

Task("perceptron_fit", model=PERCEPTRON).check("values", "Each mistake moves the weights and bias.", SIGNED)
Task("perceptron_predict", model=PERCEPTRON).check("values", "Only a score above 0 gives 1.", SIGNED)
Task("gradient").check("values", "It is the gradient of the mean squared error.", POINTS.edges("one_row"))
Task("regression_fit", model=REGRESSION).check("values", "Each batch steps against its gradient.", MEASURED)
Task("regression_predict", model=REGRESSION).check("values", "It is weights . row + bias.", MEASURED)
