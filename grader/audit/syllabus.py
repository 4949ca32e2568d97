"""Which exams one assignment is put to."""

import itertools
import random
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from grader.audit import exams
from grader.audit.exams import Exam, Report
from grader.audit.mutants import mutants_of
from grader.audit.no_work import FixedAnswers, trivial_code
from grader.audit.programs import combined, reach
from grader.audit.weaknesses import SlipCaught, TaskReview
from grader.authoring.mistakes import Mistake
from grader.course.code import CourseCode
from grader.course.known_mistakes import known_in
from grader.course.template import make_stub
from grader.errors import UsageError
from grader.source.edits.variants import IGNORED_ARGUMENT, variants_of

QUICK_SAMPLE = 6  # the quick form tries this many mistakes and mutants, and half as many alternatives
IN_FULL = 2  # of each task's mistakes that change only its own function, this many are graded in full
PAIRS = 6
Item = TypeVar("Item")
Reports = dict[tuple[type[Exam], str], Report]  # by the exam's kind and name


class Syllabus:
    def __init__(self, code: CourseCode, is_quick: bool, is_thorough: bool) -> None:
        self.code, self.is_quick, self.is_thorough = code, is_quick, is_thorough
        self.assignment, self.id = code.assignment, code.assignment.id
        self.tasks = [task for task in self.assignment.tasks if not task.manual]
        self.solution = code.course.solution(self.assignment)
        self.template = make_stub(self.solution, self.assignment)
        self.known = known_in(code)
        self.chance = random.Random(f"{code.course.config.seed} {self.id}")
        self.named: dict[str, Report] = {}  # the mistakes that were diagnosed as themselves
        self.mistakes: list[Mistake] = []
        self.problems: list[str] = []
        self.weaknesses: list[str] = []

    def sample(self, items: list[Item], size: int = QUICK_SAMPLE) -> list[Item]:
        """Evenly spread, for the quick form."""
        return items[:: max(1, len(items) // size)][:size] if self.is_quick else items

    def valid(self) -> Iterator[Exam]:
        yield exams.ValidSolution(self.id, "the reference", self.solution, exams.FEEDBACK)
        for path in self.sample(self.code.alternatives, QUICK_SAMPLE // 2):
            yield exams.ValidSolution(self.id, path.name, path.read_text(encoding="utf-8-sig"))
        if self.known.base:
            yield exams.ValidSolution(self.id, "mistakes/base.py", self.known.base)

    def solutions(self) -> Iterator[Exam]:
        yield from self.valid()
        yield exams.Template(self.id, "the template", self.template)
        yield from trivial_code(self.solution, self.assignment, with_model=not self.is_quick)
        for task in self.tasks:
            yield FixedAnswers(self.id, task.id, task.id)
            yield TaskReview(self.id, task.id, task.id)
        if not self.code.alternatives:
            self.weaknesses.append(
                f"{self.id}: only your own solution was tried, so the checks may fail a right one that "
                f"differs in ties, order or rounding. Put another in {self.code.folder / 'alternatives'}."
            )

    def mutants(self) -> Iterator[Exam]:
        reached = reach(self.solution, self.assignment)
        tested = {name for task in self.tasks for name in reached[task.id]}
        mutants = mutants_of(self.solution, tested, self.template)
        for entry in self.known.equivalents:
            is_dropped = (
                entry.function not in tested and f"def {entry.function.rpartition('.')[2]}(" in self.solution
            )
            if not is_dropped and not any(mutant.is_named_by(entry) for mutant in mutants):
                self.problems.append(
                    f"{self.id}: no mutant of {entry.function} is {entry.line!r}. Update or remove it."
                )
        for mutant in self.sample(mutants):
            tasks = sorted(self.tasks, key=lambda task: task.target != mutant.function)
            yield exams.MutantKilled(
                self.id,
                f"mutant of {mutant.function}, line {mutant.number}",
                mutant.source,
                mutant,
                [task.id for task in tasks if mutant.function in reached[task.id]],
                any(map(mutant.is_named_by, self.known.equivalents)),
            )
        for task in [] if self.is_quick else self.tasks:
            constructor = [] if task.needs else [f"{task.target.rpartition('.')[0]}.__init__"]
            for variant in variants_of(self.solution, [task.target, *constructor]):
                if variant.kind == IGNORED_ARGUMENT:
                    name = variant.after.partition(" =")[0]
                    advice = f"code that ignores `{name}` passes every check. Add a case in which it matters."
                    yield SlipCaught(self.id, task.id, variant.source, task.id, advice)

    def rounds(self, reports: Reports) -> Iterator[Iterable[Exam]]:
        """On the known mistakes. The caller adds each round's reports before it asks for the next."""

        def passed(kind: type[Exam]) -> dict[str, Report]:
            return {name: each for (its, name), each in reports.items() if its is kind and not each.problems}

        yield self.recordings()
        self.choose_mistakes([text for report in reports.values() for text in report.problems])
        yield (exams.MistakeNamed(self.id, _name(m), m.task, m.id) for m in self.mistakes)
        self.named = passed(exams.MistakeNamed)
        yield self.alone()
        yield self.pairs(passed(exams.MistakeAlone))

    def recordings(self) -> Iterator[Exam]:
        for task in [] if self.is_quick else self.tasks:
            if any(mistake.task == task.id for mistake in self.known.entries):
                yield exams.Recording(self.id, "", task.id)

    def choose_mistakes(self, problems: Collection[str]) -> None:
        """Those that are not broken, as far as their files and the problems found so far tell."""
        tasks = {task.id for task in self.tasks}
        usable = [mistake for mistake in self.known.usable if mistake.task in tasks]
        self.problems += [*self.known.unreadable, *self.known.broken.values()]
        for task, where in self.known.left_out.items():
            try:
                self.code.has_task(task, where)
            except UsageError as misspelt:
                self.problems.append(str(misspelt))
        for mistake in self.sample(usable):
            if not any(
                text.startswith(f"{mistake.declared_at}: mistake {mistake.id!r}") for text in problems
            ):
                self.mistakes.append(mistake)

    def caught(self) -> Iterator[Exam]:
        self.choose_mistakes([])
        for mistake in self.mistakes:
            yield exams.MistakeCaught(self.id, _name(mistake), mistake.apply(self.solution), mistake.task)

    def alone(self) -> Iterator[Exam]:
        """Another task cannot tell mistakes in one function apart, once a stand-in has replaced it."""
        for task in [] if self.is_quick else self.tasks:
            own = [m for m in self.mistakes if m.task == task.id and _name(m) in self.named]
            self.chance.shuffle(own)
            kinds = {self.named[_name(mistake)].kind_of_failure: mistake for mistake in own}
            by_kind = [kinds[kind] for kind in sorted(kinds, key=len)]  # those that fail least come first
            sample = by_kind[:: max(1, len(by_kind) // IN_FULL)][:IN_FULL]
            for mistake in own:
                strays = self.changes(mistake) - {task.target, ""}
                if mistake in sample or self.is_thorough or strays:
                    with_feedback = self.is_thorough or mistake is sample[0]
                    scope = exams.FEEDBACK if with_feedback else exams.DIAGNOSES
                    yield exams.MistakeAlone(
                        self.id, _name(mistake), self.source(mistake), task.id, self.reached(mistake), scope
                    )

    def pairs(self, alone: dict[str, Report]) -> Iterator[Exam]:
        """In tasks of which one builds on the other, if there are any. Pairs of tasks take turns."""
        targets = {task.id: task.target for task in self.tasks}
        usable = [
            mistake
            for mistake in self.mistakes
            if _name(mistake) in alone
            and self.changes(mistake).intersection(targets.values()) <= {targets[mistake.task]}
        ]
        by_tasks: dict[tuple[str, str], list[tuple[Mistake, Mistake]]] = {}
        for first, second in itertools.combinations(usable, 2):
            if first.task != second.task and self.known.host_of(first) == self.known.host_of(second):
                by_tasks.setdefault((first.task, second.task), []).append((first, second))
        related = [pairs for (_, later), pairs in by_tasks.items() if later in self.reached(pairs[0][0])]
        groups = related or list(by_tasks.values())
        self.chance.shuffle(groups)
        for group in groups:
            self.chance.shuffle(group)
        in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*groups)))
        for pair in itertools.islice(in_turn, PAIRS * (8 if self.is_thorough else 1)):
            if source := combined(self.known.host_of(pair[0]), *map(self.source, pair)):
                marks = {m.task: alone[_name(m)].marks[m.task] for m in pair}
                reached = [*self.reached(pair[0]), *self.reached(pair[1])]
                yield exams.MistakesTogether(self.id, " with ".join(map(_name, pair)), source, marks, reached)

    def source(self, mistake: Mistake) -> str:
        return self.named[_name(mistake)].source

    def changes(self, mistake: Mistake) -> set[str]:
        return self.named[_name(mistake)].changes

    def reached(self, mistake: Mistake) -> list[str]:
        functions, changes = reach(self.source(mistake), self.assignment), self.changes(mistake)
        return [task.id for task in self.tasks if task.id == mistake.task or functions[task.id] & changes]


def _name(mistake: Mistake) -> str:
    return f"mistake {mistake.task}.{mistake.id}"
