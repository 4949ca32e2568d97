"""Which stored verdicts still hold, so that code runs only when its outcome could differ."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import json, msgpack
from msgspec.structs import replace

import grader
from grader.course.bank.format import Bank
from grader.course.bank.store import folder_digest
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.files import digest
from grader.lms.term.facts import Basis, Verdict
from grader.result import AssignmentResult, Provenance
from grader.software import VERSIONS

_AFTER_VERDICTS = ("report", "lms", "commands")  # no verdict depends on these packages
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
        if top.name in _AFTER_VERDICTS:
            others += sources
        else:
            judging += sources
    return Software(digest(judging), digest([digest(judging), *others]))


def basis_of(course: Course, assignment: AssignmentConfig, bank: Bank, *, confine: bool) -> Basis:
    # All is taken but what is known to be policy, so that a new setting cannot be forgotten.
    tasks = [replace(task, points=0) for task in assignment.tasks]
    own = replace(assignment, title=assignment.id, due=None, tasks=tasks)
    config = replace(course.config, assignments=[own], title="", time_zone=None, late=None, near_miss_share=0)
    return Basis(
        checks=digest([bank.digest, folder_digest(course, assignment, _MISTAKES)]),
        feedback=folder_digest(course, assignment),
        settings=digest([json.encode((config, confine))]),
        software=software_digests().judging,
    )


def holds(verdict: Verdict, basis: Basis) -> bool:
    made_on = replace(verdict.basis, feedback=basis.feedback) if verdict.is_flawless else verdict.basis
    return verdict.is_final and made_on == basis


def verdict_on(result: AssignmentResult, bases: Mapping[str, Basis], provenance: Provenance) -> Verdict:
    statuses = {task.status for task in result.tasks}
    return Verdict(
        digest=digest([msgpack.encode(result)]),
        basis=bases[result.id],
        is_attempted=statuses != {"not_attempted"},
        is_flawless=statuses <= {"passed", "not_attempted", "unmarked"}
        and not any(task.carried_from for task in result.tasks),
        is_final=not any(task.error for task in result.tasks),
        bank=provenance.banks.get(result.id, ""),
        versions=provenance.versions,
        confinement=provenance.confinement,
    )
