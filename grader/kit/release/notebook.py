"""The student's notebook: text, gaps, a cell that sets up the checks, and a check after each task."""

import ast
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.template import YOUR_ANSWER
from grader.errors import UsageError
from grader.kit.answer_cells import ANSWER, id_prefix
from grader.kit.release.text_files import fill
from grader.source.gaps import Gap, MarkerError, find_gaps
from grader.source.notebook import CELL_HEADING, code_cells, read_notebook, solution_source
from grader.source.statements import Definition, names_bound
from grader.source.text import SourceText

Cell = dict[str, Any]
_SOLUTION_FOLLOWS = re.compile(r"\s*(?:\*\*SOLUTION:?\*\*|<!-- *answer:)", re.IGNORECASE)
_OTTER_SECRET_CODE = re.compile(
    r"\s*#+ *(?:HIDDEN(?: TEST)?|IGNORE)[ #]*$|.*# *BEGIN TEST CONFIG", re.I | re.M
)
_OTTER_SECRET_BLOCK = re.compile(
    r"(?:(?s:.*)```otter)?\s*#+ *(?:BEGIN TESTS|ASSIGNMENT CONFIG|IGNORE[ #]*$)", re.I | re.M
)
_PROMPT = re.compile(r"^.*# BEGIN PROMPT *\n((?s:.*?))^.*# END PROMPT *$\n?", re.MULTILINE)
_METADATA = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def notebook_template(solution: Path, stub: str, assignment: AssignmentConfig) -> str:
    """From a solution that is a notebook. `stub` is the template of its code."""
    written = CELL_HEADING.split(solution_source(solution))[1:]
    code = zip(map(_with_prompts, code_cells(stub)), written, strict=True)
    originals = read_notebook(solution)["cells"]
    _refuse_master(solution, originals)
    texts = _texts(solution, originals)
    cells = []
    for number in range(1, len(originals) + 1):
        cells.append(texts[number] if number in texts else _code(*next(code)))
    return _assembled(cells, assignment)


def _with_prompts(cell: str) -> str:
    """otter's prompt is a string that students get as code. It replaces our own line for a variable."""
    pieces = _PROMPT.split(cell)  # every second one is a prompt
    for name in re.findall(r"(?m)^(\w+) *=", "".join(pieces[1::2])):
        pieces[::2] = [re.sub(rf"(?m)^{name} = \.\.\.$\n?", "", piece) for piece in pieces[::2]]
    return "".join(pieces).rstrip("\n")


def _refuse_master(solution: Path, cells: list[Cell]) -> None:
    """Otter and nbgrader also keep whole cells from students, which our markers would let through."""
    for number, cell in enumerate(cells, 1):
        marks = cell.get("metadata", {}).get("nbgrader", {})
        is_code = cell["cell_type"] == "code"
        if is_code and marks.get("solution") and not find_gaps(cell["source"].split("\n")):
            secret = "is a solution cell of nbgrader's"
        elif "BEGIN MARK SCHEME" in cell["source"]:
            secret = "holds a mark scheme"
        elif (_OTTER_SECRET_CODE if is_code else _OTTER_SECRET_BLOCK).match(cell["source"]):
            secret = "starts something that otter keeps from students"
        else:
            continue
        raise UsageError(
            f"{solution}, cell {number}, {secret}, and would be given away. Import the notebook with "
            "`grader new`, which separates a master's solutions and tests. Or put `# BEGIN SOLUTION` and "
            "`# END SOLUTION` around what is secret in each cell."
        )


def as_notebook(template: str, text: str, assignment: AssignmentConfig) -> str:
    """From the template of a .py solution, under its handout."""
    cells = [_cell("markdown", text), *(_code(piece, piece) for piece in _pieces(template, assignment))]
    return _assembled(cells, assignment)


def stamped(path: Path, content: bytes, stamp: str) -> bytes:
    """With a line at the top of its first code cell."""
    notebook = read_notebook(path, content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = stamp + cell["source"]
            break
    return _written(notebook).encode()


def _pieces(template: str, assignment: AssignmentConfig) -> Iterator[str]:
    """A cell for each function, class or variable that is a task, and one for each run of other lines."""
    source = SourceText(template, assignment.id)
    starts = {1}
    for node in source.tree.body:
        lines = source.with_comments(node)
        if isinstance(node, Definition) or set(names_bound(node)) & set(assignment.definitions):
            starts |= {lines.start, lines.stop}
    bounds = sorted(starts | {len(source.lines) + 1})
    for start, stop in itertools.pairwise(bounds):
        yield "\n".join(source.lines[number] for number in range(start, stop)).strip("\n")


def _cell(kind: str, source: str, **notes: Any) -> Cell:
    """Made afresh, since outputs and metadata can hold answers."""
    blank: Cell = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": {}, **blank, **notes}


def _code(source: str, solution: str) -> Cell:
    return _cell("code", source, defines=set(names_bound(ast.parse(solution))))


def _prose(cell: Cell) -> Cell:
    lines = cell["source"].split("\n")
    gaps = find_gaps(lines)
    if not gaps:
        starts = [number for number, line in enumerate(lines, 1) if _SOLUTION_FOLLOWS.match(line)]
        if cell.get("metadata", {}).get("nbgrader", {}).get("solution"):
            starts.append(1)
        if starts:
            gaps = [Gap(starts[0], len(lines))]
    for gap in reversed(gaps):
        labels = list(filter(ANSWER.match, lines[gap.first - 1 : gap.last]))
        prompt = [f"*{YOUR_ANSWER}*"] if gap.has_prompt else []
        lines[gap.first - 1 : gap.last] = labels + prompt
    made = _cell(cell["cell_type"], "\n".join(lines), is_open=any(gap.has_prompt for gap in gaps))
    shown = {name: image for name, image in cell.get("attachments", {}).items() if name in made["source"]}
    return made | {"attachments": shown} if shown else made


def _assembled(cells: list[Cell], assignment: AssignmentConfig) -> str:
    cells = [cell for cell in cells if cell["source"].strip()]
    checks: dict[int, list[Cell]] = {}
    for task in assignment.tasks:
        if task.manual:
            _label_answer(cells, task)
        else:
            line = f'grader.check("{task.id}")'
            checks.setdefault(id(_home(cells, task) or cells[-1]), []).append(_cell("code", line))
    cells = [each for cell in cells for each in (cell, *checks.get(id(cell), []))]
    if checks:
        first_code = next(at for at, cell in enumerate(cells) if cell["cell_type"] == "code")
        cells.insert(first_code, _cell("code", fill("set_up.py", assignment=assignment).decode().strip()))
    for cell in cells:
        cell.pop("defines", None)
        cell.pop("is_open", None)
    return notebook_text(cells, assignment.id)


def notebook_text(cells: list[Cell], assignment: str) -> str:
    numbered = [{**cell, "id": f"{id_prefix(assignment)}{number}"} for number, cell in enumerate(cells, 1)]
    return _written({"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5})


def _written(notebook: dict[str, Any]) -> str:
    import nbformat  # slow to import, and most releases have no notebook

    return f"{nbformat.writes(nbformat.from_dict(notebook))}\n"  # type: ignore[no-untyped-call]


def _home(cells: list[Cell], task: TaskConfig) -> Cell | None:
    """The last cell that defines the task."""
    name = task.target.partition(".")[0]
    return next((cell for cell in reversed(cells) if name in cell.get("defines", ())), None)


def _label_answer(cells: list[Cell], task: TaskConfig) -> None:
    """The cell that names the task, or defines it; else the next text with a gap; else a new one."""
    named = [cell for cell in cells if task.id in ANSWER.findall(cell["source"])]
    free = [cell for cell in cells if cell.get("is_open") and not ANSWER.search(cell["source"])]
    cell = next(filter(None, [*named, _home(cells, task), *free]), None)
    if cell is None:
        cell = _cell("markdown", f"**{task.id}** (marked by staff)\n\n*{YOUR_ANSWER}*")
        cells.append(cell)
    if not named:
        label = f"# answer: {task.id}" if cell["cell_type"] == "code" else f"<!-- answer: {task.id} -->"
        cell["source"] = f"{label}\n{cell['source']}"
    cell["metadata"].setdefault("tags", []).append(f"answer:{task.id}")


def written_questions(solution: Path) -> list[str]:
    """An id for each text cell that has a gap: the one that it names, or else a numbered one."""
    cells = read_notebook(solution)["cells"] if solution.suffix == ".ipynb" else []
    texts = [cell["source"] for cell in _texts(solution, cells).values() if cell["is_open"]]
    ids = []
    for number, text in enumerate(texts, 1):
        named = ANSWER.search(text)
        ids.append(named[1] if named else f"written_{number}")
    return ids


def _texts(solution: Path, cells: list[Cell]) -> dict[int, Cell]:
    """The cells that are not code, by their number, without their answers."""
    texts: dict[int, Cell] = {}
    for number, cell in enumerate(cells, 1):
        try:
            if cell["cell_type"] != "code":
                texts[number] = _prose(cell)
        except MarkerError as error:
            raise UsageError(f"{solution}, cell {number}, line {error.line}: {error}") from None
    return texts
