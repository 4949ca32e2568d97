"""The tests that an audit puts the checks to. Each runs in a worker."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import ClassVar

from grader.audit.mutants import Mutant
from grader.audit.programs import changed
from grader.course.known_mistakes import known_in
from grader.grading.check_runner import run_checks
from grader.grading.runs import CheckRun
from grader.grading.wrong_programs import broken_mistakes, record
from grader.pipeline import Grader, Scope
from grader.result import TaskResult
from grader.sandbox.runner import Runner
from grader.submission import Submission

MARKS = Scope(diagnosis=False, evidence=False, mending=False)
DIAGNOSES = Scope(evidence=False, mending=False)
FEEDBACK = Scope(mending=False)
Marks = dict[str, tuple[float, str | None]]  # by task: the score, and the id of the diagnosis


@dataclass
class Report:
    problems: list[str] = field(default_factory=list)  # the checks are not sound
    weaknesses: list[str] = field(default_factory=list)  # they could be better
    marks: Marks = field(default_factory=dict)
    # Of a mistake that was diagnosed as itself:
    kind_of_failure: str = ""
    source: str = ""
    changes: set[str] = field(default_factory=set)  # see `programs.changed`


@dataclass
class Exam:
    heading: ClassVar[str] = ""  # under which it is counted, if it is
    assignment: str
    name: str

    def take(self, grader: Grader) -> Report:
        raise NotImplementedError

    @property
    def subject(self) -> str:
        return "this"


@dataclass
class Recording(Exam):
    """Works out the answers of a task's mistakes once, for all the diagnoses that follow."""

    task: str

    def take(self, grader: Grader) -> Report:
        task = grader.suites[self.assignment].tasks[self.task]
        record(task)
        return Report(broken_mistakes(task))

    @property
    def subject(self) -> str:
        return f"the mistakes of {self.task}, in {self.assignment}"


@dataclass
class Program(Exam):
    source: str

    @property
    def files(self) -> dict[str, bytes]:
        return {f"{self.assignment}.py": self.source.encode()}

    def grade(self, grader: Grader, scope: Scope, tasks: Collection[str] | None = None) -> list[TaskResult]:
        submission = Submission(student=self.name, files=self.files)
        graded = grader.grade(submission, {self.assignment: tasks}, scope).tasks
        return [task for task in graded if task.status != "unmarked"]

    def fails_a_check(self, grader: Grader, tasks: list[str], *, public_only: bool = False) -> bool:
        """Stops at the first failure, and skips all feedback."""
        suite = grader.suites[self.assignment]
        with Runner(grader.launcher, grader.course.config, suite.assignment, self.files) as runner:
            for task in map(suite.tasks.__getitem__, tasks):
                runs = [CheckRun(check) for check in task.checks if not (check.hidden and public_only)]
                runs.sort(key=lambda run: run.check.hidden)
                run_checks(runner, runs, task.limits.task_seconds, until_failure=True)
                if any(run.has_failed for run in runs if run.outcomes):
                    return True
        return False


@dataclass
class ValidSolution(Program):
    heading = "valid solutions get full marks"
    scope: Scope = MARKS

    def take(self, grader: Grader) -> Report:
        tasks = self.grade(grader, self.scope)
        if any(task.status != "passed" for task in tasks):
            tasks = self.grade(grader, FEEDBACK)  # to say why
        return Report([shortfall(task) for task in tasks if task.status != "passed" or task.error])


@dataclass
class Template(Program):
    heading = "the template gets none"

    def take(self, grader: Grader) -> Report:
        tasks = self.grade(grader, MARKS)
        return Report([shortfall(task) for task in tasks if task.score or task.status == "grader_error"])


@dataclass
class MistakeCaught(Program):
    heading = "known mistakes fail a public check"
    task: str

    def take(self, grader: Grader) -> Report:
        is_caught = self.fails_a_check(grader, [self.task], public_only=True)
        return Report([] if is_caught else ["it passes every public check"])


@dataclass
class MistakeNamed(Exam):
    heading = "known mistakes fail a public check and are diagnosed as themselves"
    task: str
    id: str

    def take(self, grader: Grader) -> Report:
        code = grader.suites[self.assignment].code
        known = known_in(code)
        mistake = next(each for each in known.entries if (each.task, each.id) == (self.task, self.id))
        program = Program(self.assignment, self.name, mistake.apply(code.course.solution(code.assignment)))
        (task,) = program.grade(grader, Scope(hidden=False, evidence=False, mending=False), [self.task])
        failed = sorted({check.name for check in task.checks if check.status == "failed"})
        if not failed:
            return Report(["it fails no public check. Add a case on which it goes wrong, or remove it."])
        if task.mistake != self.id:
            cause = "It may answer just as another entry does, or raise on every case."
            return Report([f"it is diagnosed as {task.mistake or 'nothing'}. {cause}"])
        changes = changed(known.host_of(mistake), program.source)
        return Report(kind_of_failure=" ".join(failed), source=program.source, changes=changes)


@dataclass
class MistakeAlone(Program):
    heading = "known mistakes, graded in full, cost their own task only"
    task: str
    reached: list[str]  # the tasks that run any code that it changes
    scope: Scope = DIAGNOSES

    def take(self, grader: Grader) -> Report:
        tasks = self.grade(grader, self.scope, self.reached)
        problems = [
            f"it also costs {shortfall(t)}" for t in tasks if t.id != self.task and t.status != "passed"
        ]
        errors = (task.error for task in tasks if task.error)
        known = broken_mistakes(grader.suites[self.assignment].tasks[self.task])  # which are listed already
        problems += [error for error in errors if error != "\n".join(known)]
        return Report(problems, marks={task.id: (task.score, task.mistake) for task in tasks})


@dataclass
class MistakesTogether(Program):
    heading = "pairs of known mistakes each get the mark and diagnosis that they get alone"
    alone: Marks  # of the two tasks
    reached: list[str]

    def take(self, grader: Grader) -> Report:
        problems = []
        for task in self.grade(grader, DIAGNOSES, self.reached):
            score, mistake = self.alone.get(task.id, (task.max_score, None))
            if (task.score, task.mistake) != (score, mistake):
                problems.append(
                    f"{task.id} gets {task.score:g} and {task.mistake or 'no diagnosis'}, "
                    f"where its own code deserves {score:g} and {mistake or 'no diagnosis'}."
                )
        return Report(problems)


@dataclass
class MutantKilled(Program):
    heading = "mutants of the solution fail, or are declared equivalent"
    mutant: Mutant
    reached: list[str]  # the tasks that run its function, the nearest first
    is_equivalent: bool

    def take(self, grader: Grader) -> Report:
        mutant, is_killed = self.mutant, self.fails_a_check(grader, self.reached)
        change = f"\n    - {mutant.before}\n    + {mutant.line}"
        if is_killed and self.is_equivalent:
            return Report([f"it is declared equivalent, yet fails a check{change}"])
        if not is_killed and not self.is_equivalent:
            cure = (
                f"Add a case to {self.reached[0]} on which the two lines give different answers. If there is "
                f"none, add to the mistakes' EQUIVALENT: "
                f"Equivalent({mutant.function!r}, {mutant.line!r}, reason)"
            )
            return Report([f"this change passes every check{change}\n    {cure}"])
        return Report()


def shortfall(task: TaskResult) -> str:
    missed = [check for check in task.checks if check.status != "passed"]
    reasons = [task.error, *(check.failure.message for check in missed if check.failure)]
    ids = f" ({', '.join(check.id for check in missed[:6])})" if missed else ""
    return f"{task.id}: {task.score:g} of {task.max_score:g}{ids}. {next(filter(None, reasons), '')}".strip()


def take(grader: Grader, exam: Exam) -> Report:
    return exam.take(grader)
