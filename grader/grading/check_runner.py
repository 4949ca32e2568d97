"""Running a task's checks, within its limits and free of the effects of other tasks."""

from dataclasses import replace

from grader.grading.runs import CheckRun, Miss, TaskRun
from grader.grading.suite import CourseError, LoadedTask, Verdict
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.messages import Outcome
from grader.sandbox.runner import Runner

# After a timeout, other checks get this share of the limit, so that a loop costs one limit and not many.
SHORT_SHARE = 1 / 20
MAX_TIMEOUTS_WITHOUT_A_PASS = 3


def time_limit(task: LoadedTask, *, after_timeout: bool) -> float:
    """For one case."""
    return task.limits.call_seconds * (SHORT_SHARE if after_timeout else 1)


def run_part(run: TaskRun, *, hidden: bool, until_failure: bool = False, may_loop: bool = False) -> TaskRun:
    """The public or the hidden checks. A task that is slow is postponed, so that it cannot starve others."""
    if run.is_postponed or _is_hopeless(run.checks):
        return run
    timed_out = {other.check.name for other in run.checks if other.timed_out}
    fresh = {old: CheckRun(old.check) for old in run.part(hidden=hidden) if old.check.name not in timed_out}
    checks, runner, seconds = list(fresh.values()), run.runner, _first_allowance(run.task)
    may_loop = may_loop or bool(timed_out)
    was_used = runner.cases_put > 0
    run_checks(runner, checks, seconds, after_timeout=may_loop, until_failure=until_failure)
    if seconds < run.task.limits.task_seconds and any(_is_too_slow(check) for check in checks):
        return replace(run, checks=unrun(run), is_postponed=True)
    # Tasks share a process while they pass, so a failure counts only if a fresh one repeats it.
    # A crash may also be the machine's doing, such as a process killed for want of memory.
    has_crashed = any(check.fatal_fault and check.fatal_fault.kind == "crash" for check in checks)
    if (was_used or has_crashed) and not until_failure and not _failures_repeat(runner, checks):
        runner.restart()
        run_checks(runner, checks, seconds, after_timeout=may_loop)
    return replace(run, checks=[fresh.get(old, old) for old in run.checks])


def unrun(run: TaskRun) -> list[CheckRun]:
    return [CheckRun(each.check) for each in run.checks]


def finish_postponed(run: TaskRun) -> TaskRun:
    run = replace(run, checks=unrun(run), is_postponed=False)
    with run.runner as runner:
        runner.restart()
        for hidden in (False, True):
            if not _is_hopeless(run.checks):
                run_checks(runner, run.part(hidden=hidden), run.task.limits.task_seconds)
    return with_guides(run)


def _first_allowance(task: LoadedTask) -> float:
    """Every task can have this much before the assignment's limit is near."""
    share = task.limits.assignment_seconds / (4 * len(task.assignment.tasks))
    return min(max(share, 1.5 * task.limits.call_seconds), task.limits.task_seconds)


def _is_too_slow(run: CheckRun) -> bool:
    return bool(run.fatal_fault and run.fatal_fault.type == "TaskTimeout")


def run_checks(
    runner: Runner,
    checks: list[CheckRun],
    seconds: float,
    *,
    after_timeout: bool = False,
    until_failure: bool = False,
) -> None:
    """`seconds` is for all of them together."""
    budget = Budget(seconds)
    for run in checks:
        run.record([], [])
    for run in checks:
        check = run.check
        limit = time_limit(check.task, after_timeout=after_timeout)
        cases = [case.arguments for case in check.cases]
        outcomes: list[Outcome] = []
        try:
            outcomes = check.put(runner, cases, limit, budget)
            run.record(outcomes, list(map(check.verdict, check.cases, outcomes)))
        except CourseError as error:
            run.record(outcomes, [], str(error))
        if until_failure and run.has_failed:
            return
        if run.fatal_fault:
            after_timeout = after_timeout or run.timed_out
            if budget.seconds < 0 or budget.reply_bytes < 0 or _is_hopeless(checks):
                return


def ask_again(runner: Runner, miss: Miss, watched: list[str] | None = None) -> Outcome:
    check, fault = miss.check, miss.outcome.fault
    seconds = time_limit(check.task, after_timeout=bool(fault and fault.kind == "timeout"))
    budget = Budget(check.task.limits.task_seconds)
    (outcome,) = check.put(runner, [miss.case.arguments], seconds, budget, watched or ())
    return outcome


def apart(run: TaskRun) -> Runner:
    """For further questions that a mark rests on. Time that was spent elsewhere cannot cut them short."""
    return run.runner.with_clock(Clock(run.task.limits.assignment_seconds))


def with_guides(run: TaskRun) -> TaskRun:
    """A pytest test only passes or fails. Its calls show what the code answers."""
    if not (run.has_failed and run.task.guides):
        return run
    guides = sorted(map(CheckRun, run.task.guides), key=lambda guide: guide.check.hidden)
    with apart(run) as runner:
        run_checks(runner, guides, run.task.limits.task_seconds, after_timeout=run.timed_out)
    return replace(run, guides=guides)


def is_same(first: Outcome, second: Outcome) -> bool:
    return first.answer == second.answer and (first.fault and first.fault.type) == (
        second.fault and second.fault.type
    )


def _is_hopeless(checks: list[CheckRun]) -> bool:
    if sum(run.timed_out for run in checks) < MAX_TIMEOUTS_WITHOUT_A_PASS:
        return False
    return not any(run.status == "passed" and not run.check.weak for run in checks)


def _failures_repeat(runner: Runner, checks: list[CheckRun]) -> bool:
    failed = [run for run in checks if Verdict.WRONG in run.verdicts]
    if failed:
        runner.restart()
    for run in failed:
        miss = run.first_miss()
        assert miss
        if _is_too_slow(run):
            return True  # no single case can repeat that
        again = ask_again(runner, miss)
        if not is_same(miss.outcome, again):
            return False
        if again.fault and again.fault.is_fatal:
            break
    return True
