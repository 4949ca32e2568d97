"""Reading an assignment's known mistakes from its files. An entry that is broken removes only itself."""

import ast
import contextlib
import copy
import functools
import itertools
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from grader.authoring.mistakes import Catalogue, CatalogueEdit, Equivalent, Mistake
from grader.errors import UsageError
from grader.source.definitions import find_function
from grader.source.dependencies import globals_read, statements_for
from grader.source.edits.written import Stale, edited
from grader.source.statements import first_line

if TYPE_CHECKING:
    from grader.course.code import CourseCode

BASE = "base"


@dataclass(frozen=True, kw_only=True)
class EditedBase(Mistake):
    base: str | None = field(repr=False)
    target: str

    def program(self, solution: str) -> str:
        if self.base is None:
            raise Stale(
                f"is an edit, which needs mistakes/{BASE}.py: a copy of the solution that stays as it is"
            )
        return edited(self.base, self.edits, self.target)

    def apply(self, solution: str) -> str:
        return ast.unparse(ast.parse(super().apply(solution))) + "\n"  # without the edits' spare brackets


@dataclass(frozen=True, kw_only=True)
class WrongFunction(Mistake):
    base: str | None = field(repr=False)
    target: str
    file: str = field(repr=False)  # the source of the module that declares it

    def program(self, solution: str) -> str:
        host = self.base or solution
        right, wrong = find_function(_parsed(host), self.target), find_function(_parsed(self.file), self.id)
        if not (right and wrong):
            raise Stale(f"replaces `{self.target}`, but there is no such function")
        wrong = copy.copy(wrong)
        wrong.name, wrong.decorator_list, wrong.body = right.name, right.decorator_list, wrong.body[1:]
        lines = host.split("\n")
        first = first_line(right)
        lines[first - 1 : right.end_lineno] = [textwrap.indent(ast.unparse(wrong), " " * right.col_offset)]
        # What it uses from its own file goes before the definition that holds it, and so after __future__.
        top = next(node for node in _parsed(host).body if right.lineno <= (node.end_lineno or 0))
        start = first_line(top) - 1
        lines[start:start] = map(ast.unparse, self.needs(wrong))
        return "\n".join(lines)

    def needs(self, function: ast.FunctionDef) -> list[ast.stmt]:
        """Less what it imports from the base, the solution or the grader, which the program has already."""
        return [
            node
            for node in statements_for(_parsed(self.file), globals_read(function))
            if not (
                isinstance(node, ast.ImportFrom) and (node.level or str(node.module).startswith("grader."))
            )
        ]


_parsed = functools.cache(ast.parse)


class KnownMistakes:
    """Those of tasks that are not in assignments.yaml are left out."""

    def __init__(self, code: "CourseCode") -> None:
        self.code = code
        self.targets = {task.id: task.target for task in code.assignment.tasks}
        self.entries: list[Mistake] = []  # not yet tried: see `program_of`
        self.equivalents: list[Equivalent] = []
        self.left_out: dict[str, str] = {}  # each unknown task, and where it is first named
        self.unreadable: list[str] = []  # what is wrong with each file that cannot be imported
        self.broken: dict[tuple[str, str], str] = {}  # by task and id, as far as is known yet
        self.programs: dict[tuple[str, str], str] = {}
        folder = code.folder / "mistakes"
        path = folder / f"{BASE}.py"
        self.base = path.read_text(encoding="utf-8-sig") if path.is_file() else None
        parts = [path.stem for path in sorted(folder.glob("[!_]*.py")) if path.stem != BASE]
        for name in ["mistakes", *(f"mistakes.{part}" for part in parts)]:
            try:
                module = code.module(name)
                if module:
                    self.read(module, is_top=name == "mistakes")
            except UsageError as error:
                if str(error) not in self.unreadable:
                    self.unreadable.append(str(error))
        order = list(self.targets)
        self.entries.sort(key=lambda entry: order.index(entry.task))

    def read(self, module: ModuleType, *, is_top: bool) -> None:
        members = vars(module)
        with self.code.blaming_the_author(f"In {module.__file__}."):
            if is_top:
                self.equivalents = list(members.get("EQUIVALENT", []))
            for entry in [*(members.get("MISTAKES", []) if is_top else []), *self.declared_in(module)]:
                if entry.task not in self.targets:
                    self.left_out.setdefault(entry.task, entry.declared_at)
                elif any((other.task, other.id) == (entry.task, entry.id) for other in self.entries):
                    self.unreadable.append(
                        f"{entry.declared_at}: {entry.task} has two mistakes {entry.id!r}."
                    )
                else:
                    self.entries.append(entry)

    def declared_in(self, module: ModuleType) -> Iterator[Mistake]:
        members, path = vars(module), str(module.__file__)
        catalogues = [value for value in members.values() if isinstance(value, Catalogue)]
        if not catalogues:
            return
        source = Path(path).read_text(encoding="utf-8-sig")
        tasks = {function: each.task for each in catalogues for function in each.functions}
        for node, following in itertools.pairwise([*_parsed(source).body, ast.Pass()]):
            where = f"{path}, line {node.lineno}"
            match node:
                case ast.FunctionDef(name=name) if members[name] in tasks:
                    task = tasks[members[name]]
                    hint, target = _in_one_line(ast.get_docstring(node)), self.targets.get(task, "")
                    yield WrongFunction(
                        task, name, hint, {}, declared_at=where, base=self.base, target=target, file=source
                    )
                case ast.Assign(targets=[ast.Name(id=name)]) if isinstance(members.get(name), CatalogueEdit):
                    edit = members[name]
                    hint = _in_one_line(ast.get_docstring(ast.Module([following], [])))
                    target = self.targets.get(edit.task, "")
                    yield EditedBase(
                        edit.task, name, hint, edit.edits, declared_at=where, base=self.base, target=target
                    )

    def program_of(self, mistake: Mistake) -> str | None:
        """None for one that is broken."""
        key, assignment = (mistake.task, mistake.id), self.code.assignment
        if key not in self.programs and key not in self.broken:
            with self.removing_if_broken(mistake):
                if not mistake.explanation and type(mistake) is not Mistake:
                    raise Stale("has no docstring, which would be its hint")
                self.programs[key] = mistake.program(
                    self.code.course.source_of(assignment, assignment.task(mistake.task))
                )
        return None if key in self.broken else self.programs[key]

    def host_of(self, mistake: Mistake) -> str:
        """The module that it is a change to."""
        assignment = self.code.assignment
        solution = self.code.course.source_of(assignment, assignment.task(mistake.task))
        return solution if type(mistake) is Mistake else self.base or solution

    @contextlib.contextmanager
    def removing_if_broken(self, mistake: Mistake) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, Stale) else f"raises {type(error).__name__}: {error}"
            self.remove(mistake, cause)

    def remove(self, mistake: Mistake, cause: str) -> None:
        self.broken[mistake.task, mistake.id] = (
            f"{mistake.declared_at}: mistake {mistake.id!r} {cause}. It is left out."
        )

    @cached_property
    def usable(self) -> list[Mistake]:
        """Those whose `apply` gives a module."""
        for mistake in self.entries:
            if program := self.program_of(mistake):
                with self.removing_if_broken(mistake):
                    ast.parse(program)
        return [mistake for mistake in self.entries if self.program_of(mistake)]


def _in_one_line(docstring: str | None) -> str:
    return " ".join((docstring or "").split())


@functools.cache
def known_in(code: "CourseCode") -> KnownMistakes:
    return KnownMistakes(code)
