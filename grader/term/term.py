"""A term, opened from its folder."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from grader.course.config import CourseConfig
from grader.course.location import Course
from grader.errors import UsageError
from grader.files import digest
from grader.term import migrations
from grader.term.decisions import DecisionBatch
from grader.term.folder import OutputFolder, holds_grades
from grader.term.gradebook import Gradebook, version_of
from grader.term.hand_ins import code_of, documents_of
from grader.term.publication import Publication, publish
from grader.term.records import Records
from grader.term.schema import Decision, HandIn, Settings
from grader.term.students import Student


class Term:
    """Whatever a method stores is on disk when it returns. Each thread or process opens its own."""

    def __init__(self, folder: OutputFolder, records: Records) -> None:
        self.folder, self.records = folder, records
        self._book: Gradebook | None = None

    @classmethod
    def open(cls, root: Path) -> "Term":
        folder = OutputFolder(root)
        records = Records(folder.database) if folder.database.is_file() else None
        if records is None or not records.settings.config:
            _require_nothing_lost(folder)
            raise UsageError(f"{root} holds no term yet. Run `grader grade` with `--out {root}` first.")
        migrations.upgrade(records)
        return cls(folder, records)

    @classmethod
    @contextlib.contextmanager
    def held(cls, root: Path, course: Course, inputs: Sequence[Path] = ()) -> Iterator["Term"]:
        """Begin or go on with the course's term, and keep other runs out meanwhile."""
        folder = OutputFolder(root)
        folder.claim(inputs)
        with folder.locked(), contextlib.closing(Records(folder.database)) as records:
            if not records.settings.config:
                _require_nothing_lost(folder)
                with records.transaction():
                    migrations.take_over(folder, records, course.config)
                    cls(folder, records).adopt(course)
            migrations.upgrade(records)
            yield cls(folder, records)

    def close(self) -> None:
        self.records.close()

    def adopt(self, course: Course) -> None:
        """Remember the course as it is now, unless the term is another's."""
        config = replace(course.config, hidden_seed=None)
        new = Settings(course=os.fsencode(course.root), seed=digest([str(course.config.hidden_seed)]))
        with self.records.changing_settings() as settings:
            if settings.latest and settings.config:
                old = self.config
                shared = {a.id for a in old.assignments} & {a.id for a in config.assignments}
                # A course may be moved, renamed or given a new seed, but not moved and changed at once.
                has_changed = (settings.seed, old.title) != (new.seed, config.title)
                if not shared or (settings.course != new.course and has_changed):
                    raise UsageError(
                        f"{self.folder.root} holds the term of another course, {old.title!r} in "
                        f"{self.course_root}. Choose another --out."
                    )
            settings.course, settings.seed, settings.config = new.course, new.seed, json.encode(config)

    @property
    def course_root(self) -> Path:
        return Path(os.fsdecode(self.records.settings.course))

    @property
    def config(self) -> CourseConfig:
        """As it was at the last run."""
        return json.decode(self.records.settings.config, type=CourseConfig)

    @property
    def book(self) -> Gradebook:
        """Read again only when the records have changed, here or in another process."""
        if self._book is None or self._book.version != version_of(self.records):
            self._book = Gradebook(self.records, earlier=self._book)
        elif self._book.lacks_decisions:
            self._book.read_decisions()  # far quicker than matching everyone anew
        return self._book

    def student(self, name: str) -> Student:
        """By their id in the folder, any id on a roster, or a name that only they have."""
        try:
            first, *others = self.book.directory.identify(name)
        except ValueError as error:
            raise UsageError(str(error)) from None
        if others:
            raise UsageError(f"{name!r} is a group whose members have grades of their own. Name one of them.")
        return first

    def files(self, hand_in: HandIn) -> dict[str, bytes]:
        """Its code, data and documents."""
        files, config = self.records.files.get(hand_in.files) or {}, self.book.config
        assignment = next(each for each in config.assignments if each.id == hand_in.assignment)
        return code_of(files, assignment, config) | documents_of(files, assignment, config)

    def publish(self, *, quick: bool = False) -> Publication:
        """Bring the folder's files up to date without running code. See `publication.publish`."""
        with self.folder.unless_reserved(), self.folder.locked():
            return publish(self.book, self.folder, quick=quick)

    def decide(self, decisions: Iterable[tuple[Student, Decision]]) -> None:
        """All or none. The students are those of `book`."""
        with self.records.transaction():
            batch = DecisionBatch(self.book)
            try:
                for student, decision in decisions:
                    batch.add(student, decision)
            except ValueError as error:
                raise UsageError(str(error)) from None
            batch.store()
            if batch.assignments:  # before the commit, so that no kill can leave a wrong grade to upload
                sheets = self.records.settings.sheets
                self.folder.withhold(name for name in sheets if holds_grades(name, batch.assignments))


def _require_nothing_lost(folder: OutputFolder) -> None:
    """For a folder without records. A new term there would overwrite the last copy of its grades."""
    if folder.shows_a_term:
        raise UsageError(
            f"{folder.root} shows a term, but its records in {folder.database} are gone. "
            "Restore that file from a backup, or grade the downloads again into another --out."
        )
