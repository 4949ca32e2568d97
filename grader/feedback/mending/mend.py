"""Edits that make a task pass: where they are, what the student is told, and the files that result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grader.sandbox.child.mending.requests import Rewrite
from grader.sandbox.child.source import decode
from grader.sandbox.runner import Runner

# By kind of edit. Each says where to look, and not what to write.
ADVICE = {
    "arguments": "Look at the arguments of the call: is one missing, or one too many?",
    "axis": "Look at the shape of the result: along which axis does this work?",
    "brackets": "Look at the order in which the operations are done.",
    "branch": "Look at how control flows from here: what runs next, and how often?",
    "call": "Look at the brackets: is this a call or a look-up?",
    "comparison": "Look at the comparison.",
    "condition": "Look at the condition under which this happens.",
    "constant": "Look at the constant.",
    "copy": "From here on, the function works on the caller's own object.",
    "edge": "Think of an input at the edge, for which this line is not prepared.",
    "extra": "Look at whether this does one step too many.",
    "function": "Look at which function is called.",
    "indentation": "Look at the indentation: which block should this belong to?",
    "index": "Look at whether this is a position or the item at that position.",
    "missing_return": "Look at what the function gives back when it gets past this line.",
    "missing_step": "A step is missing next to this line.",
    "name": "Look at the names: one of them does not exist here.",
    "needless": "Look at whether this statement should run at all.",
    "off_by_one": "Count carefully here, on a small case.",
    "operator": "Look at the arithmetic.",
    "order": "Look at the order of the parts.",
    "range": "Look at where the range or the index starts and ends.",
    "reset": "Look at what is left over from an earlier call when this line is reached.",
    "result": "Look at whether this answer is right every time that the line is reached.",
    "return": "Look at what the function gives back, and when.",
    "sequence": "Look at when this statement runs: is it in the right place?",
    "sharing": "Look at whether two names here stand for one and the same object.",
    "sign": "Look at the signs.",
    "step": "Look at whether a value here needs one more step before it is used.",
    "syntax": "Look at the syntax.",
    "term": "Compare the formula with the handout's, term by term.",
    "type": "Look at the type of the value that this builds.",
    "unset": "A variable can be used here before it has a value.",
    "update": "Look at what the variable holds after this line.",
    "value": "Look at which value is used.",
    "variable": "Look at which variables are used.",
}


class Change(NamedTuple):
    file: str
    line: int
    advice: str
    before: str  # the lines that it replaces, and what with: for staff
    after: str


@dataclass(frozen=True)
class Mend:
    """With it, a fresh process passed all of a task's checks, the hidden ones too."""

    rewrites: list[Rewrite]
    changes: list[Change]  # one for each edit, from the top of the file down
    is_small: bool  # one slip in real work, which `near_miss_share` is for


def apply(files: dict[str, bytes], mends: Iterable[Mend]) -> dict[str, bytes]:
    """Mends of different tasks compose. Where two rewrite one function, the later stands."""
    return rewritten(files, [rewrite for mend in mends for rewrite in mend.rewrites])


def mended_runner(runner: Runner, mends: Iterable[Mend]) -> Runner:
    return runner_with(runner, [rewrite for mend in mends for rewrite in mend.rewrites])


def rewritten(files: dict[str, bytes], rewrites: list[Rewrite]) -> dict[str, bytes]:
    files = dict(files)
    for rewrite in _from_the_bottom(rewrites):
        lines = decode(files[rewrite.file]).split("\n")
        lines[rewrite.first - 1 : rewrite.last] = [rewrite.text.removesuffix("\n")]
        files[rewrite.file] = "\n".join(lines).encode(errors="replace")
    return files


def runner_with(runner: Runner, rewrites: list[Rewrite]) -> Runner:
    """The top-level statements that it leaves out go by line, so those below an edit move with it."""

    def moved(file: str, line: int) -> tuple[str, int]:
        above = [r for r in _from_the_bottom(rewrites) if r.file == file and r.last < line]
        return file, line + sum(r.text.count("\n") - (r.last - r.first + 1) for r in above)

    mended = runner.with_files(rewritten(runner.files, rewrites))
    mended.skipped = {moved(*statement): fault for statement, fault in runner.skipped.items()}
    mended.omitted = [moved(*statement) for statement in runner.omitted]
    return mended


def _from_the_bottom(rewrites: list[Rewrite]) -> list[Rewrite]:
    latest = {(rewrite.file, rewrite.first): rewrite for rewrite in rewrites}
    return [latest[place] for place in sorted(latest, reverse=True)]


def texts_before(files: dict[str, bytes], rewrites: list[Rewrite]) -> Iterator[str]:
    """For each rewrite, its function as the one before left it."""
    latest: dict[tuple[str, int], str] = {}
    for rewrite in rewrites:
        lines = decode(files[rewrite.file]).split("\n")[rewrite.first - 1 : rewrite.last]
        yield latest.get((rewrite.file, rewrite.first), "\n".join(lines) + "\n")
        latest[rewrite.file, rewrite.first] = rewrite.text


def changes_of(files: dict[str, bytes], rewrites: list[Rewrite]) -> list[Change]:
    changes = []
    for rewrite, text in zip(rewrites, texts_before(files, rewrites), strict=True):
        old, new = (
            ("\n".join(part))[:1000] for part in differing(text.split("\n"), rewrite.text.split("\n"))
        )
        changes.append(Change(rewrite.file, rewrite.line, ADVICE[rewrite.kind], old, new))
    return sorted(changes, key=lambda change: change[:2])


def differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Both, without the start and the end that they share."""
    start = end = 0
    most = min(len(old), len(new))
    while start < most and old[start] == new[start]:
        start += 1
    while start + end < most and old[-1 - end] == new[-1 - end]:
        end += 1
    return old[start : len(old) - end], new[start : len(new) - end]
