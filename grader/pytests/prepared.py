"""Each test with what it needs of the test files, compiled once for a whole class."""

import ast
import contextlib
import importlib.util
import marshal
import re
import sys
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import PurePosixPath

from grader.pytests import name_of
from grader.pytests.excerpts import FilePart, PytestFiles
from grader.pytests.inside import InsideRequest, probe_for
from grader.pytests.rewriting import rewritten
from grader.pytests.running import CompiledTest
from grader.sandbox.messages import Probe
from grader.source.imports import with_packages
from grader.source.scan import module_name
from grader.source.statements import Definition

_CHANCE = re.compile(r"rand|seed")


class PreparedTests:
    """Those of one assignment."""

    def __init__(
        self, files: PytestFiles, main_module: str, given_data: Collection[str], public: Collection[str]
    ) -> None:
        self.files = files
        self.main_module = main_module  # the student's, if there is only one
        self.given_data = given_data  # files and folders that every student's process has
        self.public = public  # the node ids of the tests that students get
        self.prepared: dict[tuple[str, str], PreparedTest] = {}

    def of(self, nodeid: str) -> "PreparedTest":
        key = nodeid.partition("::")[0], name_of(nodeid)
        if key not in self.prepared:
            self.prepared[key] = PreparedTest(self, *key)
        return self.prepared[key]

    @cached_property
    def public_parts(self) -> set[FilePart]:
        return {part for nodeid in self.public for part in self.of(nodeid).needed}

    @cached_property
    def packages(self) -> tuple[str, ...]:
        """What any of the tests imports, so that those that run inside can share a zygote."""
        imported = {name for part in self.files.parts for name in part.imports}
        own = {*self.files.student_modules, *map(module_name, self.files.texts), "grader"}
        names = _top_levels(imported) - _top_levels(own) - sys.stdlib_module_names
        return tuple(sorted(name for name in {"pytest", *names} if importlib.util.find_spec(name)))

    def own_data(self, parts: Iterable[FilePart]) -> list[str]:
        """The data files that these name, but for those that a student's process has anyway."""
        named = self.files.data_files(parts)
        return [name for name in named if not any(map(PurePosixPath(name).is_relative_to, self.given_data))]

    def compiled(self, file: str, name: str, parts: Collection[FilePart]) -> CompiledTest:
        modules = self.files.modules(parts)
        for each in list(modules):  # a folder needs no `__init__.py` to be a package
            for package in with_packages(module_name(each))[:-1]:
                modules.setdefault(f"{package.replace('.', '/')}/__init__.py", ast.Module([], []))
        code = {}
        for each, module in modules.items():
            tree = rewritten(module, name.rpartition("::")[2])
            code[each] = marshal.dumps(compile(tree, self.files.folder / each, "exec", dont_inherit=True))
        return CompiledTest(file, name, code, list(self.files.student_modules))


class PreparedTest:
    """One test function."""

    def __init__(self, tests: PreparedTests, file: str, name: str) -> None:
        self.tests, self.files, self.file, self.name = tests, tests.files, file, name
        self.needed = self.files.needed_by_test(file, name)
        self.words = {word for part in self.needed for word in part.words}

    @cached_property
    def parts(self) -> list[FilePart]:
        """What it needs, and the other draws at the top of its files, on which its own may depend.

        A public test gets only those that a kit has, since students see what its process prints.
        """
        if not _draws(part for part in self.needed if not isinstance(part.node, Definition)):
            return self.needed
        is_public = self.tests.public_parts.issuperset(self.needed)
        candidates = self.tests.public_parts if is_public else self.files.parts
        files, parts = self.files.files_of(self.needed), list(self.needed)
        for part in candidates:
            is_at_top = not (part.owner or isinstance(part.node, Definition))
            if part.file in files and part.writes and is_at_top:
                needed = self.files.needed_by([part])
                if _draws(needed) and not self.files.uses_student(set(needed) - set(self.needed)):
                    parts += needed
        return parts

    @cached_property
    def compiled(self) -> CompiledTest:
        return self.tests.compiled(self.file, self.name, self.parts)

    @cached_property
    def probe(self) -> Probe:
        """It runs the test in the sandbox, and brings its data files along."""
        data = {name: (self.files.folder / name).read_bytes() for name in self.tests.own_data(self.parts)}
        return probe_for(InsideRequest(self.compiled, self.tests.main_module, data))

    @cached_property
    def live_probe(self) -> Probe:
        """For a student's own notebook or run of pytest, where the test's files are at hand."""
        return probe_for(InsideRequest(self.compiled, self.tests.main_module, {}, str(self.files.folder)))

    @cached_property
    def unimported(self) -> set[str]:
        """`import_libraries` takes each name off, so that it is tried only once."""
        return {name for part in self.parts for name in part.imports}

    def import_libraries(self, packages: Collection[str]) -> None:
        """What the test needs of them, in this process and before anybody's time is counted."""
        for name in sorted(self.unimported):
            if name.partition(".")[0] in packages:
                self.unimported.remove(name)
                with contextlib.suppress(ImportError):  # it is a name in a module, or the test will tell
                    importlib.import_module(name)

    def statement_at(self, file: str, line: int) -> str:
        """Only one of this test's own, since the student's process may have chosen the line."""
        found = ""
        for part in self.parts:
            if part.file != file or part.is_heading:
                continue
            for node in part.nodes:  # the innermost is last
                if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0):
                    found = ast.unparse(node).partition("\n")[0].removesuffix(":")
        return found


def _top_levels(names: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in names}


def _draws(parts: Iterable[FilePart]) -> bool:
    return any(_CHANCE.search(word) for part in parts for word in part.words)
