"""Planning an audit and gathering its findings."""

import dataclasses
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.commands.audit import exams
from grader.commands.audit.exams import Exam
from grader.commands.audit.mutants import mutants_of
from grader.commands.workers import Failed, Pool
from grader.course.bank.store import open_banks
from grader.course.code import CourseCode
from grader.course.location import Course
from grader.course.stubs import make_stub
from grader.errors import GraderError
from grader.sandbox.settings import Settings

PARTS = ("solutions", "mistakes", "mutants")
QUICK_SAMPLE = 12  # the quick form gives one in this many mistakes and mutants the full treatment


@dataclass
class Findings:
    taken: Counter[str] = field(default_factory=Counter)  # by heading
    passed: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    equivalent: int = 0


@dataclass
class Audit:
    course: Course
    settings: Settings
    jobs: int
    parts: Collection[str] = PARTS
    is_quick: bool = False
    announce: Callable[[str], None] = lambda text: None
    findings: Findings = field(default_factory=Findings)

    def run(self, seeds: int = 1) -> Findings:
        self.examine(self.course, "")
        config = self.course.config
        for step in range(1, seeds):
            with tempfile.TemporaryDirectory() as folder:
                reseeded = replace(
                    config, seed=config.seed + step, hidden_seed=(config.hidden_seed or 0) - step
                )
                course = dataclasses.replace(self.course, config=reseeded, bank_override=Path(folder))
                self.examine(course, f" with seed {reseeded.seed} and the hidden seed less {step}")
        self.findings.problems.sort()
        return self.findings

    def examine(self, course: Course, reseeding: str) -> None:
        banks = open_banks(course, self.announce)
        planned = [
            exam for a in course.assignments for exam in self.plan(CourseCode(course, a), bool(reseeding))
        ]
        self.announce(f"Running {len(planned)} variants{reseeding}.")
        for exam, problems in Pool(course, banks, self.settings, self.jobs).run(exams.take, planned):
            if isinstance(problems, Failed):
                raise GraderError(f"The audit broke on {exam.name}.\n{problems.reason}")
            self.findings.taken[exam.heading] += 1
            self.findings.passed[exam.heading] += not problems
            self.findings.equivalent += isinstance(exam, exams.MutantKilled) and exam.is_equivalent
            self.findings.problems += [
                f"{exam.assignment}, {exam.name}{reseeding}: {text}" for text in problems
            ]

    def plan(self, code: CourseCode, is_reseeded: bool) -> Iterator[Exam]:
        assignment, solution = code.assignment, code.course.solution(code.assignment)
        step = QUICK_SAMPLE if self.is_quick else 1
        if "solutions" in self.parts:
            yield exams.ValidSolution(assignment.id, "the reference", solution)
            for path in code.alternatives:
                yield exams.ValidSolution(assignment.id, path.name, path.read_text(encoding="utf-8-sig"))
            if not is_reseeded:
                yield exams.Template(assignment.id, "the template", make_stub(solution, assignment))
        if "mistakes" in self.parts:
            for at, mistake in enumerate(code.mistakes):
                with code.blaming_the_author(f"In {code.folder / 'mistakes.py'}."):
                    source = mistake.apply(solution)
                kind = exams.MistakeCaught if is_reseeded or at % step else exams.MistakeNamed
                yield kind(assignment.id, f"mistake {mistake.task}.{mistake.id}", source, mistake)
        if "mutants" in self.parts and not is_reseeded:
            mutants = mutants_of(solution, assignment.given)
            equivalent = {(entry.function, entry.line) for entry in code.equivalents}
            for function, line in sorted(equivalent - {(mutant.function, mutant.line) for mutant in mutants}):
                self.findings.problems.append(
                    f"{assignment.id}: no mutant of {function} is {line!r}. Remove it."
                )
            for mutant in mutants[::step]:
                name = f"mutant of {mutant.function}, line {mutant.number}"
                is_equivalent = (mutant.function, mutant.line) in equivalent
                yield exams.MutantKilled(assignment.id, name, mutant.source, mutant, is_equivalent)
