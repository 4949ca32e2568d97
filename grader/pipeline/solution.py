"""The solution goes first: nobody is graded by a path on which it does not get full marks."""

import contextlib
import dataclasses
import platform
from collections.abc import Mapping
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from grader.course.bank.format import Bank
from grader.course.config import AssignmentConfig
from grader.course.data_files import data_files
from grader.course.freshness import package_versions
from grader.course.launcher import open_launcher, settings_for
from grader.course.location import Course
from grader.errors import UsageError
from grader.files import digest, write_whole
from grader.grading.points import require_every_check_to_count
from grader.intake.limits import Refused
from grader.intake.tidy import read_submission
from grader.pipeline import Grader, Scope
from grader.result import AssignmentResult, TaskResult
from grader.software import software_digest
from grader.submission import Submission

_SCOPE = Scope(diagnosis=False, mending=False)


def require_solution_passes(course: Course, banks: Mapping[str, Bank], *, confine: bool = True) -> None:
    """Grade each solution as a student's file, and raise UsageError with the reason unless it passes.

    A pass is remembered until the bank, the settings, the software or the machine changes.
    """
    for assignment in course.assignments:
        require_every_check_to_count(assignment, banks[assignment.id])
    notes = {a.id: _note_of_pass(course, a, banks[a.id], confine) for a in course.assignments}
    unproven = [assignment for assignment in course.assignments if not notes[assignment.id].exists()]
    if not unproven:
        return
    course = dataclasses.replace(course, assignments=unproven)
    with open_launcher(settings_for(course, confine=confine)) as launcher:
        grader = Grader(course, dict(banks), launcher)
        for assignment in unproven:
            submission = _as_handed_in(course, assignment)
            (result,) = grader.grade(submission, {assignment.id: None}, _SCOPE).assignments
            failed = [task for task in result.tasks if task.status not in ("passed", "unmarked")]
            if failed:
                raise UsageError(_complaint(course, assignment, result, failed))
            with contextlib.suppress(OSError):  # it only saves time
                write_whole(notes[assignment.id], b"")


def _place(course: Course, assignment: AssignmentConfig) -> Path:
    """The solution's one file, or its folder."""
    folder = course.solution_folder(assignment)
    return course.solution_path(assignment) if folder == course.folder(assignment) else folder


def _as_handed_in(course: Course, assignment: AssignmentConfig) -> Submission:
    path, others = _place(course, assignment), []
    if path.is_file():
        others = [each.name for each in path.parent.iterdir() if each != path]  # students do not have these
    try:
        return read_submission(path, [assignment.id], ignore=others, defines=course.config.targets)
    except Refused as refusal:
        raise UsageError(f"{path} would be refused if a student handed it in. {refusal}") from None


def _note_of_pass(course: Course, assignment: AssignmentConfig, bank: Bank, confine: bool) -> Path:
    # Whether the sandbox can read a data file depends on where it is and on who may read it.
    data = [file for path in data_files(course, assignment).values() for file in [path, *path.rglob("*")]]
    access = [(str(file), file.stat().st_mode, file.stat().st_uid) for file in sorted(data)]
    tasks = [replace(task, points=0) for task in assignment.tasks]
    settings = (tasks, course.config.rules(assignment), confine)
    machine = (platform.node(), platform.release(), package_versions(course, assignment), access)
    solution = course.solution_files(assignment).values()
    key = digest([bank.digest, *solution, json.encode((settings, machine)), software_digest()])
    return course.bank_folder / "passed" / f"{assignment.id}-{key}"


def _complaint(
    course: Course, assignment: AssignmentConfig, result: AssignmentResult, failed: list[TaskResult]
) -> str:
    lines = [
        f"Graded as a student's file, {_place(course, assignment)} does not get full marks, "
        "so a right submission would not either.",
        *(f"  {task.id}: {_reason(task)}" for task in failed),
        *(f"  {note.text}" for note in result.notes),
        "If its answers have changed since they were stored, "
        f"delete {course.bank_folder / assignment.id}-*.bank to draw the cases again.",
    ]
    return "\n".join(lines)


def _reason(task: TaskResult) -> str:
    if task.error:
        return task.error
    for check in task.checks:
        if check.failure:
            places = [f" ({frame.file}, line {frame.line})" for frame in check.failure.traceback[-1:]]
            return f"it fails the check {check.name!r}. {check.failure.message}{''.join(places)}"
    return f"it counts as {task.status.replace('_', ' ')}."
