import numpy as np
from hypothesis import strategies as st

from grader.authoring import Model, Task


@st.composite
def problems(draw, labels=False):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, columns = draw(st.integers(1, 9)), draw(st.integers(1, 3))
    case = {"epochs": draw(st.integers(1, 6)), "seed": draw(st.integers(0, 99))}
    if labels:  # Whole numbers, so that rounding cannot decide which side of the line a row is on.
        X, queries = rng.integers(-3, 4, (rows, columns)), rng.integers(-3, 4, (8, columns))
        return case | {"X": X * 1.0, "y": rng.choice([-1, 1], rows), "queries": queries * 1.0}
    X, queries = rng.uniform(-1, 1, (rows, columns)).round(2), rng.normal(size=(4, columns)).round(2)
    case |= {"rate": draw(st.sampled_from([0.05, 0.1, 0.2])), "batch_size": draw(st.integers(1, 4))}
    return case | {"X": X, "y": rng.normal(1, 3, rows).round(2), "queries": queries}


@st.composite
def points(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    X = rng.normal(size=(draw(st.integers(1, 6)), draw(st.integers(1, 3)))).round(2)
    y, weights = rng.normal(size=len(X)).round(2), rng.normal(size=X.shape[1]).round(2)
    return {"X": X, "y": y, "weights": weights, "bias": round(rng.normal(), 2)}


LEARNED = {"attributes": ["weights_", "bias_"], "methods": ["predict(queries)"]}
PERCEPTRON = Model("Perceptron(epochs, seed)", **LEARNED)
REGRESSION = Model("LinearRegression(rate, epochs, batch_size, seed)", **LEARNED)

perceptron_fit = Task("perceptron_fit", model=PERCEPTRON)
perceptron_fit.check("values", "Each mistake moves the weights and the bias.", problems(labels=True))

perceptron_predict = Task("perceptron_predict", model=PERCEPTRON)
perceptron_predict.check("values", "A score above 0 gives 1, and any other -1.", problems(labels=True))

gradient = Task("gradient")
gradient.check("values", "It is the gradient of the mean squared error.", points())

regression_fit = Task("regression_fit", model=REGRESSION)
regression_fit.check("values", "Each batch takes one step against its gradient.", problems())

regression_predict = Task("regression_predict", model=REGRESSION)
regression_predict.check("values", "It is weights . row + bias.", problems())
