"""Edits that make a task pass, and the files and runners that result."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.result import Edit
from grader.sandbox.changes import CodeChange
from grader.sandbox.runner import Runner
from grader.source.scan import decode


class Rewrite(CodeChange, frozen=True):
    """A function after an edit. Lines are numbered as the file was handed in."""

    line: int  # of the edit
    kind: str


@dataclass(frozen=True)
class Mend:
    """With it, a fresh process passed all of a task's checks, hidden ones too."""

    rewrites: list[Rewrite]
    edits: list[Edit]  # from the top of the file down


def mended_runner(runner: Runner, mends: Iterable[Mend]) -> Runner:
    """Mends of different tasks compose. Where two rewrite one function, the later stands."""
    return runner_with(runner, [rewrite for mend in mends for rewrite in mend.rewrites])


def _rewritten(files: dict[str, bytes], rewrites: list[Rewrite]) -> dict[str, bytes]:
    files = dict(files)
    for rewrite in _from_the_bottom(rewrites):
        lines = decode(files[rewrite.file]).split("\n")
        lines[rewrite.first - 1 : rewrite.last] = [rewrite.text.removesuffix("\n")]
        files[rewrite.file] = "\n".join(lines).encode(errors="replace")
    return files


def runner_with(runner: Runner, rewrites: list[Rewrite]) -> Runner:
    """`runner` has the files as they were handed in. Lines below an edit may move."""
    latest = _from_the_bottom(rewrites)

    def moved(file: str, line: int) -> tuple[str, int]:
        return file, line + sum(_growth(r) for r in latest if r.file == file and r.last < line)

    def line_as_handed_in(file: str, line: int) -> int:
        for rewrite in reversed(latest):
            if rewrite.file == file and line >= rewrite.first:
                if line <= rewrite.last + _growth(rewrite):
                    return _line_within(runner.source_lines[file], rewrite, line)
                line -= _growth(rewrite)
        return line

    mended = runner.with_files(_rewritten(runner.files, rewrites))
    mended.skipped = {moved(*statement): fault for statement, fault in runner.skipped.items()}
    mended.line_as_handed_in = line_as_handed_in
    return mended


def _growth(rewrite: Rewrite) -> int:
    return rewrite.text.removesuffix("\n").count("\n") - (rewrite.last - rewrite.first)


def _line_within(lines: list[str], rewrite: Rewrite, line: int) -> int:
    """The nearest of the function's own lines with the same text, or else the edited one."""
    text = rewrite.text.split("\n")[line - rewrite.first].strip()
    same = [at for at in range(rewrite.first, rewrite.last + 1) if lines[at - 1].strip() == text]
    return min(same, key=lambda at: abs(at - line), default=rewrite.line)


def _from_the_bottom(rewrites: list[Rewrite]) -> list[Rewrite]:
    latest = {(rewrite.file, rewrite.first): rewrite for rewrite in rewrites}
    return [latest[place] for place in sorted(latest, reverse=True)]
