"""The second stage of grading: each failed task is run again with the failed tasks it builds on put right."""

from collections.abc import Callable
from dataclasses import replace

from grader.grading.causes import causes_of, failed_tasks_called, run_again, with_record_of_causes
from grader.grading.check_runner import finish_postponed, with_guides
from grader.grading.mends import Mend
from grader.grading.runs import Code, Runs, TaskRun, failed_upstream_of, upstream_of
from grader.grading.scope import Scope

FindMend = Callable[[TaskRun], Mend | None]


def put_helpers_right(first: Runs, scope: Scope, find_mend: FindMend) -> Runs:
    """In course order, since the mend of one task may serve those that build on it."""
    runs = dict(first)
    for id, run in first.items():
        if not run.is_attempted:
            continue
        if scope.has_stand_ins(run.task.course):
            runs |= _with_stand_ins(run, first, runs)
            run = runs[id]
        else:
            run = _in_a_kit(run, runs, scope)
        run = with_guides(run)
        may_be_mended = not (run.blocked_by or run.possible_causes or run.knows_secret)
        if scope.mending and run.has_failed and may_be_mended:
            run = replace(run, mend=find_mend(run))
        runs[id] = run
    runs = {id: finish_postponed(run) if run.is_postponed else run for id, run in runs.items()}
    # A slow task is replaced as a failed one is, and may since have passed.
    return {
        id: replace(run, replaced=[other for other in run.replaced if runs[other].has_failed])
        for id, run in runs.items()
    }


def _with_stand_ins(run: TaskRun, first: Runs, runs: Runs) -> Runs:
    """The runs that change: its own, and that of a helper which turns out to have misled it."""
    from grader.grading.reruns import Rerun, with_misleading_helper_replaced  # only with solutions

    if not (_needs_rerun(run, first) or _needs_rerun(run, runs)):
        return with_misleading_helper_replaced(run, runs)
    again = Rerun(run, runs).with_causes_put_right()
    if run.has_failed or run.is_postponed or again.has_failed or again.is_postponed:
        return {run.task.id: again}
    return {}  # it passes both ways, so nothing was carried


def _needs_rerun(run: TaskRun, runs: Runs) -> bool:
    if run.has_failed or run.is_postponed:
        return bool(run.calls or failed_upstream_of(run, runs))
    # A test may work out what it expects with another task, and two placeholders can agree with each other.
    names = {name for each in run.checks if each.check.test for name in each.check.test.names}
    tested_with = [other for other in upstream_of(run, runs) if other.task.config.function in names]
    return any(other.has_failed or failed_upstream_of(other, runs) for other in tested_with)


def _in_a_kit(run: TaskRun, runs: Runs, scope: Scope) -> TaskRun:
    """With no solutions, only mends can show that a task has a fault of its own."""
    if not run.has_failed:
        return run
    if scope.mending:
        run = _with_causes_mended(run, runs)
    upstream = upstream_of(run, runs)
    unwritten = {other.task.config.function: other.task.id for other in upstream if not other.is_attempted}
    faults = [miss.outcome.fault for miss in run.misses]
    waits = all(fault and fault.frames and fault.frames[-1].function in unwritten for fault in faults)
    if faults and waits and not run.replaced:
        return replace(run, waits_for_unwritten=True, blocked_by=list(unwritten.values()))
    return replace(run, possible_causes=[other.task.id for other in upstream if other.task.id in run.calls])


def _with_causes_mended(run: TaskRun, runs: Runs) -> TaskRun:
    """The run stays as it is unless it fails even so, and calls no other failed task."""
    run.runner.restart()
    causes = causes_of(run, runs)
    called = [cause for cause in causes if cause.task.id in run.calls]
    mends = [cause.mend for cause in called if cause.mend]
    if not called or len(mends) < len(called):
        return run
    attempt = run_again(run, Code(run.runner, mends))
    with attempt.runner:
        calls = failed_tasks_called(attempt, [cause for cause in causes if cause not in called])
    if attempt.has_failed and not calls:
        return replace(with_record_of_causes(attempt, run, runs), calls=frozenset())
    return run
