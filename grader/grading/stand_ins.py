"""Runners in which some tasks are answered by another process."""

import ast
import functools

from msgspec.structs import replace

from grader.grading.closest_solution import REFERENCE, valid_solutions
from grader.grading.suite import LoadedTask, Suite
from grader.sandbox.messages import StandIns, Types
from grader.sandbox.runner import AnswerCache, Runner
from grader.source.definitions import find_function
from grader.source.dependencies import needed_by, parts_named, parts_of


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
    key = (solution, tuple(stand_ins.targets))
    answer_cache = suite.answer_caches.setdefault(key, AnswerCache())
    if sum(other.size for other in suite.answer_caches.values()) > 2 * AnswerCache.LIMIT:
        suite.answer_caches = {key: answer_cache}
    return runner.with_stand_ins(
        stand_ins, runner.for_solution(valid_solutions(suite)[solution], answer_cache)
    )


def with_copies_of(suite: Suite, runner: Runner, tasks: list[LoadedTask]) -> Runner:
    """The student's code, with the solution's for these tasks beside it. It can read that code."""
    beside = with_solutions_of(suite, runner, tasks)
    assert beside.stand_ins
    sources = {task.config.target: _own_code(task) for task in tasks if not task.stored.is_variable}
    beside.stand_ins = replace(beside.stand_ins, sources=sources)
    return beside


@functools.cache
def _own_code(task: LoadedTask) -> str:
    """The solution of this task and its helpers, with nothing of another task."""
    target = task.config.target
    parts = parts_of(ast.parse(task.course.source_of(task.assignment, task.config)))
    others = {other.target for other in task.assignment.tasks} - {target}
    others |= {other.partition(".")[0] for other in others} - {target.partition(".")[0]}
    of_others = parts_named(others, parts)
    parts = [part for part in parts if part not in of_others]
    needed = needed_by(parts_named([target], parts), parts)
    for part in needed:
        if isinstance(part.node, ast.ClassDef) and part.is_heading:
            part.node.body = [member.node for member in needed if member.owner is part.node] or [ast.Pass()]
    return "\n".join(ast.unparse(part.node) for part in needed if part.owner is None)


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
