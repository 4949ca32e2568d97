"""The checks of each task. Fixed cases are weak, since knowing their answers by heart would pass them."""

from .strata.fit import fit
from .strata.formulas import m_estimate, posterior, total_probability
from .strata.predicting import predict, predict_proba

__all__ = ["fit", "m_estimate", "posterior", "predict", "predict_proba", "total_probability"]
