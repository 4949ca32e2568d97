"""Proving a mend. Only a fresh process counts, and it is thrown away, since it sees hidden cases."""

from grader.course.bank.format import StoredCase
from grader.grading.check_runner import run_checks
from grader.grading.mends import Mend, runner_with
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict
from grader.mending.advice import edits_of, symptom_of
from grader.mending.child.requests import Rewrite
from grader.mending.client import Spent
from grader.sandbox.runner import Runner


def prove(
    runner: Runner, run: TaskRun, applied: list[Rewrite], rewrites: list[Rewrite]
) -> tuple[Mend | None, set[StoredCase]]:
    """The mend, or else any public cases that refute it."""
    if not rewrites:
        raise Spent
    with runner_with(runner, applied + rewrites) as fresh:
        for hidden in (False, True):
            checks = [CheckRun(each.check) for each in run.part(hidden=hidden)]
            run_checks(fresh, checks, run.task.limits.task_seconds, until_failure=True)
            if any(check.fatal_fault for check in checks):
                raise Spent  # another proof might cost a whole time limit again
            if any(check.status != "passed" or check.has_failed for check in checks):
                trials = (trial for check in checks for trial in check.trials() if not hidden)
                return None, {case for case, _, verdict in trials if verdict is not Verdict.RIGHT}
    return Mend(rewrites, edits_of(runner.files, rewrites, symptom_of(run.misses[0]))), set()
