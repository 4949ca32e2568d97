"""Pictures of a student's tree on the penguins: its nodes, its regions, and accuracy against depth."""

from collections import Counter

import numpy as np

from grader.authoring import Anything, Case, Picture, Plain, Untestable, pattern
from grader.authoring.judging import Wrong
from grader.data.figures import Axis, Figure, Lines, Node, Panel, Scatter, Series, Tree, regions
from grader.data.show import brief

from ..shared.datasets import penguins
from . import picture_probes as probes
from .decision_tree import Array
from .judges import predictions, splits, trees

Path = tuple[str, ...]  # the sides taken from the root

FEATURES = ["bill", "flipper"]
SPECIES = ("Adelie", "Chinstrap", "Gentoo")
DEPTHS = [0, 1, 2, 3, 4, 5]

# Rounding leaves few candidates, so fitting is cheap, and puts each penguin in the middle of a cell.
STEPS = np.array([2.0, 5.0])
_measured, ALL_Y = penguins("bill_length_mm", "flipper_length_mm")
ALL_X = np.round(_measured / STEPS) * STEPS
IS_TRAINING = np.arange(len(ALL_Y)) % 3 == 2
TRAINING = Case(X=ALL_X[IS_TRAINING], y=ALL_Y[IS_TRAINING], kinds=["continuous"] * 2)
SHALLOW = Case(TRAINING, max_depth=3)
RIGHT_TREES = trees.root_of(SHALLOW)

BILLS, FLIPPERS = (
    np.arange(column.min() - step, column.max() + 2 * step, step)
    for column, step in zip(TRAINING.X.T, STEPS, strict=True)
)
GRID = np.array([[bill, flipper] for flipper in FLIPPERS for bill in BILLS])


def draw_tree(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    root = trees.answered_root(answer)
    if not (trees.is_a("Split", root) or trees.is_a("Leaf", root)):
        raise Untestable("`root_` is neither a Split nor a Leaf")
    wrong, fault = _first_fault(RIGHT_TREES, root, ()) or (None, None)
    caption = "Every node is right for the rows that reach it."
    if fault:
        caption = f"The first wrong node has a cross. {fault}"
    caption += f" The counts are of {' / '.join(SPECIES)}."
    title = f"Your tree for {len(case.y)} penguins, with `max_depth={case.max_depth}`"
    return [Tree(title, caption, _drawn(root, case.X, case.y, (), wrong))]


def _first_fault(right: trees.Node, found: Plain, path: Path) -> tuple[Path, str] | None:
    """Where the tree first goes wrong, and how. Any of several tied splits is right."""
    if right.pattern.accepts(found):
        return None
    if right.stop:
        return path, f"It should be a leaf labelled {' or '.join(right.labels)}, because {right.stop.value}."
    taken = splits.read_cut(right.X, found["feature"], found["rule"]) if trees.is_a("Split", found) else None
    for cut, on_left, on_right in right.branches:
        if taken and taken.feature == cut.feature and cut.forms[0].accepts(taken.rule):
            return _first_fault(on_left, found["left"], (*path, "left")) or _first_fault(
                on_right, found["right"], (*path, "right")
            )
    comparison = splits.compare_cuts(taken, right.branches[0][0], right.y, right.weights)
    for column, name in enumerate(FEATURES):
        comparison = comparison.replace(f"column {column}", name)
    return path, f"No reason to stop applies. {comparison}" if trees.is_a("Leaf", found) else comparison


def _drawn(found: Plain, X: Array, y: Array, path: Path, wrong: Path | None) -> Node:
    counts = Counter(y.tolist())
    children: tuple[Node, ...] = ()
    if trees.is_a("Leaf", found):
        text = found["label"] if found["label"] in SPECIES else brief(found["label"])
    elif not trees.is_a("Split", found):
        text = brief(found)
    elif (cut := splits.read_cut(X, found["feature"], found["rule"])) is None:
        text = f"{brief(found['feature'])}, {brief(found['rule'])}"
    elif len(path) > SHALLOW.max_depth:
        text = "more splits"
    else:
        relation = "in" if isinstance(cut.rule, frozenset) else "\N{LESS-THAN OR EQUAL TO}"
        text = f"{FEATURES[cut.feature]} {relation} {brief(cut.rule).removesuffix('.0')}"
        sides = {"left": cut.left, "right": ~cut.left}
        children = tuple(_drawn(found[s], X[rows], y[rows], (*path, s), wrong) for s, rows in sides.items())
    edge = "" if not path else "yes" if path[-1] == "left" else "no"
    return Node(text, " / ".join(str(counts[name]) for name in SPECIES), edge, children, path == wrong)


def draw_regions(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    if not pattern({"predictions": [Anything()] * len(GRID)}).accepts(answer):
        raise Untestable("there is not one prediction a row")
    strays = predictions.explain_predictions(case, answer) if _strays_from_tree(case, answer) else None
    caption = strays or (
        "Each region is shaded for the species that is predicted there. "
        "Right trees can differ where splits tie, and in the gaps between points."
    )
    yours, theirs = (regions(each["predictions"], SPECIES, len(BILLS)) for each in (answer, solution_answer))
    rows = zip(case.X.tolist(), case.y.tolist(), strict=True)
    points = tuple(dict.fromkeys((bill, flipper, SPECIES.index(name)) for (bill, flipper), name in rows))
    low, high = (GRID[0] - STEPS / 2).tolist(), (GRID[-1] + STEPS / 2).tolist()
    x, y = map(Axis, ["bill length (mm)", "flipper length (mm)"], low, high)
    panels = Panel("Yours", yours, wrong=bool(strays)), Panel("The reference's", theirs)
    return [Scatter("What your tree predicts", caption, x, y, SPECIES, points, panels)]


def _strays_from_tree(case: Case, answer: Plain) -> bool:
    try:
        predictions.follows_any_tree(case, answer)
    except Wrong:
        return True
    return False


def draw_accuracy(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    if not pattern([[Anything()] * len(ALL_Y)] * len(DEPTHS)).accepts(answer):
        raise Untestable("there is not one prediction a row")
    truth = ALL_Y.tolist()
    is_right = np.array([[said == name for said, name in zip(each, truth, strict=True)] for each in answer])
    seen, unseen = (
        (100 * is_right[:, rows].mean(axis=1)).round(1).tolist() for rows in (IS_TRAINING, ~IS_TRAINING)
    )
    best = DEPTHS[unseen.index(max(unseen))]
    caption = f"From your `fit` and `predict`. On new rows, depth {best} does best."
    if seen[-1] > seen[DEPTHS.index(best)] and unseen[-1] < max(unseen):
        caption += " Deeper trees fit their own rows better and new rows worse: they overfit."
    series = (
        Series(f"{IS_TRAINING.sum()} training rows", tuple(zip(DEPTHS, seen, strict=True))),
        Series(f"{(~IS_TRAINING).sum()} new rows", tuple(zip(DEPTHS, unseen, strict=True))),
    )
    x, y = Axis("max_depth", 0, DEPTHS[-1]), Axis("accuracy (%)", min(*seen, *unseen, 80) // 20 * 20, 100)
    return [Lines("Accuracy against depth", caption, x, y, series)]


PICTURES = [
    Picture("fit", probes.grown_tree, SHALLOW, draw_tree),
    Picture("predict", probes.mapped_tree, {**SHALLOW, "queries": GRID}, draw_regions),
    Picture(
        "choose_depth",
        probes.predictions_by_depth,
        {**TRAINING, "depths": DEPTHS, "queries": ALL_X},
        draw_accuracy,
    ),
]
