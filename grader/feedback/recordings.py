from grader.course.bank.format import StoredMistake
from grader.grading import wrong_programs
from grader.grading.suite import LoadedTask, Suite
from grader.grading.wrong_programs import broken_mistakes
from grader.sandbox.launcher import open_launcher, settings_for

__all__ = ["broken_mistakes", "record"]


def record(task: LoadedTask) -> list[StoredMistake]:
    if task.suite.launcher:
        return wrong_programs.record(task)
    with open_launcher(settings_for(task.course, confine=True)) as launcher:
        suite = Suite(task.course, task.assignment, task.bank, launcher)
        return wrong_programs.record(suite.tasks[task.id])
