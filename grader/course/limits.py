"""Limits that follow from what the solution needs. One that the author has changed is left as it is."""

import math

from msgspec import Struct
from msgspec.structs import replace

from grader.sandbox.limits import MAX_ANSWER_MB, Limits

# Right code may be written with loops, and be graded on a slower machine.
_TIME_MARGIN = 10
_MEMORY_MARGIN = 3
_RUNS = 4  # of a task, when others are put right for it
_DEFAULT = Limits()


class Needs(Struct):
    """What the solution took, in CPU time and in memory on top of the interpreter's."""

    slowest_call: float = 0
    all_calls: float = 0
    memory_mb: float = 0
    answer_mb: float = 0

    def note(self, seconds: float) -> None:
        self.slowest_call = max(self.slowest_call, seconds)
        self.all_calls += seconds

    def note_answer(self, mb: float) -> None:
        self.answer_mb = max(self.answer_mb, mb)

    def note_memory(self, peak_mb: float) -> None:
        self.memory_mb = max(self.memory_mb, peak_mb)

    def rounded(self) -> "Needs":
        """So that two draws nearly always store the same, and most store nothing."""
        return Needs(
            _rounded(self.slowest_call, _DEFAULT.call_seconds / _TIME_MARGIN),
            _rounded(self.all_calls, _DEFAULT.task_seconds / _TIME_MARGIN),
            _rounded(self.memory_mb, _DEFAULT.memory_mb / _MEMORY_MARGIN),
            _rounded(self.answer_mb, _DEFAULT.answer_mb / _MEMORY_MARGIN),
        )


def _rounded(need: float, negligible: float) -> float:
    return 0 if need <= negligible else 2.0 ** math.ceil(math.log2(need))


def fitted(limits: Limits, needs: Needs) -> Limits:
    all_calls = max(needs.all_calls, needs.slowest_call)
    return _raised(
        limits,
        call_seconds=_TIME_MARGIN * needs.slowest_call,
        task_seconds=_TIME_MARGIN * all_calls,
        assignment_seconds=_TIME_MARGIN * _RUNS * all_calls,
        memory_mb=int(_MEMORY_MARGIN * needs.memory_mb),
        answer_mb=min(math.ceil(_MEMORY_MARGIN * needs.answer_mb), MAX_ANSWER_MB),
    )


def for_the_solution(limits: Limits) -> Limits:
    """Those under which its needs are measured. They stop only a solution that would never end."""
    return _raised(
        limits,
        call_seconds=120,
        task_seconds=1200,
        assignment_seconds=1e6,
        memory_mb=8192,
        answer_mb=MAX_ANSWER_MB,
    )


def _raised(limits: Limits, **least: float) -> Limits:
    defaults = {name: getattr(_DEFAULT, name) for name in least}
    changes = {
        name: max(value, least[name]) for name, value in defaults.items() if getattr(limits, name) == value
    }
    return replace(limits, **changes)
