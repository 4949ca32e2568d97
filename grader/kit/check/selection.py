"""Narrowing a check to some tasks, without changing their verdicts."""

from collections.abc import Mapping, Sequence

from grader.course.config_file import suggestion
from grader.course.location import Course
from grader.errors import UsageError
from grader.grading.points import award_points
from grader.grading.suite import Suite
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

    def to_run(self, suites: Mapping[str, Suite]) -> dict[str, set[str]]:
        """By assignment: the chosen tasks, and all those whose failure changes what is said of them."""
        tasks: dict[str, set[str]] = {}
        for assignment, task in self.chosen:
            tasks.setdefault(assignment, set()).add(task)
        return {id: _with_causes(suites[id], chosen) for id, chosen in tasks.items()}

    def narrow(self, result: Result) -> Result:
        for assignment in result.assignments:
            assignment.tasks = [task for task in assignment.tasks if (assignment.id, task.id) in self.chosen]
        return award_points(result, self.course.config)


def _with_causes(suite: Suite, chosen: set[str]) -> set[str]:
    """A task depends on those that it builds on, and a `fit` on its model's methods, which it may call."""
    found = set(chosen)
    for id in chosen:
        found.update(task.id for task in suite.assignment.upstream(id))
        found.update(task.id for task in suite.assignment.tasks if id in task.needs)
    return found if found == chosen else _with_causes(suite, found)
