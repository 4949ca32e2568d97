"""Figures of what the student's own code did."""

import contextlib
import functools

import numpy as np

from grader.authoring.judging import Untestable, Wrong
from grader.data import wire
from grader.data.figures import Figure
from grader.data.plain import Plain
from grader.judge.asking import time_limit
from grader.judge.examiner import Examiner, read_answer
from grader.probing.calls import bind, put_case
from grader.probing.messages import Probe, bytecode_of
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner

_REMEMBERED_BYTES = 50_000


def draw_pictures(examiner: Examiner, runner: Runner, task: str, *, is_suspect: bool) -> list[Figure]:
    figures: list[Figure] = []
    seconds = time_limit(examiner, is_suspect=is_suspect)
    for index, picture in enumerate(examiner.code.pictures):
        if picture.task == task:
            probe, arguments, _ = _prepared(examiner, index)
            (outcome,) = runner.ask(probe, [arguments], seconds, Budget(seconds))
            if not outcome.fault and len(outcome.answer) <= _REMEMBERED_BYTES:
                figures += _figures(examiner, index, outcome.answer)
    return figures


@functools.cache
def _prepared(examiner: Examiner, index: int) -> tuple[Probe, bytes, Plain]:
    picture = examiner.code.pictures[index]
    with examiner.code.blaming_the_author():
        source = (examiner.code.folder / "picture_probes.py").read_text(encoding="utf-8-sig")
        probe, arguments = Probe(picture.probe.__name__, bytecode_of(source)), wire.encode(dict(picture.case))
        solved = put_case(bind(probe, examiner.code.solution), arguments, examiner.assignment.given)
    return probe, arguments, wire.decode_answer(solved.answer)


@functools.lru_cache(maxsize=256)
def _figures(examiner: Examiner, index: int, answer: bytes) -> list[Figure]:
    _, arguments, solved = _prepared(examiner, index)
    with (
        examiner.code.blaming_the_author(),
        contextlib.suppress(Wrong, Untestable),
        np.errstate(all="ignore"),
    ):
        return list(
            examiner.code.pictures[index].draw(wire.decode_case(arguments), read_answer(answer), solved)
        )
    return []
