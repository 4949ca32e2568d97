"""The result of one assignment."""

from collections.abc import Collection, Iterable, Iterator

from grader.course.kit_version import version_notes
from grader.feedback.explanation import denials
from grader.grading.points import task_result
from grader.grading.runs import CheckRun, CodeVariant, TaskRun
from grader.grading.suite import Suite
from grader.intake.notebook import cell_headings
from grader.pipeline.feedback import Feedback
from grader.pipeline.schedule import Schedule
from grader.pipeline.scope import FULL, Scope
from grader.result import AssignmentResult, Note, TaskResult
from grader.sandbox.child.messages import Loaded, Target
from grader.sandbox.runner import Runner


def grade_assignment(
    suite: Suite, runner: Runner, tasks: Collection[str] | None = None, scope: Scope = FULL
) -> AssignmentResult:
    assignment, feedback = suite.assignment, Feedback(scope)
    result = AssignmentResult(id=assignment.id, title=assignment.title, tasks=[])
    runner.is_mirrored |= suite.changes_inputs
    runner.names_read = suite.names_read
    source = runner.files.get(assignment.module_file)
    if source is None:
        targets = {task.target: Target("missing") for task in assignment.tasks}
        loaded = Loaded(targets, [Note(f"{assignment.module_file} was not handed in.")])
    else:
        loaded = runner.load()
        result.cells = cell_headings(source)
        result.figures = feedback.plots_of(runner, "Drawn when your file was run")

    chosen = [task for task in assignment.tasks if tasks is None or task.id in tasks]
    runs: dict[str, TaskRun] = {}
    for task in (suite.tasks[task.id] for task in chosen if not task.manual):
        target = loaded.targets.get(task.config.target, Target("written"))
        upstream = [runs[other.id] for other in suite.upstream(task.id) if other.id in runs]
        runs[task.id] = TaskRun(task, target, list(map(CheckRun, task.checks)), upstream, CodeVariant(runner))
    Schedule(suite, runner, runs, scope, feedback).run()

    for config in chosen:
        if run := runs.get(config.id):
            result.tasks.append(feedback.added_to(task_result(run), run))
        else:
            result.tasks.append(TaskResult(id=config.id, target=config.target, status="unmarked"))
    result.notes = [
        *loaded.notes,
        *_notes_for_staff(runner, runs.values()),
        *version_notes(suite.bank, assignment.module_file, source or b""),
    ]
    for note in loaded.notes:
        note.needs_staff |= "NotAllowed" in note.text
    return result


def _notes_for_staff(runner: Runner, runs: Iterable[TaskRun]) -> Iterator[Note]:
    """What the sandbox refused or cut short may have cost a fair mark."""
    for run in runs:
        for reason in dict.fromkeys(denials(run.misses) if run.has_failed else ()):
            yield Note(f"`{run.task.config.target}`: {reason}", needs_staff=True)
    if runner.clock.is_spent:
        text = (
            f"Your code used all of the {runner.limits.assignment_seconds:g} seconds that this assignment "
            "allows, so what was left was not run."
        )
        yield Note(text, needs_staff=True)
