"""The checks of candidate_splits and best_split."""

from grader.authoring import Task

from .. import examples
from ..judges import inputs, splits
from ..judges.inputs import AXES
from ..strategies import (
    ODD_GRIDS,
    PLAIN_GRIDS,
    coded_values,
    continuous_values,
    grouped_codes,
    repeating_values,
    tables,
)
from .common import (
    ALL_KINDS,
    EDGE,
    EVERYTHING,
    FEW_ROWS,
    MORE_ROWS,
    NAMED_ROWS,
    THRESHOLD_KINDS,
    WEIGHTED_ROWS,
)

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
split.check("together", "Weights, sets and any labels, all at once.", EVERYTHING, count=4, weight=EDGE)
