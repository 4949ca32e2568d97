"""Containing a syntax error to the function or statement that holds it. Every line keeps its number."""

import itertools
import re
from collections.abc import Iterator

_DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+([^\W\d]\w*)")
_CONTINUES = re.compile(r"\s*(else|elif|except|finally)\b")
# A statement can have this many lines at the margin, in a string or between brackets.
_MAX_MARGIN_LINES = 300

Problem = tuple[int, str]  # a line and what is wrong there


def repair(source: str) -> tuple[str, list[Problem]]:
    """Source in which a broken function raises its error when called, and other broken lines are gone."""
    lines = source.split("\n")
    problems = list(_repair_block(lines, 0, len(lines), ""))
    return "\n".join(lines), problems


def _repair_block(lines: list[str], start: int, end: int, margin: str) -> Iterator[Problem]:
    while start < end:
        ends = list(_possible_ends(lines, start, end, margin))
        sound_end = next((stop for stop in ends if not _error(lines, start, stop, margin)), None)
        if sound_end is None:
            yield from _repair_statement(lines, start, ends[0], margin)
        start = sound_end or ends[0]


def _possible_ends(lines: list[str], start: int, end: int, margin: str) -> Iterator[int]:
    code = [at for at in range(start, end) if _is_code(lines[at])]
    body = max((len(_indent(lines[at])) for at in code[1:2]), default=0)
    found = 0
    for previous, at in itertools.pairwise(code):
        depth = len(_indent(lines[at]))
        starts_statement = depth <= len(margin) or (depth < body and _DEFINITION.match(lines[at]))
        is_attached = _CONTINUES.match(lines[at]) or lines[previous].lstrip().startswith("@")
        if starts_statement and not is_attached and lines[at].lstrip()[0] not in ")]}":
            yield at
            if (found := found + 1) == _MAX_MARGIN_LINES:
                return
    yield end


def _repair_statement(lines: list[str], start: int, end: int, margin: str) -> Iterator[Problem]:
    problem = _error(lines, start, end, margin)
    assert problem
    head = next(
        (at for at in range(start, end) if _is_code(lines[at]) and lines[at].lstrip()[0] != "@"), start
    )
    definition = _DEFINITION.match(lines[head])
    body = [at for at in range(head + 1, end) if _is_code(lines[at])]
    if definition and definition[1] == "class" and body and not margin:
        inner = _indent(lines[body[0]])
        if not _error([*lines[start : head + 1], f"{inner}pass"], 0, head + 2 - start, margin):
            yield from _repair_block(lines, head + 1, end, inner)
            return
    lines[start:end] = [""] * (end - start)
    line, message = problem
    failure = f"raise SyntaxError({message!r})"
    if definition and definition[1] == "def":
        lines[line - 1] = f"{margin}def {definition[2]}(*args, **kwargs): {failure}"
    elif definition:
        lines[line - 1] = f"{margin}class {definition[2]}: {failure}"
    else:
        lines[line - 1] = f"{margin}pass"
    yield problem


def _error(lines: list[str], start: int, end: int, margin: str) -> Problem | None:
    context = ["class _:", f"{margin}pass"] if margin else []
    try:
        compile("\n".join([*context, *lines[start:end], ""]), "", "exec", dont_inherit=True)
    except SyntaxError as error:
        shift = start - len(context)
        message = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + shift), error.msg)
        return min(max((error.lineno or 1) + shift, start + 1), end), message
    except (ValueError, RecursionError, MemoryError) as error:
        return start + 1, str(error) or "too deeply nested"
    return None


def _is_code(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
