"""Charging a mistake once: a task is not marked down for the failures of those that it builds on."""

import functools
from typing import NamedTuple, get_args

from grader.course.bank.format import StoredCase
from grader.course.config import TaskConfig
from grader.course.definitions import extract
from grader.grading.check_runner import run_checks
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import CourseError, LoadedTask, Verdict
from grader.sandbox.child.messages import Graft, Outcome, Types
from grader.sandbox.runner import Runner


class _Model(NamedTuple):
    """What is known of the tasks that make a method's model."""

    has_failed: bool
    has_wrong_values: bool  # not so if, say, `fit` only fails to return self


def carry_forward(runner: Runner, runs: dict[str, TaskRun]) -> None:
    """In course order, so that a task which only another's mistake had failed is not replaced itself."""
    failed_as_handed_in = {id for id, run in runs.items() if run.has_failed}
    wrong_as_handed_in = {id for id, run in runs.items() if run.has_wrong_values}
    for run in runs.values():
        if not run.is_attempted or not run.has_failed:
            continue
        needed = {name for other in (*run.upstream, run) for name in other.task.config.needs if name in runs}
        model = _Model(bool(needed & failed_as_handed_in), bool(needed & wrong_as_handed_in))
        causes = run.failed_upstream
        for check in (check for name in needed for check in runs[name].checks):
            run.excused_changes.update(key for outcome in check.outcomes for key in outcome.changed)
        for check in run.unpassed:
            _allow_for_model(run.task.config, check, model)
            if check.status == "passed":
                check.carried_from = (
                    [cause for cause in causes if cause in needed] or causes or sorted(needed)
                )
        replaceable = [cause for cause in causes if cause not in needed]
        run_into = [id for id, other in runs.items() if _raises_in_own_method(run, other)]
        if (replaceable or run_into) and run.has_failed and all(runs[name].is_attempted for name in needed):
            run.grafted = replaceable + run_into
            _rerun_in_each_type(runner, run, model)
            if run_into and not causes and not run.has_failed:  # the model was right, so it excuses nothing
                failed_as_handed_in.discard(run.task.id)
                wrong_as_handed_in.discard(run.task.id)


def _raises_in_own_method(run: TaskRun, other: TaskRun) -> bool:
    """As when `fit` calls a faulty `predict` to log its accuracy. No such method helps to make the model."""
    if run.task.id not in other.task.config.needs or not other.has_failed:
        return False
    public = run.part(hidden=False)  # the report says what was replaced
    faults = (outcome.fault for check in public for outcome in check.outcomes if outcome.fault)
    return any(frame.function == other.task.config.function for fault in faults for frame in fault.frames)


def _rerun_in_each_type(runner: Runner, run: TaskRun, model: _Model) -> None:
    """A student's code may count on the types that their own helper returns, which are their choice."""
    has_raised = False
    for types in get_args(Types):
        if types == "numpy" and not has_raised:
            return
        with runner.sealed(_graft(run.task, tuple(run.grafted), types)) as sealed:
            faults = _rerun(sealed, run, model)
        if not run.unpassed or "timeout" in faults:
            return
        has_raised |= "exception" in faults


def _allow_for_model(task: TaskConfig, run: CheckRun, model: _Model) -> None:
    if not model.has_failed:
        return

    def reconsidered(case: StoredCase, outcome: Outcome) -> Verdict:
        verdict = run.check.on_own_model(case, outcome)
        arose_elsewhere = outcome.fault and all(
            frame.function != task.function for frame in outcome.fault.frames
        )
        is_excused = model.has_wrong_values or arose_elsewhere
        return Verdict.WRONG if verdict is Verdict.UNTESTABLE and not is_excused else verdict

    try:
        run.verdicts = [
            reconsidered(c, o) if verdict is Verdict.WRONG else verdict for c, o, verdict in run.trials()
        ]
    except CourseError as error:
        run.error = str(error)


def _rerun(sealed: Runner, run: TaskRun, model: _Model) -> set[str]:
    """The process holds parts of the solution, so nothing but pass or fail may leave this function.

    Returns the kinds of fault that it met, which only decide whether to try again.
    """
    wanted = {*run.unpassed, *run.changing}
    originals = [check for check in run.checks if check in wanted]
    reruns = [CheckRun(check.check) for check in originals]
    run_checks(sealed, run.task, reruns, is_suspect=False)
    for original, rerun in zip(originals, reruns, strict=True):
        _allow_for_model(run.task.config, rerun, model)
        if original.status != "passed" and rerun.status == "passed":
            original.carried_from = run.grafted
        elif original.status != "passed" and rerun.error:
            original.error = "A judge raised an exception in the sealed rerun."
    if any(not outcome.fault for rerun in reruns for outcome in rerun.outcomes):
        run.keeps_arguments_when_sealed |= not any(rerun.changes(run.excused_changes) for rerun in reruns)
    return {outcome.fault.kind for rerun in reruns for outcome in rerun.outcomes if outcome.fault}


@functools.cache
def _graft(task: LoadedTask, tasks: tuple[str, ...], types: Types) -> Graft:
    targets = [task.assignment.task(id).target for id in tasks]
    return Graft(extract(task.course.solution(task.assignment), targets), targets, types)
