"""The checks of DecisionTree.predict."""

from grader.authoring import Case, Plain, Task

from ...shared.strategies import ANY_LABELS
from .. import examples, probes
from ..judges import inputs, predictions
from ..judges.inputs import AXES
from ..strategies import (
    KINDS,
    ODD_GRIDS,
    WHOLE_LABELS,
    grouped_codes,
    label_sets,
    tables,
    with_queries,
    without_conflicts,
)
from .common import (
    EDGE,
    FEW_ROWS,
)

# Labels and kinds on which a faulty `fit` may crash are mixed with plain ones, to keep each check testable.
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
    "scale_examples", "Large values that are close stay apart.", examples.PREDICT_CLOSE, weight=EDGE
)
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
    with_queries(tables(FEW_ROWS, max_depth=[20, 2])),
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
    with_queries(tables(label_sets((3, 5), (3, 4), ANY_LABELS + 5 * WHOLE_LABELS))),
)
predict.check(
    "any_scale",
    "Values may be close together, large or negative.",
    with_queries(tables(label_sets((3, 5), (3, 4)), grids=ODD_GRIDS)),
    weight=EDGE,
)


@predict.judge(
    with_queries(tables(FEW_ROWS, ("continuous", *KINDS)).map(without_conflicts), nudged=True), own_model=None
)
def new_values(case: Case, answer: Plain) -> None:
    """Values that training never saw follow the rules of the model's own tree."""
    predictions.follows_own_tree(case, answer)
