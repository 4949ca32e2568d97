"""The one reader of notebooks, be they a solution's or a student's. Nothing in a cell is run or parsed."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec import Struct

from grader.errors import UsageError
from grader.source.scan import Line, logical_lines

MAX_PARTS = 1_000_000  # lists and objects in its JSON: millions of empty ones take gigabytes once read
CELL_HEADING = re.compile(r"^# %% cell \d+\n", re.MULTILINE)

# A line that only IPython can read, with the lines that backslashes join to it.
_COMMAND = re.compile(
    r"""(?: [%!?] | [\w, .]{1,80}=[ ]{0,8}[%!] | [\w.]{1,200}\?\??[ ]{0,80}(?=\n|\Z)
    | (?:pip3?|conda|cd|ls|cat|mkdir)[ ]{1,8}(?!(?:in|is|if|and|or|not)\b)(?:[\w~'"]|[-./]{1,2}[\w./])
    ) (?:\\\n|[^\n])*""",
    re.VERBOSE,
)
_TIMED_CODE = re.compile(r"((?:[\w, ]{1,80}= *)?)%time +(?=\S)")
_RUN_FILE = re.compile(r"%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *")
_CELL_MAGIC = re.compile(r"%%(\w+)(?: +([\w/]{1,100}\.py) *$)?", re.MULTILINE)
_MAGICS_AROUND_PYTHON = {"time", "timeit", "capture", "prun"}
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
# Such a line is kept in a comment, after any Python that takes its place, so that a template gets it back.
_MARK = "# IPython: "
_MARKED = re.compile(rf"^([ \t]*).*?{_MARK}", re.MULTILINE)

_OTTER = re.compile(r"^(?:# Initialize Otter|import otter|grader = otter\.Notebook\(.*\)) *$", re.MULTILINE)
# A kit's set-up block and its calls. They also survive in a .py that was exported from the notebook.
_KIT_LINES = re.compile(
    r"^# Set-up for the checks\..*\n(?:(?!# %% cell ).*\n){0,80}?grader = .*"
    r"|^grader\.(?:check|check_all|export)\(.*\)[ \t]*(?:#.*)?$",
    re.MULTILINE,
)


class UnreadableNotebook(UsageError):
    pass


class NotebookCell(Struct):
    cell_type: str = ""
    source: str = ""
    metadata: dict[str, Any] = {}
    id: Any = None


class PythonCell(Struct):
    """A code cell as plain Python. Every line keeps its number."""

    text: str
    skipped_lines: list[int] = []  # commands that are left out
    is_skipped: bool = False  # the whole cell, as for `%%bash`
    written_file: tuple[str, str] | None = None  # the name and text that `%%writefile` saves


def read_notebook(path: Path | str, content: bytes | None = None) -> dict[str, Any]:
    """In format 4, with each cell's source as one string. Given the content, `path` only names it."""
    import nbformat  # slow to import, and most runs have no notebook

    content = Path(path).read_bytes() if content is None else content
    if content.count(b"{") + content.count(b"[") + content.count(b",") // 4 > MAX_PARTS:
        raise UnreadableNotebook(
            f"{path} holds too much stored output. Clear its outputs, and save it again."
        )
    library: Any = nbformat
    try:
        # It is not validated: Jupyter too opens a notebook that lacks some key or has one too many.
        notebook = library.from_dict({"metadata": {}} | json.loads(content))
        if "worksheets" in notebook:
            notebook = library.convert(library.v3.to_notebook_json(notebook), 4)
        for cell in notebook.setdefault("cells", []):
            text = "".join(cell.get("source", "")).encode(errors="replace").decode("utf-8-sig")
            cell["source"] = text.replace("\r\n", "\n").replace("\r", "\n")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, library.ValidationError):
        raise _unreadable(path) from None
    return cast(dict[str, Any], notebook)


def read_cells(name: Path | str, content: bytes | None = None) -> list[NotebookCell]:
    try:
        return msgspec.convert(read_notebook(name, content)["cells"], list[NotebookCell])
    except msgspec.ValidationError:
        raise _unreadable(name) from None


def _unreadable(name: Path | str) -> UnreadableNotebook:
    return UnreadableNotebook(f"{name} is not a readable notebook. Save it again from Jupyter.")


def as_python(source: str) -> PythonCell:
    text = textwrap.dedent(source)
    if text.lstrip().startswith(">>>"):
        text = _PROMPT.sub("", text)
    cell = PythonCell("")
    magic = _CELL_MAGIC.match(text.lstrip())
    if magic and magic[1] in ("writefile", "file") and magic[2]:
        cell.written_file = magic[2], text.lstrip().partition("\n")[2]
    elif magic and magic[1] not in _MAGICS_AROUND_PYTHON:
        return PythonCell(_marked(text), is_skipped=True)
    pieces, done, number = [], 0, 1
    for line in logical_lines(text, _COMMAND):
        number += text.count("\n", done, line.start)
        written = text[line.start : line.end]
        python, is_skipped = _python_of(line, written)
        pieces += [text[done : line.start], python]
        if is_skipped:
            cell.skipped_lines.append(number)
        done = line.end
        number += written.count("\n")
    cell.text = "".join([*pieces, text[done:]])
    return cell


def _python_of(line: Line, written: str) -> tuple[str, bool]:
    """What stands for this line in a module, and whether that leaves out something that the line did."""
    if line.code.startswith("from __future__ "):  # a module may have it only at its top
        return _marked(written), False
    is_awaited = line.code.startswith("await ") and not line.indent
    if line.is_python and not is_awaited:
        return written, False
    indent = written[: len(written) - len(written.lstrip())]
    timed, run = _TIMED_CODE.match(line.code), _RUN_FILE.fullmatch(line.code)
    if timed:
        return indent + timed[1] + line.code[timed.end() :], False
    if run:
        return f"{indent}from {run[1]} import *  {_marked(line.code)}", False
    return f"{indent}pass  {_marked(written.lstrip())}", True


def _marked(text: str) -> str:
    return "\n".join(_MARK + line for line in text.split("\n"))


def with_headings(cells: dict[int, str]) -> str:
    """One module, from the Python of each cell by the cell's number."""
    return "".join(f"# %% cell {number}\n{cells[number]}\n" for number in sorted(cells))


def cell_number(line: str) -> int | None:
    """If this line is one of those headings."""
    heading = re.fullmatch(r"# %% cell (\d{1,6})", line)
    return int(heading[1]) if heading else None


def code_cells(source: str) -> list[str]:
    """The reverse of `with_headings` and `as_python`."""
    return [_MARKED.sub(r"\1", cell).strip("\n") for cell in CELL_HEADING.split(source)[1:]]


def without_kit_lines(source: str) -> str:
    """Every other line keeps its number."""
    if "grader" not in source:
        return source
    return _KIT_LINES.sub(lambda match: "\n" * match[0].count("\n"), source)


def solution_source(path: Path) -> str:
    """The Python of a solution, be it a .py file or a notebook, whose code cells get numbered headings."""
    if path.suffix != ".ipynb":
        return path.read_text(encoding="utf-8-sig")
    cells = {}
    for number, cell in enumerate(read_cells(path), 1):
        if cell.cell_type == "code":
            # The student's notebook gets our own set-up and checks.
            cells[number] = as_python(_OTTER.sub("", without_kit_lines(cell.source))).text
    return with_headings(cells)
