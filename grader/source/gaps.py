"""Solution markers, as users of otter-grader and nbgrader write them."""

import re
from dataclasses import dataclass

_WORDS = r"\s*(BEGIN|END)[ _]+(SOLUTION|HIDDEN TESTS)\b"
_MARKER = re.compile(rf"\s*(?:<!--\s*#*|#+){_WORDS}", re.IGNORECASE)
_MISPLACED = re.compile(rf"#{_WORDS}", re.IGNORECASE)
_ONE_LINE = re.compile(r"\s*[^\s#].*#\s*SOLUTION(?: NO PROMPT)?\s*$")


class MarkerError(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


@dataclass(frozen=True)
class Gap:
    """Lines that students do not get, markers included, counted from 1."""

    first: int
    last: int
    has_prompt: bool = True  # students are asked to fill it

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)


def find_gaps(lines: list[str], *, after: int = 0) -> list[Gap]:
    """In a file or one cell, whose first line has the number that follows `after`."""
    gaps, start = [], None
    for number, line in enumerate(lines, after + 1):
        marker = _MARKER.match(line)
        if not marker:
            if _MISPLACED.search(line):
                raise MarkerError(number, "put this solution marker on a line of its own.")
            if start is None and _ONE_LINE.match(line):
                gaps.append(Gap(number, number, "NO PROMPT" not in line))
        elif marker[1].upper() == "BEGIN":
            if start is not None:
                break
            start, has_prompt = number, not re.search("NO PROMPT|HIDDEN", line.upper())
        elif start is None:
            raise MarkerError(number, "this END marker has no `# BEGIN SOLUTION` above it.")
        else:
            gaps.append(Gap(start, number, has_prompt))
            start = None
    if start is not None:
        raise MarkerError(start, "this BEGIN marker needs an `# END SOLUTION` in the same file or cell.")
    return gaps
