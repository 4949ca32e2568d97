"""Grading one assignment of one submission. Only one of its processes is alive at a time."""

import contextlib
from collections.abc import Collection, Iterator

from grader.errors import UsageError
from grader.feedback.explaining import explain
from grader.feedback.pictures import draw_pictures
from grader.judge.asking import run_task
from grader.judge.carrying import carry_forward
from grader.judge.examiner import Examiner, JudgeFailed
from grader.judge.runs import CheckRun, TaskRun
from grader.judge.scoring import task_result
from grader.probing.messages import Loaded, Target
from grader.result import AssignmentResult, Note
from grader.sandbox.launching import Launcher
from grader.sandbox.runner import Runner


def grade_assignment(
    examiner: Examiner, launcher: Launcher, files: dict[str, bytes], tasks: Collection[str] | None = None
) -> AssignmentResult:
    assignment = examiner.assignment
    with Runner(launcher, examiner.course.config, assignment, files) as runner:
        if assignment.module_file in files:
            loaded = runner.load()
        else:
            targets = {task.target: Target("missing") for task in assignment.tasks}
            loaded = Loaded(targets, [Note(f"{assignment.module_file} was not handed in.")])
        runs = _plan(examiner, loaded, tasks)
        attempted = [run for run in runs.values() if run.is_attempted]
        feedback_errors: dict[str, str] = {}
        figures = {}

        for run in attempted:
            run_task(examiner, runner, run, hidden=False)
        is_suspect = any(run.timed_out for run in attempted)  # a picture may call any task
        for run in attempted:
            if not any(check.fatal_fault for other in (run, *run.upstream) for check in other.checks):
                with _noting_errors(feedback_errors, run.task.id):
                    figures[run.task.id] = draw_pictures(examiner, runner, run.task.id, is_suspect=is_suspect)

        runner.restart()
        for run in attempted:
            run_task(examiner, runner, run, hidden=True)
        runner.restart()
        if not examiner.course.is_kit:
            carry_forward(examiner, runner, runs)

        results = []
        for id, run in runs.items():
            result = task_result(examiner.course.config, examiner.bank.tasks[id], run)
            if examiner.course.is_kit and result.status == "failed":
                result.may_depend_on = run.failed_upstream
            if result.status in ("failed", "blocked"):
                with _noting_errors(feedback_errors, id):
                    explain(examiner, runner, run, result)
            result.figures = figures.get(id, [])
            result.error = result.error or feedback_errors.get(id)
            results.append(result)
    return AssignmentResult(id=assignment.id, title=assignment.title, tasks=results, notes=loaded.notes)


def _plan(examiner: Examiner, loaded: Loaded, tasks: Collection[str] | None) -> dict[str, TaskRun]:
    runs: dict[str, TaskRun] = {}
    for task in examiner.assignment.tasks:
        if tasks is None or task.id in tasks:
            runs[task.id] = TaskRun(
                task,
                loaded.targets.get(task.target, Target("written")),
                [CheckRun(check) for check in examiner.bank.tasks[task.id].checks],
                [runs[other.id] for other in examiner.assignment.upstream(task.id) if other.id in runs],
            )
    return runs


@contextlib.contextmanager
def _noting_errors(errors: dict[str, str], task: str) -> Iterator[None]:
    """A fault in the course's feedback code is for staff to see. The mark stands."""
    try:
        yield
    except (UsageError, JudgeFailed) as error:
        errors[task] = f"The mark stands, but some feedback is missing. {error}"
