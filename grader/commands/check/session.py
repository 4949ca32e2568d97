"""One run of `grader check`: grade, show and write, once or on every save."""

import contextlib
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import click

from grader.commands.check.memory import Memory
from grader.commands.check.outputs import REPORT, tell_github, write_outputs
from grader.commands.check.selection import Choice
from grader.commands.check.work import Work
from grader.errors import GraderError
from grader.intake.limits import Refused
from grader.pipeline import Grader
from grader.report.terminal import render_terminal
from grader.report.text import inert
from grader.result import Note
from grader.software import PYTHON
from grader.submission import Submission


@dataclass
class Session:
    grader: Grader
    choice: Choice
    work: Work
    out: Path
    reveal: bool
    memory: Memory | None = None  # while watching

    @property
    def warnings(self) -> list[Note]:
        graded_on = next(iter(self.grader.suites.values())).bank.graded_on
        if graded_on is None or graded_on >= sys.version_info[:2]:
            return []
        version = ".".join(map(str, graded_on))
        text = (
            f"You have Python {PYTHON}, and grading uses {version}. Library functions that are "
            f"newer pass here and fail there, so check with {version} before you hand in."
        )
        return [Note(text)]

    def check(self, submission: Submission) -> int:
        """Returns the exit status."""
        if self.memory:
            graded = self.memory.grade(submission, self.choice.to_run)
        else:
            graded = self.grader.grade(submission, self.choice.to_run)
        full = self.choice.narrow(graded)
        full.notes = [*full.notes, *self.warnings]
        result = full.for_student(reveal=self.reveal)
        width = shutil.get_terminal_size().columns
        click.echo(render_terminal(result, colour=sys.stdout.isatty(), width=width))
        for task in full.tasks:
            if task.error:
                click.echo(inert(f"{task.id}: {task.error}"), err=True)
        write_outputs(result, self.out)
        path = self.work.path
        if annotations := tell_github(result, path if path.is_dir() else path.parent):
            click.echo(annotations)
        click.echo(inert(f"Report: {self.out / REPORT}"))
        if result.has_grader_error:
            return GraderError.exit_status
        return int(any(task.status not in ("passed", "unmarked") for task in result.tasks))

    def watch(self) -> int:
        """Until Ctrl+C. Returns the exit status of the last check."""
        status, self.memory = 1, Memory(self.grader)
        with contextlib.suppress(KeyboardInterrupt):
            for version in self.work.versions():
                click.clear()
                if isinstance(version, Refused):
                    click.echo(f"Error: {version}", err=True)
                    status = version.exit_status
                else:
                    status = self.check(version)
                click.echo("Watching for changes. Press Ctrl+C to stop.")
                self.memory.warm_up()
        return status
