"""The tests that an audit puts the checks to. Each runs in a worker and returns what is wrong."""

from dataclasses import dataclass
from typing import ClassVar

from grader.authoring.mistakes import Mistake
from grader.commands.audit.mutants import Mutant
from grader.grading.check_runner import run_checks
from grader.grading.runs import CheckRun
from grader.pipeline import Grader
from grader.result import TaskResult
from grader.sandbox.runner import Runner
from grader.submission import Submission


@dataclass
class Exam:
    heading: ClassVar[str]
    assignment: str
    name: str
    source: str

    def take(self, grader: Grader) -> list[str]:
        raise NotImplementedError

    @property
    def files(self) -> dict[str, bytes]:
        return {f"{self.assignment}.py": self.source.encode()}

    def grade(self, grader: Grader, tasks: list[str] | None = None) -> list[TaskResult]:
        return grader.grade(Submission(student=self.name, files=self.files), {self.assignment: tasks}).tasks

    def fails_a_check(self, grader: Grader, tasks: list[str], *, public_only: bool) -> bool:
        """Stops at the first failure, and skips all feedback."""
        suite = grader.suites[self.assignment]
        with Runner(grader.launcher, grader.course.config, suite.assignment, self.files) as runner:
            for task in tasks:
                for check in suite.tasks[task].checks:
                    if not (check.hidden and public_only):
                        run = CheckRun(check)
                        run_checks(runner, [run], check.task.limits.task_seconds)
                        if run.status in ("failed", "blocked") or run.changes():
                            return True
        return False


@dataclass
class ValidSolution(Exam):
    heading = "valid solutions get full marks"

    def take(self, grader: Grader) -> list[str]:
        return [_shortfall(task) for task in self.grade(grader) if task.status != "passed" or task.error]


@dataclass
class Template(Exam):
    heading = "the template gets none"

    def take(self, grader: Grader) -> list[str]:
        tasks = self.grade(grader)
        return [
            f"{task.id} is {task.status}" for task in tasks if task.status != "not_attempted" or task.score
        ]


@dataclass
class MistakeCaught(Exam):
    heading = "known mistakes fail a public check"
    mistake: Mistake

    def take(self, grader: Grader) -> list[str]:
        is_caught = self.fails_a_check(grader, [self.mistake.task], public_only=True)
        return [] if is_caught else ["it passes every public check"]


@dataclass
class MistakeNamed(Exam):
    heading = "known mistakes fail a public check, are diagnosed as themselves and cost their own task only"
    mistake: Mistake

    def take(self, grader: Grader) -> list[str]:
        problems = []
        for task in self.grade(grader):
            if task.id != self.mistake.task:
                problems += [f"it also costs {_shortfall(task)}"] if task.status != "passed" else []
            elif not any(check.status == "failed" and not check.hidden for check in task.checks):
                problems.append(f"it fails no public check; {_shortfall(task)}")
            elif task.mistake != self.mistake.id or task.error:
                problems.append(f"it is diagnosed as {task.mistake or 'nothing'}. {task.error or ''}".strip())
        return problems


@dataclass
class MutantKilled(Exam):
    heading = "mutants of the solution fail, or are declared equivalent"
    mutant: Mutant
    is_equivalent: bool

    def take(self, grader: Grader) -> list[str]:
        mutant, tasks = self.mutant, grader.suites[self.assignment].assignment.tasks
        nearest_first = [task.id for task in sorted(tasks, key=lambda task: task.target != mutant.function)]
        is_killed = self.fails_a_check(grader, nearest_first, public_only=False)
        change = f"\n    - {mutant.before}\n    + {mutant.line}"
        if is_killed and self.is_equivalent:
            return [f"it is declared equivalent, yet fails a check{change}"]
        if not is_killed and not self.is_equivalent:
            cure = f"Add a case, or to EQUIVALENT: Equivalent({mutant.function!r}, {mutant.line!r}, reason)"
            return [f"it survives{change}\n    {cure}"]
        return []


def _shortfall(task: TaskResult) -> str:
    missed = [check for check in task.checks if check.status != "passed"]
    reasons = [task.error, *(check.failure.message for check in missed if check.failure)]
    ids = ", ".join(check.id for check in missed[:6])
    return (
        f"{task.id}: {task.score:g} of {task.max_score:g} ({ids}). {next(filter(None, reasons), '')}".strip()
    )


def take(grader: Grader, exam: Exam) -> list[str]:
    return exam.take(grader)
