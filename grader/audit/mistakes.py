"""Auditing a task's known mistakes: each must be caught, be named, and cost no other task."""

from dataclasses import dataclass
from typing import TypeVar

from grader.audit.experiments import FEEDBACK, MARKS, AuditFinding, Experiment, shortfall
from grader.audit.programs import Files, changed_functions
from grader.authoring.mistakes import Mistake
from grader.course.known_mistakes import known_in
from grader.grading.scope import Scope
from grader.grading.wrong_programs import broken_mistakes, record
from grader.pipeline import Grader

_PUBLIC_DIAGNOSIS = Scope(hidden=False, evidence=False, mending=False)
_NAMED = "known mistakes fail a public check and are diagnosed as themselves"
_ALONE = "known mistakes, graded in full, cost their own task only"
# Of a task's mistakes that change only its own function, this many are graded in full. Another task cannot
# tell them apart once the solution stands in for that function, so more would show little.
_IN_FULL = 2

Item = TypeVar("Item")


def spread(items: list[Item], count: int) -> list[Item]:
    """At most so many, from all parts of the list."""
    return items[:: max(1, len(items) // count)][:count]


@dataclass
class KnownMistakesOfTask(Experiment):
    """All in one worker, which then works out each mistake's answers once for every diagnosis."""

    solution: Files
    task: str
    ids: list[str]
    in_full: str  # which of them to grade in full too: "none", "some" or "all"

    def run(self, grader: Grader) -> list[AuditFinding]:
        suite = grader.suites[self.assignment]
        known, task = known_in(suite.code), suite.tasks[self.task]
        if self.in_full != "none":
            record(task)  # which runs every mistake on every public case, and so finds the broken ones
        file = suite.assignment.file_of(task.config)
        mistakes = [each for each in known.usable if each.task == self.task and each.id in self.ids]
        programs = {each.id: self.solution | {file: each.apply(self.solution[file])} for each in mistakes}
        named = {each.id: self.diagnosed(grader, each, programs[each.id]) for each in mistakes}
        # One that turns out to be broken is reported as that alone.
        findings = [finding for id, finding in named.items() if (self.task, id) not in known.broken]
        sound = [each for each in mistakes if not named[each.id].problems and self.in_full != "none"]
        sample = sound if self.in_full == "all" else spread(sound, _IN_FULL)
        for mistake in sound:
            changes = changed_functions(known.host_of(mistake), programs[mistake.id][file])
            if mistake in sample or changes - {task.config.target}:
                scope = FEEDBACK if mistake is sample[0] or self.in_full == "all" else MARKS
                findings.append(self.graded_in_full(grader, mistake, programs[mistake.id], scope))
        return [*findings, AuditFinding("", broken_mistakes(task))]

    def diagnosed(self, grader: Grader, mistake: Mistake, files: Files) -> AuditFinding:
        (task,) = self.grade(grader, files, _PUBLIC_DIAGNOSIS, [self.task])
        problem = ""
        if not any(check.status == "failed" for check in task.checks):
            problem = "it fails no public check. Add a case on which it goes wrong, or remove it."
        elif task.mistake != mistake.id:
            cause = "It may answer just as another entry does, or raise on every case."
            problem = f"it is diagnosed as {task.mistake or 'nothing'}. {cause}"
        return AuditFinding(_NAMED, [_about(mistake, problem)] if problem else [])

    def graded_in_full(self, grader: Grader, mistake: Mistake, files: Files, scope: Scope) -> AuditFinding:
        tasks = self.grade(grader, files, scope)
        others = [task for task in tasks if task.id != self.task and task.status != "passed"]
        problems = [f"it also costs {shortfall(task)}" for task in others]
        listed = "\n".join(broken_mistakes(grader.suites[self.assignment].tasks[self.task]))
        problems += [task.error for task in tasks if task.error and task.error != listed]
        return AuditFinding(_ALONE, [_about(mistake, problem) for problem in problems])


def _about(mistake: Mistake, problem: str) -> str:
    return f"mistake {mistake.task}.{mistake.id}: {problem}"
