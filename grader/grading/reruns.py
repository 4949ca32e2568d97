"""Marking a task on its own code: it is run again with the failed tasks that it builds on put right."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from grader.grading.check_runner import ask_again, is_same, run_part
from grader.grading.closest_solution import closest_solution, valid_solutions
from grader.grading.own_model import judge_on_own_model
from grader.grading.runs import CheckRun, CodeVariant, Miss, TaskRun
from grader.grading.stand_ins import with_solutions_of
from grader.grading.suite import CourseError, LoadedTask, Suite, Verdict
from grader.sandbox.child.messages import Outcome, Types
from grader.sandbox.runner import Runner

MAX_TRIED_CASES = 6  # to see whether another way of putting them right does better


def note_calls(run: TaskRun, others: list[TaskRun]) -> None:
    """Find which of these tasks its failing public cases call."""
    ids = {other.task.config.target: other.task.id for other in others}
    for miss in [miss for miss in run.misses if not miss.check.hidden][:MAX_TRIED_CASES] if ids else ():
        if miss.outcome.fault and miss.is_fatal:
            names = {frame.function for frame in miss.outcome.fault.frames}
            run.calls |= {other.task.id for other in others if other.task.config.function in names}
        else:
            run.calls |= {ids[name] for name in ask_again(run.runner, miss, list(ids)).called if name in ids}
        if (fault := miss.outcome.fault) and fault.type in ("NameError", "AttributeError"):
            run.calls |= {
                other.task.id for other in others if f"'{other.task.config.function}'" in fault.message
            }


class Rerun:
    """Of one task that failed as handed in. Those before it in the course have their marks already."""

    def __init__(self, suite: Suite, run: TaskRun, runs: dict[str, TaskRun]) -> None:
        self.suite, self.run, self.handed_in = suite, run, run.runner
        # A `fit` may call one of its model's own methods, and then that method is replaced too.
        methods = [
            other for other in runs.values() if other.task.id in run.calls and other not in run.upstream
        ]
        # Such a `fit` passes only with the method replaced, so for the method it counts as failed.
        upstream = [
            other
            for other in run.upstream
            if other in run.failed_upstream or any(cause not in other.upstream for cause in other.replaced)
        ]
        self.has_raised = False  # in the first variant
        self.causes = upstream + methods
        self.fits = [other for other in upstream if suite.assignment.makes_model(other.task.config)]

    def mark(self) -> None:
        variants = self.variants()
        best = first = self.run_all(next(variants))
        self.has_raised = any(miss.outcome.fault for miss in first.misses)
        uses_private_state = False
        # If every cause was mended and nothing raised, the failures that remain are this task's own.
        is_settled = all(cause.mend for cause in self.causes) and not self.has_raised
        while best.has_failed and not (is_settled or best.is_postponed or best.timed_out):
            if (variant := next(variants, None)) is None:
                break
            runner = variant.runner
            tried = _try(runner, _sample(best))
            if runner.stand_ins and not any(outcome.called for _, outcome in tried):
                break  # its failures are all its own
            if self.fits and runner.stand_ins and runner.stand_ins.types == "own":
                uses_private_state = self.uses_private_state(first, tried)
            if _does_better(tried, best.runner):
                best = max(best, self.run_all(variant), key=_merit)
        if uses_private_state and best.has_failed and not any(fit.mend for fit in self.fits):
            others = [cause.task for cause in self.causes if cause not in self.fits]
            judge_on_own_model(
                self.suite, best, self.fits, with_solutions_of(self.suite, self.handed_in, others)
            )
        self.adopt(best)

    def variants(self) -> Iterator[CodeVariant]:
        """Ways to replace the failed tasks, the closest to the student's own code first."""
        causes, between = [cause.task for cause in self.causes], self.between()

        def standing_in(tasks: list[LoadedTask], types: Types = "solution") -> Runner:
            return with_solutions_of(
                self.suite, self.handed_in, tasks, types, self.closest if tasks else None
            )

        if mends := [cause.mend for cause in self.causes if cause.mend]:
            rest = [cause.task for cause in self.causes if not cause.mend]
            yield CodeVariant(standing_in(rest and rest + between), mends)
        yield CodeVariant(standing_in(causes + between))
        if not causes:
            return
        if not any(check.fatal_fault for cause in self.causes for check in cause.checks):
            yield CodeVariant(standing_in(causes, "own"))
        yield CodeVariant(standing_in(causes, "plain"))
        yield CodeVariant(standing_in(causes, "numpy"))
        # Only the reference is written to take whatever a caller may pass.
        if self.closest is not valid_solutions(self.suite)[0] and self.has_raised:
            yield CodeVariant(with_solutions_of(self.suite, self.handed_in, causes))

    @cached_property
    def closest(self) -> str:
        if any(cause.task.config.is_method and cause not in self.fits for cause in self.causes):
            return valid_solutions(self.suite)[0]  # only its methods are sure to need no private state
        return closest_solution(self.suite, self.handed_in, self.run.upstream)

    def mark_in_kit(self) -> None:
        """With no solutions, only mends can show that a task has a fault of its own."""
        called = [cause for cause in self.causes if cause.task.id in self.run.calls]
        if called and all(cause.mend for cause in called):
            attempt = self.run_all(
                CodeVariant(self.handed_in, [cause.mend for cause in called if cause.mend])
            )
            others = [cause for cause in self.causes if cause not in called]
            attempt.calls = set()
            with attempt.runner:
                note_calls(attempt, others)
            if attempt.has_failed and not attempt.calls:
                self.adopt(attempt)
                self.run.calls = set()

    def between(self) -> list[LoadedTask]:
        """Right functions that lead to a cause. Replacing them too saves most calls between processes."""
        return [
            other.task
            for other in self.run.upstream
            if other.replaced
            and other not in self.causes
            and not other.task.config.is_method
            and not other.task.stored.is_variable
        ]

    def run_all(self, variant: CodeVariant) -> TaskRun:
        checks = [CheckRun(check.check) for check in self.run.checks]
        attempt = replace(self.run, checks=checks, variant=variant, is_postponed=False)
        with variant.runner:
            for hidden in (False, True):
                run_part(attempt, hidden=hidden)
        return attempt

    def uses_private_state(self, first: TaskRun, tried: list[tuple[Miss, Outcome]]) -> bool:
        """Whether it matters that the student's own `fit` ran too, or would have if that had not raised."""
        without = {case: outcome for check in first.checks for case, outcome, _ in check.trials()}
        fit_raises = any(miss.outcome.fault for fit in self.fits for miss in fit.misses)
        return any(
            not is_same(without.get(miss.case, outcome), outcome)
            or (fit_raises and outcome.fault is not None and outcome.fault.type == "AttributeError")
            for miss, outcome in tried
        )

    def adopt(self, best: TaskRun) -> None:
        run = self.run
        called = {name for check in best.checks for outcome in check.outcomes for name in outcome.called}
        reached = [other for other in run.upstream + self.causes if other.task.config.target in called]
        ids = run.calls | {each.task.id for other in reached for each in (other, *other.replaced)}
        used = [cause for cause in self.causes if cause.task.id in ids]
        pairs = list(zip(run.checks, best.checks, strict=True))
        if not used and any(
            old.has_failed and new.status == "passed" and not new.has_failed for old, new in pairs
        ):
            used = self.causes
        if all(cause.task.stored.is_variable for cause in used) and _is_unchanged(pairs):
            used = []  # a variable is replaced whether or not anything reads it
        for old, new in pairs:
            new.is_carried = bool(used) and new.status == "passed" and old.status != "passed"
        run.checks, run.variant, run.is_postponed = best.checks, best.variant, best.is_postponed
        run.replaced, run.wrong_models = used, best.wrong_models
        run.knows_secret = any(cause.task.has_secret_value for cause in self.causes)


def _is_unchanged(pairs: list[tuple[CheckRun, CheckRun]]) -> bool:
    return all(is_same(*both) for old, new in pairs for both in zip(old.outcomes, new.outcomes, strict=False))


def _sample(run: TaskRun) -> list[Miss]:
    """Failing cases, with one for each way of failing if there is room."""
    misses = run.misses
    kinds = {miss.outcome.fault and miss.outcome.fault.type: miss for miss in reversed(misses)}
    chosen = list(dict.fromkeys([*map(misses.index, kinds.values()), *range(len(misses))]))
    return [misses[at] for at in sorted(chosen[:MAX_TRIED_CASES])]


def _try(runner: Runner, misses: list[Miss]) -> list[tuple[Miss, Outcome]]:
    with runner:
        return [(miss, ask_again(runner, miss)) for miss in misses]


def _does_better(tried: list[tuple[Miss, Outcome]], rival: Runner) -> bool:
    if not any(_rank(miss, outcome) > _rank(miss, miss.outcome) for miss, outcome in tried):
        return False
    # Code that keeps state between calls does better on a few cases in any fresh process.
    pairs = zip(tried, _try(rival, [miss for miss, _ in tried]), strict=True)
    return any(_rank(miss, outcome) > _rank(miss, before) for (miss, outcome), (_, before) in pairs)


def _rank(miss: Miss, outcome: Outcome) -> int:
    """A right answer is better than a wrong one, which is better than none."""
    with contextlib.suppress(CourseError):
        if not outcome.changed and miss.check.verdict(miss.case, outcome) is Verdict.RIGHT:
            return 2
    return 0 if outcome.fault else 1


def _merit(run: TaskRun) -> tuple[float, int, int]:
    passed = sum(check.check.weight for check in run.checks if check.status == "passed")
    right = sum(check.verdicts.count(Verdict.RIGHT) - len(check.changes) for check in run.checks)
    return passed, right, sum(not outcome.fault for check in run.checks for outcome in check.outcomes)
