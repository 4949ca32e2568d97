"""The search for a mend: the likeliest edits first, and more edits on top of those that mend some cases."""

import contextlib
import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from grader.feedback.mending.advice import edits_of, texts_before
from grader.feedback.mending.bench import Bench, Spent
from grader.feedback.mending.slips import is_slip
from grader.grading.check_runner import run_checks
from grader.grading.mends import Mend, runner_with
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict, read_answer
from grader.sandbox.child.mending.requests import AS_HANDED_IN, CUT_OFF, Proposals, Ran, Rewrite
from grader.sandbox.runner import Runner

STEPS = 1_500_000  # about a second
_SHARE_FOR_MORE_EDITS = 0.6  # once it is spent, only single edits are tried
MAX_EDITS = 3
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


def find_mend(runner: Runner, run: TaskRun, after: Sequence[Mend] = (), steps: int = STEPS) -> Mend | None:
    """`runner` has the files as they were handed in, and `after` any mends of other tasks to build on."""
    with runner.with_files(runner.files) as workshop, contextlib.suppress(Spent):
        applied = [rewrite for mend in after for rewrite in mend.rewrites]
        return Search(Bench(workshop, run, steps), applied).find()
    return None


class Search:
    def __init__(self, bench: Bench, applied: list[Rewrite]) -> None:
        self.bench, self.applied, self.run = bench, applied, bench.run
        self.queue: list[tuple[float, int, bool, Callable[[], Mend | None]]] = []
        self.order = itertools.count()
        self.hurdles: list[int] = []  # every public case, those that last refuted an edit first
        self.seen: Counter[tuple[object, ...]] = Counter()
        self.proofs = 0
        self.reserve = (1 - _SHARE_FOR_MORE_EDITS) * bench.steps_left
        self.cases = sum(len(check.check.cases) for check in self.run.checks)

    def find(self) -> Mend | None:
        bench = self.bench
        failing, passing = (list(itertools.islice(self.spread(right), _SAMPLE)) for right in (False, True))
        if not failing:
            return None
        bench.open(self.applied)
        if not (failing := self.cheapest_first(failing)):
            return None
        mixed = [
            case for pair in itertools.zip_longest(passing, failing) for case in pair if case is not None
        ]
        self.hurdles = list(dict.fromkeys([*mixed, *self.spread(False), *range(len(bench.cases))]))
        self.expand(Base(AS_HANDED_IN, 0, 0, failing, passing))
        while self.queue:
            *_, is_single, work = heapq.heappop(self.queue)
            if (is_single or bench.steps_left > self.reserve) and (mend := work()):
                return mend
        return None

    def cheapest_first(self, failing: list[int]) -> list[int]:
        """Without those that are far dearer than the rest, or that fail only after other cases."""
        bench = self.bench
        runs = {case: bench.measure(case) for case in failing[: 2 * _WATCHED]}
        if all(ran.fault == CUT_OFF for ran in runs.values()) and not self.run.timed_out:
            runs = {failing[0]: bench.measure(failing[0], patiently=True)}
        # One that ends in an exception may have had far to go.
        costs = {
            case: ran.steps + 10 * len(bench.cases[case].stored.arguments) * bool(ran.fault)
            for case, ran in runs.items()
            if not bench.is_right(case, ran)
        }
        cheap = [case for case in costs if costs[case] <= 3000 + 5 * min(costs.values())]
        return sorted(cheap, key=costs.__getitem__) + failing[2 * _WATCHED :] * bool(cheap)

    def spread(self, was_right: bool) -> Iterator[int]:
        """Small cases first, and one from each check before a second from any."""
        by_check: dict[str, list[int]] = {}
        for number, case in sorted(
            enumerate(self.bench.cases), key=lambda pair: len(pair[1].stored.arguments)
        ):
            if case.was_right is was_right:
                by_check.setdefault(case.check.id, []).append(number)
        return (n for turn in itertools.zip_longest(*by_check.values()) for n in turn if n is not None)

    def later(self, priority: float, work: Callable[[], Mend | None], *, is_single: bool = False) -> None:
        heapq.heappush(self.queue, (priority, next(self.order), is_single, work))

    def expand(self, base: Base) -> None:
        proposals = self.bench.propose(base.version, base.failing[:_WATCHED], base.passing[: _WATCHED - 1])
        self.schedule(base, proposals, 0)

    def schedule(self, base: Base, proposals: Proposals, start: int) -> None:
        cost = proposals.costs[start] if start < len(proposals.costs) else None
        if cost is not None and (self.cases >= CASES_FOR_EACH_EDIT or cost <= _LIKELY):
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
        """Take up an edit that mends some cases and breaks none, unless others that do the same were."""
        bench = self.bench

        def wrong(cases: list[int]) -> list[int]:
            runs = bench.runs([(version, case) for case in cases])
            return [case for case, ran in zip(cases, runs, strict=True) if not bench.is_right(case, ran)]

        if wrong(base.passing[:1]) or wrong(base.passing):
            return
        failing = wrong(base.failing) or wrong(self.hurdles[:_SAMPLE])
        behaviour = tuple(
            (case, bench.known[version, case].fault, bench.known[version, case].answer) for case in failing
        )
        self.seen[behaviour] += 1
        if not failing or self.seen[behaviour] > 1:
            return
        mended = [case for case in base.failing if case not in failing]
        handicap += 1 - len(mended) / len(base.failing)
        following = Base(version, base.edits + 1, handicap, failing, [*base.passing, *mended])
        self.later(handicap + 1.5, partial(self.expand, following))

    def prove(self, version: int) -> Mend | None:
        """Only a fresh process counts. It is thrown away, since it sees hidden cases."""
        self.proofs += 1
        if self.proofs > _MAX_PROOFS:
            raise Spent
        runner, rewrites = self.bench.runner, self.bench.rewrites(version)
        with runner_with(runner, self.applied + rewrites) as fresh:
            for hidden in (False, True):
                checks = [CheckRun(run.check) for run in self.run.part(hidden=hidden)]
                run_checks(fresh, checks, self.run.task.limits.task_seconds, until_failure=True)
                if any(check.fatal_fault for check in checks):
                    raise Spent
                if any(c.status != "passed" or c.has_failed for c in checks):
                    self.learn_from([] if hidden else checks)
                    return None
        is_small = len(rewrites) == 1 and is_slip(
            next(texts_before(runner.files, rewrites)),
            rewrites[0].text,
            gave_one_answer=self.gave_one_answer(),
        )
        return Mend(rewrites, edits_of(runner.files, rewrites), is_small) if rewrites else None

    def learn_from(self, checks: list[CheckRun]) -> None:
        wrong = {
            case for check in checks for case, _, verdict in check.trials() if verdict is not Verdict.RIGHT
        }
        for number in [number for number, case in enumerate(self.bench.cases) if case.stored in wrong][:2]:
            self.put_first(number)

    def gave_one_answer(self) -> bool:
        answers = {outcome.answer for check in self.bench.checks for outcome in check.outcomes}
        return len(answers) == 1 and answers != {b""} and read_answer(answers.pop()) is not None


def _gets_further(before: Ran, after: Ran) -> bool:
    """Past an exception, if not yet to the right answer."""
    if not before.fault or after.fault == CUT_OFF:
        return False
    return not after.fault or (after.fault != before.fault and after.reached >= before.reached)
