"""Auditing a task's known mistakes: each must be caught, be named, and cost no other task."""

from dataclasses import dataclass
from typing import Literal, TypeVar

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
InFull = Literal["none", "some", "all"]


def spread(items: list[Item], count: int) -> list[Item]:
    """At most so many, from all parts of the list."""
    return items[:: max(1, len(items) // count)][:count]


@dataclass
class KnownMistakesOfTask(Experiment):
    """All in one worker, which then works out each mistake's answers once for every diagnosis."""

    solution: Files
    task: str
    ids: list[str]
    in_full: InFull  # which of them are also graded on every task and check

    def run(self, grader: Grader) -> list[AuditFinding]:
        suite = grader.suites[self.assignment]
        known, task = known_in(suite.code), suite.tasks[self.task]
        if self.in_full != "none":
            record(task)  # which runs every mistake on every public case, and so finds the broken ones
        file = suite.assignment.file_of(task.config)
        mistakes = [each for each in known.usable if each.task == self.task and each.id in self.ids]
        programs = {each.id: self.solution | {file: each.apply(self.solution[file])} for each in mistakes}
        diagnoses = {each.id: self.diagnosed(grader, each, programs[each.id]) for each in mistakes}
        # One that turns out to be broken is reported as that alone.
        findings = [finding for id, finding in diagnoses.items() if (self.task, id) not in known.broken]
        if self.in_full != "none":
            sound = [each for each in mistakes if not diagnoses[each.id].problems]
            sample = sound if self.in_full == "all" else spread(sound, _IN_FULL)
            for mistake in sound:
                files = programs[mistake.id]
                changes_others = changed_functions(known.host_of(mistake), files[file]) - {task.config.target}
                if mistake in sample or changes_others:
                    # One report of each task is enough to show that its pictures can be drawn.
                    has_feedback = mistake is sample[0] or self.in_full == "all"
                    findings.append(
                        self.graded_in_full(grader, mistake, files, FEEDBACK if has_feedback else MARKS)
                    )
        return [*findings, AuditFinding("", broken_mistakes(task))]

    def diagnosed(self, grader: Grader, mistake: Mistake, files: Files) -> AuditFinding:
        (task,) = self.grade(grader, files, _PUBLIC_DIAGNOSIS, [self.task])
        if not any(check.status == "failed" for check in task.checks):
            problem = "it fails no public check. Add a case on which it goes wrong, or remove it."
        elif task.mistake != mistake.id:
            cause = "It may answer just as another entry does, or raise on every case."
            problem = f"it is diagnosed as {task.mistake or 'nothing'}. {cause}"
        else:
            return AuditFinding(_NAMED)
        return AuditFinding(_NAMED, [_about(mistake, problem)])

    def graded_in_full(self, grader: Grader, mistake: Mistake, files: Files, scope: Scope) -> AuditFinding:
        tasks = self.grade(grader, files, scope)
        others = [task for task in tasks if task.id != self.task and task.status != "passed"]
        problems = [f"it also costs {shortfall(task)}" for task in others]
        listed = "\n".join(broken_mistakes(grader.suites[self.assignment].tasks[self.task]))
        problems += [task.error for task in tasks if task.error and task.error != listed]
        return AuditFinding(_ALONE, [_about(mistake, problem) for problem in problems])


def _about(mistake: Mistake, problem: str) -> str:
    return f"mistake {mistake.task}.{mistake.id}: {problem}"
