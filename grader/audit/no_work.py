"""What can be earned without doing the task: by constants, tables of public answers and dummy models."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from grader.audit.experiments import MARKS, AuditFinding, Experiment
from grader.audit.programs import Files, body_of, functions_in, returns_of, with_bodies, with_placeholders
from grader.course.bank.format import StoredCase
from grader.course.config import AssignmentConfig, TaskConfig
from grader.data import wire
from grader.grading.marks import task_result
from grader.grading.runs import CheckRun, run_of
from grader.grading.suite import CourseError, LoadedCheck, LoadedTask, Verdict
from grader.pipeline import Grader
from grader.result import AssignmentResult, TaskResult
from grader.sandbox.messages import Outcome
from grader.source.edits.variants import shortening
from grader.submission import Submission

_MAX_SHARE = 0.1  # of a task's points; a check of one edge, which a constant may pass, is worth about this
_ROUNDING = 0.005  # of a score, which has two decimals
_CLAIM = "constants, tables of public answers and placeholders earn at most a tenth"
_CONSTANTS_TRIED = 3  # the commonest right answers

Answering = Callable[[LoadedCheck, StoredCase], bytes]


@dataclass
class FixedAnswers(Experiment):
    """Needs no program, so it suits any probe. Laws are taken to hold, which is the worst case."""

    task: str

    def run(self, grader: Grader) -> list[AuditFinding]:
        return [AuditFinding(_CLAIM, self.problems(grader))]

    def problems(self, grader: Grader) -> list[str]:
        task = grader.suites[self.assignment].tasks[self.task]
        if len({case.arguments for check in task.checks for case in check.cases}) < 2:
            return []  # as for a variable, whose one right answer is a constant
        strong = [check for check in task.checks if check.cases and not check.weak]
        if len(strong) == 1 and strong[0].hidden and len(strong[0].cases) == 1:
            return []  # nor can anyone guess one hidden answer, as to a threshold, beside weak checks
        results = [mark_of(grader, task, _constant(task, rank)) for rank in range(_CONSTANTS_TRIED)]
        best = max(results, key=lambda result: result.score)
        if _is_too_much(best):
            cure = "Add cases whose answers vary, or set weak=True on the checks that a constant passes"
            return [f"one constant answer {_earnings(best)}. {cure}: {_passed(best)}."]
        table = mark_of(grader, task, _table_of_public_answers(task))
        if _is_too_much(table):
            return [f"a table of the public answers {_earnings(table)}. {_cure_for_a_table(task)}."]
        return []


def _cure_for_a_table(task: LoadedTask) -> str:
    if any(check.points and not check.hidden for check in task.checks):
        return "A public check earns its own `points` whatever else fails, so move them to a hidden one"
    if any(check.test for check in task.checks):
        return "Add tests that have `@pytest.mark.hidden` or `@given`"
    return "Give it a check that draws from a strategy, with more values than the public cases use up"


def _table_of_public_answers(task: LoadedTask) -> Answering:
    """To any other case it gives the commonest answer."""
    public = {
        (check.probe, case.arguments) for check in task.checks if not check.hidden for case in check.cases
    }
    otherwise = _constant(task, 0)

    def answer(check: LoadedCheck, case: StoredCase) -> bytes:
        return case.answer if (check.probe, case.arguments) in public else otherwise(check, case)

    return answer


def _constant(task: LoadedTask, rank: int) -> Answering:
    """For each probe, its commonest answer if `rank` is 0, the next commonest if it is 1, and so on."""
    counts: dict[str | None, Counter[bytes]] = {}
    for check in task.checks:
        counts.setdefault(check.probe, Counter()).update(case.answer for case in check.cases)
    chosen = {probe: each.most_common(rank + 1)[-1][0] for probe, each in counts.items() if each}

    def answer(check: LoadedCheck, case: StoredCase) -> bytes:
        if check.test:  # constants were tried on it when the bank was drawn
            return case.answer if rank in check.test.constants else b""
        return case.answer if check.is_law else chosen[check.probe]

    return answer


def mark_of(grader: Grader, task: LoadedTask, answer: Answering) -> TaskResult:
    """What code that gave these answers would get."""

    def verdict(check: LoadedCheck, case: StoredCase, outcome: Outcome) -> Verdict:
        try:
            return check.verdict(case, outcome)
        except CourseError:  # a judge need not foresee another case's answer
            return Verdict.WRONG

    runs = []
    for check in task.checks:
        outcomes = [Outcome(answer(check, case)) for case in check.cases]
        verdicts = [
            verdict(check, case, outcome) for case, outcome in zip(check.cases, outcomes, strict=True)
        ]
        runs.append(CheckRun(check, outcomes, verdicts))
    runner = grader.launcher.runner(task.assignment, {})
    result = task_result(run_of(task, runs, runner))
    whole = [AssignmentResult(id=task.assignment.id, tasks=[result])]
    return grader.assemble(Submission(student="", files={}), whole).tasks[0]


@dataclass
class NoWork(Experiment):
    files: Files
    tasks: list[str]  # that do no work

    def run(self, grader: Grader) -> list[AuditFinding]:
        return [AuditFinding(_CLAIM, _unearned(self.grade(grader, self.files, MARKS, self.tasks)))]


@dataclass
class Placeholders(Experiment):
    """Tasks whose answers have the right shape and one number throughout.

    A test that compares two of the student's functions passes if they agree: a loss of 0 has gradients of 0.
    """

    solution: Files
    fills: dict[str, int]  # by task

    def run(self, grader: Grader) -> list[AuditFinding]:
        finding = AuditFinding(_CLAIM)
        for task in filter(_is_too_much, self.graded(grader, self.fills)):
            fill = self.fills[task.id]
            if self.graded(grader, {task.id: fill})[0].status == "passed":
                finding.weaknesses.append(
                    f"{task.id} passes with an answer of the right shape that is all {fill}s. "
                    "Unless that is the right answer, add a check of its values."
                )
            else:
                finding.problems += _unearned([task])
        return [finding]

    def graded(self, grader: Grader, fills: dict[str, int]) -> list[TaskResult]:
        assignment = grader.suites[self.assignment].assignment
        by_target = {assignment.task(id).target: fill for id, fill in fills.items()}
        return self.grade(grader, with_placeholders(self.solution, by_target), MARKS, fills)


@dataclass
class DummyModel(Experiment):
    """A model of one row has one class, so methods of one line agree with it."""

    solution: Files
    fits: list[str]
    methods: list[str]

    def run(self, grader: Grader) -> list[AuditFinding]:
        tasks, functions = grader.suites[self.assignment].tasks, functions_in(self.solution)
        bodies = {}
        for id in self.fits:
            target = tasks[id].config.target
            bodies[target] = _fit_on_one_row(functions[target])
        for id in self.methods:
            target = tasks[id].config.target
            bodies[target] = _one_answer_for_all_rows(functions[target], tasks[id])
        files = with_bodies(self.solution, bodies)
        return NoWork(self.assignment, self.name, files, [*self.fits, *self.methods]).run(grader)


def _fit_on_one_row(fit: ast.FunctionDef) -> str:
    """A body that also keeps that row's label."""
    model, *data = (parameter.arg for parameter in fit.args.args)
    if not data:
        return body_of(fit)
    labels = data[1] if len(data) > 1 else data[0]
    return "\n".join([shortening(data, ":1"), f"{model}._label = next(iter({labels}))", body_of(fit)])


def _one_answer_for_all_rows(method: ast.FunctionDef, task: LoadedTask) -> str:
    model, *data = (parameter.arg for parameter in method.args.args)
    row = _certainty(task) or f"{model}._label"
    rows = f"len({data[0]})" if data else "1"
    return f"return [{row}] * {rows}"


def _certainty(task: LoadedTask) -> list[float] | float | None:
    """In the form that the method gives for a row. None if it gives labels."""
    answers = (wire.decode_answer(case.answer) for check in task.checks for case in check.cases)
    row = next((answer[0] for answer in answers if isinstance(answer, list) and answer), None)
    if isinstance(row, list):
        return [1.0]
    return 1.0 if isinstance(row, float) else None


def without_work(solution: Files, assignment: AssignmentConfig, *, in_sets: bool) -> Iterator[Experiment]:
    """With `in_sets`, several tasks are also replaced at once, by code that agrees with itself."""
    functions = functions_in(solution)
    checked = [task for task in assignment.tasks if not task.manual]
    for task in checked:
        yield FixedAnswers(assignment.id, task.id, task.id)
    tasks = [task for task in checked if task.target in functions]
    for task in tasks:
        result = functions[task.target].args.args[0].arg if assignment.makes_model(task) else None
        files = with_bodies(solution, {task.target: f"return {result}"})
        yield NoWork(assignment.id, "code that does nothing", files, [task.id])
    if in_sets:
        plain = [task for task in tasks if not assignment.makes_model(task)]
        valued = [task.id for task in plain if any(each.value for each in returns_of(functions[task.target]))]
        yield from _placeholders(solution, assignment.id, valued)
        methods = [task for task in tasks if task.is_method and functions[task.target].args.args]
        yield from _dummy_models(solution, assignment.id, methods)


def _placeholders(solution: Files, assignment: str, tasks: list[str]) -> Iterator[Experiment]:
    """Ones serve the earlier tasks, as factors and probabilities; zeros serve what is made from those."""
    fills = dict.fromkeys(tasks, 0)
    if tasks:
        yield Placeholders(assignment, "placeholders with 0s", solution, fills)
    for id in tasks:
        fills = fills | {id: 1}
        yield Placeholders(assignment, f"placeholders with 1s up to {id}, then 0s", solution, fills)


def _dummy_models(solution: Files, assignment: str, methods: list[TaskConfig]) -> Iterator[Experiment]:
    fits = [task.id for task in methods if any(task.id in other.needs for other in methods)]
    if fits:
        others = [task.id for task in methods if task.needs and task.id not in fits]
        yield DummyModel(assignment, "a dummy model", solution, fits, others)


def _unearned(tasks: list[TaskResult]) -> list[str]:
    cure = "Set weak=True on the checks that it passes, or give them cases that it fails"
    return [f"{task.id} {_earnings(task)}. {cure}: {_passed(task)}." for task in tasks if _is_too_much(task)]


def _is_too_much(task: TaskResult) -> bool:
    return task.score > _MAX_SHARE * task.max_score + _ROUNDING


def _earnings(task: TaskResult) -> str:
    return f"earns {task.score:g} of {task.max_score:g}"


def _passed(task: TaskResult) -> str:
    return ", ".join(dict.fromkeys(check.name for check in task.checks if check.score and not check.weak))
