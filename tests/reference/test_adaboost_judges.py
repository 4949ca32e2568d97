"""What the AdaBoost judges accept, refuse and keep out of the bank."""

import math

import numpy as np
import pytest

from grader.authoring import Case, Untestable, pattern
from grader.authoring.judging import Unclear, Wrong
from grader.data.plain import to_plain
from reference.adaboost import examples as ex
from reference.adaboost.adaboost import Stump
from reference.adaboost.judges import rounds, stumps, votes

STEP = Case(ex.table(ex.steps(4), "++--"))
BUMP = Case(ex.table(ex.steps(3), "+-+", [2, 1, 2]))
ONE_QUERY = Case(ex.TEN_SCRIPT, says=np.array([[1], [1], [-1]]))


def model(alphas, returned):
    return {
        "returned": returned,
        "hypotheses_predict": ONE_QUERY.says[: len(alphas)].tolist(),
        "alphas_": alphas,
    }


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
    assert stumps.accept(case).accepts(to_plain(stump)) == is_right


def test_both_ways_to_break_the_ten_points_tie_are_followed():
    runs = rounds.runs(Case(ex.boosted(ex.TEN_X.T, ex.TEN_Y, 3)))
    assert sorted(int((run.predictions[0] == 1).sum()) for run in runs) == [3, 9]


@pytest.mark.parametrize(
    "case",
    [ex.wrong_on(6, range(3)), ex.wrong_on(8, range(2), range(2)), ex.wrong_on(30, range(1))],
    ids=["three sixths", "a repeated hypothesis", "a small error"],
)
def test_a_case_that_rounding_or_a_guard_could_tip_is_refused(case):
    with pytest.raises(Unclear):
        rounds.runs(Case(case))


def test_huge_alphas_are_alike_whatever_the_guard():
    alike = rounds.like(Case(ex.TEN_SCRIPT), {"alphas_": [0.5, 11.5]})
    assert [alike.accepts({"alphas_": [0.5, last]}) for last in (5.76, 1.0, math.inf)] == [True, False, False]


def test_either_label_of_a_tied_vote_is_accepted():
    accepted = pattern(votes.accept(Case(ex.CLOSE_VOTES[0], says=np.array([[1], [-1]]))))
    assert [accepted.accepts({"returned": [label]}) for label in (1, -1, 0)] == [True, True, False]


def test_a_prediction_is_judged_by_the_students_own_alphas():
    votes.own_model(ONE_QUERY, model([0.1, 0.1, 0.9], [-1]))
    with pytest.raises(Wrong):
        votes.own_model(ONE_QUERY, model([0.1, 0.1, 0.9], [1]))


@pytest.mark.parametrize(
    "answer",
    [None, {}, model([], []), model([1.0], [1]), model([math.inf, 1.0], [1]), model([1.0, -1.0], [1])],
)
def test_a_poor_or_unreadable_model_is_untestable(answer):
    with pytest.raises(Untestable):
        votes.own_model(ONE_QUERY, answer)


@pytest.mark.parametrize("answer", [None, 3, [], {"returned": "x"}, to_plain(Stump(7, "a", [], {}))])
def test_the_working_is_shown_whatever_the_answer(answer):
    assert "weighted error of 0" in stumps.explain(STEP, answer)
    assert "1.073 for 1, 0.752 for -1" in votes.explain(ONE_QUERY, answer)
