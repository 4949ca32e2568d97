"""Bringing every file in the folder up to date with the records."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec import msgpack

from grader.files import digest
from grader.parallel import in_parallel
from grader.report.class_page import render_class_page
from grader.report.summary import AssignmentSummary, Attention, ScoreChange, StudentSummary
from grader.result import Failure
from grader.software import software_digest
from grader.term import sheets
from grader.term.folder import (
    BY_ASSIGNMENT,
    GRADES,
    HAND_INS,
    HISTORY,
    INDEX,
    OUT_OF_DATE,
    UPLOAD,
    OutputFolder,
    PlannedFile,
)
from grader.term.gradebook import Gradebook, result_key
from grader.term.history import changes
from grader.term.schema import Published, PublishedSummary, Settings, Written
from grader.term.student_files import StudentFiles
from grader.term.uploads import Uploads, upload_folder


@dataclass
class Publication:
    summaries: list[StudentSummary]
    attention: list[Attention]
    moved: list[ScoreChange]  # by this publication
    exports: list[Path]  # grades.csv, and what there is to upload for the latest download


def publish(book: Gradebook, folder: OutputFolder, *, jobs: int = 1, quick: bool = False) -> Publication:
    """The caller holds the folder's lock.

    If `quick`, unchanged files are not checked for damage, and a zip of reports that is out of date is
    removed and not made again.
    """
    settings = book.records.settings
    student_files = StudentFiles(folder, book.records, book.config, settings.revealed, software_digest())
    published, moved = _publish_students(book, student_files, jobs, quick)
    summaries = {id: shown.summary for id, shown in published.items()}
    uploads = Uploads(book, student_files, published)
    planned = dict(uploads.grades)
    for name, archive in uploads.feedback.items():
        if not quick or (name in settings.sheets and settings.sheets[name].key == archive.key):
            planned[name] = archive
    # The latest download's files are also at the top of upload/.
    latest = f"{upload_folder(settings.latest)}/"
    copies = {name.replace(latest, f"{UPLOAD}/"): name for name in planned if name.startswith(latest)}
    planned |= {copy: planned[name] for copy, name in copies.items()}
    attention = [
        *settings.notices,
        *uploads.attention,
        *_class_doubts(book, folder, summaries, settings, planned),
        *book.directory.attention,
        *(each for shown in published.values() for each in shown.attention),
    ]
    attention = list(dict.fromkeys(attention))
    planned |= _tables(book, student_files, published, attention)
    _write_sheets(book, folder, planned)
    exports = list(copies) or [
        name for name in planned if name.startswith(f"{UPLOAD}/") and name.split("/")[1] in settings.latest
    ]
    return Publication(
        list(summaries.values()), attention, moved, [folder.root / name for name in (GRADES, *exports)]
    )


def _tables(
    book: Gradebook,
    student_files: StudentFiles,
    published: Mapping[str, PublishedSummary],
    attention: list[Attention],
) -> dict[str, PlannedFile]:
    """The class page and the sheets. Each has a key from what it shows, and is made if that changes."""
    summaries = {id: shown.summary for id, shown in published.items()}
    history, latest = list(book.records.history.all().values()), book.records.settings.latest
    people = [
        (s.id, p.name, sorted(p.ids.items()), p.sections) for s in book.directory.students for p in s.people
    ]
    roll = digest(
        [student_files.key_of_course, msgpack.encode((people, [s.overall for s in summaries.values()]))]
    )
    everything = digest([roll, *(shown.key for shown in published.values())])

    def class_page() -> bytes:
        evidence = partial(_evidence, book)
        return render_class_page(
            book.config.title, summaries.values(), attention, history, latest, evidence
        ).encode()

    tables: dict[str, tuple[object, Callable[[], bytes]]] = {
        GRADES: (everything, partial(sheets.grades_sheet, book, book.assignments, summaries)),
        HAND_INS: (everything, partial(sheets.hand_ins_sheet, book)),
        HISTORY: (history, partial(sheets.history_sheet, history)),
        INDEX: ((everything, attention, history, latest), class_page),
    }
    for at, assignment in enumerate(book.assignments):
        shown = len(book.assignments) == 1, [summary.assignments[at] for summary in summaries.values()]
        make = partial(sheets.grades_sheet, book, [assignment], summaries)
        tables[f"{BY_ASSIGNMENT}/{assignment.id}/{GRADES}"] = shown, make
    return {
        name: PlannedFile(digest([name, roll, msgpack.encode(shown)]), make)
        for name, (shown, make) in tables.items()
    }


def _evidence(book: Gradebook, student: str, assignment: str, task: str) -> Failure | None:
    counted = book.counted(book.directory.by_id[student], assignment)
    result = book.records.results.get(result_key(counted)) if counted else None
    if not result:
        return None
    checks = (check for each in result.tasks if each.id == task for check in each.checks)
    return next((check.failure for check in checks if check.failure), None)


def _publish_students(
    book: Gradebook, student_files: StudentFiles, jobs: int, quick: bool
) -> tuple[dict[str, PublishedSummary], list[ScoreChange]]:
    """What the folder now shows of each student, in their order, and the scores that have moved."""
    records, folder, students = book.records, student_files.folder, book.directory.by_id
    current: dict[str, PublishedSummary] = {}
    summaries: dict[bytes, AssignmentSummary] = {}
    gone = []
    former_ids: dict[str, str] = {}  # a student's id changes when, say, they hand in their first work
    for id, shown in records.published_summaries.items():
        if id not in students:
            gone.append(id)
            former_ids |= {student.id: id for student in book.directory.called(shown.who)}
            folder.remove(shown.files)
            continue
        is_current = shown.key == student_files.key(book.transcript(students[id]))
        if is_current and (quick or folder.holds_all(shown.files)):
            current[id] = _slimmed(shown, summaries)

    def publish_one(id: str) -> tuple[str, bytes]:
        """Encoded, since that is far smaller and quicker to send than a pickle."""
        published = student_files.publish(book.transcript(students[id]), records.published.get(id))
        return id, msgpack.encode(published)

    stale = [id for id in students if id not in current]
    made = dict(in_parallel(publish_one, stale, jobs))
    moved: list[ScoreChange] = []
    for id in stale:
        old, new = records.published.get(id), msgpack.decode(made[id], type=Published)
        if old:
            folder.remove(old.files.keys() - new.files.keys())
        elif id in former_ids:
            old = records.published.get(former_ids[id])
        if old:
            moved += changes(old, new)
        current[id] = _slimmed(msgpack.decode(made[id], type=PublishedSummary), summaries)
    with records.transaction():  # so that a kill neither loses a line of history nor repeats it
        for id in stale:
            records.published.put_encoded(id, made[id])
        for id in gone:
            records.published.remove(id)
        for change in moved:
            records.history.append(change)
    return {id: current[id] for id in students}, moved


def _slimmed(shown: PublishedSummary, known: dict[bytes, AssignmentSummary]) -> PublishedSummary:
    """For a large term's memory: only the files that are uploaded, and one copy of equal summaries."""
    shown.files = {name: written for name, written in shown.files.items() if name.startswith(BY_ASSIGNMENT)}
    shown.summary.assignments = [known.setdefault(msgpack.encode(a), a) for a in shown.summary.assignments]
    return shown


class _NewMark(Exception):
    """Whoever gave it has removed the sheets that lack it, and will write them."""


def _write_sheets(book: Gradebook, folder: OutputFolder, planned: Mapping[str, PlannedFile]) -> None:
    records, old = book.records, book.records.settings.sheets

    @contextlib.contextmanager
    def unless_newly_marked() -> Iterator[None]:
        with records.transaction():  # no mark can be given between the question and the writing
            if not book.lacks_decisions:
                yield
                return
        raise _NewMark

    written = folder.up_to_date(planned, old)
    # Each is recorded as ours before it is written, so that none outlives its use after a kill.
    with records.changing_settings() as settings:
        settings.sheets |= {name: Written("", 0) for name in planned if name not in written}
    folder.remove(old.keys() - planned.keys())
    try:
        folder.write_missing(planned, written, unless_newly_marked)
    except _NewMark:
        return
    with records.changing_settings() as settings:
        settings.sheets = written
        if not book.lacks_decisions:
            folder.remove([OUT_OF_DATE])


def _class_doubts(
    book: Gradebook,
    folder: OutputFolder,
    summaries: Mapping[str, StudentSummary],
    settings: Settings,
    planned: dict[str, PlannedFile],
) -> Iterator[Attention]:
    for id in book.dropped:
        yield Attention(
            f"`{id}` is no longer in the course, so it is left out. Its records are kept.", urgency="note"
        )
    for ids in (d.assignments for d in book.destinations if d.column and len(d.assignments) > 1):
        attempts = Counter(
            a.id for s in summaries.values() for a in s.assignments if a.id in ids and a.is_attempted
        )
        for id in (id for id in ids if 2 * attempts[id] < max(attempts.values(), default=0)):
            text = "Most students did not hand this in, yet it counts in the grade to upload. "
            text += "If it was not set, grade again and name those that were with --assignment."
            yield Attention(text, None, id, "upload")
    for mark in (each for each in book.records.sheet_marks.all().values() if not each.is_settled):
        text = f"{mark.source} has another mark for `{mark.task}`. Choose one with `grader mark`."
        yield from (Attention(text, s.id, mark.assignment) for s in book.directory.called(mark.who))
    for kind in ("*.csv", "*-feedback.zip"):
        for path in sorted((folder.root / UPLOAD).rglob(kind)):
            name = path.relative_to(folder.root).as_posix()
            if name not in planned and name not in settings.sheets:
                text = f"Do not upload `{name}` unless you mean to: it is not kept up to date. "
                yield Attention(
                    text + "Give the platform's export as the roster, or delete it.", urgency="upload"
                )
