"""Opening an assignment's tests, and finding the task of each."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from grader.course.code import CourseCode
from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.config_file import suggestion
from grader.errors import UsageError
from grader.loader.statements import names_bound
from grader.pytests.late_names import StudentModule
from grader.pytests.session import Session
from grader.sandbox.child.calls import module_from
from grader.source.definitions import statements_for


def shared_source(solution: str, assignment: AssignmentConfig) -> str:
    """The given dataclasses and named tuples. The tests have their own, and instances cross as copies."""
    tree = ast.parse(solution)
    kept: list[ast.stmt] = []
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.name in assignment.given:
            heading = " ".join(map(ast.unparse, [*node.decorator_list, *node.bases]))
            needed = statements_for(tree, [node.name])
            names = {name for each in needed for name in names_bound(each)}
            if re.search(r"dataclass|NamedTuple", heading) and names.isdisjoint(assignment.definitions):
                kept += needed
    future = ["from __future__ import annotations"] * bool(kept)
    return "\n".join([*future, *(ast.unparse(node) for node in tree.body if node in kept)])


def open_session(code: CourseCode, shared: str) -> Session:
    course, assignment = code.course, code.assignment
    with code.blaming_the_author():
        classes = vars(module_from(shared, assignment.id))
        given = {name: classes[name] for name in assignment.given if isinstance(classes.get(name), type)}
        public = [*assignment.definitions, *(name for name in assignment.given if "." not in name)]
        session = Session(code.folder, course.reference, StudentModule(assignment.id, public, given))
    if any(
        Path(str(module.__file__)) == course.solution_path(assignment) for module in session.modules.values()
    ):
        raise UsageError(
            f"A test in {code.folder} imports the solution's file itself, so it would test no student. "
            f"Write `from {assignment.id} import ...`."
        )
    return session


@dataclass
class Test:
    """One test function, which is one check."""

    __test__ = False
    name: str
    task: TaskConfig
    items: list[pytest.Function]  # one for each parametrisation

    @property
    def function(self) -> Any:
        function = self.items[0].function
        return getattr(getattr(function, "hypothesis", None), "inner_test", function)

    @property
    def place(self) -> str:
        return place_of(self.items[0])

    @property
    def is_hidden(self) -> bool:
        return self.name in self.task.hidden or bool(self.items[0].get_closest_marker("hidden"))


def tests_of(session: Session, assignment: AssignmentConfig) -> list[Test]:
    groups: dict[tuple[str, str], list[pytest.Function]] = {}
    for item in session.items.values():
        groups.setdefault((task_of(item, assignment), item.nodeid.partition("[")[0]), []).append(item)
        if any(mark.name == "hidden" for mark in getattr(getattr(item, "callspec", None), "marks", ())):
            raise UsageError(
                f"{place_of(item)}: only a whole test can be hidden. Move the case to a hidden test."
            )
    names = [(task, id.partition("::")[2].replace("::", ".")) for task, id in groups]
    return [
        Test(
            name if names.count((task, name)) == 1 else id.replace(".py::", ".").replace("::", "."),
            assignment.task(task),
            items,
        )
        for (task, name), ((_, id), items) in zip(names, groups.items(), strict=True)
    ]


def place_of(item: pytest.Function) -> str:
    return f"{item.path}: {item.nodeid.partition('::')[2]}"


def task_of(item: pytest.Function, assignment: AssignmentConfig) -> str:
    """By its mark, or else by its name, its class's or its file's."""
    ids = [task.id for task in assignment.tasks]
    if mark := item.get_closest_marker("task"):
        id = str(next(iter([*mark.args, *mark.kwargs.values()]), ""))
        if id not in ids:
            raise UsageError(
                f"{place_of(item)} is marked for a task {id!r}, which is not listed. {suggestion(id, ids)}"
            )
        return id
    owner = item.cls.__name__ if item.cls else ""
    names = [item.originalname, f"{owner}_{item.originalname[4:]}", owner, item.path.stem]
    for spellings in ([(t.id, t.id) for t in assignment.tasks], [(t.target, t.id) for t in assignment.tasks]):
        for name in names:
            if id := _longest_start(_words(name)[1:], spellings):
                return id
    raise UsageError(
        f"{place_of(item)} belongs to no task. Start its name with `test_` and the id of one "
        f'({", ".join(ids)}), or put `@pytest.mark.task("{ids[0]}")` above it.'
    )


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[^\WA-Z_]+", name)]


def _longest_start(words: list[str], spellings: Iterable[tuple[str, str]]) -> str:
    fitting = [(len(own), id) for name, id in spellings if (own := _words(name)) == words[: len(own)]]
    return max(fitting, default=(0, ""))[1]
