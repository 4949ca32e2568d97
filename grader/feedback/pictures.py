"""Figures of what the student's own code did."""

import contextlib
import functools

import numpy as np

from grader.authoring.judging import Untestable, Wrong
from grader.child.calls import bind, put_case
from grader.data import wire
from grader.data.figures import Figure
from grader.data.plain import Plain
from grader.grading.check_runner import time_limit
from grader.grading.suite import LoadedTask, read_answer
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe, bytecode_of
from grader.sandbox.runner import Runner

_REMEMBERED_BYTES = 50_000


def draw_pictures(runner: Runner, task: LoadedTask, *, after_timeout: bool) -> list[Figure]:
    figures: list[Figure] = []
    seconds = time_limit(task, after_timeout=after_timeout)
    for index, picture in enumerate(task.code.pictures):
        if picture.task == task.id:
            probe, arguments, _ = _prepared(task, index)
            (outcome,) = runner.ask(probe, [arguments], seconds, Budget(seconds))
            if not outcome.fault and len(outcome.answer) <= _REMEMBERED_BYTES:
                figures += _figures(task, index, outcome.answer)
    return figures


@functools.cache
def _prepared(task: LoadedTask, index: int) -> tuple[Probe, bytes, Plain]:
    picture = task.code.pictures[index]
    with task.code.blaming_the_author():
        name, source = task.code.picture_probe(picture)
        probe, arguments = Probe(name, bytecode_of(source)), wire.encode(dict(picture.case))
        solved = put_case(bind(probe, task.code.solution), arguments, task.assignment.given)
    return probe, arguments, wire.decode_answer(solved.answer)


@functools.lru_cache(maxsize=256)
def _figures(task: LoadedTask, index: int, answer: bytes) -> list[Figure]:
    _, arguments, solved = _prepared(task, index)
    with (
        task.code.blaming_the_author(),
        contextlib.suppress(Wrong, Untestable),
        np.errstate(all="ignore"),
    ):
        return list(task.code.pictures[index].draw(wire.decode_case(arguments), read_answer(answer), solved))
    return []
