"""Finding the answer to a manual task in a student's notebook or module. Nothing is run or parsed as code."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

import msgspec

from grader.course.config import AssignmentConfig, TaskConfig
from grader.kit.answer_cells import ANSWER, answer_cells, id_prefix
from grader.source.notebook import NotebookCell, UnreadableNotebook, read_notebook
from grader.source.scan import decode, logical_lines

_LABEL = re.compile(r"<!-- *answer: *\w+ *-->")  # a student may go on writing on its line
_STRING = re.compile(r"""[^=]*=\s*[rRuU]?("{3}|'{3}|"|')(.*)\1\s*""", re.DOTALL)
_NEW_PART = re.compile(r"\s*(?:#{1,6} |grader\.check\(|<!-- END QUESTION|---)")


class ShownCell(NotebookCell):
    outputs: list[dict[str, Any]] = msgspec.field(default_factory=list)
    attachments: dict[str, dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        return _LABEL.sub("", self.source).strip("\n")

    @property
    def tasks(self) -> list[str]:
        """Those that it answers."""
        tags = self.metadata.get("tags")
        tagged = [str(tag) for tag in tags] if isinstance(tags, list) else []
        labels = [tag.removeprefix("answer:") for tag in tagged if tag.startswith("answer:")]
        return labels + ANSWER.findall(self.source)


def cells_of(notebook: bytes) -> list[ShownCell]:
    """With their output. Empty if it cannot be read."""
    try:
        return msgspec.convert(read_notebook("", notebook)["cells"], list[ShownCell])
    except (UnreadableNotebook, msgspec.ValidationError):
        return []


def written_answer(
    files: Mapping[str, bytes], assignment: AssignmentConfig, task: TaskConfig
) -> list[ShownCell]:
    labelled = _labelled(_notebook_with(files, assignment, task), assignment, task)
    if labelled:
        return labelled
    # A student may have moved it, so the assignment's other files are searched after its own.
    for name in dict.fromkeys([assignment.file_of(task), *assignment.task_files]):
        defined = _defined(decode(files.get(name, b"")), task)
        if defined:
            return defined
    return []


def question(files: Mapping[str, bytes], assignment: AssignmentConfig, task: TaskConfig) -> list[ShownCell]:
    """The text above the answer's cell."""
    cells = _notebook_with(files, assignment, task)
    at = next((at for at, cell in enumerate(cells) if task.id in cell.tasks), 0)
    return [cell for cell in cells[:at][-1:] if cell.cell_type == "markdown" and not cell.tasks]


def _notebook_with(
    files: Mapping[str, bytes], assignment: AssignmentConfig, task: TaskConfig
) -> list[ShownCell]:
    """One whose code was graded comes before any other."""
    names = [name for name in files if name.endswith(".ipynb")]
    names.sort(key=lambda name: f"{name.removesuffix('.ipynb')}.py" not in files)
    manual = [each.id for each in assignment.tasks if each.manual]
    for cells in (cells_of(files[name]) for name in names):
        for at, id in answer_cells(cells, manual).items():  # in a notebook from otter or nbgrader
            cells[at].metadata = {"tags": [f"answer:{id}"]}
        if any(task.id in cell.tasks for cell in cells):
            return cells
    return []


def _labelled(cells: list[ShownCell], assignment: AssignmentConfig, task: TaskConfig) -> list[ShownCell]:
    """With the cells that the student added below it."""
    released = re.compile(rf"{re.escape(id_prefix(assignment.id))}\d+")
    has_ids = any(released.fullmatch(str(cell.id)) for cell in cells)
    found, goes_on, tasks = [], False, {each.id for each in assignment.tasks}
    for cell in cells:
        if has_ids:
            is_added = not released.fullmatch(str(cell.id))
        else:
            is_added = cell.cell_type != "code" and not _NEW_PART.match(cell.text)
        goes_on = task.id in cell.tasks or (goes_on and is_added and tasks.isdisjoint(cell.tasks))
        if goes_on:
            found.append(cell)
    return found


def _defined(source: str, task: TaskConfig) -> list[ShownCell]:
    """Each statement that gives the task's variable, function or class. A string is read as Markdown."""
    name = re.escape(task.target.partition(".")[0])
    head = re.compile(rf"(?:def|class) +{name}\b|{name}\s*(?::[^=]{{1,200}})?\+?=(?!=)")
    lines = list(logical_lines(source))
    starts = [at for at, line in enumerate(lines) if not line.indent]
    cells = []
    for first, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        if head.match(lines[first].code):
            text = source[lines[first].start : lines[stop - 1].end]
            is_string = stop == first + 1 and re.fullmatch(r'[^=]*=\s*[rRuU]?""', lines[first].code)
            string = _STRING.fullmatch(text) if is_string else None
            if string:
                opening, _, rest = string[2].partition("\n")
                cells.append(ShownCell("markdown", f"{opening.strip()}\n{textwrap.dedent(rest)}".strip("\n")))
            else:
                cells.append(ShownCell("code", text))
    return cells
