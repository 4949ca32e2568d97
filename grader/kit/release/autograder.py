"""What runs on Gradescope. results.json is valid from the start, and is rewritten as work is finished."""

import contextlib
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

from grader.course.bank.private_seed import privately_seeded
from grader.course.bank.store import open_banks
from grader.course.launcher import CourseLauncher, open_launcher, prove_confinement, settings_for
from grader.course.location import Course, open_course
from grader.errors import GraderError, UsageError
from grader.files import write_whole
from grader.grading.points import award_points, ungraded
from grader.intake.limits import Refused
from grader.intake.tidy import read_submission
from grader.pipeline import Grader
from grader.pipeline.solution import require_solution_passes
from grader.report.ci.gradescope import gradescope_results
from grader.result import AssignmentResult, Note
from grader.submission import Submission

STOPPED = "The run ended before this was graded: out of time or memory, or see the autograder's output."


def grade(root: Path, course: Course) -> None:
    done: list[AssignmentResult] = []
    notes: list[Note] = []

    def save(reason: str = STOPPED) -> None:
        result = ungraded(course, "", reason)
        result.assignments[: len(done)], result.notes = done, notes
        write_whole(
            root / "results" / "results.json", gradescope_results(award_points(result, course.config))
        )

    try:
        submission = _read(root / "submission", course)
        notes += submission.notes
        for assignment in _graded(root, course, submission):
            done.append(assignment)
            save()
    except Exception:
        save(traceback.format_exc())
        raise


def _read(folder: Path, course: Course) -> Submission:
    modules = [assignment.id for assignment in course.config.assignments]
    try:
        return read_submission(folder, modules, defines=course.config.targets)
    except Refused as refusal:  # the student can put this right and submit again
        return Submission(student="", files={}, notes=[Note(f"Nothing was graded. {refusal}")])


@contextlib.contextmanager
def _sandbox(root: Path, course: Course) -> Iterator[CourseLauncher]:
    secrets = [root / name for name in ("source", "submission", "submission_metadata.json", "results")]
    with open_launcher(settings_for(course, confine=True, secrets=secrets)) as launcher:
        prove_confinement(launcher)
        print(f"Confined by: {', '.join(launcher.layers)}", flush=True)
        yield launcher


def _graded(root: Path, course: Course, submission: Submission) -> Iterator[AssignmentResult]:
    with _sandbox(root, course) as launcher:
        grader = Grader(course, open_banks(course), launcher)
        for assignment in course.assignments:
            (graded,) = grader.grade(submission, {assignment.id: None}).assignments
            for task in graded.tasks:
                if task.error:
                    print(f"{assignment.id}.{task.id}: {task.error}", flush=True)
            yield graded


def try_solutions(root: Path, course: Course) -> None:
    """When the image is built, so that a broken one fails there and not on a student."""
    try:
        with _sandbox(root, course):
            require_solution_passes(course, open_banks(course))
    except (UsageError, GraderError) as error:
        sys.exit(f"This autograder cannot grade here. {error}")
    print("The course's own solution gets full marks.")


def _main(action: str, root: str, *assignments: str) -> None:
    course = privately_seeded(open_course(Path(root, "source", "course"), assignments))
    if action == "try":
        try_solutions(Path(root), course)
    else:
        grade(Path(root), course)


if __name__ == "__main__":
    _main(*sys.argv[1:])
