"""The output folder: what goes where, and who may write to it."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from grader.errors import UsageError
from grader.files import write_whole
from grader.outputs import Outputs
from grader.term.schema import Written

STATE = ".ml-grader"
INDEX, GRADES, UPLOAD, BY_ASSIGNMENT = "index.html", "grades.csv", "upload", "by-assignment"
HAND_INS, HISTORY, OUT_OF_DATE = "staff/hand-ins.csv", "staff/history.csv", "OUT-OF-DATE.txt"
_OURS = (INDEX, GRADES, "reports", "results", "staff", UPLOAD, BY_ASSIGNMENT)
_LOCK_SECONDS = 2  # time enough for the workers of a killed run to notice
_RESERVE_SECONDS = 600  # time enough for `grader mark` to finish writing a large term's files
_WHY_OUT_OF_DATE = """\
Marks have been given that the sheets of grades and the files to upload did not hold, so those were removed.
`grader mark` writes them again in a few seconds. If it was killed, start it again, or run `grader grade`.
"""


class PlannedFile(NamedTuple):
    key: str  # a digest of what it shows, so that it is made only when that changes
    make: Callable[[], bytes]


def report_name(student: str, assignment: str | None = None, *, staff: bool = False) -> str:
    if assignment:
        return f"{BY_ASSIGNMENT}/{assignment}/reports/{student}.html"
    return f"staff/reports/{student}.html" if staff else f"reports/{student}.html"


def result_name(student: str, *, staff: bool = False) -> str:
    return f"staff/results/{student}.json" if staff else f"results/{student}.json"


def source_name(student: str, file: str = "") -> str:
    return f"staff/sources/{student}/{file}"


def holds_grades(name: str, assignments: Collection[str]) -> bool:
    """Whether this is a sheet or upload from which staff would pass on a grade for one of these."""
    top, *inside = name.split("/")
    if top not in (GRADES, UPLOAD, BY_ASSIGNMENT):
        return False
    return len(inside) < 2 or "+" in inside[0] or inside[0] in assignments


@dataclass(frozen=True)
class OutputFolder:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / STATE / "term.sqlite"

    @property
    def entries(self) -> list[Path]:
        """What an earlier run has put at the top of the folder."""
        outputs = Outputs(self.root)
        return [self.root / name for name in _OURS if outputs.is_ours(name)]

    @property
    def shows_a_term(self) -> bool:
        return (self.root / HAND_INS).exists()

    def claim(self, inputs: Iterable[Path] = ()) -> None:
        """Take the folder, unless that would overwrite somebody else's files."""
        ours = [self.root.resolve() / name for name in _OURS]
        for path in inputs:
            if any(path.resolve().is_relative_to(output) for output in ours):
                raise UsageError(
                    f"{path} is where the run writes its output. Move it, or choose another --out."
                )
        Outputs(self.root).claim(_OURS)
        (self.root / STATE).mkdir(exist_ok=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        busy = f"Another run is writing to {self.root}. Wait for it, or choose another --out."
        with self._lock("lock", _LOCK_SECONDS, busy):
            unfinished = self.root / STATE / "unfinished"
            if unfinished.exists():
                self._remove_partial_files()
            unfinished.touch()
            yield
            unfinished.unlink()

    def pushing(self) -> AbstractContextManager[object]:
        """Two pushes to Canvas could both add a comment. Marking may go on, so this is a lock of its own."""
        return self._lock("canvas-lock", 0, f"Another push from {self.root} is under way. Wait for it.")

    def _lock(self, name: str, seconds: float, busy: str) -> AbstractContextManager[object]:
        try:
            return FileLock(self.root / STATE / name).acquire(timeout=seconds)
        except Timeout:
            raise UsageError(busy) from None

    def reserved(self) -> AbstractContextManager[None]:
        """Keep `grader mark` off the records, for a run in a container, into which locks may not reach."""
        return self._gate("BEGIN EXCLUSIVE", _RESERVE_SECONDS)

    def unless_reserved(self) -> AbstractContextManager[None]:
        """Any number can be inside at once. Raises OSError while the folder is reserved."""
        return self._gate("BEGIN", 0)

    @contextlib.contextmanager
    def _gate(self, begin: str, seconds: float) -> Iterator[None]:
        """An empty database serves as a lock that has many readers or one writer, on any system."""
        if not self.database.exists():
            yield
            return
        with contextlib.closing(sqlite3.connect(self.root / STATE / "gate", timeout=seconds)) as gate:
            try:
                gate.execute(begin)
                gate.execute("SELECT * FROM sqlite_master").fetchall()
            except sqlite3.OperationalError:
                raise OSError(f"A run in a container has {self.root} to itself until it ends") from None
            yield

    def withhold(self, names: Iterable[str]) -> None:
        """Remove files that are out of date, and say why they are gone."""
        write_whole(self.root / OUT_OF_DATE, _WHY_OUT_OF_DATE)
        self.remove(names)

    def holds(self, name: str, written: Written) -> bool:
        """Whether the file is still as it was written."""
        try:
            if self._changed(name) == written.changed:
                return True
            content = (self.root / name).read_bytes()  # its time differs in a copy of the folder too
        except FileNotFoundError:
            return False
        return zlib.crc32(content) == written.checksum

    def holds_all(self, files: Mapping[str, Written]) -> bool:
        return all(map(self.holds, files, files.values()))

    def up_to_date(
        self, planned: Mapping[str, PlannedFile], before: Mapping[str, Written]
    ) -> dict[str, Written]:
        """Those of the files that need not be written again."""
        return {
            name: before[name]
            for name, file in planned.items()
            if name in before and before[name].key == file.key and self.holds(name, before[name])
        }

    def write_missing(
        self,
        planned: Mapping[str, PlannedFile],
        written: dict[str, Written],
        guard: Callable[[], AbstractContextManager[None]] = contextlib.nullcontext,
    ) -> None:
        """Write those that are not in `written`, each inside `guard()`, and add them to it."""
        by_key = {each.key: name for name, each in written.items()}
        for name, (key, make) in planned.items():
            if name in written:
                continue
            content = b"" if key in by_key else make()
            with guard():
                if key in by_key:
                    written[name] = self._copy(by_key[key], written[by_key[key]], name)
                else:
                    written[name] = self._write(name, key, content)
            by_key[key] = name
            del content  # a zip of reports is large

    def _write(self, name: str, key: str, content: bytes) -> Written:
        write_whole(self.root / name, content)
        return Written(key, zlib.crc32(content), self._changed(name))

    def _changed(self, name: str) -> int:
        return os.stat(self._prefix + name).st_mtime_ns  # noqa: PTH116  (a Path takes several times as long)

    @cached_property
    def _prefix(self) -> str:
        return f"{self.root}/"

    def _copy(self, original: str, written: Written, name: str) -> Written:
        """As a second name for the same file, where the disk allows that."""
        try:
            (self.root / name).unlink(missing_ok=True)
            (self.root / name).hardlink_to(self.root / original)
        except OSError:
            return self._write(name, written.key, (self.root / original).read_bytes())
        return written

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            (self.root / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self.root / parent).rmdir()

    def _remove_partial_files(self) -> None:
        pattern = ".[0-9]*.partial"
        inside = (path for name in (*_OURS, STATE) for path in (self.root / name).rglob(pattern))
        for path in [*self.root.glob(pattern), *inside]:
            path.unlink()
