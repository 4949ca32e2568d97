"""The output folder: what goes where, and who may write to it."""

import contextlib
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from grader.errors import UsageError
from grader.files import write_whole
from grader.outputs import Outputs
from grader.term.facts import Written

STATE = ".ml-grader"
INDEX, GRADES, UPLOAD, BY_ASSIGNMENT = "index.html", "grades.csv", "upload", "by-assignment"
HAND_INS = "staff/hand-ins.csv"
_OURS = (INDEX, GRADES, "reports", "results", "staff", UPLOAD, BY_ASSIGNMENT)
_LOCK_SECONDS = 2  # time enough for the workers of a killed run to notice


def report_name(student: str, assignment: str | None = None, *, staff: bool = False) -> str:
    start = f"{BY_ASSIGNMENT}/{assignment}/" if assignment else "staff/" * staff
    return f"{start}reports/{student}.html"


def result_name(student: str, *, staff: bool = False) -> str:
    return f"{'staff/' * staff}results/{student}.json"


def source_name(student: str, file: str = "") -> str:
    return f"staff/sources/{student}/{file}"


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
        try:
            lock = FileLock(self.root / STATE / "lock").acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            raise UsageError(
                f"Another run is writing to {self.root}. Wait for it, or choose another --out."
            ) from None
        with lock:
            unfinished = self.root / STATE / "unfinished"
            if unfinished.exists():
                self._remove_partial_files()
            unfinished.touch()
            yield
            unfinished.unlink()

    def holds(self, name: str, written: Written) -> bool:
        """Whether the file is still as it was written."""
        try:
            return zlib.crc32((self.root / name).read_bytes()) == written.checksum
        except FileNotFoundError:
            return False

    def write(self, name: str, key: str, content: bytes) -> Written:
        write_whole(self.root / name, content)
        return Written(key, zlib.crc32(content))

    def copy(self, original: str, name: str) -> None:
        """As a second name for the same file, where the disk allows that."""
        try:
            (self.root / name).hardlink_to(self.root / original)
        except OSError:
            write_whole(self.root / name, (self.root / original).read_bytes())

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
