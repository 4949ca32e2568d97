"""Reading what `grader new` is given: a file with the modules that it imports, or a folder."""

import ast
import importlib.util
import keyword
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.location import SOLUTION_FOLDER, is_clutter
from grader.errors import UsageError
from grader.source.definitions import texts_in
from grader.source.dependencies import reachable
from grader.source.imports import imports_in, libraries_in
from grader.source.notebook import solution_source
from grader.source.scan import module_name
from grader.source.text import SourceText

_CODE = (".py", ".ipynb")
_NOT_FOR_STUDENTS = {"venv", "env", "node_modules", "build", "dist"}
# pandas imports matplotlib only when one of these is used.
_PLOTS_OF_PANDAS = {"plot", "hist", "boxplot", "plotting", "scatter_matrix", "background_gradient"}
_LONGEST_PATH = 100  # a longer text is not worth looking for on disk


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
    def given_modules(self) -> set[str]:
        return set(self.sources) - set(self.modules)

    @property
    def code(self) -> list[ast.stmt]:
        return [node for source in self.sources.values() for node in source.tree.body]

    @property
    def packages(self) -> set[str]:
        return packages_needed(self.code) - {module.partition(".")[0] for module in self.sources}

    @property
    def data_files(self) -> list[str]:
        """Those beside it that it names."""
        paths = [Path(name) for name in paths_named(self.code, self.folder)]
        files = [path for path in paths if path.suffix not in _CODE and (self.folder / path).is_file()]
        return sorted({file.as_posix() for file in files})

    @property
    def keeps_its_names(self) -> bool:
        """Whether the course calls each module what the author's own tests do."""
        return all(name.removesuffix(".__init__") == own for own, name in self.modules.items())

    @property
    def home(self) -> str:
        """What the names of its files start with. A lone file needs no folder."""
        folder = f"{SOLUTION_FOLDER}/"
        return folder if any(name.startswith(folder) for name in self.files) else ""


def read_solution(id: str, path: Path) -> Solution:
    return _folder(path) if path.is_dir() else _file(id, path)


def is_library(name: str, folder: Path) -> bool:
    """Whether a module of this name would hide one that is installed."""
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:
        return True
    return bool(spec and spec.origin and Path(spec.origin).parent not in (Path.cwd(), folder))


def packages_needed(code: list[ast.stmt]) -> set[str]:
    """The top-level modules that it imports and that grading has to allow."""
    packages = libraries_in("\n".join(map(ast.unparse, code))) - {"IPython"}
    attributes = {each.attr for node in code for each in ast.walk(node) if isinstance(each, ast.Attribute)}
    if "pandas" in packages and attributes & _PLOTS_OF_PANDAS:
        packages.add("matplotlib")
    return packages


def paths_named(code: Iterable[ast.AST], folder: Path) -> list[str]:
    """The texts in it that name something in the folder."""
    texts = [text for text in sorted(texts_in(code)) if len(text) < _LONGEST_PATH and text.isprintable()]
    return [text for text in texts if text.strip("./") and is_inside(folder, text)]


def is_inside(folder: Path, name: str) -> bool:
    path = Path(name)
    return not path.anchor and ".." not in path.parts and (folder / path).exists()


def modules_beside(imported: Iterable[str], folder: Path) -> list[Path]:
    """The files of those that are in the folder, and of those that they import. A package is taken whole."""

    def files_of(names: Iterable[str]) -> list[Path]:
        files = []
        for name in sorted(names):
            files += [folder / f"{name}.py", *sorted((folder / name).rglob("*.py"))]
        return [file for file in files if file.is_file()]

    return reachable(files_of(imported), lambda file: files_of(imports_in(solution_source(file))))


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
    source = SourceText(solution_source(path), path.stem)
    solution = Solution(folder, {}, {own: source}, {own: id})
    given = [file for file in modules_beside(imports_in(source.source), folder) if file != path]
    home = f"{SOLUTION_FOLDER}/" if given else ""
    solution.files[f"{home}{id}{path.suffix}"] = path.read_bytes()
    for file in given:
        relative = file.relative_to(folder).as_posix()
        solution.sources[module_name(relative)] = SourceText(
            solution_source(file), relative.removesuffix(".py")
        )
        solution.files[home + relative] = file.read_bytes()
    for test in sorted(folder.glob("test_*.py")):
        if test != path and own in imports_in(solution_source(test)):
            solution.tests.append(test)
    if solution.tests:
        solution.test_helpers = list(folder.glob("conftest.py"))
    if path.suffix == ".ipynb":
        solution.notebooks = [path]
    return solution


def _folder(folder: Path) -> Solution:
    solution = Solution(folder, {}, {}, {})
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if not path.is_file() or is_clutter(relative) or relative.parts[0] in _NOT_FOR_STUDENTS:
            continue
        if path.match("test_*.py"):
            solution.tests.append(path)
        elif path.name == "conftest.py" or relative.parts[0] in ("test", "tests"):
            if path.name != "__init__.py":
                solution.test_helpers.append(path)
        else:
            solution.files[f"{SOLUTION_FOLDER}/{relative.as_posix()}"] = path.read_bytes()
            stem = relative.with_suffix("").as_posix()
            if path.suffix in _CODE and is_module_name(stem.replace("/", ".")):
                name = module_name(f"{stem}.py")
                solution.sources[name] = SourceText(solution_source(path), stem)
                solution.modules[name] = stem.replace("/", ".")
                if path.suffix == ".ipynb":
                    solution.notebooks.append(path)
    if not solution.sources:
        raise UsageError(f"{folder} holds no .py file or notebook whose name Python can import.")
    return solution
