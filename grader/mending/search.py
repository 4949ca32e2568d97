"""The search for a mend: the likeliest edits first, and more edits on top of those that mend some cases."""

import contextlib
import heapq
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from grader.grading.check_runner import run_checks
from grader.grading.mends import Mend, Rewrite, runner_with
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict
from grader.mending.advice import edits_of, symptom_of
from grader.mending.child.requests import Proposals
from grader.mending.tester import Spent, Tester, fault_type, is_precise
from grader.mending.versions import Version
from grader.sandbox.changes import CUT_OFF, Attempted
from grader.sandbox.runner import Runner
from grader.source.edits.kinds import KINDS

# About two fifths of a second, which a search that finds nothing spends in full. On blind mistakes, three
# fifths as many lost one line in thirty.
STEPS = 1_000_000
_SHARE_FOR_MORE_EDITS = 0.7  # once it is spent, only single edits are tried, which win most lines
_MAX_EDITS = 3  # more would be a rewrite, and no longer point at the student's fault
_CASES_FOR_EACH_EDIT = 8  # with fewer, an edit may fit by chance, so only the likeliest are believed
_LIKELY = 2.5  # the most that one of those may cost
_SAMPLE = 8  # failing cases, and as many passing ones, on which progress is measured
_WATCHED = 3  # of each, to rank the lines
_MEASURED = 6  # failing cases whose cost in steps is measured, to try edits on the cheapest
_BATCH = 24  # edits in one request: more would waste runs once an early one works
_MAX_PROOFS = 3  # each costs a process, and one that fails tells a little about the hidden cases
_STEPS_BEFORE_PROOF = 15_000  # past this, the other cases are left to the fresh process, which is faster


@dataclass
class Base:
    """A version on which further edits are tried."""

    version: Version
    handicap: float  # added to the cost of its edits, to rank them among those of other bases
    failing: list[int]  # of the sample, the cheapest first
    passing: list[int]


def find_mend(runner: Runner, run: TaskRun, after: Sequence[Mend] = ()) -> Mend | None:
    """`runner` has the files as they were handed in, and `after` any mends of other tasks to build on."""
    applied = [rewrite for mend in after for rewrite in mend.rewrites]
    with runner.for_feedback() as apart, contextlib.suppress(Spent):
        return Search(Tester(apart, run, STEPS), applied).find()
    return None


class Search:
    def __init__(self, tester: Tester, applied: list[Rewrite]) -> None:
        self.tester, self.applied, self.run = tester, applied, tester.run
        self.queue: list[tuple[float, int, bool, Callable[[], Mend | None]]] = []
        self.order = itertools.count()
        self.case_order: list[int] = []  # every public case, those that last refuted an edit first
        self.behaviours: set[tuple[object, ...]] = set()  # of the versions that were taken up as bases
        self.proofs = 0
        self.symptom = symptom_of(self.run.misses[0]) if self.run.misses else ""
        self.reserve = (1 - _SHARE_FOR_MORE_EDITS) * tester.steps_left
        cases = max(len(tester.cases), sum(len(check.check.cases) for check in self.run.checks))
        self.max_edits = min(_MAX_EDITS, cases // _CASES_FOR_EACH_EDIT)
        self.is_telling = self.max_edits > 0 or any(
            is_precise(case.check, case.stored, 0.001) for case in tester.cases if case.was_right is False
        )

    def find(self) -> Mend | None:
        tester = self.tester
        wrong, passing = _spread(tester, was_right=False), _spread(tester, was_right=True)[:_SAMPLE]
        if not wrong:
            return None
        tester.prepare(self.applied, self.symptom)
        failing = _cheapest_first(tester, wrong[:_SAMPLE])
        if not failing:
            return None
        self.case_order = list(
            dict.fromkeys([*_by_turns(passing, failing), *wrong, *range(len(tester.cases))])
        )
        self.expand(Base(tester.as_handed_in, 0, failing, passing))
        while self.queue:
            _, _, is_single, work = heapq.heappop(self.queue)
            if is_single or tester.steps_left > self.reserve:
                mend = work()
                if mend:
                    return mend
        return None

    def later(self, priority: float, work: Callable[[], Mend | None], *, is_single: bool = False) -> None:
        heapq.heappush(self.queue, (priority, next(self.order), is_single, work))

    def expand(self, base: Base) -> None:
        proposals = self.tester.propose(base.version, base.failing[:_WATCHED], base.passing[: _WATCHED - 1])
        self.schedule(base, proposals, 0)

    def schedule(self, base: Base, proposals: Proposals, start: int) -> None:
        if start < len(proposals.edits):
            _, edit = proposals.edits[start]
            if self.is_telling or edit.cost <= _LIKELY:
                work = partial(self.try_batch, base, proposals, start)
                self.later(base.handicap + edit.cost, work, is_single=not base.version.edits)

    def try_batch(self, base: Base, proposals: Proposals, start: int) -> Mend | None:
        tester, case = self.tester, base.failing[0]
        (before,) = tester.runs(base.version, [case])
        batch = proposals.edits[start : start + min(_BATCH, 8 + start)]
        versions = [base.version.with_edit(proposals.texts[text], edit) for text, edit in batch]
        runs = tester.some_runs([(version, case) for version in versions])
        self.schedule(base, proposals, start + len(runs))
        for version, (_, edit), ran in zip(versions, batch, runs, strict=False):
            is_right = tester.is_right(case, ran)
            if is_right and self.passes_public_cases(version) and self.is_proven(version):
                return Mend(version.rewrites, edits_of(tester.runner.files, version.rewrites, self.symptom))
            if len(version.edits) < self.max_edits and (is_right or _gets_further(before, ran)):
                handicap = base.handicap + 0.5 * edit.cost + (0 if is_right else 0.3)
                self.later(handicap + 1.5, partial(self.weigh, base, version, handicap))
        return None

    def passes_public_cases(self, version: Version) -> bool:
        """A few at first, since most edits that are right by chance fail at once."""
        tester, case_order, start = self.tester, list(self.case_order), 0
        enough = tester.steps_left - _STEPS_BEFORE_PROOF
        while start < len(case_order) and (start < 3 or tester.steps_left > enough):
            cases = case_order[start : start + 1 + min(start, 8)]
            runs = tester.some_runs([(version, case) for case in cases])
            for case, ran in zip(cases, runs, strict=False):
                if fault_type(ran) == CUT_OFF and start >= 3 and tester.may_be_long(case):
                    self.case_order.remove(case)  # it is left to the fresh process
                elif not tester.is_right(case, ran):
                    self.put_first(case)
                    return False
            start += len(runs)
        return True

    def put_first(self, case: int) -> None:
        self.case_order = [case, *(other for other in self.case_order if other != case)]

    def weigh(self, base: Base, version: Version, handicap: float) -> None:
        """Take up an edit that mends some cases and breaks few, unless one that does the same was."""
        tester = self.tester

        def wrong(cases: list[int]) -> list[int]:
            runs = tester.runs(version, cases)
            return [case for case, ran in zip(cases, runs, strict=True) if not tester.is_right(case, ran)]

        if len(wrong(base.passing[:2])) == 2:  # a quick look, which saves running the rest
            return
        broken = wrong(base.passing)
        if 3 * len(broken) > len(base.passing):
            return
        failing = wrong(base.failing) + broken or wrong(self.case_order[:_SAMPLE])
        behaviour = (
            *failing,
            *((fault_type(ran), ran.outcome.answer) for ran in tester.runs(version, failing)),
        )
        if not failing or behaviour in self.behaviours:
            return
        self.behaviours.add(behaviour)
        mended = [case for case in base.failing if case not in failing]
        handicap += 1 - len(mended) / len(base.failing) + 0.5 * len(broken)
        passing = [case for case in base.passing + mended if case not in broken]
        self.later(handicap + 1.5, partial(self.expand, Base(version, handicap, failing, passing)))

    def is_proven(self, version: Version) -> bool:
        """Only a fresh process counts, and it is thrown away, since it sees hidden cases."""
        runner, rewrites = self.tester.runner, version.rewrites
        self.proofs += 1
        if self.proofs > _MAX_PROOFS or not all(_is_possible(each, runner) for each in rewrites):
            raise Spent
        with runner_with(runner, self.applied + rewrites) as fresh:
            for hidden in (False, True):
                checks = [CheckRun(each.check) for each in self.run.part(hidden=hidden)]
                run_checks(fresh, checks, self.run.task.limits.task_seconds, until_failure=True)
                if any(check.fatal_fault for check in checks):
                    raise Spent  # another proof might cost a whole time limit again
                if any(check.status != "passed" or check.has_failed for check in checks):
                    if not hidden:
                        self.learn_from(checks)
                    return False
        return True

    def learn_from(self, checks: list[CheckRun]) -> None:
        """The cases that refuted one edit are the first to be put to the next."""
        refuting = {
            case for check in checks for case, _, verdict in check.trials() if verdict is not Verdict.RIGHT
        }
        for at in [at for at, case in enumerate(self.tester.cases) if case.stored in refuting][:2]:
            self.put_first(at)


def _is_possible(rewrite: Rewrite, runner: Runner) -> bool:
    """It came from the student's process, which may say anything."""
    length = len(runner.source_lines.get(rewrite.file, []))
    return 0 < rewrite.first <= rewrite.line <= rewrite.last <= length and rewrite.kind in KINDS


def _gets_further(before: Attempted, after: Attempted) -> bool:
    """Past an exception or a change to the arguments, if not yet to the right answer."""
    if before.outcome.changed:
        return not after.outcome.changed and after.outcome.answer == before.outcome.answer
    old, new = fault_type(before), fault_type(after)
    if old is None or new == CUT_OFF:
        return False
    return new is None or (new != old and after.lines >= before.lines)


def _spread(tester: Tester, *, was_right: bool) -> list[int]:
    """Small cases first, and one from each check before a second from any."""
    by_check: dict[str, list[int]] = {}
    for at, case in sorted(enumerate(tester.cases), key=lambda pair: len(pair[1].stored.arguments)):
        if case.was_right is was_right:
            by_check.setdefault(case.check.id, []).append(at)
    return _by_turns(*by_check.values())


def _by_turns(*lists: list[int]) -> list[int]:
    return [case for turn in itertools.zip_longest(*lists) for case in turn if case is not None]


def _cheapest_first(tester: Tester, failing: list[int]) -> list[int]:
    """Without those that are far dearer than the rest, or that fail only after other cases."""
    runs = {case: tester.measure(case) for case in failing[:_MEASURED]}
    if all(fault_type(ran) == CUT_OFF for ran in runs.values()) and not tester.run.timed_out:
        runs = {failing[0]: tester.measure(failing[0], patiently=True)}
    costs = {}
    for case, ran in runs.items():
        if not tester.is_right(case, ran):
            # One that ends in an exception may have had far to go.
            unseen = 10 * len(tester.cases[case].stored.arguments) if ran.outcome.fault else 0
            costs[case] = ran.steps + unseen
    if not costs:
        return []
    most = 3000 + 5 * min(costs.values())
    return (
        sorted((case for case in costs if costs[case] <= most), key=costs.__getitem__) + failing[_MEASURED:]
    )
