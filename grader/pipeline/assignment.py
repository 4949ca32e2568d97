"""One assignment of one submission: run it, put its failed helpers right, mark it, explain it."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.course.config import AssignmentConfig
from grader.course.kit_version import version_notes
from grader.feedback.explanation import denials
from grader.grading.first_run import run_hidden, run_public
from grader.grading.marks import mark
from grader.grading.mends import Mend
from grader.grading.putting_right import put_helpers_right
from grader.grading.runs import Runs, TaskRun
from grader.grading.scope import FULL, Scope
from grader.grading.suite import Suite
from grader.intake.notebook import cell_headings
from grader.mending.search import find_mend
from grader.pipeline.explaining import early_pictures, explain, plot_figures
from grader.result import AssignmentResult, Note, TaskResult
from grader.sandbox.plots import take_plots
from grader.sandbox.runner import Runner
from grader.source.dependencies import reachable


def grade_assignment(
    suite: Suite, runner: Runner, tasks: Collection[str] | None = None, scope: Scope = FULL
) -> AssignmentResult:
    """With `tasks`, the result holds those alone, and says of them what the whole would say."""
    assignment = suite.assignment
    chosen = [task for task in assignment.tasks if tasks is None or task.id in tasks]
    needed = reachable([task.id for task in chosen], lambda id: _depended_on(assignment, id))
    runner.is_mirrored |= suite.changes_inputs
    loaded = runner.load()
    plots = take_plots(runner) if scope.evidence else []

    runs = run_public([task for task in suite.tasks.values() if task.id in needed], runner, loaded, scope)
    pictures = early_pictures(runs, scope)
    runs = run_hidden(runs, scope)
    runs = put_helpers_right(runs, scope, _find_mend)
    marks = {task.id: mark(runs[task.id], scope) for task in chosen if not task.manual}
    explained = explain(runs, marks, scope, pictures)

    sources = {file: runner.files.get(file, b"") for file in assignment.task_files}
    notebook = next((file for file, source in sources.items() if cell_headings(source)), "")
    notes = [replace(note, needs_staff=True) if "NotAllowed" in note.text else note for note in loaded.notes]
    notes += _notes_for_staff(runner, runs)
    for file, source in sources.items():
        notes += version_notes(suite.bank, file, source)
    return AssignmentResult(
        id=assignment.id,
        title=assignment.title,
        tasks=[
            explained.get(task.id) or TaskResult(id=task.id, target=task.target, status="unmarked")
            for task in chosen
        ],
        notes=notes,
        figures=plot_figures("Drawn when your file was run", plots),
        notebook_file=notebook,
        cells=cell_headings(sources.get(notebook, b"")),
    )


def _depended_on(assignment: AssignmentConfig, id: str) -> list[str]:
    """A task depends on those that it builds on, and a `fit` on its model's methods, which it may call."""
    methods = [task for task in assignment.tasks if id in task.needs]
    return [task.id for task in [*assignment.upstream(id), *methods]]


def _find_mend(run: TaskRun) -> Mend | None:
    return find_mend(run.code.unmended, run, run.code.mends)


def _notes_for_staff(runner: Runner, runs: Runs) -> Iterator[Note]:
    """What the sandbox refused or cut short may have cost a fair mark."""
    for run in runs.values():
        for reason in dict.fromkeys(denials(run.misses)):
            yield Note(f"`{run.task.config.target}`: {reason}", needs_staff=True)
        for caller in run.misleads:
            text = f"`{run.task.config.target}` passes its checks, but is wrong on what `{caller}` gives it."
            yield Note(text, needs_staff=True)
    if runner.clock.is_spent:
        text = (
            f"Your code used all of the {runner.limits.assignment_seconds:g} seconds that this assignment "
            "allows, so what was left was not run."
        )
        yield Note(text, needs_staff=True)
