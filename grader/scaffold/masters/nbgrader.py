"""Reading a source notebook of nbgrader, whose cells say in their metadata what they are."""

import ast
import re
from pathlib import Path
from typing import Any

from grader.kit.answer_cells import as_id
from grader.scaffold.masters.master import Cell, CellTest, Master, MasterQuestion, stored_output
from grader.source.dependencies import globals_read, statements_for
from grader.source.statements import names_bound

# nbgrader takes any line that holds these words for a marker.
_SOLUTION_MARKER = re.compile(r"^([ \t]*).*?\b(BEGIN|END) SOLUTION\b.*$", re.MULTILINE)
_MARK_SCHEME_MARKER = re.compile(r"^.*\b(BEGIN|END) MARK SCHEME\b.*$", re.MULTILINE)
_HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.MULTILINE)
_AUTOTEST = re.compile(r"^\s*#+ *(HASHED )?AUTOTEST", re.MULTILINE)


def is_nbgrader(cells: list[Cell]) -> bool:
    return any(_marks(cell).get(key) for cell in cells for key in ("grade", "solution", "task"))


def read_nbgrader(path: Path, cells: list[Cell]) -> Master:
    master = Master(path)
    for number, cell in enumerate(cells, 1):
        marks, kind = _marks(cell), cell["cell_type"]
        if _is_test(cell):
            _read_tests(master, number, cell)
            _keep_what_later_cells_need(master, number, cells)
            continue
        source = _in_our_markers(cell)
        task = as_id(str(marks.get("grade_id") or f"cell_{number}"))
        if marks.get("task"):  # it states a task, which students answer in cells of their own
            master.add_cell(number, kind, source, cell)
            master.add_written_answer(number, task, "")
        elif marks.get("grade"):
            label = f"# answer: {task}" if kind == "code" else f"<!-- answer: {task} -->"
            master.add_cell(number, kind, f"{label}\n{source}", cell)
        else:
            master.add_cell(number, kind, source, cell)
        if marks.get("task") or marks.get("grade"):
            master.questions.append(MasterQuestion(task, len(master.cells), manual_points=_points(cell)))
    return master


def _marks(cell: Cell) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader") or {}


def _points(cell: Cell) -> float:
    return float(_marks(cell).get("points") or 0)


def _is_test(cell: Cell) -> bool:
    marks = _marks(cell)
    return cell["cell_type"] == "code" and bool(marks.get("grade")) and not marks.get("solution")


def _in_our_markers(cell: Cell) -> str:
    """A solution cell that has no markers is secret as a whole."""
    marker = "{}# {}" if cell["cell_type"] == "code" else "{}<!-- {} -->"
    source = _SOLUTION_MARKER.sub(lambda line: marker.format(line[1], f"{line[2]} SOLUTION"), cell["source"])
    if _marks(cell).get("solution") and not _SOLUTION_MARKER.search(source):
        source = _MARK_SCHEME_MARKER.sub("", source)
        return "\n".join([marker.format("", "BEGIN SOLUTION"), source, marker.format("", "END SOLUTION")])
    return _MARK_SCHEME_MARKER.sub(lambda line: marker.format("", f"{line[1]} SOLUTION NO PROMPT"), source)


def _read_tests(master: Master, number: int, cell: Cell) -> None:
    """A cell's points need all of it to pass. So its public part is a test of no points, for the kit."""
    source, name = cell["source"], as_id(str(_marks(cell).get("grade_id") or f"cell_{number}"))
    if _AUTOTEST.search(source):
        raise master.error(
            number,
            "AUTOTEST lines are not tests yet. Run `nbgrader generate_assignment --source_with_tests`, "
            "and import the notebook that it writes to source_with_tests/.",
        )
    whole, public = master.parse(number, source), _public_part(master, number, cell)
    rule = ast.get_docstring(ast.Module(public, [])) or ""
    if rule:
        whole, public = whole[1:], public[1:]
    tests = []
    if not _HIDDEN_TESTS.search(source):
        tests.append(CellTest(name, number, whole, _points(cell)))
    else:
        if public:
            tests.append(CellTest(name, number, public, 0))
        tests.append(CellTest(f"{name}_hidden", number, whole, _points(cell), is_hidden=True))
    for test in tests:
        test.rule, test.can_change_notebook = rule, True
    master.questions.append(MasterQuestion("", len(master.cells), tests))
    if whole and _gives_partial_credit(cell, whole[-1]):
        raise master.error(
            number,
            "nbgrader takes the value of a test cell's last line for partial credit, which a test here "
            "cannot give. Split the cell into cells that assert, each with its points, or drop that line.",
        )


def _gives_partial_credit(cell: Cell, last: ast.stmt) -> bool:
    """Whether the cell shows a number or, if it was never run, ends in a variable or in arithmetic."""
    output = stored_output(cell)
    if output:
        return bool(re.fullmatch(r"-?[\d.]+", output.value or ""))
    return isinstance(last, ast.Expr) and isinstance(last.value, ast.Name | ast.BinOp)


def _public_part(master: Master, number: int, cell: Cell) -> list[ast.stmt]:
    public = _HIDDEN_TESTS.sub("", cell["source"])
    if "HIDDEN TESTS" in public:
        raise master.error(number, "BEGIN HIDDEN TESTS and END HIDDEN TESTS must come in pairs.")
    return master.parse(number, public)


def _keep_what_later_cells_need(master: Master, number: int, cells: list[Cell]) -> None:
    """A test cell may also make something, such as data, that the notebook goes on to use."""
    bound: set[str] = set()
    read_later: set[str] = set()
    for other, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code" and not _is_test(cell):
            for node in master.parse(other, cell["source"]):
                if other > number:
                    read_later |= globals_read(node) - bound
                bound.update(names_bound(node))
    public = ast.Module(_public_part(master, number, cells[number - 1]), [])
    kept = statements_for(public, read_later)
    if kept:
        master.add_cell(number, "code", "\n".join(map(ast.unparse, kept)))
