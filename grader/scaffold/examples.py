"""Running all the example calls that a solution has: its top level, `__main__`, doctests and tests."""

import ast
import contextlib
import ctypes
import doctest
import importlib.abc
import importlib.machinery
import importlib.util
import io
import os
import sys
import traceback
import types
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from grader.child.chance import fixed_chance
from grader.errors import UsageError
from grader.loader.notebook_tools import BUILTINS
from grader.scaffold.recording import Recorder
from grader.source.text import SourceText

_WATCH = "__watch__"


def file_name(module: str) -> str:
    """What the code of a module has as its file's name."""
    return f"<solution {module}>"


class Examples(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """While it is open, importing one of the solution's modules gives a copy whose calls are recorded."""

    def __init__(self, sources: Mapping[str, SourceText], folder: Path) -> None:
        self.sources, self.folder = sources, folder
        self.recorder = Recorder()
        self.notes: list[str] = []
        self.modules: dict[str, types.ModuleType] = {}

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        with (
            contextlib.chdir(self.folder),
            mock.patch.dict(os.environ, MPLBACKEND="agg"),  # so that no window opens
            mock.patch.multiple(
                sys,
                meta_path=[self, *sys.meta_path],
                argv=["solution"],
                stdin=io.StringIO(),
                stdout=io.StringIO(),
                stderr=io.StringIO(),
                dont_write_bytecode=True,
            ),
            warnings.catch_warnings(action="ignore"),
            _without_libraries_output(),
            fixed_chance(b"examples"),  # so that the same solution gives the same checks
        ):
            try:
                yield
            finally:
                for name in [name for name in sys.modules if self.is_own(name)]:
                    del sys.modules[name]

    def is_own(self, name: str) -> bool:
        return any(f"{module}.".startswith(f"{name}.") for module in self.sources)

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        is_package = any(module.startswith(f"{name}.") for module in self.sources)
        return (
            importlib.util.spec_from_loader(name, self, is_package=is_package) if self.is_own(name) else None
        )

    def exec_module(self, module: types.ModuleType) -> None:
        name = module.__name__
        if name not in self.sources:
            return
        self.modules[name] = module
        vars(module).update(BUILTINS, __file__=str(self.folder / f"{name.replace('.', '/')}.py"))
        vars(module)[_WATCH] = self.recorder.watch
        tree = ast.parse(self.sources[name].source)
        for node in tree.body:
            if isinstance(node, ast.ClassDef) or (
                isinstance(node, ast.FunctionDef) and is_watched(node.name)
            ):
                node.decorator_list.insert(0, ast.copy_location(ast.Name(_WATCH, ast.Load()), node))
        mains = [node for node in tree.body if _is_main_block(node)]
        tree.body = [node for node in tree.body if node not in mains]
        exec(compile(tree, file_name(name), "exec"), vars(module))

    def run(self, modules: Collection[str], tests: Sequence[Path], targets: Collection[str]) -> None:
        """Those modules and the tests. The other modules, such as a script that trains, only if need be."""
        for name in modules:
            self.run_module(name)
        if tests:
            import pytest

            options = ["-q", "-p", "no:cacheprovider", "-c", os.devnull, "--import-mode=importlib"]
            options += ["-m", "not hidden", "--capture=no"]  # examples are public
            with mock.patch.object(sys, "path", [*sys.path, *{str(test.parent) for test in tests}]):
                pytest.main([*options, f"--rootdir={tests[0].parent}", *map(str, tests)], plugins=[self])
            self.recorder.test = None
        for name in (name for name in self.sources if name not in modules):
            if not all(self.recorder.kept[target] for target in targets):
                try:
                    self.run_module(name)
                except UsageError as error:
                    self.notes.append(str(error))
        self.recorder.is_on = False

    def pytest_runtest_setup(self, item: Any) -> None:
        self.recorder.test = item.nodeid.partition("[")[0].rpartition("/")[2]

    def run_module(self, name: str) -> None:
        source = self.sources[name]
        with self.blaming_the_author():
            module = importlib.import_module(name)
            before = dict(vars(module))
            with contextlib.suppress(SystemExit), mock.patch.dict(sys.modules, __main__=module):
                for node in filter(_is_main_block, source.tree.body):
                    block = ast.Module(node.body, [])  # type: ignore[attr-defined]
                    exec(compile(block, file_name(name), "exec"), vars(module))
        self.run_doctests(source, module)
        vars(module).update(before)  # its variables stay as an import leaves them

    def run_doctests(self, source: SourceText, module: types.ModuleType) -> None:
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                scope = dict(vars(module))
                with contextlib.suppress(ValueError):  # it is laid out so that doctest cannot read it
                    for example in doctest.DocTestParser().get_examples(ast.get_docstring(node) or ""):
                        with contextlib.suppress(Exception):  # as an example may be meant to
                            exec(example.source, scope)

    @contextlib.contextmanager
    def blaming_the_author(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            sources = {file_name(name): source for name, source in self.sources.items()}
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in sources
            ]
            places = [f"{sources[frame.filename].place(frame.lineno or 1)}: " for frame in frames[-1:]]
            raise UsageError(
                f"The solution does not run. {''.join(places)}{type(error).__name__}: {error}"
            ) from None


@contextlib.contextmanager
def _without_libraries_output() -> Iterator[None]:
    """LAPACK, for one, complains of a drawn case straight to the terminal."""
    kept = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in kept:
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        if sys.platform != "win32":
            ctypes.CDLL(None).fflush(None)  # what C still holds would come out later
        for descriptor, original in kept.items():
            os.dup2(original, descriptor)
            os.close(original)


def is_watched(function: str) -> bool:
    """The others are the author's own, and calls from them count as examples."""
    return not function.startswith(("_", "test_")) and function != "main"


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and {"__name__", "==", "'__main__'"} == set(
        ast.unparse(node.test).split()
    )
