"""Running one test under pytest, in this process. Its files are imported afresh, so no run marks the next."""

import builtins
import contextlib
import functools
import importlib
import importlib.abc
import io
import marshal
import os
import sys
import tempfile
import traceback
import types
import unittest
import warnings
from collections.abc import Callable, Generator, Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, Literal

import pytest
from msgspec import Struct

from grader.child.chance import fixed_chance, seed_all
from grader.child.remote import Handle
from grader.data import wire
from grader.loader.unavailable import available
from grader.pytests import CONFTEST, name_of, private_calls
from grader.pytests.comparisons import COMPARISONS, Comparisons
from grader.sandbox.faults import scrubbed
from grader.source.scan import module_name

_UNUSED_PLUGINS = """
    cacheprovider stepwise faulthandler unraisableexception threadexception junitxml pastebin doctest
    setuponly setupplan terminalprogress
"""
_OPTIONS = ["-c", os.devnull, "--noconftest", "--capture=no", "--assert=plain", "--tb=native", "-qq"]
_USES_OF_A_SESSION = 100  # starting one takes longer than most tests do, but it keeps a little of each
MAX_DETAIL = 1500  # characters that explain a failure
_BUILTINS = dict(vars(builtins))  # as they are before any student's code has run

StudentModules = Callable[[str], Any]  # by its dotted name, a module of the student's


class CompiledTest(Struct, frozen=True):
    file: str
    name: str  # as pytest has it, such as `TestNet::test_loss`; empty for all the file's tests
    code: dict[str, bytes]  # by path within the assignment's folder, the bytecode of what it needs
    student_modules: list[str]


class Ending(Struct):
    """How a case ended."""

    kind: Literal["passed", "failed", "skipped", "discarded"]
    file: str = ""
    line: int = 0
    detail: str = ""


class OpenTest(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """It is also the importer of the test's files."""

    def __init__(
        self, test: CompiledTest, folder: Path, student: StudentModules, *, keeps_claims: bool = False
    ) -> None:
        self.test, self.folder, self.student = test, folder, student
        self.comparisons = Comparisons(keeps_claims=keeps_claims)
        self.files = {module_name(file): file for file in test.code}
        self.modules: dict[str, types.ModuleType] = {}
        self.plugin = _Plugin()

    def run(self, case: bytes, before: Callable[[bytes], object] = lambda case: None) -> BaseException | None:
        """Returns what the test raised. `before` is called once the files are imported."""
        arguments = wire.decode_case(case)
        try:
            with self.surroundings():
                item = self.item_for(arguments)
                self.comparisons.start_case()
                before(case)
                seed_all(b"test" + case)  # not the student's key, or they would draw the same
                return self.plugin.run(item, arguments.get("example"))
        except _OUTCOMES as error:
            return error
        except BaseException:  # it was stopped where pytest may not have tidied up
            _lasting_session.cache_clear()
            raise

    def item_for(self, case: wire.Case) -> pytest.Function:
        """By its number, since a parametrisation's id may be made from the student's values."""
        if "number" not in case:  # it is from an older bank
            return {item.nodeid: item for item in self.items}[case["test"]]
        item: pytest.Function = self.items[case["number"]]
        return item

    @functools.cached_property
    def items(self) -> list[pytest.Function]:
        """One for each parametrisation. Raises whatever importing the files raises."""
        any_mark = warnings.catch_warnings(action="ignore", category=pytest.PytestUnknownMarkWarning)
        with self.surroundings(), any_mark:
            seed_all(b"test")
            conftest = None
            if CONFTEST in self.test.code:
                conftest = _without_handles(importlib.import_module("conftest"))
            module = _without_handles(importlib.import_module(module_name(self.test.file)))
            hooks = _hooks_in(conftest) if conftest else None
            if hooks:  # no other test may get them
                session, self.plugin = _new_session(hooks)
            else:
                session, self.plugin = shared_session()
            found = self.plugin.collect(session, conftest, module, self.test.file)
        return [item for item in found if self.test.name in ("", name_of(item.nodeid))]

    @contextlib.contextmanager
    def surroundings(self) -> Iterator[None]:
        """The test's files can be imported, and chance is fixed. It may be entered once for many cases.

        Only meanwhile, since another assignment or a student may have modules of the same names.
        """
        if self in sys.meta_path:
            yield
            return
        others = {name: sys.modules.pop(name) for name in self.files if name in sys.modules}
        sys.modules.update(self.modules)
        sys.meta_path.insert(0, self)
        try:
            with fixed_chance(b"test"):
                yield
        finally:
            sys.meta_path.remove(self)
            self.modules = {name: sys.modules.pop(name) for name in self.files if name in sys.modules}
            sys.modules.update(others)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.files:
            return None
        return ModuleSpec(name, self, is_package=self.files[name].endswith("__init__.py"))

    def exec_module(self, module: types.ModuleType) -> None:
        file, scope = self.files[module.__name__], vars(module)
        scope["__file__"] = str(self.folder / file)
        scope["__builtins__"] = _BUILTINS | {"__import__": self.import_students_first}
        scope[COMPARISONS] = self.comparisons
        exec(marshal.loads(self.test.code[file]), scope)

    def import_students_first(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        if level or name not in self.test.student_modules:
            return builtins.__import__(name, scope, None, names, level)
        module = self.student(name)
        for inner in names or ():
            available(vars(module).get(inner))  # raises the error of a line that failed to define it
            if f"{name}.{inner}" in self.test.student_modules:
                self.student(f"{name}.{inner}")
        return module if names else self.student(name.partition(".")[0])

    def ending(self, error: BaseException | None) -> Ending:
        if error is None:
            return Ending("passed")
        if f"{type(error).__module__}.{type(error).__name__}" == "hypothesis.errors.UnsatisfiedAssumption":
            return Ending("discarded")
        is_skip = isinstance(error, pytest.skip.Exception | pytest.xfail.Exception | unittest.SkipTest)
        ending = Ending("skipped" if is_skip else "failed")
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_globals.get(COMPARISONS) is self.comparisons:
                ending.file, ending.line = self.files[frame.f_globals["__name__"]], line
        text = str(error).replace(str(self.folder), ".")
        if isinstance(error, pytest.FixtureLookupError):
            text = f"There is no fixture `{error.argname}`. No third-party plugin is loaded."
        elif isinstance(error, AssertionError):
            text = f"{text}\n{self.comparisons.explanation()}"
        elif isinstance(error, Exception):
            text = f"{type(error).__name__}: {text}"
        ending.detail = scrubbed("\n".join(row for row in text.splitlines() if row.strip()), MAX_DETAIL)
        return ending


def _hooks_in(conftest: types.ModuleType) -> types.ModuleType | None:
    """Apart from its fixtures, which pytest would else give to every test."""
    found = {name: value for name, value in vars(conftest).items() if name.startswith("pytest_")}
    hooks = types.ModuleType("hooks")
    vars(hooks).update(found)
    return hooks if found else None


def _without_handles(module: types.ModuleType) -> types.ModuleType:
    """A copy for pytest to search for tests and fixtures, since it tries attributes on all that it finds."""
    copy = types.ModuleType(module.__name__)
    for name, value in vars(module).items():
        if not issubclass(type(value), Handle):
            vars(copy)[name] = value
    return copy


# What ends a test, and not the process that runs it.
_OUTCOMES = (Exception, BaseExceptionGroup, SystemExit, pytest.fail.Exception, pytest.skip.Exception)


class _Plugin:
    """It keeps what pytest would only report, and gives a test a stored example in Hypothesis's place."""

    def __init__(self) -> None:
        self.errors: list[BaseException] = []
        self.example: dict[str, Any] | None = None
        self.uses = 0

    def collect(
        self, session: pytest.Session, conftest: types.ModuleType | None, module: types.ModuleType, file: str
    ) -> list[pytest.Function]:
        self.errors, self.uses = [], self.uses + 1
        parent: pytest.Collector = session
        if conftest:  # as the test's parent, so that only this run sees its fixtures
            parent = private_calls.ImportedModule.under(session, conftest, CONFTEST)
            parent.collect()
        items = list(session.genitems(private_calls.ImportedModule.under(parent, module, file)))
        if self.errors:
            raise self.errors[0]
        session.config.hook.pytest_collection_modifyitems(session=session, config=session.config, items=items)
        return [item for item in items if isinstance(item, pytest.Function)]

    def run(self, item: pytest.Function, example: dict[str, Any] | None) -> BaseException | None:
        has_set_up = item.fixturenames or item.cls or item.get_closest_marker("filterwarnings")
        if example is not None and not has_set_up:  # pytest's part would take longer than most examples do
            private_calls.plain_function(item)(**example)
            return None
        self.errors, self.example = [], example
        # Nobody reads pytest's own account of a failure, which takes longer than most tests do.
        item.repr_failure = lambda excinfo: ""  # type: ignore[method-assign]
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        for error in self.errors:
            if not isinstance(error, _OUTCOMES):
                raise error
        return self.errors[0] if self.errors else None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.pluginmanager.register(_Folders())  # after pytest's own fixtures, so as to replace them

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if report.failed:
            self.errors.append(ValueError(report.longreprtext.strip()[-MAX_DETAIL:]))
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None, None, None]:
        if not private_calls.is_property(item):
            return (yield)
        if self.example is None:
            with private_calls.derandomised(item):
                return (yield)
        instance = [item.instance] if item.instance else []
        given = item.obj
        item.obj = functools.partial(private_calls.plain_function(item), *instance, **self.example)
        try:
            return (yield)
        finally:
            item.obj = given

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, Any, Any]:
        report = yield
        if call.excinfo:
            self.errors.append(call.excinfo.value)
        return report


class _Folders:
    """pytest's own temporary folders need links and modes, which the sandbox refuses."""

    @pytest.fixture(scope="session")
    def tmp_path_factory(self) -> Iterator[Any]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as base:
            yield types.SimpleNamespace(
                getbasetemp=lambda: Path(base),
                mktemp=lambda basename, numbered=True: Path(tempfile.mkdtemp(prefix=basename, dir=base)),
            )

    @pytest.fixture
    def tmp_path(self, tmp_path_factory: Any) -> Any:
        return tmp_path_factory.mktemp("test")


def _new_session(*plugins: object) -> tuple[pytest.Session, _Plugin]:
    """It reads no configuration, and loads no plugin that happens to be installed."""
    plugin = _Plugin()
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()):
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        config = pytest.Config.fromdictargs(
            {}, [*_OPTIONS, *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split())]
        )
        for each in (plugin, *plugins):
            config.pluginmanager.register(each)
        return private_calls.start_session(config), plugin


_lasting_session = functools.cache(_new_session)


def shared_session() -> tuple[pytest.Session, _Plugin]:
    if _lasting_session()[1].uses >= _USES_OF_A_SESSION:
        _lasting_session.cache_clear()
    return _lasting_session()
