"""What the built-in judges accept, refuse and keep out of the bank, and the working that they show."""

import math

import numpy as np
import pytest

from grader.authoring import Case, pattern
from grader.authoring.judging import Unclear
from grader.data.plain import to_plain
from reference.adaboost.adaboost import Stump
from reference.adaboost.checks import fit as boosting
from reference.adaboost.checks import fit_stump
from reference.adaboost.checks import predict as voting
from reference.adaboost.checks._boosting import runs
from reference.adaboost.checks._examples import TEN_ROUNDS, TEN_SCRIPT, boosted, table, wrong_on
from reference.decision_tree.checks import predict as walking
from reference.decision_tree.checks._tables import STEPS
from reference.naive_bayes.checks import fit, predict, predict_proba
from reference.naive_bayes.checks._problems import legal, problem

STEP, BUMP = Case(table("++--")), Case(table("+-+", weights="212"))
CODES = Case(problem([2], "0 1 1", [0, 1, 1], "0 1"))


@pytest.mark.parametrize(
    ("case", "stump", "is_right"),
    [
        (STEP, Stump(0, 1.0, 1, -1), True),
        (STEP, Stump(0, 1.999, 1.0, -1.0), True),
        (STEP, Stump(0, 2.0, 1, -1), False),
        (STEP, Stump(0, 1.5, -1, 1), False),
        (BUMP, Stump(0, 0.5, 1, 1), True),
        (BUMP, Stump(0, 2.0, 1, None), True),
        (BUMP, Stump(0, -math.inf, -1, 1), True),
        (BUMP, Stump(0, 0.0, -1, 1), False),
        (BUMP, Stump(1, 0.5, 1, 1), False),
    ],
)
def test_a_stump_is_right_if_no_other_has_less_error(case, stump, is_right):
    assert fit_stump.any_best(case).accepts(to_plain(stump)) == is_right


def test_both_ways_to_break_the_ten_points_tie_are_followed():
    found = runs(Case(boosted(TEN_ROUNDS[0], 3)))
    assert sorted(int((run.predictions[0] == 1).sum()) for run in found) == [3, 9]


@pytest.mark.parametrize(
    ("judge", "case", "reason"),
    [
        (runs, wrong_on(6, range(3)), "rounding"),
        (runs, wrong_on(8, range(2), range(2)), "rounding"),
        (runs, wrong_on(30, range(1)), "guard"),
        (predict.accept, problem([2], "0 1", [0, 1], "0", m=1000), "near tie"),
        (predict.accept, problem([2, 2], "00 11 11", [0, 1, 1], "01", m=1e-8), "guard"),
    ],
)
def test_a_case_that_rounding_or_a_guard_could_tip_is_refused(judge, case, reason):
    with pytest.raises(Unclear, match=reason):
        judge(Case(case))


def test_huge_alphas_are_alike_whatever_the_guard():
    alike = boosting.like(Case(TEN_SCRIPT), {"alphas_": [0.5, 11.5]})
    assert [alike.accepts({"alphas_": [0.5, last]}) for last in (5.76, 1.0, math.inf)] == [True, False, False]


def test_every_tied_label_is_accepted_and_no_other():
    accepted = pattern(voting.accept(Case(voting.CLOSE[0], says=np.array([[1], [-1]]))))
    assert [accepted.accepts([label]) for label in (1, -1, 0)] == [True, True, False]
    accepted = pattern(predict.accept(Case(problem([2, 2], "00 11", [0, 1], "01 00"))))
    assert list(map(accepted.accepts, ([0, 0], [1, 0], [0, 1], [2, 0]))) == [True, True, False, False]


@pytest.mark.parametrize(
    "answer", [None, 3, "text", [], [[None]], {"x": {}}, to_plain(Stump(7, "a", [], {}))]
)
def test_the_working_is_shown_whatever_the_answer(answer):
    assert "weighted error of 0" in fit_stump.explain(STEP, answer)
    assert "1.073 for 1, 0.752 for -1" in voting.explain(Case(TEN_SCRIPT, says=np.c_[[1, 1, -1]]), answer)
    assert "0.375 * 0.75" in predict_proba.explain(CODES, answer)
    assert "0.375 * 0.75" in predict.explain(CODES, answer)


def test_the_working_names_the_first_wrong_part():
    text = fit.explain(CODES, {"likelihoods_": [[[0.75, 0.25], [0.0, 1.0]]]})
    assert "code 0 occurs in 0 of the 2 rows of class 1" in text
    assert text.endswith("(0 + 1 * 0.5) / (2 + 1) = 0.166667.")
    text = walking.explain(Case(STEPS, queries=STEPS["X"][:1]), [2])
    assert text.startswith("In one right tree, row [6.0, 3.0] goes right at column 0 <= 1.5, then ")
    assert text.endswith("reaches the leaf 0.")


@pytest.mark.parametrize("change", [{"m": 0}, {"n_values": [1]}, {"queries": np.array([[-1]])}])
def test_a_case_outside_the_rules_is_illegal(change):
    assert legal(CODES)
    assert not legal(Case(CODES | change))
