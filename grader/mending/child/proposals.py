"""All the edits to one function, each dearer the less its line has to do with the failures."""

import ast
import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.mending.child.watcher import Key, Seen
from grader.sandbox.changes import CodeChange
from grader.source.edits import calls, insertions, statements
from grader.source.edits.draft import Draft, Facts, TextEdit, is_inert, last_line
from grader.source.edits.library import changes

# For a line that does not parse: a pattern, and what to put in its place.
_SYNTAX = [
    (r"\bprint\s+([^(].*)", r"print(\1)"),
    (r"\s*(#.*)?$", ":"),
    (r"(?<![=!<>])=(?!=)", "=="),
    (r"\s*(#.*)?$", ")"),
    (r"\s*(#.*)?$", "]"),
    (r":\s*$", "):"),
    (r"[)\]](?=[^)\]]*$)", ""),
    (r"<>", "!="),
    (r"\belse if\b", "elif"),
    (r"^ ", ""),
    (r"^", " "),
]


class Evidence(NamedTuple):
    """What was seen of one function."""

    key: Key
    failing: list[Seen]  # the first is the case on which edits are tried
    passing: list[Seen]
    facts: Facts

    @property
    def error_line(self) -> int | None:
        place = self.failing[0].error_at
        return place[1] if place and place[0] == self.key else None

    def reaching(self, runs: list[Seen], lines: range) -> int:
        return sum(not run.lines[self.key].isdisjoint(lines) for run in runs)


def proposals(
    function: CodeChange, owner: ast.ClassDef | None, seen: Evidence, extra_cost: float
) -> list[TextEdit]:
    """The likeliest first, and each only once."""
    try:
        draft = Draft(function.text, function.first, owner, seen.facts)
    except SyntaxError as error:
        return sorted(_syntax_edits(function, error.lineno or function.first))
    surcharges = _surcharges(draft, seen)
    edits = [
        edit for edit in _edits(draft, seen, surcharges) if edit.text != draft.text[edit.start : edit.end]
    ]
    for edit in edits:
        edit.cost += extra_cost + surcharges.get(edit.line, 0.3)
    distinct: dict[tuple[int, int, str], TextEdit] = {}
    for edit in sorted(edits):
        distinct.setdefault((edit.start, edit.end, edit.text), edit)
    return list(distinct.values())


def _edits(draft: Draft, seen: Evidence, lines: Mapping[int, float]) -> Iterator[TextEdit]:
    error, edges = seen.failing[0].error, seen.failing[0].edges[seen.key]
    if error and seen.error_line:
        yield from calls.for_error(draft, error, seen.error_line)
    yield from changes(draft, lines)
    yield from insertions.at_the_ends(draft, edges, error, seen.error_line)
    for owner, block in statements.blocks(draft):
        if owner is draft.tree or block[0].lineno in lines:
            yield from insertions.within(draft, edges, owner, block)


def _surcharges(draft: Draft, seen: Evidence) -> dict[int, float]:
    """For each line that ran in the first failing case. An edit to any other cannot mend that."""
    found = {draft.tree.lineno: 0.5}
    for node in draft.nodes[1:]:
        if not isinstance(node, ast.stmt) or is_inert(node):
            continue
        body = getattr(node, "body", None)
        lines = range(node.lineno, max(node.lineno + 1, body[0].lineno) if body else last_line(node) + 1)
        if not seen.reaching(seen.failing[:1], lines):
            continue
        failing, passing = seen.reaching(seen.failing, lines), seen.reaching(seen.passing, lines)
        suspicion = failing / math.sqrt(len(seen.failing) * (failing + passing))  # Ochiai's measure
        surcharge = 1.5 * (1 - suspicion)
        if seen.failing[0].error and seen.error_line not in lines:
            surcharge += 0.5
        found |= dict.fromkeys(lines, surcharge)
    return found


def _syntax_edits(function: CodeChange, error_line: int) -> Iterator[TextEdit]:
    start = 0
    for number, line in enumerate(function.text.split("\n"), function.first):
        if line.strip() and number in (error_line, error_line - 1):
            for rank, (pattern, replacement) in enumerate(_SYNTAX):
                new, cost = re.sub(pattern, replacement, line, count=1), 1 + 0.1 * rank + error_line - number
                if new != line:
                    yield TextEdit(cost, "syntax", number, start, start + len(line), new)
        start += len(line) + 1
