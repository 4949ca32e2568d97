"""What probes may call beside the student's code."""

from copy import deepcopy
from typing import Any


def learnt(model: Any) -> dict[str, Any]:
    return deepcopy({name: getattr(model, name, None) for name in ("classes_", "priors_", "likelihoods_")})
