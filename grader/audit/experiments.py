"""What an audit does in a worker: it grades a program, and says whether that got what it deserves."""

from collections.abc import Collection
from dataclasses import dataclass, field

from grader.audit.programs import Files
from grader.grading.scope import Scope
from grader.pipeline import Grader
from grader.result import TaskResult
from grader.submission import Submission

MARKS = Scope(diagnosis=False, evidence=False, mending=False)
FEEDBACK = Scope(mending=False)
RIGHT = "valid solutions get full marks"


@dataclass
class AuditFinding:
    claim: str  # what was put to the test, to follow "3 of 4"; empty if it is not counted
    problems: list[str] = field(default_factory=list)  # somebody would get a wrong mark or broken feedback
    weaknesses: list[str] = field(default_factory=list)  # the checks could be better
    survivor: str = ""  # a variant of the solution that passed, which may be right


@dataclass
class Experiment:
    assignment: str
    name: str

    def run(self, grader: Grader) -> list[AuditFinding]:
        raise NotImplementedError

    def grade(
        self, grader: Grader, files: Files, scope: Scope, tasks: Collection[str] | None = None
    ) -> list[TaskResult]:
        submission = Submission(
            student=self.name, files={name: text.encode() for name, text in files.items()}
        )
        graded = grader.grade(submission, {self.assignment: tasks}, scope).tasks
        return [task for task in graded if task.status != "unmarked"]


@dataclass
class RightSolution(Experiment):
    files: Files
    scope: Scope = MARKS

    def run(self, grader: Grader) -> list[AuditFinding]:
        tasks = self.grade(grader, self.files, self.scope)
        if any(task.status != "passed" for task in tasks):
            tasks = self.grade(grader, self.files, FEEDBACK)  # to say why
        return [
            AuditFinding(RIGHT, [shortfall(task) for task in tasks if task.status != "passed" or task.error])
        ]


@dataclass
class Template(Experiment):
    files: Files

    def run(self, grader: Grader) -> list[AuditFinding]:
        tasks = self.grade(grader, self.files, MARKS)
        earning = [shortfall(task) for task in tasks if task.score or task.status == "grader_error"]
        return [AuditFinding("templates get no marks", earning)]


def shortfall(task: TaskResult) -> str:
    missed = [check for check in task.checks if check.status != "passed"]
    reasons = [task.error, *(check.failure.message for check in missed if check.failure)]
    ids = f" ({', '.join(check.id for check in missed[:6])})" if missed else ""
    return f"{task.id}: {task.score:g} of {task.max_score:g}{ids}. {next(filter(None, reasons), '')}".strip()


def run(grader: Grader, experiment: Experiment) -> list[AuditFinding]:
    return experiment.run(grader)
