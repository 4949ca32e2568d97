"""The one test for a stub. It reads logical lines, so that intake can use it without parsing."""

import re
from collections.abc import Sequence
from enum import IntEnum

from grader.source.scan import Line

_EMPTY_VARIABLE = re.compile(r"[^=]*(?:=\s*(?:None|\.\.\.))?")  # such as `x = ...`, or `x: int` alone
_DOES_NOTHING = re.compile(r'pass|\.\.\.|None|\d+|[a-zA-Z]{0,2}""|')
_GAP = re.compile(r"raise\s+NotImplementedError\b")
_RETURN = re.compile(r"(?:^|[:;])\s*return\b")
_ALWAYS_ENTERED = re.compile(r"(?:for|while|with)\b")
# A template's comment that asks for code, and the line below it.
_PROMPT = re.compile(r"^[ \t]*#+ *(?:your code|todo).*\n(?=[ \t]*(.*))", re.IGNORECASE | re.MULTILINE)


class Progress(IntEnum):
    STUB = 0  # as a template left it, or with nothing in it
    UNFINISHED = 1  # begun, but every call still ends in NotImplementedError
    WRITTEN = 2


def progress(lines: Sequence[Line], head: int, text: str) -> Progress:
    """Of the function, class or assignment that starts at `lines[head]`, which were scanned from `text`."""
    heading = lines[head].code
    if not re.match(r"(?:async +)?(?:def|class)\b", heading):
        return Progress.STUB if _EMPTY_VARIABLE.fullmatch(heading) else Progress.WRITTEN
    body = _body(lines, head)
    if heading.startswith("class"):
        has_bases = re.match(r"class\s+\w+\s*\(\s*\w", heading)
        is_empty = not has_bases and all(_DOES_NOTHING.fullmatch(line.code) for line in body)
        return Progress.STUB if is_empty else Progress.WRITTEN
    if all(_DOES_NOTHING.fullmatch(line.code) or _GAP.match(line.code) for line in body):
        return Progress.STUB
    gap = _unavoidable_gap(body)
    if gap is None:
        return Progress.WRITTEN
    # Among lines that the template gave, it is untouched if each prompt still has its `raise` below it.
    prompts = list(_PROMPT.finditer(text, lines[head].start, body[-1].end))
    is_untouched = all(_GAP.match(prompt[1]) for prompt in prompts)
    is_prompted = any(prompt.end() == gap.start for prompt in prompts)
    return Progress.STUB if is_untouched and is_prompted else Progress.UNFINISHED


def _body(lines: Sequence[Line], head: int) -> list[Line]:
    heading = lines[head]
    if not heading.code.endswith(":"):  # def f(): pass
        steps = heading.code.rpartition(":")[2].split(";")
        return [heading._replace(code=step.strip()) for step in steps]
    end = head + 1
    while end < len(lines) and lines[end].indent > heading.indent:
        end += 1
    return list(lines[head + 1 : end])


def _unavoidable_gap(body: list[Line]) -> Line | None:
    """The first `raise NotImplementedError` that is under no condition, if no `return` comes before it."""
    condition: Line | None = None  # the outermost `if`, `try` or inner function that the line is under
    for line in body:
        if condition and line.indent <= condition.indent:
            condition = None
        if _RETURN.search(line.code):
            return None
        if condition is None and _GAP.match(line.code):
            return line
        if condition is None and line.code.endswith(":") and not _ALWAYS_ENTERED.match(line.code):
            condition = line
    return None
