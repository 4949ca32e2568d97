"""A mistake is charged once."""

import pytest

from grader.data import wire
from grader.pipeline import FULL, Scope
from grader.report.outline import outline
from grader.report.wording import explanations
from grader.submission import Submission
from tests.toys import SOLUTION, grade, lead, losers, source, task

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
    assert [check.id for check in task(result, "mean").checks if check.status == "failed"] == [
        "weighted",
        "weighted.hidden",
    ]


@pytest.mark.parametrize(
    "fit",
    ["self.centre_ = np.median(values)", "raise ValueError", "raise NotImplementedError", "while True: pass"],
)
def test_a_method_gets_a_right_model_however_fit_fails(toy_grader, fit):
    result = grade(toy_grader, source(fit=fit))
    assert losers(result) == ["fit"]
    assert task(result, "shift").carried_from == ["fit"]


@pytest.mark.parametrize(
    "shift", ["return values + self.centre_", "assert values[0] > 0\nRIGHT", "return values"]
)
@pytest.mark.parametrize("fit", ["self.centre_ = 0", "raise ValueError"])
def test_a_method_gets_the_mark_and_the_example_that_it_gets_alone(toy_grader, fit, shift):
    alone, beside = (
        task(grade(toy_grader, source(shift=shift, **more)), "shift") for more in ({}, {"fit": fit})
    )
    assert (beside.score, beside.mistake) == (alone.score, alone.mistake)
    assert [c.failure and c.failure.code for c in beside.checks] == [
        c.failure and c.failure.code for c in alone.checks
    ]


PRIVATE = "self.centre_ = self._centre = float(np.max(values) - np.std(values) ** 0.3)"


def test_a_method_that_needs_private_state_is_judged_on_the_students_own_model(toy_grader):
    assert losers(grade(toy_grader, source(fit=PRIVATE, shift="return values - self._centre"))) == ["fit"]
    wrong = task(grade(toy_grader, source(fit=PRIVATE, shift="return values + self._centre")), "shift")
    assert (wrong.score, wrong.status) == (0, "failed")


@pytest.mark.parametrize("fit", ["raise NotImplementedError", "self._centre = len(values) * 3 - values[0]"])
def test_a_method_gets_a_right_model_through_a_read_only_property(toy_grader, fit):
    text = source(fit=fit).replace(
        "    def shift", "    @property\n    def centre_(self): return self._centre\n    def shift"
    )
    assert losers(grade(toy_grader, text)) == ["fit"]


def test_private_state_that_fit_never_makes_blocks_the_method(toy_grader):
    shift = task(grade(toy_grader, source(fit="raise ValueError", shift="return values - self._c")), "shift")
    assert (shift.status, shift.score, shift.blocked_by) == ("blocked", 0, ["fit"])


def test_the_solution_is_never_in_the_students_process(toy_grader):
    spy = """
        import gc, types
        codes = [o.__code__ for o in gc.get_objects() if isinstance(o, types.FunctionType)]
        print("holders:", [c.co_filename for c in codes if "_as_array" in c.co_names and "sum" in c.co_names])
        replacer = next(o for o in gc.get_objects() if type(o).__name__ == "Replacer")
        for attempt in (("call", 0, "mean", [values], {}), ("getattr", 0, "_module")):
            try:
                print("got", replacer.link.apply(*attempt))
            except Exception as error:
                print("refused", type(error).__name__)
        return total(values)
    """
    result = grade(toy_grader, source(total="raise NotImplementedError", mean=spy))
    assert lead(result, "mean").printed.split("\n")[:3] == [
        "holders: []",
        "refused NameError",
        "refused AttributeError",
    ]


def test_a_failure_is_shown_and_named_as_if_its_helper_were_right(toy_grader):
    mean = "return 100 * total(values * weights) / total(weights)"
    alone = grade(toy_grader, source(mean=mean))
    beside = grade(toy_grader, source(mean=mean, total="raise NotImplementedError"))
    assert task(beside, "mean").diagnosis == task(alone, "mean").diagnosis is not None
    assert lead(beside, "mean") == lead(alone, "mean")


def test_an_example_says_which_helper_to_fix_before_it_is_run(toy_grader):
    result = grade(toy_grader, source(total="raise NotImplementedError", mean="return total(values)"))
    assert "Fix `total` before you run the example" in " ".join(explanations(outline(result).tasks[1]))


def test_a_task_that_never_calls_a_failed_one_is_not_linked_to_it(toy_grader):
    result = grade(toy_grader, source(total=OFF_BY_ONE, mean="return np.max(values)"))
    assert task(result, "mean").carried_from == task(result, "mean").may_depend_on == []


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


def test_a_mended_fit_gives_its_private_state_to_the_methods(toy_grader):
    text = source(fit="self.centre_ = self._c = np.float_(np.mean(values))", shift="return values - self._c")
    result = toy_grader.grade(Submission(student="s", files={"stats.py": text.encode()}), scope=FULL)
    assert losers(result) == ["fit"]


def test_a_stand_in_makes_the_students_free_choices(builtin_grader):
    """With thresholds at midpoints, as the reference has them, the `<` would do no harm."""
    observed = """
def candidate_splits(values, kind):
    if kind == "unordered":
        return []
    return np.unique(values)[:-1].tolist()
def best_split(X, y, kinds, weights=None):
    def gain(split):
        column, rule = X[:, split[0]], split[1]
        left = np.isin(column, list(rule)) if kinds[split[0]] == "unordered" else column < rule
        return information_gain(y, left, weights)
    splits = [(j, rule) for j, kind in enumerate(kinds) for rule in candidate_splits(X[:, j], kind)]
    return max(splits, key=gain, default=None)
"""
    solution = builtin_grader.course.solution(builtin_grader.suites["decision_tree"].assignment)
    files = {"decision_tree.py": (solution + observed).encode()}
    only = {"decision_tree": ["candidate_splits", "best_split"]}
    result = builtin_grader.grade(
        Submission(student="s", files=files), only, Scope(mending=False, evidence=False)
    )
    assert losers(result) == ["candidate_splits", "best_split"]


def test_a_method_that_spoils_fit_on_hidden_cases_alone_costs_only_itself(toy_grader):
    checks = toy_grader.suites["stats"].tasks["fit"].checks
    sums = {False: set(), True: set()}
    for check in checks:
        for case in check.cases:
            sums[check.hidden].add(float(sum(wire.decode_case(case.arguments)["values"])))
    shift = f"assert float(sum(values)) not in {sums[True] - sums[False]}\nreturn values"
    result = grade(toy_grader, source(fit="RIGHT\nself.residuals = self.shift(values)", shift=shift))
    assert losers(result) == ["shift"]
    assert task(result, "fit").carried_from == ["shift"]
