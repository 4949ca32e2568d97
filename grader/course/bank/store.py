"""Keeping banks on disk under a digest of all that they depend on, and drawing those that are missing."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import msgpack

from grader.course.bank.bank_file import Damaged, read_bank, read_history, write_bank
from grader.course.bank.format import Bank
from grader.course.bank.private_seed import seed_path
from grader.course.config import AssignmentConfig
from grader.course.freshness import Sources, exact_state, still_hold
from grader.course.location import Course
from grader.errors import GraderError, UsageError

__all__ = ["bank_files", "bank_path", "open_banks", "stored_sources", "write_bank"]

NEWS = "\0"  # starts each line that the drawing process has for the instructor


def bank_path(course: Course, assignment: AssignmentConfig) -> Path:
    if not course.has_solutions:
        return course.bank_folder / f"{assignment.id}.bank"
    return course.bank_folder / f"{assignment.id}-{exact_state(course, assignment)}.bank"


def stored_sources(course: Course, assignment: AssignmentConfig) -> Sources:
    """What the bank that `open_banks` gave was made from."""
    return read_history(bank_path(course, assignment)).sources


def bank_files(course: Course) -> list[Path]:
    """All of the bank's folder that another machine needs, to grade with the same cases."""
    banks = [bank_path(course, assignment) for assignment in course.assignments]
    return [*banks, *filter(Path.exists, [seed_path(course)])]


def open_banks(course: Course, announce: Callable[[str], None] = lambda text: None) -> dict[str, Bank]:
    paths = {assignment.id: bank_path(course, assignment) for assignment in course.assignments}
    missing = [each.id for each in course.assignments if not _is_fresh(course, each, paths[each.id])]
    if missing:
        if not course.has_solutions:
            raise UsageError(f"The kit has lost its file {paths[missing[0]]}. Download the kit again.")
        new = [id for id in missing if not any(course.bank_folder.glob(f"{id}-*.bank"))]
        changed = [id for id in missing if id not in new]
        if new:
            announce(f"Drawing the cases for {', '.join(new)}. They are stored for later runs.")
        if changed:
            announce(f"Bringing the stored cases for {', '.join(changed)} up to date.")
        with ThreadPoolExecutor() as pool:
            for news in pool.map(lambda id: _draw_apart(course, id, paths[id]), missing):
                for line in news:
                    announce(line)
    banks = {}
    for id, path in paths.items():
        with _explaining_damage(course, path):
            banks[id] = read_bank(path, must_be_sealed=course.has_solutions)
    return banks


def _is_fresh(course: Course, assignment: AssignmentConfig, path: Path) -> bool:
    if not (path.exists() and course.has_solutions):
        return path.exists()
    with _explaining_damage(course, path):
        return still_hold(read_history(path).sources, course, assignment)


def _draw_apart(course: Course, assignment: str, path: Path) -> list[str]:
    """In a fresh interpreter, since what Hypothesis draws depends on what has been imported."""
    request = msgpack.encode((str(course.root), course.config, assignment, str(path.absolute())))
    command = [sys.executable, "-P", "-m", "grader.course.bank.upkeep"]  # only with drawing
    environment = os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
    done = subprocess.run(command, input=request, stderr=subprocess.PIPE, env=environment, check=False)
    message, *news = (part.strip() for part in done.stderr.decode(errors="replace").split(NEWS))
    if done.returncode == UsageError.exit_status:
        raise UsageError(news[-1] if news else message)
    if done.returncode:
        raise GraderError(f"The cases for {assignment} could not be drawn.\n{message}")
    return news


@contextlib.contextmanager
def _explaining_damage(course: Course, path: Path) -> Iterator[None]:
    try:
        yield
    except Damaged as error:
        cure = "Restore it from a copy, or delete it to draw the cases again."
        raise UsageError(
            f"{path} is damaged: {error}. {cure if course.has_solutions else 'Download the kit again.'}"
        ) from None
