"""A student's notebook as a module: with work from the wrong kind of cell, and without a grader's tests."""

import json
import re
import textwrap
from collections.abc import Collection

from grader.intake import limits
from grader.intake.inventory import listed
from grader.intake.limits import Refused, require_lines, require_size
from grader.result import Note
from grader.source.notebook import (
    NotebookCell,
    UnreadableNotebook,
    as_python,
    cell_number,
    read_cells,
    read_notebook,
    with_headings,
)
from grader.source.outline import outline
from grader.source.scan import Line, logical_lines

_FIRST_LINE = "# The code cells of a notebook."
_STARTS_AS_CODE = re.compile(r"(?:def|class) +\w+ *[(:]|@\w|import \w|from [\w.]+ import ")
_IMPORT = re.compile(r"(?:import|from)\s")
_BINDING = re.compile(r"(?:def|class)\s+(\w+)|([\w, ]{1,80})=(?!=)")
_LONGEST_TEXT_WITH_CODE = 50_000  # a longer text cell holds a pasted picture


def looks_like_notebook(start: bytes) -> bool:
    """By its first bytes, since some are saved or renamed as .py."""
    return bool(re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|metadata|nbformat\w*|worksheets)"\s*:', start))


def cell_headings(source: bytes) -> list[tuple[int, int]]:
    """Of a module that `Notebook` made: the line before each cell, and that cell's number."""
    if not source.startswith(_FIRST_LINE.encode()):
        return []
    numbers = map(cell_number, source.decode(errors="replace").split("\n"))
    return [(line, number) for line, number in enumerate(numbers, 1) if number]


def without_outputs(content: bytes) -> bytes:
    """Of a notebook that `Notebook` has read."""
    notebook = read_notebook("", content)
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = []
    return json.dumps(notebook).encode()


class Notebook:
    def __init__(self, name: str, content: bytes, wanted: Collection[str]) -> None:
        """`wanted` are the names that hold tasks."""
        self.written_files: dict[str, bytes] = {}  # by %%writefile
        self.notes: list[Note] = []
        self._skipped: list[str] = []
        cells = _numbered_cells(name, content)
        code = {number: cell for number, cell in cells.items() if cell.cell_type == "code"}
        joined = "\n".join(cell.source for cell in code.values())
        require_size(f"The code in {name}", len(joined), limits.SOURCE_BYTES)
        require_lines(f"The code in {name}", joined.count("\n"))
        python = {number: self._python(number, cell.source) for number, cell in code.items()}
        python = _without_tests(python, {number for number, cell in code.items() if _is_test(cell)})
        others = {number: cell.source for number, cell in cells.items() if number not in code}
        python |= self._misplaced_code(others, "\n".join(python.values()), wanted)
        if self._skipped:
            self.notes.append(
                Note(f"Skipped notebook commands that are not Python: {listed(self._skipped)}.")
            )
        # Two lines come first so that no comment of a cell can be taken for a coding line.
        self.source = f"{_FIRST_LINE}\n\n{with_headings(python)}".encode()

    def _python(self, number: int, source: str) -> str:
        cell = as_python(source)
        if cell.written_file:
            name, text = cell.written_file
            self.written_files[name] = text.encode()
        if cell.is_skipped:
            self._skipped.append(f"cell {number}")
        self._skipped += [f"cell {number} line {line}" for line in cell.skipped_lines]
        return cell.text

    def _misplaced_code(self, texts: dict[int, str], code: str, wanted: Collection[str]) -> dict[int, str]:
        """The raw and Markdown cells that hold work which the code cells lack."""
        texts = {
            number: textwrap.dedent(text)
            for number, text in texts.items()
            if len(text) < _LONGEST_TEXT_WITH_CODE and re.search("def |class ", text)
        }
        if not texts or sum(map(len, texts.values())) > limits.SOURCE_BYTES:
            return {}
        present, called = outline(code), set(re.findall(r"\b(\w+)\(", code))
        defined, taken = present.defined, {}
        for number, text in texts.items():
            blocks = [block.partition("\n")[2] for block in text.split("```")[1::2]]
            candidate = "\n".join(blocks) or text
            if not _STARTS_AS_CODE.match(next((line.code for line in logical_lines(candidate)), "")):
                continue
            written = outline(candidate).written
            names = {name for name in written - defined if name in wanted}
            # Between fences it may be the handout's own example, which must not stand in for a stub.
            if not blocks:
                names |= (written - defined) & called
                names |= {name for name in written & present.stubs if name.partition(".")[0] in wanted}
            if names:
                taken[number] = self._python(number, candidate)
                text = (
                    f"Cell {number} is not a code cell, but holds your `{min(names)}`, so it was run as one."
                )
                self.notes.append(Note(text, needs_staff=bool(blocks)))
        return taken


def _numbered_cells(name: str, content: bytes) -> dict[int, NotebookCell]:
    try:
        cells = read_cells(name, content)
    except UnreadableNotebook as error:
        raise Refused(str(error)) from None
    if len(cells) > limits.NOTEBOOK_CELLS:
        raise Refused(f"{name} has more than {limits.NOTEBOOK_CELLS:,} cells. Hand in only your own work.")
    return dict(enumerate(cells, 1))


def _is_test(cell: NotebookCell) -> bool:
    """Whether nbgrader's template put it there, to check the cells above."""
    marks = cell.metadata.get("nbgrader")
    return isinstance(marks, dict) and bool(marks.get("grade")) and not marks.get("solution")


def _without_tests(cells: dict[int, str], tests: set[int]) -> dict[int, str]:
    """A test cell keeps its imports, and what it is the first to define if a later cell of work uses it."""
    if not tests:
        return cells
    last_mention = {}
    for number, text in cells.items():
        if number not in tests:
            last_mention.update(dict.fromkeys(re.findall(r"\w+", text), number))
    defined: set[str] = set()
    kept = dict(cells)
    for number, text in cells.items():
        if number not in tests:
            defined |= outline(text).defined
            continue
        pieces, done = [], 0
        for heading, start, end in _statements(text):
            binding = _BINDING.match(heading)
            names = set(re.findall(r"\w+", binding[1] or binding[2])) if binding else set()
            is_used = any(last_mention.get(name, 0) > number for name in names) and not names & defined
            if not (is_used or _IMPORT.match(heading)):
                pieces += [text[done:start], "# " + text[start:end].replace("\n", "\n# ")]
                done = end
        kept[number] = "".join([*pieces, text[done:]])
    return kept


def _statements(text: str) -> list[tuple[str, int, int]]:
    """For each at the top level, its first line below any decorators, and where it starts and ends."""
    groups: list[list[Line]] = []
    for line in logical_lines(text):
        if groups and (line.indent or groups[-1][-1].code.startswith("@")):
            groups[-1].append(line)
        else:
            groups.append([line])
    headings = [next((line.code for line in group if line.code[0] != "@"), "") for group in groups]
    return [(heading, group[0].start, group[-1].end) for heading, group in zip(headings, groups, strict=True)]
