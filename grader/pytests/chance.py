"""Chance in a test's own code: the same for every student."""

import contextlib
import pickle
import random
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import numpy.random.bit_generator
import pytest


class Chance:
    def __init__(self) -> None:
        self.seeders: list[Callable[..., None]] = [random.seed, np.random.seed]
        self.fresh = random.Random()  # for generators that are made with no seed
        self.is_seeded = False  # by the test
        self.sent: bytes | None = None
        self.seedings: list[str] = []  # the test's calls of `seed` that no step has taken yet, as source

    @contextlib.contextmanager
    def fixed(self) -> Iterator[None]:
        states = random.getstate(), np.random.get_state()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(random, "seed", self.noting(self.seeders[0], "random.seed"))
            patch.setattr(np.random, "seed", self.noting(self.seeders[1], "np.random.seed"))
            patch.setattr(numpy.random.bit_generator, "randbits", self.fresh.getrandbits)
            try:
                yield
            finally:
                random.setstate(states[0])
                np.random.set_state(states[1])

    def noting(self, seed: Callable[..., None], name: str) -> Callable[..., None]:
        def seed_and_note(*args: Any, **kwargs: Any) -> None:
            seed(*args, **kwargs)
            self.is_seeded, self.sent = True, None
            self.seedings.append(f"{name}({', '.join(map(repr, [*args, *kwargs.values()]))})")

        return seed_and_note

    def start(self, key: bytes) -> None:
        for seed in (*self.seeders, self.fresh.seed):
            seed(zlib.crc32(key) ^ 1)  # unlike the student's, whose code would else draw the test's numbers
        self.is_seeded, self.sent, self.seedings = False, None, []

    def take_seedings(self) -> list[str]:
        taken, self.seedings = self.seedings, []
        return taken

    def news(self) -> bytes | None:
        """The state for the student's generators, if a test that seeded its own has moved them since."""
        if not self.is_seeded:
            return None
        state = pickle.dumps((random.getstate(), np.random.get_state()))
        is_new, self.sent = state != self.sent, state
        return state if is_new else None
