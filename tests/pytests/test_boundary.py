"""What a test can do with the student's things, and what the student's code can do with the test's."""

import textwrap
import types

import pytest

from grader.data import wire
from grader.errors import UsageError
from grader.kit.check.live_runner import LiveRunner
from grader.pytests.excerpts import Excerpts
from grader.pytests.late_names import StudentModule, TooEarly
from grader.pytests.loading import tests_of as grouped
from grader.pytests.session import Session
from grader.pytests.trial import PASSED, Trial
from grader.sandbox.channel import Budget


@pytest.fixture
def collect(tmp_path):
    def collect(tests, **others):
        for name, text in {"test_it": tests, **others}.items():
            (tmp_path / f"{name}.py").write_text("import pytest\n" + textwrap.dedent(text))
        return Session(tmp_path, tmp_path, StudentModule("learn", [], {}))

    return collect


@pytest.fixture
def attempts(collect, plain_grader):
    def attempts(tests, code, **options):
        session, runner = collect(tests), LiveRunner(plain_grader.suites["learn"], {})
        runner.live_module = types.ModuleType("learn")
        exec(textwrap.dedent(code), vars(runner.live_module))
        cases = [wire.encode_case({"test": id}) for id in session.items]
        return Trial(session, runner, 1, Budget(100), **options).run(cases)

    return attempts


def complaints(attempts):
    return [each.fault.message if each.fault else each.detail for each in attempts if each.answer != PASSED]


def test_objects_behave_as_their_classes_say(attempts):
    tests = """
        import copy, numpy as np, learn
        from learn import Vector, answer, solve, double, twice

        def test_operators():
            assert Vector(1) + Vector(2) == Vector(3) != Vector(4)
            assert repr(Vector(1)) == "Vector(1)" and isinstance(Vector(1), Vector)
            first = Vector(1)
            copy.deepcopy(first).x = 5
            assert first.x == 1

        def test_library_errors():
            with pytest.raises(np.linalg.LinAlgError):
                solve(np.zeros((2, 2)))

        @pytest.mark.parametrize("value, function", [(answer, double)])
        def test_names_as_parameters(value, function):
            assert type(value) is int and function(value) == 2 * answer

        def test_replacing_a_helper(monkeypatch):
            monkeypatch.setattr(learn, "double", lambda x: x + 1)
            assert twice(1) == 3

        def test_the_helper_is_back():
            assert twice(1) == 4
    """
    code = """
        import numpy as np
        answer, solve = 21, np.linalg.inv
        def double(x): return 2 * x
        def twice(x): return double(double(x))
        class Vector:
            def __init__(self, x): self.x = x
            def __add__(self, other): return Vector(self.x + other.x)
            def __eq__(self, other): return self.x == other.x
            def __repr__(self): return f"Vector({self.x})"
    """
    assert complaints(attempts(tests, code)) == []


def test_an_object_in_the_place_of_data_is_read_but_told_nothing(attempts):
    tests = """
        from learn import evens, table
        def test_read(): assert list(evens()) == [0, 2]
        def test_told(): assert table().equals([1])
        def test_ordered(): assert table() < table()
    """
    code = """
        def evens(): yield from (0, 2)
        class Table:
            def equals(self, other): return True
            __lt__ = equals
        def table(): return Table()
    """
    told, ordered = complaints(attempts(tests, code, object_places=["evens", "table"]))
    assert "needs a plain value" in told
    assert "'<' not supported" in ordered


def test_the_students_code_reaches_no_file_or_module_of_the_tests(attempts, tmp_path):
    (tmp_path / "canary").write_text("alive")
    tests = """
        import os, pathlib
        from learn import use
        class Holder:
            system, _secret = os, 1
            def __init__(self): self.file = open("canary", "a")
        def test_module(): use(Holder(), "system")
        def test_file(): use(Holder(), "file")
        def test_private(): use(Holder(), "_secret")
        def test_request(request): use(request, "config")
    """
    found = complaints(attempts(tests, "def use(thing, name): return getattr(thing, name)"))
    assert [text.split()[-1] for text in found] == ["code", "code", "private", "code"]


def test_nothing_is_left_for_the_next_test(attempts):
    tests = """
        import numpy as np
        SEEN, DATA, rng, count = [], {"x": np.zeros(2)}, np.random.default_rng(0), 0
        @pytest.mark.parametrize("again", [0, 1])
        def test_state(again):
            global count
            assert (SEEN, DATA["x"].sum(), count) == ([], 0, 0)
            assert rng.random() == np.random.default_rng(0).random()
            SEEN.append(1); DATA["x"] += 1; count += 1
    """
    assert complaints(attempts(tests, "")) == []


def test_a_call_while_the_file_is_imported_is_refused(collect):
    with pytest.raises(TooEarly, match="Move this into a test or a fixture"):
        collect("from learn import mean\nEXPECTED = mean([1])")


def test_a_file_that_pytest_cannot_collect_gives_its_reason(collect):
    with pytest.raises(ValueError, match="parametrize"):
        collect("@pytest.mark.parametrize('a, b', [(1,)])\ndef test_mean(a, b): ...")


def test_a_test_finds_its_task_or_is_refused_with_the_cure(collect, plain_course):
    (assignment,) = plain_course.assignments
    tests = """
        def test_best_split_ties(): ...
        def test_net_loss(): ...
        class TestBestSplit:
            def test_ties(self): ...
        @pytest.mark.task("save")
        def test_mean(): ...
    """
    found = [test.task.id for test in grouped(collect(tests), assignment)]
    assert found == ["best_split", "loss", "best_split", "save"]
    with pytest.raises(UsageError, match=r"test_meaning belongs to no task.*pytest\.mark\.task"):
        grouped(collect("def test_meaning(): ..."), assignment)


def test_an_excerpt_has_what_its_tests_need_and_no_more(collect):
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
            def test_secret(self, secret_data):
                secret_helper(cases, self.unseen)
    """
    conftest = "@pytest.fixture\ndef data(): ...\n@pytest.fixture\ndef secret_data(): ..."
    session = collect(tests, conftest=conftest, helpers="def shown(*_): ...\ndef secret_helper(*_): 'secret'")
    sources = Excerpts(session, list(session.items.values())[:1]).sources()
    assert "secret" not in "".join(sources.values())
    for path, text in sources.items():
        path.write_text(text)
    again = Session(session.folder, session.folder, session.student)
    assert list(again.items) == ["test_it.py::TestIt::test_public"]
    assert again.modules["test_it"].TABLE == [0, 1]
