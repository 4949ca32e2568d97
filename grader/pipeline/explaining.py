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
from grader.sandbox.runner import Runner

Pictures = Mapping[str, list[Figure]]  # by task


def early_pictures(runs: Runs, scope: Scope) -> Pictures:
    """For work that is right so far. Once its process has seen a hidden case, they would need another."""
    pictures = {}
    if scope.evidence and _all_pass(runs):
        for id, run in runs.items():
            # If the course's code fails, it does so again in `explain`, which tells staff.
            with run.runner.on_feedback_clock(), contextlib.suppress(Exception):
                pictures[id] = draw_pictures(run.runner, run.task, after_timeout=False)
    return pictures


def explain(
    runs: Runs, marks: Mapping[str, TaskResult], scope: Scope, early: Pictures
) -> dict[str, TaskResult]:
    results = {id: _with_line_and_plots(marked, runs[id]) for id, marked in marks.items()}
    with contextlib.ExitStack() as processes:
        apart = _in_processes_for_feedback(runs, processes)
        # Pictures come first, since they can share a process, which a failed task then spoils.
        if scope.evidence:
            _add_pictures(apart, results, early if _all_pass(runs) else {})
        for id, result in results.items():
            _add_reasons(apart[id], result, scope)
    return results


def plot_figures(title: str, plots: Sequence[bytes]) -> list[Figure]:
    return [Plot(title, "A plot that your code drew.", png) for png in plots]


def _all_pass(runs: Runs) -> bool:
    return not any(run.has_failed or run.is_postponed for run in runs.values())


def _in_processes_for_feedback(runs: Runs, processes: contextlib.ExitStack) -> Runs:
    """Tasks that were marked on the same code share one. It starts only if it is asked something."""
    codes: list[Code] = []
    apart = {}
    for id, run in runs.items():
        code = next((code for code in codes if _is_same_code(code.runner, run.runner)), None)
        if code is None:
            code = Code(processes.enter_context(run.runner.for_feedback()))
            codes.append(code)
        apart[id] = replace(run, code=code)
    return apart


def _is_same_code(one: Runner, other: Runner) -> bool:
    if (one.files, one.stand_ins, one.skipped) != (other.files, other.stand_ins, other.skipped):
        return False
    return not (one.provider and other.provider) or one.provider.files == other.provider.files


def _with_line_and_plots(marked: TaskResult, run: TaskRun) -> TaskResult:
    result = structs.replace(marked, checks=[copy.copy(check) for check in marked.checks])
    result.figures = plot_figures(f"Drawn by `{run.task.config.target}`", run.plots)
    if run.mend:
        lines = run.runner.source_lines
        result.edits = [
            structs.replace(edit, code=lines[edit.file][edit.line - 1][:200]) for edit in run.mend.edits
        ]
        result.location = Location(result.edits[0].file, result.edits[0].line)
    return result


def _add_pictures(runs: Runs, results: Mapping[str, TaskResult], drawn: Pictures) -> None:
    may_loop = any(run.timed_out for run in runs.values())  # a picture may call any task
    for id, result in results.items():
        run = runs[id]
        if not run.is_attempted or run.knows_secret or run.blocked_by or result.was_cut_short:
            continue
        with _noting_errors(result):
            pictures = drawn.get(id)
            if pictures is None:
                pictures = draw_pictures(run.runner, run.task, after_timeout=may_loop)
            # A picture may call other tasks, whose faults are not this one's.
            result.figures += [each for each in pictures if run.has_failed or not marks_a_fault(each)]


def _add_reasons(run: TaskRun, result: TaskResult, scope: Scope) -> None:
    if run.knows_secret:
        with _noting_errors(result):
            add_hidden_evidence(run, result)
    elif result.status in ("failed", "blocked"):
        with run.runner:
            if scope.diagnosis:
                with _noting_errors(result):
                    add_diagnosis(run, result)
            if scope.evidence:
                with _noting_errors(result):
                    add_evidence(run, result)


@contextlib.contextmanager
def _noting_errors(result: TaskResult) -> Iterator[None]:
    """A fault in feedback code is for staff to see. The mark stands."""
    try:
        yield
    except (UsageError, CourseError) as error:
        result.error = result.error or f"The mark stands, but some feedback is missing. {error}"
    except Exception:
        result.error = result.error or f"The mark stands, but our feedback failed.\n{traceback.format_exc()}"
