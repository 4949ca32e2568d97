"""The checks of the AdaBoost tasks."""

from .strata.rounds import fit
from .strata.steps import reweight, vote_weight, weighted_error
from .strata.stumps import fit_stump
from .strata.votes import margins, predict

__all__ = ["fit", "fit_stump", "margins", "predict", "reweight", "vote_weight", "weighted_error"]
