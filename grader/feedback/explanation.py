"""Filling in why a task failed. What a student sees comes from processes that saw only public cases."""

from grader.course.bank.format import UNCHANGED
from grader.data.show import brief
from grader.feedback.diagnosis import diagnose, observe
from grader.feedback.evidence import change_of, failure_of
from grader.feedback.reduction import Reduction
from grader.feedback.trials import Diagnosis, Trial, trials_of
from grader.files import digest
from grader.grading.runs import Miss, TaskRun
from grader.grading.suite import Verdict
from grader.result import Failure, TaskResult
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner

_STATE_KEPT = Diagnosis(
    "general.state_kept",
    "A case that fails after other calls passes when it is run first, so something is kept from one call to "
    "the next. Look for a global, a class attribute or a list as a default argument.",
)
_WORK_ON_A_COPY = "Your values are right. Work on a copy: `*=`, `/=` and `.sort()` act in place."


def explain(runner: Runner, run: TaskRun, result: TaskResult) -> None:
    misses = sorted(filter(None, (check.first_miss() for check in run.unpassed)), key=_size)
    public = [miss for miss in misses if not miss.check.hidden]
    diagnosis = None
    if public and result.status == "failed":
        trials = trials_of(run)
        result.fingerprint = _fingerprint(trials)
        if not any(check.carried_from for check in run.checks) and not result.may_depend_on:
            diagnosis = diagnose(run.task, trials)
        if not diagnosis and not run.failed_upstream:
            if _passes_alone(runner, public[0]):
                diagnosis = _STATE_KEPT
            else:
                result.observations = observe(trials)
    if run.grafted and misses and result.status == "failed":
        names = ", ".join(f"`{id}`" for id in run.grafted)
        result.observations.append(f"It also fails with a working {names} in place of yours.")

    failures = _changes(run)
    if run.task.course.has_solutions and not run.failed_upstream and diagnosis is not _STATE_KEPT:
        failures |= _reduced(runner, public, is_one_mistake=bool(diagnosis))
    failures |= {m.check.id: failure_of(m) for m in misses if m.check.id not in failures}
    for check in result.checks:
        check.failure = failures.get(check.id)

    if UNCHANGED in failures and not public and not result.may_depend_on:
        diagnosis = Diagnosis("general.changes_arguments", f"{failures[UNCHANGED].message} {_WORK_ON_A_COPY}")
    if diagnosis:
        result.mistake, result.diagnosis = diagnosis


def _size(miss: Miss) -> int:
    return len(miss.case.arguments)


def _fingerprint(trials: list[Trial]) -> str | None:
    """Which cases fail, and what the smallest of them gives."""
    wrong = [trial for trial in trials if not trial.is_right]
    difference = wrong[0].accepted.difference(wrong[0].answer) if wrong else None
    if difference is None:
        return None
    return digest([brief(difference.found), *(f"{t.check.name}/{t.index}" for t in wrong)])[:12]


def _passes_alone(runner: Runner, miss: Miss) -> bool:
    if miss.is_fatal or runner.uses_chance:
        return False
    runner.restart()
    seconds = miss.check.task.limits.call_seconds
    (outcome,) = runner.ask(miss.check.call, [miss.case.arguments], seconds, Budget(seconds))
    return miss.check.verdict(miss.case, outcome) is Verdict.RIGHT


def _reduced(runner: Runner, misses: list[Miss], *, is_one_mistake: bool) -> dict[str, Failure]:
    failures: dict[str, Failure] = {}
    by_probe: dict[str | None, Failure] = {}
    for miss in misses:
        check = miss.check
        reduction = Reduction(runner, miss)
        if not reduction.is_worthwhile:
            continue
        if is_one_mistake and not check.is_law and check.probe in by_probe:
            failures[check.id] = by_probe[check.probe]  # one mistake needs one example
            continue
        smallest = reduction.reduce()
        failures[check.id] = failure_of(smallest)
        failures[check.id].is_reduced = smallest is not miss
        if not check.is_law and smallest is not miss:
            by_probe[check.probe] = failures[check.id]
    return failures


def _changes(run: TaskRun) -> dict[str, Failure]:
    changes = [miss for check in run.changing for miss in check.changes(run.excused_changes)]
    failures = {}
    for hidden, id in ((False, UNCHANGED), (True, f"{UNCHANGED}.hidden")):
        if smallest := min(
            (miss for miss in changes if miss.check.hidden == hidden), key=_size, default=None
        ):
            failures[id] = change_of(smallest)
    return failures
