"""What an audit does in a worker: it grades a program, and says whether that got what it deserves."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field

from grader.audit.programs import Files
from grader.grading.scope import Scope
from grader.pipeline import Grader
from grader.result import TaskResult
from grader.submission import Submission

MARKS = Scope(diagnosis=False, evidence=False, mending=False)
FEEDBACK = Scope(mending=False)
_CHECKS_NAMED = 6  # which keeps a finding to a line or two


@dataclass
class AuditFinding:
    claim: str  # what was put to the test, to follow "3 of 4"; empty if it is not counted
    problems: list[str] = field(default_factory=list)  # somebody would get a wrong mark or broken feedback
    weaknesses: list[str] = field(default_factory=list)  # the checks could be better
    survivor: str = ""  # a variant of the solution that passed, which may be right


@dataclass
class Experiment(ABC):
    assignment: str
    name: str  # with which each of its findings is introduced

    @abstractmethod
    def run(self, grader: Grader) -> list[AuditFinding]: ...

    def grade(
        self, grader: Grader, files: Files, scope: Scope, tasks: Collection[str] | None = None
    ) -> list[TaskResult]:
        encoded = {name: text.encode() for name, text in files.items()}
        submission = Submission(student=self.name, files=encoded)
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
        problems = [shortfall(task) for task in tasks if task.status != "passed" or task.error]
        return [AuditFinding("valid solutions get full marks", problems)]


@dataclass
class Template(Experiment):
    files: Files

    def run(self, grader: Grader) -> list[AuditFinding]:
        tasks = self.grade(grader, self.files, MARKS)
        earning = [shortfall(task) for task in tasks if task.score or task.status == "grader_error"]
        return [AuditFinding("templates get no marks", earning)]


def shortfall(task: TaskResult) -> str:
    """Its score, the first checks that it missed, and the first reason that is known."""
    missed = [check for check in task.checks if check.status != "passed"]
    text = f"{task.id}: {task.score:g} of {task.max_score:g}"
    if missed:
        text += f" ({', '.join(check.id for check in missed[:_CHECKS_NAMED])})"
    messages = [check.failure.message for check in missed if check.failure]
    for reason in [task.error, *messages]:
        if reason:
            return f"{text}. {reason}".strip()
    return f"{text}."


def run(grader: Grader, experiment: Experiment) -> list[AuditFinding]:
    return experiment.run(grader)
