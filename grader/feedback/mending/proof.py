"""Proving a mend. Only a fresh process counts, and it is thrown away, since it sees hidden cases."""

from grader.course.bank.format import StoredCase
from grader.feedback.mending.advice import edits_of, texts_before
from grader.feedback.mending.bench import Spent
from grader.feedback.mending.slips import is_slip
from grader.grading.check_runner import run_checks
from grader.grading.mends import Mend, runner_with
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict, read_answer
from grader.sandbox.child.mending.requests import Rewrite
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
    before = next(texts_before(runner.files, rewrites))
    is_small = len(rewrites) == 1 and is_slip(before, rewrites[0].text, gave_one_answer=_gave_one_answer(run))
    return Mend(rewrites, edits_of(runner.files, rewrites), is_small), set()


def _gave_one_answer(run: TaskRun) -> bool:
    answers = {outcome.answer for check in run.part(hidden=False) for outcome in check.outcomes}
    return len(answers) == 1 and answers != {b""} and read_answer(answers.pop()) is not None
