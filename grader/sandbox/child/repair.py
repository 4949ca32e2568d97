"""Containing a syntax error to the function or statement that holds it. Every line keeps its number."""

import itertools
import re
from collections.abc import Iterator

_DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+([^\W\d]\w*)")
_METHOD = re.compile(r"\s*def\s+\w+\s*\(\s*self\b")
_IMPORT = re.compile(r"\s*(import|from)\s")
_CONTINUES = re.compile(r"\s*((else|elif|except|finally)\b|[)\]}])")
_CONFLICT = re.compile(r"<{7} |={7}$|>{7} ")
# A statement can have this many lines at the margin, in a string or between brackets.
_MAX_MARGIN_LINES = 300

Problem = tuple[int, str]  # a line and what is wrong there


def repair(source: str) -> tuple[str, list[Problem]]:
    """Source in which a broken function raises its error when called, and other broken lines are gone."""
    lines = source.split("\n")
    problems = list(_repair_block(lines, 0, len(lines), ""))
    return "\n".join(lines), problems


def _repair_block(lines: list[str], start: int, end: int, margin: str) -> Iterator[Problem]:
    while code := [at for at in range(start, end) if _is_code(lines[at])]:
        start = code[0]
        head = next((at for at in code if not lines[at].lstrip().startswith("@")), start)
        ends = [*itertools.islice(_possible_ends(lines, code, head, margin), _MAX_MARGIN_LINES), end]
        sound_end = next((stop for stop in ends if not _error(lines, start, stop, margin)), None)
        if sound_end is None:
            yield from _repair_statement(lines, start, head, ends[0], margin)
        start = sound_end or ends[0]


def _possible_ends(lines: list[str], code: list[int], head: int, margin: str) -> Iterator[int]:
    """The lines at which the next statement could start."""
    definition = _DEFINITION.match(lines[head])
    rest = [at for at in code if at > head]
    unmarked = [at for at in rest if not _CONFLICT.match(lines[at])]
    body = _depth(lines[unmarked[0]]) if unmarked else 0
    if definition and body > len(margin):  # the marks of a merge conflict do not end a body that goes on
        last = max(itertools.takewhile(lambda at: _depth(lines[at]) >= body, unmarked))
        rest = [at for at in rest if at > last or not _CONFLICT.match(lines[at])]
    if definition and definition[1] == "class" and not margin:  # it reaches to its last method at least
        reach = itertools.takewhile(lambda at: not lines[at].startswith("class "), rest)
        last_method = max(
            (at for at in reach if _METHOD.match(lines[at]) and _depth(lines[at])), default=head
        )
        rest = [at for at in rest if at > last_method]
    for previous, at, following in zip([head, *rest], rest, [*rest[1:], None], strict=False):
        line = lines[at]
        if _CONTINUES.match(line) or lines[previous].lstrip().startswith("@"):
            continue
        if _DEFINITION.match(line) or _IMPORT.match(line):
            starts_statement = _depth(line) < body or _depth(line) <= len(margin)
        else:
            # A statement that has slipped to the margin, with the body going on after it, is of that body.
            goes_on = definition and following is not None and _depth(lines[following]) >= body > len(margin)
            starts_statement = _depth(line) <= len(margin) and not (goes_on and _is_whole(line))
        if starts_statement:
            yield at


def _repair_statement(lines: list[str], start: int, head: int, end: int, margin: str) -> Iterator[Problem]:
    problem = _error(lines, start, end, margin)
    assert problem
    definition = _DEFINITION.match(lines[head])
    body = [at for at in range(head + 1, end) if _is_code(lines[at])]
    if definition and definition[1] == "class" and body and not margin:
        inner = lines[body[0]][: _depth(lines[body[0]])]
        if not _error([*lines[start : head + 1], f"{inner}pass"], 0, head + 2 - start, margin):
            yield from _repair_block(lines, head + 1, end, inner)
            return
    yield problem
    line, message = problem
    straightened = [text.lstrip() for text in lines[start:end]]
    if not definition and not margin and not _error(straightened, 0, len(straightened), margin):
        lines[start:end] = straightened  # an import or a constant, which every function may need
        return
    lines[start:end] = [""] * (end - start)
    failure = f"raise SyntaxError({message!r})"
    if definition and definition[1] == "def":
        lines[line - 1] = f"{margin}def {definition[2]}(*args, **kwargs): {failure}"
    elif definition:
        lines[line - 1] = f"{margin}class {definition[2]}: {failure}"
    else:
        lines[line - 1] = f"{margin}pass"


def _error(lines: list[str], start: int, end: int, margin: str) -> Problem | None:
    # The lines around a class's statement show whether it stays within the class.
    before, after = (["class _:", f"{margin}pass"], [f"{margin}pass"]) if margin else ([], [])
    if _depth(lines[start]) < len(margin):
        return start + 1, "this line is not indented like the rest of its class"
    try:
        compile("\n".join([*before, *lines[start:end], *after, ""]), "", "exec", dont_inherit=True)
    except SyntaxError as error:
        shift = start - len(before)
        message = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + shift), error.msg)
        return min(max((error.lineno or 1) + shift, start + 1), end), message
    except (ValueError, RecursionError, MemoryError) as error:
        return start + 1, str(error) or "too deeply nested"
    return None


def _is_whole(line: str) -> bool:
    return not _error(["def _():", f" for _ in _: {line.strip()}"], 0, 2, "")


def _is_code(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
