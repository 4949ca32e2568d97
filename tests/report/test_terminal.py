import re
import subprocess
import sys

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.report.terminal import render_terminal
from grader.report.text import number
from grader.result import Failure, Frame
from tests.report import samples


def plain(result, width=200):
    return render_terminal(result.for_student(), colour=False, width=width)


def test_a_failure_gives_its_reason_and_one_hint_before_the_data():
    text = plain(samples.mixed())
    reason = [
        "FAILED  entropy",
        "decision_tree.py",
        "`basic` rule",
        "The value is 0.693147",
        "Hint: Your values",
    ]
    data = ["entropy(y=", "returned  0.693147", "expected  1.0"]
    positions = [text.index(part) for part in [*reason, *data, "FAILED  cross_validate"]]
    assert positions == sorted(positions)
    assert text.splitlines()[-2:] == [
        "Score: 9 / 53",
        "Next: fix `entropy`. `information_gain` and `Tree.predict` build on it.",
    ]


@pytest.mark.parametrize("sample", [samples.mixed, samples.perfect, samples.self_check, samples.broken])
def test_our_own_text_is_ascii_and_fits(sample):
    text = plain(sample(), width=80)
    assert text.isascii() and "\x1b" not in text
    assert max(map(len, text.splitlines())) <= 80
    coloured = render_terminal(sample().for_student(), colour=True, width=80)
    assert coloured != text == click.unstyle(coloured)


def test_work_that_is_not_begun_is_taken_in_the_course_order():
    tasks = [
        samples.task(id, "not_attempted", samples.check("c", "not_run", p)) for id, p in [("a", 1), ("b", 9)]
    ]
    assert plain(samples.result(*tasks)).endswith("Next: write `a`.")


def test_the_bottom_of_a_chain_of_causes_is_all_that_is_explained():
    chain = [
        samples.task(id, "failed", samples.check("c", "failed", points), may_depend_on=causes)
        for id, points, causes in [("a", 1, []), ("b", 5, ["a"]), ("c", 9, ["b"])]
    ]
    assert re.findall(r"^FAILED  (\w)", plain(samples.result(*chain)), re.MULTILINE) == ["a"]


def test_a_self_check_and_a_grader_error_claim_no_grade():
    assert "Score on public checks: 2 / 10. Hidden checks hold another 9 points" in plain(
        samples.self_check()
    )
    assert "Score" not in plain(samples.broken()) and "not your fault" in plain(samples.broken())
    assert plain(samples.perfect()).endswith("Score: 4 / 4\nEvery task passed.")


def test_hidden_checks_that_grading_skipped_do_not_make_it_a_self_check():
    untouched = samples.result(samples.task("a", "not_attempted", samples.check("c.hidden", "not_run")))
    assert "Score: 0 / 2\n" in plain(untouched)


def test_rounded_checks_leave_a_clean_self_check_with_full_marks():
    checks = [samples.check(f"c{index}", points=0.33) for index in range(3)]
    checks += [samples.check(f"c{index}.hidden", "not_run", 0.33, cases=0) for index in range(3)]
    task = replace(samples.task("a", "passed", *checks), score=1, max_score=2)
    assert "public checks: 1 / 1. Hidden checks hold another 1 point;" in plain(
        samples.result(task, is_self_check=True)
    )


PIECES = [":", "::", "#", "##[", "[", "error", " ", "\n", "\r", "\x85", "\u3000", "\x1b[2J", "word " * 7]


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.just(samples.HOSTILE))
def test_no_escape_or_workflow_command_survives(hostile):
    text = plain(samples.hostile(hostile), width=40)
    assert all(line.replace("\u3000", "").replace("\xa0", "").isprintable() for line in text.split("\n"))
    assert not re.search(r"^\s*::|::error|##\[", text, re.MULTILINE)
    assert ("\x1b" in hostile) <= (r"\x1b" in text)


def test_a_long_program_is_cut_down_to_its_inputs_and_call():
    def shown(code):
        check = samples.check("c", "failed", failure=replace(samples.NATS, code=code))
        return plain(samples.result(samples.task("a", "failed", check)))

    text = shown("helper = 1\n" * 200 + "\ncall(2)")
    assert "call(2)" in text and "helper" not in text and "HTML report" in text
    assert "too long to show" in shown("1, " * 1000)


def test_slices_can_still_be_read():
    assert "return y[::2][4]" in plain(samples.mixed())


@pytest.mark.parametrize(
    ("value", "text"), [(100, "100"), (0, "0"), (-0.001, "0"), (2.5, "2.5"), (1 / 3, "0.33")]
)
def test_numbers(value, text):
    assert number(value) == text


def test_nothing_slow_is_imported():
    code = "import sys, grader.report.terminal; print({'jinja2', 'pygments', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_place_in_a_notebook_is_given_by_its_cell():
    frame = Frame("decision_tree.py", 12, "entropy", "1 / 0")
    failure = Failure(
        kind="exception", message="Oops", traceback=[frame], code="from decision_tree import f\nf()"
    )
    result = samples.result(samples.task("a", "failed", samples.check("c", "failed", failure=failure)))
    result.assignments[0].cells = [(3, 2), (9, 5), (20, 7)]
    shown = plain(result)
    assert "notebook cell 5, line 3, in entropy" in shown
    assert "import f" not in shown
    assert frame.line == 12
