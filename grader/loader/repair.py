"""Containing a syntax error to the function or statement that holds it. Every line keeps its number."""

import ast
import itertools
import re
import sys
from collections.abc import Iterator

from grader.loader.syntax import Version, looks_newer, parse
from grader.result import Note

_DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+([^\W\d]\w*)")
_METHOD = re.compile(r"\s*def\s+\w+\s*\(\s*self\b")
_IMPORT = re.compile(r"\s*(import|from)\s")
_CONTINUES = re.compile(r"\s*((else|elif|except|finally)\b|[)\]}])")
_CONFLICT = re.compile(r"<{7} |={7}$|>{7} ")
_UNFINISHED = re.compile(r"never closed|unterminated|unexpected EOF")
# A statement can have this many lines at the margin, in a string or between brackets.
_MAX_MARGIN_LINES = 300

Problem = tuple[int, str]  # a line and what is wrong there


def repair(source: str, file: str, graded_on: Version | None = None) -> tuple[str, list[Note]]:
    """Source in which a broken function raises its error when called, and other broken lines are gone."""
    work = _Repair(source.split("\n"), file, graded_on)
    work.unindent()
    work.block(0, len(work.lines), "")
    return "\n".join(work.lines), work.notes


class _Repair:
    def __init__(self, lines: list[str], file: str, graded_on: Version | None) -> None:
        self.lines, self.file, self.graded_on = lines, file, graded_on
        self.notes: list[Note] = []

    def code(self, start: int, end: int) -> Iterator[int]:
        """The lines that are neither empty nor comments."""
        return (at for at in range(start, end) if self.lines[at].lstrip()[:1] not in ("", "#"))

    def unindent(self) -> None:
        """A file that was pasted with a margin on every line has one reading."""
        code = list(self.code(0, len(self.lines)))
        margin = _indent(self.lines[code[0]]) if code else ""
        if margin and all(self.lines[at].startswith(margin) for at in code):
            self.lines = [line.removeprefix(margin) for line in self.lines]
            text = "Every line is indented, which Python rejects. The file was read without that margin."
            self.notes.append(Note(text, self.file, code[0] + 1))

    def block(self, start: int, end: int, margin: str) -> None:
        start = next(self.code(start, end), end)
        while start < end:
            head = next((at for at in self.code(start, end) if not _is_decorator(self.lines[at])), start)
            ends = itertools.islice(self.possible_ends(head, end, margin), _MAX_MARGIN_LINES)
            nearest = next(ends, end)
            stop = self.sound_end(start, itertools.chain([nearest], ends, [end]), margin)
            if stop is None and not self.expand_tabs(start, nearest, margin):
                self.statement(start, head, nearest, margin)
            start = next(self.code(stop or nearest, end), end)

    def sound_end(self, start: int, ends: Iterator[int], margin: str) -> int | None:
        for end in ends:
            problem = self.error(self.lines[start:end], start, margin)
            if not problem:
                return end
            is_at_definition = end < len(self.lines) and _DEFINITION.match(self.lines[end])
            if not _UNFINISHED.search(problem[1]) or (is_at_definition and "never closed" in problem[1]):
                break  # more lines would not mend it
        return None

    def possible_ends(self, head: int, end: int, margin: str) -> Iterator[int]:
        """The lines at which the next statement could start."""
        lines, edge = self.lines, _depth(margin)
        definition = _DEFINITION.match(lines[head])
        unmarked = (at for at in self.code(head + 1, end) if not _CONFLICT.match(lines[at]))
        last_of_body = next(unmarked, head)
        body = _depth(lines[last_of_body])
        has_body = bool(definition) and body > edge
        if has_body:
            last_of_body = max(
                [last_of_body, *itertools.takewhile(lambda at: _depth(lines[at]) >= body, unmarked)]
            )
        previous = head
        if definition and definition[1] == "class" and not margin:  # it reaches to its last method at least
            reach = itertools.takewhile(lambda at: not lines[at].startswith("class "), range(head + 1, end))
            previous = max(
                (at for at in reach if _METHOD.match(lines[at]) and _depth(lines[at])), default=head
            )
        for at in self.code(previous + 1, end):
            line, is_decorated, previous = lines[at], _is_decorator(lines[previous]), at
            # The marks of a merge conflict do not end a body that goes on.
            if _CONTINUES.match(line) or is_decorated or (has_body and at < last_of_body):
                continue
            if _DEFINITION.match(line) or _IMPORT.match(line):
                if _depth(line) < body or _depth(line) <= edge:
                    yield at
            elif _depth(line) <= edge:
                # A statement that slipped to the margin, with the body going on after it, is of that body.
                following = next(self.code(at + 1, end), at)
                if not (has_body and _depth(lines[following]) >= body and self.is_whole(line)):
                    yield at

    def expand_tabs(self, start: int, end: int, margin: str) -> bool:
        """Turn tabs among spaces into spaces, if all usual widths that give valid code give the same."""
        lines = self.lines[start:end]
        indents = [_indent(line) for line in lines if line.strip()]
        if "\t" in margin or not all(blank in "".join(indents) for blank in " \t"):
            return False
        step = 2 if "  " in indents else 4
        readings = {}
        for width in (8, step):
            spaced = [_indent(line).expandtabs(width) + line.lstrip() for line in lines]
            if not self.error(spaced, start, margin):
                tree = ast.parse("\n".join(["if 1:", *spaced] if margin else spaced))
                readings[ast.dump(tree).replace(" ", "")] = spaced  # docstrings differ in their spaces
        if len(readings) != 1:
            return False
        (self.lines[start:end],) = readings.values()
        line = next(at for at, text in enumerate(lines, start + 1) if "\t" in _indent(text))
        text = "Tabs are mixed with spaces here, which Python rejects. They were read as spaces."
        self.notes.append(Note(text, self.file, line))
        return True

    def statement(self, start: int, head: int, end: int, margin: str) -> None:
        lines = self.lines
        definition = _DEFINITION.match(lines[head])
        body = [_indent(lines[at]) for at in self.code(head + 1, end)]
        is_class = definition and definition[1] == "class" and body and not margin
        if is_class and not self.error([*lines[start : head + 1], f"{body[0]}pass"], start, margin):
            self.block(head + 1, end, body[0])
            return
        problem = self.error(lines[start:end], start, margin)
        assert problem
        line, message = problem
        self.note(line, message, has_tabs=all(blank in "".join(body) for blank in " \t"))
        straightened = [text.lstrip() for text in lines[start:end]]
        if not definition and not margin and not self.error(straightened, start, margin):
            lines[start:end] = straightened  # an import or a constant, which every function may need
            return
        variable = None if margin else re.match(r"([^\W\d]\w*)\s*=(?!=)", lines[head])
        lines[start:end] = [""] * (end - start)
        failure = f"raise SyntaxError({message!r})"
        if definition and definition[1] == "def":
            replacement = f"def {definition[2]}(*args, **kwargs): {failure}"
        elif definition:
            replacement = f"class {definition[2]}: {failure}"
        else:
            replacement = f"{variable[1]} = __unavailable__(SyntaxError({message!r}))" if variable else "pass"
        is_valid = not self.error([margin + replacement], start, margin)  # not if the name is a keyword
        lines[line - 1] = margin + (replacement if is_valid else "pass")

    def note(self, line: int, message: str, *, has_tabs: bool) -> None:
        doubt = ""
        if self.graded_on is None and looks_newer(self.lines[line - 1], message):
            version = f"{sys.version_info.major}.{sys.version_info.minor}"
            doubt = f" This looks like the syntax of a Python newer than {version}, which is used here."
        elif has_tabs and "indent" in message:
            doubt = " Tabs are mixed with spaces, and it is not clear which block this line belongs to."
        text = f"Syntax error: {message}.{doubt} The rest of the file was graded."
        self.notes.append(Note(text, self.file, line, needs_staff=bool(doubt)))

    def error(self, lines: list[str], start: int, margin: str) -> Problem | None:
        """What is wrong with these lines, which follow line number `start`."""
        # The lines around a class's statement show whether it stays within the class.
        before, after = (["class _:", f"{margin}pass"], [f"{margin}pass"]) if margin else ([], [])
        if _depth(lines[0]) < _depth(margin):
            return start + 1, "this line is not indented like the rest of its class"
        try:
            tree = parse("\n".join([*before, *lines, *after, ""]), "", self.graded_on)
            compile(tree, "", "exec", dont_inherit=True)
        except SyntaxError as error:
            shift = start - len(before)
            message = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + shift), error.msg)
            return min(max((error.lineno or 1) + shift, start + 1), start + len(lines)), message
        except (ValueError, RecursionError, MemoryError) as error:
            return start + 1, str(error) or "too deeply nested"
        return None

    def is_whole(self, line: str) -> bool:
        return not self.error(["def _():", f" for _ in _: {line.strip()}"], 0, "")


def _is_decorator(line: str) -> bool:
    return line.lstrip().startswith("@")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _depth(line: str) -> int:
    return len(_indent(line).expandtabs())
