"""Which parts of a stored result still hold, so that code runs only when its outcome could differ."""

from collections.abc import Mapping, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from grader.course.bank.format import Bank
from grader.course.config import AssignmentConfig
from grader.files import digest
from grader.result import AssignmentResult, Provenance, TaskResult
from grader.term.facts import Basis, StoredResult
from grader.term.records import Records

_OPENING = 15  # letters by which a text is recognised where it was not quoted whole


def tasks_to_rerun(
    records: Records, key: str, stored: StoredResult, assignment: AssignmentConfig, basis: Basis, bank: Bank
) -> list[str] | None:
    """None for the whole assignment. Otherwise the stored result is given the present rules and hints."""
    old = stored.basis
    if not stored.is_final or (old.checks, old.settings, old.software) != (
        basis.checks,
        basis.settings,
        basis.software,
    ):
        return None
    if old == basis:
        return []
    result = records.results.get(key)
    assert result
    changed = [id for id, checks in basis.task_checks.items() if old.task_checks.get(id) != checks]
    touched = {
        *changed,
        *(id for id, code in basis.task_feedback.items() if old.task_feedback.get(id) != code),
    }
    statuses = {task.id: task.status for task in result.tasks}
    has_stand_ins = sum(task.status != "passed" or bool(task.carried_from) for task in result.tasks) > 1
    has_other_choices = False  # in the tasks so far, by whose answers a stand-in is chosen
    for task in result.tasks:
        if not _is_settled(task):
            if old.feedback != basis.feedback or (has_stand_ins and has_other_choices):
                return None
            if task.id in touched:
                if not _fails_by_itself(task, result, assignment, bank):
                    return None
                changed += [task.id] * (task.id not in changed)
        has_other_choices |= old.task_choices.get(task.id) != basis.task_choices.get(task.id)
        if (
            task.id in changed
            and task.status == "passed"
            and any(statuses[each.id] != "passed" for each in assignment.upstream(task.id))
        ):
            return None
    if old.wording != basis.wording:
        before, after = (records.wordings.get(each.wording) or {} for each in (old, basis))
        # Where the code around the texts is the same, they pair off.
        changes = [
            pair
            for file in before.keys() & after.keys()
            for pair in zip(before[file], after[file], strict=False)
        ]
        if not _reword(result, bank, changes):
            return None
        records.results.put(key, result)
    now = replace(old, wording=basis.wording) if changed else basis
    records.stored_results.put(
        key, replace(stored, basis=now, bank=bank.digest, digest=digest([msgpack.encode(result)]))
    )
    return changed


def merged(stored: AssignmentResult, part: AssignmentResult) -> AssignmentResult | None:
    """The stored result with some tasks run anew. None if one ends otherwise, as that may move the rest."""
    fresh = {task.id: task for task in part.tasks}
    for task in stored.tasks:
        if task.id in fresh and _as_others_see(fresh[task.id]) != _as_others_see(task):
            return None
    if any(note not in stored.notes for note in part.notes):
        return None
    return replace(stored, tasks=[fresh.get(task.id, task) for task in stored.tasks])


def stored_result(
    result: AssignmentResult, bases: Mapping[str, Basis], provenance: Provenance
) -> StoredResult:
    statuses = {task.status for task in result.tasks}
    return StoredResult(
        digest=digest([msgpack.encode(result)]),
        basis=bases[result.id],
        is_attempted=statuses != {"not_attempted"},
        is_final=not any(task.error for task in result.tasks),
        bank=provenance.banks.get(result.id, ""),
        versions=provenance.versions,
        confinement=provenance.confinement,
    )


def _is_settled(task: TaskResult) -> bool:
    """Whether it needs no feedback and no help from the solution."""
    return task.status in ("passed", "not_attempted", "unmarked") and not task.carried_from


def _fails_by_itself(
    task: TaskResult, result: AssignmentResult, assignment: AssignmentConfig, bank: Bank
) -> bool:
    """Whether it would end just so if no other task were run."""
    stored, earlier = bank.tasks[task.id], result.tasks[: result.tasks.index(task)]
    return (
        task.status == "failed"
        and all(each.status == "passed" and _is_settled(each) for each in earlier)
        and not any(task.id in other.needs for other in assignment.tasks)  # a `fit` may call its methods
        and not (stored.is_variable or any(check.test for check in stored.checks))
        # Tasks share their time.
        and not any(each.was_cut_short for each in result.tasks)
        and not any(note.needs_staff for note in result.notes)
    )


def _as_others_see(task: TaskResult) -> object:
    """All of a task's result on which those of the tasks that build on it can depend."""
    parts = {check.hidden for check in task.checks if check.status == "failed"}
    return task.status, task.carried_from, task.was_cut_short, parts, task.edits, task.mended_share == 1


def _reword(result: AssignmentResult, bank: Bank, changes: Sequence[tuple[str, str]]) -> bool:
    """`changes` pairs each old text with its new one. False if a hint is in doubt, and the code must run."""
    rules = {(id, check.id): check.rule for id, task in bank.tasks.items() for check in task.checks}
    for task in result.tasks:
        for check in task.checks:
            check.rule = rules.get((task.id, check.id), check.rule)
        if hint := " ".join((task.diagnosis or "").split()):
            old = max((old for old, _ in changes if old and hint.startswith(old)), key=len, default="")
            news = {new for each, new in changes if old and each == old}
            if len(news) == 1:
                task.diagnosis = task.diagnosis if news == {old} else news.pop() + hint.removeprefix(old)
            elif any(each != new and each[:_OPENING] in hint for each, new in changes):
                return False
    return True
