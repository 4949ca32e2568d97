import gc
import io
import sys
from pathlib import Path

import click

from grader.commands import options

DEFAULT_OUT = "grader-report"


@click.command()
@click.argument("path", type=options.EXISTING, required=False)
@click.option("--out", type=options.FOLDER, help=f"Where the reports go. By default, {DEFAULT_OUT}.")
@options.course
@options.assignment
@click.option("--task", "tasks", multiple=True, metavar="ID", help="Only this task. May be repeated.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@options.reveal
@options.unconfined
def check(
    path: Path | None,
    out: Path | None,
    course_path: Path | None,
    only: tuple[str, ...],
    tasks: tuple[str, ...],
    watch: bool,
    reveal: bool,
    unconfined: bool,
) -> None:
    """Check one submission: a folder, a file or a zip.

    PATH is by default the student kit that you are in, or else the current folder.
    """
    from grader.course.location import open_course
    from grader.sandbox.launcher import open_launcher, prove_confinement, settings_for

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the student's characters
    course = open_course(course_path, only)
    kit = None if course.has_solutions else course.root  # a student's own code needs no confinement
    home = kit or Path.cwd()
    path, out = (path or home).resolve(), (out or home / DEFAULT_OUT).resolve()
    # What surrounds the interpreter is closed already, but for the libraries that a submission needs.
    libraries = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    secrets = [p for p in (path, out) if not any(library.is_relative_to(p) for library in libraries)]
    settings = settings_for(course, confine=not unconfined and not kit, secrets=secrets)
    with open_launcher(settings) as launcher:  # it warms up during these imports
        from grader.course.bank.store import open_banks
        from grader.kit.check.memory import Memory
        from grader.kit.check.outputs import keep_compiled_templates, output_paths, require_ours
        from grader.kit.check.second_core import TwoCoreGrader, has_second_core
        from grader.kit.check.selection import Choice
        from grader.kit.check.session import Session
        from grader.kit.check.work import Work
        from grader.pipeline import Grader

        choice = Choice(course, tasks)
        require_ours(out)
        kind = TwoCoreGrader if kit and has_second_core() else Grader
        grader = kind(course, open_banks(course, options.announce), launcher)
        keep_compiled_templates(course.bank_folder / "__pycache__")
        gc.freeze()  # or every collection, the last one too, walks all that was imported
        reports = [*output_paths(out), *output_paths(path / DEFAULT_OUT)]
        work = Work(course, path, reports, is_kit=path == kit)
        memory = Memory(grader, may_parse=watch and not settings.confine)
        session = Session(grader, choice, work, out, reveal, memory)
        prove_confinement(launcher)
        status = session.watch() if watch else session.check(session.work.read())
    sys.exit(status)
