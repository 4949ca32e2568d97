"""The grader's side: asking a confined process what a changed version of the solution answers."""

import sys

from msgspec import msgpack

from grader.sandbox.changes import CodeChange
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.messages import Outcome, Probe
from grader.sandbox.runner import Runner
from grader.source.edits.variants import Variant
from grader.variants.messages import SERVICE, Program, Question
from grader.variants.ties import MAX_PATHS

_decode = msgpack.Decoder(list[Outcome] | None).decode


def outcomes_of(
    solution: Runner,
    program: Program,
    probe: Probe,
    case: bytes,
    *,
    every_tie: bool = False,
    exact: bool = False,
    max_paths: int = MAX_PATHS,
) -> list[Outcome] | None:
    """One outcome, or each that its free choices can give, its own first; None if those are too many.

    `solution` runs the solution's own files. `Program(file)` is the solution unchanged.
    """
    limits = solution.limits
    # It serves a whole class, so its time is not added up.
    solution.clock = Clock(limits.assignment_seconds)
    question = msgpack.encode(Question(program, probe, case, every_tie, exact, max_paths))
    reply = solution.service(SERVICE, question, limits.task_seconds, Budget(limits.task_seconds))
    outcomes: list[Outcome] | None = _decode(reply) if isinstance(reply, bytes) else [Outcome(fault=reply)]
    return outcomes


def steps_of(solution: Runner, file: str, probe: Probe, case: bytes) -> int:
    """What a case costs the solution, by a measure that is the same on every machine."""
    seconds = solution.limits.task_seconds
    solution.clock = Clock(solution.limits.assignment_seconds)
    question = msgpack.encode(Question(Program(file), probe, case, False, False, 0, wants_steps=True))
    reply = solution.service(SERVICE, question, seconds, Budget(seconds))
    return msgpack.decode(reply, type=int) if isinstance(reply, bytes) else sys.maxsize


def program_of(file: str, variant: Variant) -> Program:
    return Program(file, change=CodeChange(file, *variant.lines, variant.function_text))
