"""Keeping banks on disk under a digest of all that they depend on, and drawing those that are missing."""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import msgpack

from grader.course.bank.bank_file import Damaged, read_bank, write_bank
from grader.course.bank.format import Bank
from grader.course.bank.private_seed import seed_path
from grader.course.bank.sources import FEEDBACK, folder_digest, settings_of
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.errors import GraderError, UsageError
from grader.files import digest

__all__ = ["bank_files", "bank_path", "open_banks", "write_bank"]

NEWS = "\0"  # starts each line that the drawing process has for the instructor


def bank_path(course: Course, assignment: AssignmentConfig) -> Path:
    if not course.has_solutions:
        return course.bank_folder / f"{assignment.id}.bank"
    state = digest([settings_of(course, assignment), folder_digest(course, assignment, FEEDBACK)])
    return course.bank_folder / f"{assignment.id}-{state}.bank"


def bank_files(course: Course) -> list[Path]:
    """All of the bank's folder that another machine needs, to grade with the same cases."""
    banks = [bank_path(course, assignment) for assignment in course.assignments]
    return [*banks, *filter(Path.exists, [seed_path(course)])]


def open_banks(course: Course, announce: Callable[[str], None] = lambda text: None) -> dict[str, Bank]:
    paths = {assignment.id: bank_path(course, assignment) for assignment in course.assignments}
    if missing := [id for id, path in paths.items() if not path.exists()]:
        if not course.has_solutions:
            raise UsageError(f"The kit has lost its file {paths[missing[0]]}. Download the kit again.")
        if new := [id for id in missing if not any(course.bank_folder.glob(f"{id}-*.bank"))]:
            announce(f"Drawing the cases for {', '.join(new)}. They are stored for later runs.")
        if changed := [id for id in missing if id not in new]:
            announce(f"Bringing the stored cases for {', '.join(changed)} up to date.")
        with ThreadPoolExecutor() as pool:
            for news in pool.map(lambda id: _draw_apart(course, id, paths[id]), missing):
                for line in news:
                    announce(line)
    return {id: _read(course, path) for id, path in paths.items()}


def _draw_apart(course: Course, assignment: str, path: Path) -> list[str]:
    """In a fresh interpreter, since what Hypothesis draws depends on what has been imported."""
    request = msgpack.encode((str(course.root), course.config, assignment, str(path.absolute())))
    command = [sys.executable, "-P", "-m", "grader.course.bank.upkeep"]
    environment = os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
    done = subprocess.run(command, input=request, stderr=subprocess.PIPE, env=environment, check=False)
    message, *news = (part.strip() for part in done.stderr.decode(errors="replace").split(NEWS))
    if done.returncode == UsageError.exit_status:
        raise UsageError(news[-1] if news else message)
    if done.returncode:
        raise GraderError(f"The cases for {assignment} could not be drawn.\n{message}")
    return news


def _read(course: Course, path: Path) -> Bank:
    try:
        return read_bank(path, must_be_sealed=course.has_solutions)
    except Damaged as error:
        cure = "Restore it from a copy, or delete it to draw the cases again."
        raise UsageError(
            f"{path} is damaged: {error}. {cure if course.has_solutions else 'Download the kit again.'}"
        ) from None
