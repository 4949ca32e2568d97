"""The third stage of grading: from a task's run to its status, and that of each of its checks."""

from msgspec.structs import replace

from grader.course.bank.constants import one_answer_passes
from grader.course.bank.format import UNCHANGED
from grader.grading.contests import score_of
from grader.grading.points import UNCHANGED_RULE
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.scope import Scope
from grader.grading.suite import LoadedTask, Verdict
from grader.result import CheckResult, CheckStatus, TaskResult, TaskStatus

# Tests that pass earn nothing if under this share of hidden cases is right, unless those are very few.
_FEW_HIDDEN_CASES, _HIDDEN_SHARE_RIGHT = 5, 1 / 4


def mark(run: TaskRun, scope: Scope) -> TaskResult:
    """With statuses and weights. `award_points` adds the points."""
    result = task_result(run)
    is_wrong = any(check.status == "failed" and not check.is_automatic for check in result.checks)
    if is_wrong and scope.has_stand_ins(run.task.course) and not run.has_own_scheme:
        from grader.grading.near_miss import near_miss  # only with solutions

        reason = near_miss(run)
        return replace(result, is_near_miss=reason is not None, near_miss=reason)
    return result


def task_result(run: TaskRun) -> TaskResult:
    checks = [_check_result(run.task, check) for check in run.checks]
    if run.task.stored.has_mutable_arguments:
        checks += _unchanged_results(run)
    checks += [_helper_result(run, caller) for caller in run.misleads]
    _withhold_unproven(run, checks)
    status = _status(run)
    return TaskResult(
        id=run.task.id,
        target=run.task.config.target,
        status=status,
        checks=checks,
        source=run.target.source,
        changed_later=run.target.changed_later,
        was_cut_short=any(check.fatal_fault for check in run.checks),
        error=next((check.error for check in run.checks if check.error), None),
        may_depend_on=list(run.possible_causes) if status == "failed" else [],
        carried_from=list(run.replaced),
        blocked_by=list(run.blocked_by) if status == "blocked" or _has_blocked_check(run) else [],
    )


def _status(run: TaskRun) -> TaskStatus:
    if run.target.state != "written" and not any(check.status == "passed" for check in run.checks):
        return "not_attempted"
    statuses = {check.status for check in run.unpassed}
    if "grader_error" in statuses:
        return "grader_error"
    if "blocked" in statuses and "failed" not in statuses and not run.changing:
        return "blocked"
    if not run.has_failed:
        return "passed" if any(check.verdicts for check in run.checks) else "unchecked"
    return "blocked" if run.waits_for_unwritten else "failed"


def _has_blocked_check(run: TaskRun) -> bool:
    return any(check.status == "blocked" for check in run.checks)


def _check_result(task: LoadedTask, run: CheckRun) -> CheckResult:
    check, hidden_share = run.check, task.course.config.hidden_share
    share = 1.0
    if check.is_half:
        share = hidden_share if check.hidden else 1 - hidden_share
    reached, cause = score_of(run)
    return CheckResult(
        id=check.id,
        name=check.name,
        rule=check.rule,
        status=run.status,
        hidden=check.hidden,
        weight=check.weight * share,
        points=None if check.points is None else check.points * share,
        is_automatic=check.is_automatic and not all(other.is_automatic for other in task.checks),
        weak=check.weak,
        cases=len(check.cases),
        carried_forward=run.is_carried,
        reached=reached,
        cause=cause,
    )


def _unchanged_results(run: TaskRun) -> list[CheckResult]:
    results = []
    for hidden in sorted({check.check.hidden for check in run.checks}):
        checks = run.part(hidden=hidden)
        status: CheckStatus = "not_run"
        if any(check.changes for check in checks):
            status = "failed"
        elif any(not outcome.fault for check in checks for outcome in check.outcomes):
            status = "passed"
        results.append(
            CheckResult(
                id=f"{UNCHANGED}.hidden" if hidden else UNCHANGED,
                name=UNCHANGED,
                rule=UNCHANGED_RULE,
                status=status,
                hidden=hidden,
                is_automatic=True,
                weak=True,
                cases=sum(len(check.check.cases) for check in checks),
            )
        )
    return results


def _helper_result(run: TaskRun, caller: str) -> CheckResult:
    name = run.task.assignment.task(caller).target
    rule = f"It is also right on what `{name}` gives it. That task passes once this one is replaced."
    return CheckResult(id=f"called_by_{caller}", rule=rule, status="failed", hidden=True, is_automatic=True)


def _withhold_unproven(run: TaskRun, checks: list[CheckResult]) -> None:
    """Public answers can be hard-coded, and a constant can pass some checks, so a pass needs backing."""
    values = [each for each in run.checks if each.check.cases and not each.check.is_law]
    strong = [each for each in values if not each.check.weak]
    backing = [each for each in strong if each.check.hidden] or strong or values
    is_backed = not backing or any(each.status == "passed" for each in backing)
    if values and all(each.check.test for each in values):
        is_backed = _are_tests_backed(values)
    elif is_backed and not strong:
        is_backed = not _could_be_constant(values)
    failed_unseen = {c.name for c in checks if c.hidden and c.cases and c.status in ("failed", "not_run")}
    for check in checks:
        # A check with points of its own earns them as its author expects.
        needs_backing = not is_backed and check.points is None
        if check.status == "passed" and not check.is_automatic:
            check.withheld = needs_backing or check.name in failed_unseen


def _could_be_constant(runs: list[CheckRun]) -> bool:
    """Where a constant passes each check alone, it is what passes together that shows work."""
    passed = [case for each in runs if each.status == "passed" for case in each.check.cases]
    failed = {case.arguments for each in runs if each.status != "passed" for case in each.check.cases}
    return bool(failed - {case.arguments for case in passed}) and one_answer_passes(passed)


def _are_tests_backed(runs: list[CheckRun]) -> bool:
    """A pytest test often has one case, so it is what passes together that shows work."""
    passed = [each.check.test for each in runs if each.status == "passed" and each.check.test]
    if len(passed) == len(runs):
        return True
    if not passed or set(passed[0].constants).intersection(*(test.constants for test in passed)):
        return False
    hidden = [each for each in runs if each.check.hidden]
    cases = sum(len(each.check.cases) for each in hidden)
    right = sum(each.verdicts.count(Verdict.RIGHT) for each in hidden)
    return cases < _FEW_HIDDEN_CASES or right >= _HIDDEN_SHARE_RIGHT * cases
