"""Which numbers some examples stand for."""

import math
from collections.abc import Sequence

TINY = 1e-3  # a tolerance or a guard, whose other values would test nothing
_FEW = 8  # classes


def are_codes(numbers: Sequence[float]) -> bool:
    """Whether they name classes, as 0, 1, 2 or -1 and 1 do, so that nothing between them is allowed."""
    distinct = sorted(set(numbers))
    if len(distinct) > _FEW or any(number % 1 for number in distinct):
        return False
    if set(distinct) <= {0, 1} or set(distinct) <= {-1, 1}:
        return True
    is_dense = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
    return len(distinct) < len(numbers) if is_dense else 2.5 * len(distinct) <= len(numbers)


def span_of(numbers: Sequence[float]) -> tuple[float, float]:
    """From the least to the greatest. A lone value reaches a little towards 0, where most formulas hold."""
    low, high = min(numbers), max(numbers)
    if low == high and abs(low) > TINY:
        low, high = sorted((low, 0.7 * low))
    if low == high:
        return low, high
    # Inwards, so that a bound such as 1 is never crossed.
    scale = 10.0 ** (2 - math.floor(math.log10(high - low)))
    inner = math.ceil(round(low * scale, 6)) / scale, math.floor(round(high * scale, 6)) / scale
    return float(f"{inner[0] or low:.12g}"), float(f"{inner[1] or high:.12g}")
