"""Setting up `grader check`. The sandbox starts first, and warms up while the rest is imported."""

import contextlib
import gc
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.course.launcher import open_launcher, prove_confinement, settings_for
from grader.course.location import Course

if TYPE_CHECKING:
    from grader.kit.check.session import Session

DEFAULT_OUT = "grader-report"


@contextlib.contextmanager
def open_session(
    course: Course,
    path: Path | None = None,
    out: Path | None = None,
    tasks: Sequence[str] = (),
    *,
    reveal: bool = False,
    confine: bool = True,
) -> Iterator["Session"]:
    kit = None if course.has_solutions else course.root  # a student's own code needs no confinement
    home = kit or Path.cwd()
    path, out = (path or home).resolve(), (out or home / DEFAULT_OUT).resolve()
    # What surrounds the interpreter is closed already, but for the libraries that a submission needs.
    libraries = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    secrets = [p for p in (path, out) if not any(library.is_relative_to(p) for library in libraries)]
    with open_launcher(settings_for(course, confine=confine and not kit, secrets=secrets)) as launcher:
        from grader.course.bank.store import open_banks
        from grader.kit.check.outputs import keep_compiled_templates, output_paths, require_ours
        from grader.kit.check.selection import chosen_tasks
        from grader.kit.check.session import Session
        from grader.kit.check.work import Work
        from grader.pipeline import Grader

        chosen = chosen_tasks(course, tasks)
        require_ours(out)
        grader = Grader(course, open_banks(course, lambda text: click.echo(text, err=True)), launcher)
        keep_compiled_templates(course.bank_folder / "__pycache__")
        gc.freeze()  # or every collection, the last one too, walks all that was imported
        reports = [*output_paths(out), *output_paths(path / DEFAULT_OUT)]
        prove_confinement(launcher)
        yield Session(grader, chosen, Work(course, path, reports, is_kit=path == kit), out, reveal)
