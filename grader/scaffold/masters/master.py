"""A master notebook once it is read, whichever tool it was written for."""

import ast
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.source.notebook import as_python

Cell = dict[str, Any]


@dataclass
class Output:
    printed: str = ""
    value: str | None = None  # the repr of the cell's last expression


@dataclass
class CellTest:
    name: str
    number: int  # of its cell in the master
    statements: list[ast.stmt]
    points: float
    is_hidden: bool = False
    rule: str = ""
    # nbgrader runs a test in the notebook's own namespace, and otter in a copy of it.
    can_change_notebook: bool = False
    is_doctest: bool = False  # it passes if it gives the output of the master's cell
    output: Output | None = None  # None if that cell was never run


@dataclass
class MasterQuestion:
    name: str  # empty if the task is to be named after what it tests
    position: int  # how many of the solution's cells come before its tests
    tests: list[CellTest] = field(default_factory=list)
    manual_points: float | None = None
    is_all_or_nothing: bool = False


@dataclass
class Master:
    path: Path
    cells: list[Cell] = field(default_factory=list)  # of the solution: in our markers, and without tests
    numbers: list[int] = field(default_factory=list)  # of those cells in the master
    questions: list[MasterQuestion] = field(default_factory=list)
    data: list[str] = field(default_factory=list)  # files beside it that students get
    test_data: list[str] = field(default_factory=list)  # those that only tests get
    notes: list[str] = field(default_factory=list)  # what is not carried over

    def add_cell(self, number: int, kind: str, source: str, original: Cell | None = None) -> None:
        cell: Cell = {"cell_type": kind, "source": source, "metadata": {}}
        if kind == "code":
            cell |= {"outputs": [], "execution_count": None}
        elif original and original.get("attachments"):
            cell["attachments"] = original["attachments"]
        self.cells.append(cell)
        self.numbers.append(number)

    def add_written_answer(self, number: int, task: str, answer: str, prompt: str = "") -> None:
        begin = "<!-- BEGIN SOLUTION NO PROMPT -->" if prompt else "<!-- BEGIN SOLUTION -->"
        lines = [f"<!-- answer: {task} -->", prompt, begin, answer, "<!-- END SOLUTION -->"]
        self.add_cell(number, "markdown", "\n".join(filter(None, lines)))

    def parse(self, number: int, source: str) -> list[ast.stmt]:
        try:
            return ast.parse(as_python(source).text).body
        except SyntaxError as error:
            raise self.error(number, f"line {error.lineno} is not Python ({error.msg}).") from None

    def error(self, number: int, problem: str) -> UsageError:
        return UsageError(f"{self.path}, cell {number}: {problem}")


def stored_output(cell: Cell) -> Output | None:
    """None if the cell was never run."""
    if not cell.get("outputs") and cell.get("execution_count") is None:
        return None
    shown = Output()
    for output in cell.get("outputs", []):
        if output.get("output_type") == "execute_result":
            shown.value = "".join(output["data"].get("text/plain", ""))
        elif output.get("name") == "stdout":
            shown.printed += "".join(output["text"])
    return shown
