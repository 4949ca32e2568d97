"""Runners in which some tasks are answered by another process."""

import ast
import functools

from grader.course.definitions import find_function
from grader.grading.likeness import valid_solutions
from grader.grading.suite import LoadedTask, Suite
from grader.sandbox.child.messages import StandIns, Types
from grader.sandbox.memory import Memory
from grader.sandbox.runner import Runner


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
    # Apart for each offer, so that nobody gets an answer for a task that is not on offer to them.
    source = source or _solution(suite)
    memory = suite.memories.setdefault(key := (source, *stand_ins.targets), Memory())
    if sum(other.size for other in suite.memories.values()) > 2 * Memory.LIMIT:
        suite.memories = {key: memory}
    return runner.with_stand_ins(stand_ins, runner.for_solution(source, memory))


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
