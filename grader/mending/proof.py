"""Proving a mend. Only a fresh process counts, and it is thrown away, since it sees hidden cases."""

from grader.course.bank.format import StoredCase
from grader.grading.check_runner import run_checks
from grader.grading.mends import Mend, runner_with
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict, read_answer
from grader.mending.advice import edits_of, symptom_of, texts_before
from grader.mending.child.requests import Rewrite
from grader.mending.client import Spent
from grader.mending.slips import is_slip
from grader.sandbox.runner import Runner

_CASES_FOR_A_PART = 16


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
    return _mend(runner, run, rewrites, frozenset()), set()


def prove_in_part(
    runner: Runner, run: TaskRun, applied: list[Rewrite], rewrites: list[Rewrite]
) -> Mend | None:
    """If it mends most of the failed checks of values, by weight, and breaks no check."""
    pairs = [(old, CheckRun(old.check)) for hidden in (False, True) for old in run.part(hidden=hidden)]
    with runner_with(runner, applied + rewrites) as fresh:
        run_checks(fresh, [new for _, new in pairs], run.task.limits.task_seconds)
    failed = {new.check for _, new in pairs if new.status != "passed" or new.has_failed}
    were_wrong = [old.check for old, _ in pairs if old.status != "passed" or old.has_failed]
    of_values = [check for check in were_wrong if not check.weak]
    # A check counts only if its hidden half agrees.
    mended = [check for check in of_values if all(other.name != check.name for other in failed)]
    is_most = 2 * sum(check.weight for check in mended) > sum(check.weight for check in of_values)
    is_telling = sum(len(check.cases) for check in mended) >= _CASES_FOR_A_PART
    if len(rewrites) != 1 or not (is_most and is_telling and failed.issubset(were_wrong)):
        return None
    return _mend(runner, run, rewrites, frozenset(check.id for check in failed))


def _mend(runner: Runner, run: TaskRun, rewrites: list[Rewrite], still_failed: frozenset[str]) -> Mend:
    before = next(texts_before(runner.files, rewrites))
    is_small = len(rewrites) == 1 and is_slip(before, rewrites[0].text, gave_one_answer=_gave_one_answer(run))
    is_small &= not run.task.stored.is_variable  # its one value is too little to rest a mark on
    return Mend(rewrites, edits_of(runner.files, rewrites, symptom_of(run.misses[0])), is_small, still_failed)


def _gave_one_answer(run: TaskRun) -> bool:
    answers = {outcome.answer for check in run.part(hidden=False) for outcome in check.outcomes}
    return len(answers) == 1 and answers != {b""} and read_answer(answers.pop()) is not None
