"""Choosing how to start processes, and proving that they are confined."""

import contextlib
import importlib.util
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from grader.course.config import AssignmentConfig, CourseConfig
from grader.course.location import CONFIG_FILE, Course, builtin_root
from grader.errors import GraderError, UsageError
from grader.sandbox.process import TEMPORARY_PREFIX, Launcher
from grader.sandbox.settings import Settings

_CURE = (
    "Grade on Linux 5.13 or later with Landlock enabled, or as root in a container (the project's Dockerfile "
    "makes one). If you trust all the code, pass --unconfined."
)


def settings_for(course: Course, *, confine: bool, secrets: Iterable[Path] = ()) -> Settings:
    closed = (
        course.root / CONFIG_FILE,
        course.reference,
        course.bank_folder,
        builtin_root() / "reference",
        *secrets,
    )
    return Settings(
        limits=course.config.limits,
        allowed=course.config.allowed_imports,
        secrets=[str(path.resolve()) for path in closed],
        confine=confine,
    )


def open_launcher(settings: Settings) -> contextlib.closing[Launcher]:
    """Returns at once. Call `prove_confinement` before the launcher runs a submission."""
    for package in settings.allowed:
        if importlib.util.find_spec(package) is None:
            raise UsageError(f"allowed_imports lists {package!r}, which is not installed. Install it.")
    if sys.platform == "linux" and hasattr(os, "fork"):
        from grader.sandbox.fork_launcher import ForkingLauncher

        return contextlib.closing(ForkingLauncher(settings))
    from grader.sandbox.spawn_launcher import SpawningLauncher

    return contextlib.closing(SpawningLauncher(settings))


def can_confine(course: Course) -> bool:
    settings = settings_for(course, confine=True)
    try:
        with open_launcher(settings) as launcher:
            prove_confinement(launcher, settings)
    except (UsageError, GraderError):
        return False
    return True


def prove_confinement(launcher: Launcher, settings: Settings) -> None:
    """Raise unless a canary, run just as a submission is, finds every door shut."""
    from grader.data import wire
    from grader.sandbox.channel import Budget
    from grader.sandbox.child.messages import Probe
    from grader.sandbox.runner import Runner

    if not settings.confine:
        return
    if not launcher.layers:
        raise UsageError(
            "Submissions cannot be confined on this system, so they could read the solutions and your files. "
            + _CURE
        )
    files = {"canary.py": Path(__file__).with_name("canary.py").read_bytes()}
    with (
        tempfile.NamedTemporaryFile(prefix=TEMPORARY_PREFIX) as bait,
        Runner(
            launcher, CourseConfig(assignments=[], seed=0), AssignmentConfig(id="canary", tasks=[]), files
        ) as runner,
    ):
        case = wire.encode({"bait": bait.name, "secrets": settings.secrets})
        (outcome,) = runner.ask(Probe("breaches"), [case], 30, Budget(30))
    if outcome.fault:
        raise GraderError(
            f"Confined code cannot run here ({outcome.fault.type}: {outcome.fault.message}). {_CURE}"
        )
    if breaches := wire.decode_answer(outcome.answer):
        raise UsageError(f"Confinement does not hold: a submission could {', '.join(breaches)}. {_CURE}")
