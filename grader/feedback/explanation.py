"""Filling in why a task failed. What a student sees comes from processes that saw only public cases."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.course.bank.format import UNCHANGED, StoredCase
from grader.data.show import brief
from grader.feedback.diagnosis import diagnose
from grader.feedback.evidence import change_of, describe_change, failure_of
from grader.feedback.observations import observe
from grader.feedback.recognisers import Diagnosis
from grader.feedback.variables import variables_table
from grader.files import digest
from grader.grading.check_runner import ask_again
from grader.grading.runs import Miss, TaskRun
from grader.grading.suite import CourseError, LoadedCheck, Verdict
from grader.grading.trials import Trial, trials_of
from grader.result import Failure, TaskResult
from grader.sandbox.denials import explain_denial
from grader.sandbox.messages import Outcome

_SPOILERS_TRIED = 6  # each costs a process
_STATE_KEPT = Diagnosis(
    "general.state_kept",
    "A case that fails after other calls passes when it is run first, so something is kept from one call to "
    "the next. Look for a global, a class attribute or a list as a default argument.",
)
_WORK_ON_A_COPY = "Your values are right. Work on a copy: `*=`, `/=` and `.sort()` act in place."


def add_diagnosis(run: TaskRun, result: TaskResult) -> None:
    if result.status != "failed":
        return
    public, change = _wrong(run, hidden=False), _smallest_change(run, hidden=False)
    trials = trials_of(run.plain_checks(hidden=False)) if public else []
    result.fingerprint = _fingerprint(trials)
    if result.may_depend_on:  # its answers say little about its own code
        return
    diagnosis = None
    if public:
        denial = next(denials(public), None)
        diagnosis = Diagnosis("general.denied", denial) if denial else diagnose(run.task, trials)
        if run.task.course.has_solutions:
            from grader.grading.wrong_programs import broken_mistakes  # only with solutions

            result.error = result.error or "\n".join(broken_mistakes(run.task)) or None
        if not diagnosis and _passes_alone(run, public[0]):
            diagnosis = _STATE_KEPT
        elif not diagnosis or diagnosis.id.startswith("general."):  # these do not say when it fails
            result.observations = observe(run)
    elif change:
        diagnosis = Diagnosis("general.changes_arguments", f"{describe_change(change)} {_WORK_ON_A_COPY}")
    if diagnosis:
        result.mistake, result.diagnosis = diagnosis


def add_evidence(run: TaskRun, result: TaskResult) -> None:
    public = _wrong(run, hidden=False)
    failures: dict[str, Failure] = {}
    for hidden, id in ((False, UNCHANGED), (True, f"{UNCHANGED}.hidden")):
        change = _smallest_change(run, hidden=hidden)
        if change:
            failures[id] = change_of(change)
    problems: list[str] = []
    if result.mistake == _STATE_KEPT.id:
        spoilt, spoilers = _after_a_spoiler(run, public[0])
        failure = failure_of(spoilt, problems, spoilers)
        failures |= {miss.check.id: failure for miss in public}  # one mistake needs one example
    elif public and not result.may_depend_on:
        failures |= _with_small_cases(run, result, public, problems)
    for miss in public + _wrong(run, hidden=True):
        if miss.check.id not in failures:
            failures[miss.check.id] = failure_of(miss, problems)
    for check in result.checks:
        check.failure = failures.get(check.id) if check.status == "failed" else None
    if problems:
        raise CourseError(problems[0])


def _with_small_cases(
    run: TaskRun, result: TaskResult, misses: list[Miss], problems: list[str]
) -> dict[str, Failure]:
    """By check, where a smaller case was found. The one that the report opens with is also followed."""
    by_check = {miss.check.id: miss for miss in misses}
    leading = next(by_check[check.id] for check in result.checks if check.id in by_check)
    reduced: dict[str, Miss] = {}
    if run.task.course.has_solutions:
        from grader.feedback.reduction import small_cases  # only with solutions

        reduced = small_cases(run.runner, misses, leading, is_one_mistake=bool(result.diagnosis or run.mend))
    result.trace = variables_table(run.runner, reduced.get(leading.check.id, leading))
    failures = {}  # by the check whose case it is, which other checks may show too
    for miss in reduced.values():
        if miss.check not in failures:
            failures[miss.check] = replace(failure_of(miss, problems), is_reduced=True)
    return {id: failures[miss.check] for id, miss in reduced.items()}


def add_hidden_evidence(run: TaskRun, result: TaskResult) -> None:
    """Only what staff see."""
    failures = {miss.check.id: failure_of(miss) for miss in _wrong(run, hidden=True)}
    for check in result.checks:
        check.failure = failures.get(check.id)


def denials(misses: list[Miss]) -> Iterator[str]:
    """What the sandbox refused, in our own words."""
    return filter(None, (explain_denial(miss.outcome.fault) for miss in misses if miss.outcome.fault))


def _wrong(run: TaskRun, *, hidden: bool) -> list[Miss]:
    failed = (check for check in run.part(hidden=hidden) if check.status == "failed")
    return sorted(filter(None, (check.first_miss() for check in failed)), key=_size)


def _smallest_change(run: TaskRun, *, hidden: bool) -> Miss | None:
    return min((miss for check in run.part(hidden=hidden) for miss in check.changes), key=_size, default=None)


def _size(miss: Miss) -> int:
    return len(miss.case.arguments)


def _fingerprint(trials: list[Trial]) -> str | None:
    """Which cases fail, and what the smallest of them gives."""
    wrong = [trial for trial in trials if not trial.is_right]
    difference = wrong[0].accepted.difference(wrong[0].answer) if wrong else None
    if difference is None:
        return None
    return digest([brief(difference.found), *(f"{t.check.name}/{t.index}" for t in wrong)])[:12]


def _passes_alone(run: TaskRun, miss: Miss) -> bool:
    check = miss.check
    has_run_alone = check.test and check.test.inside and miss.case is check.cases[0]  # in a fresh process
    if miss.is_fatal or has_run_alone:
        return False
    run.runner.restart()
    return miss.check.verdict(miss.case, ask_again(run.runner, miss)) is Verdict.RIGHT


def _after_a_spoiler(run: TaskRun, miss: Miss) -> tuple[Miss, list[tuple[LoadedCheck, StoredCase]]]:
    """How the case, which passes alone, fails in a fresh process after one small case; and that case."""
    cases = [(each.check, case) for each in run.part(hidden=False) for case in each.check.cases]
    cases.sort(key=lambda pair: (pair[1] is miss.case, pair[0] is not miss.check, len(pair[1].arguments)))
    for check, case in cases[:_SPOILERS_TRIED]:
        run.runner.restart()
        ask_again(run.runner, Miss(check, case, Outcome()))
        outcome = ask_again(run.runner, miss)
        if miss.check.verdict(miss.case, outcome) is Verdict.WRONG:
            return Miss(miss.check, miss.case, outcome), [(check, case)]
    return miss, []
