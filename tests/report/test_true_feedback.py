"""Both of a student's views say only what is true of their code, and name one cause."""

import html
import re

import pytest
from msgspec.structs import replace

from grader.report.html import render_report
from grader.report.notebook_cells import for_a_notebook
from grader.report.terminal import render_terminal
from grader.result import Edit, Excerpt, Score
from tests.report.samples import NATS, check, figures, result, task

SIGNS = Edit("decision_tree.py", 14, "Look at the signs.", code="return total")


def page_text(graded):
    return " ".join(html.unescape(re.sub(r"</?code>", "`", render_report(graded))).split())


def terminal_text(graded):
    return " ".join(render_terminal(graded, colour=False, width=100).split())


each_view = pytest.mark.parametrize("view", [page_text, terminal_text])


def wrong(**fields):
    return task("entropy", "failed", check("basic", "failed", failure=NATS), **fields)


@each_view
@pytest.mark.parametrize(
    ("mistake", "advice", "shown"),
    [
        ("nats", SIGNS.advice, "In nats."),
        ("general.scaled", SIGNS.advice, "In nats."),
        ("general.none", SIGNS.advice, SIGNS.advice),
        ("general.variant.log_base", SIGNS.advice, SIGNS.advice),
        ("general.variant.ignored_argument", "", "In nats."),
        ("general.missing_module", "Look at the name `xrange`.", "Look at the name `xrange`."),
    ],
)
def test_one_cause_is_named(view, mistake, advice, shown):
    text = view(result(wrong(diagnosis="In nats.", mistake=mistake, edits=[replace(SIGNS, advice=advice)])))
    assert [cause for cause in ("In nats.", advice) if cause and cause in text] == [shown]
    assert "One change at line 14" in text


@each_view
def test_public_checks_are_spoken_of_only_where_others_were_not_run(view):
    hidden = check("value.hidden", "failed")
    assert "makes the checks pass" in view(result(task("mean", "failed", hidden, edits=[SIGNS])))
    in_a_kit = task(
        "mean", "failed", check("value", "failed"), replace(hidden, status="not_run"), edits=[SIGNS]
    )
    assert "makes the public checks pass" in view(result(in_a_kit, is_self_check=True))


def test_a_picture_says_when_a_helper_was_put_right():
    drawn = task("fit", "passed", check("basic"), figures=figures("Yours")[:1])
    assert "drawn with" not in page_text(result(wrong(), drawn))
    carried = result(wrong(), replace(drawn, carried_from=["entropy"]))
    assert "drawn with a correct `entropy` in place of yours" in page_text(carried)


def test_a_test_without_a_docstring_is_no_rule():
    test = replace(check("test_x.hidden", "failed"), rule="`test_x`")
    assert "It fails the test `test_x`." in page_text(result(task("f", "failed", test)))


@each_view
def test_a_contest_gives_its_score_or_the_cause_of_none(view):
    scored = check("top.hidden", "failed", reached=Score(name="accuracy", value=0.8125, share=0.5))
    slow = check("top.hidden", "failed", cause="It did not finish in time.")
    text = view(result(task("best", "failed", scored), task("slow", "failed", slow)))
    assert "Its accuracy on the held-out data is 0.8125." in text
    assert "It did not finish in time." in text
    assert "breaks the rule" not in text and "stay private" not in text


@each_view
def test_a_bonus_is_named_and_is_not_the_next_thing_to_fix(view):
    extra = task("extra", "failed", check("basic", "failed", points=9), is_bonus=True)
    text = view(result(extra, wrong()))
    assert "bonus" in text
    assert "Next: fix `entropy`" in text or text.index("2 points to gain") < text.index(
        "9 bonus points to gain"
    )


@each_view
def test_a_later_cell_that_changes_a_variable_is_shown(view):
    graded = result(wrong(changed_later=Excerpt("decision_tree.py", 12, "entropy *= 100")))
    graded.assignments[0].cells = [(1, 1), (10, 4)]
    text = view(graded)
    assert "notebook cell 4, line 2 changes it" in text and "entropy *= 100" in text


def test_an_example_for_a_notebook_imports_no_module_of_the_students():
    (shown,) = for_a_notebook(result(wrong()).assignments[0]).tasks
    assert shown.checks[0].failure.code == "import numpy as np\n\nentropy(y=np.array([0, 1]))"
