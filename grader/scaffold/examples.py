"""Running all the example calls that a solution has: its top level, `__main__`, doctests and tests."""

import ast
import contextlib
import doctest
import importlib.abc
import importlib.machinery
import importlib.util
import os
import sys
import traceback
import types
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from grader.errors import UsageError
from grader.loader.notebook_tools import BUILTINS
from grader.scaffold.recorder import Call, Recorder, file_name
from grader.scaffold.running import running_in
from grader.scaffold.tasks import SolutionCode, is_public_function
from grader.source.statements import is_main_guard
from grader.source.text import SourceText

_WATCH = "__watch__"


@dataclass
class Recording:
    calls: list[Call]
    called_by_test: Mapping[str, set[str]]  # the targets, by names such as "test_a.py::test_b"
    namespace: dict[str, Any]  # the globals of all the modules, as a probe sees them
    notes: list[str]  # on scripts that did not run


@contextlib.contextmanager
def recorded_examples(code: SolutionCode, folder: Path, tests: Sequence[Path]) -> Iterator[Recording]:
    """Until the block ends, the solution stays imported and can be run again."""
    recorder = Recorder()
    with running_in(folder), _WatchedModules(code.sources, folder, recorder) as modules:
        with_tasks = list(dict.fromkeys(task.part.file for task in code.tasks))
        for name in with_tasks:
            _run_module(name, code.sources)
        if tests:
            _run_tests(tests, recorder)
        # Another module may be a script that trains for minutes, so it runs only if a task lacks a call.
        functions = [task.target for task in code.tasks if not task.is_variable]
        notes = []
        for name in code.sources:
            if name not in with_tasks and not all(recorder.kept[target] for target in functions):
                try:
                    _run_module(name, code.sources)
                except UsageError as error:
                    notes.append(str(error))
        recorder.is_on = False
        namespace = {name: value for module in modules.imported for name, value in vars(module).items()}
        yield Recording(recorder.calls, recorder.called_by_test, namespace | {"np": np}, notes)


class _WatchedModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """While it is open, importing one of the solution's modules gives a copy whose calls are recorded."""

    def __init__(self, sources: Mapping[str, SourceText], folder: Path, recorder: Recorder) -> None:
        self.sources, self.folder, self.recorder = sources, folder, recorder
        self.imported: list[types.ModuleType] = []

    def __enter__(self) -> "_WatchedModules":
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        for name in list(sys.modules):
            if name in self.sources or self.is_package(name):
                del sys.modules[name]

    def is_package(self, name: str) -> bool:
        return any(module.startswith(f"{name}.") for module in self.sources)

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        if name in self.sources or self.is_package(name):
            return importlib.util.spec_from_loader(name, self, is_package=self.is_package(name))
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        name = module.__name__
        if name not in self.sources:  # a package without __init__.py
            return
        self.imported.append(module)
        vars(module).update(BUILTINS, __file__=str(self.folder / f"{name.replace('.', '/')}.py"))
        vars(module)[_WATCH] = self.recorder.watch
        tree = ast.parse(self.sources[name].source)
        tree.body = [node for node in tree.body if not is_main_guard(node)]
        for node in tree.body:
            if isinstance(node, ast.ClassDef) or (
                isinstance(node, ast.FunctionDef) and is_public_function(node.name)
            ):
                node.decorator_list.insert(0, ast.copy_location(ast.Name(_WATCH, ast.Load()), node))
        exec(compile(tree, file_name(name), "exec"), vars(module))


def _run_module(name: str, sources: Mapping[str, SourceText]) -> None:
    tree = sources[name].tree
    try:
        module = importlib.import_module(name)
        as_imported = dict(vars(module))
        with contextlib.suppress(SystemExit), mock.patch.dict(sys.modules, __main__=module):
            for node in tree.body:
                if isinstance(node, ast.If) and is_main_guard(node):
                    exec(compile(ast.Module(node.body, []), file_name(name), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        place = _place_of(error, sources)
        raise UsageError(f"The solution does not run. {place}{type(error).__name__}: {error}") from None
    _run_doctests(tree, module)
    vars(module).update(as_imported)


def _place_of(error: BaseException, sources: Mapping[str, SourceText]) -> str:
    """The innermost line of the solution that it passed through, to start a sentence with."""
    by_file = {file_name(name): source for name, source in sources.items()}
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename in by_file:
            return f"{by_file[frame.filename].place(frame.lineno or 1)}: "
    return ""


def _run_doctests(tree: ast.Module, module: types.ModuleType) -> None:
    for node in ast.walk(tree):
        if not isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            continue
        try:
            examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
        except ValueError:  # it is laid out so that doctest cannot read it
            continue
        namespace = dict(vars(module))
        for example in examples:
            with contextlib.suppress(Exception):  # as an example may be meant to
                exec(example.source, namespace)


def _run_tests(tests: Sequence[Path], recorder: Recorder) -> None:
    """Not the hidden ones, since examples are public."""
    import pytest

    class NamingTests:
        def pytest_runtest_setup(self, item: pytest.Item) -> None:
            recorder.test = item.nodeid.partition("[")[0].rpartition("/")[2]

    options = ["-q", "-p", "no:cacheprovider", "-c", os.devnull, "--import-mode=importlib"]
    options += ["-m", "not hidden", "--capture=no", f"--rootdir={tests[0].parent}"]
    with mock.patch.object(sys, "path", [*sys.path, *{str(test.parent) for test in tests}]):
        pytest.main([*options, *map(str, tests)], plugins=[NamingTests()])
    recorder.test = None
