"""Choosing the valid solution that stands in for a student: the one that makes their free choices.

Thresholds at midpoints would hide a caller's `<` for `<=`, which the student's own thresholds expose.
"""

import functools
import itertools
import math
from collections.abc import Iterable

from grader.course.bank.format import StoredCheck
from grader.data.pattern_codec import kinds_in
from grader.data.patterns import Pattern, pattern
from grader.grading.runs import TaskRun
from grader.grading.suite import LoadedCheck, Suite, Verdict, read_answer
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.runner import Runner

_ONE_VALUE = {"Exactly", "Near", "Items"}


REFERENCE = 0  # its place among the valid solutions


@functools.cache
def valid_solutions(suite: Suite) -> list[dict[str, bytes]]:
    """The files of each. An alternative takes the place of the first file that holds tasks."""
    reference, first = suite.course.solution_files(suite.assignment), suite.assignment.task_files[0]
    return [reference, *(reference | {first: path.read_bytes()} for path in suite.code.alternatives)]


@functools.cache
def has_choices(check: StoredCheck) -> bool:
    """Whether right answers to it can differ by more than rounding."""
    return any(not case.accepted or kinds_in(case.accepted) - _ONE_VALUE for case in check.cases)


def closest_solution(suite: Suite, runner: Runner, runs: Iterable[TaskRun]) -> int:
    """Its place among the valid ones, by the right answers that the student gives in these tasks."""
    solutions = valid_solutions(suite)
    if len(solutions) == 1:
        return REFERENCE
    answers = {
        check.check: {
            at: read_answer(outcome.answer)
            for at, (_, outcome, verdict) in enumerate(check.trials())
            if verdict is Verdict.RIGHT
        }
        for run in runs
        for check in run.part(hidden=False)
        if has_choices(check.check) and not (check.check.weak or check.check.test)
    }

    def differences(number: int, checks: list[LoadedCheck], enough: float) -> dict[LoadedCheck, int]:
        """It stops once it has found `enough`."""
        found: dict[LoadedCheck, int] = {}
        with runner.for_solution(solutions[number]) as solution:
            solution.clock = Clock(solution.limits.assignment_seconds)  # this is not the student's time
            for check in itertools.takewhile(lambda _: sum(found.values()) < enough, checks):
                if (number, check) not in suite.choices:
                    suite.choices[number, check] = _choices(check, None if number == REFERENCE else solution)
                choices = suite.choices[number, check]
                given = answers[check].items()
                found[check] = sum(at not in choices or not choices[at].accepts(own) for at, own in given)
        return found

    first = differences(REFERENCE, [check for check in answers if answers[check]], math.inf)
    most_telling = sorted(first, key=lambda check: -first[check])
    closest, fewest = REFERENCE, sum(first.values())
    for number in range(1, len(solutions)):
        count = sum(differences(number, most_telling, fewest).values())
        if count < fewest:
            closest, fewest = number, count
    return closest


def _choices(check: LoadedCheck, solution: Runner | None) -> dict[int, Pattern]:
    """A solution's answer to each case. The bank has those of the reference."""
    answers = [case.answer for case in check.cases]
    if solution:
        limits, cases = check.task.limits, [case.arguments for case in check.cases]
        answers = [
            each.answer
            for each in check.put(solution, cases, limits.call_seconds, Budget(limits.task_seconds))
        ]
    return {at: pattern(read_answer(answer)) for at, answer in enumerate(answers) if answer}
