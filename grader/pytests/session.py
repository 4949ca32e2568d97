"""One assignment's tests, collected by pytest once and then run for any number of students."""

import contextlib
import importlib
import io
import os
import re
import sys
import tempfile
import types
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from grader.pytests import CONFTEST, pytest_files
from grader.pytests.chance import Chance
from grader.pytests.late_names import LateName, StudentModule, connect, late_names_of
from grader.pytests.plugin import Plugin
from grader.pytests.precedents import Precedents
from grader.pytests.snapshot import Snapshot
from grader.sandbox.child.remote import Link
from grader.sandbox.child.turns import SHARED_FOLDER

_UNUSED = ("cacheprovider", "stepwise", "faulthandler", "unraisableexception", "threadexception", "logging")
_CLOCKS = re.compile(
    rb"(import|from) .*\b(time|timeit|datetime|tracemalloc)\b"
)  # a test of speed is always run
_OPTIONS = ("-c", os.devnull, "--noconftest", "--capture=no", "--color=no", "-qq")


class Session:
    """Raises whatever importing a test file raises."""

    def __init__(self, folder: Path, reference: Path, student: StudentModule) -> None:
        self.folder, self.reference, self.student = folder, reference, student
        self.chance, self.plugin = Chance(), Plugin()
        self.modules: dict[str, types.ModuleType] = {}  # those of the course that the tests import
        self.own_names = {path.stem for path in folder.glob("*.py")} - {
            student.__name__,
            *sys.stdlib_module_names,
        }
        self.is_spoilt = False  # a test was stopped at a point where pytest could not tidy up
        before = dict(sys.modules)
        with (
            self.active(),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            self.chance.start(b"")
            try:
                items = self.collect()
            finally:
                new = {name: each for name, each in dict(sys.modules).items() if before.get(name) is not each}
                self.modules = {name: each for name, each in new.items() if self.is_the_courses(each)}
        self.items = {item.nodeid: item for item in items if isinstance(item, pytest.Function)}
        parameters = [item.callspec.params for item in items if hasattr(item, "callspec")]
        self.snapshot = Snapshot([*self.modules.values(), *parameters], self.modules)
        sources = (Path(str(module.__file__)).read_bytes() for module in self.modules.values())
        self.precedents: Precedents[Any] | None = None if any(map(_CLOCKS.search, sources)) else Precedents()
        self.late = {id: list(late_names_of(item, self.modules)) for id, item in self.items.items()}

    def is_the_courses(self, module: object) -> bool:
        return Path(getattr(module, "__dict__", {}).get("__file__") or "").is_relative_to(self.reference)

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """The tests' modules can be imported only meanwhile, since each assignment may have a `conftest`."""
        with pytest.MonkeyPatch.context() as patch, self.chance.fixed():
            patch.chdir(self.folder)
            patch.setattr(sys, "path", [str(self.folder), *sys.path])
            patch.setattr(sys, "dont_write_bytecode", True)
            patch.setitem(sys.modules, self.student.__name__, self.student)
            for name in self.own_names:
                patch.delitem(sys.modules, name, raising=False)
            sys.modules.update(self.modules)
            try:
                yield
            finally:
                for name in self.modules:
                    sys.modules.pop(name, None)

    def collect(self) -> list[pytest.Item]:
        files = list(map(str, pytest_files(self.folder)))
        arguments = [*_OPTIONS, f"--rootdir={self.folder}", f"--confcutdir={self.folder}", *files]
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
                patch.delenv(name, raising=False)
            patch.setattr(sys, "meta_path", list(sys.meta_path))  # pytest adds its rewriter of `assert`
            config = pytest.Config.fromdictargs({}, [*arguments, *(f"-pno:{name}" for name in _UNUSED)])
            config.pluginmanager.register(self.plugin)
            if (self.folder / CONFTEST).is_file():
                config.pluginmanager.register(importlib.import_module("conftest"), "the_courses")
            config._do_configure()
            session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=session)
            for file in pytest_files(self.folder):
                with contextlib.suppress(pytest.skip.Exception):
                    importlib.import_module(file.stem)
            session.perform_collect()
        if self.plugin.errors:
            error = self.plugin.errors[0]
            raise error if isinstance(error, Exception) else ValueError(str(error))
        return session.items

    def run(self, id: str, link: Link, body: Callable[[pytest.Function], None]) -> BaseException | None:
        """Set up the test's fixtures, call `body` and tear them down. Returns what was raised."""
        item = self.items[id]

        def with_students_names(step: Callable[[], None]) -> None:
            for scope, name, late in self.late[id]:
                with contextlib.suppress(Exception):  # it is raised again if the test comes to use the name
                    scope[name] = late.resolved()
            step()
            for name, value in item.funcargs.items():
                item.funcargs[name] = value.resolved() if type(value) is LateName else value
            body(item)

        self.plugin.errors, self.plugin.around = [], with_students_names
        uses_folder = SHARED_FOLDER in item.fixturenames
        connect(self.student, link)
        try:
            with _private_folder(self.folder) if uses_folder else contextlib.nullcontext():
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        finally:
            connect(self.student, None)
            self.snapshot.restore()
            self.snapshot.rewind_generators()
        return self.plugin.errors[0] if self.plugin.errors else None


@contextlib.contextmanager
def _private_folder(data: Path) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="ml-grader-") as folder, contextlib.chdir(folder):
        Path(SHARED_FOLDER).mkdir()
        for path in data.iterdir():
            with contextlib.suppress(OSError):  # Windows may allow no links
                Path(path.name).symlink_to(path)
        yield
