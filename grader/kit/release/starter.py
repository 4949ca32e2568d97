"""The files that students start from, and their copies in student_template/, which staff may edit."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.course.template import templates
from grader.errors import UsageError
from grader.kit.release.notebook import notebook_template
from grader.outputs import Outputs

TEMPLATE_FOLDER = "student_template"


class _Starter:
    def __init__(self, course: Course, assignment: AssignmentConfig, file: str, stub: str) -> None:
        solution = course.solution_path(assignment, file)
        if solution.suffix == ".ipynb":
            tasks = [task for task in assignment.tasks if assignment.file_of(task) == file]
            stub = notebook_template(solution, stub, replace(assignment, tasks=tasks))
        self.fresh = stub.encode()
        self.outputs = Outputs(course.root / TEMPLATE_FOLDER)
        self.name = PurePosixPath(file).with_suffix(solution.suffix).as_posix()
        self.path = self.outputs.root / self.name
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


def _starters(course: Course, assignment: AssignmentConfig) -> Iterator[_Starter]:
    for file, stub in templates(course, assignment).items():
        yield _Starter(course, assignment, file, stub)


def starter_files(
    course: Course, assignment: AssignmentConfig, announce: Callable[[str], None]
) -> dict[str, bytes]:
    files = {}
    for starter in _starters(course, assignment):
        files[starter.name] = starter.fresh
        if starter.is_edited():
            announce(f"Students get your edited {starter.path}.")
            files[starter.name] = starter.stored
        elif starter.differs:  # version 0.1.0 did not record what it wrote, so this may only be out of date
            announce(
                f"{starter.path} is not what the solution gives now, and was not used. If you meant to edit "
                "it, run `grader template` and make the edit in the file that it writes."
            )
    return files


def write_template(course: Course, assignment: AssignmentConfig) -> str:
    """Returns what was done."""
    return "\n".join(map(_write, _starters(course, assignment)))


def _write(starter: _Starter) -> str:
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
