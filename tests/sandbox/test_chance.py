"""Chance follows from a key alone. This fails if Python or NumPy comes to get its seeds in another way."""

import os
import random

import numpy as np

from grader.child.chance import fixed_chance


def draws():
    first = [random.random(), np.random.rand(), random.Random().random(), np.random.default_rng().random()]
    random.seed()
    np.random.seed()
    return [*first, random.random(), np.random.rand(), np.random.RandomState().rand(), os.urandom(8)]


def fixed_draws(key):
    with fixed_chance(key):
        return draws()


def test_every_source_follows_the_key():
    assert fixed_draws(b"a") == fixed_draws(b"a")
    assert set(fixed_draws(b"a")).isdisjoint(fixed_draws(b"b"))


def test_the_process_gets_its_own_chance_back():
    before = random.getstate(), np.random.get_state()[1].tolist(), os.urandom
    fixed_draws(b"a")
    assert (random.getstate(), np.random.get_state()[1].tolist(), os.urandom) == before
