"""What an author can declare, from the declaration to the verdict and the pasted code."""

import sys

import numpy as np
import pytest

from grader.authoring.judging import Wrong, apply_judge, expect
from grader.child.calls import bind, module_from, put_case
from grader.course.bank.builder import build_bank
from grader.course.code import CourseCode
from grader.course.location import open_course
from grader.data import wire
from grader.data.wire import Case
from grader.errors import UsageError
from grader.feedback.snippets import reproduction
from grader.grading.suite import CourseError, Suite, Verdict
from grader.sandbox.messages import Outcome

SOLUTION = """
import numpy as np

LIMIT = 7

class Empty(Exception):
    pass

def root(x, digits=3):
    if x < 0:
        raise ValueError("negative")
    return round(x**0.5, digits)

def shuffled(items, rng):
    return rng.permutation(items)

def drop_last(xs):
    if not xs:
        raise ValueError("empty")
    del xs[-1]

def half(half):
    return half / 2

class Nearest:
    def __init__(self, scale=1):
        self.scale = scale

    def fit(self, X, y):
        if not len(X):
            raise Empty
        self.X_, self.y_ = np.array(X) * self.scale, list(y)
        return self

    def predict(self, X):
        return [self.y_[np.abs(self.X_ - x * self.scale).argmin()] for x in X]
"""
TARGETS = {"fit": "Nearest.fit", "predict": "Nearest.predict"}
HEAD = """
from grader.authoring import *
from .near import Empty
MODEL = Model("Nearest(scale=scale)", attributes=["X_", "y_"], methods=["predict(queries)"])
DATA = {"X": [0, 1, 5], "y": ["a", "b", "c"]}
"""


@pytest.fixture
def course(tmp_path):
    def build(tasks, checks, **files):
        folder = tmp_path / "reference" / "near"
        for name, text in {"near": SOLUTION, "checks": HEAD + checks, **files}.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{name}.py").write_text(text)
        keys = {id: f"target: {target}" for id, target in TARGETS.items()} | {"drop_last": "in_place: [xs]"}
        listed = ", ".join(f"{{id: {id}, points: 1, {keys.get(id, '')}}}" for id in tasks.split())
        yaml = f"seed: 1\nhidden_seed: 2\nassignments: [{{id: near, tasks: [{listed}]}}]"
        (tmp_path / "assignments.yaml").write_text(yaml)
        opened = open_course(tmp_path)
        return Suite(opened, opened.assignments[0], build_bank(CourseCode(opened, opened.assignments[0])))

    return build


def failed(suite, old="", new=""):
    """The checks that the solution fails after this edit."""
    assert old in SOLUTION
    module, names = module_from(SOLUTION.replace(old, new) if old else SOLUTION, "near"), set()
    for check in (check for task in suite.tasks.values() for check in task.checks):
        for case in check.cases:
            try:
                verdict = check.verdict(case, put_case(bind(check.call, module), case.arguments, []))
            except Exception:
                verdict = Verdict.WRONG
            if verdict is not Verdict.RIGHT:
                names.add(check.name)
    return names


def test_a_declared_model_gets_the_checks_that_every_model_needs(course):
    suite = course(
        "fit", "t = Task('fit', model=MODEL)\nt.check('values', 'R.', [DATA, DATA | {'scale': 2}])"
    )
    assert failed(suite) == set()
    assert failed(suite, "return self\n", "return None\n") == {"returns_self"}
    assert failed(suite, "list(y)", "getattr(self, 'y_', []) + list(y)") == {"second_fit"}
    assert failed(suite, "self.X_, self.y_ =", "self.X_, Nearest.y_ =") == {"two_models"}
    assert "values" in failed(suite, "scale=1", "scale=3")


def test_the_default_other_fit_shows_counts_that_are_kept_from_the_first(course):
    model = "MODEL.but(attributes={'counts': 'getattr(model, \"first\", sorted(model.y_))'})"
    checks = f"Task('fit', model={model}).check('values', 'R.', [DATA | {{'y': ['a', 'b', 'a']}}], points=3)"
    suite = course("fit", checks)
    cached = "self.first = getattr(self, 'first', sorted(y))\n        return self\n"
    assert failed(suite, "return self\n", cached) == {"second_fit"}


def test_a_method_needs_no_declaration_where_keys_name_its_parameters(course):
    checks = "".join(f"{id} = Task('{id}')\n{id}.check('{id}', 'R.', [DATA])\n" for id in TARGETS)
    suite = course("fit predict", checks)
    assert failed(suite) == set()
    assert failed(suite, "argmin", "argmax") == {"predict"}
    assert failed(suite, "list(y)", "list(y)[::-1]") == {"fit", "predict"}


def test_a_key_that_no_call_takes_is_refused(course):
    with pytest.raises(UsageError, match="scael"):
        course("fit", "t = Task('fit', model=MODEL)\nt.check('values', 'R.', [DATA | {'scael': 2}])")


def test_a_function_or_a_fit_can_be_required_to_raise(course):
    suite = course(
        "root fit",
        "r = Task('root')\nr.check('negative', 'R.', [{'x': -1}], raises=ValueError)\n"
        "f = Task('fit', model=MODEL)\nf.check('empty', 'R.', [{'X': [], 'y': []}], raises=Empty)",
    )
    assert failed(suite) == set()
    assert failed(suite, 'raise ValueError("negative")', "return 0") == {"negative"}
    assert failed(suite, "raise Empty", "raise ValueError") == {"empty"}


def test_a_function_that_works_in_place_may_return_its_list_and_may_have_to_raise(course):
    checks = "t = Task('drop_last')\nt.check('drops', 'R.', [{'xs': [1, 2]}])\n"
    suite = course("drop_last", checks + "t.check('empty', 'R.', [{'xs': []}], raises=ValueError)")
    assert failed(suite) == failed(suite, "del xs[-1]", "del xs[-1]; return xs") == set()
    for wrong in ("return xs[:-1]", "return xs.pop()", "del xs[0]; return xs"):
        assert failed(suite, "del xs[-1]", wrong) == {"drops"}
    assert failed(suite, 'raise ValueError("empty")', "return") == {"empty"}


@pytest.mark.parametrize("answer", [None, [None], 10**400])
def test_an_answer_that_a_judge_cannot_compute_with_is_wrong_and_no_grader_error(course, answer):
    judge = "@t.judge([{'x': 4}])\ndef squared(case, answer):\n    'R.'\n    expect(answer / 2, 1)"
    (check,) = course("root", f"t = Task('root')\n{judge}").tasks["root"].checks
    assert check.verdict(check.cases[0], Outcome(wire.encode(answer))) is Verdict.WRONG
    with pytest.raises(CourseError):
        check.verdict(check.cases[0], Outcome(wire.encode("two")))


def test_pasted_code_runs_where_an_argument_has_the_name_of_its_function(course, monkeypatch):
    (check,) = course("half", "Task('half').check('value', 'R.', [{'half': 3}])").tasks["half"].checks
    monkeypatch.setitem(sys.modules, "near", module_from(SOLUTION, "near"))
    printed = []
    exec(reproduction(check, check.cases[0]), {"print": printed.append})
    assert printed == [1.5]


def test_a_solution_that_does_not_raise_is_refused(course):
    with pytest.raises(
        UsageError, match=r"(?s)should be 'ValueError'.*'x': 4|'x': 4.*should be 'ValueError'"
    ):
        course("root", "r = Task('root')\nr.check('negative', 'R.', [{'x': 4}], raises=ValueError)")


def test_a_probe_can_hand_over_a_seeded_generator(course):
    suite = course(
        "shuffled",
        "t = Task('shuffled', probe='shuffled(items, np.random.default_rng(seed))')\n"
        "t.check('seeded', 'R.', [{'items': list(range(9)), 'seed': 3}])",
    )
    assert failed(suite) == set()
    assert failed(suite, "rng.permutation", "np.random.default_rng(1).permutation") == {"seeded"}


THRESHOLD = """
t = Task("predict", model=MODEL)
case = DATA | {"queries": [0, 1, 4, 9], "truth": ["a", "b", "c", "SECRET"]}
t.threshold("good", "R.", [case], truth="truth", at_least=%s)
"""


def test_a_threshold_keeps_its_labels_from_the_student(course):
    suite = course("predict", THRESHOLD % 0.75)
    (check,) = suite.tasks["predict"].checks
    assert check.hidden
    assert b"SECRET" not in check.cases[0].arguments
    assert failed(suite) == failed(suite, "for x in X]", "for x in X[:3]] + ['a']") == set()
    for wrong in ("for x in X[::-1]]", "for x in X[:3]]", "for x in X] and None"):
        assert failed(suite, "for x in X]", wrong) == {"good"}


def test_a_threshold_takes_a_series_for_a_sequence(course):
    suite = course("predict", THRESHOLD % 0.75)
    as_series = "__import__('pandas').Series([self.y_[i] for i in %s])\n        return [self.y_["
    assert failed(suite, "[self.y_[", as_series % [0, 1, 2, 2]) == set()
    assert failed(suite, "[self.y_[", as_series % [0, 0, 0, 2]) == {"good"}


def test_a_variable_needs_no_cases(course):
    suite = course("LIMIT", "t = Task('LIMIT')\nt.check('value', 'R.')")
    (check,) = suite.tasks["LIMIT"].checks
    assert (failed(suite), failed(suite, "LIMIT = 7", "LIMIT = 8")) == (set(), {"value"})
    assert reproduction(check, check.cases[0]).endswith("print(LIMIT)")


def test_a_threshold_that_a_constant_passes_is_refused(course):
    with pytest.raises(UsageError, match="one answer for every row"):
        course("predict", THRESHOLD % 0.25)


ROOT = "r = Task('root')\nr.check('value', 'R.', [{'x': 4}])\n"
LAW = "from grader.authoring import law\n@law(%r, [{'x': 1}])\ndef holds(case, answer):\n    'R.'"


def test_a_task_that_the_yaml_lacks_is_left_out(course):
    suite = course("root", ROOT + "t = Task('shuffled')\nt.check('any', 'R.')", laws=LAW % "shuffled")
    assert list(suite.code.checks) == ["root"]
    assert suite.code.laws == []


@pytest.mark.parametrize(
    ("checks", "laws", "message"),
    [
        ("t = Task('rooot')", "", "no task 'rooot'.*'root'"),
        ("", LAW % "rot", "no task 'rot'.*'root'"),
        ("t = Task('root', tolerence=1)", "", "Did you mean `tolerance`"),
        ("r.check('more', 'R.', wieght=2)", "", "Did you mean `weight`"),
    ],
)
def test_a_misspelling_is_noticed(course, checks, laws, message):
    with pytest.raises(UsageError, match=message):
        course("root", ROOT + checks, laws=laws)


def test_pasted_code_is_what_a_student_would_type(course, monkeypatch):
    cases = "[DATA | {'queries': [4]}, DATA | {'scale': 2, 'queries': list(range(300))}]"
    suite = course("predict", f"t = Task('predict', model=MODEL)\nt.check('near', 'R.', {cases})")
    (check,) = suite.tasks["predict"].checks
    small, large = sorted(check.cases, key=lambda case: len(wire.decode_case(case.arguments).queries))
    assert reproduction(check, small).splitlines() == [
        "from near import Nearest",
        "",
        "X = [0, 1, 5]",
        "y = ['a', 'b', 'c']",
        "queries = [4]",
        "model = Nearest()",
        "model.fit(X, y)",
        "print(model.predict(queries))",
    ]
    assert reproduction(check, large, at=(7,)).endswith("print(model.predict(queries)[7])")

    remembering = SOLUTION.replace("self.scale = scale", "self.scale = scale; seen.append(scale)")
    monkeypatch.setitem(sys.modules, "near", module_from(remembering, "near", seen=(seen := [])))
    printed = []
    exec(reproduction(check, small, after=[(check, large)]), {"print": printed.append})
    assert (seen, printed) == ([2, 1], [["c"]])


def test_one_case_serves_a_fit_and_the_methods(course):
    checks = "".join(
        f"{id} = Task('{id}', model=MODEL)\n{id}.check('{id}', 'R.', [DATA | {{'queries': [4]}}])\n"
        for id in TARGETS
    )
    suite = course("fit predict", checks)
    assert failed(suite) == set()
    assert failed(suite, "argmin", "argmax") == {"predict"}
    assert {"fit", "predict"} <= failed(suite, "list(y)", "list(y)[::-1]")


@pytest.mark.parametrize(
    "found, right, wrong",
    [
        ([("a", (1, 2))], [["a", [1, 2]]], [["a", [1, 3]]]),
        ({("a", "b")}, {("a", "b")}, {("b", "a")}),
        ({"sums": np.ones(2)}, {"sums": [1, 1]}, {"sums": [1, 2]}),
        (np.int64(3), 3, 4),
    ],
)
def test_a_judge_can_expect_of_values_that_it_worked_out(found, right, wrong):
    expect(found, right)
    with pytest.raises(Wrong):
        expect(found, wrong)


def test_a_task_counts_without_being_assigned(course):
    suite = course("root", "Task('root').check('values', 'R.', [{'x': 4}])")
    assert failed(suite, "x**0.5", "x") == {"values"}


def test_a_judge_that_returns_a_list_of_verdicts_is_refused():
    with pytest.raises(TypeError, match="Use all"):
        apply_judge(lambda case, answer: [item == 1 for item in answer], Case(), [2, 3])
