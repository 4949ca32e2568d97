"""A bank as students get it: public cases, and what each known mistake answers to them."""

import sys

from msgspec import msgpack
from msgspec.structs import replace

from grader.cores import available_cores
from grader.course.bank.format import Bank, StoredMistake, StoredTask
from grader.course.launcher import settings_for
from grader.course.location import Course
from grader.errors import GraderError
from grader.files import digest
from grader.grading.suite import Suite
from grader.grading.wrong_programs import record
from grader.pipeline import Grader
from grader.pipeline.workers import Failed, Pool

Recorded = dict[tuple[str, str], list[StoredMistake]]  # by assignment and task


def record_mistakes(course: Course, banks: dict[str, Bank]) -> Recorded:
    """On all cores, since this is most of a release's time."""
    tasks = [
        (assignment.id, task) for assignment in course.assignments for task in banks[assignment.id].tasks
    ]
    pool = Pool(course, banks, settings_for(course, confine=False), available_cores())  # no submission runs
    recorded = {}
    for task, mistakes in pool.run(_record, tasks):
        if isinstance(mistakes, Failed):
            raise GraderError(f"The known mistakes could not be run.\n{mistakes.reason}")
        recorded[task] = mistakes
    return recorded


def _record(grader: Grader, task: tuple[str, str]) -> list[StoredMistake]:
    return record(grader.suites[task[0]].tasks[task[1]])


def public_bank(suite: Suite, recorded: Recorded) -> Bank:
    tasks = {
        id: _public_task(task, recorded[suite.assignment.id, id]) for id, task in suite.bank.tasks.items()
    }
    bank = replace(suite.bank, digest="", tasks=tasks, graded_on=sys.version_info[:2])
    # The instructor's digest covers the hidden seed, so it would confirm a guess at it.
    return replace(bank, digest=digest([msgpack.encode(bank)]))


def _public_task(task: StoredTask, mistakes: list[StoredMistake]) -> StoredTask:
    checks = [replace(check, cases=[], test=None) if check.hidden else check for check in task.checks]
    guides = [guide for guide in task.guides if not guide.hidden]
    return replace(task, checks=checks, guides=guides, mistakes=list(filter(_shows_in_public, mistakes)))


def _shows_in_public(mistake: StoredMistake) -> bool:
    """One that does not could never be diagnosed, and would only say what the hidden cases look for."""
    return any(
        each and each.pattern for expectations in mistake.expectations.values() for each in expectations
    )
