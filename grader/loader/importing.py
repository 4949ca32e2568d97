"""Importing a submission so that an accident costs only what it breaks."""

import ast
import builtins
import contextlib
import importlib
import importlib.abc
import os
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from importlib.machinery import ModuleSpec
from typing import Any

from grader.loader import notebook_tools
from grader.loader.course_data import CourseData
from grader.loader.forbidden import Ban
from grader.loader.namespace import namespace_of
from grader.loader.overwrites import Overwrites
from grader.loader.own_modules import OwnModules
from grader.loader.source_file import ON_IMPORT_ERROR, CompiledFile, compile_forgiving_class, compile_program
from grader.loader.targets import Targets
from grader.loader.unavailable import Unavailable
from grader.result import Note
from grader.sandbox.faults import fault_of, scrubbed
from grader.sandbox.messages import WHOLE_FILE, Load, Statement, Target
from grader.source.scan import module_name
from grader.source.statements import names_bound

MAX_NOTES = 12  # more would bury the report
_ROOM_FOR_STAFF = 4  # so that the other notes cannot crowd out those that staff must see
_LOST_NAMES = "*"  # among the causes of failures: a `from x import *` failed, so any name may be missing
_exit = os._exit  # before the student's process replaces it


class Loader(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(
        self, request: Load, announce: Callable[[Statement], None], between_cells: Callable[[], None]
    ) -> None:
        self.request = request
        self.announce, self.between_cells = announce, between_cells
        self.files = request.files | request.given_files
        self.modules: dict[str, types.ModuleType] = {}  # by file, from the moment that each starts to run
        self.programs: dict[str, CompiledFile] = {}  # of the student's files
        self.notes: list[Note] = []
        # The failures so far, by a package's name or an error's id. Held, so that no id is used again.
        self.causes: dict[str, BaseException] = {}
        self.folder = os.getcwd()  # noqa: PTH109
        self.running: list[Statement] = []
        self.own = OwnModules(self.files)
        self.data = CourseData(request.data, self.note_redirect)

    def load(self) -> types.ModuleType:
        """What it changes in this process stays so."""
        sys.meta_path.insert(0, self)
        Ban(self.request.forbidden, lambda file: file in self.request.files).start()
        self.own.intercept_imports()
        self.data.redirect_reads()
        for file in self.request.definitions:
            self.import_module(module_name(file))
        return self.namespace()

    def import_module(self, name: str) -> types.ModuleType:
        return importlib.import_module(self.own.private_name(name))

    def namespace(self, replaced: Mapping[str, types.ModuleType] | None = None) -> types.ModuleType:
        """What checks see, with the modules of some files replaced."""
        return namespace_of(self.modules | dict(replaced or {}), self.request.definitions)

    def file_of(self, target: str) -> str:
        name = target.partition(".")[0]
        files = (file for file, names in self.request.definitions.items() if name in names)
        return next(files, next(iter(self.request.definitions)))

    def describe(self, target: str) -> Target:
        file = self.file_of(target)
        targets = Targets(file, self.request.files, self.programs, self.note)
        return targets.describe(self.modules[file], target)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        own = self.own.public_name(name)
        if own:
            return ModuleSpec(name, self, origin=self.own.files[own], is_package=own in self.own.packages)
        is_display = name.partition(".")[0] == notebook_tools.DISPLAY
        return ModuleSpec(name, self, is_package=True) if is_display else None

    def exec_module(self, module: types.ModuleType) -> None:
        assert module.__spec__
        file, scope = module.__spec__.origin, vars(module)
        if not self.own.public_name(module.__name__):
            notebook_tools.make_inert(module)
        self.own.add_fallback(module)
        if file is None:
            return
        scope["__file__"] = self.folder + os.sep + file.replace("/", os.sep)
        scope[ON_IMPORT_ERROR] = Unavailable
        self.modules[file] = module
        wanted = self.request.definitions.get(file, [])
        scope.update({name: tool for name, tool in notebook_tools.BUILTINS.items() if name not in wanted})
        try:
            program = self.compile(file, wanted)
        except (SyntaxError, ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None)
            self.note(Note(f"This file cannot be read as Python: {error}.", file, line))
            scope["__getattr__"] = _failing_lookup(SyntaxError(f"{file}: {error}"))
            return
        if file in self.request.files:
            self.programs[file] = program
        for note in program.notes:
            self.note(note)
        self.run_all(program, Overwrites(scope, program, file, wanted, self.note))

    def run_all(self, program: CompiledFile, overwrites: Overwrites) -> None:
        previous_end = 0
        for node, code in program.statements:
            if any(line.startswith("# %%") for line in program.lines[previous_end : node.lineno]):
                self.between_cells()
            previous_end = node.end_lineno or node.lineno
            self.run(node, code, overwrites)
        overwrites.restore_called()
        overwrites.restore_modules()
        if self.running:
            self.announce(self.running[-1])  # so that stand-ins are in place for the importer

    def compile(self, file: str, wanted: list[str]) -> CompiledFile:
        """A few hundred bytes can take minutes, so this is watched like a statement, and not tried twice."""
        if (file, WHOLE_FILE) in self.request.skip:
            raise SyntaxError("it is too large or too deeply nested to compile")
        with self.watching((file, WHOLE_FILE)):
            try:
                return compile_program(self.files[file], file, wanted, self.request.graded_on)
            except MemoryError:
                _exit(1)

    @contextlib.contextmanager
    def watching(self, statement: Statement) -> Iterator[None]:
        """Tell the grader what to leave out of the next process, should this one hang or die."""
        self.running.append(statement)
        try:
            self.announce(statement)
            yield
        finally:
            self.running.pop()
            if self.running:
                self.announce(self.running[-1])

    def run(self, node: ast.stmt, code: types.CodeType, overwrites: Overwrites) -> None:
        scope, file = overwrites.scope, overwrites.file
        statement = (file, node.lineno)
        try:
            if statement in self.request.skip:
                raise RuntimeError(f"line {node.lineno} of {file} did not finish")
            with self.watching(statement):
                self.execute(code, overwrites)
        except BaseException as error:
            if statement not in self.request.skip:
                self.note_failure(error, node, file, scope)
                if isinstance(node, ast.ClassDef):
                    with contextlib.suppress(BaseException), self.watching(statement):
                        exec(compile_forgiving_class(node, file), scope)
            for name in names_bound(node):
                is_unanswered = name in overwrites.tasks and (scope.get(name) is None or scope[name] is ...)
                if is_unanswered or not (name in scope or name in vars(builtins)):
                    scope[name] = Unavailable(error)
            scope.update(notebook_tools.colab_names(node, self.data.upload))
        overwrites.after(node)

    def execute(self, code: types.CodeType, overwrites: Overwrites) -> None:
        try:
            exec(code, overwrites.scope)
        except TypeError:  # perhaps from calling what an earlier line replaced with a value
            if not overwrites.restore_called():
                raise
            exec(code, overwrites.scope)

    def note_failure(self, error: BaseException, node: ast.stmt, file: str, scope: dict[str, Any]) -> None:
        if notebook_tools.is_for_want_of_a_tool(error) or self.has_known_cause(error, node, scope):
            return
        fault = fault_of(error, self.request.files)
        in_class = fault.frames[1:2] if isinstance(node, ast.ClassDef) else []
        line = next((frame.line for frame in in_class if frame.file == file), node.lineno)
        text = f"This line failed on import, and was skipped. {fault.type}: {fault.message}"
        # A file that is not found may be one that the course should have given.
        needs_staff = isinstance(error, FileNotFoundError) and bool(self.request.data)
        self.note(Note(text.removesuffix(": "), file, line, needs_staff))

    def has_known_cause(self, error: BaseException, node: ast.stmt, scope: dict[str, Any]) -> bool:
        """One missing package breaks many lines, and gets one note."""
        cause = str(id(error))
        if isinstance(error, ModuleNotFoundError):
            cause = str(error.name).partition(".")[0]
        is_known = cause in self.causes or (isinstance(error, NameError) and _LOST_NAMES in self.causes)
        self.causes[cause] = error
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            self.causes[_LOST_NAMES] = error
        names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        return is_known or any(isinstance(scope.get(name), Unavailable) for name in names)

    def note_redirect(self, path: str, name: str) -> None:
        file, line = self.running[-1] if self.running else (None, None)
        self.note(Note(f"There is no {path} in grading, so the course's {name} was read.", file, line))

    def note(self, note: Note) -> None:
        note = Note(scrubbed(note.text), note.file, note.line, note.needs_staff)
        most = MAX_NOTES + _ROOM_FOR_STAFF if note.needs_staff else MAX_NOTES
        if len(self.notes) < most and note not in self.notes:
            self.notes.append(note)


def _failing_lookup(error: Exception) -> Callable[[str], Unavailable]:
    def lookup(name: str) -> Unavailable:
        if name.startswith("__"):
            raise AttributeError(name)
        return Unavailable(error)

    return lookup
