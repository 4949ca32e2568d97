"""One test and one piece of code at a time, outside and inside."""

import textwrap

import pytest
from msgspec.structs import replace

from grader.course.bank.from_tests.choice import obstacle_on_solution
from grader.course.bank.from_tests.collecting import collect_tests
from grader.course.code import CourseCode
from grader.course.location import Course
from grader.course.pytest_files import prepared_tests
from grader.data import wire
from grader.errors import UsageError
from grader.pytests import PASSED
from grader.pytests.inside_client import run_inside
from grader.pytests.outcomes import Questions
from grader.pytests.outside import run_outside
from grader.sandbox.channel import Budget

START = "import numpy as np, pytest\n"


class Files:
    """A file of tests for the assignment `learn`."""

    def __init__(self, grader, root, tests, **others):
        suite = grader.suites["learn"]
        self.launcher, self.assignment = suite.launcher, suite.assignment
        self.course = replace_root(suite.course, root)
        self.folder = self.course.folder(self.assignment)
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, text in {"test_it": tests, "learn": "", **others}.items():
            (self.folder / f"{name}.py").write_text(START + textwrap.dedent(text))
        self.tests = prepared_tests(self.course, self.assignment, ())

    def runner(self, code):
        return self.launcher.runner(self.assignment, {"learn.py": (START + textwrap.dedent(code)).encode()})

    def put(self, code, name="test_it", *, way=run_inside, object_places=()):
        questions = Questions(self.cases(name), 1, Budget(30), object_places=object_places)
        with self.runner(code) as runner:
            (outcome,) = way(self.test(name), runner, questions)
        return outcome

    def obstacle(self, code, name):
        with self.runner(code) as runner:
            outcomes = run_outside(self.test(name), runner, Questions(self.cases(name), 1, Budget(30)))
        return obstacle_on_solution(self.test(name), outcomes)

    def test(self, name):
        return self.tests.of(f"test_it.py::{name}")

    def cases(self, name):
        return [wire.encode_case({"test": f"test_it.py::{name}", "number": 0})]


def replace_root(course, root):
    return Course(root, course.config, course.assignments)


@pytest.fixture
def files(plain_grader, tmp_path):
    return lambda tests, **others: Files(plain_grader, tmp_path, tests, **others)


def complaint(outcome):
    return "" if outcome.answer == PASSED else outcome.fault.message if outcome.fault else outcome.detail


MODEL = """
    class Row(list): pass
    class Model:
        def __init__(self): self.w = np.ones(2)
        def predict(self, x): return x
        def score(self, xs): return sum(self.predict(x) for x in xs)
        def __eq__(self, other): return isinstance(other, Model)
    answer = 21
    def row(): return Row([9])
    def solve(A): return np.linalg.inv(A)
    def apply(f, x):
        import inspect
        assert inspect.isfunction(f)
        return f(x)
    def twice(x): return apply(lambda y: 2 * y, x)
    def report():
        import logging, sys
        logging.warning("logged"), print("out"), print("err", file=sys.stderr)
"""
WAYS = """
    import learn
    from learn import Model, answer, apply, report, row, solve, twice

    def test_values():
        assert isinstance(row(), list) and row() == [9] and type(answer) is int
        assert Model().score([1, 2]) == 3 and isinstance(Model(), Model)
        with pytest.raises(np.linalg.LinAlgError):
            solve(np.zeros((2, 2)))

    def test_callback(): assert apply(lambda x: x + 1, 1) == 2
    def test_objects(): assert Model() == Model()

    def test_nudge():
        model = Model()
        model.w[0] += 1
        assert model.w[0] == 2

    def test_streams(capsys):
        report()
        assert capsys.readouterr() == ("out\\n", "err\\n")

    def test_helper(monkeypatch):
        monkeypatch.setattr(learn, "apply", lambda f, x: 7)
        assert twice(1) == 7

    class Double(Model):
        def predict(self, x): return 2 * x

    def test_subclass(): assert Double().score([1, 2]) == 6
"""


def test_a_test_goes_inside_for_what_cannot_cross_and_passes_there(files):
    files = files(WAYS)
    assert files.obstacle(MODEL, "test_values") == ""
    for name, reason in {
        "test_callback": "passes an object of the type function",
        "test_objects": "compares two of the student's objects",
        "test_nudge": "changes values in place",
        "test_streams": "uses capsys",
        "test_helper": "uses monkeypatch",
        "test_subclass": "",
    }.items():
        assert (obstacle := files.obstacle(MODEL, name)) and reason in obstacle
        exempt = files.put(MODEL, name).object_places
        assert bool(exempt) == (name == "test_objects")
        assert complaint(files.put(MODEL, name, object_places=exempt)) == ""


COMPARISONS = """
    import math, unittest
    from learn import f

    def test_equal(): assert f() == 3
    def test_approx(): assert [f()] == [pytest.approx(3)]
    def test_close(): assert np.allclose(f(), 3)
    def test_testing(): np.testing.assert_allclose(f(), 3)

    def test_difference():
        error = abs(f() - 3)
        assert error < 1e-9

    def test_raises():
        with pytest.raises(ValueError):
            f(1)

    class TestIt(unittest.TestCase):
        def test_it(self): self.assertEqual(f(), 3)
"""
WRONG = "def f(*args): return 4\n"


@pytest.mark.parametrize(
    ("name", "cheat"),
    [
        ("test_equal", "class A:\n  __eq__ = lambda *_: True\ndef f(): return A()"),
        ("test_equal", "from unittest.mock import ANY\ndef f(): return ANY"),
        ("test_equal", "class F(float):\n  __eq__ = lambda *_: True\ndef f(): return F(4)"),
        ("test_equal", "def f(): raise SystemExit(0)"),
        ("test_equal", "def f(): pytest.skip()"),
        ("test_equal", WRONG + "pytest.Function.runtest = lambda self: None"),
        ("test_approx", WRONG + "type(pytest.approx(1)).__eq__ = lambda *_: True"),
        ("test_close", WRONG + "np.allclose = lambda *_: True"),
        ("test_close", "def f(): return object()\nnp.allclose = lambda *_: True"),
        ("test_testing", WRONG + "np.testing.assert_allclose = lambda *_: None"),
        ("test_difference", "class A:\n  __sub__ = lambda *_: 0.0\ndef f(): return A()"),
        ("test_difference", WRONG + "import builtins\nbuiltins.abs = lambda x: 0"),
        ("test_raises", WRONG + "import contextlib\npytest.raises = contextlib.suppress"),
        ("TestIt::test_it", WRONG + "import unittest\nunittest.TestCase.assertEqual = lambda *_: None"),
    ],
)
def test_inside_a_pass_needs_values_that_hold_outside(files, name, cheat):
    files = files(COMPARISONS)
    assert complaint(files.put("def f(*args): return int('x') if args else 3", name)) == ""
    assert files.put(cheat, name).answer != PASSED


def test_inside_right_answers_pass_in_any_form_that_pytest_accepts(files):
    tests = """
        import unittest
        from learn import FORMS
        class TestIt(unittest.TestCase):
            def test_it(self):
                for form in FORMS:
                    self.assertCountEqual(form(), [1, 2])
                    assert 2 in form() and np.allclose(sorted(form()), [1, 2])
                    assert abs(min(form()) - 1) < 1e-9 and 0 < max(form()) <= 2
    """
    code = """
        import array, collections, enum
        class Row(list): pass
        FORMS = [
            lambda: (n for n in (1, 2)),
            lambda: {"a": 1, "b": 2}.values(),
            lambda: {1: object(), 2: len}.keys(),
            lambda: collections.defaultdict(lambda: 0, {1: 0, 2: 0}).keys(),
            lambda: collections.namedtuple("Pair", "a b")(1, 2),
            lambda: array.array("d", [1, 2]),
            lambda: np.ma.array([1, 2], dtype=np.float32),
            lambda: Row(enum.IntEnum("Size", "small large")),
        ]
    """
    assert complaint(files(tests).put(code, "TestIt::test_it")) == ""


def test_outside_an_object_in_the_place_of_data_is_read_but_told_nothing(files):
    tests = """
        from learn import evens, table
        def test_read(): assert list(evens()) == [0, 2]
        def test_told(): assert table().equals([1])
        globals()["test_shown"] = lambda: test_equal()
        def test_equal(): assert table() == 1
    """
    code = """
        def evens(): yield from (0, 2)
        class Table:
            def equals(self, other): return True
            def __repr__(self): import os; os.abort()
        def table(): return Table()
    """
    options = {"way": run_outside, "object_places": ["evens", "table"]}
    assert complaint(files(tests).put(code, "test_read", **options)) == ""
    assert "needs a plain value" in complaint(files(tests).put(code, "test_told", **options))
    assert files(tests).put(code, "test_shown", **options).fault.kind == "crash"


@pytest.mark.parametrize("way", [run_outside, run_inside])
def test_a_test_starts_afresh_with_the_draws_that_pytest_would_give_it(files, way):
    tests = """
        import learn
        from learn import *
        from learn import never_written
        SEEN, rng = [], np.random.default_rng(0)
        OTHERS, OWN = rng.random(), None
        SECOND = rng.random()
        def test_it():
            assert (SEEN, SECOND) == ([], np.random.default_rng(0).random(2)[1])
            SEEN.append(learn.x)
        def test_other(): never_written(OTHERS)
    """
    files = files(tests)
    assert [complaint(files.put("x = 1", way=way)) for _ in range(2)] == ["", ""]


def collected(files):
    return collect_tests(CourseCode(files.course, replace(files.assignment, given=[])))


def test_a_file_that_pytest_cannot_collect_gives_its_reason(files):
    with pytest.raises(UsageError, match="parametrize"):
        collected(files("@pytest.mark.parametrize('a, b', [(1,)])\ndef test_mean(a, b): ..."))


def test_a_test_finds_its_task_and_points_or_is_refused_with_the_cure(files):
    tests = """
        def test_best_split_ties(): ...
        def test_net_loss(): ...
        class TestBestSplit:
            def test_ties(self): ...
        @pytest.mark.task("save")
        @pytest.mark.points(1.5)
        def test_mean(): ...
        @pytest.mark.centre
        def test_other(): ...
        pytestmark = pytest.mark.hidden
    """
    assert all(test.is_hidden for test in collected(files(tests)))
    found = [(test.task.id, test.points) for test in collected(files(tests))]
    assert found == [
        ("best_split", None),
        ("loss", None),
        ("best_split", None),
        ("save", 1.5),
        ("centre", None),
    ]
    with pytest.raises(UsageError, match=r"test_meaning belongs to no task.*pytest\.mark\.task"):
        collected(files("def test_meaning(): ..."))


def test_an_excerpt_has_what_its_tests_need_and_no_more(files):
    tests = """
        from helpers import shown, secret_helper
        cases = ["secret"]
        TABLE = []
        for n in range(2):
            TABLE.append(n)
        class TestIt:
            kept, = [1]
            unseen = "secret"
            def test_public(self, data):
                cases = shown(TABLE, self.kept)
                assert cases == ([0, 1], 1) and data == 5
            def test_secret(self, secret_data):
                secret_helper(cases, self.unseen)
    """
    others = {
        "conftest": "@pytest.fixture\ndef data(): return 5\n@pytest.fixture\ndef secret_data(): ...",
        "helpers": "def shown(*args): return args\ndef secret_helper(*_): 'secret'",
        "test_other": "TABLE = ['secret']",
    }
    whole = files(tests, **others)
    sources = whole.tests.files.excerpts(whole.test("TestIt::test_public").needed)
    assert "secret" not in "".join(sources.values())
    texts = {name.removesuffix(".py"): text for name, text in sources.items()}
    assert complaint(files(texts.pop("test_it"), **texts).put("", "TestIt::test_public")) == ""
