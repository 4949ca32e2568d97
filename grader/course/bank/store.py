"""Keeping banks on disk under a digest of all that they depend on, and drawing those that are missing."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import MsgspecError, json, msgpack

from grader.course.bank.format import Bank
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.errors import GraderError, UsageError
from grader.files import digest, write_whole

_NEVER_RUN = {"alternatives", "handout.md", "__pycache__"}
# These explain or illustrate a verdict. No case depends on them.
_FEEDBACK = {"mistakes", "mistakes.py", "figures.py", "picture_probes.py"}


def folder_digest(course: Course, assignment: AssignmentConfig, ignoring: Iterable[str] = ()) -> str:
    """Of the assignment's own folder, and of all in reference/ that is no other assignment's."""
    skipped = {
        *_NEVER_RUN,
        *ignoring,
        *(other.id for other in course.config.assignments if other.id != assignment.id),
    }
    parts: list[bytes | str] = []
    for folder, folders, files in os.walk(course.reference, followlinks=True):
        folders[:] = sorted(name for name in folders if name not in skipped and not name.startswith("."))
        for name in sorted(name for name in files if name not in skipped and not name.startswith(".")):
            path = Path(folder, name)
            parts += [
                path.relative_to(course.reference).as_posix(),
                path.read_bytes().replace(b"\r\n", b"\n"),
            ]
    return digest(parts)


def bank_digest(course: Course, assignment: AssignmentConfig) -> str:
    config = course.config
    tasks = [(task.id, task.target, task.hidden, task.public) for task in assignment.tasks]
    settings = (config.seed, config.hidden_seed, config.cases_per_task, assignment.given, tasks)
    return digest([json.encode(settings), folder_digest(course, assignment, _FEEDBACK)])


def bank_path(course: Course, assignment: AssignmentConfig) -> Path:
    if not course.has_solutions:
        return course.bank_folder / f"{assignment.id}.bank"
    return course.bank_folder / f"{assignment.id}-{bank_digest(course, assignment)}.bank"


def write_bank(path: Path, bank: Bank) -> None:
    write_whole(path, msgpack.encode(bank))


def open_banks(course: Course, announce: Callable[[str], None] = lambda text: None) -> dict[str, Bank]:
    paths = {assignment.id: bank_path(course, assignment) for assignment in course.assignments}
    if missing := [id for id, path in paths.items() if not path.exists()]:
        if not course.has_solutions:
            raise UsageError(f"The kit has lost its file {paths[missing[0]]}. Download the kit again.")
        announce(f"Drawing the cases for {', '.join(missing)}. They are stored for later runs.")
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda id: _draw_apart(course, id, paths[id]), missing))
    return {id: _read(path) for id, path in paths.items()}


def _draw_apart(course: Course, assignment: str, path: Path) -> None:
    """In a fresh interpreter, since what Hypothesis draws depends on what has been imported."""
    request = msgpack.encode((str(course.root), course.config, assignment, str(path)))
    command = [sys.executable, "-P", "-m", "grader.course.bank.builder"]
    environment = os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, input=request, stderr=subprocess.PIPE, env=environment, check=False)
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode == UsageError.exit_status:
        raise UsageError(message)
    if done.returncode:
        raise GraderError(f"The cases for {assignment} could not be drawn.\n{message}")


def _read(path: Path) -> Bank:
    try:
        return msgpack.decode(path.read_bytes(), type=Bank)
    except MsgspecError as error:
        raise UsageError(f"{path} is damaged ({error}). Delete it to draw the same cases again.") from None
