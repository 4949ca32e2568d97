"""The checks of the decision tree assignment: fixed cases, then one drawn stratum for each difficulty."""

from hypothesis import strategies as st

from grader.authoring import Case, Plain, Task

from ..shared.strategies import ANY_LABELS
from . import examples, probes
from .judges import inputs, predictions, splits, trees, validation
from .judges.inputs import AXES
from .judges.trees import Stop, tree_stopped_by
from .strategies import (
    KINDS,
    ODD_GRIDS,
    ODD_LABELS,
    PLAIN_GRIDS,
    TOTALS,
    coded_values,
    column_depths,
    continuous_values,
    folded,
    grouped_codes,
    label_sets,
    parted,
    repeating_values,
    scripted_depths,
    tables,
    with_queries,
    without_conflicts,
)

EDGE = 0.5  # the weight of a check of one small rule

TWO_CLASSES = label_sets()
MANY_CLASSES = label_sets((4, 24), (3, 6))
ANY_NAMES = label_sets(classes=(2, 4), names=ODD_LABELS)
SHARES = label_sets(classes=(2, 3), totals=(1,))
ANY_TOTAL = label_sets(classes=(2, 3), totals=(None, inputs.SMALLEST_TOTAL, 2000))

FEW_ROWS = label_sets((4, 8))
MORE_ROWS = label_sets((6, 10), (2, 3))
NAMED_ROWS = label_sets((4, 7), (2, 5), ODD_LABELS)
WEIGHTED_ROWS = label_sets((4, 8), (2, 3), totals=TOTALS)
THRESHOLD_KINDS = ("ordered", "binary", "continuous")
ALL_KINDS = tables(MORE_ROWS, KINDS, (2, 3)).map(without_conflicts)

entropy = Task(
    "entropy",
    legal=inputs.legal_labels,
    axes=AXES,
    explain=splits.explain_entropy,
    traits=inputs.label_traits,
)
entropy.check("textbook", "Textbook examples, PlayTennis among them, in bits.", examples.ENTROPY_TEXTBOOK)
entropy.check(
    "zero", "An empty y, or one with a single class, has entropy 0.", examples.ENTROPY_ZERO, weak=True
)
entropy.check(
    "every_class", "Every class counts, however many or rare.", examples.ENTROPY_CLASSES, weight=EDGE
)
entropy.check(
    "label_examples", "Labels may be strings, negative or far apart.", examples.ENTROPY_LABELS, weight=EDGE
)
entropy.check(
    "weight_examples", "A label's share is its share of the weight.", examples.ENTROPY_WEIGHTS, weight=EDGE
)
entropy.check("two_classes", "The entropy of two classes.", TWO_CLASSES)
entropy.check("many_classes", "The entropy of three or more classes.", MANY_CLASSES)
entropy.check("any_labels", "Labels may be any integers or strings.", ANY_NAMES)
entropy.check("weighted", "The entropy under weights that sum to 1.", SHARES)
entropy.check("any_total", "Weights may have any total.", ANY_TOTAL)

gain = Task(
    "information_gain",
    legal=inputs.legal_sides,
    axes=AXES,
    explain=splits.explain_gain,
    traits=inputs.side_traits,
)
gain.check("textbook", "Textbook examples, PlayTennis among them.", examples.GAIN_TEXTBOOK)
gain.check("zero", "The gain is 0 if a side is empty or the sides are alike.", examples.GAIN_ZERO, weak=True)
gain.check(
    "weight_examples", "Weights count in each entropy and each share.", examples.GAIN_WEIGHTS, weight=EDGE
)
gain.check("two_classes", "Each side counts by its share of the rows.", parted(TWO_CLASSES))
gain.check("many_classes", "The gain with three or more classes.", parted(MANY_CLASSES))
gain.check("any_labels", "Labels may be any integers or strings.", parted(ANY_NAMES))
gain.check("weighted", "The gain under weights that sum to 1.", parted(SHARES))
gain.check("any_total", "Weights may have any total.", parted(ANY_TOTAL))

candidates = Task(
    "candidate_splits",
    accept=splits.all_candidates,
    like=splits.like_candidates,
    legal=inputs.legal_values,
    axes=AXES,
    explain=splits.explain_candidates,
    traits=inputs.value_traits,
)
candidates.check("textbook", "k distinct values have k - 1 thresholds.", examples.CANDIDATES_TEXTBOOK)
candidates.check("set_examples", "k unordered codes have 2^(k-1) - 1 sets.", examples.CANDIDATES_SETS)
candidates.check(
    "one_value", "A single distinct value has no candidate.", examples.CANDIDATES_NONE, weak=True
)
candidates.check(
    "any_codes", "Codes need not start at 0 or be consecutive.", examples.CANDIDATES_CODES, weight=EDGE
)
candidates.check(
    "scale_examples", "Values may be close, large, negative or many.", examples.CANDIDATES_SCALES, weight=EDGE
)
candidates.check("continuous", "One threshold for each pair of neighbours.", continuous_values(PLAIN_GRIDS))
candidates.check("repeats", "A repeated value counts once.", repeating_values())
candidates.check("ordered", "An ordered feature takes thresholds.", coded_values("ordered", (2, 6)))
candidates.check("unordered", "One set for each way to part the codes.", coded_values("unordered", (2, 5)))
candidates.check("any_scale", "Thresholds part neighbours at any scale.", continuous_values(ODD_GRIDS))

split = Task(
    "best_split",
    accept=splits.gainful_best_split,
    like=splits.like_split,
    legal=inputs.legal_table,
    axes=AXES,
    explain=splits.explain_split,
    traits=inputs.table_traits,
)
split.check("textbook", "Small examples that can be worked by hand.", examples.SPLIT_TEXTBOOK)
split.check("set_examples", "Only an unordered feature is split by a set.", examples.SPLIT_SETS, weight=EDGE)
split.check("weight_examples", "Weights can move the best split.", examples.SPLIT_WEIGHTS, weight=EDGE)
split.check(
    "scale_examples", "Values may be close, negative, zero or many.", examples.SPLIT_SCALES, weight=EDGE
)
split.check(
    "constant_column", "A column with one value is passed over.", examples.SPLIT_CONSTANT, weight=EDGE
)
split.check("close_gains", "A small lead in gain is still a lead.", examples.SPLIT_CLOSE, weight=EDGE)
split.check(
    "zero_gain",
    "A candidate is returned even if it gains 0.",
    examples.SPLIT_ZERO,
    accept=splits.any_best_split,
    weak=True,
)
split.check(
    "no_candidate",
    "With no candidate the answer is None.",
    examples.SPLIT_NONE,
    accept=splits.any_best_split,
    weak=True,
    weight=EDGE,
)
split.check("penguins", "The best split of the penguins.", examples.SPLIT_PENGUINS, weight=EDGE)
split.check("continuous", "The best threshold of all the columns.", tables(MORE_ROWS, columns=(2, 4)))
split.check(
    "discrete", "Binary and ordered columns, whose values repeat.", tables(MORE_ROWS, THRESHOLD_KINDS, (2, 3))
)
split.check("unordered", "Sets compete with thresholds.", grouped_codes() | ALL_KINDS)
split.check(
    "weighted",
    "The best split by weighted gain.",
    tables(WEIGHTED_ROWS),
    accept=splits.best_split_moved_by_weights,
)
split.check("any_labels", "Labels may be any integers or strings, of many classes.", tables(NAMED_ROWS))
split.check(
    "any_scale", "Values may be close together, large or negative.", tables(FEW_ROWS, grids=ODD_GRIDS)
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

predict = Task(
    "predict",
    probe=probes.predictions,
    accept=predictions.telling_predictions,
    own_model=predictions.follows_own_tree,
    like=predictions.like_predictions,
    legal=inputs.legal_queries,
    axes=AXES,
    explain=predictions.explain_predictions,
    traits=inputs.table_traits,
)
predict.check(
    "textbook",
    "Each row gets the label of the leaf that it reaches.",
    examples.PREDICT_TEXTBOOK,
    accept=predictions.any_predictions,
)
predict.check(
    "set_examples", "A value in the set goes left, as in PlayTennis.", examples.PREDICT_SETS, weight=EDGE
)
predict.check("label_examples", "Labels come back whole and unchanged.", examples.PREDICT_LABELS, weight=EDGE)
predict.check(
    "one_leaf",
    "A tree that is one leaf gives its label to every row.",
    examples.PREDICT_ONE_LEAF,
    accept=predictions.any_predictions,
    own_model=predictions.follows_any_tree,
    weak=True,
    weight=EDGE,
)
predict.check(
    "on_threshold",
    "A value equal to the threshold goes left.",
    examples.PREDICT_THRESHOLD,
    probe=probes.prediction_at_threshold,
    accept=predictions.left_label,
    weak=True,
)
predict.check(
    "unseen_code",
    "A code that is not in the set goes right, even if training never saw it.",
    examples.PREDICT_UNSEEN,
    accept=predictions.unseen_code_label,
    like=predictions.like_unseen_code,
    weak=True,
    weight=EDGE,
)
predict.check(
    "refit",
    "After a second fit, predictions follow the new tree.",
    examples.PREDICT_TWICE,
    probe=probes.predictions_after_refit,
    weight=EDGE,
)
predict.check(
    "penguins", "The species of penguins that training did not see.", examples.PREDICT_PENGUINS, weight=EDGE
)
predict.check(
    "thresholds",
    "Rows follow thresholds down to a leaf.",
    with_queries(tables(FEW_ROWS, max_depth=[None, 2])),
    weight=2,
)
predict.check(
    "sets",
    "Rows follow sets as well as thresholds.",
    with_queries(grouped_codes() | tables(FEW_ROWS, KINDS).map(without_conflicts)),
)
predict.check(
    "any_labels",
    "Labels may be any integers or strings.",
    with_queries(tables(label_sets((3, 5), (2, 4), ODD_LABELS))),
)
predict.check(
    "any_scale",
    "Values may be close together, large or negative.",
    with_queries(tables(label_sets((3, 6)), grids=ODD_GRIDS)),
    weight=EDGE,
)


@predict.judge(
    with_queries(tables(FEW_ROWS, ("continuous", *KINDS)).map(without_conflicts), nudged=True), own_model=None
)
def new_values(case: Case, answer: Plain) -> None:
    """Values that training never saw follow the rules of the model's own tree."""
    predictions.follows_own_tree(case, answer)


validate = Task(
    "cross_validate",
    probe=probes.validated,
    legal=inputs.legal_folds,
    axes=AXES,
    explain=validation.explain_accuracy,
    traits=inputs.fold_traits,
)
validate.check(
    "textbook", "Row i is tested in fold i % k, by a model fitted on the rest.", examples.FOLDS_EVEN
)
validate.check(
    "uneven_examples", "Each fold counts once, whatever its size.", examples.FOLDS_UNEVEN, weight=EDGE
)
validate.check("leave_one_out", "k may be the number of rows.", examples.FOLDS_SINGLE, weight=EDGE)
validate.check(
    "new_models", "Each fold gets a new model.", examples.FOLDS_EVEN, probe=probes.validated_hoarder
)
validate.check(
    "training_rows",
    "Each fold's model is fitted once, on exactly the other rows.",
    examples.FOLDS_EVEN[:2] + examples.FOLDS_UNEVEN[:1],
    probe=probes.training_rows,
    accept=validation.other_rows,
    like=validation.like_training_rows,
    explain=None,
    weak=True,
)
validate.check("penguins", "Cross-validation on the penguins.", examples.FOLDS_PENGUINS, weight=EDGE)
validate.check(
    "even_folds",
    "The mean accuracy of folds of one size.",
    folded(),
    accept=validation.telling_accuracy,
    weight=2,
)
validate.check(
    "uneven_folds",
    "The plain mean, when k does not divide the rows.",
    folded(even=False),
    accept=validation.telling_accuracy,
)
validate.check(
    "any_labels",
    "Labels may be any integers or strings, and k any size.",
    folded(classes=(2, 4), names=ANY_LABELS, folds=(2, 12)),
    accept=validation.telling_accuracy,
)

depth = Task(
    "choose_depth",
    probe=probes.depth_of_scripted,
    accept=validation.only_best_depth,
    legal=inputs.legal_depths,
    axes=AXES,
    explain=validation.explain_depth,
    traits=inputs.fold_traits,
)
depth.check("textbook", "The depth with the best cross-validated accuracy.", examples.DEPTHS_TEXTBOOK)
depth.check(
    "fold_examples", "Accuracy is the plain mean over the k folds given.", examples.DEPTHS_UNEVEN, weight=EDGE
)
depth.check("order_examples", "The depths need not be sorted.", examples.DEPTHS_UNSORTED, weight=EDGE)
depth.check(
    "tie_examples",
    "A tie goes to the smallest depth, wherever it is listed.",
    examples.DEPTHS_TIED,
    accept=validation.smallest_best_depth,
    weight=EDGE,
)
depth.check(
    "edges",
    "There may be one depth, a depth of 0, or no accuracy above 0.",
    examples.DEPTHS_EDGES,
    accept=validation.smallest_best_depth,
    weak=True,
    weight=EDGE,
)
depth.check(
    "penguins",
    "The best depth of a stand-in model on the penguins.",
    examples.DEPTHS_PENGUINS,
    probe=probes.depth_of_nearest_row,
    weight=EDGE,
)
depth.check("sorted_depths", "The best of depths listed from small to large.", scripted_depths(), weight=2)
depth.check("any_order", "The best of depths listed in any order.", scripted_depths(shuffled=True))
depth.check(
    "ties",
    "The smallest of the depths that tie for the best.",
    st.integers(2, 3).flatmap(lambda tied: scripted_depths(True, tied)),
    accept=validation.smallest_best_depth,
)
depth.check(
    "learning_model",
    "The best depth for a model that learns from its rows.",
    column_depths(),
    probe=probes.depth_of_nearest_row,
)
