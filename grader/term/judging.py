"""Running the code whose result is missing or out of date, and nothing else."""

import contextlib
import dataclasses
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import msgpack

from grader.course.bank.format import Bank
from grader.course.bank.store import open_banks
from grader.course.launcher import settings_for
from grader.course.location import Course
from grader.grading.points import ungraded
from grader.pipeline import Grader
from grader.pipeline.solution import require_solution_passes
from grader.pipeline.workers import Failed, Pool
from grader.result import Provenance, Result
from grader.submission import Submission
from grader.term.facts import Basis, HandIn
from grader.term.gradebook import result_key
from grader.term.records import Records
from grader.term.stored_results import basis_of, bring_up_to_date, stored_result
from grader.term.term import Term

Track = Callable[[Iterable[Any], int], Iterator[Any]]
_SAVE_SECONDS = 2  # the workers wait while the disk does, for longer than a small program takes to grade
_decode = msgpack.Decoder(Result).decode


class Job(NamedTuple):
    files: str  # their key in the records
    keys: dict[str, str]  # of each result that is wanted, by assignment


def run_job(records: Records, grader: Grader, job: Job) -> bytes:
    """In a worker. The result is encoded, since pickling it takes several times as long."""
    submission = Submission(student="", files=records.files.get(job.files) or {})
    return msgpack.encode(grader.grade(submission, dict.fromkeys(job.keys)))


@dataclass
class Judging:
    term: Term
    course: Course  # results are renewed for its assignments; for others, only made if there is none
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
        # A result may show that a hand-in holds no attempt, and then an earlier one counts.
        while stale := self._stale(done):
            jobs: dict[str, dict[str, str]] = defaultdict(dict)
            for student, hand_in in stale:
                students.add(student)
                if (key := result_key(hand_in)) not in done:
                    done.add(key)
                    jobs[hand_in.files][hand_in.assignment] = key
            self._judge([Job(files, keys) for files, keys in jobs.items()])
        return len(students)

    def _stale(self, done: set[str]) -> list[tuple[str, HandIn]]:
        """The hand-ins that count and need a result, each with its student."""
        book, records = self.term.book, self.term.records
        counted = [(s.id, book.counted(s, a.id)) for s in book.directory.students for a in book.assignments]
        runnable = [
            (id, h) for id, h in counted if h and h.is_whole and not h.refusal and result_key(h) not in done
        ]
        judged = {result_key(h): h.assignment for _, h in runnable if result_key(h) in book.stored_results}
        renewed = {each.id: each for each in self.course.assignments if each.id in judged.values()}
        self._open(renewed)
        fresh = set()
        with records.transaction():
            for key, id in judged.items():
                stored = book.stored_results[key]
                if id not in renewed or bring_up_to_date(
                    records, key, stored, self._bases[id], self._banks[id]
                ):
                    fresh.add(key)
        return [(student, h) for student, h in runnable if result_key(h) not in fresh]

    def _open(self, ids: Iterable[str]) -> None:
        if course := self._narrowed(set(ids) - self._banks.keys()):
            self._banks |= open_banks(course, self.announce)
            for each in course.assignments:
                self._bases[each.id], texts = basis_of(
                    course, each, self._banks[each.id], confine=self.confine
                )
                self.term.records.wordings.put(self._bases[each.id].wording, texts)

    def _narrowed(self, ids: set[str]) -> Course | None:
        assignments = [assignment for assignment in self.course.config.assignments if assignment.id in ids]
        return dataclasses.replace(self.course, assignments=assignments) if assignments else None

    def _judge(self, jobs: list[Job]) -> None:
        self._open(ids := {id for job in jobs for id in job.keys})
        course = self._narrowed(ids)
        assert course
        require_solution_passes(course, self._banks, confine=self.confine)
        pool = Pool(
            course, self._banks, settings_for(course, confine=self.confine, secrets=self.secrets), self.jobs
        )
        unsaved: list[tuple[Job, Result]] = []
        saved_at = 0.0
        try:
            with contextlib.closing(pool.run(partial(run_job, self.term.records), jobs)) as replies:
                for job, reply in self.track(replies, len(jobs)):
                    result = (
                        ungraded(course, "", reply.reason) if isinstance(reply, Failed) else _decode(reply)
                    )
                    unsaved.append((job, result))
                    if time.monotonic() > saved_at + _SAVE_SECONDS:
                        self._save(unsaved)
                        saved_at = time.monotonic()
        finally:
            self._save(unsaved)

    def _save(self, unsaved: list[tuple[Job, Result]]) -> None:
        records = self.term.records
        with records.transaction():
            for job, result in unsaved:
                for assignment in (each for each in result.assignments if each.id in job.keys):
                    stored = stored_result(assignment, self._bases, result.provenance or Provenance())
                    records.stored_results.put(job.keys[assignment.id], stored)
                    records.results.put(job.keys[assignment.id], assignment)
        unsaved.clear()
