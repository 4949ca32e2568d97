"""Digests of all that a result depends on: the grader, the settings, and the course's code by task."""

import functools
from pathlib import Path
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

import grader
from grader.course.bank.format import Bank
from grader.course.bank.sources import source_files
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.files import digest
from grader.grading.closest_solution import shows_choices
from grader.software import VERSIONS
from grader.term.course_files import CourseFile, read_course_file
from grader.term.facts import Basis, Wording

_AFTER_JUDGING = (
    "report",
    "lms",
    "term",
    "marking",
    "kit",
    "audit",
    "scaffold",
    "commands",
)  # no result depends on these packages
_MISTAKES = ("mistakes", "mistakes.py")


class Software(NamedTuple):
    judging: str
    everything: str


@functools.cache
def software_digests() -> Software:
    root = Path(grader.__file__).parent
    judging: list[str | bytes] = [*VERSIONS.values()]
    others = []
    for top in sorted(path for path in root.iterdir() if path.name != "builtin"):
        paths = sorted(top.rglob("*")) if top.is_dir() else [top]
        sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".html", ".css", ".js")]
        if top.name in _AFTER_JUDGING:
            others += sources
        else:
            judging += sources
    return Software(digest(judging), digest([digest(judging), *others]))


def basis_of(
    course: Course, assignment: AssignmentConfig, bank: Bank, *, confine: bool
) -> tuple[Basis, Wording]:
    # All is taken but what is known to be policy, so that a new setting cannot be forgotten.
    tasks = [replace(task, points=0) for task in assignment.tasks]
    own = replace(assignment, title=assignment.id, due=None, tasks=tasks)
    config = replace(course.config, assignments=[own], title="", time_zone=None, late=None, near_miss_share=0)
    rules = [check.rule for task in bank.tasks.values() for check in task.checks]
    files = {
        path: read_course_file(course, path, set(rules)) for path in source_files(course, assignment, ())
    }
    judging, users = set(source_files(course, assignment, _MISTAKES)), _users(course, assignment, files)

    def code(task: str | None, *, with_feedback: bool) -> str:
        paths = (path for path in files if task in users[path] and (with_feedback or path in judging))
        return digest(files[path].code for path in paths)

    def cases(id: str) -> bytes:
        task = bank.tasks[id]
        checks = [(c.id, task.digest_of(c), c.options_digest, c.weight, c.weak) for c in task.checks]
        return json.encode((checks, task.has_mutable_arguments))

    wording = {
        f"{path.relative_to(course.reference)} {file.code}": file.texts for path, file in files.items()
    }
    basis = Basis(
        checks=code(None, with_feedback=False),
        feedback=code(None, with_feedback=True),
        task_checks={id: digest([cases(id), code(id, with_feedback=False)]) for id in bank.tasks},
        task_feedback={id: code(id, with_feedback=True) for id in bank.tasks},
        task_choices={
            id: digest(map(task.digest_of, filter(shows_choices, task.checks)))
            for id, task in bank.tasks.items()
        },
        settings=digest([json.encode((config, confine))]),
        software=software_digests().judging,
        wording=digest([json.encode((wording, rules))]),
    )
    return basis, wording


def _users(
    course: Course, assignment: AssignmentConfig, files: dict[Path, CourseFile]
) -> dict[Path, set[str | None]]:
    """The tasks that each file serves, where None stands for all.

    A file of checks serves none by its text, since the bank has digests of all that each check can reach.
    """
    ids, folder = {task.id for task in assignment.tasks}, course.folder(assignment)

    def served(path: Path) -> set[str | None]:
        is_of_checks = folder / "checks" in (path.parent, path.with_suffix(""))
        if is_of_checks and path.suffix == ".py" and path.stem != "__init__":
            return set()
        return {path.stem if path.parent == folder / "mistakes" and path.stem in ids else None}

    users = {path: served(path) for path in files}
    named = [path for path in files if None not in users[path]]
    imports = [
        (importer, path)
        for importer, file in files.items()
        for path in named
        if path.stem in file.imports and importer.name != "__init__.py"
        if path.parent in (folder, importer.parent) or path.parent.name in file.imports
    ]
    for _ in named:  # and that of whatever imports it, however indirectly
        for importer, path in imports:
            users[path] |= users[importer]
    return users
