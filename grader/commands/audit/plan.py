"""Running an audit and gathering its findings."""

import dataclasses
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.commands.audit import exams
from grader.commands.audit.exams import Exam, Report
from grader.commands.audit.syllabus import Syllabus
from grader.commands.workers import Failed, Pool
from grader.course.bank.store import open_banks
from grader.course.code import CourseCode
from grader.course.location import Course
from grader.sandbox.settings import Settings

PARTS = ("solutions", "mistakes", "mutants")


@dataclass
class Findings:
    taken: Counter[str] = field(default_factory=Counter)  # by heading
    passed: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    weaknesses: list[str] = field(default_factory=list)
    equivalent: int = 0


@dataclass
class Audit:
    course: Course
    settings: Settings
    jobs: int
    parts: Collection[str] = PARTS
    is_quick: bool = False
    is_thorough: bool = False
    announce: Callable[[str], None] = lambda text: None
    findings: Findings = field(default_factory=Findings)

    def run(self, seeds: int = 1) -> Findings:
        self.examine()
        for step in range(1, seeds):
            self.examine_reseeded(step)
        self.findings.problems = sorted(set(self.findings.problems))
        self.findings.weaknesses.sort()
        return self.findings

    def syllabuses(self, course: Course) -> list[Syllabus]:
        return [Syllabus(CourseCode(course, a), self.is_quick, self.is_thorough) for a in course.assignments]

    def examine(self) -> None:
        """In rounds, since each is planned from what the one before has found."""
        pool = Pool(self.course, open_banks(self.course, self.announce), self.settings, self.jobs)
        syllabuses = self.syllabuses(self.course)
        first: list[Exam] = []
        for each in syllabuses:
            first += each.solutions() if "solutions" in self.parts else []
            first += each.mutants() if "mutants" in self.parts else []
            first += each.recordings() if "mistakes" in self.parts else []
        self.announce("Grading variants of the solution.")
        self.sit(pool, first)
        if "mistakes" in self.parts:
            named = self.sit(
                pool, (exam for each in syllabuses for exam in each.named(self.findings.problems))
            )
            alone = self.sit(pool, (exam for each in syllabuses for exam in each.alone(named)))
            self.sit(pool, (exam for each in syllabuses for exam in each.pairs(alone)))
        for each in syllabuses:
            self.findings.problems += each.problems
            self.findings.weaknesses += each.weaknesses

    def examine_reseeded(self, step: int) -> None:
        config = self.course.config
        config = replace(config, seed=config.seed + step, hidden_seed=(config.hidden_seed or 0) - step)
        with tempfile.TemporaryDirectory() as folder:
            course = dataclasses.replace(self.course, config=config, bank_override=Path(folder))
            planned: list[Exam] = []
            for each in self.syllabuses(course):
                planned += each.valid() if "solutions" in self.parts else []
                planned += each.caught() if "mistakes" in self.parts else []
            pool = Pool(course, open_banks(course, self.announce), self.settings, self.jobs)
            self.sit(pool, planned, f" with seed {config.seed} and the hidden seed less {step}")

    def sit(self, pool: Pool, planned: Iterable[Exam], context: str = "") -> dict[tuple[str, str], Report]:
        """Returns the reports of those that were passed, by assignment and name."""
        findings, passed = self.findings, {}
        for exam, report in pool.run(exams.take, planned):
            if isinstance(report, Failed):
                report = Report([f"the audit broke on {exam.subject}. {report.reason}"])
            if exam.heading:
                findings.taken[exam.heading] += 1
                findings.passed[exam.heading] += not report.problems
            findings.equivalent += isinstance(exam, exams.MutantKilled) and exam.is_equivalent
            place = f"{exam.assignment}, {exam.name}{context}: " if exam.name else ""
            findings.problems += [place + text for text in report.problems]
            findings.weaknesses += [place + text for text in report.weaknesses]
            if not report.problems:
                passed[exam.assignment, exam.name] = report
        return passed
