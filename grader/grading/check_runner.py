"""Running a task's checks, within its limits and free of the effects of other tasks."""

from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import CourseError, LoadedTask, Verdict
from grader.sandbox.channel import Budget
from grader.sandbox.child.messages import Outcome
from grader.sandbox.runner import Runner

# After a timeout, other checks get this share of the limit, so that a loop costs one limit and not many.
SHORT_SHARE = 1 / 20
MAX_TIMEOUTS_WITHOUT_A_PASS = 3


def time_limit(task: LoadedTask, *, is_suspect: bool) -> float:
    """For one case."""
    return task.limits.call_seconds * (SHORT_SHARE if is_suspect else 1)


def run_task(runner: Runner, run: TaskRun, *, hidden: bool) -> None:
    """Tasks share a process while they pass. A failure counts only if a fresh process repeats it."""
    task = run.task
    timed_out = {other.check.name for other in run.checks if other.timed_out}
    checks = [
        check for check in run.part(hidden=hidden) if check.check.cases and check.check.name not in timed_out
    ]
    if _is_hopeless(run.checks):
        return
    is_suspect = bool(timed_out) or any(other.timed_out for other in run.upstream)
    was_used = runner.cases_put > 0
    run_checks(runner, task, checks, is_suspect=is_suspect)
    # A crash may also be the machine's doing, such as a process killed for want of memory.
    has_crashed = any(check.fatal_fault and check.fatal_fault.kind == "crash" for check in checks)
    if (was_used or has_crashed) and not _failures_repeat(runner, task, checks):
        runner.restart()
        run_checks(runner, task, checks, is_suspect=is_suspect)


def run_checks(runner: Runner, task: LoadedTask, checks: list[CheckRun], *, is_suspect: bool) -> None:
    budget = Budget(task.limits.task_seconds)
    for run in checks:
        run.outcomes, run.verdicts, run.error = [], [], None
    for run in checks:
        seconds = time_limit(task, is_suspect=is_suspect)
        cases = [case.arguments for case in run.check.cases]
        run.outcomes = runner.ask(run.check.call, cases, seconds, budget)
        try:
            pairs = zip(run.check.cases, run.outcomes, strict=False)
            run.verdicts = [run.check.verdict(case, outcome) for case, outcome in pairs]
        except CourseError as error:
            run.error = str(error)
        if run.fatal_fault:
            is_suspect = is_suspect or run.timed_out
            if budget.seconds < 0 or budget.reply_bytes < 0 or _is_hopeless(checks):
                return


def _is_hopeless(checks: list[CheckRun]) -> bool:
    if sum(run.timed_out for run in checks) < MAX_TIMEOUTS_WITHOUT_A_PASS:
        return False
    return not any(run.status == "passed" and not run.check.weak for run in checks)


def _failures_repeat(runner: Runner, task: LoadedTask, checks: list[CheckRun]) -> bool:
    failed = [run for run in checks if Verdict.WRONG in run.verdicts]
    if not failed:
        return True
    runner.restart()
    budget = Budget(task.limits.task_seconds)
    for run in failed:
        miss = run.first_miss()
        assert miss
        _, case, outcome = miss
        seconds = time_limit(task, is_suspect=run.timed_out)
        (again,) = runner.ask(run.check.call, [case.arguments], seconds, budget)
        if outcome.fault and outcome.fault.type == "TaskTimeout":
            return True  # no single case can repeat that
        if not _is_same(outcome, again):
            return False
        if again.fault and again.fault.is_fatal:
            break
    return True


def _is_same(first: Outcome, second: Outcome) -> bool:
    return first.answer == second.answer and (first.fault and first.fault.type) == (
        second.fault and second.fault.type
    )
