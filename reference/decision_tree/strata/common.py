"""What the strata of several tasks share."""

from ...shared.strategies import ANY_LABELS
from ..strategies import (
    KINDS,
    ODD_LABELS,
    TOTALS,
    label_sets,
    tables,
    without_conflicts,
)

EDGE = 0.5  # the weight of a check of one small rule

FEW_ROWS = label_sets((4, 8))
MORE_ROWS = label_sets((6, 10), (2, 3))
NAMED_ROWS = label_sets((4, 7), (2, 5), ODD_LABELS)
WEIGHTED_ROWS = label_sets((4, 8), (2, 3), totals=TOTALS)
THRESHOLD_KINDS = ("ordered", "binary", "continuous")
EVERYTHING = tables(label_sets((5, 8), (2, 4), ANY_LABELS, TOTALS), KINDS, (2, 2)).map(without_conflicts)
ALL_KINDS = tables(MORE_ROWS, KINDS, (2, 3)).map(without_conflicts)
