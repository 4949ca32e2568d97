"""What the naive Bayes judges accept, and how they treat a student's own model."""

import numpy as np
import pytest

from grader.authoring import Case, Untestable
from grader.authoring.judging import Unclear, Wrong
from reference.naive_bayes import examples, inputs, judges, working

CASE = Case(examples.problem([2], "0 1 1", [0, 1, 1], "0 1"))
# Not the right model for CASE: it prefers class 1 for code 0.
MODEL = {"classes_": [0, 1], "priors_": [0.5, 0.5], "likelihoods_": [[[0.2, 0.8], [0.6, 0.4]]]}
ODD_ANSWERS = [None, 3, "text", [], [[None]], {}, {"predict": {}}, {name: [[["x"]]] for name in MODEL}]


def test_every_tied_label_is_accepted_and_no_other():
    accepted = judges.right_labels(Case(examples.problem([2, 2], "00 11", [0, 1], "01 00")))
    verdicts = [accepted.accepts({"predict": labels}) for labels in ([0, 0], [1, 0], [0, 1], [2, 0])]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (examples.problem([2], "0 1", [0, 1], "0", m=1000), "near tie"),
        (examples.problem([2, 2], "00 11 11", [0, 1, 1], "01", m=1e-8), "guard"),
    ],
)
def test_a_case_that_rounding_or_a_guard_could_tip_is_refused(case, reason):
    with pytest.raises(Unclear, match=reason):
        judges.right_labels(Case(case))


@pytest.mark.parametrize(
    ("method", "follows", "strays"),
    [("predict", [1, 0], [0, 1]), ("predict_proba", [[0.25, 0.75], [2 / 3, 1 / 3]], [[0.5, 0.5]] * 2)],
)
def test_an_answer_is_judged_by_the_students_model(method, follows, strays):
    judges.follows_from_own_model(CASE, MODEL | {method: follows})
    for judge in (judges.follows_from_own_model, judges.agrees_with_own_model):
        with pytest.raises(Wrong):
            judge(CASE, MODEL | {method: strays})


@pytest.mark.parametrize("answer", [{"predict": [0, 0]}, {"predict_proba": [[0.5, 0.5]] * 2}])
def test_a_flat_model_proves_nothing(answer):
    with pytest.raises(Untestable):
        judges.follows_from_own_model(CASE, MODEL | {"likelihoods_": [[[0.5, 0.5]] * 2]} | answer)


@pytest.mark.parametrize(
    "tables", [None, [], [[[0.2], [0.6]]], [[[np.nan] * 2] * 2], [[[-1.0] * 2] * 2], [{}]]
)
def test_unreadable_tables_are_untestable(tables):
    with pytest.raises(Untestable):
        judges.follows_from_own_model(CASE, MODEL | {"likelihoods_": tables, "predict": [1, 0]})


@pytest.mark.parametrize("answer", ODD_ANSWERS)
def test_working_copes_with_any_answer(answer):
    assert "0.375 * 0.75" in working.first_wrong_probabilities(CASE, answer)
    assert "0.375 * 0.75" in working.first_wrong_label(CASE, answer)
    with pytest.raises(Untestable):
        judges.follows_from_own_model(CASE, answer)


def test_working_names_the_first_wrong_cell():
    text = working.first_wrong_estimate(CASE, {"likelihoods_": [[[0.75, 0.25], [0.0, 1.0]]]})
    assert "code 0 occurs in 0 of the 2 rows of class 1" in text
    assert text.endswith("(0 + 1 * 0.5) / (2 + 1) = 0.166667.")


@pytest.mark.parametrize(
    "change",
    [{"m": 0}, {"n_values": [1]}, {"n_values": [2, 2]}, {"y": np.array([0])}, {"queries": np.array([[-1]])}],
)
def test_a_case_outside_the_rules_is_illegal(change):
    assert inputs.legal_problem(CASE)
    assert not inputs.legal_problem(Case(CASE | change))
