"""The search for a mend: the likeliest edits first, and more edits on top of those that mend some cases."""

import contextlib
import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from grader.grading.mends import Mend
from grader.grading.runs import TaskRun
from grader.mending.child.requests import AS_HANDED_IN, CUT_OFF, Proposals, Ran, Rewrite
from grader.mending.precision import is_precise
from grader.mending.proof import prove, prove_in_part
from grader.mending.sample import cheapest_first, spread
from grader.mending.workshop_client import MAX_EDITS, Bench, Spent
from grader.sandbox.runner import Runner

STEPS = 1_500_000  # about a second
_SHARE_FOR_MORE_EDITS = 0.6  # once it is spent, only single edits are tried
CASES_FOR_EACH_EDIT = 8  # with fewer, an edit may fit by chance, so only the likeliest are believed
_LIKELY = 2.5
_SAMPLE = 8  # failing cases, and as many passing ones, on which progress is measured
_WATCHED = 3  # of each, to rank the lines
_BATCH = 24
_MAX_PROOFS = 3
_STEPS_BEFORE_PROOF = 15_000  # past this, the other cases are left to the fresh process, which is faster


@dataclass
class Base:
    """A version on which further edits are tried."""

    version: int
    edits: int
    handicap: float  # added to the cost of its edits, to rank them among those of other bases
    failing: list[int]  # of the sample, the cheapest first
    passing: list[int]


def find_mend(
    runner: Runner, run: TaskRun, after: Sequence[Mend] = (), steps: int = STEPS, *, or_in_part: bool = False
) -> Mend | None:
    """`runner` has the files as they were handed in, and `after` any mends of other tasks to build on.

    With `or_in_part`, the last resort is one edit that mends most checks and leaves some `still_failed`.
    """
    with runner.with_files(runner.files) as workshop, contextlib.suppress(Spent):
        bench, applied = Bench(workshop, run, steps), [rewrite for mend in after for rewrite in mend.rewrites]
        search = Search(bench, applied)
        with contextlib.suppress(Spent):
            if mend := search.find():
                return mend
        if or_in_part and search.promising and len(bench.checks) > 2 and not run.timed_out:
            return prove_in_part(workshop, run, applied, bench.rewrites(min(search.promising)[1]))
    return None


class Search:
    def __init__(self, bench: Bench, applied: list[Rewrite]) -> None:
        self.bench, self.applied, self.run = bench, applied, bench.run
        self.queue: list[tuple[float, int, bool, Callable[[], Mend | None]]] = []
        self.order = itertools.count()
        self.hurdles: list[int] = []  # every public case, those that last refuted an edit first
        self.seen: Counter[tuple[object, ...]] = Counter()
        self.proofs = 0
        self.promising: list[tuple[int, int]] = []  # single edits that mend most: cases left, and the version
        self.reserve = (1 - _SHARE_FOR_MORE_EDITS) * bench.steps_left
        self.cases = max(len(bench.cases), sum(len(check.check.cases) for check in self.run.checks))
        self.is_telling = self.cases >= CASES_FOR_EACH_EDIT or any(
            is_precise(case.check, case.stored, 0.001) for case in bench.cases if case.was_right is False
        )

    def find(self) -> Mend | None:
        bench = self.bench
        failing, passing = (list(itertools.islice(spread(bench, right), _SAMPLE)) for right in (False, True))
        if not failing:
            return None
        bench.open(self.applied)
        if not (failing := cheapest_first(bench, failing)):
            return None
        mixed = [
            case for pair in itertools.zip_longest(passing, failing) for case in pair if case is not None
        ]
        self.hurdles = list(dict.fromkeys([*mixed, *spread(bench, False), *range(len(bench.cases))]))
        self.expand(Base(AS_HANDED_IN, 0, 0, failing, passing))
        while self.queue:
            *_, is_single, work = heapq.heappop(self.queue)
            if (is_single or bench.steps_left > self.reserve) and (mend := work()):
                return mend
        return None

    def later(self, priority: float, work: Callable[[], Mend | None], *, is_single: bool = False) -> None:
        heapq.heappush(self.queue, (priority, next(self.order), is_single, work))

    def expand(self, base: Base) -> None:
        proposals = self.bench.propose(base.version, base.failing[:_WATCHED], base.passing[: _WATCHED - 1])
        self.schedule(base, proposals, 0)

    def schedule(self, base: Base, proposals: Proposals, start: int) -> None:
        cost = proposals.costs[start] if start < len(proposals.costs) else None
        if cost is not None and (self.is_telling or cost <= _LIKELY):
            work = partial(self.try_batch, base, proposals, start)
            self.later(base.handicap + cost, work, is_single=not base.edits)

    def try_batch(self, base: Base, proposals: Proposals, start: int) -> Mend | None:
        bench, case = self.bench, base.failing[0]
        (before,) = bench.runs([(base.version, case)])
        count = min(_BATCH, 8 + start, len(proposals.costs) - start)
        runs = bench.some_runs([(proposals.first + start + at, case) for at in range(count)])
        self.schedule(base, proposals, start + len(runs))
        may_go_on = base.edits + 1 < min(MAX_EDITS, self.cases // CASES_FOR_EACH_EDIT)
        for at, ran in enumerate(runs, start):
            version, cost = proposals.first + at, proposals.costs[at]
            is_right = bench.is_right(case, ran)
            if is_right and self.clears_hurdles(version) and (mend := self.prove(version)):
                return mend
            if may_go_on and (is_right or _gets_further(before, ran)):
                handicap = base.handicap + 0.5 * cost + (0 if is_right else 0.3)
                self.later(handicap + 1.5, partial(self.weigh, base, version, handicap))
        return None

    def clears_hurdles(self, version: int) -> bool:
        bench, steps_before, hurdles, start = self.bench, self.bench.steps_left, list(self.hurdles), 0
        while start < len(hurdles) and (start < 3 or steps_before - bench.steps_left < _STEPS_BEFORE_PROOF):
            cases = hurdles[start : start + 1 + min(start, 8)]
            runs = bench.some_runs([(version, case) for case in cases])
            for case, ran in zip(cases, runs, strict=False):
                if ran.fault == CUT_OFF and start >= 3 and bench.may_be_long(case):
                    self.hurdles.remove(case)  # it is left to the fresh process
                elif not bench.is_right(case, ran):
                    self.put_first(case)
                    return False
            start += len(runs)
        return True

    def put_first(self, case: int) -> None:
        self.hurdles = [case, *(other for other in self.hurdles if other != case)]

    def weigh(self, base: Base, version: int, handicap: float) -> None:
        """Take up an edit that mends some cases and breaks few, unless one that does the same was."""
        bench = self.bench

        def wrong(cases: list[int]) -> list[int]:
            runs = bench.runs([(version, case) for case in cases])
            return [case for case, ran in zip(cases, runs, strict=True) if not bench.is_right(case, ran)]

        if len(wrong(base.passing[:2])) == 2 or 3 * len(broken := wrong(base.passing)) > len(base.passing):
            return
        failing = wrong(base.failing) + broken or wrong(self.hurdles[:_SAMPLE])
        behaviour = tuple(
            (case, bench.known[version, case].fault, bench.known[version, case].answer) for case in failing
        )
        self.seen[behaviour] += 1
        if failing and not base.edits and not broken and 2 * len(failing) < len(base.failing):
            self.promising.append((len(failing), version))
        if not failing or self.seen[behaviour] > 1:
            return
        mended = [case for case in base.failing if case not in failing]
        handicap += 1 - len(mended) / len(base.failing) + 0.5 * len(broken)
        following = Base(
            version,
            base.edits + 1,
            handicap,
            failing,
            [case for case in base.passing + mended if case not in broken],
        )
        self.later(handicap + 1.5, partial(self.expand, following))

    def prove(self, version: int) -> Mend | None:
        self.proofs += 1
        if self.proofs > _MAX_PROOFS:
            raise Spent
        mend, refuting = prove(self.bench.runner, self.run, self.applied, self.bench.rewrites(version))
        for number in [number for number, case in enumerate(self.bench.cases) if case.stored in refuting][:2]:
            self.put_first(number)
        return mend


def _gets_further(before: Ran, after: Ran) -> bool:
    """Past an exception or a change to the arguments, if not yet to the right answer."""
    if before.changed:
        return not after.changed and after.answer == before.answer
    if not before.fault or after.fault == CUT_OFF:
        return False
    return not after.fault or (after.fault != before.fault and after.reached >= before.reached)
