"""The first stage of grading: running every task of a submission as it was handed in."""

from collections.abc import Sequence
from dataclasses import replace

from grader.grading.causes import failed_tasks_called
from grader.grading.check_runner import run_part
from grader.grading.runs import CheckRun, Code, Runs, TaskRun, failed_upstream_of, upstream_of
from grader.grading.scope import Scope
from grader.grading.suite import LoadedTask
from grader.sandbox.messages import Loaded, Target
from grader.sandbox.plots import take_plots
from grader.sandbox.runner import Runner


def run_public(tasks: Sequence[LoadedTask], runner: Runner, loaded: Loaded, scope: Scope) -> Runs:
    """All public checks come first, since a process that has seen a hidden case is good for nothing else."""
    runs: dict[str, TaskRun] = {}
    as_handed_in = Code(runner)
    for task in tasks:
        target = loaded.targets.get(task.config.target, Target("written"))
        run = TaskRun(task, target, [CheckRun(check) for check in task.checks], as_handed_in)
        if run.is_attempted:
            run = _run_part(run, runs, scope, hidden=False)
            run = replace(run, plots=take_plots(runner) if scope.evidence else [])
            if _is_unwritten(run):
                run = replace(run, target=Target("stub", target.source))
        runs[task.id] = run
    for id, run in runs.items():
        if run.is_attempted and run.has_failed:
            failed = failed_upstream_of(run, runs) + _failed_methods(run, runs)
            runs[id] = replace(run, calls=failed_tasks_called(run, failed))
    return runs


def run_hidden(public: Runs, scope: Scope) -> Runs:
    if not scope.hidden:
        return public
    runs = dict(public)
    for id, run in public.items():
        if run.is_attempted and not (run.has_failed and _may_be_run_again(run, runs, scope)):
            runs[id] = _run_part(run, runs, scope, hidden=True)
    # A `fit`, or a method that it calls, may have failed only now.
    for id, run in runs.items():
        if run.is_attempted and run.has_failed:
            seen = [each.task.id for each in _failed_methods(run, public)] if public[id].has_failed else []
            methods = [each for each in _failed_methods(run, runs) if each.task.id not in seen]
            runs[id] = replace(run, calls=run.calls | failed_tasks_called(run, methods))
    return runs


def _failed_methods(run: TaskRun, runs: Runs) -> list[TaskRun]:
    """Of the model that this task makes."""
    return [other for other in runs.values() if run.task.id in other.task.config.needs and other.has_failed]


def _run_part(run: TaskRun, runs: Runs, scope: Scope, *, hidden: bool) -> TaskRun:
    """A task that is going to be run again stops at its first failure."""
    stops_early = _may_be_run_again(run, runs, scope)
    may_loop = stops_early and any(other.timed_out for other in upstream_of(run, runs))
    return run_part(run, hidden=hidden, until_failure=stops_early, may_loop=may_loop)


def _may_be_run_again(run: TaskRun, runs: Runs, scope: Scope) -> bool:
    return scope.has_stand_ins(run.task.course) and bool(failed_upstream_of(run, runs) or run.calls)


def _is_unwritten(run: TaskRun) -> bool:
    """Whether every case raised NotImplementedError in the task's own function, as in a template's gap."""
    faults = [outcome.fault for check in run.checks for outcome in check.outcomes]
    return bool(faults) and all(
        fault
        and fault.type == "NotImplementedError"
        and [frame.function for frame in fault.frames[-1:]] == [run.task.config.function]
        for fault in faults
    )
