"""The AdaBoost solution against scikit-learn, the published example and the handout."""

import itertools
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import zero_one_loss
from sklearn.tree import DecisionTreeClassifier

from reference.adaboost import adaboost
from reference.adaboost.adaboost import AdaBoost, Stump, fit_stump, reweight, vote_weight, weighted_error
from reference.adaboost.checks._examples import TEN_ROUNDS
from reference.shared.datasets import penguins


def ten_points():
    return TEN_ROUNDS[0]["X"], TEN_ROUNDS[0]["y"]


def random_tables(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        rows = rng.integers(1, 9)
        yield rng.integers(0, 4, (rows, 2)).astype(float), rng.integers(0, 3, rows), rng.random(rows) + 0.1


def shallow_tree(X, y, weights):
    return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y, sample_weight=weights)


def handout_table(first_heading):
    lines = Path(adaboost.__file__).with_name("handout.md").read_text(encoding="utf-8").splitlines()
    start = next(at for at, line in enumerate(lines) if line.startswith(f"| {first_heading} |"))
    return [line.strip("| ").split(" | ") for line in itertools.takewhile(bool, lines[start + 2 :])]


def test_weighted_error_is_scikit_learns_weighted_loss():
    for X, y, weights in random_tables(20):
        predicted = X[:, 0].astype(int)
        assert weighted_error(y, predicted, weights) == pytest.approx(
            zero_one_loss(y, predicted, sample_weight=weights)
        )


def test_no_stump_beats_the_fitted_one():
    for X, y, weights in random_tables(40):
        stumps = itertools.starmap(Stump, itertools.product(range(2), range(-1, 4), range(3), range(3)))
        least = min(weighted_error(y, stump.predict(X), weights) for stump in stumps)
        assert weighted_error(y, fit_stump(X, y, weights).predict(X), weights) == pytest.approx(least)


def test_boosting_agrees_with_samme_on_two_classes():
    X, species = penguins("bill_length_mm", "body_mass_g")
    y = np.where(species == "Chinstrap", "Chinstrap", "other")
    ours = AdaBoost(shallow_tree, rounds=10).fit(X, y)
    theirs = AdaBoostClassifier(n_estimators=10, random_state=0).fit(X, y)

    # SAMME's alphas lack the 1/2, and its decision function runs from -2 to 2.
    assert ours.alphas_ == pytest.approx(theirs.estimator_weights_ / 2)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    assert ours.margins(X, y) == pytest.approx(
        theirs.decision_function(X) / 2 * np.where(y == "other", 1, -1)
    )


def test_the_published_alphas_of_the_ten_points():
    X, y = ten_points()
    model = AdaBoost(rounds=3).fit(X, y)
    assert model.alphas_ == pytest.approx([0.423649, 0.649641, 0.752039], abs=1e-6)
    assert model.predict(X).tolist() == y.tolist()


def test_the_handouts_rounds():
    X, y = ten_points()
    weights = np.full(10, 0.1)
    rows = handout_table("round")
    assert len(rows) == 3
    for _, threshold, left, right, wrong, error, alpha in rows:
        predicted = Stump(0, float(threshold), int(left), int(right)).predict(X)
        least = weighted_error(y, fit_stump(X, y, weights).predict(X), weights)
        assert wrong == ", ".join(map(str, np.flatnonzero(predicted != y)))
        assert error == f"{weighted_error(y, predicted, weights):.4f}" == f"{least:.4f}"
        assert alpha == f"{vote_weight(least):.4f}"
        weights = reweight(weights, predicted == y, vote_weight(least))


def test_the_handouts_weights_votes_and_margins():
    X, y = ten_points()
    *_, final = models = [AdaBoost(rounds=rounds).fit(X, y) for rounds in (1, 2, 3)]
    ballots = np.array([hypothesis.predict(X) for hypothesis in final.hypotheses_])
    votes = [np.array(final.alphas_) @ (ballots == label) for label in (1, -1)]
    columns = [*(model.weights_ for model in models), *votes, final.margins(X, y)]
    printed = {int(x): figures for xs, *figures in handout_table("x") for x in xs.split(", ")}
    assert printed == {x: [f"{column[x]:.4f}" for column in columns] for x in range(10)}


@pytest.mark.parametrize(
    ("answers", "kept", "alphas", "weights"),
    [
        (["aaab", "aabb"], [1], [1], [1 / 6, 1 / 6, 1 / 2, 1 / 6]),
        (["abab", "aabb"], [0], [1], [1 / 4] * 4),
        (["aaab", "baab", "aabb"], [0], [np.log(3) / 2], [1 / 6, 1 / 6, 1 / 2, 1 / 6]),
    ],
    ids=["perfect later", "half at first", "weak later"],
)
def test_early_stops(answers, kept, alphas, weights):
    X = np.arange(4.0).reshape(-1, 1)
    hypotheses = [DecisionTreeClassifier().fit(X, list(labels)) for labels in answers]
    supply = iter(hypotheses)
    model = AdaBoost(lambda *_: next(supply), rounds=5).fit(X, np.array(list("aabb")))
    assert model.hypotheses_ == [hypotheses[at] for at in kept]
    assert model.alphas_ == pytest.approx(alphas)
    assert model.weights_ == pytest.approx(weights)


def test_vote_weight_copes_with_what_a_students_fit_may_pass():
    assert vote_weight(Fraction(3, 10)) == pytest.approx(0.423649)
    with np.errstate(divide="ignore"):
        assert [vote_weight(0), vote_weight(1.0)] == [np.inf, -np.inf]


def test_lists_do_as_well_as_arrays():
    X, y = [[0], [1], [2], [3]], ["a", "a", "b", "a"]
    assert weighted_error(y, ["a"] * 4, [1, 1, 2, 4]) == 0.25
    assert reweight([1, 3], [False, True], np.log(3) / 2) == pytest.approx([0.5, 0.5])
    assert fit_stump(X, y, [1, 1, 3, 1]) == Stump(0, 1.0, "a", "b")
    model, from_arrays = AdaBoost(rounds=3).fit(X, y), AdaBoost(rounds=3).fit(np.array(X), np.array(y))
    assert model.margins(X, y) == pytest.approx(from_arrays.margins(np.array(X), np.array(y)))
