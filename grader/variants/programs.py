"""The grader's side: asking a confined process what a changed version of the solution answers."""

import ast
import functools
import sys

from msgspec import msgpack

from grader.sandbox.channel import Budget, Clock
from grader.sandbox.messages import Outcome, Probe
from grader.sandbox.runner import Runner
from grader.source.statements import first_line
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
    solution.clock = Clock(limits.assignment_seconds)  # it serves a whole class, so its time is not added up
    question = msgpack.encode(Question(program, probe, case, every_tie, exact, max_paths))
    reply = solution.service(SERVICE, question, limits.task_seconds, Budget(limits.task_seconds))
    outcomes: list[Outcome] | None = _decode(reply) if isinstance(reply, bytes) else [Outcome(fault=reply)]
    return outcomes


def steps_of(solution: Runner, file: str, probe: Probe, case: bytes) -> int:
    """What a case costs the solution, by a measure that is the same on every machine."""
    seconds = solution.limits.task_seconds
    question = msgpack.encode(Question(Program(file), probe, case, False, False, 0, wants_steps=True))
    reply = solution.service(SERVICE, question, seconds, Budget(seconds))
    return msgpack.decode(reply, type=int) if isinstance(reply, bytes) else sys.maxsize


def variant(file: str, source: str, edited: str) -> Program:
    """The program whose file is `edited` where the solution's is `source`."""
    old, new = source.split("\n"), edited.split("\n")
    most = min(len(old), len(new))
    same_above = next((at for at in range(most) if old[at] != new[at]), most)
    same_below = next(
        (at for at in range(most - same_above) if old[-1 - at] != new[-1 - at]), most - same_above
    )
    # Where lines were only added, the statement above them is the one that has changed.
    start, end = min(same_above + 1, len(old) - same_below), len(old) - same_below
    changed = [(first, last) for first, last in _extents(source) if first <= end and last >= start]
    if not changed:
        return Program(file, edited, None)
    first, last = changed[0][0], changed[-1][1]
    text = "\n".join(new[min(first, start) - 1 : len(new) - len(old) + max(last, end)])
    return Program(file, text, (first, last))


@functools.lru_cache(maxsize=16)
def _extents(source: str) -> list[tuple[int, int]]:
    """The first and last line of each top-level statement."""
    return [(first_line(node), node.end_lineno or node.lineno) for node in ast.parse(source).body]
