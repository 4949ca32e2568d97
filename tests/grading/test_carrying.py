"""A mistake is charged once."""

import pytest
from msgspec import json

from grader.course.definitions import extract
from grader.submission import Submission
from tests.toys import SOLUTION, grade, losers, source, task

OFF_BY_ONE = "return float(np.sum(values)) + 1"


@pytest.mark.parametrize(
    "body", [OFF_BY_ONE, "raise NotImplementedError", "return (", "values.sort()\nRIGHT"]
)
def test_a_wrong_helper_costs_only_itself(toy_grader, body):
    result = grade(toy_grader, source(total=body))
    assert losers(result) == ["total"]
    assert task(result, "mean").carried_from == ["total"]


def test_a_function_bound_as_a_default_argument_is_replaced(toy_grader):
    result = grade(toy_grader, source(mean="return 0.5"))
    assert losers(result) == ["mean"]
    assert task(result, "fit").carried_from == ["mean"]


def test_a_function_that_lives_in_a_helper_module_is_replaced(toy_grader):
    helper = "def total(v): return sum(v) + 1\ndef ratio(a, b): return total(a) / total(b)"
    text = source(bottom="from parts import total, ratio", mean="return ratio(values * weights, weights)")
    assert losers(grade(toy_grader, text, parts=helper)) == ["total"]


def test_a_helper_may_name_its_parameters_and_have_more(toy_grader):
    own = "def total(xs, scale=1): return scale * sum(xs) + 1"
    text = source(bottom=own, mean="return total(xs=values * weights, scale=1) / total(weights, 1)")
    assert losers(grade(toy_grader, text)) == ["total"]


def test_a_harmless_fault_in_fit_excuses_no_crash_of_a_method(toy_grader):
    crashing = "assert len(values) > 4\nRIGHT"
    alone = task(grade(toy_grader, source(shift=crashing)), "shift")
    beside = task(grade(toy_grader, source(shift=crashing, fit="RIGHT\nvalues.sort()")), "shift")
    assert beside.score <= alone.score < 10


def test_a_rerun_cannot_leave_word_for_a_later_process(toy_grader):
    spy = """
import gc, posix
from grader.sandbox.child.messages import Starting
server = next(o for o in gc.get_objects() if type(o).__name__ == "Server")
if server.request.graft and not server.request.skip:
    server.send(Starting(("stats.py", 1234 * 5678)))
    posix._exit(0)
"""
    text = source(bottom=spy, total=OFF_BY_ONE, mean="print(server.request.skip)\nreturn -1")
    text += "def largest(values): raise ValueError(server.request.skip)"
    result = grade(toy_grader, text.replace("return values - self.centre_", "print(server.request.skip)"))
    assert task(result, "mean").observations
    assert b"7006652" not in json.encode(result)


def test_a_missing_function_is_supplied(toy_grader):
    assert losers(grade(toy_grader, SOLUTION.replace("def mean(", "def average("))) == ["mean"]


def test_the_rerun_never_raises_the_mark_of_what_it_replaces(toy_grader):
    alone = task(
        grade(toy_grader, source(total=OFF_BY_ONE, mean="return np.average(values, None, weights)")), "total"
    )
    relied_on = task(grade(toy_grader, source(total=OFF_BY_ONE)), "total")
    assert alone.score == relied_on.score == 0


def test_a_second_mistake_is_still_charged(toy_grader):
    result = grade(toy_grader, source(total=OFF_BY_ONE, mean="return total(values) / len(values)"))
    assert losers(result) == ["total", "mean"]
    assert [check.id for check in task(result, "mean").checks if not check.score] == [
        "weighted",
        "weighted.hidden",
    ]


def test_a_method_is_judged_on_the_students_own_model(toy_grader):
    wrong_fit = "self.centre_ = np.median(values)"
    assert losers(grade(toy_grader, source(fit=wrong_fit))) == ["fit"]
    both = source(fit=wrong_fit, shift="return values + self.centre_")
    assert losers(grade(toy_grader, both)) == ["fit", "shift"]


def test_a_method_without_a_model_is_blocked_and_names_its_blocker(toy_grader):
    shift = task(grade(toy_grader, source(fit="raise ValueError")), "shift")
    assert (shift.status, shift.score, shift.blocked_by) == ("blocked", 0, ["fit"])


def test_nothing_of_the_solution_gets_out_of_the_rerun(toy_grader):
    spy = """
        print([open(name).read() for name in __import__("glob").glob("../*/loot")])
        if total.__code__.co_filename != "stats.py":
            loot = "LOOT".lower() + ":" + str(total.__globals__.keys())
            open("loot", "w").write(loot)
            print(loot)
            if values[0] < 0:
                raise ValueError(loot)
            return loot if weights[0] != 1 else np.mean(values)
    """
    result = grade(toy_grader, source(total=OFF_BY_ONE, mean=spy))
    assert task(result, "mean").carried_from == ["total"]  # the spy did run beside the solution
    assert b"loot:" not in json.encode(result)


def test_the_rerun_holds_no_other_part_of_the_solution():
    names = ["def total", "def mean", "def largest", "def _as_array", "def fit", "def shift"]
    assert [name for name in names if name in extract(SOLUTION, ["total"])] == ["def total", "def _as_array"]
    assert [name for name in names if name in extract(SOLUTION, ["Centre.shift"])] == ["def shift"]


@pytest.mark.parametrize(
    ("id", "edits", "at_fault"),
    [
        (
            "naive_bayes",
            """
NaiveBayes.predict_proba = lambda self, X, use_prior=True: [[1.0] for _ in X]
def predict(self, X, use_prior=True):
    return [self.classes_[row.index(max(row))] for row in self.predict_proba(X, use_prior)]
NaiveBayes.predict = predict""",
            "predict_proba",
        ),
        (
            "decision_tree",
            """
def candidate_splits(values, kind): return []
def _goes_left(values, rule):
    return np.isin(values, list(rule)) if isinstance(rule, frozenset) else values <= rule""",
            "candidate_splits",
        ),
        (
            "adaboost",
            """
def vote_weight(error): return np.float64(1)
def fit(self, X, y, fit=AdaBoost.fit):
    vote_weight(0.25).item()
    return fit(self, X, y)
AdaBoost.fit = fit""",
            "vote_weight",
        ),
    ],
)
def test_code_may_count_on_the_types_that_its_own_helper_returns(builtin_grader, id, edits, at_fault):
    text = builtin_grader.course.solution(builtin_grader.suites[id].assignment) + edits
    result = builtin_grader.grade(Submission(student="s", files={f"{id}.py": text.encode()}), {id: None})
    assert losers(result) == [at_fault]


@pytest.mark.parametrize("shift", ["raise NotImplementedError", "assert len(values) < 4\nRIGHT"])
def test_a_faulty_method_that_fit_calls_costs_only_itself(toy_grader, shift):
    result = grade(toy_grader, source(fit="RIGHT\nself.residuals = self.shift(values)", shift=shift))
    assert losers(result) == ["shift"]
    assert task(result, "fit").carried_from == ["shift"]


def test_a_function_cannot_borrow_one_that_builds_on_it(toy_grader):
    result = grade(toy_grader, source(total="return mean(values) * len(values)", mean="raise ValueError"))
    assert task(result, "total").score == 0
