"""Our changes to pytest: how it imports a test file, and how it runs one test."""

import contextlib
import importlib
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from grader.sandbox.child.turns import SHARED_FOLDER


class _Module(pytest.Module):
    def _getobj(self) -> types.ModuleType:
        return importlib.import_module(self.path.stem)


class Plugin:
    def __init__(self) -> None:
        self.errors: list[BaseException] = []
        self.around: Callable[[Callable[[], None]], None] = lambda step: None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "task(id): the task that a test belongs to")
        config.addinivalue_line("markers", "hidden: students do not get this test")
        config.pluginmanager.register(_Fixtures())  # after pytest's own, so as to replace one

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir:
        return pytest.Dir.from_parent(parent, path=path)

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        return _Module.from_parent(parent, path=module_path)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        """For a failure in collection, or in a subtest."""
        self.errors += [call.excinfo.value] if call.excinfo else []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> None:
        self.pytest_exception_interact(call)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> bool:
        """pytest's own, without its reports, and fit to be run again."""
        for name in ("_instance", "_obj", "_excinfo"):
            vars(item).pop(name, None)
        item._initrequest()
        with self.noting_errors():
            self.around(lambda: item.ihook.pytest_runtest_setup(item=item))
        self.errors += [each.value for each in vars(item).pop("_excinfo", None) or ()]  # unittest's
        with self.noting_errors():
            item.ihook.pytest_runtest_teardown(item=item, nextitem=None)
        item.funcargs = {}
        return True

    @contextlib.contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if not is_outcome(error):
                raise
            self.errors.append(error)


class _Fixtures:
    @pytest.fixture
    def tmp_path(self) -> Path:
        """Relative, so that it names the same files in the student's process."""
        return Path(SHARED_FOLDER)


def is_outcome(error: BaseException) -> bool:
    """Whether it ends a test, and not the grader."""
    kinds = (Exception, BaseExceptionGroup, pytest.fail.Exception, pytest.skip.Exception)
    return isinstance(error, kinds) or hasattr(error, "fault")
