"""What the student is told of an edit, and what staff are shown."""

from collections.abc import Iterator

from grader.grading.mends import differing
from grader.loader.source_file import decode
from grader.mending.child.requests import Rewrite
from grader.result import Edit
from grader.source.edits.kinds import KINDS


def texts_before(files: dict[str, bytes], rewrites: list[Rewrite]) -> Iterator[str]:
    """For each rewrite, its function as the one before left it."""
    latest: dict[tuple[str, int], str] = {}
    for rewrite in rewrites:
        lines = decode(files[rewrite.file]).split("\n")[rewrite.first - 1 : rewrite.last]
        yield latest.get((rewrite.file, rewrite.first), "\n".join(lines) + "\n")
        latest[rewrite.file, rewrite.first] = rewrite.text


def edits_of(files: dict[str, bytes], rewrites: list[Rewrite]) -> list[Edit]:
    """From the top down. Two edits to one line are shown as one."""
    edits: dict[tuple[str, int], Edit] = {}
    for rewrite, text in zip(rewrites, texts_before(files, rewrites), strict=True):
        old, new = ("\n".join(part)[:1000] for part in differing(text.split("\n"), rewrite.text.split("\n")))
        edit = Edit(rewrite.file, rewrite.line, KINDS[rewrite.kind].advice, before=old, after=new)
        first = edits.setdefault((edit.file, edit.line), edit)
        if first is not edit and first.after == old:
            first.after = new
        elif first is not edit:
            first.before, first.after = f"{first.before}\n{old}".strip("\n"), f"{first.after}\n{new}"
    return [edits[place] for place in sorted(edits)]
