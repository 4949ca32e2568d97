"""A solution that is a notebook, as cells and as Python source."""

import ast
import json
import re
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.loader.notebook_tools import without_kit_lines

CELL_HEADING = re.compile(r"^# %% cell \d+\n", re.MULTILINE)
_IPYTHON_LINE = re.compile(r"^([ \t]*)([%!].*)$", re.MULTILINE)
_OTTER = re.compile(r"^(?:# Initialize Otter|import otter|grader = otter\.Notebook\(.*\)) *$", re.MULTILINE)
_SKIPPED = "pass  # IPython: "


def read_notebook(path: Path, content: bytes | None = None) -> dict[str, Any]:
    """With each cell's source as one string."""
    try:
        notebook: dict[str, Any] = json.loads(content or path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path} is not a readable notebook. Save it again from Jupyter.") from None
    return notebook


def solution_source(path: Path) -> str:
    """The Python of a solution, be it a .py file or a notebook, whose code cells get numbered headings."""
    if path.suffix != ".ipynb":
        return path.read_text(encoding="utf-8-sig")
    cells = enumerate(read_notebook(path)["cells"], 1)
    return "".join(
        f"# %% cell {number}\n{_as_python(cell['source'], f'{path}, cell {number}')}\n"
        for number, cell in cells
        if cell["cell_type"] == "code"
    )


def _as_python(text: str, place: str) -> str:
    text = _OTTER.sub("", without_kit_lines(text))  # the student's notebook gets our own set-up and checks
    try:
        ast.parse(text)
    except SyntaxError:
        text = re.sub(r"(?m)^([ \t]*(?:[\w, ]+=\s*)?)%time +", r"\1", text)
        text = _IPYTHON_LINE.sub(rf"\1{_SKIPPED}\2", text)
        try:
            ast.parse(text)
        except SyntaxError as error:
            raise UsageError(f"{place}, line {error.lineno}: {error.msg}") from None
    return text


def code_cells(source: str) -> list[str]:
    """The reverse of `solution_source`: each code cell, with its IPython lines put back."""
    return [cell.replace(_SKIPPED, "").strip("\n") for cell in CELL_HEADING.split(source)[1:]]
