"""What the student is told of an edit, and what staff are shown."""

import re
from collections.abc import Iterator

from grader.data import wire
from grader.data.flaws import flaw_of
from grader.grading.mends import Rewrite
from grader.grading.runs import Miss
from grader.grading.suite import read_answer
from grader.result import Edit
from grader.source.edits.kinds import KINDS
from grader.source.scan import decode

_NO_SUCH_NAME = ("NameError", "UnboundLocalError", "AttributeError", "ImportError", "ModuleNotFoundError")


def symptom_of(miss: Miss) -> str:
    """How the code fails, in the words of `EditKind.symptoms`."""
    check, case, outcome = miss
    if outcome.fault:
        if outcome.fault.kind == "timeout":
            return "endless"
        if "'NoneType'" in outcome.fault.message:
            return "none"
        return "name" if outcome.fault.type in _NO_SUCH_NAME else "exception"
    accepted = None if check.test else check.pattern(case)
    answer = read_answer(outcome.answer) if accepted else None
    difference = accepted.difference(answer) if accepted else None
    if difference is None:
        return "changed" if outcome.changed else "value"
    return flaw_of(answer, wire.decode_answer(case.answer), difference).kind


def _advice(kind: str, symptom: str, old: str, new: str) -> str:
    """An edit may work without being the cure, so there is advice only if it fits how the code fails."""
    if symptom not in KINDS[kind].symptoms.split():
        return ""
    before, after = re.findall(r"\w+", old), re.findall(r"\w+", new)
    # The first word that the edit changes or, if it adds an import, the name that this binds.
    changed = [word for word, other in zip(before, [*after, ""], strict=False) if word != other] or after[-1:]
    return KINDS[kind].advice.format(name="".join(changed[:1])[:40])


def _texts_before(files: dict[str, bytes], rewrites: list[Rewrite]) -> Iterator[str]:
    """For each rewrite, its function as the one before left it."""
    latest: dict[tuple[str, int], str] = {}
    for rewrite in rewrites:
        lines = decode(files[rewrite.file]).split("\n")[rewrite.first - 1 : rewrite.last]
        yield latest.get((rewrite.file, rewrite.first), "\n".join(lines) + "\n")
        latest[rewrite.file, rewrite.first] = rewrite.text


def edits_of(files: dict[str, bytes], rewrites: list[Rewrite], symptom: str) -> list[Edit]:
    """From the top down. Two edits to one line are shown as one."""
    edits: dict[tuple[str, int], Edit] = {}
    for rewrite, text in zip(rewrites, _texts_before(files, rewrites), strict=True):
        old, new = ("\n".join(part)[:1000] for part in _differing(text.split("\n"), rewrite.text.split("\n")))
        edit = Edit(
            rewrite.file, rewrite.line, _advice(rewrite.kind, symptom, old, new), before=old, after=new
        )
        edit.adds_a_line = not old
        first = edits.setdefault((edit.file, edit.line), edit)
        if first is not edit and first.after == old:
            first.after = new
        elif first is not edit:
            first.before, first.after = f"{first.before}\n{old}".strip("\n"), f"{first.after}\n{new}"
    return [edits[place] for place in sorted(edits)]


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Both, without the start and the end that they share."""
    start = end = 0
    most = min(len(old), len(new))
    while start < most and old[start] == new[start]:
        start += 1
    while start + end < most and old[-1 - end] == new[-1 - end]:
        end += 1
    return old[start : len(old) - end], new[start : len(new) - end]
