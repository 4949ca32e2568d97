"""The course's Python that students get: probes, strategies, laws, and what those import."""

import ast
import importlib.util
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.course.location import SOLUTION_FOLDER, Course
from grader.errors import UsageError
from grader.source.notebook import solution_source

PUBLIC_MODULES = ("probes", "strategies", "laws")
_SECRET_MODULES = {"checks", "judges", "mistakes", "alternatives", "figures", SOLUTION_FOLDER}
_SECRET_DECLARATIONS = {"Task", "Mistake", "Equivalent", "Catalogue"}
_PACKAGE = "<course>"


@dataclass
class Source:
    path: Path
    tree: ast.Module
    reached_from: str  # the file and line of the first import of it
    imports: list[tuple[str, int]]  # every name that it may import, in full, with the line


def public_code(course: Course) -> dict[str, bytes]:
    """By path within reference/, with the data files beside a module that it names."""
    starts = [f"{_PACKAGE}.{a.id}.{name}" for a in course.assignments for name in PUBLIC_MODULES]
    paths = []
    for source in _reachable(course.reference, starts):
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
    return [
        path
        for path in nearby
        if path.name in names and path.is_file() and path.suffix not in (".py", ".ipynb")
    ]


def _reachable(reference: Path, starts: Iterable[str]) -> list[Source]:
    """The course's files that importing these modules can run, found without running any."""
    found: dict[Path, Source] = {}
    pending = [(name, "") for name in starts]
    for name, origin in pending:
        top, *parts = name.split(".")
        for end in range(len(parts) + 1 if top == _PACKAGE else 0):
            stem = reference.joinpath(*parts[:end])
            files = [stem.with_name(stem.name + suffix) for suffix in (".py", ".ipynb") if end]
            path = next(filter(Path.is_file, [stem / "__init__.py", *files]), None)
            if path and path not in found:
                tree = _parse(path)
                home = ".".join([_PACKAGE, *path.parent.relative_to(reference).parts])
                found[path] = Source(path, tree, origin, list(_imports(tree, home)))
                pending += [(imported, f"{path}, line {line}") for imported, line in found[path].imports]
    return list(found.values())


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(solution_source(path))
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None


def _imports(tree: ast.Module, home: str) -> Iterator[tuple[str, int]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), home)
            yield from ((f"{module}.{alias.name}", node.lineno) for alias in node.names)
