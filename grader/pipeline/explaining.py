"""The last stage: the feedback on tasks that have their marks. It changes no mark."""

import contextlib
import copy
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from grader.data.figures import Figure, Plot, marks_a_fault
from grader.errors import UsageError
from grader.feedback.explanation import add_diagnosis, add_evidence, add_hidden_evidence
from grader.feedback.pictures import draw_pictures
from grader.grading.runs import Code, Runs, TaskRun
from grader.grading.scope import Scope
from grader.grading.suite import CourseError
from grader.result import Location, TaskResult


def explain(runs: Runs, marks: Mapping[str, TaskResult], scope: Scope) -> dict[str, TaskResult]:
    may_loop = any(run.timed_out for run in runs.values())  # a picture may call any task
    explained = {}
    with contextlib.ExitStack() as processes:
        # Tasks that were marked on the same code share a process, which spends none of the student's time.
        copies: dict[Code, Code] = {}
        for id, marked in marks.items():
            code = runs[id].code
            if code not in copies:
                copies[code] = Code(processes.enter_context(code.runner.for_feedback()))
            explained[id] = _explained(replace(runs[id], code=copies[code]), marked, scope, may_loop)
    return explained


def plot_figures(title: str, plots: Sequence[bytes]) -> list[Figure]:
    return [Plot(title, "A plot that your code drew.", png) for png in plots]


def _explained(run: TaskRun, marked: TaskResult, scope: Scope, may_loop: bool) -> TaskResult:
    result = structs.replace(marked, checks=[copy.copy(check) for check in marked.checks])
    result.figures = plot_figures(f"Drawn by `{run.task.config.target}`", run.plots)
    if run.mend:
        lines = run.runner.source_lines
        for edit in run.mend.edits:
            result.edits = [*result.edits, structs.replace(edit, code=lines[edit.file][edit.line - 1][:200])]
        result.location = Location(result.edits[0].file, result.edits[0].line)
    if run.knows_secret:
        with _noting_errors(result):
            add_hidden_evidence(run, result)
        return result
    if scope.evidence and run.is_attempted and not (result.was_cut_short or run.blocked_by):
        with _noting_errors(result):
            pictures = draw_pictures(run.runner, run.task, after_timeout=may_loop)
            # A picture may call other tasks, whose faults are not this one's.
            result.figures += [each for each in pictures if run.has_failed or not marks_a_fault(each)]
    if result.status in ("failed", "blocked"):
        with run.runner:
            if scope.diagnosis:
                with _noting_errors(result):
                    add_diagnosis(run, result)
            if scope.evidence:
                with _noting_errors(result):
                    add_evidence(run, result)
    return result


@contextlib.contextmanager
def _noting_errors(result: TaskResult) -> Iterator[None]:
    """A fault in feedback code is for staff to see. The mark stands."""
    try:
        yield
    except (UsageError, CourseError) as error:
        result.error = result.error or f"The mark stands, but some feedback is missing. {error}"
    except Exception:
        result.error = result.error or f"The mark stands, but our feedback failed.\n{traceback.format_exc()}"
