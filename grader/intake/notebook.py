"""A Jupyter notebook as Python source. Nothing in it is run."""

import json
import re
import textwrap
import warnings

import msgspec
from msgspec import Struct

from grader.intake.limits import SOURCE_BYTES, Refused, require_size

_WRAPPING_CELL_MAGICS = {"time", "timeit", "capture", "prun", "writefile", "file"}
_WRAPPED_CODE = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%time\s+(\S.*)")
_IPYTHON_ONLY = re.compile(
    r"\s*(?:[%!?]|[\w, .]+=\s*[%!]|[\w.]+\?\??\s*$|(?:pip3?|conda|cd|ls|cat|mkdir|await)\s+[^\s=(]).*"
)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_RECOMPILED_CHARACTERS = 5 * SOURCE_BYTES


class _Cell(Struct):
    cell_type: str = ""
    source: str | list[str] = ""
    input: str | list[str] = ""  # the source, in format 3


class _Notebook(Struct):
    cells: list[_Cell] = []
    worksheets: "list[_Notebook]" = []  # the cells, in format 3


def notebook_source(name: str, content: bytes) -> tuple[bytes, list[str]]:
    """The code cells under comments that number them, and the places that were skipped as not Python."""
    try:
        notebook = msgspec.convert(json.loads(content), _Notebook)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise Refused(f"{name} is not a readable notebook. Save it again from Jupyter.") from None
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    code = {at: "".join(c.source or c.input) for at, c in enumerate(cells, 1) if c.cell_type == "code"}
    require_size(f"The code in {name}", sum(len(text) + 20 for text in code.values()), SOURCE_BYTES)
    converter = _Converter()
    body = [line for number, text in code.items() for line in converter.cell(number, text)]
    # Two lines come first so that no comment of a cell can be taken for a coding line.
    lines = ["# The code cells of a notebook.", "", *converter.future_imports, *body]
    return "\n".join(lines).encode(errors="replace"), converter.skipped


class _Converter:
    def __init__(self) -> None:
        self.skipped: list[str] = []
        self.future_imports: list[str] = []
        self._effort_left = _RECOMPILED_CHARACTERS

    def cell(self, number: int, text: str) -> list[str]:
        text = re.sub(r"\r\n?", "\n", text)
        if text.lstrip().startswith(">>>"):
            text = _PROMPT.sub("", textwrap.dedent(text))
        magic = re.match(r"\s*%%(\w+)", text)
        if magic and magic[1] not in _WRAPPING_CELL_MAGICS:
            self.skipped.append(f"cell {number}")
            lines = [f"# {line}" for line in text.split("\n")]
        else:
            lines = self._python_lines(number, text)
        return [f"# %% cell {number}", *lines, ""]

    def _python_lines(self, number: int, text: str) -> list[str]:
        """Change only lines that Python rejects: "%" and "!=" may also begin a line of plain Python."""
        lines = (textwrap.dedent(text) if self._faulty_line(text) is not None else text).split("\n")
        skipped = []
        while (at := self._faulty_line("\n".join(lines))) is not None and 0 <= at < len(lines):
            line = lines[at]
            if wrapped := _WRAPPED_CODE.fullmatch(line[:1000]):
                lines[at] = wrapped[1] + line[wrapped.start(2) :]
            elif _IPYTHON_ONLY.fullmatch(line[:200]):
                indent = line[: len(line) - len(line.lstrip())]
                lines[at] = f"{indent}pass  # {line.strip()}"
                skipped.append(at + 1)
            else:
                break
        self.skipped += [f"cell {number} line {line}" for line in sorted(skipped)]
        for at, line in enumerate(lines):
            if re.fullmatch(r"from __future__ import [\w, ]+(#.*)?", line):
                self.future_imports.append(line)
                lines[at] = f"# moved to the top: {line}"
        return lines

    def _faulty_line(self, text: str) -> int | None:
        self._effort_left -= len(text)
        if self._effort_left < 0:
            raise Refused("A notebook has too many lines that are not Python. Hand in a .py file.")
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(text, "<cell>", "exec", dont_inherit=True)
        except SyntaxError as error:
            return (error.lineno or 0) - 1
        except (ValueError, RecursionError, MemoryError, OverflowError):
            return -1
        return None
