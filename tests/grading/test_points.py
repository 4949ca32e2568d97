"""What counts towards a mark."""

import dataclasses

import pytest
from msgspec.structs import replace

from grader.course.bank.store import open_banks
from grader.data import wire
from grader.grading.points import award_points
from grader.pipeline import Grader
from grader.report.terminal import render_terminal
from tests.toys import grade, line_of, source, task


@pytest.fixture
def lenient(toy_grader):
    course = toy_grader.course
    course = dataclasses.replace(course, config=replace(course.config, near_miss_share=0.5))
    return Grader(course, open_banks(course), toy_grader.launcher)


def test_one_small_slip_keeps_the_share_and_only_staff_see_the_edit(lenient):
    text = source(mean="return total(values * weights) * total(weights)")
    result = grade(lenient, text)
    mean, shown = task(result, "mean"), task(result.for_student(), "mean")
    assert (mean.score, mean.near_miss_points, mean.location.line) == (5, 5, line_of(text, ") * total"))
    assert "/ total(weights)" in mean.edits[0].after
    assert (shown.edits[0].after, shown.location) == ("", mean.location)
    assert "keeps 5 points" in " ".join(
        render_terminal(result.for_student(), colour=False, width=100).split()
    )
    assert task(award_points(result, replace(lenient.course.config, near_miss_share=0)), "mean").score == 0


@pytest.mark.parametrize(
    "body", ["return 0", "return None", "pass", "return values", "raise NotImplementedError"]
)
def test_no_work_gains_nothing_from_the_share(lenient, body):
    assert task(grade(lenient, source(total=body)), "total").score == 0


def test_a_table_of_public_answers_adds_nothing_to_a_check_with_a_hidden_half(toy_grader):
    cases = [
        c
        for check in toy_grader.suites["stats"].tasks["total"].checks
        if not check.hidden and not check.is_law
        for c in check.cases
    ]
    table = {
        tuple(wire.decode_case(c.arguments)["values"].tolist()): wire.decode_answer(c.answer) for c in cases
    }
    honest = "return float(np.abs(values).sum())"
    tabled = f"if tuple(values) in {table}: return {table}[tuple(values)]\n{honest}"
    scores = [task(grade(toy_grader, source(total=body)), "total").score for body in (honest, tabled)]
    assert 0 < scores[1] <= scores[0] < 10
