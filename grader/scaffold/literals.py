"""Single values and probes as the source that checks.py holds."""

import json
import math
from typing import Any

import numpy as np


def block(code: str) -> str:
    """Lines of a probe, which may be indented."""
    is_simple = "\n" in code and "\\" not in code and '"""' not in code
    return f'"""\n{code}\n"""' if is_simple else quoted(code)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def literal(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return quoted(value) if isinstance(value, str) else repr(value)
