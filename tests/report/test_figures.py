import copy
import random
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import msgspec
import pytest

from grader.authoring import Case, Untestable
from grader.data import wire
from grader.data.figures import Axis, Figure, Node, Panel, regions
from grader.data.plain import to_plain
from grader.report import geometry
from grader.report.html import draw, render_report
from grader.sandbox.child.calls import module_from
from tests.report import samples

REFERENCE = Path(__file__).parents[2] / "reference"
PICTURES = {
    (assignment, picture.task): picture
    for assignment in ("naive_bayes", "decision_tree", "adaboost")
    for picture in import_module(f"reference.{assignment}.figures").PICTURES
}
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
    frozenset({"a"}),
]


def solution(assignment):
    return (REFERENCE / assignment / f"{assignment}.py").read_text(encoding="utf-8")


@cache
def answer_of(key, source):
    picture = PICTURES[key]
    case = wire.decode_case(wire.encode(dict(picture.case)))
    return to_plain(picture.probe(module_from(source, key[0]), **case), given=["Leaf", "Split", "Stump"])


def right_answer(*key):
    return copy.deepcopy(answer_of(key, solution(key[0])))


def drawn(key, answer):
    return PICTURES[key].draw(Case(PICTURES[key].case), answer, answer_of(key, solution(key[0])))


def has_mark(figures):
    stored = msgspec.json.encode(figures)
    return b'"wrong":true' in stored or b'"expected":' in stored


def test_a_passing_student_gets_every_picture(visit):
    figures = [figure for key in PICTURES for figure in drawn(key, right_answer(*key))]
    stored = msgspec.json.encode(figures)
    assert len(stored) < 10_000 and not has_mark(figures)
    assert msgspec.json.decode(stored, type=list[Figure]) == figures
    page = visit(render_report(samples.result(samples.task("fit", "passed", figures=figures))))
    assert page.locator("figure:visible").count() == 9
    assert page.locator("figure svg:not([aria-label], [aria-hidden])").count() == 0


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
    assert "should be a leaf labelled Gentoo, because it is pure" in tree.caption
    answer["root_"]["left"]["rule"] = 47.0
    [tree] = drawn(("decision_tree", "fit"), answer)
    assert wrong_nodes(tree.root) == ["bill \u2264 47"]
    assert "Your split, bill <= 47, gains" in tree.caption and "but bill <= 41 gains" in tree.caption


def test_predictions_that_stray_from_the_students_tree_are_marked():
    answer = right_answer("decision_tree", "predict")
    answer["predictions"][0] = "Gentoo"
    [scatter] = drawn(("decision_tree", "predict"), answer)
    assert [panel.wrong for panel in scatter.panels] == [True, False]
    assert [panel.regions[-1][0] for panel in scatter.panels] == ["2", "0"]


def test_wrong_cells_are_marked_once_with_their_working():
    answer = right_answer("naive_bayes", "fit")
    answer["likelihoods_"][0][0][1] = 0.5
    [table] = drawn(("naive_bayes", "fit"), answer)
    wrong = [(row[0].text, cell.expected) for row in table.rows for cell in row if cell.expected]
    assert wrong == [("outlook: overcast", "0.0952")]
    assert "(0 + 2 * 1/3) / (5 + 2)" in table.caption
    answer = right_answer("naive_bayes", "predict_proba")
    answer["priors_"] = [2 * prior for prior in answer["priors_"]]
    assert not has_mark(drawn(("naive_bayes", "predict_proba"), answer))
    answer["returned"][0].reverse()
    assert "2 of 6" in drawn(("naive_bayes", "predict_proba"), answer)[0].caption


@pytest.mark.parametrize(
    ("spoil", "number", "said"),
    [
        (lambda answer: answer["calls"][2]["weights"].reverse(), 3, "has weight"),
        (lambda answer: answer["calls"][1].update(says=[1] * 81), 2, "your stump has a weighted error"),
        (
            lambda answer: answer.update(alphas_=[2 * a for a in answer["alphas_"]]),
            1,
            "alpha 0.733, but yours",
        ),
        (lambda answer: answer["calls"][0].update(says=DIAGONAL), 1, "no stump"),
        (lambda answer: answer["alphas_"].pop(), 6, "no entry"),
    ],
)
def test_the_first_wrong_round_is_marked(spoil, number, said):
    answer = right_answer("adaboost", "fit")
    spoil(answer)
    scatter, _ = drawn(("adaboost", "fit"), answer)
    assert [panel.title for panel in scatter.panels if panel.wrong] == [f"Round {number}"]
    assert said in scatter.caption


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
        except Untestable:
            continue
        assert msgspec.json.decode(msgspec.json.encode(figures), type=list[Figure]) == figures
        assert all("<img" not in draw(figure) for figure in figures)
        shown += 1
    assert 0 < shown < 60


def test_regions_are_drawn_top_row_first_and_merged():
    rows = regions(["a", "b", "a", "b", None, "a"], ["a", "b"], 2)
    assert rows == ("?0", "01", "01")
    assert geometry.regions(Panel("", rows)) == {0: "M1 0h1v1h-1zM0 1h1v2h-1z", 1: "M1 1h1v2h-1z"}


def test_ticks_are_round():
    assert geometry.ticks(Axis("", 0, 0.5)) == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert geometry.ticks(Axis("", 167.5, 237.5)) == [180, 200, 220]


def test_no_nodes_of_a_tree_overlap():
    rng = random.Random(0)

    def grow(depth):
        children = (grow(depth + 1), grow(depth + 1)) if depth < 5 and rng.random() < 0.7 else ()
        return Node("x" * rng.randrange(30), children=children)

    for _ in range(30):
        boxes = geometry.tree_boxes(grow(0))
        assert all(a.right < b.x - b.width / 2 for a, b in pairwise(boxes) if a.y == b.y)
        assert all(box.x - box.width / 2 > 0 for box in boxes)
