"""Contests in a kit, where the practice cases stand in for the held-out ones."""

from msgspec.structs import replace

from grader.result import AssignmentResult, TaskResult

_RULE = "Its score on the practice data is good enough to earn points."


def with_practice_judged(assignment: AssignmentResult) -> AssignmentResult:
    """Grading only asks for an answer to each practice row. A kit fails a score that would earn nothing."""
    return replace(assignment, tasks=list(map(_judged, assignment.tasks)))


def _judged(task: TaskResult) -> TaskResult:
    scores = [check.reached for check in task.checks if check.reached]
    if task.status != "passed" or not scores or any(s.share or not s.is_practice for s in scores):
        return task
    checks = [replace(each, status="failed", rule=_RULE) if each.reached else each for each in task.checks]
    return replace(task, status="failed", checks=checks)
