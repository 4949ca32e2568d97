"""The parts of an assignment's test files that a test needs, and nothing else.

The slicer goes by names. This adds what is pytest's own: fixtures, hooks and classes of tests. It also keeps
the files apart, since a hidden test's `CASES` is not the public test's.
"""

import ast
import copy
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

from grader.pytests import CONFTEST, pytest_files
from grader.source.definitions import data_files_named, names_used, texts_in
from grader.source.dependencies import Part, needed_by, reachable
from grader.source.imports import ModuleFolder, imports_in
from grader.source.scan import module_name
from grader.source.statements import Definition

_KNOWN_TO_PYTEST = re.compile(
    r"pytestmark|pytest_\w+|(setup|teardown)(_?(module|function|class|method))?|__\w+__", re.IGNORECASE
)


@dataclass(eq=False)
class FilePart(Part):
    """A statement of a test file. Each name of a `from` import is a part of its own."""

    may_be_fixture: bool = False
    seen_modules: Collection[str] = ()  # those whose names its file can use without importing each

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.code))

    @cached_property
    def module(self) -> str:
        return module_name(self.file)

    @cached_property
    def decorators(self) -> str:
        return " ".join(map(ast.unparse, getattr(self.node, "decorator_list", ())))

    @cached_property
    def writes(self) -> set[str]:
        """With a fixture's other name, and with `np` for a call such as `np.random.seed(0)`."""
        if isinstance(self.node, ast.If) and "__main__" in ast.unparse(self.node.test):
            return set()
        names = super().writes | set(re.findall(r"\bname='(\w+)'", self.decorators))
        if not isinstance(self.node, Definition):
            for node in self.nodes:
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                    names.add(re.split(r"\W", ast.unparse(node))[0])
        return names

    @cached_property
    def texts(self) -> set[str]:
        return texts_in([self.code])

    @cached_property
    def parameters(self) -> set[str]:
        return {node.arg for node in self.nodes if isinstance(node, ast.arg)}

    @cached_property
    def attribute_names(self) -> set[str]:
        return {name for _, name in self.attributes}

    @cached_property
    def imports(self) -> set[str]:
        """Dotted names, of modules or of what is in them."""
        return imports_in(ast.unparse(self.code))

    @cached_property
    def words(self) -> set[str]:
        """Every name in its code."""
        imported = {name.rpartition(".")[2] for name in self.imports}
        return names_used([self.code]) | self.parameters | self.attribute_names | imported

    @cached_property
    def is_automatic(self) -> bool:
        """Whether Python or pytest uses it unasked."""
        if isinstance(self.node, ast.ImportFrom):
            return self.node.module == "__future__" or self.node.names[0].name == "*"
        if not isinstance(self.node, Definition) and self.words & {"globals", "setattr"}:
            return True  # it may make tests
        return "autouse=True" in self.decorators or any(map(_KNOWN_TO_PYTEST.fullmatch, self.writes))

    def uses(self, other: Part) -> bool:
        assert isinstance(other, FilePart)
        if other.node is self.owner or self.may_request(other):
            return True
        if other.owner:
            return bool(other.writes & (self.attribute_names | self.reads | self.texts))
        if other.file == self.file:
            return bool(other.writes & self.reads)
        if other.module in self.seen_modules and other.writes & (self.attribute_names | self.reads):
            return True
        return any(f"{other.module}.{name}" in self.imports for name in other.writes)

    def may_request(self, fixture: "FilePart") -> bool:
        """As a parameter, or by its name in quotes. One test file cannot see another's fixtures."""
        is_visible = fixture.file in (self.file, CONFTEST) or not self.file.startswith("test_")
        return is_visible and fixture.may_be_fixture and bool(fixture.writes & (self.parameters | self.texts))


class PytestFiles:
    """The test files of a folder, its `conftest.py`, and the modules there that they import."""

    def __init__(self, folder: Path, student_modules: Mapping[str, list[str]], solution: Path) -> None:
        """`solution` is a folder whose files are no test's data."""
        self.folder, self.student_modules, self.solution = folder, student_modules, solution
        self.texts: dict[str, str] = {}  # by path within the folder
        self.parts: list[FilePart] = []
        reachable([*folder.glob(CONFTEST), *pytest_files(folder)], self.read)

    def read(self, path: Path) -> list[Path]:
        """Returns the files that it imports, less the student's."""
        file = path.relative_to(self.folder).as_posix()
        self.texts[file] = path.read_text(encoding="utf-8-sig")
        tree = ast.parse(self.texts[file], path)
        seen: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                seen.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                seen.update(f"{node.module}.{alias.name}".removesuffix(".*") for alias in node.names)
                if node.module and "/" not in file:
                    node.level = 0  # tests that were a package say `from .strategies import ...`
        parts = list(_parts_of(tree.body, file, None))
        for part in parts:
            part.seen_modules = seen
            is_import = isinstance(part.node, ast.ImportFrom) and not self.uses_student([part])
            part.may_be_fixture = is_import or "fixture" in part.decorators
        self.parts += parts
        imported = {name for part in parts for name in part.imports}
        files = map(ModuleFolder(self.folder).file_of, sorted(imported.difference(self.student_modules)))
        return [each for each in files if each and each.suffix == ".py"]

    def needed_by_test(self, file: str, name: str) -> list[FilePart]:
        """`name` is as pytest has it, such as `TestNet::test_loss`."""
        first, *members = name.split("::")
        top = [part for part in self.parts if part.file == file and not part.owner]
        starts = [part for part in top if first in part.writes or part.is_automatic]
        return self.needed_by(starts, members)

    def needed_by(self, starts: list[FilePart], members: Collection[str] = ()) -> list[FilePart]:
        """`members` are wanted from whichever class has them, since a test may be inherited."""
        kept = starts
        while True:  # what is needed may import another file, or be a class with members of its own
            files, classes = self.files_of(kept), {None, *(part.node for part in kept)}
            near = [part for part in self.parts if part.file in files and part.owner in classes]
            unasked = [part for part in near if part.is_automatic]
            named = [part for part in near if part.owner and part.writes.intersection(members)]
            found = cast(list[FilePart], needed_by([*kept, *unasked, *named], near))
            if len(found) <= len(kept):
                return found
            kept = found

    def files_of(self, parts: Iterable[FilePart]) -> list[str]:
        modules = {name for part in parts for name in (part.module, *part.imports)}
        return [file for file in self.texts if file == CONFTEST or module_name(file) in modules]

    def uses_student(self, parts: Iterable[FilePart]) -> bool:
        return any(not part.imports.isdisjoint(self.student_modules) for part in parts)

    def data_files(self, parts: Iterable[FilePart]) -> list[str]:
        """Those that the code names."""
        named = data_files_named([part.code for part in parts], self.folder)
        data = [path for path in named if not path.is_relative_to(self.solution)]
        return [path.relative_to(self.folder).as_posix() for path in data]

    def modules(self, parts: Collection[FilePart]) -> dict[str, ast.Module]:
        """By file. Their statements keep their lines."""
        kept = [part for part in self.parts if part in parts]
        return {
            file: ast.Module(_body([each for each in kept if each.file == file], None), [])
            for file in self.files_of(kept)
        }

    def excerpts(self, parts: Collection[FilePart]) -> dict[str, str]:
        """A file is whole if only its docstring is left out. Any other is written anew, with no comments."""
        found = {}
        for file, module in self.modules(parts).items():
            dropped = [part.node for part in self.parts if part.file == file and part not in parts]
            if all(isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in dropped):
                found[file] = self.texts[file]
            else:
                found[file] = ast.unparse(module) + "\n"
        return found


def _has_tests(node: ast.ClassDef) -> bool:
    methods = (each.name for each in ast.walk(node) if isinstance(each, ast.FunctionDef))
    return any(name.startswith("test") for name in methods)


def _parts_of(body: list[ast.stmt], file: str, owner: ast.ClassDef | None) -> Iterator[FilePart]:
    for node in body:
        if isinstance(node, ast.ClassDef) and _has_tests(node):
            yield FilePart(node, owner, file, is_heading=True)
            yield from _parts_of(node.body, file, node)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                alone = ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
                yield FilePart(alone, owner, file)
        else:
            yield FilePart(node, owner, file)


def _body(parts: list[FilePart], owner: ast.stmt | None) -> list[ast.stmt]:
    """The statements again, with the names of each `from` import rejoined."""
    body: list[ast.stmt] = []
    for part in parts:
        if part.owner is not owner:
            continue
        node = copy.copy(part.node)
        if part.is_heading and isinstance(node, ast.ClassDef):
            node.body = _body(parts, part.node) or [ast.copy_location(ast.Pass(), node)]
        last = body[-1] if body else None
        if (
            isinstance(node, ast.ImportFrom)
            and isinstance(last, ast.ImportFrom)
            and last.lineno == node.lineno
        ):
            last.names = last.names + node.names
        else:
            body.append(node)
    return body
