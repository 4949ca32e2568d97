"""reference/ as a package, in which a solution may be a notebook and finds its data files by name."""

import contextlib
import importlib.machinery
import importlib.util
import io
import os
import sys
from importlib.abc import Loader, MetaPathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.course.location import Course
from grader.files import digest
from grader.loader.notebook_tools import BUILTINS
from grader.source.notebook import solution_source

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


class _Solutions(MetaPathFinder, Loader):
    def find_spec(self, name: str, folders: Any, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        package, *parts = name.split(".")
        if not (package.startswith(_PREFIX) and len(parts) == 2 and parts[0] == parts[1]):
            return None
        paths = (Path(folder, parts[0] + suffix) for folder in folders for suffix in (".py", ".ipynb"))
        path = next(filter(Path.is_file, paths), None)
        return importlib.util.spec_from_file_location(name, path, loader=self) if path else None

    def exec_module(self, module: ModuleType) -> None:
        path = Path(str(module.__file__))
        code = compile(solution_source(path), path, "exec", dont_inherit=True)
        if path.suffix == ".ipynb":
            vars(module).update(BUILTINS)
        os.environ.setdefault("MPLBACKEND", "agg")  # so that `plt.show()` opens no window
        with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()):
            exec(code, vars(module))


_SOLUTIONS = _Solutions()
