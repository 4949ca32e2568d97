"""The failed tasks that may have caused another's failure, and which of them did."""

from dataclasses import replace

from grader.grading.check_runner import ask_again, is_same, run_part, unrun
from grader.grading.runs import CheckRun, Code, Runs, TaskRun, upstream_of
from grader.sandbox.messages import Fault

# A whole rerun costs a process and every case. This many failing cases show first whether it would help.
MAX_TRIED_CASES = 6


def causes_of(run: TaskRun, runs: Runs) -> list[TaskRun]:
    upstream = upstream_of(run, runs)
    failed = [other for other in upstream if _counts_as_failed(other, runs)]
    # A `fit` may call one of its model's own methods, and then that method is replaced too.
    methods = [runs[id] for id in runs if id in run.calls and runs[id] not in upstream]
    return failed + methods


def _counts_as_failed(run: TaskRun, runs: Runs) -> bool:
    """So does a `fit` that passes only with one of its model's methods replaced."""
    upstream = {other.task.id for other in upstream_of(run, runs)}
    return run.has_failed or run.is_postponed or not upstream.issuperset(run.replaced)


def failed_tasks_called(run: TaskRun, failed: list[TaskRun]) -> frozenset[str]:
    """Which of these tasks its failing cases call."""
    if not failed:
        return frozenset()
    called = set()
    for miss in run.misses[:MAX_TRIED_CASES]:
        fault, targets = miss.outcome.fault, []
        if not miss.is_fatal:
            targets = ask_again(run.runner, miss, [other.task.config.target for other in failed]).called
        for task in (other.task.config for other in failed):
            if task.target in targets or (fault and _involves(fault, task.function)):
                called.add(task.id)
    return frozenset(called)


def _involves(fault: Fault, function: str) -> bool:
    """For a call that cannot be watched: it never ends, or the function is not there."""
    if fault.is_fatal:
        return any(frame.function == function for frame in fault.frames)
    return fault.type in ("NameError", "AttributeError") and f"'{function}'" in fault.message


def run_again(run: TaskRun, code: Code) -> TaskRun:
    attempt = replace(run, checks=unrun(run), code=code, is_postponed=False)
    with code.runner:
        return run_part(run_part(attempt, hidden=False), hidden=True)


def with_record_of_causes(rerun: TaskRun, run: TaskRun, runs: Runs) -> TaskRun:
    """The rerun, with those causes of the first run's failure that made a difference."""
    causes = causes_of(run, runs)
    used = _causes_that_mattered(causes, rerun, run, runs)
    if used:
        note_carried(run, rerun)
    knows_secret = _may_know_a_secret(rerun, causes)
    return replace(rerun, replaced=[cause.task.id for cause in used], knows_secret=knows_secret)


def _causes_that_mattered(causes: list[TaskRun], rerun: TaskRun, run: TaskRun, runs: Runs) -> list[TaskRun]:
    called = _stand_ins_called(rerun)
    ids = set(run.calls)
    for other in upstream_of(run, runs) + causes:
        if other.task.config.target in called:
            ids.update([other.task.id, *other.replaced])
    used = [cause for cause in causes if cause.task.id in ids]
    pairs = list(zip(run.checks, rerun.checks, strict=True))
    if not used and any(old.status != "not_run" and old.has_failed != new.has_failed for old, new in pairs):
        return causes
    if all(cause.task.stored.is_variable for cause in used) and _is_unchanged(pairs):
        return []  # a variable is replaced whether or not anything reads it
    return used


def _may_know_a_secret(rerun: TaskRun, causes: list[TaskRun]) -> bool:
    """Whether the student's code could read the solution's, or was given a hidden answer."""
    if rerun.runner.stand_ins and rerun.runner.stand_ins.sources:
        return True
    called = _stand_ins_called(rerun)
    for cause in causes:
        # A stand-in that was never called has told nothing. A variable's value is there from the start.
        has_told = cause.mend or cause.task.stored.is_variable or cause.task.config.target in called
        if has_told and cause.task.has_secret_value:
            return True
    return False


def _stand_ins_called(run: TaskRun) -> set[str]:
    return {name for check in run.checks for outcome in check.outcomes for name in outcome.called}


def note_carried(before: TaskRun, after: TaskRun) -> None:
    for old, new in zip(before.checks, after.checks, strict=True):
        new.is_carried = new.status == "passed" and old.status != "passed"


def _is_unchanged(pairs: list[tuple[CheckRun, CheckRun]]) -> bool:
    return all(is_same(*both) for old, new in pairs for both in zip(old.outcomes, new.outcomes, strict=False))
