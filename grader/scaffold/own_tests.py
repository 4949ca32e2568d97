"""The tests that lie beside a solution: which task each belongs to, and what it is worth."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.scaffold.survey import Found
from grader.source.notebook import solution_source
from grader.source.statements import first_line


@dataclass
class OwnTest:
    node: ast.FunctionDef
    task: str
    points: float
    says_its_task: bool


class OwnTests:
    """One file of them."""

    def __init__(self, path: Path, tasks: list[Found], called: Mapping[str, set[str]]) -> None:
        """`called` has, by pytest's name for each test, the targets that it called."""
        self.path, self.text = path, solution_source(path)
        self.tree = ast.parse(self.text)
        self.tests: list[OwnTest] = []
        for top in self.tree.body:
            owner = top if isinstance(top, ast.ClassDef) else None
            for node in owner.body if owner else [top]:
                if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
                    name = "::".join([path.name, *([owner.name] if owner else []), node.name])
                    self.tests.append(self.read(node, owner, tasks, called.get(name, set())))

    def read(
        self, node: ast.FunctionDef, owner: ast.ClassDef | None, tasks: list[Found], called: set[str]
    ) -> OwnTest:
        """Unless a mark or its name says, a test belongs to the last of the tasks that it calls."""
        of_file = [each for each in self.tree.body if ast.unparse(each).startswith("pytestmark")]
        marks = " ".join(
            map(ast.unparse, [*node.decorator_list, *(owner.decorator_list if owner else []), *of_file])
        )
        stated = re.search(r"mark\.points\(([\d.]+)\)", marks)
        said = re.findall(r"mark\.task\('(\w+)'\)", marks)
        said += sorted(
            (t.id for t in tasks if f"{node.name}_".startswith(f"test_{t.id}_")), key=len, reverse=True
        )
        named = {getattr(each, "id", None) or getattr(each, "attr", None) for each in ast.walk(node)}
        reached = [task for task in tasks if (task.target in called if called else task.name in named)]
        task = said[0] if said else (reached or tasks[:1])[-1].id
        return OwnTest(node, task, float(stated[1]) if stated else 0, bool(said))

    def marked(self) -> bytes:
        """The file, with a mark above each test that does not say its task."""
        added = {
            first_line(test.node): f'{" " * test.node.col_offset}@pytest.mark.task("{test.task}")\n'
            for test in self.tests
            if not test.says_its_task
        }
        if not added:
            return self.path.read_bytes()
        if not re.search(r"^import pytest$", self.text, re.MULTILINE):
            code = (
                node for node in self.tree.body if not re.match(r"from __future__|['\"]", ast.unparse(node))
            )
            start = first_line(next(code))
            added[start] = "import pytest\n" + added.get(start, "")
        lines = enumerate(self.text.split("\n"), 1)
        return "\n".join(added.get(number, "") + line for number, line in lines).encode()
