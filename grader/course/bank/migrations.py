"""Finding the banks that earlier releases stored. Each named a bank by a digest of its own making."""

import ast
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from grader.course.bank.bank_file import Damaged, read_bank
from grader.course.bank.format import Bank, StoredCase
from grader.course.config import AssignmentConfig
from grader.course.freshness import files_digest, listed_data, walk
from grader.course.location import Course
from grader.data import wire
from grader.data.plain_types import KIND, TEXT, first_opaque
from grader.errors import UsageError
from grader.files import digest

_NEVER_RUN = {"alternatives", "handout.md", "__pycache__"}
_SKIPPED = {*_NEVER_RUN, "mistakes", "mistakes.py", "figures.py", "picture_probes.py"}
_CUT_TEXT = range(9_997, 10_001)  # the lengths in bytes of a string that format 1 cut short


class OldBank(NamedTuple):
    path: Path
    bank: Bank
    news: str


def bank_of_earlier_release(
    course: Course, assignment: AssignmentConfig, files: Collection[Path]
) -> OldBank | None:
    """The one among these files that an earlier release would use for the course as it is now."""
    if not files or any(task.may_change or task.module for task in assignment.tasks):
        return None
    by_name = {file.name: file for file in files}
    for state, lack in [
        (_state_in_format_2(course, assignment), ""),
        (_state_in_format_1(course, assignment), " They may lack each check's simplest case and its bounds."),
    ]:
        if path := by_name.get(f"{assignment.id}-{state}.bank"):
            news = (
                f"The cases for {assignment.id} were drawn by an earlier version of the grader, and are kept."
                f"{lack} To draw again, delete {path.parent / assignment.id}-*.bank."
            )
            return OldBank(path, _read(path), news)
    return None


def _read(path: Path) -> Bank:
    try:
        bank = read_bank(path, must_be_sealed=False)
    except Damaged as error:
        raise UsageError(f"{path} is damaged: {error}. Restore it, or delete it to draw again.") from None
    if bank.format == 1:
        _refuse_placeholders(bank, path)
    return bank


def _state_in_format_2(course: Course, assignment: AssignmentConfig) -> str:
    config, root = course.config, course.reference
    tasks = [(t.id, t.target, t.hidden, t.public, t.in_place) for t in assignment.tasks if not t.manual]
    seeds = (config.seed, config.hidden_seed)
    settings = json.encode((seeds, config.cases_per_task, assignment.given, assignment.files, tasks))
    others = {other.id for other in config.assignments} - {assignment.id}
    found = list(walk(root, _SKIPPED, skipped_at_top=others))
    names_another = re.compile(rf"\b({'|'.join(others)})\b".encode())
    own = len(found)
    for at, path in enumerate(found):  # which grows
        is_borrowed = at >= own
        if others and path.suffix == ".py" and (is_borrowed or names_another.search(path.read_bytes())):
            found += [file for file in dict.fromkeys(_borrowed(root, path, others)) if file not in found]
    return digest([settings, files_digest(course, dict.fromkeys([*found, *listed_data(course, assignment)]))])


def _borrowed(root: Path, path: Path, others: set[str]) -> Iterator[Path]:
    """What a file takes from other assignments."""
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
                yield from walk(root / id, _SKIPPED)


def _modules(root: Path, names: list[str], others: set[str]) -> Iterator[Path]:
    """The files that importing this dotted name runs, and the data beside them, in another assignment."""
    names = names[1:] if names[0] == root.name else names
    if names and names[0] in others:
        for length in range(1, len(names) + 1):
            stem = root.joinpath(*names[:length])
            files = (stem / "__init__.py", stem.with_suffix(".py"), stem.with_suffix(".ipynb"))
            yield from filter(Path.is_file, files)
        yield from (
            file for file in walk(root / names[0], _NEVER_RUN) if file.suffix not in (".py", ".ipynb")
        )


def _state_in_format_1(course: Course, assignment: AssignmentConfig) -> str | None:
    if assignment.files or any(task.in_place or task.manual for task in assignment.tasks):
        return None
    config = course.config
    others = (other.id for other in config.assignments if other.id != assignment.id)
    parts: list[bytes | str] = []
    for path in walk(course.reference, [*_SKIPPED, *others]):
        parts += [path.relative_to(course.reference).as_posix(), path.read_bytes().replace(b"\r\n", b"\n")]
    tasks = [(task.id, task.target, task.hidden, task.public) for task in assignment.tasks]
    settings = (config.seed, config.hidden_seed, config.cases_per_task, assignment.given, tasks)
    return digest([json.encode(settings), digest(parts)])


def _refuse_placeholders(bank: Bank, path: Path) -> None:
    tasks = [
        id
        for id, task in bank.tasks.items()
        if any(any(_placeholders(case)) for check in task.checks for case in check.cases)
    ]
    if tasks:
        raise UsageError(
            f"{path} holds placeholders in place of the answers of {', '.join(tasks)}, so marks given "
            "with it may be wrong. Delete that file to draw the cases again, then regrade everyone."
        )


def _placeholders(case: StoredCase) -> Iterator[object]:
    if case.accepted is None:
        yield first_opaque(wire.decode(case.answer), in_objects=False)
        return
    for kind, *fields in wire.decode(case.accepted):
        value = fields[0] if fields else None
        if kind == "Fields":
            yield TEXT in fields[0] or fields[1] == "set"
        elif kind == "Exactly":
            is_cut = isinstance(value, str) and len(value.encode()) in _CUT_TEXT
            yield is_cut or (isinstance(value, dict) and KIND in value)
