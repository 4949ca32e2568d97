"""What can be earned without doing the task: by constants, tables of public answers and dummy models."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from grader.audit.exams import MARKS, Exam, Program, Report
from grader.audit.programs import functions_of, returns_of, with_bodies, with_placeholders
from grader.course.bank.format import StoredCase
from grader.course.config import AssignmentConfig
from grader.data import wire
from grader.grading.marks import task_result
from grader.grading.runs import CheckRun, run_of
from grader.grading.suite import CourseError, LoadedCheck, LoadedTask, Verdict
from grader.pipeline import Grader
from grader.result import AssignmentResult, TaskResult
from grader.sandbox.child.messages import Outcome
from grader.sandbox.runner import Runner
from grader.source.edits.variants import shortening
from grader.submission import Submission

MAX_SHARE = 0.1
_HEADING = "constants, tables of public answers and placeholders earn at most a tenth"
_CONSTANTS_TRIED = 3


@dataclass
class FixedAnswers(Exam):
    """Needs no program, so it suits any probe. Laws are taken to hold, which is the worst case."""

    heading = _HEADING
    task: str

    def take(self, grader: Grader) -> Report:
        task = grader.suites[self.assignment].tasks[self.task]
        if len({case.arguments for check in task.checks for case in check.cases}) < 2:
            return Report()  # as for a variable, whose one right answer is a constant
        if [check.hidden for check in task.checks if not check.weak for _ in check.cases] == [True]:
            return Report()  # nor can anyone guess one hidden answer, as to a threshold, beside weak checks
        public = {(c.probe, case.arguments) for c in task.checks if not c.hidden for case in c.cases}
        results = [mark_of(grader, task, _constant(task, rank)) for rank in range(_CONSTANTS_TRIED)]
        if _is_too_much(best := max(results, key=lambda result: result.score)):
            cure = "Add cases whose answers vary, or set weak=True on the checks that a constant passes"
            return Report([f"one constant answer {_earnings(best)}. {cure}: {_passed(best)}."])
        otherwise = _constant(task, 0)
        table = mark_of(
            grader,
            task,
            lambda check, case: (
                case.answer if (check.probe, case.arguments) in public else otherwise(check, case)
            ),
        )
        if _is_too_much(table):
            cure = "Give it a check that draws from a strategy, with more values than the public cases use up"
            if any(check.test for check in task.checks):
                cure = "Add tests that have `@pytest.mark.hidden` or `@given`"
            return Report([f"a table of the public answers {_earnings(table)}. {cure}."])
        return Report()


def _constant(task: LoadedTask, rank: int) -> Callable[[LoadedCheck, StoredCase], bytes]:
    """For each probe, its commonest answer, or the next commonest."""
    counts: dict[str | None, Counter[bytes]] = {}
    for check in task.checks:
        counts.setdefault(check.probe, Counter()).update(case.answer for case in check.cases)
    chosen = {probe: each.most_common(rank + 1)[-1][0] for probe, each in counts.items() if each}

    def answer(check: LoadedCheck, case: StoredCase) -> bytes:
        if check.test:  # constants were tried on it when the bank was drawn
            return case.answer if rank in check.test.constants else b""
        return case.answer if check.is_law else chosen[check.probe]

    return answer


def mark_of(
    grader: Grader, task: LoadedTask, answer: Callable[[LoadedCheck, StoredCase], bytes]
) -> TaskResult:
    """What code that gave these answers would get."""

    def verdict(check: LoadedCheck, case: StoredCase, outcome: Outcome) -> Verdict:
        try:
            return check.verdict(case, outcome)
        except CourseError:  # a judge need not foresee another case's answer
            return Verdict.WRONG

    runs = []
    for check in task.checks:
        outcomes = [Outcome(answer(check, case)) for case in check.cases]
        runs.append(
            CheckRun(
                check, outcomes, [verdict(check, *both) for both in zip(check.cases, outcomes, strict=True)]
            )
        )
    runner = Runner(grader.launcher, task.course.config, task.assignment, {})
    result = task_result(run_of(task, runs, runner))
    whole = [AssignmentResult(id=task.assignment.id, tasks=[result])]
    return grader.assemble(Submission(student="", files={}), whole).tasks[0]


@dataclass
class EmptyBody(Program):
    """A task that does nothing, while all else is right. `source` is the solution."""

    heading = _HEADING
    task: str

    def take(self, grader: Grader) -> Report:
        assignment = grader.suites[self.assignment].assignment
        target = assignment.task(self.task).target
        makes_model = assignment.makes_model(assignment.task(self.task))
        body = f"return {_parameters(self.source, target)[0] if makes_model else None}"
        program = replace(self, source=with_bodies(self.source, {target: body}))
        return _unearned(program.grade(grader, MARKS, [self.task]))


@dataclass
class Placeholders(Program):
    """Tasks whose answers have the right shape and one number throughout. `source` is the solution.

    A test that compares two of the student's functions passes if they agree: a loss of 0 has gradients of 0.
    """

    heading = _HEADING
    fills: dict[str, int]  # by task

    def take(self, grader: Grader) -> Report:
        earners = [task for task in self.graded(grader, self.fills) if _is_too_much(task)]
        report = Report()
        for task in earners:
            fill = self.fills[task.id]
            if self.graded(grader, {task.id: fill})[0].status == "passed":
                report.weaknesses.append(
                    f"{task.id} passes with an answer of the right shape that is all {fill}s. "
                    "Unless that is the right answer, add a check of its values."
                )
            else:
                report.problems += _unearned([task]).problems
        return report

    def graded(self, grader: Grader, fills: dict[str, int]) -> list[TaskResult]:
        assignment = grader.suites[self.assignment].assignment
        source = with_placeholders(self.source, {assignment.task(id).target: n for id, n in fills.items()})
        return replace(self, source=source).grade(grader, MARKS, fills)


@dataclass
class DummyModel(Program):
    """A model of one row has one class, so methods of one line agree with it. `source` is the solution."""

    heading = _HEADING
    fits: list[str]
    methods: list[str]

    def take(self, grader: Grader) -> Report:
        tasks, functions = grader.suites[self.assignment].tasks, functions_of(ast.parse(self.source))
        bodies = {}
        for id in [*self.fits, *self.methods]:
            target = tasks[id].config.target
            model, *data = _parameters(self.source, target)
            if id in self.fits:
                label = f"{model}._label = next(iter({data[:2][-1]}))" if data else ""
                rest = ast.unparse(ast.Module(functions[target].body, []))
                bodies[target] = "\n".join([shortening(data, ":1"), label, rest])
            else:
                rows = f"len({data[0]})" if data else 1
                bodies[target] = f"return [{_trivial_row(tasks[id]) or f'{model}._label'}] * {rows}"
        program = replace(self, source=with_bodies(self.source, bodies))
        return _unearned(program.grade(grader, MARKS, [*self.fits, *self.methods]))


def _trivial_row(task: LoadedTask) -> list[float] | float | None:
    """Certainty, in the form that the method gives for a row. None if it gives labels."""
    answers = (wire.decode_answer(case.answer) for check in task.checks for case in check.cases)
    row = next((answer[0] for answer in answers if isinstance(answer, list) and answer), None)
    return [1.0] if isinstance(row, list) else 1.0 if isinstance(row, float) else None


def trivial_code(solution: str, assignment: AssignmentConfig, *, with_model: bool) -> Iterator[Exam]:
    functions = functions_of(ast.parse(solution))
    tasks = [task for task in assignment.tasks if task.target in functions and not task.manual]
    for task in tasks:
        yield EmptyBody(assignment.id, "code that does nothing", solution, task.id)
    valued = [t.id for t in tasks if not assignment.makes_model(t) and _returns_a_value(functions[t.target])]
    for count in range(len(valued) + 1) if with_model and valued else ():
        # Ones serve the earlier tasks, as factors and probabilities; zeros serve what is made from those.
        fills = {id: int(at < count) for at, id in enumerate(valued)}
        ones = f"1s from {', '.join(valued[:count])}" if count else ""
        zeros = f"0s from {', '.join(valued[count:])}" if count < len(valued) else ""
        yield Placeholders(assignment.id, "; ".join(filter(None, [ones, zeros])), solution, fills)
    in_classes = [task for task in tasks if "." in task.target and _parameters(solution, task.target)]
    fits = [task.id for task in in_classes if any(task.id in other.needs for other in in_classes)]
    methods = [task.id for task in in_classes if task.needs and task.id not in fits]
    if with_model and fits:
        yield DummyModel(assignment.id, "a dummy model", solution, fits, methods)


def _returns_a_value(function: ast.FunctionDef) -> bool:
    return any(statement.value for statement in returns_of(function))


def _parameters(source: str, target: str) -> list[str]:
    return [parameter.arg for parameter in functions_of(ast.parse(source))[target].args.args]


def _unearned(tasks: list[TaskResult]) -> Report:
    cure = "Set weak=True on the checks that it passes, or give them cases that it fails"
    return Report([f"{t.id} {_earnings(t)}. {cure}: {_passed(t)}." for t in tasks if _is_too_much(t)])


def _is_too_much(task: TaskResult) -> bool:
    return task.score > MAX_SHARE * task.max_score + 0.005


def _earnings(task: TaskResult) -> str:
    return f"earns {task.score:g} of {task.max_score:g}"


def _passed(task: TaskResult) -> str:
    return ", ".join(dict.fromkeys(check.name for check in task.checks if check.score and not check.weak))
