"""The file that students start from, and its copy in student_template/, which the instructor may edit."""

from collections.abc import Callable
from pathlib import Path

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.course.template import make_stub
from grader.errors import UsageError
from grader.kit.release.notebook import notebook_template
from grader.outputs import Outputs

TEMPLATE_FOLDER = "student_template"


class _Starter:
    def __init__(self, course: Course, assignment: AssignmentConfig) -> None:
        solution = course.solution_path(assignment)
        stub = make_stub(course.solution(assignment), assignment)
        self.fresh = (
            notebook_template(solution, stub, assignment) if solution.suffix == ".ipynb" else stub
        ).encode()
        self.outputs = Outputs(course.root / TEMPLATE_FOLDER)
        self.name, self.path = solution.name, self.outputs.root / solution.name
        self.stored = self.path.read_bytes().replace(b"\r\n", b"\n") if self.path.is_file() else self.fresh
        self.differs = self.stored != self.fresh and not self.outputs.wrote(self.name, self.stored)

    def is_edited(self) -> bool:
        """Raises if the edit cannot be kept, since it was made to the template of an older solution."""
        if not (self.differs and self.name in self.outputs.marks):
            return False
        if not self.outputs.wrote(self.name, self.fresh):
            raise UsageError(
                f"You have edited {self.path}, and the solution has since changed what it should hold. "
                "Move it away, run `grader template`, and make your edit again. Edits that are made in the "
                "solution, around `# BEGIN SOLUTION` and `# END SOLUTION`, never need this."
            )
        return True


def starter_file(
    course: Course, assignment: AssignmentConfig, announce: Callable[[str], None]
) -> tuple[str, bytes]:
    """Its name and content."""
    starter = _Starter(course, assignment)
    if starter.is_edited():
        announce(f"Students get your edited {starter.path}.")
        return starter.name, starter.stored
    if starter.differs:  # version 0.1.0 did not record what it wrote, so this may only be out of date
        announce(
            f"{starter.path} is not what the solution gives now, and was not used. If you meant to edit it, "
            "run `grader template` and make the edit in the file that it writes."
        )
    return starter.name, starter.fresh


def write_template(course: Course, assignment: AssignmentConfig) -> str:
    """Returns what was done."""
    starter = _Starter(course, assignment)
    if starter.is_edited():
        return f"Kept {starter.path}, which you have edited. Delete it to have it written afresh."
    said = f"Wrote {starter.path}"
    if starter.differs:
        said += f", and kept the file that was there as {_set_aside(starter.path).name}"
    starter.outputs.write({starter.name: starter.fresh})
    return said


def _set_aside(path: Path) -> Path:
    backup = path
    while backup.exists():
        backup = backup.with_name(f"{backup.name}.bak")
    return path.rename(backup)
