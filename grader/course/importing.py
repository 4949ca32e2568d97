"""reference/ as a package, in which a solution may be a notebook, and finds its own modules and data."""

import builtins
import contextlib
import importlib.machinery
import importlib.util
import io
import os
import sys
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.course.config import AssignmentConfig
from grader.course.location import SOLUTION_FOLDER, Course
from grader.files import digest
from grader.loader.namespace import namespace_of
from grader.loader.notebook_tools import BUILTINS
from grader.source.notebook import solution_source
from grader.source.scan import module_name

_PREFIX = "_course_"


def package_of(course: Course) -> str:
    """The name under which the course's code is imported."""
    package = f"{_PREFIX}{digest([str(course.root)])[:8]}"
    if package not in sys.modules:
        spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(course.reference)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
    if _SOLUTIONS not in sys.meta_path:
        sys.meta_path.insert(0, _SOLUTIONS)
    return package


def solution_module(course: Course, assignment: AssignmentConfig, name: str) -> ModuleType:
    """One of the solution's modules, be it given or not, by the name under which students import it."""
    folders = course.solution_folder(assignment).relative_to(course.reference).parts
    return importlib.import_module(".".join([package_of(course), *folders, name]))


def solution_modules(course: Course, assignment: AssignmentConfig) -> dict[str, ModuleType]:
    """By name: those that hold tasks, and the given ones that they import."""
    files = course.solution_files(assignment)
    modules = {name: solution_module(course, assignment, name) for name in map(module_name, files)}
    folders = course.solution_folder(assignment).relative_to(course.reference).parts
    for name in map(module_name, course.given_modules(assignment)):
        module = sys.modules.get(".".join([package_of(course), *folders, name]))
        if module:
            modules[name] = module
    return modules


def import_solution(course: Course, assignment: AssignmentConfig) -> ModuleType:
    """As checks see it: one namespace for all its files."""
    modules = solution_modules(course, assignment)
    files = [*assignment.task_files, *course.given_modules(assignment)]
    by_file = {file: modules[module_name(file)] for file in files if module_name(file) in modules}
    return namespace_of(by_file, definitions_of(assignment))


def definitions_of(assignment: AssignmentConfig) -> dict[str, list[str]]:
    """For each file that students complete, the functions, classes and variables that hold its tasks."""
    names: dict[str, set[str]] = {file: set() for file in assignment.task_files}
    for task in assignment.tasks:
        names[assignment.file_of(task)].add(task.target.partition(".")[0])
    return {file: sorted(found) for file, found in names.items()}


class _Solutions(MetaPathFinder, Loader):
    def find_spec(self, name: str, folders: Any, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        package, *parts = name.split(".")
        is_lone_file = len(parts) == 2 and parts[0] == parts[1]
        is_in_folder = len(parts) > 2 and parts[1] == SOLUTION_FOLDER
        if not (package.startswith(_PREFIX) and (is_lone_file or is_in_folder)):
            return None
        for folder in folders:
            for ending in ("/__init__.py", ".py", ".ipynb"):
                path = Path(folder, parts[-1] + ending)
                if path.is_file():
                    inside = [str(path.parent)] if path.name == "__init__.py" else None
                    return importlib.util.spec_from_file_location(
                        name, path, loader=self, submodule_search_locations=inside
                    )
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = Path(str(module.__file__))
        code = compile(solution_source(path), path, "exec", dont_inherit=True)
        root, home = ".".join(module.__name__.split(".")[:3]), path.parent
        if root != module.__name__:
            home = Path(next(iter(sys.modules[root].__path__)))
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": _importing_from(root, home)}
        if path.suffix == ".ipynb":
            vars(module).update(BUILTINS)
        os.environ.setdefault("MPLBACKEND", "agg")  # so that `plt.show()` opens no window
        with contextlib.chdir(home), contextlib.redirect_stdout(io.StringIO()):
            exec(code, vars(module))


def _importing_from(root: str, folder: Path) -> Callable[..., ModuleType]:
    """An `__import__` that looks in the solution's folder first, as if that were on `sys.path`.

    It is not put there, since two assignments may each have a `utils.py`.
    """

    def own_first(name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0) -> ModuleType:
        top = name.partition(".")[0]
        is_own = any((folder / f"{top}{suffix}").is_file() for suffix in (".py", ".ipynb"))
        if level or not (is_own or any((folder / top).rglob("*.py"))):
            return builtins.__import__(name, scope, None, names, level)
        module = builtins.__import__(f"{root}.{name}", scope, None, names)
        return module if names else sys.modules[f"{root}.{top}"]

    return own_first


_SOLUTIONS = _Solutions()
