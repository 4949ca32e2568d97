"""From what happened to statuses and points."""

from grader.course.bank.constants import one_answer_passes
from grader.course.bank.format import UNCHANGED, StoredCheck
from grader.course.config import CourseConfig
from grader.course.location import Course
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict
from grader.result import AssignmentResult, CheckResult, CheckStatus, Result, TaskResult, TaskStatus

UNCHANGED_RULE = "It leaves its arguments as they were."
_UNCHANGED_WEIGHT = 0.5
_FEW_HIDDEN_CASES, _HIDDEN_SHARE_RIGHT = 5, 1 / 4


def task_result(run: TaskRun) -> TaskResult:
    """With statuses and weights. `award_points` adds the points."""
    course = run.task.course.config
    checks = [_check_result(course, check) for check in run.checks]
    if run.task.stored.has_mutable_arguments:
        checks += _unchanged_results(course, run)
    _withhold_unproven(run, checks)
    result = TaskResult(id=run.task.id, target=run.task.config.target, status=_status(run), checks=checks)
    result.was_cut_short = any(check.fatal_fault for check in run.checks)
    result.source = run.target.source
    result.error = next((check.error for check in run.checks if check.error), None)
    if mend := run.best_mend:
        result.is_near_miss = mend.is_small and run.task.course.has_solutions  # a kit has no hidden checks
        left = sum(check.weight for check in checks if check.id in mend.still_failed)
        result.mended_share = 1 - left / sum(check.weight for check in checks)
    if result.status == "failed":
        result.may_depend_on = [other.task.id for other in run.possible_causes]
    result.carried_from = [other.task.id for other in run.replaced if other.has_failed]
    if any(check.status == "blocked" for check in checks):
        result.blocked_by = [other.task.id for other in run.wrong_models]
    elif result.status == "blocked":
        result.blocked_by = [other.task.id for other in run.upstream if not other.is_attempted]
    return result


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
        check.withheld = check.status == "passed" and (not is_backed or check.name in failed_unseen)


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


def _weight(course: CourseConfig, weight: float, *, hidden: bool, is_half: bool) -> float:
    share = course.hidden_share if hidden else 1 - course.hidden_share
    return weight * share if is_half else weight


def _check_result(course: CourseConfig, run: CheckRun) -> CheckResult:
    check: StoredCheck = run.check
    return CheckResult(
        id=check.id,
        name=check.name,
        rule=check.rule,
        status=run.status,
        hidden=check.hidden,
        weight=_weight(course, check.weight, hidden=check.hidden, is_half=check.has_twin),
        weak=check.weak,
        cases=len(check.cases),
        carried_forward=run.is_carried,
    )


def _unchanged_results(course: CourseConfig, run: TaskRun) -> list[CheckResult]:
    parts = sorted({check.check.hidden for check in run.checks})
    results = []
    for hidden in parts:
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
                weight=_weight(course, _UNCHANGED_WEIGHT, hidden=hidden, is_half=len(parts) == 2),
                weak=True,
                cases=sum(len(check.check.cases) for check in checks),
            )
        )
    return results


def _status(run: TaskRun) -> TaskStatus:
    if not run.is_attempted:
        return "not_attempted"
    statuses = {check.status for check in run.unpassed}
    if "grader_error" in statuses:
        return "grader_error"
    if "blocked" in statuses and "failed" not in statuses and not run.changing:
        return "blocked"
    if not run.has_failed:
        return "passed" if any(check.verdicts for check in run.checks) else "unchecked"
    # In a kit nothing can stand in for a task that is still to be written, so what calls it has to wait.
    unwritten = {other.task.config.function for other in run.upstream if not other.is_attempted}
    faults = [miss.outcome.fault for miss in run.misses]
    waits = all(fault and fault.frames and fault.frames[-1].function in unwritten for fault in faults)
    return "blocked" if faults and waits and not run.replaced else "failed"


def ungraded(course: Course, student: str, reason: str) -> Result:
    """A grader error in every task."""
    result = Result(student=student, course=course.config.title, assignments=[])
    for a in course.assignments:
        tasks = [TaskResult(id=t.id, target=t.target, status="grader_error", error=reason) for t in a.tasks]
        result.assignments.append(AssignmentResult(id=a.id, title=a.title, tasks=tasks))
    return award_points(result, course.config)


def award_points(result: Result, course: CourseConfig) -> Result:
    """Share out the course's present points. It needs no student code, so stored results can be rescored."""
    configs = {assignment.id: assignment for assignment in course.assignments}
    for assignment in result.assignments:
        assignment.title = configs[assignment.id].title
        for task in assignment.tasks:
            task.max_score = configs[assignment.id].task(task.id).points
            if task.status == "marked":  # by staff
                continue
            unit = task.max_score / (sum(check.weight for check in task.checks) or 1)
            earned = 0.0
            for check in task.checks:
                counts = check.status == "passed" and not check.withheld
                check.max_score = round(check.weight * unit, 2)
                check.score = check.max_score if counts else 0.0
                earned += check.weight * unit if counts else 0.0
            least = course.near_miss_share * task.mended_share * task.max_score if task.is_near_miss else 0.0
            task.near_miss_points = round(max(least - earned, 0.0), 2)
            task.score = round(max(earned, least), 2)
        assignment.score = round(sum(task.score for task in assignment.tasks), 2)
        assignment.max_score = round(sum(task.max_score for task in assignment.tasks), 2)
    result.score = round(sum(assignment.score for assignment in result.assignments), 2)
    result.max_score = round(sum(assignment.max_score for assignment in result.assignments), 2)
    return result
