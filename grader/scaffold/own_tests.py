"""The tests that lie beside a solution: which task each belongs to, and what it is worth."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError
from grader.scaffold.solution import Solution
from grader.scaffold.tasks import Symbol
from grader.source.notebook import solution_source
from grader.source.statements import first_line


@dataclass
class OwnTest:
    file: Path
    node: ast.FunctionDef
    task: str
    points: float
    says_its_task: bool


def read_tests(file: Path, tasks: list[Symbol], called: Mapping[str, set[str]]) -> list[OwnTest]:
    """`called` has, by pytest's name for each test, the targets that it called."""
    body = ast.parse(solution_source(file)).body
    of_file: list[ast.AST] = [node for node in body if ast.unparse(node).startswith("pytestmark")]
    places = [(file.name, node, of_file) for node in body]
    for owner in body:
        if isinstance(owner, ast.ClassDef):
            places += [
                (f"{file.name}::{owner.name}", node, [*owner.decorator_list, *of_file]) for node in owner.body
            ]
    tests = []
    for home, node, outer_marks in places:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            marks = " ".join(map(ast.unparse, [*node.decorator_list, *outer_marks]))
            stated = re.search(r"mark\.points\(([\d.]+)\)", marks)
            said = _task_said(node.name, marks, tasks)
            task = said or _task_reached(node, called.get(f"{home}::{node.name}"), tasks)
            tests.append(OwnTest(file, node, task, float(stated[1]) if stated else 0, bool(said)))
    return tests


def _task_said(name: str, marks: str, tasks: list[Symbol]) -> str | None:
    """By a mark, or else by the test's name."""
    marked = re.search(r"mark\.task\('(\w+)'\)", marks)
    if marked:
        return marked[1]
    named = [task.id for task in tasks if f"{name}_".startswith(f"test_{task.id}_")]
    return max(named, key=len, default=None)


def _task_reached(test: ast.FunctionDef, called: set[str] | None, tasks: list[Symbol]) -> str:
    """The last that it calls or, if it was not run, that it names. Failing both, the first task."""
    if called:
        reached = [task for task in tasks if task.target in called]
    else:
        named = {getattr(each, "id", None) or getattr(each, "attr", None) for each in ast.walk(test)}
        reached = [task for task in tasks if task.name in named]
    return reached[-1].id if reached else tasks[0].id


def files_of_tests(solution: Solution, tests: list[OwnTest], taken: Collection[str]) -> dict[str, bytes]:
    """By path in the assignment's folder. Each test goes to its top, with what lies beside or below it."""
    folders = {test.parent for test in solution.tests}
    files = {}
    for path in [*solution.tests, *solution.test_helpers]:
        home = next((folder for folder in path.parents if folder in folders), path.parent)
        name = path.relative_to(home).as_posix()
        if name in files or name in taken:
            raise UsageError(f"{path} and another file would both be the assignment's {name}. Rename it.")
        files[name] = _with_marks(path, tests) if path in solution.tests else path.read_bytes()
    return files


def _with_marks(file: Path, tests: list[OwnTest]) -> bytes:
    """The file, with a mark above each of its tests that does not say its task."""
    added = {
        first_line(test.node): f'{" " * test.node.col_offset}@pytest.mark.task("{test.task}")\n'
        for test in tests
        if test.file == file and not test.says_its_task
    }
    if not added:
        return file.read_bytes()
    text = solution_source(file)
    if not re.search(r"^import pytest$", text, re.MULTILINE):
        code = [
            node for node in ast.parse(text).body if not re.match(r"from __future__|['\"]", ast.unparse(node))
        ]
        start = first_line(code[0])
        added[start] = "import pytest\n" + added.get(start, "")
    lines = enumerate(text.split("\n"), 1)
    return "\n".join(added.get(number, "") + line for number, line in lines).encode()
