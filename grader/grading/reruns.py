"""Running one task again with the solution in the place of the tasks that it builds on."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from grader.grading.causes import MAX_TRIED_CASES, causes_of, note_carried, run_again, with_record_of_causes
from grader.grading.check_runner import ask_again, is_same
from grader.grading.closest_solution import REFERENCE, closest_solution
from grader.grading.marks import task_result
from grader.grading.own_model import judge_on_own_model
from grader.grading.points import worths
from grader.grading.runs import Code, Miss, Runs, TaskRun, upstream_of
from grader.grading.stand_ins import with_copies_of, with_solutions_of
from grader.grading.suite import CourseError, Verdict
from grader.sandbox.messages import Outcome, Types
from grader.sandbox.runner import Runner

_RIGHT, _WRONG, _NO_ANSWER = 2, 1, 0  # ranks of an outcome


class Rerun:
    """Of one task. Those before it in the course have their final runs already."""

    def __init__(self, run: TaskRun, runs: Runs) -> None:
        self.run, self.suite, self.upstream = run, run.task.suite, upstream_of(run, runs)
        run.runner.restart()
        self.runs, self.causes = runs, causes_of(run, runs)
        self.fits = [
            cause
            for cause in self.causes
            if cause in self.upstream and self.suite.assignment.makes_model(cause.task.config)
        ]

    def with_causes_put_right(self) -> TaskRun:
        mended = [cause for cause in self.causes if cause.mend]
        if not mended:
            return with_record_of_causes(self.with_best_stand_ins(), self.run, self.runs)
        best = run_again(self.run, self.with_mends(mended))
        # A mend passes its own task's checks, and may yet be wrong on what this one gives it.
        if best.has_failed and not best.is_postponed:
            best = max(best, self.with_best_stand_ins(), key=_merit)
        return with_record_of_causes(best, self.run, self.runs)

    def with_best_stand_ins(self) -> TaskRun:
        best = first = run_again(self.run, self.with_mends([]))
        uses_private_state = False
        for runner in self.other_stand_ins():
            if not best.has_failed or best.is_postponed or best.timed_out:
                break
            tried = _try(runner, _sample(best))
            if not any(outcome.called for _, outcome in tried):
                break  # its failures are all its own
            if self.fits and runner.stand_ins and runner.stand_ins.types == "own":
                uses_private_state = self.uses_private_state(first, tried)
            if _does_better(tried, best.runner):
                best = max(best, run_again(self.run, Code(runner)), key=_merit)
        if uses_private_state and best.has_failed:
            others = [cause.task for cause in self.causes if cause not in self.fits]
            runner = with_solutions_of(self.suite, self.run.runner, others)
            best = judge_on_own_model(self.suite, best, self.fits, runner)
        return best

    def with_mends(self, mended: list[TaskRun]) -> Code:
        """The closest to the student's own code: their mends, and stand-ins for the other causes."""
        rest = [cause for cause in self.causes if cause not in mended]
        runner = self.standing_in(rest + self.between() if rest else [], "solution")
        return Code(runner, [cause.mend for cause in mended if cause.mend])

    def other_stand_ins(self) -> Iterator[Runner]:
        """The student's code may count on the types and private attributes that its own helper gives."""
        if not any(check.fatal_fault for cause in self.causes for check in cause.checks):
            yield self.standing_in(self.causes, "own")
        yield self.standing_in(self.causes, "plain")
        if self.causes and "torch" in self.suite.course.config.rules(self.suite.assignment).allowed_imports:
            yield with_copies_of(self.suite, self.run.runner, [cause.task for cause in self.causes])

    def standing_in(self, replaced: list[TaskRun], types: Types) -> Runner:
        solution = REFERENCE
        # Only the reference's methods are sure to need no private state.
        has_method = any(cause.task.config.is_method and cause not in self.fits for cause in self.causes)
        if any(map(_leaves_choices, replaced)) and not has_method:
            solution = closest_solution(self.suite, self.run.runner, self.upstream)
        return with_solutions_of(
            self.suite, self.run.runner, [each.task for each in replaced], types, solution
        )

    def between(self) -> list[TaskRun]:
        """Right functions that lead to a cause. Replacing them too saves most calls between processes."""
        return [
            other
            for other in self.upstream
            if other.replaced
            and other not in self.causes
            and not other.task.config.is_method
            and not other.task.stored.is_variable
            and not other.task.has_secret_value
        ]

    def uses_private_state(self, first: TaskRun, tried: list[tuple[Miss, Outcome]]) -> bool:
        """Whether it matters that the student's own `fit` ran too, or would have if that had not raised."""
        without = {case: outcome for check in first.checks for case, outcome, _ in check.trials()}
        fit_raises = any(miss.outcome.fault for fit in self.fits for miss in fit.misses)
        return any(
            not is_same(without.get(miss.case, outcome), outcome)
            or (fit_raises and outcome.fault is not None and outcome.fault.type == "AttributeError")
            for miss, outcome in tried
        )


def with_misleading_helper_replaced(run: TaskRun, runs: Runs) -> Runs:
    """A helper may pass its own checks and yet be wrong on what this task gives it. If so, returns both."""
    if not run.misses or run.changing or any(miss.outcome.fault for miss in run.misses):
        return {}
    helpers = [helper for helper in upstream_of(run, runs) if _has_one_answer(helper)]
    miss = run.misses[0]

    def without(replaced: list[TaskRun]) -> Runner:
        return with_solutions_of(run.task.suite, run.runner, [each.task for each in replaced], "own")

    # The fault is nearly always the task's own, and one process can show that for all its helpers.
    if len(helpers) > 1:
        ((_, outcome),) = _try(without(helpers), [miss])
        if is_same(outcome, miss.outcome):
            return {}
    for helper in helpers:
        runner = without([helper])
        ((_, outcome),) = _try(runner, [miss])
        if _rank(miss, outcome) == _RIGHT and _does_better([(miss, outcome)], run.runner):
            attempt = run_again(run, Code(runner))
            if not (attempt.has_failed or attempt.is_postponed):
                note_carried(run, attempt)
                return {
                    run.task.id: replace(attempt, replaced=[helper.task.id]),
                    helper.task.id: replace(helper, misleads=[*helper.misleads, run.task.id]),
                }
    return {}


def _has_one_answer(helper: TaskRun) -> bool:
    """For each input. Otherwise its difference from the solution proves nothing."""
    task = helper.task
    if task.config.is_method or task.stored.is_variable or task.has_secret_value:
        return False
    return not (_leaves_choices(helper) or any(check.test for check in task.checks))


def _leaves_choices(run: TaskRun) -> bool:
    return any(check.has_choices for check in run.task.checks if not check.is_law)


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
    with contextlib.suppress(CourseError):
        if not outcome.changed and miss.check.verdict(miss.case, outcome) is Verdict.RIGHT:
            return _RIGHT
    return _NO_ANSWER if outcome.fault else _WRONG


def _merit(run: TaskRun) -> tuple[float, int, int]:
    checks = task_result(run).checks
    shares = zip(checks, worths(checks, run.task.config.points or 1), strict=True)
    passed = sum(worth for check, worth in shares if check.status == "passed")
    right = sum(check.verdicts.count(Verdict.RIGHT) - len(check.changes) for check in run.checks)
    return passed, right, sum(not outcome.fault for check in run.checks for outcome in check.outcomes)
