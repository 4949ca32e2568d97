"""A run of `grader grade`: add to the term, run what code has to be run, and bring the folder up to date."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.course.location import Course, find_config, open_instructors_course
from grader.errors import UsageError
from grader.term import migrations
from grader.term.folder import OutputFolder
from grader.term.inputs import RunInputs
from grader.term.publication import Publication, publish
from grader.term.regrading import Regrader, Track
from grader.term.term import Term


@dataclass
class FinishedRun(Publication):
    run_afresh: int  # students


@dataclass(kw_only=True)
class ClassRun(RunInputs):
    out: Path
    jobs: int
    confine: bool = True
    announce: Callable[[str], None] = lambda text: None
    track: Track = lambda items, total: iter(items)

    def run(self) -> FinishedRun:
        with Term.held(self.out, self.course, self.files) as term:
            self.add_to(term)
            run_afresh = self.judge(term)
            migrations.after_grading(term.records, term.config)
            publication = publish(term.book, term.folder, jobs=self.jobs)
            return FinishedRun(**vars(publication), run_afresh=run_afresh)

    def judge(self, term: Term) -> int:
        """Returns the number of students whose code was run."""
        secrets = [self.out, *self.files]
        return Regrader(term, self.course, self.jobs, self.confine, secrets, self.announce, self.track).run()


def course_of_term(path: Path | None, only: tuple[str, ...], out: Path) -> Course:
    """The one that was named, or that we are in, or else the one that the term remembers."""
    if path is None and find_config() is None:
        # A new folder only lacks a course. What is wrong with an old one must be said.
        ignored = () if OutputFolder(out).shows_a_term else (UsageError,)
        with contextlib.suppress(*ignored), contextlib.closing(Term.open(out)) as term:
            path = term.course_root
    return open_instructors_course(path, only)
