"""The naive Bayes solution and handout, against scikit-learn and published figures."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB

from grader.pipeline import Scope
from grader.submission import Submission
from reference.naive_bayes import naive_bayes
from reference.naive_bayes.checks._problems import LARGE
from reference.naive_bayes.naive_bayes import NaiveBayes, m_estimate, posterior, total_probability
from reference.shared.datasets import play_tennis
from tests.toys import task

HANDOUT = Path(naive_bayes.__file__).with_name("handout.md").read_text(encoding="utf-8")


def handout_table(first_heading):
    table = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", HANDOUT, re.MULTILINE)[1]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]


def tennis_model(m=1.0):
    return NaiveBayes([3, 3, 2, 2], m).fit(*play_tennis())


@pytest.mark.parametrize("use_prior", [True, False])
@pytest.mark.parametrize(
    ("labels", "features", "codes", "m"),
    [
        ([0, 1], 3, 2, 1.0),
        (["b", "a", "c"], 5, 4, 0.3),
        ([7, -2, 40, 0], 2, 30, 12.0),
        ([0, 1, 2], 2000, 3, 1.0),
    ],
)
def test_agrees_with_scikit_learn(labels, features, codes, m, use_prior):
    rng = np.random.default_rng(0)
    X, queries = rng.integers(codes, size=(2, 40, features))
    y = rng.choice(labels, size=40)
    # scikit-learn adds alpha to every cell and does not smooth the priors.
    sizes = np.unique(y, return_counts=True)[1]
    priors = (sizes + m / len(sizes)) / (40 + m) if use_prior else None
    oracle = CategoricalNB(alpha=m / codes, min_categories=codes, class_prior=priors, fit_prior=False).fit(
        X, y
    )
    model = NaiveBayes([codes] * features, m).fit(X, y)

    assert model.classes_.tolist() == oracle.classes_.tolist()
    np.testing.assert_allclose(model.likelihoods_, np.exp(oracle.feature_log_prob_))
    expected = oracle.predict_proba(queries)
    np.testing.assert_allclose(model.predict_proba(queries, use_prior), expected, atol=1e-9)
    chosen = np.searchsorted(oracle.classes_, model.predict(queries, use_prior))
    np.testing.assert_allclose(expected[np.arange(40), chosen], expected.max(axis=1))


def test_a_large_table_agrees_with_scikit_learn():
    case = LARGE[1]
    model = NaiveBayes(case["n_values"]).fit(case["X"], case["y"])
    for j, codes in enumerate(case["n_values"]):
        oracle = CategoricalNB(alpha=1 / codes, min_categories=codes).fit(case["X"][:, [j]], case["y"])
        np.testing.assert_allclose(model.likelihoods_[j], np.exp(oracle.feature_log_prob_[0]))


def test_play_tennis_matches_the_book_as_m_vanishes():
    no = tennis_model(m=1e-9).predict_proba([[0, 2, 0, 1]])[0, 0]
    assert no == pytest.approx(0.795417, abs=1e-6)
    assert f"gets {no:.4f}" in HANDOUT


def test_functions_take_lists():
    assert total_probability([0.25, 0.75], [0.4, 0.8]) == pytest.approx(0.7)
    assert posterior([0.25, 0.75], [0.4, 0.8], 0.7) == pytest.approx([1 / 7, 6 / 7])
    assert m_estimate([1, 3], 4, [0.5, 0.5], 2) == pytest.approx([1 / 3, 2 / 3])
    assert NaiveBayes([2]).fit([[0], [1]], ["b", "a"]).predict([[1], [0]]).tolist() == ["a", "b"]


def test_handout_disease_test():
    assert f"0.01 = {posterior(0.0001, 0.99, 0.01):.4f}$" in HANDOUT
    assert rf"\approx {total_probability([0.0001, 0.9999], [0.99, 0.0099]):.4f}$" in HANDOUT


def test_handout_coins():
    for *arguments, estimate in handout_table("heads"):
        assert f"{m_estimate(*map(float, arguments)):.4f}" == estimate


def test_handout_likelihoods():
    (X, y), model = play_tennis(), tennis_model()
    found = [
        [str(code)]
        + [str(np.sum(X[y == label, j] == code)) for label in model.classes_]
        + [f"{likelihood:.4f}" for likelihood in column]
        for j, table in enumerate(model.likelihoods_)
        for code, column in enumerate(table.T)
    ]
    assert [row[2:] for row in handout_table("feature")] == found


def test_handout_scores():
    model = tennis_model()
    for c, label in enumerate(model.classes_):
        day = zip(model.likelihoods_, [0, 2, 0, 1], strict=True)
        factors = [model.priors_[c], *(table[c, code] for table, code in day)]
        product = " \N{MULTIPLICATION SIGN} ".join(f"{factor:.4f}" for factor in factors)
        assert f"{label}: {product} = {np.prod(factors):.4f}" in HANDOUT


def test_handout_predictions():
    model = tennis_model()
    for _, codes, *stated in handout_table("day"):
        day = [[int(code) for code in codes.split()]]
        found = []
        for use_prior in (True, False):
            found += [f"{model.predict_proba(day, use_prior)[0, 0]:.4f}", model.predict(day, use_prior)[0]]
        assert stated == found


@pytest.mark.parametrize(("key", "is_right"), [("rows", False), ("rows, use_prior", True)])
def test_remembered_answers_must_depend_on_use_prior(builtin_grader, key, is_right):
    remembering = f"""

class NaiveBayes(NaiveBayes):
    def fit(self, X, y):
        self.answers = {{}}
        return super().fit(X, y)

    def predict_proba(self, X, use_prior=True):
        rows = str(np.asarray(X).tolist())
        return vars(self).setdefault("answers", {{}}).setdefault(({key}), super().predict_proba(X, use_prior))
"""
    text = Path(naive_bayes.__file__).read_text(encoding="utf-8") + remembering
    submission = Submission(student="s", files={"naive_bayes.py": text.encode()})
    result = builtin_grader.grade(submission, {"naive_bayes": ["predict_proba"]}, Scope(mending=False))
    assert (task(result, "predict_proba").status == "passed") == is_right


@pytest.mark.parametrize("id", ["predict_proba", "predict"])
@pytest.mark.parametrize(("floor", "status"), [(1e-4, "failed"), (1e-9, "passed")])
def test_a_floor_under_the_likelihoods_must_be_too_low_to_matter(builtin_grader, id, floor, status):
    flooring = f"""
def floored(self, X, use_prior=True, unfloored=NaiveBayes.{id}):
    model = __import__("copy").copy(self)
    model.likelihoods_ = [np.maximum(table, {floor}) for table in self.likelihoods_]
    return unfloored(model, X, use_prior)
NaiveBayes.{id} = floored
"""
    text = Path(naive_bayes.__file__).read_text(encoding="utf-8") + flooring
    submission = Submission(student="s", files={"naive_bayes.py": text.encode()})
    result = builtin_grader.grade(submission, {"naive_bayes": [id]}, Scope(mending=False))
    assert task(result, id).status == status
