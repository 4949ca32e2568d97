"""What students get as it is: the data under `files`, and all in solution/ that holds no task."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from grader.course.config import AssignmentConfig
from grader.course.location import Course, is_clutter
from grader.errors import UsageError

MAX_MB = 500
_CODE = (".py", ".pyc", ".ipynb")


def given_paths(course: Course, assignment: AssignmentConfig) -> dict[str, Path]:
    """Data, modules and notebooks, each file or folder by its name beside the students' own files."""
    home, notebooks = course.solution_folder(assignment), {}
    if home != course.folder(assignment):
        solutions = {course.solution_path(assignment, file) for file in assignment.task_files}
        for path in sorted(set(home.rglob("*.ipynb")) - solutions):
            if not is_clutter(path.relative_to(home)):
                notebooks[path.relative_to(home).as_posix()] = path
    return data_files(course, assignment) | course.given_modules(assignment) | notebooks


def data_files(course: Course, assignment: AssignmentConfig) -> dict[str, Path]:
    """Each file or folder, by the relative name under which code finds it."""
    home, found = course.solution_folder(assignment), {}
    for name in assignment.files:
        listed = f"{assignment.id} lists {name!r} under `files`"
        parts = PureWindowsPath(name).parts  # which splits at either slash
        if PureWindowsPath(name).anchor or ".." in parts or not parts:
            raise UsageError(f"{listed}. Name a file or folder inside {home}, by its relative name.")
        path = home.joinpath(*parts)
        if not path.exists():
            raise UsageError(f"{listed}, but {path} does not exist.")
        for file in _files_in(path):
            if file.suffix in _CODE:
                raise UsageError(f"{listed}, but {file.name} is code, and every student could read it.")
        found[PurePosixPath(*parts)] = path
    if home != course.folder(assignment):
        found |= {PurePosixPath(*path.relative_to(home).parts): path for path in _data_in(home)}
    outermost = {str(name): path for name, path in found.items() if not any(map(found.get, name.parents))}
    _require_plain_and_small(list(outermost.values()), assignment)
    return outermost


def _data_in(folder: Path) -> Iterator[Path]:
    """A folder that holds no code is taken whole."""
    for path in sorted(folder.iterdir()):
        if is_clutter(Path(path.name)):
            continue
        if not any(file.suffix in _CODE for file in _files_in(path)):
            yield path
        elif path.is_dir():
            yield from _data_in(path)


def _files_in(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file()]


def _require_plain_and_small(paths: list[Path], assignment: AssignmentConfig) -> None:
    size = 0
    for path in paths:
        for file in _files_in(path):
            if file != path and file.is_symlink():
                raise UsageError(
                    f"Among the data of {assignment.id}, {file} is a link. Put the file itself there."
                )
            size += file.stat().st_size
    if size > MAX_MB * 2**20:
        raise UsageError(f"The `files` of {assignment.id} hold more than the limit of {MAX_MB} MB.")
