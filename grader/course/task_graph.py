"""Which tasks build on which: what assignments.yaml says, and what the bank has seen."""

from msgspec.structs import replace

from grader.course.bank.format import Bank
from grader.course.config import AssignmentConfig, TaskConfig


def with_observed_uses(assignment: AssignmentConfig, bank: Bank, *, has_solutions: bool) -> AssignmentConfig:
    """A task also uses the earlier tasks that its tests call, and a variable uses them all."""
    tasks: list[TaskConfig] = []
    for task in assignment.tasks:
        earlier = [other for other in tasks if not other.manual]
        uses = list(task.uses)
        stored = bank.tasks.get(task.id)
        if stored:
            names = {name for check in stored.checks if check.test for name in check.test.names}
            uses += [other.id for other in earlier if names.issuperset(other.target.split("."))]
            if stored.is_variable and has_solutions:  # through any line above it
                uses += [other.id for other in earlier]
        tasks.append(replace(task, uses=list(dict.fromkeys(uses))))
    return replace(assignment, tasks=tasks)
