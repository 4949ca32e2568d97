"""Narrowing a check to some tasks, without changing their verdicts."""

from collections.abc import Sequence

from grader.course.config_file import suggestion
from grader.course.location import Course
from grader.errors import UsageError
from grader.grading.points import award_points
from grader.result import Result


class Choice:
    """A task is named by its id, by its function or method, or as `assignment.id`. No name means all."""

    def __init__(self, course: Course, names: Sequence[str]) -> None:
        self.course = course
        spellings = {
            (assignment.id, task.id): (task.id, task.target, f"{assignment.id}.{task.id}")
            for assignment in course.assignments
            for task in assignment.tasks
        }
        for name in names:
            if not any(name in known for known in spellings.values()):
                ids = dict.fromkeys(id for _, id in spellings)
                raise UsageError(f"There is no task {name!r}. {suggestion(name, ids)}")
        self.chosen = [key for key, known in spellings.items() if not names or set(names) & set(known)]

    @property
    def to_run(self) -> dict[str, set[str]]:
        """With the tasks that they build on, since a failure there changes what is said of them."""
        tasks: dict[str, set[str]] = {}
        for assignment in self.course.assignments:
            for task in assignment.tasks:
                if (assignment.id, task.id) in self.chosen:
                    upstream = (other.id for other in assignment.upstream(task.id))
                    tasks.setdefault(assignment.id, set()).update([task.id], upstream)
        return tasks

    def narrow(self, result: Result) -> Result:
        for assignment in result.assignments:
            assignment.tasks = [task for task in assignment.tasks if (assignment.id, task.id) in self.chosen]
        return award_points(result, self.course.config)
