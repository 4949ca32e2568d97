"""A Jupyter notebook as Python source. Nothing in it is run or parsed."""

import json
import re
import textwrap
from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct

from grader.intake import limits
from grader.intake.inventory import listed
from grader.intake.limits import Refused, require_lines, require_size
from grader.result import Note
from grader.source.outline import outline
from grader.source.scan import as_text, logical_lines

# A line that only IPython can read, with the lines that backslashes join to it.
_COMMAND = re.compile(
    r"""(?: [%!?] | [\w, .]{1,80}=[ ]{0,8}[%!] | [\w.]{1,200}\?\??[ ]{0,80}(?=\n|\Z)
    | (?:pip3?|conda|cd|ls|cat|mkdir)[ ]{1,8}(?!(?:in|is|if|and|or|not)\b)(?:[\w~'"]|[-./]{1,2}[\w./])
    ) (?:\\\n|[^\n])*""",
    re.VERBOSE,
)
_FIRST_LINE = "# The code cells of a notebook."
_HEADING = re.compile(rb"# %% cell (\d{1,6})")
_TIMED_CODE = re.compile(r"((?:[\w, ]{1,80}= *)?)%time +(?=\S)")
_RUN_FILE = re.compile(r"%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *")
_CELL_MAGIC = re.compile(r"%%(\w+)(?: +([\w/]{1,100}\.py) *$)?", re.MULTILINE)
_MAGICS_AROUND_PYTHON = {"time", "timeit", "capture", "prun"}
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_STARTS_AS_CODE = re.compile(r"(?:def|class) +\w+ *[(:]|@\w|import \w|from [\w.]+ import ")
_DEFINES = re.compile(r"(?:def|class|import|from)\s|@|[\w, ]{1,80}=(?!=)")


class _Cell(Struct):
    cell_type: str = ""
    source: str | list[str] = ""
    input: str | list[str] = ""  # the source, in format 3
    metadata: dict[str, Any] = {}

    @property
    def text(self) -> str:
        return textwrap.dedent(as_text("".join(self.source or self.input).encode(errors="replace")))

    @property
    def is_test(self) -> bool:
        """Whether nbgrader's template put it there, to check the cells above."""
        marks = self.metadata.get("nbgrader")
        return isinstance(marks, dict) and bool(marks.get("grade")) and not marks.get("solution")


class _Cells(Struct):
    cells: list[_Cell] = []
    worksheets: "list[_Cells]" = []  # the cells, in format 3


def looks_like_notebook(start: bytes) -> bool:
    """By its first bytes, since some are saved or renamed as .py."""
    return bool(re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|metadata|nbformat\w*|worksheets)"\s*:', start))


def cell_headings(source: bytes) -> list[tuple[int, int]]:
    """Of a module that `Notebook` made: the line before each cell, and that cell's number."""
    lines = source.split(b"\n") if source.startswith(_FIRST_LINE.encode()) else []
    headings = enumerate(map(_HEADING.fullmatch, lines), 1)
    return [(line, int(heading[1])) for line, heading in headings if heading]


def without_outputs(content: bytes) -> bytes:
    """Of a notebook that `Notebook` has read."""
    notebook = json.loads(content)
    for cell in notebook.get("cells", []):
        if "outputs" in cell:
            cell["outputs"] = []
    return json.dumps(notebook).encode()


class Notebook:
    def __init__(self, name: str, content: bytes, wanted: Collection[str]) -> None:
        """`wanted` are the names that hold tasks."""
        self.written_files: dict[str, bytes] = {}  # by %%writefile
        self.notes: list[Note] = []
        self._skipped: list[str] = []
        self._future_imports: list[str] = []
        cells = _read_cells(name, content)
        code = {number: cell for number, cell in cells.items() if cell.cell_type == "code"}
        joined = "\n".join("".join(cell.source or cell.input) for cell in code.values())
        require_size(f"The code in {name}", len(joined), limits.SOURCE_BYTES)
        require_lines(f"The code in {name}", max(map(joined.count, "\r\n")))
        python = {number: self._python(number, cell) for number, cell in code.items()}
        others = {number: cell for number, cell in cells.items() if number not in code}
        python |= self._misplaced_code(others, "\n".join(python.values()), wanted)
        if self._skipped:
            self.notes.append(
                Note(f"Skipped notebook commands that are not Python: {listed(self._skipped)}.")
            )
        body = [f"# %% cell {number}\n{python[number]}\n" for number in sorted(python)]
        # Two lines come first so that no comment of a cell can be taken for a coding line.
        self.source = "\n".join([_FIRST_LINE, "", *self._future_imports, *body]).encode()

    def _python(self, number: int, cell: _Cell) -> str:
        text = cell.text
        if text.lstrip().startswith(">>>"):
            text = _PROMPT.sub("", text)
        magic = _CELL_MAGIC.match(text.lstrip())
        if magic and magic[1] in ("writefile", "file") and magic[2]:
            self.written_files[magic[2]] = text.lstrip().partition("\n")[2].encode()
        elif magic and magic[1] not in _MAGICS_AROUND_PYTHON:
            self._skipped.append(f"cell {number}")
            return _commented(text)
        parts, done, line_number, is_kept = [], 0, 1, True
        for line in logical_lines(text, _COMMAND):
            line_number += text.count("\n", done, line.start)
            written = text[line.start : line.end]
            indent = written[: len(written) - len(written.lstrip())]
            parts.append(text[done : line.start])
            if cell.is_test and not line.indent:
                is_kept = bool(_DEFINES.match(line.code))  # later cells may use what it defines
            if not is_kept:
                parts.append(_commented(written))
            elif line.code.startswith("from __future__ "):
                self._future_imports.append(line.code)
                parts.append(_commented(written))
            elif line.is_python and not (line.code.startswith("await ") and not line.indent):
                parts.append(written)
            elif timed := _TIMED_CODE.match(line.code):
                parts.append(indent + timed[1] + line.code[timed.end() :])
            elif run := _RUN_FILE.fullmatch(line.code):
                parts.append(f"{indent}from {run[1]} import *")
            else:
                parts.append(f"{indent}pass  {_commented(written.lstrip())}")
                self._skipped.append(f"cell {number} line {line_number}")
            done, line_number = line.end, line_number + written.count("\n")
        return "".join([*parts, text[done:]])

    def _misplaced_code(self, cells: dict[int, _Cell], code: str, wanted: Collection[str]) -> dict[int, str]:
        """The raw and Markdown cells that hold work which the code cells lack."""
        texts = {n: text for n, cell in cells.items() if re.search("def |class ", text := _short(cell))}
        if not texts or sum(map(len, texts.values())) > limits.SOURCE_BYTES:
            return {}
        present, called = outline(code), set(re.findall(r"\b(\w+)\(", code))
        defined, taken = present.defined, {}
        for number, text in texts.items():
            blocks = [block.partition("\n")[2] for block in text.split("```")[1::2]]
            found = outline(candidate := "\n".join(blocks) or text)
            if not _STARTS_AS_CODE.match(next((line.code for line in logical_lines(candidate)), "")):
                continue
            new = {
                name for name in found.written - defined if name in wanted or (name in called and not blocks)
            }
            # Between fences it may be the handout's own example, which must not stand in for a stub.
            finished = set() if blocks else found.written & present.stubs
            if names := sorted(new | {name for name in finished if name.partition(".")[0] in wanted}):
                taken[number] = self._python(number, _Cell(source=candidate))
                text = f"Cell {number} is not a code cell, but holds your `{names[0]}`, so it was run as one."
                self.notes.append(Note(text, needs_staff=bool(blocks)))
        return taken


def _read_cells(name: str, content: bytes) -> dict[int, _Cell]:
    # Counted in the raw bytes, as millions of empty lists would take gigabytes once read.
    if content.count(b"{") + content.count(b"[") + content.count(b",") // 4 > limits.NOTEBOOK_PARTS:
        raise Refused(f"{name} holds too much stored output. Clear its outputs, and save it again.")
    try:
        notebook = msgspec.convert(json.loads(content), _Cells)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise Refused(f"{name} is not a readable notebook. Save it again from Jupyter.") from None
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    if len(cells) > limits.NOTEBOOK_CELLS:
        raise Refused(f"{name} has more than {limits.NOTEBOOK_CELLS:,} cells. Hand in only your own work.")
    return dict(enumerate(cells, 1))


def _short(cell: _Cell) -> str:
    """A long text cell holds a pasted picture, not code."""
    return cell.text if len("".join(cell.source)) < 50_000 else ""


def _commented(text: str) -> str:
    return "\n".join(f"# {line}" for line in text.split("\n"))
