"""A solution's source, from which lines are cut to make the template."""

import ast
import io
import itertools
import re
import tokenize
from collections.abc import Collection, Iterable

from grader.errors import UsageError
from grader.source.definitions import functions_of
from grader.source.gaps import Gap, MarkerError, find_gaps
from grader.source.notebook import cell_number
from grader.source.statements import Definition, changed_by_step, first_line


def lines_of(node: ast.stmt) -> range:
    first = first_line(node)
    return range(first, (node.end_lineno or first) + 1)


def with_body(source: str, target: str, body: str) -> str:
    """With all after the docstring of this function or method replaced."""
    text = SourceText(source, target)
    function = functions_of(text.tree)[target]
    start = text.keep_only_head(function)
    for line in reversed(body.split("\n")):  # each goes before the others
        text.add_body(function, start, line)
    return text.text


class SourceText:
    """Lines keep their numbers, counted from 1, until `text` joins what is left."""

    def __init__(self, source: str, name: str) -> None:
        self.source = source.replace("\r\n", "\n")
        self.name = name
        self.lines = dict(enumerate(self.source.removesuffix("\n").split("\n"), 1))
        self.removed: set[int] = set()
        self.added: dict[int, list[str]] = {}  # before the line of that number
        self.headings: list[int] = []  # of a notebook's cells
        if cell_number(self.lines[1]):
            self.headings = [n for n, text in self.lines.items() if cell_number(text)]
        bounds = [0, *self.headings, len(self.lines) + 1]
        self.cells = [range(start + 1, end) for start, end in itertools.pairwise(bounds)]
        try:
            self.tree = ast.parse(self.source)
            found = (find_gaps([self.lines[n] for n in cell], after=cell.start - 1) for cell in self.cells)
            self.gaps = [self._widened(gap) for gaps in found for gap in gaps]
        except SyntaxError as error:
            raise UsageError(f"{self.place(error.lineno or 1)}: {error.msg}") from None
        except MarkerError as error:
            raise UsageError(f"{self.place(error.line)}: {error}") from None
        self.in_gaps = {number for gap in self.gaps for number in gap.lines}

    def _widened(self, gap: Gap) -> Gap:
        """A `# SOLUTION` at the end of a line takes the whole of its statement."""
        around = [n for n in ast.walk(self.tree) if isinstance(n, ast.stmt) and gap.first in lines_of(n)]
        if gap.first < gap.last or not around:
            return gap
        return Gap(lines_of(around[-1])[0], lines_of(around[-1])[-1], gap.has_prompt)

    def place(self, line: int) -> str:
        heading = max((number for number in self.headings if number < line), default=0)
        if heading:
            return f"{self.name}.ipynb, {self.lines[heading].removeprefix('# %% ')}, line {line - heading}"
        return f"{self.name}.py, line {line}"

    def indent(self, number: int) -> str:
        line = self.lines[number]
        return line[: len(line) - len(line.lstrip())]

    def add(self, number: int, text: str, *, like: int | None = None) -> None:
        """Indented as the line `like` is, or else as the one that it goes before."""
        self.added.setdefault(number, []).append(self.indent(like or number) + text)

    def is_code(self, number: int) -> bool:
        return self.lines[number].strip()[:1] not in ("", "#")

    def with_comments(self, node: ast.stmt) -> range:
        """Its lines, with the comments and empty lines above it and the deeper comments below it."""
        first, last = lines_of(node)[0], lines_of(node)[-1]
        depth = len(self.indent(first))
        while first > 1 and not self.is_code(first - 1) and first - 1 not in self.headings:
            first -= 1
        for number in range(last + 1, len(self.lines) + 1):
            if self.is_code(number):
                break
            if self.lines[number].strip() and len(self.indent(number)) > depth:
                last = number
        return range(first, last + 1)

    def keep_only_head(self, node: Definition) -> int:
        """Cut all but the signature and docstring. Returns the number of the line after those."""
        body = node.body[0]
        start = lines_of(body)[0]
        before = self.lines[start].encode()[: body.col_offset].decode()
        if before.strip() and start == body.lineno:  # def f(x): return x
            self.lines[start], end = before.rstrip(), start
        elif ast.get_docstring(node) is not None:
            end = lines_of(body)[-1]
        else:
            end = max(number for number in range(node.lineno, start) if self.is_code(number))
        self.removed -= set(range(lines_of(node)[0], end + 1))
        self.removed |= set(range(end + 1, self.with_comments(node).stop))
        return end + 1

    def add_body(self, node: Definition, number: int, text: str) -> None:
        inner = self.indent(lines_of(node.body[0])[0])
        if len(inner) <= len(self.indent(node.lineno)):
            inner = self.indent(node.lineno) + "    "
        self.added.setdefault(number, []).insert(0, inner + text)

    def names_in(self, nodes: Iterable[ast.AST], *, kept_only: bool = False) -> set[str]:
        """The names that they read; an attribute `x` is listed as `.x`."""
        names = set()
        for node in itertools.chain.from_iterable(map(ast.walk, nodes)):
            if not (isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)):
                continue
            if not (kept_only and node.lineno in self.removed):
                names.add(node.id if isinstance(node, ast.Name) else f".{node.attr}")
        return names

    def changes_in_gaps(self, methods: Collection[str]) -> dict[str, list[ast.stmt]]:
        """By variable, the top-level statements whose marked lines change it, as a loop fills a given table.

        A call of one of `methods` changes its object.
        """
        changes: dict[str, list[ast.stmt]] = {}
        for top in self.tree.body:
            if isinstance(top, Definition):
                continue
            names = set()
            for node in ast.walk(top):
                if isinstance(node, ast.stmt) and node.lineno in self.in_gaps:
                    names.update(changed_by_step(node, methods, is_top=node is top))
            for name in names:
                changes.setdefault(name, []).append(top)
        return changes

    def drop_comments(self) -> None:
        for token in tokenize.generate_tokens(io.StringIO(self.source).readline):
            if token.type == tokenize.COMMENT:
                number, column = token.start
                self.lines[number] = self.lines[number][:column].rstrip()
                if not self.lines[number]:
                    self.removed.add(number)

    @property
    def text(self) -> str:
        kept = []
        for number in range(1, len(self.lines) + 2):
            kept += self.added.get(number, [])
            if number in self.lines and number not in self.removed:
                kept.append(self.lines[number])
        return "\n".join(kept).strip("\n") + "\n"


def without_layout(code: str) -> str:
    """Without the spaces, brackets, commas and quotes that a formatter may change."""
    return re.sub(r"[\s(),'\"]", "", code)
