"""The last resort for a method that needs private state from a wrong `fit`: is it true to that model?"""

from grader.course.bank.format import StoredCase
from grader.data.patterns import pattern
from grader.data.plain import Plain
from grader.grading.check_runner import run_checks
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.stand_ins import solution_on_own_model
from grader.grading.suite import CourseError, LoadedCheck, Suite, Verdict, read_answer
from grader.sandbox.channel import Budget
from grader.sandbox.child.messages import Outcome
from grader.sandbox.runner import Runner

# A `fit` is taken for a dummy unless half of its answers are this long, beside the right ones.
_LEAST_SIZE = 0.6


def judge_on_own_model(suite: Suite, run: TaskRun, fits: list[TaskRun], runner: Runner) -> None:
    """Give the failed checks a second chance, with the student's own `fit` in `runner`."""
    run.wrong_models = fits
    is_real = all(map(_makes_real_models, fits))
    seconds = run.task.limits.task_seconds
    reruns = {check: CheckRun(check.check) for check in run.unpassed}
    with runner, solution_on_own_model(suite, runner, [fit.task for fit in fits]) as solution:
        for hidden in (False, True):
            run_checks(runner, [each for each in reruns.values() if each.check.hidden == hidden], seconds)
        for original, rerun in reruns.items():
            try:
                if rerun.status == "failed":
                    rerun.verdicts = _verdicts(rerun, solution, Budget(seconds), is_real=is_real)
            except CourseError as error:
                original.error = str(error)
            else:
                # Only a case that is wrong on both models shows a fault of the method's own.
                for at, verdict in enumerate(rerun.verdicts[: len(original.verdicts)]):
                    if original.verdicts[at] is Verdict.WRONG:
                        original.verdicts[at] = verdict


def _verdicts(run: CheckRun, solution: Runner, budget: Budget, *, is_real: bool) -> list[Verdict]:
    check = run.check
    cases = [case.arguments for case in check.cases]
    # What the solution's method makes of the student's model. Their `fit` is not told the questions.
    solved = check.put(solution, cases, check.task.limits.call_seconds, budget)
    solved += solved[-1:] * (len(cases) - len(solved))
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


def _makes_real_models(fit: TaskRun) -> bool:
    sizes = [
        len(outcome.answer) >= _LEAST_SIZE * len(case.answer)
        for check in fit.checks
        if not check.check.weak
        for case, outcome, _ in check.trials()
        if not outcome.fault
    ]
    return 2 * sum(sizes) >= len(sizes) > 0
