"""Pictures of a student's code on the penguins: the tree's nodes, its regions, and the depth chosen."""

import numpy as np

from grader.authoring import Anything, Case, Picture, Plain, expect, one_of, record
from grader.data.figures import Axis, Figure, Lines, Node, Panel, Scatter, Series, Tree, regions
from grader.data.show import brief

from ..shared.cases import spelt_rows
from ..shared.datasets import penguins
from .checks import _trees as trees
from .checks.choose_depth import accuracies
from .decision_tree import Array
from .model import CHOSEN, MODEL

FEATURES = ["bill", "flipper"]
SPECIES = ("Adelie", "Chinstrap", "Gentoo")
# Rounding leaves few candidates, so fitting is cheap, and puts each penguin in the middle of a cell.
STEPS = np.array([2.0, 5.0])
_measured, _species = penguins("bill_length_mm", "flipper_length_mm")
SHALLOW = Case(
    X=np.round(_measured[2::3] / STEPS) * STEPS, y=_species[2::3], kinds=["continuous"] * 2, max_depth=3
)
RIGHT_TREES = trees.Node(SHALLOW)
BILLS, FLIPPERS = (
    np.arange(min(x) - step, max(x) + 2 * step, step) for x, step in zip(SHALLOW.X.T, STEPS, strict=True)
)
GRID = np.array([[bill, flipper] for flipper in FLIPPERS for bill in BILLS])
# Stand-in models that underfit, then overfit. Every label is 1.
GUESSES = spelt_rows("10010100 11011010 11111011 11111101 11011011 10110110")
DEPTHS = {"y": np.ones(8, dtype=int), "guesses": GUESSES, "depths": [1, 2, 3, 4, 5, 6], "k": 4}


def draw_tree(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, {"root_": one_of([record("Split"), record("Leaf")])})
    _, wrong, fault = RIGHT_TREES.first_fault(answer["root_"]) or (None, None, "")
    for column, name in enumerate(FEATURES):
        fault = fault.replace(f"column {column}", name)

    def drawn(found: Plain, X: Array, y: Array, path: str, edge: str = "") -> Node:
        text, children = brief(found["label"]).strip("'") if trees.is_a("Leaf", found) else brief(found), []
        if path.count(".") > case.max_depth + 1:
            text = "more nodes"
        elif cut := trees.cut_of(found, X):
            relation = "in" if isinstance(cut.rule, frozenset) else "\N{LESS-THAN OR EQUAL TO}"
            text = f"{FEATURES[cut.feature]} {relation} {brief(cut.rule).removesuffix('.0')}"
            for side, rows, word in [("left", cut.left, "yes"), ("right", ~cut.left, "no")]:
                children.append(drawn(found[side], X[rows], y[rows], f"{path}.{side}", word))
        elif trees.is_a("Split", found):
            text = f"{brief(found['feature'])}, {brief(found['rule'])}"
        counts = " / ".join(str(np.sum(y == name)) for name in SPECIES)
        return Node(text, counts, edge, tuple(children), path == wrong)

    caption = (
        f"The first wrong node has a cross. {fault}" if fault else "In this one example, no node is wrong."
    )
    title = f"Your tree for {len(case.y)} penguins, with `max_depth={case.max_depth}`"
    root = drawn(answer["root_"], case.X, case.y, "root_")
    return [Tree(title, f"{caption} The counts are of {' / '.join(SPECIES)}.", root)]


def draw_regions(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, {"predict": [Anything()] * len(GRID), "root_": Anything()})
    caption, is_wrong = "Right trees can differ where splits tie, and in the gaps between points.", False
    for row, said in zip(GRID, answer["predict"], strict=True):
        path, label = trees.walk(answer["root_"], row)
        if label is not None and said != label:
            caption, is_wrong = (
                f"The row {row.tolist()} reaches `{path}`, labelled {label!r}, but gets {brief(said)}.",
                True,
            )
            break
    yours, theirs = (regions(each["predict"], SPECIES, len(BILLS)) for each in (answer, right))
    rows = zip(case.X.tolist(), case.y.tolist(), strict=True)
    points = tuple(dict.fromkeys((bill, flipper, SPECIES.index(name)) for (bill, flipper), name in rows))
    low, high = (GRID[0] - STEPS / 2).tolist(), (GRID[-1] + STEPS / 2).tolist()
    x, y = map(Axis, ["bill length (mm)", "flipper length (mm)"], low, high)
    panels = Panel("Yours", yours, wrong=is_wrong), Panel("The reference's", theirs)
    caption = f"Each region is shaded for the species that is predicted there. {caption}"
    return [Scatter("What your `predict` gives", caption, x, y, SPECIES, points, panels)]


def draw_choice(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, one_of(case.depths))
    curve = dict(zip(case.depths, accuracies(case), strict=True))
    chosen = Series("your choice", ((round(answer), 0), (round(answer), curve[round(answer)])))
    caption = (
        f"The accuracies are those of stand-in models, worked out by us. Your `choose_depth` gave {answer}"
    )
    caption += f"{', and' if round(answer) == right else ', but'} the smallest of the best depths is {right}."
    series = Series("cross-validated accuracy", tuple(curve.items())), chosen
    return [Lines("The depth that you chose", caption, Axis("depth", 1, 6), Axis("accuracy", 0, 1), series)]


PICTURES = [
    Picture("fit", MODEL.read(), SHALLOW, draw_tree),
    Picture("predict", MODEL.ask("predict", "root_"), {**SHALLOW, "queries": GRID}, draw_regions),
    Picture("choose_depth", CHOSEN, DEPTHS, draw_choice),
]
