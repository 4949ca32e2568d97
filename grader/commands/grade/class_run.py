"""A class run from the download to the class page."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import json
from msgspec.structs import replace

from grader.commands.grade.student_job import StudentJob
from grader.commands.workers import Failed, Pool
from grader.course.bank.store import open_banks
from grader.course.location import Course
from grader.files import digest, write_whole
from grader.intake.inventory import listed
from grader.lms import Gradebook, read_roster
from grader.lms.book import FILES
from grader.lms.download import read_class
from grader.lms.entry import Attention
from grader.lms.folder import OutputFolder
from grader.lms.record import Standing, course_bases
from grader.report.class_page import render_class_page
from grader.report.summary import StudentSummary
from grader.sandbox.launcher import settings_for

Track = Callable[[Iterable[Any], int], Iterator[Any]]


@dataclass
class Finished:
    layout: str
    summaries: list[StudentSummary]
    run_afresh: int
    attention: list[str]
    moved: list[str]
    files: list[Path]  # the class page first


@dataclass(kw_only=True)
class ClassRun:
    course: Course
    download: Path
    out: Path
    jobs: int
    roster: Path | None = None
    adjustments: Path | None = None
    column: str | None = None
    reveal: bool = False
    confine: bool = True
    announce: Callable[[str], None] = lambda text: None
    track: Track = lambda items, total: iter(items)

    def run(self) -> Finished:
        config, folder = self.course.config, OutputFolder(self.out)
        tables = [path for path in (self.roster, self.adjustments) if path]
        roster = read_roster(self.roster) if self.roster else None
        download = read_class(
            self.download,
            [assignment.id for assignment in config.assignments],
            roster,
            ignore=[self.out, *tables, *folder.entries],
            defines=config.targets,
        )
        book = Gradebook(self.course, download, roster, self.adjustments, self.column)
        with folder.claimed([self.download, *tables]):
            banks = open_banks(self.course, self.announce)
            contents = [path.read_bytes() if path else b"" for path in (self.roster, self.adjustments)]
            policy = digest([json.encode((config, self.reveal)), *contents])
            bases = course_bases(self.course, banks, confine=self.confine)
            job = StudentJob(self.course, book, folder, bases, policy, self.reveal, folder.finished_runs)
            settings = settings_for(
                self.course, confine=self.confine, secrets=[self.download, self.out, *tables]
            )
            standings = {}
            with contextlib.closing(
                Pool(self.course, banks, settings, self.jobs).run(job, download.entries)
            ) as done:
                for entry, standing in self.track(done, len(download.entries)):
                    is_failed = isinstance(standing, Failed)
                    standings[entry.student] = (
                        job.fail(entry.student, standing.reason) if is_failed else standing
                    )
            finished = self.conclude(folder, book, dict(sorted(standings.items())), download.layout)
            folder.finish_run()
        return finished

    def conclude(
        self, folder: OutputFolder, book: Gradebook, standings: dict[str, Standing], layout: str
    ) -> Finished:
        exported = book.export(self.out, (standing.row for standing in standings.values()), folder.report)
        attention = list(exported.attention)
        attention += [Attention(text, student) for student, s in standings.items() for text in s.attention]
        if gone := sorted(folder.recorded_students() - set(standings)):
            attention.append(
                Attention(f"Not in this download, so their reports are from an earlier run: {listed(gone)}.")
            )
        if outdated := [
            name for name in FILES if self.out / name not in exported.files and (self.out / name).exists()
        ]:
            attention.append(
                Attention(f"Do not upload {listed(outdated)}: this run could not bring it up to date.")
            )
        summaries = []
        for row in exported.rows:
            missing = StudentSummary(student=row.student, state=row.state, reason=row.reason)
            summary = standings[row.student].summary if row.student in standings else missing
            summaries.append(replace(summary, name=book.name(row.student), section=book.section(row.student)))
        # The page lists the students who have no grade itself.
        said_twice = {(row.student, f"No grade. {row.reason}") for row in exported.rows}
        lines = [(a, f"{_who(book, a.student)}: {a.text}" if a.student else a.text) for a in attention]
        on_page = [line for a, line in lines if (a.student, a.text) not in said_twice]
        moved = [standing.moved for standing in standings.values() if standing.moved]
        write_whole(folder.index, render_class_page(self.course.config.title, summaries, on_page, moved))
        run_afresh = sum(standing.was_run for standing in standings.values())
        return Finished(
            layout, summaries, run_afresh, [line for _, line in lines], moved, [folder.index, *exported.files]
        )


def _who(book: Gradebook, student: str) -> str:
    name = book.name(student)
    return f"{name} ({student})" if name else student
