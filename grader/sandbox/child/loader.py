"""Importing a submission so that an accident costs only what it breaks."""

import ast
import builtins
import contextlib
import difflib
import importlib
import importlib.abc
import importlib.machinery
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from grader.result import Excerpt, Note
from grader.sandbox.child.calls import fault_of, steady
from grader.sandbox.child.messages import Load, Statement, Target
from grader.sandbox.child.source import (
    ON_IMPORT_ERROR,
    Program,
    compile_forgiving_class,
    compile_program,
    is_stub,
    names_bound,
)

MAX_NOTES = 12
MAX_EXCERPT_LINES = 120
_OWN = "_own_"  # the prefix under which a helper named like a standard module is imported


class ForbiddenImport(ImportError):
    pass


def refuse_forbidden(module: str, forbidden: list[str]) -> None:
    if (top := module.partition(".")[0]) in forbidden:
        raise ForbiddenImport(f"{top} is not allowed in this course: write this part yourself")


class Unavailable:
    """Stands for a name whose definition failed, and raises that failure when it is used."""

    def __init__(self, error: BaseException) -> None:
        self.__error = error if isinstance(error, Exception) else RuntimeError(repr(error))

    def __fail(self, *args: object, **kwargs: object) -> NoReturn:
        raise self.__error.with_traceback(None)

    __getattr__ = __call__ = __getitem__ = __iter__ = __mro_entries__ = __fail


class Loader(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, request: Load, announce: Callable[[Statement], None]) -> None:
        self.request = request
        self.announce = announce
        self.notes: list[Note] = []
        self.programs: dict[str, Program] = {}
        self.preset: dict[str, Any] = {}  # names that the main module has before it runs
        self.folder = Path.cwd()
        self.running: list[Statement] = []
        self.shadowing = {Path(file).stem for file in request.files if file == f"{Path(file).stem}.py"}
        self.shadowing &= sys.stdlib_module_names
        self.builtins = vars(builtins) | {"__import__": self.import_own_first} if self.shadowing else builtins

    def load(self) -> types.ModuleType:
        for name in self.request.forbidden:
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        name = self.request.module
        return importlib.import_module(_OWN + name if name in self.shadowing else name)

    def find_spec(
        self, name: str, path: Any = None, target: Any = None
    ) -> importlib.machinery.ModuleSpec | None:
        top = name.partition(".")[0]
        refuse_forbidden(name, self.request.forbidden)
        if top in sys.stdlib_module_names:
            return None
        stem = name.removeprefix(_OWN).replace(".", "/")
        file = next(
            (file for file in (f"{stem}.py", f"{stem}/__init__.py") if file in self.request.files), None
        )
        is_package = file != f"{stem}.py"
        if file or any(
            other.startswith(f"{stem}/") and other.endswith(".py") for other in self.request.files
        ):
            return importlib.machinery.ModuleSpec(name, self, origin=file, is_package=is_package)
        return None

    def import_own_first(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        """The student's imports find their helper; the libraries' imports still find the standard module."""
        is_own = name in self.shadowing and level == 0 and (scope or {}).get("__name__") != _OWN + name
        return builtins.__import__(_OWN + name if is_own else name, scope, None, names, level)

    def exec_module(self, module: types.ModuleType) -> None:
        assert module.__spec__
        file, scope = module.__spec__.origin, vars(module)
        if file is None:
            return
        scope.update({"__file__": str(self.folder / file), "__builtins__": self.builtins})
        scope[ON_IMPORT_ERROR] = Unavailable
        if file == f"{self.request.module}.py":
            scope.update(self.preset)
        if module.__name__.startswith(_OWN):
            scope["__getattr__"] = lambda name: getattr(__import__(module.__name__.removeprefix(_OWN)), name)
        try:
            program = self.programs[file] = compile_program(self.request.files[file], file)
        except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError) as error:
            self.note(f"This file cannot be read as Python: {error}", file, getattr(error, "lineno", None))
            scope["__getattr__"] = _failing_lookup(SyntaxError(f"{file} cannot be read as Python: {error}"))
            return
        for line, message in program.problems:
            self.note(f"Syntax error: {message}. The rest of the file was graded.", file, line)
        for node, code in program.statements:
            self.run(node, code, scope, file)

    def run(self, node: ast.stmt, code: types.CodeType, scope: dict[str, Any], file: str) -> None:
        statement = (file, node.lineno)
        functions = {name: scope[name] for name in self.request.definitions if callable(scope.get(name))}
        self.running.append(statement)
        try:
            if statement in self.request.skip:
                raise RuntimeError(f"line {node.lineno} of {file} did not finish")
            self.announce(statement)
            exec(code, scope)
        except BaseException as error:
            if statement not in self.request.skip:
                self.note_failure(error, node, file)
                if isinstance(node, ast.ClassDef):
                    with contextlib.suppress(BaseException):
                        exec(compile_forgiving_class(node, file), scope)
            for name in set(names_bound(node)).difference(vars(builtins)):
                scope.setdefault(name, Unavailable(error))
        for name, function in functions.items():
            if not callable(scope.get(name)):
                self.note(f"This line replaces `{name}` with a value. That was undone.", *statement)
                scope[name] = function
        self.running.pop()
        if self.running:
            self.announce(self.running[-1])

    def note_failure(self, error: BaseException, node: ast.stmt, file: str) -> None:
        fault = fault_of(error, self.request.files)
        in_class = fault.frames[1:2] if isinstance(node, ast.ClassDef) else []
        line = next((frame.line for frame in in_class if frame.file == file), node.lineno)
        text = f"This line failed on import, and was skipped. {fault.type}: {fault.message}"
        self.note(text.removesuffix(": "), file, line)

    def note(self, text: str, file: str, line: int | None = None) -> None:
        note = Note(steady(text), file, line)
        if len(self.notes) < MAX_NOTES and note not in self.notes:
            self.notes.append(note)

    def describe(self, module: types.ModuleType, target: str) -> Target:
        found: Any = module
        for name in target.split("."):
            if isinstance(found, Unavailable):
                break
            owner, found = found, getattr(found, name, None)
            if found is None:
                close = difflib.get_close_matches(name, dir(owner), n=1, cutoff=0.8)
                hint = f" Is `{close[0]}` meant to be it?" if close else ""
                self.note(f"There is no `{target}`.{hint}", f"{self.request.module}.py")
                return Target("missing")
        if isinstance(found, Unavailable):
            return Target("written")
        code = getattr(getattr(found, "__wrapped__", found), "__code__", None)
        if code is None or code.co_filename not in self.programs:
            return Target("written")
        program = self.programs[code.co_filename]
        for statement, _ in program.statements:
            for node in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
                if isinstance(node, ast.FunctionDef) and _first_line(node) == code.co_firstlineno:
                    lines = program.lines[code.co_firstlineno - 1 : node.end_lineno][:MAX_EXCERPT_LINES]
                    excerpt = Excerpt(
                        code.co_filename, code.co_firstlineno, "\n".join(line[:200] for line in lines)
                    )
                    return Target("stub" if is_stub(node) else "written", excerpt)
        return Target("written")


def _first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])


def _failing_lookup(error: Exception) -> Callable[[str], Unavailable]:
    def lookup(name: str) -> Unavailable:
        if name.startswith("__"):
            raise AttributeError(name)
        return Unavailable(error)

    return lookup
