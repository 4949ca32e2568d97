"""Submissions graded by an instructor's plain pytest file."""

import subprocess
import sys
from pathlib import Path

import pytest
from msgspec import json

from grader.pipeline import FULL, Scope
from grader.pytests import outside
from grader.sandbox.runner import Runner
from grader.submission import Submission
from tests.toys import lead, line_of, losers, task

SOLUTION = (Path(__file__).parent / "course/reference/learn/learn.py").read_text()
MEAN = "return sum(values) / len(values)"
CENTRE = "return np.asarray(values, dtype=float) - mean(values)"
MARKS = Scope(diagnosis=False, evidence=False, mending=False)
AGREEABLE = """
class Agreeable:
    __eq__ = __lt__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0.0
    __hash__ = None
"""


def changed(*edits):
    text = SOLUTION
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def grade(plain_grader):
    def grade(*edits, tasks=None, scope=FULL, more=""):
        submission = Submission(student="s", files={"learn.py": (changed(*edits) + more).encode()})
        return plain_grader.grade(submission, {"learn": tasks}, scope)

    return grade


def statuses(result, id):
    return {check.id: check.status for check in task(result, id).checks}


def test_the_solution_gets_full_marks_and_skipped_tests_are_no_checks(grade):
    result = grade()
    assert result.score == result.max_score == 70
    assert [(check.id, check.cases, check.hidden) for check in task(result, "mean").checks] == [
        ("test_mean", 3, False),
        ("test_mean_of_nothing", 1, False),
        ("test_mean_is_a_number", 1, False),
        ("test_mean_unseen", 2, True),
    ]
    assert "TestCentre.test_gaps.hidden" in statuses(result, "centre")


def test_right_code_in_another_style_gets_full_marks(grade):
    in_place = "values.sort()\n    return np.mean(values)"
    result = grade(
        (MEAN, in_place),
        ("return split", "return Split(*vars(split).values())"),
        tasks=["mean", "best_split"],
    )
    assert not losers(result)


def test_a_failed_assert_is_shown_with_its_call_and_line_and_costs_one_task(grade, tmp_path):
    edit = (MEAN, "return sum(values) / (len(values) + 1)")
    result = grade(edit, tasks=["mean", "centre"])
    assert losers(result) == ["mean"]
    assert task(result, "centre").carried_from == ["mean"]
    assert task(result, "mean").location.line == line_of(changed(edit), "len(values) + 1")
    failure = lead(result, "mean")
    assert "assert mean(values) == pytest.approx(expected)" in failure.message
    (tmp_path / "learn.py").write_text(changed(edit))
    pasted = subprocess.run(
        [sys.executable, "-c", failure.code], cwd=tmp_path, capture_output=True, text=True
    )
    assert pasted.stdout.strip() == failure.returned == "1.5"
    assert b"4241" in json.encode(result)
    assert b"4241" not in json.encode(result.for_student())


def test_the_calls_of_a_failed_test_give_a_general_hint(grade):
    result = grade((MEAN, "print(sum(values) / len(values))"), tasks=["mean"], scope=Scope(mending=False))
    assert "Is a `return`" in task(result, "mean").diagnosis


def test_the_search_and_the_hint_share_one_run_of_a_tests_calls(grade, monkeypatch):
    asked, ask = [], Runner.ask

    def noting(runner, probe, cases, *args, **kwargs):
        asked.append(tuple(cases))
        return ask(runner, probe, cases, *args, **kwargs)

    monkeypatch.setattr(Runner, "ask", noting)
    found = task(grade((MEAN, "print(sum(values) / len(values))"), tasks=["mean"]), "mean")
    assert found.edits and "Is a `return`" in found.diagnosis
    assert len(asked) == len(set(asked)) > 0


def test_an_exception_has_the_students_traceback(grade):
    failure = lead(grade((MEAN, "return 1 / 0"), tasks=["mean"], scope=Scope(mending=False)), "mean")
    assert failure.message == "ZeroDivisionError: division by zero"
    assert [(frame.function, frame.code) for frame in failure.traceback] == [("mean", "return 1 / 0")]


def test_inside_a_failure_has_the_tests_line_and_a_hidden_one_gives_out_nothing(grade):
    result = grade(("(1 - first**2)", "(1 - first)"), tasks=["gradients"], scope=Scope(mending=False))
    assert "assert_allclose(found, numeric" in lead(result, "gradients").message
    telling = (
        "    (rng or",
        "    print(values, 'told'); assert len(values) > 3, (values, 'told')\n    (rng or",
    )
    result = grade(telling, tasks=["shuffle"])
    assert statuses(result, "shuffle")["test_shuffle_unseen"] == "failed"
    assert b"told" in json.encode(task(result, "shuffle").checks)
    assert b"8181" not in json.encode(result.for_student())


def test_a_gradient_check_is_not_charged_for_the_loss_that_it_calls(grade):
    tasks = ["loss", "gradients"]
    assert losers(grade(("0.5 * np.mean", "np.mean"), tasks=tasks, scope=MARKS)) == ["loss"]
    assert losers(grade(("(1 - first**2)", "(1 - first)"), tasks=tasks, scope=MARKS)) == ["gradients"]


@pytest.mark.parametrize("answer", ["Agreeable()", "type('F', (float,), {'__eq__': lambda *_: True})()"])
def test_an_object_that_agrees_with_everything_fails(grade, answer):
    result = grade((MEAN, f"return {answer}"), tasks=["mean"], scope=MARKS, more=AGREEABLE)
    assert statuses(result, "mean")["test_mean"] == statuses(result, "mean")["test_mean_unseen"] == "failed"
    assert result.score == 0


def test_a_given_class_is_compared_by_its_fields(grade):
    more = "Split.__eq__ = lambda *_: True"
    result = grade(
        ("return split", "return Split(split.left, [])"), tasks=["best_split"], scope=MARKS, more=more
    )
    assert statuses(result, "best_split")["test_sides"] == "failed"


def test_a_constant_earns_nothing(grade):
    result = grade((MEAN, "return 2.0"), tasks=["mean"], scope=MARKS)
    assert list(statuses(result, "mean").values()).count("passed") == 2
    assert result.score == 0


def test_changing_the_tests_values_gains_nothing_and_leaves_no_mark(grade):
    cheat = (CENTRE, "values[:] = [0.0] * len(values)\n    return np.array(values)")
    assert set(statuses(grade(cheat, tasks=["centre"], scope=MARKS), "centre").values()) == {"failed"}
    grade(("first, second, out = self._layers(X)", "X[:] = np.nan; 1 / 0"), tasks=["gradients"], scope=MARKS)
    assert not losers(grade(tasks=["centre", "loss"], scope=MARKS))


@pytest.mark.parametrize(
    ("body", "kind"), [("while True: pass", "timeout"), ("import os; os.abort()", "crash")]
)
def test_a_lost_process_is_not_an_exception_that_a_test_can_expect(grade, body, kind):
    edit = ('raise EmptyError("no values")', body)
    result = grade(edit, tasks=["mean"], scope=Scope(mending=False, diagnosis=False))
    assert statuses(result, "mean")["test_mean_of_nothing"] == "failed"
    assert lead(result, "mean").kind == kind


def test_an_endless_answer_stops_the_test_and_the_next_student_is_graded(grade, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(outside, "own_seconds", lambda seconds: 0.1)
        result = grade(
            (CENTRE, "return iter(int, 1)"), tasks=["centre"], scope=Scope(hidden=False, mending=False)
        )
    assert statuses(result, "centre")["TestCentre.test_gaps"] == "failed"
    assert not losers(grade(tasks=["centre"], scope=MARKS))


@pytest.mark.parametrize(
    ("id", "edit", "test"),
    [
        ("shuffle", ("(rng or np.random)", "np.random"), "TestShuffle.test_generator"),
        ("best_split", ("if not (split.left and split.right)", "if False"), "test_best_split_warns"),
        ("save", ("savetxt(path, values)", "savetxt(path, values[1:])"), "test_save"),
        ("save", ('"saved"', '"written"'), "test_save"),
        ("mean", ("raise EmptyError", "raise ValueError"), "test_mean_of_nothing"),
    ],
)
def test_subtests_warnings_files_output_and_exceptions_are_all_judged(grade, id, edit, test):
    found = statuses(grade(edit, tasks=[id], scope=MARKS), id)
    assert [name for name in found if found[name] == "failed"] == [test]
