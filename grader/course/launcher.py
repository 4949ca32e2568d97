"""Choosing how to start the processes of each assignment, and proving that they are confined."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import replace

from grader import sandbox
from grader.course.config import AssignmentConfig
from grader.course.data_files import data_files
from grader.course.importing import definitions_of
from grader.course.location import CONFIG_FILE, Course, builtin_root
from grader.course.packages import importable
from grader.errors import GraderError, UsageError
from grader.sandbox.channel import Budget
from grader.sandbox.limits import Limits
from grader.sandbox.messages import Load, Probe
from grader.sandbox.process import TEMPORARY_PREFIX, Process, ProcessSource, Setup, Supplies, unguessable_name
from grader.sandbox.runner import Runner

_PROGRAM = "grader.child.main"
_CURE = (
    "Grade on Linux 5.13 or later with Landlock enabled (on Windows, WSL2 is that), or install Docker or "
    "Podman, which `grader grade` then uses. If you trust all the code, pass --unconfined."
)


class CannotConfine(UsageError):
    pass


@dataclass(frozen=True)
class LauncherSettings:
    course: Course
    secrets: list[str] = field(default_factory=list)  # paths that must be closed, even among the libraries
    confine: bool = True
    max_landlock_abi: int = 1000  # lower it to behave as on an older kernel


def settings_for(course: Course, *, confine: bool, secrets: Iterable[Path] = ()) -> LauncherSettings:
    closed = (
        course.root / CONFIG_FILE,
        course.reference,
        course.bank_folder,
        builtin_root() / "reference",
        *secrets,
    )
    return LauncherSettings(course, [str(path.resolve()) for path in closed], confine)


class CourseLauncher:
    """Keeps a source of processes for each set of packages and files, started when it is first needed."""

    def __init__(self, settings: LauncherSettings) -> None:
        self.settings = settings
        self.supplies: dict[tuple[str, ...], Supplies] = {}  # by assignment and its test's imports
        self.requests: dict[str, Load] = {}  # by assignment
        self.sources: dict[Supplies, ProcessSource] = {}
        self.proved: set[ProcessSource] = set()
        # One starts now, and warms up while the grader does: the lightest, as the others may go unused.
        self.lightest = min(settings.course.assignments, key=self.weight)
        self.source(self.lightest)

    def weight(self, assignment: AssignmentConfig) -> int:
        return len(set(self.settings.course.config.rules(assignment).allowed_imports) - {"numpy"})

    def source(self, assignment: AssignmentConfig, test_imports: tuple[str, ...] = ()) -> ProcessSource:
        key = (assignment.id, *test_imports)
        if key not in self.supplies:
            self.supplies[key] = _supplies_of(self.settings.course, assignment, test_imports)
        supplies = self.supplies[key]
        if supplies not in self.sources:
            self.sources[supplies] = _open_source(self.settings, supplies)
        return self.sources[supplies]

    def proved_source(
        self, assignment: AssignmentConfig, test_imports: tuple[str, ...] = ()
    ) -> ProcessSource:
        source = self.source(assignment, test_imports)
        if self.settings.confine and source not in self.proved:
            _send_canary(source, self.settings.secrets, self.load_request(assignment).data)
            self.proved.add(source)
        return source

    @cached_property
    def layers(self) -> list[str]:
        return self.source(self.lightest).layers

    def launch(self, assignment: AssignmentConfig, limits: Limits, test_imports: tuple[str, ...]) -> Process:
        return self.proved_source(assignment, test_imports).start(limits)

    def runner(
        self,
        assignment: AssignmentConfig,
        files: dict[str, bytes],
        graded_on: tuple[int, int] | None = None,
        limits: Limits | None = None,
    ) -> Runner:
        """For a submission's files or the solution's. `limits` replace those of assignments.yaml."""
        course = self.settings.course
        absent = [file for file in assignment.task_files if file not in files]
        if 0 < len(absent) < len(assignment.task_files):
            # To hand in only the edited files is the same as to hand in the whole tree.
            blank = {}
            if course.has_solutions:
                from grader.course.template import templates  # only with solutions

                blank = templates(course, assignment)
            files = {file: blank.get(file, "").encode() for file in absent} | files
        request = replace(self.load_request(assignment), graded_on=graded_on)
        limits = limits or course.config.rules(assignment).limits
        runner = Runner(partial(self.launch, assignment), request, limits, files)
        runner.absent = absent
        return runner

    def load_request(self, assignment: AssignmentConfig) -> Load:
        """What every process of this assignment is told."""
        if assignment.id not in self.requests:
            course = self.settings.course
            packages = importable(course.config.rules(assignment).allowed_imports)
            self.requests[assignment.id] = Load(
                definitions=definitions_of(assignment),
                given_files={
                    name: path.read_bytes() for name, path in course.given_modules(assignment).items()
                },
                data=list(data_files(course, assignment)),
                targets=[task.target for task in assignment.tasks if not task.manual],
                given=assignment.given,
                packages=packages,
                withheld=sorted(set(_supplies_of(course, assignment).packages) - set(packages)),
                is_mirrored=any(task.in_place or task.may_change for task in assignment.tasks),
                forbidden=course.config.rules(assignment).forbidden_imports,
            )
        return self.requests[assignment.id]

    def close(self) -> None:
        for source in self.sources.values():
            source.close()


def open_launcher(settings: LauncherSettings) -> contextlib.closing[CourseLauncher]:
    """Returns at once."""
    return contextlib.closing(CourseLauncher(settings))


def prove_confinement(launcher: CourseLauncher) -> None:
    """Fail now, if the first `launch` would."""
    launcher.proved_source(launcher.lightest)


def can_confine(course: Course) -> bool:
    try:
        with open_launcher(settings_for(course, confine=True)) as launcher:
            prove_confinement(launcher)
    except CannotConfine:
        return False
    return True


def has_confinement() -> bool:
    """Whether this kind of system has a way. Unlike `can_confine`, it starts no process to prove that."""
    if not _can_fork():
        return False
    if os.geteuid() == 0:
        return True
    from grader.sandbox import landlock  # only with confinement

    return landlock.abi() > 0


def _can_fork() -> bool:
    return sys.platform == "linux" and hasattr(os, "fork")


def _supplies_of(
    course: Course, assignment: AssignmentConfig, test_imports: tuple[str, ...] = ()
) -> Supplies:
    allowed = [*course.config.rules(assignment).allowed_imports, *test_imports]
    if "torch" in allowed and any(course.folder(assignment).glob("test_*.py")):
        allowed.append("pytest")  # such tests run inside, and a second zygote would import torch again
    return Supplies(
        allowed=tuple(sorted(set(allowed) - {"numpy"})),
        packages=importable(allowed),
        files=tuple((name, str(path.resolve())) for name, path in data_files(course, assignment).items()),
        has_solutions=course.has_solutions,
        has_tests=course.has_solutions or any(course.reference.glob("*/test_*.py")),
    )


def _open_source(settings: LauncherSettings, supplies: Supplies) -> ProcessSource:
    setup = Setup(
        program=_PROGRAM,
        supplies=supplies,
        secrets=settings.secrets,
        confine=settings.confine,
        max_landlock_abi=settings.max_landlock_abi,
        folder=str(Path(tempfile.gettempdir(), unguessable_name()).resolve()),
    )
    if _can_fork():
        from grader.sandbox.fork_launcher import Zygote

        return Zygote(setup)
    from grader.sandbox.spawn_launcher import Spawner

    return Spawner(setup)


def _send_canary(source: ProcessSource, secrets: list[str], data: list[str]) -> None:
    """Raise unless a canary, run just as a submission is, finds every door shut but those to the data."""
    from grader.data import wire  # late, so that a zygote can be started before NumPy is imported here

    if not source.layers:
        raise CannotConfine(
            "Submissions cannot be confined on this system, so they could read the solutions and your files. "
            + _CURE
        )
    files = {"canary.py": Path(sandbox.__file__).with_name("canary.py").read_bytes()}
    request = Load(definitions={"canary.py": []})
    with (
        tempfile.NamedTemporaryFile(prefix=TEMPORARY_PREFIX) as bait,
        Runner(lambda limits, _: source.start(limits), request, Limits(), files) as runner,
    ):
        case = wire.encode({"bait": bait.name, "secrets": secrets, "data": data})
        try:
            (outcome,) = runner.ask(Probe("breaches"), [case], 30, Budget(30))
        except GraderError as error:
            raise CannotConfine(f"{error} {_CURE}") from None
    if outcome.fault:
        raise CannotConfine(
            f"Confined code cannot run here ({outcome.fault.type}: {outcome.fault.message}). {_CURE}"
        )
    breaches = wire.decode_answer(outcome.answer)
    if breaches:
        raise CannotConfine(f"Confinement does not hold: a submission could {', '.join(breaches)}. {_CURE}")
