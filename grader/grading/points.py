"""From what happened to statuses and points."""

from grader.course.bank.format import UNCHANGED, StoredCheck
from grader.course.config import CourseConfig
from grader.course.location import Course
from grader.grading.runs import CheckRun, TaskRun
from grader.result import AssignmentResult, CheckResult, CheckStatus, Result, TaskResult, TaskStatus

UNCHANGED_RULE = "It leaves its arguments as they were."
_UNCHANGED_WEIGHT = 0.5


def task_result(run: TaskRun) -> TaskResult:
    """With statuses and weights. `award_points` adds the points."""
    course = run.task.course.config
    checks = [_check_result(course, check) for check in run.checks]
    if run.task.stored.has_mutable_arguments:
        checks += _unchanged_results(course, run)
    # Hard-coded answers can pass public checks and a constant can pass weak ones, so both need backing.
    strong = [check for check in checks if not check.weak and check.cases]
    backing = [check for check in strong if check.hidden] or strong
    if backing and not any(check.status == "passed" for check in backing):
        for check in checks:
            check.withheld = check.status == "passed"

    result = TaskResult(id=run.task.id, target=run.task.config.target, status=_status(run), checks=checks)
    result.source = run.target.source
    result.error = next((check.error for check in run.checks if check.error), None)
    carried = {id for check in run.checks for id in check.carried_from}
    if any(check.carried_forward for check in checks):
        in_order = dict.fromkeys([*(other.task.id for other in run.upstream), *run.grafted])
        result.carried_from = [id for id in in_order if id in (carried or run.grafted)]
    if result.status == "blocked" or any(check.status == "blocked" for check in checks):
        result.blocked_by = [
            id for id in run.failed_upstream if id not in run.grafted
        ] or run.task.config.needs
    return result


def _weight(course: CourseConfig, weight: float, *, hidden: bool, has_twin: bool) -> float:
    share = course.hidden_share if hidden else 1 - course.hidden_share
    return weight * share if has_twin else weight


def _check_result(course: CourseConfig, run: CheckRun) -> CheckResult:
    check: StoredCheck = run.check
    return CheckResult(
        id=check.id,
        name=check.name,
        rule=check.rule,
        status=run.status,
        hidden=check.hidden,
        weight=_weight(course, check.weight, hidden=check.hidden, has_twin=check.has_twin),
        weak=check.weak,
        cases=len(check.cases),
        carried_forward=bool(run.carried_from),
    )


def _unchanged_results(course: CourseConfig, run: TaskRun) -> list[CheckResult]:
    parts = sorted({check.check.hidden for check in run.checks})
    results = []
    for hidden in parts:
        checks = run.part(hidden=hidden)
        status: CheckStatus = "not_run"
        if any(check.changes(run.excused_changes) for check in checks):
            status = "failed"
        elif any(not outcome.fault for check in checks for outcome in check.outcomes):
            status = "passed"
        is_carried = status != "passed" and run.keeps_arguments_when_sealed
        results.append(
            CheckResult(
                id=f"{UNCHANGED}.hidden" if hidden else UNCHANGED,
                name=UNCHANGED,
                rule=UNCHANGED_RULE,
                status="passed" if is_carried else status,
                hidden=hidden,
                weight=_weight(course, _UNCHANGED_WEIGHT, hidden=hidden, has_twin=len(parts) == 2),
                weak=True,
                cases=sum(len(check.check.cases) for check in checks),
                carried_forward=is_carried,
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
        return "passed"
    # Where nothing can stand in for a task that is still to be written, what calls it has to wait.
    unwritten = {other.task.config.function for other in run.upstream if not other.is_attempted}
    faults = [miss.outcome.fault for check in run.unpassed if (miss := check.first_miss())]
    waits = faults and all(
        fault and fault.frames and fault.frames[-1].function in unwritten for fault in faults
    )
    return "blocked" if waits and not run.grafted else "failed"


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
            unit = task.max_score / (sum(check.weight for check in task.checks) or 1)
            earned = 0.0
            for check in task.checks:
                counts = check.status == "passed" and not check.withheld
                check.max_score = round(check.weight * unit, 2)
                check.score = check.max_score if counts else 0.0
                earned += check.weight * unit if counts else 0.0
            task.score = round(earned, 2)
        assignment.score = round(sum(task.score for task in assignment.tasks), 2)
        assignment.max_score = round(sum(task.max_score for task in assignment.tasks), 2)
    result.score = round(sum(assignment.score for assignment in result.assignments), 2)
    result.max_score = round(sum(assignment.max_score for assignment in result.assignments), 2)
    return result
