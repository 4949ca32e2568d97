"""From the statuses of checks to points."""

from collections.abc import Sequence

from grader.course.bank.format import Bank
from grader.course.config import AssignmentConfig, CourseConfig
from grader.course.location import Course
from grader.errors import UsageError
from grader.result import AssignmentResult, CheckResult, Result, TaskResult

UNCHANGED_RULE = "It leaves its arguments as they were."
AUTOMATIC_SHARE = 0.1  # of what a task has earned, lost if any check that we added to the author's fails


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
            config = configs[assignment.id].task(task.id)
            task.max_score, task.is_bonus = config.points, config.bonus
            if task.status != "marked":  # by staff
                _score(task, course.near_miss_share)
        assignment.score = round(sum(task.score for task in assignment.tasks), 2)
        assignment.max_score = round(sum(task.max_score for task in assignment.tasks if not task.is_bonus), 2)
    result.score = round(sum(assignment.score for assignment in result.assignments), 2)
    result.max_score = round(sum(assignment.max_score for assignment in result.assignments), 2)
    return result


def _score(task: TaskResult, near_miss_share: float) -> None:
    earned = 0.0
    for check, worth in zip(task.checks, worths(task.checks, task.max_score), strict=True):
        share = 1.0 if check.status == "passed" and not check.withheld else 0.0
        if check.status == "failed" and check.reached:
            share = check.reached.share
        check.max_score, check.score = round(worth, 2), round(share * worth, 2)
        earned += share * worth
    is_broken = any(check.is_automatic and check.status == "failed" for check in task.checks)
    deducted = AUTOMATIC_SHARE * earned if is_broken else 0.0
    least = near_miss_share * task.max_score if task.is_near_miss else 0.0
    task.score = round(max(earned - deducted, least), 2)
    task.deducted_points = round(deducted, 2)
    task.near_miss_points = round(max(least - (earned - deducted), 0.0), 2)


def worths(checks: Sequence[CheckResult], task_points: float) -> list[float]:
    """Checks with points of their own have those, and the others share the rest by weight.

    Points that are too many, or too few with no other check to take the rest, are scaled to the task's.
    """
    stated = sum(check.points or 0 for check in checks)
    weights = sum(check.weight for check in checks if check.points is None and not check.is_automatic)
    scale = task_points / stated if stated and (stated > task_points or not weights) else 1.0
    unit = max(task_points - stated, 0) / weights if weights else 0.0

    def worth(check: CheckResult) -> float:
        if check.is_automatic:
            return 0.0
        if check.points is None:
            return check.weight * unit
        return check.points * scale

    return [worth(check) for check in checks]


def require_every_check_to_count(assignment: AssignmentConfig, bank: Bank) -> None:
    """If the stated points leave nothing for the other checks, code that fails those gets full marks."""
    for task in assignment.tasks:
        checks = bank.tasks[task.id].checks if task.id in bank.tasks else []
        stated = sum({check.name: check.points or 0 for check in checks}.values())
        others = [check.name for check in checks if check.points is None and not check.is_automatic]
        if others and 0 < task.points <= stated:
            names = ", ".join(dict.fromkeys(others))
            raise UsageError(
                f"The task {task.id!r} of {assignment.id} has {task.points:g} points, and the checks with "
                f"points of their own take {stated:g}. That leaves nothing for {names}. "
                "Give the task more points, or give those checks points too, or remove them."
            )
