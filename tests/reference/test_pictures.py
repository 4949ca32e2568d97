"""The built-in pictures say only what is true of the code that they show."""

import copy
import random
from functools import cache
from pathlib import Path

import msgspec
import pytest

from grader.authoring import Untestable
from grader.authoring.judging import Wrong
from grader.child.calls import bind, module_from, put_case
from grader.course.code import CourseCode
from grader.course.location import builtin_root, open_course
from grader.data import wire
from grader.data.figures import Figure
from grader.report.html import draw, render_report
from grader.sandbox.messages import Probe, bytecode_of
from tests.report import samples

REFERENCE = Path(__file__).parents[2] / "reference"
COURSE = open_course(builtin_root())
CODE = {assignment.id: CourseCode(COURSE, assignment) for assignment in COURSE.assignments}
PICTURES = {(id, picture.task): picture for id, code in CODE.items() for picture in code.pictures}
ALTERNATIVES = sorted(REFERENCE.glob("*/alternatives/[!_]*.py"))
DIAGONAL = [1 if across + up > 8 else -1 for up in range(9) for across in range(9)]
JUNK = [
    None,
    True,
    -1,
    0,
    2**64 - 1,
    1e308,
    float("nan"),
    float("-inf"),
    "<img>",
    [],
    [[1]],
    {},
    frozenset("a"),
]


def solution(assignment):
    return (REFERENCE / assignment / f"{assignment}.py").read_text(encoding="utf-8")


@cache
def answer_of(key, source):
    name, probes = CODE[key[0]].picture_probe(PICTURES[key])
    call = bind(Probe(name, bytecode_of(probes)), module_from(source, key[0]))
    return wire.decode_answer(put_case(call, wire.encode_case(PICTURES[key].case), ["Leaf", "Split"]).answer)


def right_answer(*key):
    return copy.deepcopy(answer_of(key, solution(key[0])))


def drawn(key, answer):
    return PICTURES[key].draw(wire.Case(PICTURES[key].case), answer, answer_of(key, solution(key[0])))


def has_mark(figures):
    stored = msgspec.json.encode(figures)
    return b'"wrong":true' in stored or b'"expected":' in stored


def test_a_passing_student_gets_every_picture():
    figures = [figure for key in PICTURES for figure in drawn(key, right_answer(*key))]
    stored = msgspec.json.encode(figures)
    assert len(stored) < 10_000 and not has_mark(figures)
    assert msgspec.json.decode(stored, type=list[Figure]) == figures
    assert render_report(samples.result(samples.task("fit", "passed", figures=figures))).count("<figure") == 9


@pytest.mark.parametrize("path", ALTERNATIVES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_no_valid_solution_gets_a_mark(path):
    for key in (key for key in PICTURES if key[0] == path.parts[-3]):
        assert not has_mark(drawn(key, answer_of(key, path.read_text(encoding="utf-8"))))


def wrong_nodes(node):
    return [node.text] * node.wrong + [text for child in node.children for text in wrong_nodes(child)]


def test_only_the_first_wrong_node_is_marked():
    answer = right_answer("decision_tree", "fit")
    answer["root_"]["rule"] += 1  # still between the same neighbours
    answer["root_"]["right"]["right"]["label"] = "Adelie"
    [tree] = drawn(("decision_tree", "fit"), answer)
    assert wrong_nodes(tree.root) == ["Adelie"]
    assert "should be a leaf labelled 'Gentoo', because it is pure" in tree.caption
    answer["root_"]["left"]["rule"] = 47.0
    [tree] = drawn(("decision_tree", "fit"), answer)
    assert wrong_nodes(tree.root) == ["bill \u2264 47"]
    assert "Your split, bill <= 47, gains" in tree.caption and "but bill <= 41 gains" in tree.caption


def test_predictions_that_stray_from_the_students_tree_are_marked():
    answer = right_answer("decision_tree", "predict")
    answer["predict"][0] = "Gentoo"
    [scatter] = drawn(("decision_tree", "predict"), answer)
    assert [panel.wrong for panel in scatter.panels] == [True, False]
    assert [panel.regions[-1][0] for panel in scatter.panels] == ["2", "0"]


def test_wrong_cells_are_marked_once_with_their_working():
    answer = right_answer("naive_bayes", "fit")
    answer["likelihoods_"][0][0][1] = 0.5
    [table] = drawn(("naive_bayes", "fit"), answer)
    wrong = [(row[0].text, cell.expected) for row in table.rows for cell in row if cell.expected]
    assert wrong == [("outlook: overcast", "0.0952")]
    assert "(0 + 2 * 0.3333) / (5 + 2)" in table.caption
    answer = right_answer("naive_bayes", "predict_proba")
    answer["priors_"] = [2 * prior for prior in answer["priors_"]]
    assert not has_mark(drawn(("naive_bayes", "predict_proba"), answer))
    answer["predict_proba"][0].reverse()
    assert "2 of 6" in drawn(("naive_bayes", "predict_proba"), answer)[0].caption


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # an error of 0 has no alpha
@pytest.mark.parametrize(
    ("spoil", "number", "said"),
    [
        (lambda answer: answer["calls"][2]["weights"].reverse(), 3, "has weight"),
        (lambda answer: answer["calls"][1].update(says=[1] * 81), 2, "but the best stump has"),
        (
            lambda answer: answer.update(alphas_=[2 * a for a in answer["alphas_"]]),
            1,
            "alpha 0.733, but yours",
        ),
        (lambda answer: answer["calls"][0].update(says=DIAGONAL), 1, "error of 0.000, but the best"),
        (lambda answer: answer["alphas_"].pop(), 6, "no entry"),
    ],
)
def test_the_first_wrong_round_is_marked(spoil, number, said):
    answer = right_answer("adaboost", "fit")
    spoil(answer)
    scatter, _ = drawn(("adaboost", "fit"), answer)
    assert [panel.title for panel in scatter.panels if panel.wrong] == [f"Round {number}"]
    assert said in scatter.caption


def after_edit(key, old, new):
    assert old in solution(key[0])
    return drawn(key, answer_of(key, solution(key[0]).replace(old, new)))


def test_columns_are_headed_as_the_students_classes_are_ordered():
    answer = right_answer("naive_bayes", "fit")
    answer["classes_"].reverse()
    [table] = drawn(("naive_bayes", "fit"), answer)
    assert table.columns[1:] == ("Yes", "No")
    assert has_mark([table]) and "sorted" in table.caption


def test_an_inverted_vote_is_marked():
    [scatter] = after_edit(("adaboost", "predict"), "[max(votes, key", "[min(votes, key")
    assert [panel.wrong for panel in scatter.panels] == [True, False]


def test_the_depth_shown_is_the_students_choice():
    [lines] = after_edit(("decision_tree", "choose_depth"), "return min(depths", "return max(depths")
    assert "gave 1, but the smallest of the best depths is 3" in lines.caption


def spoiled(value, rng):
    """With one part, at any depth, replaced by junk or left out."""
    if not (isinstance(value, list | dict) and value) or rng.random() < 0.15:
        return rng.choice(JUNK)
    value = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = spoiled(value[key], rng)
    return value


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("key", PICTURES, ids=".".join)
def test_any_answer_gives_a_sound_figure_or_none(key):
    rng, right, shown = random.Random(0), right_answer(*key), 0
    for _ in range(60):
        try:
            figures = drawn(key, spoiled(right, rng))
        except (Untestable, Wrong):
            continue
        assert msgspec.json.decode(msgspec.json.encode(figures), type=list[Figure]) == figures
        assert all("<img" not in draw(figure) for figure in figures)
        shown += 1
    assert shown < 60
