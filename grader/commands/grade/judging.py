"""Running the code whose verdict is missing or out of date, and nothing else."""

import contextlib
import dataclasses
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from grader.commands.workers import Failed, Pool
from grader.course.bank.format import Bank
from grader.course.bank.store import open_banks
from grader.course.location import Course
from grader.grading.points import ungraded
from grader.lms.term.facts import Basis, HandIn
from grader.lms.term.gradebook import verdict_key
from grader.lms.term.records import Records
from grader.lms.term.term import Term
from grader.lms.term.verdicts import basis_of, holds, verdict_on
from grader.pipeline import Grader
from grader.result import Provenance, Result
from grader.sandbox.launcher import settings_for
from grader.submission import Submission

Track = Callable[[Iterable[Any], int], Iterator[Any]]
_SAVE_SECONDS = 0.5  # saving waits for the disk, which takes longer than grading a small program


class Job(NamedTuple):
    files: str  # their key in the records
    verdicts: dict[str, str]  # the key of each that is wanted, by assignment


def run_job(records: Records, grader: Grader, job: Job) -> Result:
    """In a worker."""
    files = records.files.get(job.files) or {}
    return grader.grade(Submission(student="", files=files), dict.fromkeys(job.verdicts))


@dataclass
class Judging:
    term: Term
    course: Course  # verdicts are renewed for its assignments; for others, only made if there is none
    jobs: int
    confine: bool
    secrets: Sequence[Path]
    announce: Callable[[str], None]
    track: Track

    def __post_init__(self) -> None:
        self._banks: dict[str, Bank] = {}
        self._bases: dict[str, Basis] = {}

    def run(self) -> int:
        """Returns the number of students whose code was run."""
        done: set[str] = set()
        students: set[str] = set()
        # A verdict may show that a hand-in holds no attempt, and then an earlier one counts.
        while stale := [
            (id, h) for id, h in self._counted() if verdict_key(h) not in done and self._is_stale(h)
        ]:
            jobs: dict[str, dict[str, str]] = defaultdict(dict)
            for student, hand_in in stale:
                students.add(student)
                if (key := verdict_key(hand_in)) not in done:
                    done.add(key)
                    jobs[hand_in.files][hand_in.assignment] = key
            self._judge([Job(*job) for job in jobs.items()])
        return len(students)

    def _counted(self) -> Iterator[tuple[str, HandIn]]:
        book = self.term.book
        self._verdicts = book.verdicts
        for student in book.directory.students:
            for assignment in book.assignments:
                hand_in = book.counted(student, assignment.id)
                if hand_in and hand_in.is_whole and not hand_in.refusal:
                    yield student.id, hand_in

    def _is_stale(self, hand_in: HandIn) -> bool:
        id, verdict = hand_in.assignment, self._verdicts.get(verdict_key(hand_in))
        if verdict is None:
            return True
        if all(id != assignment.id for assignment in self.course.assignments):
            return False
        self._open([id])
        return not holds(verdict, self._bases[id])

    def _open(self, ids: Iterable[str]) -> None:
        if course := self._narrowed(set(ids) - self._banks.keys()):
            self._banks |= open_banks(course, self.announce)
            for each in course.assignments:
                self._bases[each.id] = basis_of(course, each, self._banks[each.id], confine=self.confine)

    def _narrowed(self, ids: set[str]) -> Course | None:
        assignments = [assignment for assignment in self.course.config.assignments if assignment.id in ids]
        return dataclasses.replace(self.course, assignments=assignments) if assignments else None

    def _judge(self, jobs: list[Job]) -> None:
        self._open(ids := {id for job in jobs for id in job.verdicts})
        course = self._narrowed(ids)
        assert course
        pool = Pool(
            course, self._banks, settings_for(course, confine=self.confine, secrets=self.secrets), self.jobs
        )
        unsaved: list[tuple[Job, Result]] = []
        saved_at = 0.0
        try:
            with contextlib.closing(pool.run(partial(run_job, self.term.records), jobs)) as replies:
                for job, reply in self.track(replies, len(jobs)):
                    unsaved.append(
                        (job, ungraded(course, "", reply.reason) if isinstance(reply, Failed) else reply)
                    )
                    if time.monotonic() > saved_at + _SAVE_SECONDS:
                        self._save(unsaved)
                        saved_at = time.monotonic()
        finally:
            self._save(unsaved)

    def _save(self, unsaved: list[tuple[Job, Result]]) -> None:
        records = self.term.records
        with records.transaction():
            for job, result in unsaved:
                for assignment in (each for each in result.assignments if each.id in job.verdicts):
                    verdict = verdict_on(assignment, self._bases, result.provenance or Provenance())
                    records.verdicts.put(job.verdicts[assignment.id], verdict)
                    records.results.put(job.verdicts[assignment.id], assignment)
        unsaved.clear()
