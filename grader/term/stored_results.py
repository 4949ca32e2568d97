"""Whether a stored result still holds. New wording is put into it; after any other change, the code runs."""

from collections.abc import Mapping, Sequence

from msgspec import json, msgpack
from msgspec.structs import replace

from grader.course.bank.format import Bank
from grader.course.bank.store import stored_sources
from grader.course.config import AssignmentConfig
from grader.course.freshness import package_versions
from grader.course.location import Course
from grader.files import digest
from grader.report.summary import any_attempted, failure_groups
from grader.result import AssignmentResult, Provenance
from grader.software import software_digest
from grader.term.records import Records
from grader.term.schema import Basis, StoredResult, Wording

_OPENING = 15  # letters by which a text is recognised where it was not quoted whole


def basis_of(
    course: Course, assignment: AssignmentConfig, bank: Bank, *, confine: bool
) -> tuple[Basis, Wording]:
    """Digests of all that a result depends on, and the texts that it may quote."""
    # All is taken but what is known to be policy, so that a new setting cannot be forgotten.
    tasks = [replace(task, points=0, bonus=False) for task in assignment.tasks]
    own = replace(assignment, title=assignment.id, due=None, tasks=tasks)
    config = replace(course.config, assignments=[own], title="", time_zone=None, late=None, near_miss_share=0)
    checks = [check for task in bank.tasks.values() for check in task.checks]
    weights = [(check.weight, check.points, check.weak) for check in checks]
    sources = stored_sources(course, assignment)
    basis = Basis(
        checks=digest([bank.digest, json.encode(weights)]),
        settings=digest([json.encode((config, confine))]),
        software=digest([software_digest(), json.encode(package_versions(course, assignment))]),
        wording=digest([json.encode((sources.texts, [check.rule for check in checks]))]),
    )
    return basis, sources.texts


def bring_up_to_date(records: Records, key: str, stored: StoredResult, basis: Basis, bank: Bank) -> bool:
    """Give the stored result the present rules and hints. False if its code has to be run again."""
    if not stored.is_final or replace(stored.basis, wording=basis.wording) != basis:
        return False
    if stored.basis == basis:
        return True
    result = records.results.get(key)
    assert result
    before, after = (records.wordings.get(each.wording) or {} for each in (stored.basis, basis))
    if not _reword(result, bank, before, after):
        return False
    records.results.put(key, result)
    records.stored_results.put(key, replace(stored, basis=basis, digest=digest([msgpack.encode(result)])))
    return True


def stored_result(
    result: AssignmentResult, bases: Mapping[str, Basis], provenance: Provenance
) -> StoredResult:
    return StoredResult(
        digest=digest([msgpack.encode(result)]),
        basis=bases[result.id],
        is_attempted=any_attempted(task.status for task in result.tasks),
        is_final=not any(task.error for task in result.tasks),
        bank=provenance.banks.get(result.id, ""),
        versions=provenance.versions,
        confinement=provenance.confinement,
        failure_groups=failure_groups(result),
    )


def _reword(result: AssignmentResult, bank: Bank, before: Wording, after: Wording) -> bool:
    """False if a hint is in doubt."""
    rules = {(id, check.id): check.rule for id, task in bank.tasks.items() for check in task.checks}
    # The code around the texts is the same, so they pair off unless a docstring has come or gone.
    do_pair_off = all(len(before.get(file, [])) == len(texts) for file, texts in after.items())
    changes = [pair for file in after for pair in zip(before.get(file, []), after[file], strict=False)]
    for task in result.tasks:
        for check in task.checks:
            check.rule = rules.get((task.id, check.id), check.rule)
        if task.status == "failed" and not do_pair_off:
            return False
        if task.diagnosis:
            task.diagnosis = _reworded_hint(task.diagnosis, changes)
            if task.diagnosis is None:
                return False
    return True


def _reworded_hint(hint: str, changes: Sequence[tuple[str, str]]) -> str | None:
    line = " ".join(hint.split())
    quoted = max((old for old, _ in changes if old and line.startswith(old)), key=len, default=None)
    successors = {new for old, new in changes if old == quoted}
    if successors == {quoted}:
        return hint
    if quoted and len(successors) == 1:
        return successors.pop() + line.removeprefix(quoted)
    is_in_doubt = any(old != new and old[:_OPENING] in line for old, new in changes)
    return None if is_in_doubt else hint
