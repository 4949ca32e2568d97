"""Chance as grading fixes it, for code that runs in the student's own process."""

import contextlib
import random
import zlib
from collections.abc import Iterator

import numpy as np


@contextlib.contextmanager
def seeded(case: bytes) -> Iterator[None]:
    """Afterwards, the student's own draws go on as if nothing had happened."""
    python, numpy = random.getstate(), np.random.get_state()
    random.seed(zlib.crc32(case))
    np.random.seed(zlib.crc32(case))
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
