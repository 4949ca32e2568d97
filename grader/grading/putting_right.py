"""The second stage of grading: each failed task is run again with the failed tasks it builds on put right."""

from collections.abc import Callable
from dataclasses import replace

from grader.grading.check_runner import finish_postponed, with_guides
from grader.grading.mends import Mend
from grader.grading.reruns import Rerun, with_misleading_helper_replaced
from grader.grading.runs import Runs, TaskRun, failed_upstream_of, upstream_of
from grader.grading.scope import Scope

FindMend = Callable[[TaskRun], Mend | None]


def put_helpers_right(first: Runs, scope: Scope, find_mend: FindMend) -> Runs:
    """In course order, since the mend of one task may serve those that build on it."""
    runs = dict(first)
    for id, run in first.items():
        if not run.is_attempted:
            continue
        if not scope.has_stand_ins(run.task.course):
            run = _in_a_kit(run, runs, scope)
        elif _needs_rerun(run, first) or _needs_rerun(run, runs):
            again = Rerun(run, runs).with_causes_put_right()
            if run.has_failed or run.is_postponed or again.has_failed or again.is_postponed:
                run = again  # otherwise it passes both ways, and nothing was carried
        elif found := with_misleading_helper_replaced(run, runs):
            run, helper = found
            runs[helper.task.id] = replace(helper, misleads=[*helper.misleads, id])
        if run.has_failed and run.task.guides:
            run = with_guides(run)
        if (
            scope.mending
            and run.has_failed
            and not (run.blocked_by or run.possible_causes or run.knows_secret)
        ):
            run = replace(run, mend=find_mend(run))
        runs[id] = run
    runs = {id: finish_postponed(run) if run.is_postponed else run for id, run in runs.items()}
    # A slow task is replaced as a failed one is, and may since have passed.
    return {
        id: replace(run, replaced=[other for other in run.replaced if runs[other].has_failed])
        for id, run in runs.items()
    }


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
        run = Rerun(run, runs).with_causes_mended()
    upstream = upstream_of(run, runs)
    unwritten = {other.task.config.function: other.task.id for other in upstream if not other.is_attempted}
    faults = [miss.outcome.fault for miss in run.misses]
    waits = all(fault and fault.frames and fault.frames[-1].function in unwritten for fault in faults)
    if faults and waits and not run.replaced:
        return replace(run, waits_for_unwritten=True, blocked_by=list(unwritten.values()))
    return replace(run, possible_causes=[other.task.id for other in upstream if other.task.id in run.calls])
