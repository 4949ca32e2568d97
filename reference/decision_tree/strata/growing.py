"""The checks of DecisionTree.fit."""

from grader.authoring import Task

from .. import examples, probes
from ..judges import inputs, trees
from ..judges.inputs import AXES
from ..judges.trees import Stop, tree_stopped_by
from ..strategies import (
    ODD_GRIDS,
    tables,
)
from .common import (
    ALL_KINDS,
    EDGE,
    EVERYTHING,
    FEW_ROWS,
    MORE_ROWS,
    NAMED_ROWS,
    WEIGHTED_ROWS,
)

fit = Task(
    "fit",
    probe=probes.fitted_tree,
    accept=trees.any_tree,
    like=trees.like_tree,
    legal=inputs.legal_table,
    axes=AXES,
    explain=trees.explain_tree,
    traits=trees.tree_traits,
)
fit.check("textbook", "Small trees that can be grown by hand.", examples.TREE_TEXTBOOK)
fit.check("set_examples", "PlayTennis, and other trees that split by sets.", examples.TREE_SETS, weight=EDGE)
fit.check("one_leaf", "The root itself may be a leaf.", examples.TREE_ONE_LEAF, weak=True, weight=EDGE)
fit.check(
    "depth_examples", "The root's depth is 0, and each branch has its own.", examples.TREE_DEPTHS, weight=EDGE
)
fit.check(
    "row_examples", "A node with exactly min_samples rows is split.", examples.TREE_SAMPLES, weight=EDGE
)
fit.check(
    "entropy_examples",
    "min_entropy is compared with a node's own entropy.",
    examples.TREE_ENTROPIES,
    weight=EDGE,
)
fit.check(
    "weight_examples",
    "Weights count in splits, entropies and labels, but not in min_samples.",
    examples.TREE_WEIGHTS,
    weight=EDGE,
)
fit.check("zero_gain", "A gain of 0 is no reason to stop, as XOR shows.", examples.TREE_ZERO_GAIN)
fit.check("conflict_examples", "A node with no candidate is a leaf.", examples.TREE_CONFLICTS, weight=EDGE)
fit.check(
    "defaults",
    "With the default settings a tree grows until its leaves are pure.",
    examples.TREE_DEFAULTS,
    probe=probes.default_tree,
    weight=EDGE,
)
fit.check("penguins", "Trees grown on the penguins.", examples.TREE_PENGUINS)
fit.check(
    "refit", "A second fit forgets the first.", examples.TREE_TWICE, probe=probes.refitted_tree, weight=EDGE
)
fit.check(
    "two_models",
    "Two models share nothing.",
    examples.TREE_TWICE,
    probe=probes.first_of_two_trees,
    weight=EDGE,
)
fit.check(
    "returns_self",
    "fit returns the model itself.",
    [examples.line("01")],
    probe=probes.fit_result,
    accept=None,
    like=None,
    explain=None,
    weak=True,
    weight=EDGE,
)
fit.check(
    "continuous",
    "Each node takes a best split of its own rows.",
    tables(FEW_ROWS),
    accept=trees.plain_tree,
    weight=2,
)
fit.check("all_kinds", "Trees over all four kinds of feature.", ALL_KINDS, accept=trees.plain_tree)
fit.check(
    "any_labels",
    "Labels may be any integers or strings, of many classes.",
    tables(NAMED_ROWS),
    accept=trees.plain_tree,
)
fit.check(
    "any_scale",
    "Values may be close together, large or negative.",
    tables(FEW_ROWS, grids=ODD_GRIDS),
    accept=trees.plain_tree,
    weight=EDGE,
)
fit.check(
    "max_depth",
    "A node at max_depth is a leaf with its heaviest label.",
    tables(MORE_ROWS, max_depth=[1, 2, 3]),
    accept=tree_stopped_by(Stop.DEPTH),
)
fit.check(
    "min_samples",
    "A node with fewer than min_samples rows is a leaf.",
    tables(MORE_ROWS, min_samples=[3, 4, 5, 6]),
    accept=tree_stopped_by(Stop.SAMPLES),
)
fit.check(
    "min_entropy",
    "A node whose entropy is at most min_entropy is a leaf.",
    tables(MORE_ROWS, min_entropy=[0.75, 0.85, 0.95, 1.2]),
    accept=tree_stopped_by(Stop.ENTROPY),
)
fit.check(
    "weighted",
    "Weighted trees, under any of the settings.",
    tables(WEIGHTED_ROWS, max_depth=[None, 1, 2], min_samples=[2, 3], min_entropy=[0.0, 0.5]),
    accept=trees.plain_tree,
)
fit.check(
    "conflicts",
    "Equal rows with different labels end in one leaf.",
    tables(MORE_ROWS, ("ordered", "binary")),
    accept=tree_stopped_by(Stop.NO_CANDIDATE),
    weight=EDGE,
)
fit.check(
    "together",
    "Weights, sets and any labels, all at once.",
    EVERYTHING,
    accept=trees.plain_tree,
    count=3,
    weight=EDGE,
)
