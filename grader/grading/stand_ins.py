"""Runners in which some tasks are answered by another process."""

import ast
import functools

from grader.grading.closest_solution import REFERENCE, valid_solutions
from grader.grading.suite import LoadedTask, Suite
from grader.sandbox.answer_cache import AnswerCache
from grader.sandbox.messages import StandIns, Types
from grader.sandbox.runner import Runner
from grader.source.definitions import find_function


def with_solutions_of(
    suite: Suite,
    runner: Runner,
    tasks: list[LoadedTask],
    types: Types = "solution",
    solution: int = REFERENCE,
) -> Runner:
    """The student's code, calling out for these tasks to a valid solution, by default the reference."""
    stand_ins = _stand_ins(suite, tasks, types)
    if not stand_ins.targets:
        return runner.with_files(runner.files)
    # One cache for each set of replaced tasks, so a student cannot get cached answers for any other.
    key = (str(solution), *stand_ins.targets)
    answer_cache = suite.answer_caches.setdefault(key, AnswerCache())
    if sum(other.size for other in suite.answer_caches.values()) > 2 * AnswerCache.LIMIT:
        suite.answer_caches = {key: answer_cache}
    return runner.with_stand_ins(
        stand_ins, runner.for_solution(valid_solutions(suite)[solution], answer_cache)
    )


def solution_on_own_model(suite: Suite, runner: Runner, fits: list[LoadedTask]) -> Runner:
    """The solution's code, calling out to the student's `fit`."""
    return runner.for_solution(valid_solutions(suite)[REFERENCE]).with_stand_ins(
        _stand_ins(suite, fits, "solution"), runner
    )


def _stand_ins(suite: Suite, tasks: list[LoadedTask], types: Types) -> StandIns:
    targets = {task.config.target: _parameters(task) for task in tasks}
    return StandIns(
        targets, [task.config.target for task in tasks if suite.assignment.makes_model(task.config)], types
    )


@functools.cache
def _parameters(task: LoadedTask) -> list[str] | None:
    function = find_function(
        ast.parse(task.course.source_of(task.assignment, task.config)), task.config.target
    )
    if function is None:
        return None
    signature = function.args
    names = [each.arg for each in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs)]
    if task.config.is_method:
        names = names[1:]
    return [*names, "*"] if signature.vararg or signature.kwarg else names
