"""The checks of cross_validate and choose_depth."""

from hypothesis import strategies as st

from grader.authoring import Task

from ...shared.strategies import ANY_LABELS
from .. import examples, probes
from ..judges import inputs, validation
from ..judges.inputs import AXES
from ..strategies import (
    column_depths,
    folded,
    scripted_depths,
)
from .common import (
    EDGE,
)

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
    "Each fold's model is fitted on exactly the other rows.",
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
