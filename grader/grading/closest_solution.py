"""Choosing the valid solution that stands in for a student: the one that makes their free choices.

Thresholds at midpoints would hide a caller's `<` for `<=`, which the student's own thresholds expose.
"""

import functools
from collections.abc import Iterable

from grader.data.patterns import Pattern, pattern
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import LoadedCheck, Suite, Verdict, read_answer
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.runner import Runner

REFERENCE = 0  # its place among the valid solutions


@functools.cache
def valid_solutions(suite: Suite) -> list[dict[str, bytes]]:
    """The files of each. An alternative takes the place of the first file that holds tasks."""
    reference, first = suite.course.solution_files(suite.assignment), suite.assignment.task_files[0]
    return [reference, *(reference | {first: path.read_bytes()} for path in suite.code.alternatives)]


def closest_solution(suite: Suite, runner: Runner, runs: Iterable[TaskRun]) -> int:
    """Its place among the valid ones, by the right answers that the student gives in these tasks."""
    solutions = valid_solutions(suite)
    if len(solutions) == 1:
        return REFERENCE
    checks = [
        each
        for run in runs
        for each in run.part(hidden=False)
        if each.check.has_choices and not (each.check.weak or each.check.test)
    ]
    from_reference = {each: _differences(each, [case.answer for case in each.check.cases]) for each in checks}
    most_telling = sorted(checks, key=lambda each: -from_reference[each])
    closest, fewest = REFERENCE, sum(from_reference.values())
    for number in range(1, len(solutions)):
        count = 0
        with runner.for_solution(solutions[number]) as solution:
            solution.clock = Clock(solution.limits.assignment_seconds)  # this is not the student's time
            for each in most_telling:
                if count >= fewest:
                    break
                if (number, each.check) not in suite.choices:
                    suite.choices[number, each.check] = _answers(solution, each.check)
                count += _differences(each, suite.choices[number, each.check])
        if count < fewest:
            closest, fewest = number, count
    return closest


def _answers(solution: Runner, check: LoadedCheck) -> list[bytes]:
    limits, cases = check.task.limits, [case.arguments for case in check.cases]
    outcomes = check.put(solution, cases, limits.call_seconds, Budget(limits.task_seconds))
    return [outcome.answer for outcome in outcomes]


def _differences(run: CheckRun, answers: list[bytes]) -> int:
    """How many of the student's right answers are not the solution's, which are given case by case."""
    count = 0
    for at, (_, outcome, verdict) in enumerate(run.trials()):
        if verdict is Verdict.RIGHT:
            count += at >= len(answers) or not _are_alike(answers[at], outcome.answer)
    return count


def _are_alike(solutions: bytes, students: bytes) -> bool:
    if solutions == students:
        return True
    return bool(solutions) and _pattern_of(solutions).accepts(read_answer(students))


@functools.lru_cache(maxsize=4096)
def _pattern_of(answer: bytes) -> Pattern:
    return pattern(read_answer(answer))
