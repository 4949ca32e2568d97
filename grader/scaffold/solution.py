"""Reading what `grader new` is given: a file with the modules that it imports, or a folder."""

import ast
import importlib.util
import keyword
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.location import SOLUTION_FOLDER, is_clutter
from grader.errors import UsageError
from grader.source.notebook import solution_source
from grader.source.scan import module_name
from grader.source.text import SourceText

_CODE = (".py", ".ipynb")
_NOT_FOR_STUDENTS = {"venv", "env", "node_modules", "build", "dist"}


@dataclass
class Solution:
    folder: Path  # where its code runs
    files: dict[str, bytes]  # by their names in the assignment's folder
    sources: dict[str, SourceText]  # by the names under which its own code imports them
    modules: dict[str, str]  # those names, and what the course calls each module that may hold tasks
    tests: list[Path] = field(default_factory=list)
    test_helpers: list[Path] = field(default_factory=list)
    notebooks: list[Path] = field(default_factory=list)

    @property
    def keeps_its_names(self) -> bool:
        """Whether the course calls each module what the author's own tests do."""
        return all(name.removesuffix(".__init__") == own for own, name in self.modules.items())

    @property
    def is_one_file(self) -> bool:
        return not any(name.startswith(f"{SOLUTION_FOLDER}/") for name in self.files)


def read_solution(id: str, path: Path) -> Solution:
    return _folder(path) if path.is_dir() else _file(id, path)


def is_library(name: str, folder: Path) -> bool:
    """Whether a module of this name would hide one that is installed."""
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:
        return True
    return bool(spec and spec.origin and Path(spec.origin).parent not in (Path.cwd(), folder))


def is_module_name(name: str) -> bool:
    return all(
        word.isascii() and word.isidentifier() and not keyword.iskeyword(word) for word in name.split(".")
    )


def _file(id: str, path: Path) -> Solution:
    """The modules beside it that it imports are given to students."""
    if path.suffix not in _CODE:
        raise UsageError(f"{path} is neither a .py file, a notebook nor a folder.")
    folder = path.parent
    own = path.stem if path.stem.isidentifier() and not is_library(path.stem, folder) else id
    sources, files = {own: SourceText(solution_source(path), path.stem)}, {}
    waiting = imported_by(sources[own].tree)
    for name in waiting:
        top = name.partition(".")[0]
        for file in [folder / f"{top}.py", *sorted((folder / top).rglob("*.py"))]:
            relative = file.relative_to(folder).as_posix()
            if file.is_file() and module_name(relative) not in sources:
                sources[module_name(relative)] = source = SourceText(solution_source(file), relative[:-3])
                files[f"{SOLUTION_FOLDER}/{relative}"] = file.read_bytes()
                waiting += imported_by(source.tree)
    home = f"{SOLUTION_FOLDER}/" if files else ""
    files = {f"{home}{id}{path.suffix}": path.read_bytes()} | files
    tests = [test for test in sorted(folder.glob("test_*.py")) if test != path and own in _imports_of(test)]
    helpers = list(folder.glob("conftest.py")) if tests else []
    return Solution(
        folder, files, sources, {own: id}, tests, helpers, [path] if path.suffix == ".ipynb" else []
    )


def _folder(folder: Path) -> Solution:
    solution = Solution(folder, {}, {}, {})
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if not path.is_file() or is_clutter(relative) or relative.parts[0] in _NOT_FOR_STUDENTS:
            continue
        if path.match("test_*.py"):
            solution.tests.append(path)
        elif path.name == "conftest.py" or relative.parts[0] in ("test", "tests"):
            solution.test_helpers += [path] if path.name != "__init__.py" else []
        else:
            solution.files[f"{SOLUTION_FOLDER}/{relative.as_posix()}"] = path.read_bytes()
            stem = relative.with_suffix("").as_posix()
            if path.suffix in _CODE and is_module_name(stem.replace("/", ".")):
                name = module_name(f"{stem}.py")
                solution.sources[name] = SourceText(solution_source(path), stem)
                solution.modules[name] = stem.replace("/", ".")
                solution.notebooks += [path] if path.suffix == ".ipynb" else []
    if not solution.sources:
        raise UsageError(f"{folder} holds no .py file or notebook whose name Python can import.")
    return solution


def _imports_of(test: Path) -> list[str]:
    return imported_by(SourceText(solution_source(test), test.stem).tree)


def imported_by(tree: ast.Module) -> list[str]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return names
