"""The student's code in pytest's process: importing it, and leading a debugger to it."""

import contextlib
import importlib
import io
import linecache
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType, ModuleType, TracebackType

import pytest

from grader.course.config import TaskConfig
from grader.course.importing import definitions_of
from grader.grading.suite import Suite
from grader.intake.tidy import read_submission
from grader.loader.namespace import namespace_of
from grader.loader.source_file import compile_program
from grader.loader.syntax import parse
from grader.sandbox.faults import fault_of
from grader.source.scan import decode, module_name

__tracebackhide__ = True


def import_work(suite: Suite) -> ModuleType:
    """Afresh, and as one namespace if it has several files."""
    root, assignment = suite.course.root, suite.assignment
    for name, module in list(sys.modules.items()):
        if is_students(getattr(module, "__dict__", {}).get("__file__") or "", root):
            del sys.modules[name]
    modules = {}
    for file in assignment.task_files:
        path = root / file
        if path.exists() or not path.with_suffix(".ipynb").exists():
            parse(decode(path.read_bytes()), str(path), suite.bank.graded_on)  # refuses newer syntax
            modules[file] = importlib.import_module(module_name(file))
        else:
            modules[file] = _import_notebook(path, module_name(file))
    return namespace_of(modules, definitions_of(assignment))


def _import_notebook(path: Path, name: str) -> ModuleType:
    """`path` is that of the module that it stands for."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    files = read_submission(path.with_suffix(".ipynb"), [path.stem]).files
    program = compile_program(files[path.name], str(path))
    linecache.cache[str(path)] = (0, None, [f"{line}\n" for line in program.lines], str(path))
    for _, code in program.statements:
        with contextlib.suppress(Exception):  # a cell that tries out an unwritten task
            exec(code, vars(module))
    return module


def is_students(file: str, root: Path) -> bool:
    path = Path(file)
    if not path.is_relative_to(root):
        return False
    if Path(sys.base_prefix).is_relative_to(root) and path.is_relative_to(sys.base_prefix):
        return False  # a Python that is installed in the kit's folder
    folders = path.relative_to(root).parts[:-1]
    return not any(name in ("tests", "site-packages") or name.startswith(".") for name in folders)


def _steps(step: TracebackType | None) -> Iterator[TracebackType]:
    while step:
        yield step
        step = step.tb_next


def in_students_code(error: Exception, root: Path) -> BaseException:
    """The error with the student's frames alone, or in a few words if it has none."""
    own = [
        step for step in _steps(error.__traceback__) if is_students(step.tb_frame.f_code.co_filename, root)
    ]
    trace = None
    for step in reversed(own):
        trace = TracebackType(trace, step.tb_frame, step.tb_lasti, step.tb_lineno)
    if own and isinstance(error, NotImplementedError):
        code = own[-1].tb_frame.f_code
        place = f"{Path(code.co_filename).name}, line {own[-1].tb_lineno}"
        unwritten = f"`{code.co_qualname}` is not written yet ({place})."
        return pytest.fail.Exception(unwritten, pytrace=False).with_traceback(trace)
    if isinstance(error, AssertionError):
        return error.with_traceback(trace) if own else pytest.fail.Exception(str(error), pytrace=False)
    fault = fault_of(error, [])
    if isinstance(error, SyntaxError) or (own and "`__init__`" not in fault.message):
        return error.with_traceback(trace)
    return pytest.fail.Exception(f"{fault.type}: {fault.message}", pytrace=False).with_traceback(trace)


def last_return(call: Callable[[], object], task: TaskConfig, root: Path) -> TracebackType | None:
    """Make the call again, to find the task's function as it returns, with its variables."""
    found: list[TracebackType] = []

    def watch(frame: FrameType, event: str, value: object) -> None:
        if (
            event == "return"
            and frame.f_code.co_name == task.function
            and is_students(frame.f_code.co_filename, root)
        ):
            found[:] = [TracebackType(None, frame, frame.f_lasti, frame.f_lineno)]

    hooks = sys.getprofile(), sys.breakpointhook
    sys.breakpointhook = lambda *args, **kwargs: None  # the student has been there once
    sys.setprofile(watch)
    try:
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            call()
    finally:
        sys.setprofile(hooks[0])
        sys.breakpointhook = hooks[1]
    return found[0] if found else None
