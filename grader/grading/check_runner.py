"""Running a task's checks, within its limits and free of the effects of other tasks."""

from grader.grading.runs import CheckRun, Miss, TaskRun
from grader.grading.suite import CourseError, LoadedTask, Verdict
from grader.sandbox.channel import Budget
from grader.sandbox.child.messages import Outcome
from grader.sandbox.runner import Runner

# After a timeout, other checks get this share of the limit, so that a loop costs one limit and not many.
SHORT_SHARE = 1 / 20
MAX_TIMEOUTS_WITHOUT_A_PASS = 3


def time_limit(task: LoadedTask, *, after_timeout: bool) -> float:
    """For one case."""
    return task.limits.call_seconds * (SHORT_SHARE if after_timeout else 1)


def run_part(run: TaskRun, *, hidden: bool, until_failure: bool = False) -> None:
    """The public or the hidden checks. A task that is slow is postponed, so that it cannot starve others."""
    timed_out = {other.check.name for other in run.checks if other.timed_out}
    checks = [check for check in run.part(hidden=hidden) if check.check.name not in timed_out]
    if run.is_postponed or _is_hopeless(run.checks):
        return
    runner, seconds = run.runner, _first_allowance(run.task)
    may_loop = bool(timed_out) or (until_failure and any(other.timed_out for other in run.upstream))
    was_used = runner.cases_put > 0
    run_checks(runner, checks, seconds, after_timeout=may_loop, until_failure=until_failure)
    if seconds < run.task.limits.task_seconds and any(_is_too_slow(check) for check in checks):
        run.is_postponed = True
        run.checks = [CheckRun(check.check) for check in run.checks]
        return
    # Tasks share a process while they pass, so a failure counts only if a fresh one repeats it.
    # A crash may also be the machine's doing, such as a process killed for want of memory.
    has_crashed = any(check.fatal_fault and check.fatal_fault.kind == "crash" for check in checks)
    if (was_used or has_crashed) and not until_failure and not _failures_repeat(runner, checks):
        runner.restart()
        run_checks(runner, checks, seconds, after_timeout=may_loop)


def finish_postponed(run: TaskRun) -> None:
    with run.runner as runner:
        runner.restart()
        for hidden in (False, True):
            if not _is_hopeless(run.checks):
                run_checks(runner, run.part(hidden=hidden), run.task.limits.task_seconds)
    run.is_postponed = False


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


def guide_runs(runner: Runner, run: TaskRun) -> list[CheckRun]:
    """The public checks, with the calls that a pytest test makes in the place of that test."""
    public = run.part(hidden=False)
    code, guides = run.guided
    if run.task.guides and code != (runner.files, runner.stand_ins):
        guides = [CheckRun(guide) for guide in run.task.guides]
        run_checks(runner, guides, run.task.limits.task_seconds, after_timeout=run.timed_out)
        run.guided = (runner.files, runner.stand_ins), guides
    # A test may accept other answers than the solution's.
    passed = {each.check.name for each in public if each.status == "passed"}
    guides = [each for each in guides if each.status == "passed" or each.check.name not in passed]
    return [each for each in public if not each.check.test] + guides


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
