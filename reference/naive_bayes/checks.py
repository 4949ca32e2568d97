"""The checks of each task. Fixed cases are weak, since knowing their answers by heart would pass them."""

from .checks_of_fit import fit
from .checks_of_formulas import m_estimate, posterior, total_probability
from .checks_of_predicting import predict, predict_proba

__all__ = ["fit", "m_estimate", "posterior", "predict", "predict_proba", "total_probability"]
