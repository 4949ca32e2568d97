"""Running an audit and gathering its findings."""

import dataclasses
import tempfile
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.audit import exams
from grader.audit.exams import Exam, Report
from grader.audit.syllabus import Reports, Syllabus
from grader.course.bank.store import open_banks
from grader.course.code import CourseCode
from grader.course.location import Course
from grader.pipeline.workers import Failed, Pool
from grader.sandbox.settings import Settings

PARTS = ("solutions", "mistakes", "mutants")


@dataclass
class Findings:
    taken: Counter[str] = field(default_factory=Counter)  # by heading
    passed: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    weaknesses: list[str] = field(default_factory=list)
    equivalent: int = 0

    def add(self, exam: Exam, report: Report, context: str) -> None:
        if exam.heading:
            self.taken[exam.heading] += 1
            self.passed[exam.heading] += not report.problems
        self.equivalent += isinstance(exam, exams.MutantKilled) and exam.is_equivalent
        place = f"{exam.assignment}, {exam.name}{context}: " if exam.name else ""
        self.problems += [place + text for text in report.problems]
        self.weaknesses += [place + text for text in report.weaknesses]


class Series:
    """Rounds of exams. Each is planned once all the reports of the one before are in."""

    def __init__(self, syllabus: Syllabus) -> None:
        self.reports: Reports = {}
        self.rounds = filter(None, map(list, syllabus.rounds(self.reports)))
        self.open: set[int] = set()  # the ids of the exams that are still being taken

    def next_round(self) -> list[Exam]:
        planned = next(self.rounds, [])
        self.open = set(map(id, planned))
        return planned

    def after(self, exam: Exam, report: Report) -> list[Exam]:
        if id(exam) not in self.open:
            return []
        self.open.remove(id(exam))
        self.reports[type(exam), exam.name or exam.subject] = report
        return [] if self.open else self.next_round()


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
        pool = Pool(self.course, open_banks(self.course, self.announce), self.settings, self.jobs)
        syllabuses = self.syllabuses(self.course)
        planned: list[Exam] = []
        for each in syllabuses:
            planned += each.solutions() if "solutions" in self.parts else []
        for each in syllabuses:  # these are short, so the workers end together
            planned += each.mutants() if "mutants" in self.parts else []
        self.announce("Grading variants of the solution.")
        self.sit(pool, planned, [Series(each) for each in syllabuses if "mistakes" in self.parts])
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
            self.sit(pool, planned, [], f" with seed {config.seed} and the hidden seed less {step}")

    def sit(self, pool: Pool, planned: list[Exam], series: list[Series], context: str = "") -> None:
        """One set of workers takes all, so that what they have loaded and worked out is kept."""
        next_up: list[Exam] = []
        first = [exam for each in series for exam in each.next_round()]
        for exam, report in pool.run(exams.take, [*first, *planned], next_up):
            if isinstance(report, Failed):
                report = Report([f"the audit broke on {exam.subject}. {report.reason}"])
            self.findings.add(exam, report, context)
            next_up += [following for each in series for following in each.after(exam, report)]
