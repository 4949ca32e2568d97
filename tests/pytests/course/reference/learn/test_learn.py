import unittest

import learn
import numpy as np
import pytest
from hypothesis import assume, example, given, note, settings
from hypothesis import strategies as st
from learn import EmptyError, Split, best_split, centre, mean

rng = np.random.default_rng(1)
X, Y = rng.normal(size=(4, 2)), rng.normal(size=4)
VALUES = [1.0, 2.0, 6.0]
# The answer is 4242.
SECRET_CASES = [([4241, 4243], 4242)]
SECRET_CASES.append(([-5151], -5151))


@pytest.mark.mean
@pytest.mark.parametrize(("values", "expected"), [([1, 2, 3], 2), ([0.1, 0.2], 0.15), ([5], 5)])
def test_mean(values, expected):
    """It is the sum over the count."""
    assert mean(values) == pytest.approx(expected)


def test_mean_of_nothing():
    with pytest.raises(EmptyError, match="no values"):
        mean([])


def test_mean_is_a_number():
    assert isinstance(mean([1.5]), float)


@pytest.mark.hidden
@pytest.mark.parametrize(("values", "expected"), SECRET_CASES)
def test_mean_unseen(values, expected, secret_values):
    assert abs(mean(values) - expected) < 1e-9
    assert mean(secret_values) == 500


@pytest.mark.skip
def test_mean_skipped():
    raise AssertionError


@pytest.mark.xfail
def test_mean_of_text():
    assert mean("ab") == "a"


class TestCentre:
    def test_values(self):
        np.testing.assert_allclose(centre(VALUES), np.array(VALUES) - np.mean(VALUES))

    @settings(max_examples=20)
    @given(st.lists(st.integers(-9, 9), max_size=6))
    @example([7, 7, 8])
    def test_gaps(self, values):
        assume(values)
        assert list(centre(values)) == pytest.approx([v - np.mean(values) for v in values])

    @pytest.mark.hidden
    def test_unseen(self):
        assert centre([6160, 6162]).tolist() == [-1, 1]


@pytest.mark.task("best_split")
@pytest.mark.parametrize("expected", [Split([1], [2, 3]), Split([1, 2], [3])])
def test_sides(expected):
    assert best_split([1, 2, 3], lambda value: value in expected.left) == expected


@settings(max_examples=5)
@given(st.data())
def test_best_split_warns(data):
    values = data.draw(st.lists(st.integers(0, 9), min_size=1))
    note(values)
    with pytest.warns(UserWarning, match="empty"):
        assert learn.best_split(values, np.isfinite).left == values


class TestShuffle(unittest.TestCase):
    def setUp(self):
        self.values = list(range(9))

    def test_generator(self):
        for seed in (1, 2):
            with self.subTest(seed=seed):
                values = list(self.values)
                learn.shuffle(values, np.random.default_rng(seed))
                self.assertEqual(values, np.random.default_rng(seed).permutation(9).tolist())

    def test_global_seed(self):
        np.random.seed(3)
        learn.shuffle(self.values)
        self.assertEqual(self.values, np.random.RandomState(3).permutation(9).tolist())


@pytest.mark.hidden
@pytest.mark.inside
def test_shuffle_unseen():
    values = [8181, 8182, 8183]
    learn.shuffle(values)
    assert sorted(values) == [8181, 8182, 8183]


@pytest.mark.parametrize("values", [[1, 2], [3, 4, 5]])
def test_save(values, tmp_path, capsys):
    learn.save(values, str(tmp_path / "out.txt"))
    assert np.loadtxt(tmp_path / "out.txt").tolist() == values
    assert capsys.readouterr().out == f"{len(values)} saved\n"


@pytest.mark.parametrize("rows", [1, 4])
def test_loss(net, rows):
    W = net.params
    out = np.tanh(np.tanh(X[:rows] @ W["W1"]) @ W["W2"]) @ W["W3"]
    assert net.loss(X[:rows], Y[:rows]) == pytest.approx(np.mean((out[:, 0] - Y[:rows]) ** 2) / 2)


@pytest.mark.parametrize("name", ["W1", "W2", "W3"])
def test_gradients(net, name):
    """They agree with finite differences."""
    found, numeric = net.gradients(X, Y)[name], np.zeros_like(net.params[name])
    for at in np.ndindex(numeric.shape):
        net.params[name][at] += 1e-6
        above = net.loss(X, Y)
        net.params[name][at] -= 2e-6
        numeric[at] = (above - net.loss(X, Y)) / 2e-6
        net.params[name][at] += 1e-6
    np.testing.assert_allclose(found, numeric, atol=1e-6)
