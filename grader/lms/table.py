"""CSV files: read as people save them, and written so that no cell can become a formula."""

import codecs
import contextlib
import csv
import io
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

from grader.errors import UsageError
from grader.intake.names import letters
from grader.intake.tree import printable
from grader.report.text import number

MAX_BYTES = 20_000_000
_TITLE_ROWS = 20
_CELLS_REMEMBERED = 16_384  # enough for the names, ids and scores that come in every sheet of a large class
_WORD = re.compile(r"[^\W_]")
_WRAPPED = re.compile(r'^="(.*)"$')
# Where the separator is a semicolon or a tab, a spreadsheet starts a new cell after one.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[=+@-])')
_GUARD = re.compile(r"""(^|[;\t\n])'(?=[\s"]*[=+@-])""")  # what `table_file` puts before such a cell


@dataclass(frozen=True)
class CsvTable:
    path: Path
    header: list[str]
    rows: dict[int, tuple[str, ...]]  # by line number; each as long as the header

    def column(self, *titles: str) -> int | None:
        """The position of the first of these titles that the table has, however it is spelled."""
        present = [letters(title) for title in self.header]
        for title in map(letters, titles):
            if present.count(title) > 1:
                raise UsageError(f"{self.path} has two columns called {title!r}. Keep one of them.")
            if title in present:
                return present.index(title)
        return None

    def has(self, *titles: str) -> bool:
        return self.column(*titles) is not None

    def cell(self, line: int, column: int | None) -> str:
        """On one line, and without the wrapping that keeps a spreadsheet from reading it as a formula."""
        return "" if column is None else _tidied(self.rows[line][column])

    def cells(self, *titles: str) -> dict[int, str]:
        """Each `cell` of that column, by its line. They are all empty if there is no such column."""
        column = self.column(*titles)
        if column is None:
            return dict.fromkeys(self.rows, "")
        return {line: _tidied(row[column]) for line, row in self.rows.items()}

    @contextlib.contextmanager
    def blaming(self, line: int, outcome: str = "") -> Iterator[None]:
        """Report a fault in the cells that are read inside as one of that line."""
        try:
            yield
        except (ValueError, UsageError) as error:
            self.fail(line, f"{error} {outcome}".rstrip())

    def fail(self, line: int, problem: str) -> NoReturn:
        raise UsageError(f"{self.path}, line {line}: {problem}")


def _tidied(cell: str) -> str:
    text = " ".join(cell.split())
    if text.startswith('="'):
        text = _WRAPPED.sub(r"\1", text)
    text = printable(text)
    return cell if text == cell else text  # so that a large term holds one copy of each name and id


def read_table(path: Path, text: str, titles: Collection[str], expected: str) -> CsvTable:
    """The header is the early row, under any usual separator, with the most of these titles."""
    known = set(map(letters, titles))
    opening = text[:100_000].splitlines(keepends=True)[:_TITLE_ROWS]
    candidates = [
        (len(known.intersection(map(letters, line.split(separator)))), at, separator)
        for at, line in enumerate(opening)
        for separator in ",;\t|"
    ]
    found, skipped, separator = max(candidates, key=lambda candidate: candidate[0], default=(0, 0, ","))
    if not found:
        raise UsageError(f"{path} has no header row that we know. {expected}")
    body = io.StringIO(text[sum(map(len, opening[:skipped])) :], newline="")
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    table, line = CsvTable(path, [], {}), skipped + 1
    try:
        table.header.extend(title.strip() for title in next(reader))
        width, line = len(table.header), skipped + reader.line_num + 1
        for row in reader:
            if len(row) > width and "".join(row[width:]).strip():
                table.fail(line, f"more cells than the header has. Quote any text that holds {separator!r}.")
            if len(row) != width:
                row = (row + [""] * width)[:width]
            repeats_header = row[0].strip() == table.header[0] and list(map(str.strip, row)) == table.header
            if not repeats_header and _WORD.search("".join(row)):
                table.rows[line] = tuple(map(sys.intern, row))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        table.fail(line, f"{error}. Look for a quotation mark that is not closed.")
    return table


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        content = path.read_bytes()
        # Blackboard's gradebook comes as UTF-16.
        text = content.decode("utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
        if "\0" in text:
            raise UnicodeError
        return text
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None


def parse_number(text: str) -> float | None:
    """With a decimal point or comma. None for anything else, and for "1,000", which could be either."""
    text = text.replace("\u2212", "-").strip()
    text = re.sub(r"(?<=[+-]) +| (?=\d{3}\b)", "", text)  # after a sign or between thousands, but not "1 5"
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)", text) or re.fullmatch(r"[+-]?[1-9]\d*,\d{3}", text):
        return None
    return float(text.replace(",", "."))


class Verbatim(str):
    """A cell that staff wrote on the platform, and that must go back as it came."""


def table_file(rows: Iterable[Sequence[str | float | None]], *, for_excel: bool = False) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    # Without the byte-order mark Excel garbles every name that is not ASCII.
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8")


def unguarded(cell: str) -> str:
    """The text that `table_file` was given for a cell, after a spreadsheet may have saved it again."""
    return _GUARD.sub(r"\1", cell.replace("\r\n", "\n").replace("\r", "\n")).strip()


@lru_cache(maxsize=_CELLS_REMEMBERED, typed=True)
def _inert(cell: str | float | None) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else number(cell)
    is_one_safe_cell = cell[:1].isalnum() and cell.isprintable() and ";" not in cell  # as nearly all are
    if is_one_safe_cell or cell == "-" or isinstance(cell, Verbatim):
        return cell
    return _FORMULA.sub(r"\1'", cell)
