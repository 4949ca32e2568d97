"""Small statistics."""

import numpy as np


def total(values):
    """The sum of the values."""
    return float(np.sum(_as_array(values)))  # a remark for staff only


def mean(values, weights=None):
    """The mean, weighted if there are weights."""
    weights = np.ones(len(values)) if weights is None else _as_array(weights)
    return total(values * weights) / total(weights)


def largest(values):
    """The index of a largest value."""
    return int(np.argmax(values))


class Centre:
    """Moves values so that their average is 0."""

    def __init__(self, average=mean):
        self.average = average

    def fit(self, values):
        """Set `centre_` to the average."""
        self.centre_ = self.average(values)
        return self

    def shift(self, values):
        """The values less `centre_`."""
        return values - self.centre_


def _as_array(values):
    return np.asarray(values, dtype=float)
