"""Chance follows from a key alone. This fails if Python or NumPy comes to get its seeds in another way."""

import os
import random

import numpy as np
import pytest
from msgspec import msgpack

from grader.child.chance import fixed_chance, generators_state, restore_generators
from grader.data import wire
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe, StandIns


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


DRAWING = """
import random
import numpy as np
def draw(then): {0}
def f(): return [draw({1}), draw({1}), np.random.rand(), random.random()]
"""


@pytest.mark.parametrize("then", ["None", "np.random.rand"], ids=["plain", "with a callback that draws"])
def test_a_stand_in_draws_what_the_students_own_function_would_have(toy_grader, then):
    body = "return [np.random.normal(), then and then(), random.gauss(), np.random.default_rng().random()]"
    right, unwritten = ({"stats.py": DRAWING.format(text, then).encode()} for text in (body, "pass"))
    alone = toy_grader.launcher.runner(toy_grader.course.assignments[0], right)
    helped = alone.with_files(unwritten).with_stand_ins(
        StandIns({"draw": ["then"]}, []), alone.for_solution(right)
    )
    answers = []
    for runner in (alone, helped):
        with runner:
            (outcome,) = runner.ask(Probe("f"), [wire.encode({})], 10, Budget(10))
        answers.append(wire.decode_answer(outcome.answer))
    assert answers[0] == answers[1]
    assert answers[0][0] != answers[0][1]


def test_a_forged_state_cannot_point_outside_the_generator():
    state = msgpack.decode(generators_state())
    state[1][1] = 10**6
    with pytest.raises(ValueError, match="not the state"):
        restore_generators(msgpack.encode(state))
