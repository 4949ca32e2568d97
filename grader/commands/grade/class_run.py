"""A class run: add to the term, run what code has to be run, and bring the folder up to date."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.commands.grade.judging import Judging, Track
from grader.term.inputs import Inputs
from grader.term.publication import Publication, publish
from grader.term.term import Term


@dataclass
class Finished(Publication):
    run_afresh: int  # students


@dataclass(kw_only=True)
class ClassRun(Inputs):
    out: Path
    jobs: int
    confine: bool = True
    announce: Callable[[str], None] = lambda text: None
    track: Track = lambda items, total: iter(items)

    def run(self) -> Finished:
        with Term.held(self.out, self.course, self.files) as term:
            self.add_to(term)
            secrets = [self.out, *self.files]
            run_afresh = Judging(
                term, self.course, self.jobs, self.confine, secrets, self.announce, self.track
            ).run()
            return Finished(**vars(publish(term.book, term.folder, jobs=self.jobs)), run_afresh=run_afresh)
