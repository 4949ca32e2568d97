"""The files that an assignment's cases depend on."""

import ast
import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import json

from grader.course.config import AssignmentConfig
from grader.course.data_files import data_files
from grader.course.location import Course
from grader.files import digest, write_whole

NEVER_RUN = {"alternatives", "handout.md", "__pycache__"}
# These explain or illustrate a verdict. No case depends on them.
FEEDBACK = {"mistakes", "mistakes.py", "figures.py", "picture_probes.py"}
_LARGE = 2**20


def walk(folder: Path, skipped: Iterable[str], skipped_at_top: Iterable[str] = ()) -> Iterator[Path]:
    below = set(skipped)
    names = below.union(skipped_at_top)
    for here, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name not in names and not name.startswith("."))
        yield from (Path(here, name) for name in sorted(files) if name not in names and name[0] != ".")
        names = below


def source_files(course: Course, assignment: AssignmentConfig, ignoring: Iterable[str] = ()) -> list[Path]:
    """Its own folder, what is shared in reference/, and what those take from other assignments."""
    root, skipped = course.reference, {*NEVER_RUN, *ignoring}
    others = {other.id for other in course.config.assignments} - {assignment.id}
    found = list(walk(root, skipped, skipped_at_top=others))
    names_another = re.compile(rf"\b({'|'.join(others)})\b".encode())
    own = len(found)
    for at, path in enumerate(found):  # which grows
        is_borrowed = at >= own
        if others and path.suffix == ".py" and (is_borrowed or names_another.search(path.read_bytes())):
            found += [
                file for file in dict.fromkeys(_borrowed(root, path, others, skipped)) if file not in found
            ]
    return list(dict.fromkeys([*found, *listed_data(course, assignment)]))


def listed_data(course: Course, assignment: AssignmentConfig) -> list[Path]:
    names = (course.folder(assignment) / name for name in data_files(course, assignment))
    return [file for path in names for file in [path, *sorted(path.rglob("*"))] if file.is_file()]


def _borrowed(root: Path, path: Path, others: set[str], skipped: set[str]) -> Iterator[Path]:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return  # importing it will say what is wrong
    package = path.relative_to(root).parts[:-1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)
            start = package[: len(package) + 1 - level] if level else ()
            for alias in node.names:
                names = [*start, *f"{getattr(node, 'module', None) or ''}.{alias.name}".split(".")]
                yield from _modules(root, [name for name in names if name], others)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and " " not in node.value:
            # Such as a path to another week's data, or a name for importlib.
            for id in sorted(others.intersection(re.split(r"[/\\.]", node.value))):
                yield from walk(root / id, skipped)


def _modules(root: Path, names: list[str], others: set[str]) -> Iterator[Path]:
    """The files that importing this dotted name runs, and the data beside them, in another assignment."""
    names = names[1:] if names[0] == root.name else names
    if names and names[0] in others:
        for length in range(1, len(names) + 1):
            stem = root.joinpath(*names[:length])
            files = (stem / "__init__.py", stem.with_suffix(".py"), stem.with_suffix(".ipynb"))
            yield from filter(Path.is_file, files)
        yield from (file for file in walk(root / names[0], NEVER_RUN) if file.suffix not in (".py", ".ipynb"))


def content(course: Course, path: Path) -> bytes:
    """What stands for a file in a digest. A large one is read again only after it was written to."""
    status = path.stat()
    if status.st_size < _LARGE:
        return path.read_bytes().replace(b"\r\n", b"\n")
    note = course.bank_folder / "files" / digest([path.relative_to(course.reference).as_posix()])
    state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}".encode()
    with contextlib.suppress(OSError):
        known, _, noted = note.read_bytes().partition(b" ")
        if noted == state:
            return known
    with path.open("rb") as file:
        known = hashlib.file_digest(file, "sha256").hexdigest().encode()
    with contextlib.suppress(OSError):  # it only saves time
        write_whole(note, known + b" " + state)
    return known


def files_digest(course: Course, paths: Iterable[Path]) -> str:
    named = ((path.relative_to(course.reference).as_posix(), content(course, path)) for path in paths)
    return digest(part for pair in named for part in pair)


def folder_digest(course: Course, assignment: AssignmentConfig, ignoring: Iterable[str] = ()) -> str:
    return files_digest(course, source_files(course, assignment, ignoring))


def settings_of(course: Course, assignment: AssignmentConfig) -> bytes:
    """All in assignments.yaml that the cases depend on."""
    config = course.config
    tasks = [(t.id, t.target, t.hidden, t.public, t.in_place) for t in assignment.tasks if not t.manual]
    seeds = (config.seed, config.hidden_seed)
    return json.encode((seeds, config.cases_per_task, assignment.given, assignment.files, tasks))
