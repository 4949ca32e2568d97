"""The course's Python that students get: probes, strategies, laws, and what those import."""

import ast
from pathlib import Path

from grader.commands.release.imports import Source, reachable
from grader.course.location import Course
from grader.errors import UsageError

PUBLIC_MODULES = ("probes", "strategies", "laws")
_SECRET_MODULES = {"checks", "judges", "mistakes", "alternatives", "figures"}
_SECRET_DECLARATIONS = {"Task", "Mistake", "Equivalent"}
_PACKAGE = "<course>"


def public_code(course: Course) -> dict[str, bytes]:
    """By path within reference/, with the data files beside a module that it names."""
    starts = [f"{_PACKAGE}.{a.id}.{name}" for a in course.assignments for name in PUBLIC_MODULES]
    paths = []
    for source in reachable(_PACKAGE, course.reference, starts):
        if _is_secret(course, source):
            raise UsageError(
                f"{source.reached_from or source.path}: students get this file, so it may not bring in "
                f"{source.path}, which holds a solution, checks, judges or mistakes. "
                "Move what they share to a file of its own."
            )
        paths += [source.path, *_data_files(source)]
    return {path.relative_to(course.reference).as_posix(): path.read_bytes() for path in paths}


def _is_secret(course: Course, source: Source) -> bool:
    folder, *parts = source.path.relative_to(course.reference).with_suffix("").parts
    is_solution = parts == [folder] and any(a.id == folder for a in course.config.assignments)
    ours = {name.rpartition(".")[2] for name, _ in source.imports if name.startswith("grader.")}
    return is_solution or bool(_SECRET_MODULES & {folder, *parts} or _SECRET_DECLARATIONS & ours)


def _data_files(source: Source) -> list[Path]:
    texts = [node.value for node in ast.walk(source.tree) if isinstance(node, ast.Constant)]
    names = {text.rpartition("/")[2] for text in texts if isinstance(text, str)}
    nearby = sorted(source.path.parent.rglob("*"))
    return [path for path in nearby if path.name in names and path.is_file() and path.suffix != ".py"]
