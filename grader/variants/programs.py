"""The grader's side: asking a confined process what a changed version of the solution answers."""

import sys
from typing import Any

from grader.sandbox.changes import CodeChange
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.messages import Fault, Outcome, Probe
from grader.sandbox.runner import Runner
from grader.source.edits.variants import Variant
from grader.variants.messages import SERVICE, Program, Question
from grader.variants.ties import MAX_PATHS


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
    reply = _ask(solution, Question(program, probe, case, every_tie, exact, max_paths), list[Outcome] | None)
    return [Outcome(fault=reply)] if isinstance(reply, Fault) else reply


def steps_of(solution: Runner, file: str, probe: Probe, case: bytes) -> int:
    """What a case costs the solution, by a measure that is the same on every machine."""
    reply = _ask(solution, Question(Program(file), probe, case, wants_steps=True), int)
    return sys.maxsize if isinstance(reply, Fault) else reply


def _ask(solution: Runner, question: Question, reply: Any) -> Any:
    limits = solution.limits
    solution.clock = Clock(limits.assignment_seconds)  # it serves a whole class, so its time is not added up
    return solution.ask_service(SERVICE, question, reply, limits.task_seconds, Budget(limits.task_seconds))


def program_of(file: str, variant: Variant) -> Program:
    return Program(file, change=CodeChange(file, *variant.lines, variant.function_text))
