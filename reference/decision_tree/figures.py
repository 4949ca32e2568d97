"""Pictures of a student's code on the penguins: the tree's nodes, its regions, and the depth chosen."""

import numpy as np

from grader.authoring import Anything, Case, Picture, Plain, expect, one_of, record
from grader.authoring.charts import Plane, line_chart
from grader.data.figures import Axis, Figure, Node, Tree
from grader.data.show import brief

from ..shared.cases import spelt_rows
from ..shared.datasets import penguins
from .checks import _trees as trees
from .checks.choose_depth import accuracies
from .decision_tree import Array
from .model import CHOSEN, MODEL

FEATURES = ["bill", "flipper"]
# Rounding leaves few candidates, so fitting is cheap, and puts each penguin in the middle of a cell.
STEPS = np.array([2.0, 5.0])
_measured, _species = penguins("bill_length_mm", "flipper_length_mm")
_rounded = np.round(_measured[2::3] / STEPS) * STEPS
SHALLOW = Case(X=_rounded, y=_species[2::3], kinds=["continuous"] * 2, max_depth=3)
RIGHT_TREES = trees.Node(SHALLOW)
PLANE = Plane(SHALLOW.X, SHALLOW.y, ["bill length (mm)", "flipper length (mm)"], STEPS, margin=1)
NO_FAULT = "In this one example, no node is wrong."
# Stand-in models that underfit, then overfit. Every label is 1.
GUESSES = spelt_rows("10010100 11011010 11111011 11111101 11011011 10110110")
DEPTHS = {"y": np.ones(8, dtype=int), "guesses": GUESSES, "depths": [1, 2, 3, 4, 5, 6], "k": 4}


def draw_tree(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, {"root_": one_of([record("Split"), record("Leaf")])})
    _, wrong, fault = RIGHT_TREES.first_fault(answer["root_"]) or (None, None, "")
    for column, name in enumerate(FEATURES):
        fault = fault.replace(f"column {column}", name)

    def drawn(found: Plain, X: Array, y: Array, path: str, edge: str = "") -> Node:
        text, children = brief(found["label"]).strip("'") if trees.LEAF.accepts(found) else brief(found), []
        if path.count(".") > case.max_depth + 1:
            text = "more nodes"
        elif cut := trees.cut_of(found, X):
            relation = "in" if isinstance(cut.rule, frozenset) else "\N{LESS-THAN OR EQUAL TO}"
            text = f"{FEATURES[cut.feature]} {relation} {brief(cut.rule).removesuffix('.0')}"
            for side, rows, word in [("left", cut.left, "yes"), ("right", ~cut.left, "no")]:
                children.append(drawn(found[side], X[rows], y[rows], f"{path}.{side}", word))
        elif trees.SPLIT.accepts(found):
            text = f"{brief(found['feature'])}, {brief(found['rule'])}"
        counts = " / ".join(str(np.sum(y == name)) for name in PLANE.classes)
        return Node(text, counts, edge, tuple(children), path == wrong)

    caption = f"The first wrong node has a cross. {fault}" if fault else NO_FAULT
    title = f"Your tree for {len(case.y)} penguins, with `max_depth={case.max_depth}`"
    root = drawn(answer["root_"], case.X, case.y, "root_")
    return [Tree(title, f"{caption} The counts are of {' / '.join(PLANE.classes)}.", root)]


def draw_regions(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, {"predict": [Anything()] * len(PLANE.grid), "root_": Anything()})
    faults = []
    for row, said in zip(PLANE.grid, answer["predict"], strict=True):
        path, label = trees.walk(answer["root_"], row)
        if label is not None and said != label:
            faults += [f"Row {row.tolist()} reaches `{path}`, labelled {label!r}, but gets {brief(said)}."]
    caption = "Each region is shaded for the species that is predicted there. "
    caption += faults[0] if faults else "Right trees can differ where splits tie, and between points."
    yours = PLANE.panel("Yours", answer["predict"], wrong=bool(faults))
    panels = yours, PLANE.panel("The reference's", right["predict"])
    return [PLANE.scatter("What your `predict` gives", caption, panels)]


def draw_choice(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, one_of(case.depths))
    curve, chosen = dict(zip(case.depths, accuracies(case), strict=True)), round(answer)
    caption = "The accuracies are those of stand-in models, worked out by us. Your `choose_depth` gave "
    caption += f"{answer}, {'and' if chosen == right else 'but'} the smallest of the best depths is {right}."
    title, stem = "The depth that you chose", [(chosen, 0), (chosen, curve[chosen])]
    series = {"cross-validated accuracy": list(curve.items()), "your choice": stem}
    return [line_chart(title, caption, Axis("depth", 1, 6), Axis("accuracy", 0, 1), series)]


PICTURES = [
    Picture("fit", MODEL.read(), SHALLOW, draw_tree),
    Picture("predict", MODEL.ask("predict", "root_"), {**SHALLOW, "queries": PLANE.grid}, draw_regions),
    Picture("choose_depth", CHOSEN, DEPTHS, draw_choice),
]
