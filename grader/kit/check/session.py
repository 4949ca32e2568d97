"""One run of `grader check`: grade, show and write, once or on every save."""

import contextlib
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click
from msgspec.structs import replace

from grader.errors import GraderError
from grader.grading.points import award_points
from grader.intake.limits import Refused
from grader.kit.check.outputs import REPORT, tell_github, write_outputs
from grader.kit.check.practice import with_practice_judged
from grader.kit.check.work import Work
from grader.pipeline import Grader, Scope
from grader.report import wording
from grader.report.outline import outline
from grader.report.task_text import wrap
from grader.report.terminal import render_terminal
from grader.report.text import inert, listing
from grader.result import Note, Result
from grader.software import PYTHON
from grader.submission import Submission


@dataclass
class Session:
    grader: Grader
    tasks: dict[str, set[str]]  # by assignment
    work: Work
    out: Path
    reveal: bool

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

    def verdicts(self, submission: Submission) -> Result:
        full = self.grader.grade(submission, self.tasks, Scope(mending=False))
        full.notes = [*full.notes, *self.warnings]
        return full

    def with_faulty_lines(self, submission: Submission, verdicts: Result) -> Result:
        """The failed tasks are graded again, this time with the search."""
        assignments = []
        for assignment in verdicts.assignments:
            tasks = {task.id: task for task in assignment.tasks}
            failed = {id for id, task in tasks.items() if task.status in ("failed", "blocked")}
            if failed:
                again = self.grader.grade(submission, {assignment.id: failed})
                tasks |= {task.id: task for task in again.tasks}
            assignments.append(replace(assignment, tasks=list(tasks.values())))
        return award_points(replace(verdicts, assignments=assignments), self.grader.course.config)

    def shown(self, full: Result) -> Result:
        result = full.for_student(reveal=self.reveal)
        return replace(result, assignments=list(map(with_practice_judged, result.assignments)))

    def check(self, submission: Submission, is_outdated: Callable[[], bool] = lambda: False) -> int:
        """Verdicts are shown before the search for faulty lines starts. Returns the exit status."""
        full = self.verdicts(submission)
        result = self.shown(full)
        width = shutil.get_terminal_size().columns
        click.echo(render_terminal(result, colour=sys.stdout.isatty(), width=width))
        if any(task.status == "failed" for task in full.tasks) and not is_outdated():
            full = self.with_faulty_lines(submission, full)
            before, result = result, self.shown(full)
            for line in _findings(before, result, width):
                click.echo(line)
        for task in full.tasks:
            if task.error:
                click.echo(inert(f"{task.id}: {task.error}"), err=True)
        write_outputs(result, self.out)
        path = self.work.path
        annotations = tell_github(result, path if path.is_dir() else path.parent)
        if annotations:
            click.echo(annotations)
        click.echo(inert(f"Report: {self.out / REPORT}"))
        if result.has_grader_error:
            return GraderError.exit_status
        return int(any(task.status not in ("passed", "unchecked", "unmarked") for task in result.tasks))

    def watch(self) -> int:
        """Until Ctrl+C. Returns the exit status of the last check."""
        status = 1
        with contextlib.suppress(KeyboardInterrupt):
            for version in self.work.versions():
                click.clear()
                if isinstance(version, Refused):
                    click.echo(f"Error: {version}", err=True)
                    status = version.exit_status
                else:
                    status = self.check(version, self.work.is_saved_again)
                click.echo("Watching for changes. Press Ctrl+C to stop.")
        return status


def _findings(before: Result, after: Result, width: int) -> list[str]:
    """What the search has added to the verdicts."""
    said = []
    for earlier, task in zip(before.tasks, outline(after).tasks, strict=True):
        if task.result.edits and not earlier.edits:
            said.append(f"`{task.name}`: {wording.faulty_lines(task)}")
            said += [
                f"Line {edit.line} could be `{edit.after.strip()}`."
                for edit in task.result.edits
                if edit.after
            ]
        if earlier.may_depend_on and not task.result.may_depend_on and task.result.status == "failed":
            causes = listing([f"`{id}`" for id in earlier.may_depend_on])
            said.append(f"`{task.name}` has a fault of its own: it still fails with {causes} put right.")
    if before.score != after.score:
        said.append(f"After that search: {wording.score_line(outline(after).marks)}")
    return [line for sentence in said for line in wrap(sentence, width, rest="  ")]
