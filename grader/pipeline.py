"""One submission from its files to its result: run the checks, mark each task on its own code, explain."""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from grader.course.bank.format import Bank
from grader.course.kit_version import version_notes
from grader.course.location import Course
from grader.data.figures import Figure, Plot, marks_a_fault
from grader.errors import UsageError
from grader.feedback.explanation import add_diagnosis, add_evidence, denials
from grader.feedback.mending import find_mend
from grader.feedback.pictures import draw_pictures
from grader.feedback.plots import take_plots
from grader.grading.check_runner import finish_postponed, run_part
from grader.grading.points import award_points, task_result
from grader.grading.reruns import Rerun, note_calls
from grader.grading.runs import CheckRun, Setting, TaskRun
from grader.grading.suite import CourseError, Suite
from grader.result import AssignmentResult, Location, Note, Provenance, Result, TaskResult
from grader.sandbox.child.messages import Loaded, Target
from grader.sandbox.process import Launcher
from grader.sandbox.runner import Runner
from grader.software import VERSIONS
from grader.submission import Submission


@dataclass(frozen=True, kw_only=True)
class Scope:
    """How much work to do. Only a full scope gives a grade."""

    hidden: bool = True  # the hidden checks, and reruns with failed tasks put right
    diagnosis: bool = True
    evidence: bool = True  # small failing cases, code to paste and pictures
    mending: bool = True  # the search for the faulty line


FULL = Scope()


class Grader:
    def __init__(self, course: Course, banks: dict[str, Bank], launcher: Launcher) -> None:
        self.course, self.launcher = course, launcher
        self.suites = {a.id: Suite(course, a, banks[a.id]) for a in course.assignments}

    def grade(
        self,
        submission: Submission,
        only: Mapping[str, Collection[str] | None] | None = None,
        scope: Scope = FULL,
    ) -> Result:
        """`only` narrows the work to some assignments, and within each to some tasks, or to all for None."""
        graded = []
        for id, tasks in (dict.fromkeys(self.suites) if only is None else only).items():
            suite = self.suites[id]
            runner = Runner(
                self.launcher, self.course.config, suite.assignment, submission.program, suite.bank.graded_on
            )
            with runner:
                graded.append(grade_assignment(suite, runner, tasks, scope))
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
    suite: Suite, runner: Runner, tasks: Collection[str] | None = None, scope: Scope = FULL
) -> AssignmentResult:
    assignment = suite.assignment
    runner.is_mirrored |= suite.changes_inputs
    source = runner.files.get(assignment.module_file)
    if source is None:
        targets = {task.target: Target("missing") for task in assignment.tasks}
        loaded = Loaded(targets, [Note(f"{assignment.module_file} was not handed in.")])
    else:
        loaded = runner.load()
    chosen = [task for task in assignment.tasks if tasks is None or task.id in tasks]
    grading = _Grading(suite, runner, scope, loaded, [task.id for task in chosen if not task.manual])
    plots = [] if source is None else _plots(runner, scope, "Drawn when your file was run")
    results = grading.results()
    for task in chosen:
        results.setdefault(task.id, TaskResult(id=task.id, target=task.target, status="unmarked"))
    for note in loaded.notes:
        note.needs_staff |= "NotAllowed" in note.text
    notes = [
        *loaded.notes,
        *grading.denied(),
        *version_notes(suite.bank, assignment.module_file, source or b""),
    ]
    if runner.clock.is_spent:
        text = (
            f"Your code used all of the {runner.limits.assignment_seconds:g} seconds that this assignment "
            "allows, so what was left was not run."
        )
        notes.append(Note(text, needs_staff=True))
    in_order = [results[task.id] for task in chosen]
    return AssignmentResult(
        id=assignment.id, title=assignment.title, tasks=in_order, notes=notes, figures=plots
    )


class _Grading:
    def __init__(self, suite: Suite, runner: Runner, scope: Scope, loaded: Loaded, ids: list[str]) -> None:
        self.suite, self.runner, self.scope = suite, runner, scope
        self.has_stand_ins = scope.hidden and suite.course.has_solutions
        self.runs: dict[str, TaskRun] = {}
        for id in ids:
            task = suite.tasks[id]
            self.runs[id] = TaskRun(
                task,
                loaded.targets.get(task.config.target, Target("written")),
                [CheckRun(check) for check in task.checks],
                [self.runs[other.id] for other in suite.upstream(id) if other.id in self.runs],
                Setting(runner),
            )
        self.figures: dict[str, list[Figure]] = {}
        self.plots: dict[str, list[Figure]] = {}
        self.errors: dict[str, str] = {}

    @property
    def attempted(self) -> list[TaskRun]:
        return [run for run in self.runs.values() if run.is_attempted]

    def results(self) -> dict[str, TaskResult]:
        self.run_as_handed_in()
        unsettled = [run for run in self.attempted if run.has_failed or run.is_postponed]
        to_mark_again = list(filter(self.awaits_rerun, unsettled))
        for run in unsettled:  # in course order, since a task's mend may serve those that build on it
            self.runner.restart()
            if run in to_mark_again:
                Rerun(self.suite, run, self.runs).mark()
                with run.runner:
                    self.draw(run)
            elif self.scope.mending and not self.has_stand_ins:
                Rerun(self.suite, run, self.runs).mark_in_kit()
            if (
                self.scope.mending
                and run.has_failed
                and not run.wrong_models
                and not self.possible_causes(run)
            ):
                run.mend = find_mend(run.setting.unmended, run, run.setting.mends)
        for run in self.attempted:
            if run.is_postponed:
                finish_postponed(run)
        return {id: self.result(run) for id, run in self.runs.items()}

    def run_as_handed_in(self) -> None:
        """A task that is going to be run again stops at its first failure."""
        for run in self.attempted:
            run_part(run, hidden=False, until_failure=self.awaits_rerun(run))
            self.plots[run.task.id] = _plots(self.runner, self.scope, f"Drawn by `{run.task.config.target}`")
            if _is_unwritten(run):
                run.target = Target("stub", run.target.source)
        for run in self.attempted:
            methods = [other for other in self.runs.values() if run.task.id in other.task.config.needs]
            if run.has_failed:
                note_calls(run, run.failed_upstream + [other for other in methods if other.has_failed])
            if not (run.has_failed and self.awaits_rerun(run)):
                self.draw(run)
        for run in self.attempted if self.scope.hidden else ():
            if not (run.has_failed and self.awaits_rerun(run)):
                run_part(run, hidden=True, until_failure=self.awaits_rerun(run))

    def awaits_rerun(self, run: TaskRun) -> bool:
        return self.has_stand_ins and bool(run.failed_upstream or run.calls)

    def possible_causes(self, run: TaskRun) -> list[str]:
        """The failed tasks that it calls, where nothing can stand in for them."""
        return (
            []
            if self.has_stand_ins
            else [other.task.id for other in run.upstream if other.task.id in run.calls]
        )

    def draw(self, run: TaskRun) -> None:
        has_fatal_fault = any(check.fatal_fault for check in run.checks)
        self.figures.pop(run.task.id, None)
        if self.scope.evidence and not has_fatal_fault and not run.is_postponed and not run.wrong_models:
            may_loop = any(other.timed_out for other in self.runs.values())  # a picture may call any task
            with self.noting_errors(run):
                self.figures[run.task.id] = draw_pictures(run.runner, run.task, after_timeout=may_loop)

    def result(self, run: TaskRun) -> TaskResult:
        result = task_result(run)
        if result.status == "failed":
            result.may_depend_on += self.possible_causes(run)
        if run.mend:
            lines = self.runner.source_lines
            result.edits = [
                replace(edit, code=lines[edit.file][edit.line - 1][:200]) for edit in run.mend.edits
            ]
            result.location = Location(result.edits[0].file, result.edits[0].line)
            result.is_near_miss = run.mend.is_small and self.has_stand_ins
        if result.status in ("failed", "blocked"):
            with run.runner:
                if self.scope.diagnosis:
                    with self.noting_errors(run):
                        add_diagnosis(run, result)
                if self.scope.evidence:
                    with self.noting_errors(run):
                        add_evidence(run, result)
        figures = self.figures.get(run.task.id, [])
        if result.status == "passed":  # a picture may call other tasks, whose faults are not this one's
            figures = [figure for figure in figures if not marks_a_fault(figure)]
        result.figures = self.plots.get(run.task.id, []) + figures
        result.error = result.error or self.errors.get(run.task.id)
        return result

    def denied(self) -> list[Note]:
        """Staff hear of all that the sandbox refused, since it may have cost a fair mark."""
        return [
            Note(f"`{run.task.config.target}`: {reason}", needs_staff=True)
            for run in self.attempted
            if run.has_failed
            for reason in dict.fromkeys(denials(run.misses))
        ]

    @contextlib.contextmanager
    def noting_errors(self, run: TaskRun) -> Iterator[None]:
        """A fault in the course's feedback code is for staff to see. The mark stands."""
        try:
            yield
        except (UsageError, CourseError) as error:
            self.errors[run.task.id] = f"The mark stands, but some feedback is missing. {error}"


def _plots(runner: Runner, scope: Scope, title: str) -> list[Figure]:
    return (
        [Plot(title, "A plot that your code drew.", png) for png in take_plots(runner)]
        if scope.evidence
        else []
    )


def _is_unwritten(run: TaskRun) -> bool:
    """As when a template's given lines lead to a gap."""
    faults = [outcome.fault for check in run.checks for outcome in check.outcomes]
    return bool(faults) and all(
        fault
        and fault.type == "NotImplementedError"
        and [frame.function for frame in fault.frames[-1:]] == [run.task.config.function]
        for fault in faults
    )
