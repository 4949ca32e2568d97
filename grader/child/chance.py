"""The one way of fixing chance: every usual source of it follows from a key, such as a case's bytes."""

import contextlib
import os
import random
import sys
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import msgpack

_seed_generator, _seed_global = random.Random.seed, random.seed
_MERSENNE_WORDS = 624
_PythonState = tuple[int, tuple[int, ...], float | None]
_State = tuple[_PythonState, tuple[bytes, int, int, float], int | None, _PythonState | None]


class _Entropy:
    """Takes the place of the system's randomness, from which a generator that has no seed gets one."""

    def __init__(self) -> None:
        self.seed: int | None = 0  # few cases draw on it, so it is seeded only when one does
        self.generator = random.Random(0)

    def read(self, size: int) -> bytes:
        if self.seed is not None:
            _seed_generator(self.generator, self.seed)
            self.seed = None
        return self.generator.randbytes(size)


_entropy = _Entropy()


def _seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_generator(generator, int.from_bytes(_entropy.read(8), "little") if a is None else a, version)


def _seed_random(a: Any = None, version: int = 2) -> None:
    _seed_global(int.from_bytes(_entropy.read(8), "little") if a is None else a, version)


# `random._urandom` is private, but it is the only way to `secrets`, and so to NumPy's `default_rng()`.
_REPLACEMENTS = [
    (os, "urandom", _entropy.read),
    (random, "_urandom", _entropy.read),
    (random.Random, "seed", _seed),
    (random, "seed", _seed_random),
]


def replace_entropy() -> None:
    """For the rest of this process."""
    for owner, name, replacement in _REPLACEMENTS:
        setattr(owner, name, replacement)


def seed_all(key: bytes) -> None:
    seed = zlib.crc32(key)
    _entropy.seed = seed + 1
    _seed_global(seed)
    np.random.seed(seed)
    torch = sys.modules.get("torch")
    if torch:
        torch.default_generator.manual_seed(seed)  # `torch.manual_seed` also prepares every kind of GPU


@contextlib.contextmanager
def fixed_chance(key: bytes) -> Iterator[None]:
    """For code in a process that is not the sandbox's. Afterwards its own draws go on as they would have."""
    with contextlib.ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        torch = sys.modules.get("torch")
        if torch:
            undo.callback(torch.set_rng_state, torch.get_rng_state())
        for owner, name, _ in _REPLACEMENTS:
            undo.callback(setattr, owner, name, getattr(owner, name))
        replace_entropy()
        seed_all(key)
        yield


def generators_state() -> bytes:
    """Of the global generators of Python and NumPy, and of the one that seeds new generators."""
    _, key, *rest = np.random.get_state()
    entropy = _entropy.generator.getstate() if _entropy.seed is None else None
    return msgpack.encode([random.getstate(), [np.asarray(key).tobytes(), *rest], _entropy.seed, entropy])


def restore_generators(state: bytes) -> None:
    """The state may come from a student's process. An empty one changes nothing."""
    if not state:
        return
    python, numpy, _entropy.seed, entropy = msgpack.decode(state, type=_State)
    key, position, has_gauss, gauss = numpy
    if not 0 <= position <= _MERSENNE_WORDS:  # NumPy would read past its key
        raise ValueError("not the state of a generator")
    np.random.set_state(("MT19937", np.frombuffer(key, np.uint32), position, has_gauss, gauss))
    random.setstate(python)
    if entropy:
        _entropy.generator.setstate(entropy)
