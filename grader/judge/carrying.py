"""Charging a mistake once: a task is not marked down for the failures of those that it builds on."""

import functools

from grader.course.slicing import extract
from grader.judge.asking import run_checks
from grader.judge.examiner import Examiner, JudgeFailed, Verdict
from grader.judge.runs import CheckRun, TaskRun
from grader.probing.messages import Graft
from grader.sandbox.runner import Runner


def carry_forward(examiner: Examiner, runner: Runner, runs: dict[str, TaskRun]) -> None:
    """In course order, so that a task which only another's mistake had failed is not replaced itself."""
    failed_as_handed_in = {id for id, run in runs.items() if run.has_failed}
    for id, run in runs.items():
        if not run.is_attempted or not run.has_failed:
            continue
        needed = {name for other in (*run.upstream, run) for name in other.task.needs if name in runs}
        causes = run.failed_upstream
        has_faulty_model = bool(needed & failed_as_handed_in)
        if has_faulty_model:
            for check in (check for name in needed for check in runs[name].checks):
                run.excused_changes.update(key for outcome in check.outcomes for key in outcome.changed)
            for check in run.unpassed:
                _judge_on_own_model(examiner, id, check)
                if check.status == "passed":
                    check.carried_from = causes or sorted(needed)
        replaceable = [cause for cause in causes if cause not in needed]
        if replaceable and run.has_failed and all(runs[name].is_attempted for name in needed):
            run.grafted = replaceable
            # A student's code may count on the types that their own helper returns, which are their choice.
            for other_types in (False, True):
                graft = _graft(examiner, tuple(replaceable), other_types)
                is_worth_another = _rerun_sealed(
                    examiner, runner, run, graft, has_faulty_model=has_faulty_model
                )
                if not is_worth_another:
                    break


def _judge_on_own_model(examiner: Examiner, task: str, run: CheckRun) -> None:
    try:
        run.verdicts = [
            examiner.on_own_model(task, run.check, case, outcome) if verdict is Verdict.WRONG else verdict
            for case, outcome, verdict in run.trials()
        ]
    except JudgeFailed as error:
        run.error = str(error)


def _rerun_sealed(
    examiner: Examiner, runner: Runner, run: TaskRun, graft: Graft, *, has_faulty_model: bool
) -> bool:
    """The process holds parts of the solution, so nothing but pass or fail may leave this function.

    Returns whether a check still fails, and another try would be quick.
    """
    changing = run.changing
    originals = [check for check in run.checks if check in run.unpassed or check in changing]
    reruns = [CheckRun(check.check) for check in originals]
    runner.restart(graft)
    try:
        run_checks(examiner, runner, run.task.id, reruns, is_suspect=False)
    finally:
        runner.restart()
    for original, rerun in zip(originals, reruns, strict=True):
        if has_faulty_model and rerun.status == "failed":
            _judge_on_own_model(examiner, run.task.id, rerun)
        if original.status != "passed" and rerun.status == "passed":
            original.carried_from = run.grafted
        elif original.status != "passed" and rerun.error:
            original.error = "A judge raised an exception in the sealed rerun."
    if any(not outcome.fault for rerun in reruns for outcome in rerun.outcomes):
        run.keeps_arguments_when_sealed |= not any(rerun.changes(run.excused_changes) for rerun in reruns)
    return bool(run.unpassed) and not any(rerun.timed_out for rerun in reruns)


@functools.cache
def _graft(examiner: Examiner, tasks: tuple[str, ...], other_types: bool) -> Graft:
    targets = [examiner.assignment.task(id).target for id in tasks]
    return Graft(extract(examiner.course.solution(examiner.assignment), targets), targets, other_types)
