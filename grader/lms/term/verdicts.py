"""Which stored verdicts still hold, so that code runs only when its outcome could differ."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import json, msgpack
from msgspec.structs import replace

import grader
from grader.course.bank.format import Bank
from grader.course.bank.sources import files_digest, source_files
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.files import digest
from grader.lms.term.facts import Basis, Verdict
from grader.lms.term.records import Records
from grader.lms.term.wording import code_and_texts, reword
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


def basis_of(
    course: Course, assignment: AssignmentConfig, bank: Bank, *, confine: bool
) -> tuple[Basis, list[str]]:
    """With the texts that `Basis.wording` stands for."""
    # All is taken but what is known to be policy, so that a new setting cannot be forgotten.
    tasks = [replace(task, points=0) for task in assignment.tasks]
    own = replace(assignment, title=assignment.id, due=None, tasks=tasks)
    config = replace(course.config, assignments=[own], title="", time_zone=None, late=None, near_miss_share=0)
    checks = [check for task in bank.tasks.values() for check in task.checks]
    rules, files = {check.rule for check in checks}, source_files(course, assignment, ())
    parts = {
        path: code_and_texts(path, rules) if path.suffix == ".py" else (files_digest(course, [path]), [])
        for path in files
    }
    texts = [text for _, each in parts.values() for text in each]
    weights = json.encode([(check.weight, check.weak) for check in checks])
    basis = Basis(
        checks=digest(
            [bank.digest, weights, *(parts[p][0] for p in source_files(course, assignment, _MISTAKES))]
        ),
        feedback=digest(code for code, _ in parts.values()),
        settings=digest([json.encode((config, confine))]),
        software=software_digests().judging,
        wording=digest([*texts, *sorted(rules)]),
    )
    return basis, texts


def holds(verdict: Verdict, basis: Basis) -> bool:
    """But for its wording."""
    feedback = basis.feedback if verdict.is_flawless else verdict.basis.feedback
    return verdict.is_final and replace(verdict.basis, feedback=feedback, wording=basis.wording) == basis


def bring_up_to_date(records: Records, key: str, verdict: Verdict, basis: Basis, bank: Bank) -> bool:
    """Whether the verdict holds, once it has the course's present rules and hints."""
    if not holds(verdict, basis):
        return False
    if verdict.basis.wording == basis.wording:
        return True
    result = records.results.get(key)
    old, new = (records.wordings.get(each.wording) or [] for each in (verdict.basis, basis))
    # The code around the texts is the same, so they pair off. Flawless work has no hints.
    if verdict.is_flawless:
        old = new = []
    if result is None or len(old) != len(new) or not reword(result, bank, list(zip(old, new, strict=True))):
        return False
    records.results.put(key, result)
    records.verdicts.put(key, replace(verdict, basis=basis, digest=digest([msgpack.encode(result)])))
    return True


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
