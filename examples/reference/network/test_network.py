import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from network import forward, gradients, initial_params, loss, softmax


@st.composite
def problems(draw):
    rows, inputs, hidden, classes = (draw(st.integers(least, 3)) for least in (1, 1, 1, 2))
    seed = draw(st.integers(0, 2**32))
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(rows, inputs)).round(2), rng.integers(classes, size=rows)
    return initial_params(inputs, hidden, classes, seed), X, y


@given(problems(), st.sampled_from([1, 1000]))
def test_softmax(problem, scale):
    """Each row is in proportion to its exponentials, however far from 0 it lies."""
    scores = np.clip(scale * problem[1], -1000, 1000)
    log_totals = np.logaddexp.reduce(scores, axis=1, keepdims=True)
    assert softmax(scores) == pytest.approx(np.exp(scores - log_totals), abs=1e-5)


@given(problems())
def test_forward(problem):
    """It returns the hidden layer and the probabilities."""
    params, X, _ = problem
    H, P = forward(params, X)
    assert H == pytest.approx(np.tanh(X @ params["W1"] + params["b1"]), abs=1e-5)
    assert P == pytest.approx(np.array(softmax(H @ params["W2"] + params["b2"])), abs=1e-5)


@given(problems())
def test_loss(problem):
    """It is the mean cross-entropy, in nats."""
    params, X, y = problem
    chances = [row[label] for row, label in zip(forward(params, X)[1], y, strict=True)]
    assert loss(params, X, y) == pytest.approx(np.mean(-np.log(chances)), abs=1e-4)


@settings(max_examples=20)
@given(problems())
def test_gradients(problem):
    """Each entry is the slope of the loss when that one parameter is nudged."""
    params, X, y = problem
    found = gradients(params, X, y)
    for name, values in params.items():
        nudges = 1e-4 * np.eye(values.size).reshape(-1, *values.shape)
        up = [loss(params | {name: values + nudge}, X, y) for nudge in nudges]
        down = [loss(params | {name: values - nudge}, X, y) for nudge in nudges]
        assert found[name] == pytest.approx(np.subtract(up, down).reshape(values.shape) / 2e-4, abs=1e-4)
