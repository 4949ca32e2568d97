"""The one reader of imports, and the files that they lead to. It never parses, so it may read any code."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from grader.source.dependencies import reachable
from grader.source.notebook import solution_source
from grader.source.scan import logical_lines

_IMPORT = re.compile(r"(?:^|[;:] ?)(?:from\b ?((?:\. ?)*)([\w.]*) ?)?\bimport\b([\w.,*() ]*)")
# These bound the names that one line of a hostile file can give.
_LONGEST_LINE = 2000
_MOST_DOTS = 8


class Imported(NamedTuple):
    name: str  # dotted, of a module or of something in one
    line: int
    is_relative: bool


def read_imports(text: str, package: str = "") -> Iterator[Imported]:
    """`from a.b import c` gives a, a.b and a.b.c. A relative import starts from `package`."""
    if "import" not in text:
        return
    number, counted = 1, 0
    for line in logical_lines(text):
        if "import" in line.code:
            number += text.count("\n", counted, line.start)
            counted = line.start
            for name, is_relative in names_imported(line.code, package):
                yield Imported(name, number, is_relative)


def names_imported(code: str, package: str = "") -> Iterator[tuple[str, bool]]:
    """By one logical line, each with whether it is relative."""
    for dots, module, clause in _IMPORT.findall(" ".join(code.split())[:_LONGEST_LINE]):
        start = []
        if dots:
            folders = package.split(".")
            start = folders[: len(folders) + 1 - dots.count(".")]
        for item in clause.split(","):
            member = re.findall(r"[\w.]+", item)[:1]  # without its `as`
            path = ".".join([*start, module, *member]).split(".")
            for name in with_packages(".".join(filter(None, path[:_MOST_DOTS]))):
                yield name, bool(dots)


def imports_in(text: str, package: str = "") -> set[str]:
    return {imported.name for imported in read_imports(text, package)}


def libraries_in(text: str) -> set[str]:
    """The top-level modules and packages that it imports, but for the standard library's."""
    names = {imported.name for imported in read_imports(text) if not imported.is_relative}
    return {name for name in names if "." not in name} - sys.stdlib_module_names


def with_packages(name: str) -> list[str]:
    """`a` and `a.b` for `a.b`."""
    words = name.split(".") if name else []
    return [".".join(words[:end]) for end in range(1, len(words) + 1)]


class ModuleFolder:
    """A folder of the instructor's code or of ours. It is imported as `package`, or else is on the path."""

    def __init__(self, folder: Path, package: str = "") -> None:
        self.folder, self.package = folder, package
        self._imports: dict[Path, list[Imported]] = {}

    def file_of(self, name: str) -> Path | None:
        """The file that importing this dotted name runs last, if it is here. It may be a notebook."""
        words = name.split(".")
        if self.package and words.pop(0) != self.package:
            return None
        stem = self.folder.joinpath(*words)
        candidates = [stem / "__init__.py"]
        if words:
            candidates += [stem.with_name(f"{stem.name}.py"), stem.with_name(f"{stem.name}.ipynb")]
        return next(filter(Path.is_file, candidates), None)

    def files_of(self, names: Iterable[str]) -> list[Path]:
        """Of these modules, and of the packages that hold them."""
        files = map(self.file_of, dict.fromkeys(each for name in names for each in with_packages(name)))
        return list(dict.fromkeys(file for file in files if file))

    def imports_of(self, file: Path) -> list[Imported]:
        if file not in self._imports:
            home = ".".join(filter(None, [self.package, *file.parent.relative_to(self.folder).parts]))
            self._imports[file] = list(read_imports(solution_source(file), home))
        return self._imports[file]

    def files_run_by(self, names: Iterable[str]) -> list[Path]:
        """Each file here that importing these modules can run, found without running any."""
        return reachable(
            self.files_of(names), lambda file: self.files_of(each.name for each in self.imports_of(file))
        )
