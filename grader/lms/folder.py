"""The output folder of a class run: what goes where, and which of its files are ours."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from grader.errors import UsageError
from grader.files import write_whole

STATE = ".ml-grader"
_OURS = ("index.html", "grades.csv", "reports", "results", "staff", "upload")
_LOCK_SECONDS = 2  # time enough for the workers of a killed run to notice


@dataclass(frozen=True)
class OutputFolder:
    root: Path

    @property
    def index(self) -> Path:
        return self.root / "index.html"

    @property
    def entries(self) -> list[Path]:
        """What an earlier run has put at the top of the folder."""
        return [self.root / name for name in _OURS] if (self.root / STATE).is_dir() else []

    def report(self, student: str, *, staff: bool = False) -> Path:
        return self.root / ("staff/reports" if staff else "reports") / f"{student}.html"

    def result(self, student: str, *, staff: bool = False) -> Path:
        return self.root / ("staff/results" if staff else "results") / f"{student}.json"

    def views(self, student: str) -> list[Path]:
        return [view(student, staff=staff) for view in (self.report, self.result) for staff in (False, True)]

    def sources(self, student: str) -> Path:
        return self.root / "staff/sources" / student

    def record(self, student: str) -> Path:
        return self.root / STATE / "students" / f"{student}.record"

    def recorded_students(self) -> set[str]:
        return {path.stem for path in (self.root / STATE / "students").glob("*.record")}

    @property
    def finished_runs(self) -> int:
        counter = self.root / STATE / "runs"
        return int(counter.read_text()) if counter.exists() else 0

    def finish_run(self) -> None:
        write_whole(self.root / STATE / "runs", str(self.finished_runs + 1))

    @contextlib.contextmanager
    def claimed(self, inputs: Iterable[Path]) -> Iterator[None]:
        """Hold the folder for one run, unless that would overwrite somebody else's files."""
        ours = [self.root.resolve() / name for name in _OURS]
        for path in inputs:
            if any(path.resolve().is_relative_to(output) for output in ours):
                raise UsageError(
                    f"{path} is where the run writes its output. Move it, or choose another --out."
                )
        if not (self.root / STATE).is_dir():
            for path in ours:
                if path.exists() or path.is_symlink():
                    raise UsageError(f"{path} exists, and is not from an earlier run. Choose another --out.")
        (self.root / STATE).mkdir(parents=True, exist_ok=True)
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

    def _remove_partial_files(self) -> None:
        pattern = ".[0-9]*.partial"
        inside = (path for name in (*_OURS, STATE) for path in (self.root / name).rglob(pattern))
        for path in [*self.root.glob(pattern), *inside]:
            path.unlink()
