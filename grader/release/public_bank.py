"""A bank as students get it: public cases, and what each known mistake answers to them."""

from msgspec import msgpack
from msgspec.structs import replace

from grader.bank.model import Bank, StoredMistake, StoredTask
from grader.feedback.catalogue import known_mistakes, record
from grader.files import digest
from grader.judge.examiner import Examiner


def public_bank(examiner: Examiner) -> Bank:
    tasks = {id: _public_task(examiner, id, task) for id, task in examiner.bank.tasks.items()}
    bank = replace(examiner.bank, digest="", tasks=tasks)
    # The instructor's digest covers the hidden seed, so it would confirm a guess at it.
    return replace(bank, digest=digest([msgpack.encode(bank)]))


def _public_task(examiner: Examiner, id: str, task: StoredTask) -> StoredTask:
    with examiner.code.blaming_the_author(f"In the mistakes of {id}."):
        recorded = [record(mistake, task.checks) for mistake in known_mistakes(examiner, id)]
    checks = [replace(check, cases=[]) if check.hidden else check for check in task.checks]
    return replace(task, checks=checks, mistakes=list(filter(_shows_in_public, recorded)))


def _shows_in_public(mistake: StoredMistake) -> bool:
    """One that does not could never be diagnosed, and would only say what the hidden cases look for."""
    return any(
        each and each.pattern for expectations in mistake.expectations.values() for each in expectations
    )
