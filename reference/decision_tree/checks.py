"""The tasks of the decision tree assignment, with their checks."""

from .strata.growing import fit
from .strata.impurity import entropy, gain
from .strata.predicting import predict
from .strata.splitting import candidates, split
from .strata.validating import depth, validate

__all__ = ["candidates", "depth", "entropy", "fit", "gain", "predict", "split", "validate"]
