"""Runners in which some tasks are answered by another process."""

import ast
import functools

from grader.course.definitions import find_function
from grader.grading.suite import LoadedTask, Suite
from grader.sandbox.child.messages import StandIns, Types
from grader.sandbox.runner import Memory, Runner


def with_solutions_of(
    suite: Suite, runner: Runner, tasks: list[LoadedTask], types: Types = "solution"
) -> Runner:
    """The student's code, calling out to the solution for these tasks."""
    stand_ins = _stand_ins(suite, tasks, types)
    if not stand_ins.targets:
        return runner.with_files(runner.files)
    # Apart for each offer, so that nobody gets an answer for a task that is not on offer to them.
    memory = suite.memories.setdefault(tuple(stand_ins.targets), Memory())
    if sum(other.size for other in suite.memories.values()) > 2 * Memory.LIMIT:
        suite.memories = {tuple(stand_ins.targets): memory}
    return runner.with_stand_ins(stand_ins, runner.for_solution(_solution(suite), memory))


def solution_on_own_model(suite: Suite, runner: Runner, fits: list[LoadedTask]) -> Runner:
    """The solution's code, calling out to the student's `fit`."""
    return runner.for_solution(_solution(suite)).with_stand_ins(_stand_ins(suite, fits, "solution"), runner)


def makes_model(task: LoadedTask) -> bool:
    return "." in task.config.target and any(task.id in other.needs for other in task.assignment.tasks)


def _stand_ins(suite: Suite, tasks: list[LoadedTask], types: Types) -> StandIns:
    targets = {
        task.config.target: parameters
        for task in tasks
        # A variable's value is its answer, so it may not be given away if that is a secret.
        if (parameters := _parameters(suite, task.config.target)) is not None
        or not any(check.hidden for check in task.checks)
    }
    return StandIns(targets, [task.config.target for task in tasks if makes_model(task)], types)


@functools.cache
def _solution(suite: Suite) -> str:
    return suite.course.solution(suite.assignment)


@functools.cache
def _parameters(suite: Suite, target: str) -> list[str] | None:
    function = find_function(ast.parse(_solution(suite)), target)
    if function is None:
        return None
    signature = function.args
    names = [each.arg for each in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs)]
    return names["." in target :] + ["*"] * bool(signature.vararg or signature.kwarg)
