"""The data that an assignment lists under `files`."""

from pathlib import Path, PurePosixPath, PureWindowsPath

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.errors import UsageError

MAX_MB = 500
_CODE = (".py", ".pyc", ".ipynb")


def data_files(course: Course, assignment: AssignmentConfig) -> dict[str, Path]:
    """Each file or folder, by the relative name under which code finds it."""
    home, found, size = course.folder(assignment), {}, 0
    for name in assignment.files:
        listed = f"{assignment.id} lists {name!r} under `files`"
        parts = PureWindowsPath(name).parts  # which splits at either slash
        if PureWindowsPath(name).anchor or ".." in parts or not parts:
            raise UsageError(f"{listed}. Name a file or folder inside {home}, by its relative name.")
        path = home.joinpath(*parts)
        if not path.exists():
            raise UsageError(f"{listed}, but {path} does not exist.")
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            if file.suffix in _CODE:
                raise UsageError(f"{listed}, but {file.name} is code, and every student could read it.")
            if file != path and file.is_symlink():
                raise UsageError(f"{listed}, but {file} is a link. Put the file itself there.")
            if (size := size + file.stat().st_size) > MAX_MB * 2**20:
                raise UsageError(f"The `files` of {assignment.id} hold more than the limit of {MAX_MB} MB.")
        found[PurePosixPath(*parts)] = path.resolve()
    return {str(name): path for name, path in found.items() if not any(map(found.get, name.parents))}
