"""The score of a check with a threshold. A student is told it, or else why there is none."""

import math
import statistics

from grader.authoring.judging import Wrong
from grader.data import wire
from grader.grading.runs import CheckRun
from grader.grading.suite import LoadedCheck, read_answer
from grader.result import Score
from grader.sandbox.messages import Fault


def score_of(run: CheckRun) -> tuple[Score | None, str | None]:
    """The cause is in our own words: the student's code has seen the held-out rows, and could quote them."""
    threshold = None if run.error or not run.outcomes else run.check.threshold
    if threshold is None:
        return None, None
    scores = []
    for stored, outcome, _ in run.trials():
        if outcome.fault:
            return None, _cause(outcome.fault, run.check)
        case = wire.decode_case(stored.arguments)
        try:
            scores.append(threshold.score(case, read_answer(outcome.answer)))
        except Wrong:
            shape = threshold.truth(case).shape
            return None, f"Its answer has the wrong shape or type. It must have the shape {shape}."
    if not all(map(math.isfinite, scores)):
        return None, f"Its answer has values for which no {threshold.name} can be worked out."
    # Each case must reach a plain threshold, while rising points are averaged.
    shares = [threshold.share(score) for score in scores]
    reached = Score(
        name=threshold.name,
        value=statistics.mean(scores),
        higher_is_better=threshold.higher_is_better,
        share=min(shares) if threshold.full_at is None else statistics.mean(shares),
        is_practice=bool(run.check.practice),
    )
    return reached, None


def _cause(fault: Fault, check: LoadedCheck) -> str:
    limits = check.task.limits
    if fault.kind == "timeout":
        return f"It did not finish in time. One call may take {limits.call_seconds:g} seconds."
    if fault.type == "MemoryError":
        return f"It asked for more than the limit of {limits.memory_mb} MB."
    return "It crashed." if fault.kind == "crash" else "It raised an exception."
