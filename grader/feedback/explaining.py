"""Filling in why a task failed."""

from grader.bank.model import UNCHANGED, StoredCase, StoredCheck
from grader.feedback.diagnosis import diagnose, observe
from grader.feedback.evidence import change_of, failure_of
from grader.feedback.reduction import Reduction
from grader.feedback.trials import Diagnosis, trials_of
from grader.files import digest
from grader.judge.examiner import Examiner, Verdict
from grader.judge.runs import CheckRun, TaskRun
from grader.probing.messages import Outcome
from grader.result import Failure, TaskResult
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner

_STATE_KEPT = Diagnosis(
    "general.state_kept",
    "A case that fails after other calls passes when it is run first, so something is kept from one call to "
    "the next. Look for a global, a class attribute or a list as a default argument.",
)


def explain(examiner: Examiner, runner: Runner, run: TaskRun, result: TaskResult) -> None:
    """All that a student sees comes from public cases, and from processes that saw no others."""
    task = run.task.id
    failed = [check for check in run.unpassed if check.first_miss()]
    public = sorted((check for check in failed if not check.check.hidden), key=_size_of_miss)
    diagnosis = None
    if public and result.status == "failed":
        trials = trials_of(examiner, run)
        is_judged_as_handed_in = not any(check.carried_from for check in run.checks)
        if is_judged_as_handed_in and not result.may_depend_on:
            diagnosis = diagnose(examiner, task, trials)
        if not diagnosis and not run.failed_upstream:
            if _passes_alone(examiner, runner, task, public[0]):
                diagnosis = _STATE_KEPT
            else:
                result.observations = observe(trials)
        result.fingerprint = digest(f"{t.check.name}/{t.index}" for t in trials if not t.is_right)[:12]
    if run.grafted and failed and result.status == "failed":
        names = ", ".join(f"`{id}`" for id in run.grafted)
        result.observations.append(
            f"It also fails with a working {names} in place of yours, so it needs a look too."
        )

    can_reduce = not examiner.course.is_kit and not run.failed_upstream and diagnosis is not _STATE_KEPT
    failures: dict[str, Failure] = {}
    reduced: dict[str | None, Failure] = {}
    for check in [*public, *(check for check in failed if check.check.hidden)]:
        miss = check.first_miss()
        assert miss
        if not can_reduce or check.check.hidden:
            failures[check.check.id] = failure_of(examiner, task, check.check, *miss)
        elif diagnosis and not check.check.is_law and check.check.probe in reduced:
            failures[check.check.id] = reduced[check.check.probe]  # one mistake needs one example
        else:
            smallest = _reduce(examiner, runner, task, check.check, *miss)
            failures[check.check.id] = failure_of(examiner, task, check.check, *smallest)
            if not check.check.is_law:
                reduced[check.check.probe] = failures[check.check.id]

    for hidden, id in ((False, UNCHANGED), (True, f"{UNCHANGED}.hidden")):
        changes = [
            (c.check, *c.changes(run.excused_changes)[0]) for c in run.changing if c.check.hidden == hidden
        ]
        if changes:
            failures[id] = change_of(
                examiner, task, *min(changes, key=lambda change: len(change[1].arguments))
            )
    if UNCHANGED in failures and not diagnosis and not failed and not result.may_depend_on:
        advice = "Your values are right. Work on a copy: `*=`, `/=` and `.sort()` act in place."
        diagnosis = Diagnosis("general.changes_arguments", f"{failures[UNCHANGED].message} {advice}")

    for check_result in result.checks:
        check_result.failure = failures.get(check_result.id)
    if diagnosis:
        result.mistake, result.diagnosis = diagnosis


def _size_of_miss(check: CheckRun) -> int:
    miss = check.first_miss()
    assert miss
    return len(miss[0].arguments)


def _passes_alone(examiner: Examiner, runner: Runner, task: str, check: CheckRun) -> bool:
    miss = check.first_miss()
    if miss is None or (miss[1].fault and miss[1].fault.is_fatal) or runner.uses_chance:
        return False
    runner.restart()
    seconds = examiner.course.config.limits.call_seconds
    (outcome,) = runner.ask(examiner.probe(task, check.check), [miss[0].arguments], seconds, Budget(seconds))
    return examiner.verdict(task, check.check, miss[0], outcome) is Verdict.RIGHT


def _reduce(
    examiner: Examiner, runner: Runner, task: str, check: StoredCheck, case: StoredCase, outcome: Outcome
) -> tuple[StoredCase, Outcome]:
    declared = examiner.declared(task, check)
    if not declared or not declared.approach.legal or (outcome.fault and outcome.fault.is_fatal):
        return case, outcome
    return Reduction(examiner, runner, task, check, declared).reduce(case, outcome)
