import numpy as np
import pytest
from learn import Net


@pytest.fixture(scope="module")
def net():
    return Net((2, 3, 3, 1), np.random.default_rng(0))


@pytest.fixture
def secret_values():
    return [731.0, 269.0]
