"""Same answers, same mark."""

import dataclasses

import pytest
from msgspec.structs import replace

from grader.course.bank.store import open_banks
from grader.data import wire
from grader.pipeline import Grader, Scope, grade_assignment
from grader.sandbox.channel import Clock
from grader.submission import Submission
from tests.toys import source, task


@pytest.fixture(scope="module")
def lenient(toy_grader):
    course = toy_grader.course
    course = dataclasses.replace(course, config=replace(course.config, near_miss_share=0.5))
    return Grader(course, open_banks(course), toy_grader.launcher)


def marked(grader, id, body):
    work = Submission(student="s", files={"stats.py": source(**{id: body}).encode()})
    return task(grader.grade(work, {"stats": [id]}, Scope(evidence=False, mending=False)), id)


@pytest.mark.parametrize(
    ("id", "reason", "styles"),
    [
        (
            "mean",
            "mistake",  # no catalogue lists it
            [
                "if weights is None: weights = np.ones(len(values))\n"
                "return total(values + weights) / total(weights)",
                "w = [1] * len(values) if weights is None else list(weights)\n"
                + "# a remark\n" * 60
                + "a = b = 0\nfor x, y in zip(values, w):\n    a, b = a + x + y, b + y\nreturn a / b",
            ],
        ),
        ("total", "relation", ["return 3 * sum(values)", "return np.dot(values, np.full(len(values), 3))"]),
        ("total", "relation", ["return np.sum(values, keepdims=True)", "return [[sum(values)]]"]),
        (
            "largest",
            "mistake",
            ["return np.argmin(values)", "return sorted(enumerate(values), key=lambda p: p[1])[0][0]"],
        ),
    ],
)
def test_one_slip_keeps_the_share_in_any_style(lenient, id, reason, styles):
    for body in styles:
        result = marked(lenient, id, body)
        assert (result.score, result.near_miss) == (5, reason)
        assert result.diagnosis


def test_code_that_is_right_on_most_cases_keeps_the_share(lenient):
    checks = [check for check in lenient.suites["stats"].tasks["total"].checks if check.hidden]
    unlucky = [wire.decode_answer(check.cases[-1].answer) for check in checks]
    result = marked(lenient, "total", f"if np.isclose(sum(values), {unlucky}).any(): return 1e9\nRIGHT")
    assert (result.score, result.near_miss) == (5, "mostly_right")


@pytest.mark.parametrize(
    ("id", "body"),
    [
        ("total", "answer = 0 * len(values)\nreturn answer"),
        ("total", "np.sum(values)"),
        ("total", "return values"),
        ("total", "return np.summ(values)"),
        ("shift", "return values"),
        ("shift", "return np.zeros_like(values)"),
        ("mean", "return np.mean(values)"),
    ],
)
def test_a_constant_or_an_argument_handed_back_or_ignored_gains_nothing(lenient, id, body):
    result = marked(lenient, id, body)
    assert (result.status, result.near_miss_points, result.near_miss) == ("failed", 0, None)


def test_a_constant_gets_no_hint_about_a_slip(lenient):
    assert marked(lenient, "shift", "return np.zeros_like(values)").diagnosis is None


@pytest.mark.parametrize("factor", [1, 2])
def test_a_table_of_the_public_answers_gains_nothing(lenient, factor):
    checks = [c for c in lenient.suites["stats"].tasks["total"].checks if not (c.hidden or c.is_law)]
    table = {
        tuple(wire.decode_case(case.arguments)["values"].tolist()): factor * wire.decode_answer(case.answer)
        for check in checks
        for case in check.cases
    }
    assert marked(lenient, "total", f"return {table}.get(tuple(values), len(values))").score == 0


def test_a_mark_does_not_depend_on_the_time_that_feedback_has_left(lenient):
    suite, files = lenient.suites["stats"], {"stats.py": source(mean="return np.mean(values)").encode()}
    with lenient.launcher.runner(suite.assignment, files) as runner:
        runner.feedback_clock = Clock(-1)
        (mean,) = grade_assignment(suite, runner, ["mean"], Scope(evidence=False, mending=False)).tasks
    assert (mean.status, mean.is_near_miss) == ("failed", False)
