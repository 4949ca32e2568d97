"""Choosing how to start the processes of each assignment, and proving that they are confined."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from grader.course.config import AssignmentConfig, CourseConfig, Limits
from grader.course.data_files import data_files
from grader.course.importing import definitions_of
from grader.course.location import CONFIG_FILE, Course, builtin_root
from grader.course.packages import importable
from grader.course.template import templates
from grader.errors import GraderError, UsageError
from grader.sandbox.child.messages import Load
from grader.sandbox.process import TEMPORARY_PREFIX, Launcher, Process, Source
from grader.sandbox.runner import Runner
from grader.sandbox.settings import Settings
from grader.sandbox.zygote_messages import Setup, Supplies

_CURE = (
    "Grade on Linux 5.13 or later with Landlock enabled (on Windows, WSL2 is that), or install Docker or "
    "Podman, which `grader grade` then uses. If you trust all the code, pass --unconfined."
)


class CannotConfine(UsageError):
    pass


def settings_for(course: Course, *, confine: bool, secrets: Iterable[Path] = ()) -> Settings:
    closed = (
        course.root / CONFIG_FILE,
        course.reference,
        course.bank_folder,
        builtin_root() / "reference",
        *secrets,
    )
    return Settings(course, [str(path.resolve()) for path in closed], confine)


class CourseLauncher:
    """Keeps a source of processes for each set of packages and files, started when it is first needed."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.supplies: dict[str, Supplies] = {}  # by assignment
        self.requests: dict[str, Load] = {}  # by assignment
        self.sources: dict[Supplies, Source] = {}
        self.proved: set[Source] = set()
        # One starts now, and warms up while the grader does: the lightest, as the others may go unused.
        self.lightest = min(settings.course.assignments, key=self.weight)
        self.source(self.lightest)

    def weight(self, assignment: AssignmentConfig) -> int:
        return len(set(self.settings.course.config.rules(assignment).allowed_imports) - {"numpy"})

    def source(self, assignment: AssignmentConfig) -> Source:
        settings, course = self.settings, self.settings.course
        if assignment.id not in self.supplies:
            allowed = course.config.rules(assignment).allowed_imports
            self.supplies[assignment.id] = Supplies(
                tuple(sorted(set(allowed) - {"numpy"})),
                importable(allowed),
                tuple((name, str(path.resolve())) for name, path in data_files(course, assignment).items()),
            )
        if (supplies := self.supplies[assignment.id]) not in self.sources:
            setup = Setup(
                supplies=supplies,
                secrets=settings.secrets,
                confine=settings.confine,
                max_landlock_abi=settings.max_landlock_abi,
                folder=os.path.realpath(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX)),
            )
            self.sources[supplies] = _open_source(setup)
        return self.sources[supplies]

    def proved_source(self, assignment: AssignmentConfig) -> Source:
        source = self.source(assignment)
        if self.settings.confine and source not in self.proved:
            _send_canary(source, self.settings.secrets)
            self.proved.add(source)
        return source

    @cached_property
    def layers(self) -> list[str]:
        return self.source(self.lightest).layers

    def launch(self, assignment: AssignmentConfig, limits: Limits | None = None) -> Process:
        limits = limits or self.settings.course.config.rules(assignment).limits
        return self.proved_source(assignment).start(limits)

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
            blank = templates(course, assignment) if course.has_solutions else {}
            files = {file: blank.get(file, "").encode() for file in absent} | files
        runner = Runner(self, course.config, assignment, files, graded_on, limits)
        runner.absent = absent
        return runner

    def load_request(self, assignment: AssignmentConfig) -> Load:
        """What every process of this assignment is told."""
        if assignment.id not in self.requests:
            course = self.settings.course
            self.requests[assignment.id] = Load(
                definitions=definitions_of(assignment),
                given_files={
                    name: path.read_bytes() for name, path in course.given_modules(assignment).items()
                },
                data=list(data_files(course, assignment)),
                targets=[task.target for task in assignment.tasks if not task.manual],
                given=assignment.given,
                forbidden=course.config.rules(assignment).forbidden_imports,
            )
        return self.requests[assignment.id]

    def close(self) -> None:
        for source in self.sources.values():
            source.close()


def open_launcher(settings: Settings) -> contextlib.closing[CourseLauncher]:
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
    from grader.sandbox import landlock

    return landlock.abi() > 0


def _can_fork() -> bool:
    return sys.platform == "linux" and hasattr(os, "fork")


def _open_source(setup: Setup) -> Source:
    if _can_fork():
        from grader.sandbox.fork_launcher import Zygote

        return Zygote(setup)
    from grader.sandbox.spawn_launcher import Spawner

    return Spawner(setup)


class _CanaryLauncher(Launcher):
    def __init__(self, source: Source) -> None:
        self.source = source

    @property
    def layers(self) -> list[str]:
        return self.source.layers

    def load_request(self, assignment: AssignmentConfig) -> Load:
        return Load(definitions={"canary.py": []})

    def launch(self, assignment: AssignmentConfig, limits: Limits | None = None) -> Process:
        return self.source.start(Limits())


def _send_canary(source: Source, secrets: list[str]) -> None:
    """Raise unless a canary, run just as a submission is, finds every door shut."""
    from grader.data import wire
    from grader.sandbox.channel import Budget
    from grader.sandbox.child.messages import Probe

    if not source.layers:
        raise CannotConfine(
            "Submissions cannot be confined on this system, so they could read the solutions and your files. "
            + _CURE
        )
    files = {"canary.py": Path(__file__).with_name("canary.py").read_bytes()}
    course, assignment = CourseConfig(assignments=[], seed=0), AssignmentConfig(id="canary", tasks=[])
    with (
        tempfile.NamedTemporaryFile(prefix=TEMPORARY_PREFIX) as bait,
        Runner(_CanaryLauncher(source), course, assignment, files) as runner,
    ):
        case = wire.encode({"bait": bait.name, "secrets": secrets})
        try:
            (outcome,) = runner.ask(Probe("breaches"), [case], 30, Budget(30))
        except GraderError as error:
            raise CannotConfine(f"{error} {_CURE}") from None
    if outcome.fault:
        raise CannotConfine(
            f"Confined code cannot run here ({outcome.fault.type}: {outcome.fault.message}). {_CURE}"
        )
    if breaches := wire.decode_answer(outcome.answer):
        raise CannotConfine(f"Confinement does not hold: a submission could {', '.join(breaches)}. {_CURE}")
