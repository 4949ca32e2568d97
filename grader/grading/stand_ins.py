"""Runners in which some tasks are answered by another process."""

import ast
import functools

from grader.grading.closest_solution import valid_solutions
from grader.grading.suite import LoadedTask, Suite
from grader.sandbox.answer_cache import AnswerCache
from grader.sandbox.child.messages import StandIns, Types
from grader.sandbox.runner import Runner
from grader.source.definitions import find_function


def with_solutions_of(
    suite: Suite,
    runner: Runner,
    tasks: list[LoadedTask],
    types: Types = "solution",
    source: str | None = None,
) -> Runner:
    """The student's code, calling out for these tasks to a valid solution, by default the reference."""
    stand_ins = _stand_ins(suite, tasks, types)
    if not stand_ins.targets:
        return runner.with_files(runner.files)
    # One cache for each set of replaced tasks, so a student cannot get cached answers for any other.
    source = source or _solution(suite)
    answer_cache = suite.answer_caches.setdefault(key := (source, *stand_ins.targets), AnswerCache())
    if sum(other.size for other in suite.answer_caches.values()) > 2 * AnswerCache.LIMIT:
        suite.answer_caches = {key: answer_cache}
    return runner.with_stand_ins(stand_ins, runner.for_solution(source, answer_cache))


def solution_on_own_model(suite: Suite, runner: Runner, fits: list[LoadedTask]) -> Runner:
    """The solution's code, calling out to the student's `fit`."""
    return runner.for_solution(_solution(suite)).with_stand_ins(_stand_ins(suite, fits, "solution"), runner)


def _stand_ins(suite: Suite, tasks: list[LoadedTask], types: Types) -> StandIns:
    targets = {task.config.target: _parameters(suite, task.config.target) for task in tasks}
    return StandIns(
        targets, [task.config.target for task in tasks if suite.assignment.makes_model(task.config)], types
    )


def _solution(suite: Suite) -> str:
    return valid_solutions(suite)[0]


@functools.cache
def _parameters(suite: Suite, target: str) -> list[str] | None:
    function = find_function(ast.parse(_solution(suite)), target)
    if function is None:
        return None
    signature = function.args
    names = [each.arg for each in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs)]
    return names["." in target :] + ["*"] * bool(signature.vararg or signature.kwarg)
