"""Running the code whose result is missing or out of date, and nothing else."""

import contextlib
import dataclasses
import itertools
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
from grader.term.gradebook import result_key
from grader.term.records import Records
from grader.term.schema import Basis, HandIn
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
class Regrader:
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
        stale = self._stale(self.term.book.directory.by_id, done)
        students = list(stale)
        while stale:
            jobs: dict[str, dict[str, str]] = defaultdict(dict)
            for hand_in in itertools.chain(*stale.values()):
                key = result_key(hand_in)
                if key not in done:
                    done.add(key)
                    jobs[hand_in.files][hand_in.assignment] = key
            self._grade([Job(files, keys) for files, keys in jobs.items()])
            # A result may show that a hand-in holds no attempt, and then an earlier one counts.
            stale = self._stale(stale, done)
        return len(students)

    def _stale(self, students: Iterable[str], done: set[str]) -> dict[str, list[HandIn]]:
        """By student, the hand-ins that count and need a result."""
        book, renewed = self.term.book, {assignment.id for assignment in self.course.assignments}
        in_question = []
        for id in students:
            for assignment in book.assignments:
                hand_in = book.counted(book.directory.by_id[id], assignment.id)
                if hand_in is None or hand_in.refusal or not hand_in.is_whole:
                    continue
                key = result_key(hand_in)
                if key not in done and (assignment.id in renewed or key not in book.stored_results):
                    in_question.append((id, hand_in, key))
        stored = {key: hand_in.assignment for _, hand_in, key in in_question if key in book.stored_results}
        self._open(stored.values())
        records, fresh = self.term.records, set()
        with records.transaction():
            for key, id in stored.items():
                if bring_up_to_date(records, key, book.stored_results[key], self._bases[id], self._banks[id]):
                    fresh.add(key)
        stale = defaultdict(list)
        for id, hand_in, key in in_question:
            if key not in fresh:
                stale[id].append(hand_in)
        return stale

    def _open(self, ids: Iterable[str]) -> None:
        course = self._narrowed(set(ids) - self._banks.keys())
        if not course.assignments:
            return
        self._banks |= open_banks(course, self.announce)
        for each in course.assignments:
            self._bases[each.id], texts = basis_of(course, each, self._banks[each.id], confine=self.confine)
            self.term.records.wordings.put(self._bases[each.id].wording, texts)

    def _narrowed(self, ids: set[str]) -> Course:
        assignments = [assignment for assignment in self.course.config.assignments if assignment.id in ids]
        return dataclasses.replace(self.course, assignments=assignments)

    def _grade(self, jobs: list[Job]) -> None:
        ids = {id for job in jobs for id in job.keys}
        self._open(ids)
        course = self._narrowed(ids)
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
