"""The tasks that a student asks to have checked."""

from collections.abc import Sequence

from grader.course.config_file import suggestion
from grader.course.location import Course
from grader.errors import UsageError


def chosen_tasks(course: Course, names: Sequence[str]) -> dict[str, set[str]]:
    """By assignment. A name is a task's id, its function or method, or `assignment.id`. None means all."""
    chosen: dict[str, set[str]] = {}
    unknown = list(names)
    for assignment in course.assignments:
        for task in assignment.tasks:
            spellings = {task.id, task.target, f"{assignment.id}.{task.id}"}
            if not names or spellings.intersection(names):
                chosen.setdefault(assignment.id, set()).add(task.id)
            unknown = [name for name in unknown if name not in spellings]
    if unknown:
        ids = dict.fromkeys(task.id for assignment in course.assignments for task in assignment.tasks)
        raise UsageError(f"There is no task {unknown[0]!r}. {suggestion(unknown[0], ids)}")
    return chosen
