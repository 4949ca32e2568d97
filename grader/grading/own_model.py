"""The last resort for a method that needs private state from a wrong `fit`: is it true to that model?"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.patterns import pattern
from grader.data.plain import Plain
from grader.grading.check_runner import run_checks
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.stand_ins import solution_on_own_model
from grader.grading.suite import CourseError, LoadedCheck, Suite, Verdict, read_answer
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome
from grader.sandbox.runner import Runner

# A `fit` is taken for a dummy unless half of its answers are this long, beside the right ones.
_LEAST_SIZE = 0.6
_MANY_NUMBERS = 5  # in one attribute of the right models, over all cases
_LEAST_SWAPS, _MOST_SWAPS = 12, 40  # of other questions, to see whether a model heeds them


def judge_on_own_model(suite: Suite, run: TaskRun, fits: list[TaskRun], runner: Runner) -> TaskRun:
    """Give the failed checks a second chance, with the student's own `fit` in `runner`."""
    seconds = run.task.limits.task_seconds
    reruns = {check: CheckRun(check.check) for check in run.unpassed}
    revised = {}
    with runner, solution_on_own_model(suite, runner, [fit.task for fit in fits]) as solution:
        for hidden in (False, True):
            run_checks(runner, [each for each in reruns.values() if each.check.hidden == hidden], seconds)
        for original, rerun in reruns.items():
            revised[original] = check = CheckRun(original.check)
            try:
                check.record(original.outcomes, _revised(original, rerun, fits, solution, Budget(seconds)))
            except CourseError as error:
                check.record(original.outcomes, original.verdicts, str(error))
    checks = [revised.get(check, check) for check in run.checks]
    return replace(run, checks=checks, blocked_by=[fit.task.id for fit in fits])


def _revised(
    original: CheckRun, rerun: CheckRun, fits: list[TaskRun], solution: Runner, budget: Budget
) -> list[Verdict]:
    own, is_dummy = rerun.verdicts, False
    if rerun.status == "failed":
        solved = _solved(rerun.check, solution, budget)
        own = _verdicts(rerun, solved, is_real=all(map(_makes_real_models, fits)))
        is_dummy = not rerun.check.weak and (
            any(map(_has_constant_attribute, fits))
            or _ignores_questions(rerun.check, solved, fits, solution, budget)
        )
    # Only a case that is wrong on both models shows a fault of the method's own.
    verdicts = [
        own[at] if verdict is Verdict.WRONG and at < len(own) else verdict
        for at, verdict in enumerate(original.verdicts)
    ]
    # A constant is right on some cases by luck, and those must not add up to a pass.
    return [Verdict.UNTESTABLE if is_dummy and each is Verdict.RIGHT else each for each in verdicts]


def _solved(check: LoadedCheck, solution: Runner, budget: Budget) -> list[Outcome]:
    """What the solution's method makes of the student's model. Their `fit` is not told the questions."""
    cases = [case.arguments for case in check.cases]
    solved = check.put(solution, cases, check.task.limits.call_seconds, budget)
    return solved + solved[-1:] * (len(cases) - len(solved))


def _ignores_questions(
    check: LoadedCheck, solved: list[Outcome], fits: list[TaskRun], solution: Runner, budget: Budget
) -> bool:
    """Whether the student's model has one answer for every row, or for whatever else it is asked."""
    answered = [(case, own) for case, own in zip(check.cases, solved, strict=False) if not own.fault]
    telling = [own for case, own in answered if _can_tell(read_answer(case.answer), is_varied=False)]
    if telling:
        return not any(_can_tell(read_answer(own.answer), is_varied=False) for own in telling)
    fitted = [case for fit in fits for run in fit.checks for case in run.check.cases[:1]]
    training = {key for case in fitted for key in wire.decode_case(case.arguments)}
    cases = [dict(wire.decode_case(case.arguments)) for case, _ in answered]
    swaps = []  # each case with the questions of another, beside the answer to its own
    for step in (1, 2, 3):
        for data, (case, own), other in zip(cases, answered, cases[step:] + cases[:step], strict=True):
            questions = {key: other[key] for key in other if key in data and key not in training}
            swapped = wire.encode_case(data | questions)
            if swapped != case.arguments:
                swaps.append((swapped, own.answer))
    del swaps[_MOST_SWAPS:]
    outcomes = check.put(solution, [case for case, _ in swaps], check.task.limits.call_seconds, budget)
    alike = [new.answer == old for new, (_, old) in zip(outcomes, swaps, strict=False) if not new.fault]
    return len(alike) >= _LEAST_SWAPS and all(alike)


def _verdicts(run: CheckRun, solved: list[Outcome], *, is_real: bool) -> list[Verdict]:
    check = run.check
    is_varied = len({outcome.answer for outcome in solved if not outcome.fault}) > 2
    verdicts = []
    for (case, outcome, verdict), wanted in zip(run.trials(), solved, strict=False):
        if verdict is Verdict.WRONG:
            verdict = _on_own_model(check, case, outcome, wanted)
            can_tell = check.weak or (
                is_real and not wanted.fault and _can_tell(read_answer(wanted.answer), is_varied)
            )
            if verdict is Verdict.RIGHT and not can_tell:
                verdict = Verdict.UNTESTABLE
        verdicts.append(verdict)
    return verdicts


def _on_own_model(check: LoadedCheck, case: StoredCase, outcome: Outcome, wanted: Outcome) -> Verdict:
    if wanted.fault or check.declared is None:
        return Verdict.UNTESTABLE
    if outcome.fault:
        return Verdict.WRONG
    options, answer = check.declared.options, read_answer(outcome.answer)
    if options.own_model:
        return check.consult(options.own_model, case, answer)[0]
    if check.pattern(case) is None:  # a law or judge holds for any model that it holds for with the solution
        return Verdict.WRONG if check.verdict(case, wanted) is Verdict.RIGHT else Verdict.UNTESTABLE
    try:
        alike = pattern(read_answer(wanted.answer), options.tolerance)
    except (TypeError, ValueError):
        return Verdict.UNTESTABLE
    return Verdict.RIGHT if alike.accepts(answer) else Verdict.WRONG


def _can_tell(answer: Plain, is_varied: bool) -> bool:
    """Whether code that gives every row the same answer would get another one."""
    if isinstance(answer, dict):
        return any(_can_tell(part, is_varied) for part in list(answer.values())[:1])
    if isinstance(answer, list) and len(answer) > 1:
        return any(row != answer[0] for row in answer)
    return is_varied


def _has_constant_attribute(fit: TaskRun) -> bool:
    """Such as a scale of 1 whatever the data. A method that leaves it out would look right on that model."""
    right: dict[str, set[float]] = defaultdict(set)
    own: dict[str, set[float]] = defaultdict(set)
    for case, outcome in _answered(fit):
        for numbers, data in ((right, case.answer), (own, outcome.answer)):
            answer = read_answer(data)
            attributes = answer if isinstance(answer, dict) else {"": answer}
            for name, value in attributes.items():
                numbers[str(name)].update(_numbers(value))
    return any(len(own[name]) == 1 and len(right[name]) >= _MANY_NUMBERS for name in right)


def _numbers(value: Plain) -> Iterator[float]:
    if isinstance(value, int | float):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _numbers(part)


def _makes_real_models(fit: TaskRun) -> bool:
    sizes = [len(outcome.answer) >= _LEAST_SIZE * len(case.answer) for case, outcome in _answered(fit)]
    return 2 * sum(sizes) >= len(sizes) > 0


def _answered(fit: TaskRun) -> Iterator[tuple[StoredCase, Outcome]]:
    """In the checks that no constant passes."""
    for run in fit.checks:
        for case, outcome, _ in run.trials():
            if not (run.check.weak or outcome.fault):
                yield case, outcome
