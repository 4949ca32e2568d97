"""Grading one submission: a function from course, bank and files to a result."""

import contextlib
from collections.abc import Collection, Iterator, Mapping

from grader.course.bank.format import Bank
from grader.course.kit_version import version_notes
from grader.course.location import Course
from grader.errors import UsageError
from grader.feedback.explanation import explain
from grader.feedback.pictures import draw_pictures
from grader.grading.check_runner import run_task
from grader.grading.points import award_points, task_result
from grader.grading.reruns import carry_forward
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import CourseError, Suite
from grader.result import AssignmentResult, Note, Provenance, Result
from grader.sandbox.child.messages import Loaded, Target
from grader.sandbox.process import Launcher
from grader.sandbox.runner import Runner
from grader.software import VERSIONS
from grader.submission import Submission


class Grader:
    def __init__(self, course: Course, banks: dict[str, Bank], launcher: Launcher) -> None:
        self.course, self.launcher = course, launcher
        self.suites = {a.id: Suite(course, a, banks[a.id]) for a in course.assignments}

    def grade(
        self, submission: Submission, only: Mapping[str, Collection[str] | None] | None = None
    ) -> Result:
        """`only` narrows the work to some assignments, and within each to some tasks, or to all for None."""
        chosen = dict.fromkeys(self.suites) if only is None else only
        graded = [
            grade_assignment(self.suites[id], self.launcher, submission.program, tasks)
            for id, tasks in chosen.items()
        ]
        return self.assemble(submission, graded)

    def assemble(self, submission: Submission, assignments: list[AssignmentResult]) -> Result:
        result = Result(
            student=submission.student,
            course=self.course.config.title,
            notes=submission.notes,
            is_self_check=not self.course.has_solutions,
            assignments=assignments,
            provenance=Provenance(
                submission=submission.digest,
                banks={a.id: self.suites[a.id].bank.digest for a in assignments},
                versions=VERSIONS,
                confinement=self.launcher.layers,
            ),
        )
        return award_points(result, self.course.config)


def grade_assignment(
    suite: Suite, launcher: Launcher, files: dict[str, bytes], tasks: Collection[str] | None = None
) -> AssignmentResult:
    assignment = suite.assignment
    with Runner(launcher, suite.course.config, assignment, files, suite.bank.graded_on) as runner:
        if assignment.module_file in files:
            loaded = runner.load()
        else:
            targets = {task.target: Target("missing") for task in assignment.tasks}
            loaded = Loaded(targets, [Note(f"{assignment.module_file} was not handed in.")])
        runs = _plan(suite, loaded, tasks)
        attempted = [run for run in runs.values() if run.is_attempted]
        feedback_errors: dict[str, str] = {}
        figures = {}

        for run in attempted:
            run_task(runner, run, hidden=False)
        is_suspect = any(run.timed_out for run in attempted)  # a picture may call any task
        for run in attempted:
            if not any(check.fatal_fault for other in (run, *run.upstream) for check in other.checks):
                with _noting_errors(feedback_errors, run.task.id):
                    figures[run.task.id] = draw_pictures(runner, run.task, is_suspect=is_suspect)

        runner.restart()
        for run in attempted:
            run_task(runner, run, hidden=True)
        runner.restart()
        if suite.course.has_solutions:
            carry_forward(runner, runs)

        results = []
        for id, run in runs.items():
            result = task_result(run)
            if not suite.course.has_solutions and result.status == "failed":
                result.may_depend_on = run.failed_upstream
            if result.status in ("failed", "blocked"):
                with _noting_errors(feedback_errors, id):
                    explain(runner, run, result)
            result.figures = figures.get(id, [])
            result.error = result.error or feedback_errors.get(id)
            results.append(result)
    notes = [
        *loaded.notes,
        *version_notes(suite.bank, assignment.module_file, files.get(assignment.module_file, b"")),
    ]
    return AssignmentResult(id=assignment.id, title=assignment.title, tasks=results, notes=notes)


def _plan(suite: Suite, loaded: Loaded, tasks: Collection[str] | None) -> dict[str, TaskRun]:
    runs: dict[str, TaskRun] = {}
    for task in suite.assignment.tasks:
        if tasks is None or task.id in tasks:
            runs[task.id] = TaskRun(
                suite.tasks[task.id],
                loaded.targets.get(task.target, Target("written")),
                [CheckRun(check) for check in suite.tasks[task.id].checks],
                [runs[other.id] for other in suite.assignment.upstream(task.id) if other.id in runs],
            )
    return runs


@contextlib.contextmanager
def _noting_errors(errors: dict[str, str], task: str) -> Iterator[None]:
    """A fault in the course's feedback code is for staff to see. The mark stands."""
    try:
        yield
    except (UsageError, CourseError) as error:
        errors[task] = f"The mark stands, but some feedback is missing. {error}"
