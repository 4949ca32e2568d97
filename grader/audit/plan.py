"""Which experiments an audit makes, and the gathering of what they find."""

import dataclasses
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.audit import experiments
from grader.audit.experiments import FEEDBACK, AuditFinding, Experiment, RightSolution, Template
from grader.audit.mistakes import InFull, KnownMistakesOfTask, spread
from grader.audit.no_work import without_work
from grader.audit.programs import Files, solution_of
from grader.audit.review import TaskReview
from grader.audit.survivors import VariantsOfTask
from grader.course.bank.format import Bank, StoredTask
from grader.course.bank.store import open_banks
from grader.course.code import CourseCode
from grader.course.known_mistakes import known_in
from grader.course.launcher import LauncherSettings
from grader.course.location import Course
from grader.course.template import templates
from grader.errors import UsageError
from grader.pipeline.workers import Failed, Pool

PARTS = ("solutions", "mistakes", "mutants")
_QUICK_ALTERNATIVES, _QUICK_MISTAKES = 3, 6  # of each assignment, which keeps the quick form to seconds
# Of each task. A pytest test needs a process for each variant, where other checks share one.
_VARIANTS, _VARIANTS_FOR_TESTS, _QUICK_VARIANTS = 150, 30, 3


@dataclass
class AuditResult:
    taken: Counter[str] = field(default_factory=Counter)  # by claim
    passed: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    weaknesses: list[str] = field(default_factory=list)
    survivors: dict[str, list[str]] = field(default_factory=dict)  # by task, the likeliest slips first
    banks: dict[str, Bank] = field(default_factory=dict)  # those that were examined

    def add(self, finding: AuditFinding, place: str) -> None:
        if finding.claim:
            self.taken[finding.claim] += 1
            if not (finding.problems or finding.survivor):
                self.passed[finding.claim] += 1
        if finding.survivor:
            self.survivors.setdefault(place, []).append(finding.survivor)
        self.problems += [place + text for text in finding.problems]
        self.weaknesses += [place + text for text in finding.weaknesses]


@dataclass
class Audit:
    course: Course
    settings: LauncherSettings
    jobs: int
    parts: Collection[str] = PARTS
    is_quick: bool = False
    is_thorough: bool = False
    announce: Callable[[str], None] = lambda text: None
    findings: AuditResult = field(default_factory=AuditResult)

    def run(self, seeds: int = 1) -> AuditResult:
        self.findings.banks = open_banks(self.course, self.announce)
        self.announce("Grading right and wrong programs.")
        self.examine(self.course, self.findings.banks)
        for step in range(1, seeds):
            config = self.course.config
            config = replace(config, seed=config.seed + step, hidden_seed=(config.hidden_seed or 0) - step)
            with tempfile.TemporaryDirectory() as folder:
                course = dataclasses.replace(self.course, config=config, bank_override=Path(folder))
                seeded = f" with seed {config.seed} and the hidden seed less {step}"
                self.examine(course, open_banks(course, self.announce), seeded)
        self.findings.problems = sorted(set(self.findings.problems))
        self.findings.weaknesses = sorted(set(self.findings.weaknesses))
        return self.findings

    def examine(self, course: Course, banks: dict[str, Bank], seeded: str = "") -> None:
        """With other seeds, only what depends on the luck of the draw is tried again."""
        slow: list[Experiment] = []  # these start first, so that no worker is left with one at the end
        planned: list[Experiment] = []
        for assignment in course.assignments:
            code, solution = CourseCode(course, assignment), solution_of(course, assignment)
            if "mistakes" in self.parts:
                slow += self.mistakes(code, solution, is_again=bool(seeded))
            if "solutions" in self.parts:
                planned += self.right_solutions(code, solution)
                if not seeded:
                    planned += self.checks_alone(code, solution)
            if "mutants" in self.parts and not seeded:
                planned += self.variants(code, solution, banks[assignment.id])
        pool = Pool(course, banks, self.settings, self.jobs)
        for experiment, found in pool.run(experiments.run, slow + planned):
            place = ", ".join(filter(None, [experiment.assignment, experiment.name])) + f"{seeded}: "
            if isinstance(found, Failed):
                found = [AuditFinding("", [f"the audit broke on this. {found.reason}"])]
            for finding in found:
                self.findings.add(finding, place)

    def right_solutions(self, code: CourseCode, solution: Files) -> Iterator[Experiment]:
        id, main = code.assignment.id, next(iter(solution))
        yield RightSolution(id, "the reference", solution, FEEDBACK)
        paths = spread(code.alternatives, _QUICK_ALTERNATIVES) if self.is_quick else code.alternatives
        for path in paths:
            yield RightSolution(id, path.name, solution | {main: path.read_text(encoding="utf-8-sig")})
        base = known_in(code).base
        if base:
            yield RightSolution(id, "mistakes/base.py", solution | {main: base})

    def checks_alone(self, code: CourseCode, solution: Files) -> Iterator[Experiment]:
        assignment = code.assignment
        yield Template(assignment.id, "the template", templates(code.course, assignment))
        yield from without_work(solution, assignment, in_sets=not self.is_quick)
        for task in assignment.tasks:
            if not task.manual:
                yield TaskReview(assignment.id, task.id, task.id)

    def variants(self, code: CourseCode, solution: Files, bank: Bank) -> Iterator[Experiment]:
        template = templates(code.course, code.assignment)
        for id, task in bank.tasks.items():
            yield VariantsOfTask(code.assignment.id, id, solution, template, id, self.most_variants(task))

    def most_variants(self, task: StoredTask) -> int | None:
        if self.is_thorough:
            return None
        if self.is_quick:
            return _QUICK_VARIANTS
        return _VARIANTS_FOR_TESTS if any(check.test for check in task.checks) else _VARIANTS

    def mistakes(self, code: CourseCode, solution: Files, *, is_again: bool) -> Iterator[Experiment]:
        known, assignment = known_in(code), code.assignment
        usable = [mistake for mistake in known.usable if not assignment.task(mistake.task).manual]
        broken = [*known.unreadable, *known.broken.values()]
        for task, where in known.left_out.items():
            try:
                code.has_task(task, where)
            except UsageError as misspelt:
                broken.append(str(misspelt))
        self.findings.add(AuditFinding("", broken), f"{assignment.id}: ")
        by_task: dict[str, list[str]] = {}
        for mistake in spread(usable, _QUICK_MISTAKES) if self.is_quick else usable:
            by_task.setdefault(mistake.task, []).append(mistake.id)
        in_full: InFull = "some"
        if self.is_quick or is_again:
            in_full = "none"
        elif self.is_thorough:
            in_full = "all"
        for task, ids in by_task.items():
            yield KnownMistakesOfTask(assignment.id, "", solution, task, ids, in_full)
