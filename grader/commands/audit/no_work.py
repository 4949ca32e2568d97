"""What can be earned without doing the task: by constants, tables of public answers and dummy models."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from grader.commands.audit.exams import MARKS, Exam, Program, Report
from grader.commands.audit.programs import functions_of, with_bodies
from grader.course.bank.format import StoredCase
from grader.course.config import AssignmentConfig
from grader.feedback.general_mistakes import shortening
from grader.grading.points import task_result
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import CourseError, LoadedCheck, LoadedTask, Verdict
from grader.pipeline import Grader
from grader.result import AssignmentResult, TaskResult
from grader.sandbox.child.messages import Outcome, Target
from grader.sandbox.runner import Runner
from grader.submission import Submission

MAX_SHARE = 0.1
_HEADING = "constants, tables of public answers and dummy models earn at most a tenth"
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
            return Report([f"a table of the public answers {_earnings(table)}. {cure}."])
        return Report()


def _constant(task: LoadedTask, rank: int) -> Callable[[LoadedCheck, StoredCase], bytes]:
    """For each probe, its commonest answer, or the next commonest."""
    counts: dict[str | None, Counter[bytes]] = {}
    for check in task.checks:
        counts.setdefault(check.probe, Counter()).update(case.answer for case in check.cases)
    chosen = {probe: each.most_common(rank + 1)[-1][0] for probe, each in counts.items() if each}
    return lambda check, case: case.answer if check.is_law else chosen[check.probe]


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
    result = task_result(TaskRun(task, Target("written"), runs, [], runner))
    whole = [AssignmentResult(id=task.assignment.id, tasks=[result])]
    return grader.assemble(Submission(student="", files={}), whole).tasks[0]


@dataclass
class TrivialCode(Program):
    heading = _HEADING
    tasks: list[str]

    def take(self, grader: Grader) -> Report:
        cure = "Set weak=True on the checks that it passes, or give them cases that it fails"
        return Report(
            [
                f"{task.id} {_earnings(task)}. {cure}: {_passed(task)}."
                for task in self.grade(grader, MARKS, self.tasks)
                if _is_too_much(task)
            ]
        )


def trivial_code(solution: str, assignment: AssignmentConfig) -> Iterator[TrivialCode]:
    functions = functions_of(ast.parse(solution))
    tasks = [task for task in assignment.tasks if task.target in functions and not task.manual]
    needed = {id for task in tasks for id in task.needs}
    fits = [task for task in tasks if task.id in needed and "." in task.target]
    methods = [task for task in tasks if task.needs and task not in fits and "." in task.target]

    def parameters(target: str) -> list[str]:
        return [parameter.arg for parameter in functions[target].args.args]

    bodies = {task.target: "return None" for task in tasks}
    bodies |= {task.target: f"return {parameters(task.target)[0]}" for task in fits}
    if tasks:
        yield TrivialCode(
            assignment.id, "code that does nothing", with_bodies(solution, bodies), [t.id for t in tasks]
        )
    # A model of one row has one class, so that one-line methods agree with it.
    for name, answer in (
        [("one label", "{0}._label"), ("certainty", "[1.0]"), ("ones", "1.0")] if methods else []
    ):
        bodies = {}
        for task in fits:
            model, *data = parameters(task.target)
            label = f"next(iter({data[min(1, len(data) - 1)]}))" if data else "0"
            body = ast.unparse(ast.Module(functions[task.target].body, []))
            bodies[task.target] = f"{shortening(data, '[1]')}\n{model}._label = {label}\n{body}"
        for task in methods:
            model, *data = parameters(task.target)
            bodies[task.target] = f"return [{answer.format(model)}] * {f'len({data[0]})' if data else 1}"
        program = with_bodies(solution, bodies)
        yield TrivialCode(
            assignment.id, f"a dummy model that answers with {name}", program, [t.id for t in fits + methods]
        )


def _is_too_much(task: TaskResult) -> bool:
    return task.score > MAX_SHARE * task.max_score + 0.005


def _earnings(task: TaskResult) -> str:
    return f"earns {task.score:g} of {task.max_score:g}"


def _passed(task: TaskResult) -> str:
    return ", ".join(dict.fromkeys(check.name for check in task.checks if check.score and not check.weak))
