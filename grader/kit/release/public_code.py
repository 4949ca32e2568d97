"""The course's Python that students get: probes, strategies, laws, and what those import."""

import ast
from pathlib import Path

from grader.course.location import SOLUTION_FOLDER, Course
from grader.errors import UsageError
from grader.source.definitions import data_files_named
from grader.source.imports import ModuleFolder
from grader.source.notebook import solution_source

PUBLIC_MODULES = ("probes", "strategies", "laws")
_SECRET_MODULES = {"checks", "judges", "mistakes", "alternatives", "figures", SOLUTION_FOLDER}
_SECRET_DECLARATIONS = {"Task", "Mistake", "Equivalent", "Catalogue"}
_PACKAGE = "<course>"


def public_code(course: Course) -> dict[str, bytes]:
    """By path within reference/, with the data files beside a module that it names."""
    modules = ModuleFolder(course.reference, _PACKAGE)
    starts = [f"{_PACKAGE}.{a.id}.{name}" for a in course.assignments for name in PUBLIC_MODULES]
    files = modules.files_run_by(starts)
    paths = []
    for file in files:
        if _is_secret(course, modules, file):
            raise UsageError(
                f"{_first_import(modules, file, files)}: students get this file, so it may not bring in "
                f"{file}, which holds a solution, checks, judges or mistakes. "
                "Move what they share to a file of its own."
            )
        paths += [file, *data_files_named([_parse(file)], file.parent)]
    return {path.relative_to(course.reference).as_posix(): path.read_bytes() for path in paths}


def _is_secret(course: Course, modules: ModuleFolder, file: Path) -> bool:
    folder, *parts = file.relative_to(course.reference).with_suffix("").parts
    is_solution = parts == [folder] and any(a.id == folder for a in course.config.assignments)
    names = (each.name for each in modules.imports_of(file))
    ours = {name.rpartition(".")[2] for name in names if name.startswith("grader.")}
    return is_solution or bool(_SECRET_MODULES & {folder, *parts} or _SECRET_DECLARATIONS & ours)


def _first_import(modules: ModuleFolder, file: Path, files: list[Path]) -> str:
    for importer in files[: files.index(file)]:
        for imported in modules.imports_of(importer):
            if modules.file_of(imported.name) == file:
                return f"{importer}, line {imported.line}"
    return str(file)


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(solution_source(path))
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
