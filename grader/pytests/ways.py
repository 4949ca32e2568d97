"""The two ways of putting a test's cases to a student's code. Both give an outcome for each case."""

import ast
import contextlib
import importlib.util
import io
import marshal
import re
import sys
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import MsgspecError, msgpack

from grader.course.bank.format import Bank, StoredTest
from grader.course.config import AssignmentConfig
from grader.course.importing import definitions_of
from grader.course.location import Course
from grader.data import wire
from grader.pytests import DISCARDED, PASSED, name_of, nodeid_of
from grader.pytests.comparisons import unconfirmed
from grader.pytests.excerpts import FilePart, PytestFiles, with_packages
from grader.pytests.inside import InsideAnswer, Parcel, probe_for
from grader.pytests.outside import Lost, StudentLink
from grader.pytests.rewriting import rewritten
from grader.pytests.running import MAX_DETAIL, CompiledTest, Ending, OpenTest
from grader.pytests.transcript import Transcript
from grader.sandbox.channel import Budget, forgery
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.messages import Fault, Outcome, Probe
from grader.sandbox.runner import Runner
from grader.source.scan import module_name
from grader.source.statements import Definition

_MEMORY_BYTES = 2**31  # that the test's own code may take, whatever the student's answers make it compute
_CHANCE = re.compile(r"rand|seed")


class PytestOutcome(Outcome):
    """`answer` is PASSED, DISCARDED, or else `sentence` and `detail` together."""

    sentence: str = ""
    detail: str = ""
    was_skipped: bool = False
    object_places: Collection[str] = ()  # as `StoredTest` has them, for a run of the solution
    # Only of a test that runs outside.
    transcript: Transcript | None = None
    shared_values: bool = False  # whether a list, array or other mutable value crossed
    changed_inputs: bool = False
    obstacle: str = ""  # why it should not


class Questions(NamedTuple):
    cases: list[bytes]
    seconds: float  # for one call
    budget: Budget
    hidden: bool = False
    watched: Sequence[str] = ()
    object_places: Collection[str] | None = None  # the solution's, or None if this is the solution


def own_seconds(call_seconds: float) -> float:
    """CPU time for one case: outside for the test's own code, and inside for the student's too."""
    return max(3 * call_seconds, 6)


class PreparedTests:
    """Those of one assignment. `public` has the node ids of those that students get."""

    def __init__(self, course: Course, assignment: AssignmentConfig, public: Collection[str]) -> None:
        self.course, self.assignment, self.public = course, assignment, public
        self.files = PytestFiles(course.folder(assignment), student_modules(course, assignment))
        # The module that a probe is given, where that is one module.
        self.main_module = module_name(assignment.task_files[0]) if len(assignment.task_files) == 1 else ""
        self.prepared: dict[tuple[str, str], PreparedTest] = {}

    @classmethod
    def of_bank(cls, course: Course, assignment: AssignmentConfig, bank: Bank) -> Self:
        public = [c for task in bank.tasks.values() for c in task.checks if c.test and not c.hidden]
        return cls(course, assignment, [nodeid_of(check.cases[0].arguments) for check in public])

    def of(self, nodeid: str) -> "PreparedTest":
        key = nodeid.partition("::")[0], name_of(nodeid)
        if key not in self.prepared:
            self.prepared[key] = PreparedTest(self, *key)
        return self.prepared[key]

    @cached_property
    def public_parts(self) -> set[FilePart]:
        return {part for nodeid in self.public for part in self.of(nodeid).needed}

    @cached_property
    def packages(self) -> tuple[str, ...]:
        """What any of the tests imports, so that those that run inside can share a zygote."""
        own = {*self.files.student_modules, *map(module_name, self.files.texts), *sys.stdlib_module_names}
        tops = {name.partition(".")[0] for part in self.files.parts for name in part.imports}
        tops -= {name.partition(".")[0] for name in [*own, "grader"]}
        return tuple(sorted(name for name in {"pytest", *tops} if importlib.util.find_spec(name)))

    def compiled(self, file: str, name: str, parts: Collection[FilePart]) -> CompiledTest:
        modules = self.files.modules(parts)
        for each in list(modules):  # a folder needs no `__init__.py` to be a package
            for package in with_packages(module_name(each))[:-1]:
                modules.setdefault(f"{package.replace('.', '/')}/__init__.py", ast.Module([], []))
        code = {}
        for each, module in modules.items():
            tree = rewritten(module, name.rpartition("::")[2])
            code[each] = marshal.dumps(compile(tree, self.files.folder / each, "exec", dont_inherit=True))
        return CompiledTest(file, name, code, list(self.files.student_modules))


def student_modules(course: Course, assignment: AssignmentConfig) -> dict[str, list[str]]:
    """By its dotted name, what `import *` is to give of each. The given modules are here too."""
    files = [*assignment.task_files, *course.given_modules(assignment)]
    modules: dict[str, list[str]] = {name: [] for file in files for name in with_packages(module_name(file))}
    for file, names in definitions_of(assignment).items():
        modules[module_name(file)] = list(names)
    if len(assignment.task_files) == 1:
        modules[module_name(files[0])] += [name for name in assignment.given if "." not in name]
    return modules


class PreparedTest:
    """One test function, with what it needs of the test files."""

    def __init__(self, tests: PreparedTests, file: str, name: str) -> None:
        self.tests, self.files, self.file, self.name = tests, tests.files, file, name
        self.needed = self.files.needed_by_test(file, name)
        self.words = set().union(*(part.words for part in self.needed))
        self.probes: dict[bool, Probe] = {}

    @cached_property
    def parts(self) -> list[FilePart]:
        """What it needs, and the other draws at the top of its files, on which its own may depend.

        A public test gets only those that a kit has, since students see what its process prints.
        """
        if not _draws(part for part in self.needed if not isinstance(part.node, Definition)):
            return self.needed
        is_public = self.tests.public_parts.issuperset(self.needed)
        files, parts = self.files.files_of(self.needed), list(self.needed)
        for part in self.tests.public_parts if is_public else self.files.parts:
            if part.file in files and part.writes and not (part.owner or isinstance(part.node, Definition)):
                needed = self.files.needed_by([part])
                if _draws(needed) and not self.files.uses_student(set(needed) - set(self.needed)):
                    parts += needed
        return parts

    @cached_property
    def unimported(self) -> set[str]:
        return {name for part in self.parts for name in part.imports}

    @cached_property
    def compiled(self) -> CompiledTest:
        return self.tests.compiled(self.file, self.name, self.parts)

    def put(
        self,
        stored: StoredTest,
        runner: Runner,
        cases: list[bytes],
        seconds: float,
        budget: Budget,
        *,
        hidden: bool = False,
        watched: Sequence[str] = (),
    ) -> list[PytestOutcome]:
        """An outcome for each case, up to and including the first whose fault is fatal."""
        questions = Questions(cases, seconds, budget, hidden, watched, stored.object_places)
        if runner.live_module:
            return self.inside(runner, questions)
        if stored.inside:
            with self.with_own_process(runner) as apart:
                return self.inside(apart, questions)
        outcomes = self.outside(runner, questions)
        # Code that changes the test's values may have changed what the test expects, so it must also pass
        # when the test does not see those changes.
        doubted = [at for at, each in enumerate(outcomes) if each.answer == PASSED and each.changed_inputs]
        if doubted and not stored.changes_inputs:
            again = questions._replace(cases=[cases[at] for at in doubted])
            for at, outcome in zip(doubted, self.outside(runner, again, keeps_inputs=True), strict=False):
                outcomes[at] = outcome
        return outcomes

    def debug(self, stored: StoredTest, put: Callable[[Probe], Outcome]) -> PytestOutcome:
        """For a student who runs pytest. `put` runs a probe on one case, in this process."""
        return self.judged(put(self.probe(is_live=True)), stored.object_places, seconds=0)

    def import_libraries(self, packages: Collection[str]) -> None:
        """What the test needs of them, in this process and before anybody's time is counted."""
        for name in sorted(self.unimported):
            if name.partition(".")[0] in packages:
                self.unimported.remove(name)
                with contextlib.suppress(ImportError):  # it is a name in a module, or the test will tell
                    importlib.import_module(name)

    def with_own_process(self, runner: Runner) -> Runner:
        apart = runner.with_files(runner.files)
        apart.test_imports = self.tests.packages
        return apart

    def probe(self, *, is_live: bool) -> Probe:
        if is_live not in self.probes:
            assignment, folder = self.tests.assignment, self.files.folder
            parcel = Parcel(self.compiled, self.tests.main_module, {}, str(folder) if is_live else None)
            for name in self.files.data_files(self.parts):
                if not (is_live or any(Path(name).is_relative_to(each) for each in assignment.files)):
                    parcel.data[name] = (folder / name).read_bytes()
            self.probes[is_live] = probe_for(parcel)
        return self.probes[is_live]

    def inside(self, runner: Runner, questions: Questions) -> list[PytestOutcome]:
        probe, limit = self.probe(is_live=bool(runner.live_module)), runner.limits.call_seconds
        seconds = own_seconds(limit) * questions.seconds / limit
        outcomes = runner.ask(
            probe,
            questions.cases,
            seconds,
            questions.budget,
            hidden=questions.hidden,
            watched=questions.watched,
        )
        return [self.judged(outcome, questions.object_places, own_seconds(limit)) for outcome in outcomes]

    def judged(self, told: Outcome, object_places: Collection[str] | None, seconds: float) -> PytestOutcome:
        """What a test said of itself inside, with its comparisons made again."""
        outcome = PytestOutcome(
            fault=told.fault, printed=told.printed, called=told.called, seconds=told.seconds
        )
        if told.fault:
            return outcome
        try:
            self.import_libraries(["torch"])
            answer = msgpack.decode(wire.decode(told.answer), type=InsideAnswer)
            with cpu_limit(seconds), _memory_limit():
                doubts = unconfirmed(answer.claims)
        except (wire.Malformed, MsgspecError, TypeError, ValueError, OutOfTime):
            outcome.fault = forgery().fault
            return outcome
        ending = answer.ending
        outcome.object_places = set(doubts)
        complaints = [text for site, text in doubts.items() if site not in (object_places or ())]
        if complaints and object_places is not None and ending.kind == "passed":
            ending = Ending("failed", detail=complaints[0])
        return self.ended(outcome, ending)

    def outside(
        self, runner: Runner, questions: Questions, *, keeps_inputs: bool = False
    ) -> list[PytestOutcome]:
        def send(turn: bytes) -> bytes:
            runner.cases_put += 1
            return runner.converse(turn, questions.seconds, questions.budget, hidden=questions.hidden).payload

        if runner.channel is None or (runner.has_seen_hidden and not questions.hidden):
            runner.start(describe=False)  # now, so that it inherits nothing of the test's surroundings
        self.import_libraries(self.tests.packages)
        # `import *` gives only what the test uses, so that another task's absence costs it nothing.
        modules = self.files.student_modules
        names = {module: [name for name in modules[module] if name in self.words] for module in modules}
        link = StudentLink(
            send, self.tests.main_module, names, questions.object_places, list(questions.watched)
        )
        link.copies.keeps_own = keeps_inputs
        test = OpenTest(self.compiled, self.files.folder, link.module)
        outcomes: list[PytestOutcome] = []
        with quietly(self.files.folder), _memory_limit():
            for case in questions.cases:
                outcomes.append(self.case_outside(test, link, case, runner, questions.budget))
                if outcomes[-1].fault and outcomes[-1].fault.is_fatal:
                    break
        return outcomes

    def case_outside(
        self, test: OpenTest, link: StudentLink, case: bytes, runner: Runner, budget: Budget
    ) -> PytestOutcome:
        started, error, ending = time.process_time(), None, Ending("failed")
        try:
            # Describing a failure may call the student's `__repr__`, and so lose their process.
            with cpu_limit(own_seconds(runner.limits.call_seconds)), contextlib.suppress(Lost):
                error = test.run(case, before=link.start_case)
                ending = test.ending(error)
        except OutOfTime:
            link.lost = Fault("timeout", "Timeout", "")
        used = time.process_time() - started
        budget.seconds -= used
        runner.clock.seconds -= used
        if budget.seconds < 0:
            link.lost = link.lost or Fault("timeout", "TaskTimeout", "")
        if link.lost:
            runner.restart()
        link.note_changes()
        outcome = PytestOutcome(
            printed=link.printed[: runner.limits.output_kb * 1024],
            called=link.called,
            object_places=link.seen_places,
            shared_values=link.copies.has_shared,
            changed_inputs=link.copies.own_changes > 0,
            obstacle=link.obstacle,
        )
        if error or link.lost or link.object_places is None:
            outcome.transcript = link.transcript
        if fault := link.lost or getattr(error, "fault", None):
            outcome.fault = runner.trimmed(fault)
            return outcome
        return self.ended(outcome, ending)

    def ended(self, outcome: PytestOutcome, ending: Ending) -> PytestOutcome:
        if ending.kind in ("passed", "discarded"):
            outcome.answer = PASSED if ending.kind == "passed" else DISCARDED
            return outcome
        code = self.statement_at(ending.file, ending.line)
        outcome.sentence = f"The test failed at `{code[:300]}`." if code else "The test failed."
        outcome.detail, outcome.was_skipped = ending.detail[:MAX_DETAIL], ending.kind == "skipped"
        outcome.answer = wire.encode([outcome.sentence, outcome.detail])
        return outcome

    def statement_at(self, file: str, line: int) -> str:
        """Only one of this test's own, since the student's process may have chosen the line."""
        found = ""
        for part in self.parts:
            for node in part.nodes if part.file == file and not part.is_heading else ():
                if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0):
                    found = ast.unparse(node).partition("\n")[0].removesuffix(":")  # the innermost is last
        return found


def _draws(parts: Iterable[FilePart]) -> bool:
    return any(_CHANCE.search(word) for part in parts for word in part.words)


@contextlib.contextmanager
def quietly(folder: Path) -> Iterator[None]:
    """For a test's own code in the grader's process."""
    with (
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        yield


@contextlib.contextmanager
def _memory_limit() -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    wanted = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + _MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (wanted if soft < 0 else min(soft, wanted), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
