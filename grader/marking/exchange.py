"""Taking in an assistant's marks. One replaces ours only if whoever gave it had seen ours."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click
from msgspec.structs import replace

from grader.errors import UsageError
from grader.files import digest, write_whole
from grader.marking import rubric as rubrics
from grader.marking.markbook import Answer, Markbook, Roll
from grader.marking.sheet import Row, read_sheet, stamp, stamps, write_sheet
from grader.report.text import count, inert, number
from grader.term.schema import Marking, Rubric, SheetMark
from grader.term.term import Term

_REMARKS = {
    "withdrawn": "withdrawn.",
    "emptied": 'kept, though the sheet has no points there. To withdraw a mark, write "none".',
    "older": "left out, as we have a later one.",
    "reworded": "taken in with a rubric's item as it now stands here, which differs from the sheet's.",
}


@dataclass
class ImportOutcome:
    roll: Roll
    counts: Counter[str] = field(default_factory=Counter)
    conflicts: list[Row] = field(default_factory=list)

    def lines(self, hide_names: bool) -> list[str]:
        said = [f"{count(self.counts['newer'], 'mark')} taken in, {self.counts['same']} already here."]
        said += [
            f"{count(self.counts[kind], 'mark')} {what}"
            for kind, what in _REMARKS.items()
            if self.counts[kind]
        ]
        if self.conflicts:
            said.append(f'{len(self.conflicts)} in conflict. Ours count until you choose under "Look again":')
        for row in self.conflicts:
            answer, theirs = row.answer, row.mark
            line = f"  {self.roll.label(answer.student, hide_names)}, {answer.place}: "
            line += f"{_brief(answer.own_score)} here, {_brief(theirs.points)} in {theirs.source}"
            said.append(f"{line}, with other words" if answer.own_score == theirs.points else line)
        return said


def exchange_sheets(
    root: Path, sheet_in: Path | None, sheet_out: Path | None, task: str | None, *, hide_names: bool
) -> int:
    """Import and then export, without the page. Returns the number of conflicts."""
    if sheet_out and sheet_out.exists():
        raise UsageError(f"{sheet_out} exists, and may hold somebody's marks. Choose a new name.")
    conflicts = 0
    with contextlib.closing(Term.open(root)) as term:
        if sheet_in:
            outcome = take_in(Markbook(term), sheet_in)
            click.echo(inert("\n".join(outcome.lines(hide_names=False))))
            term.publish()
            conflicts = len(outcome.conflicts)
        if sheet_out:
            write_whole(sheet_out, write_sheet(Markbook(term), hide_names, task))
            click.echo(f"Wrote {sheet_out}.")
    return conflicts


def take_in(markbook: Markbook, path: Path) -> ImportOutcome:
    """All or nothing."""
    with markbook.changing():
        outcome, newer, conflicts = ImportOutcome(markbook.roll), [], {}
        for row in read_sheet(markbook, path):
            age, key = _standing(markbook, row), digest([row.answer.id, row.written, *row.earlier])
            if age == "conflict":
                known = markbook.records.sheet_marks.get(key)
                if known and known.is_settled:
                    age = "older"
            outcome.counts[age] += 1
            if age in ("newer", "withdrawn", "reworded"):
                newer.append((row.answer, row.mark))
            elif age == "conflict":
                outcome.conflicts.append(row)
                conflicts[key] = row.mark
        _adopt(markbook, newer)
        for key, theirs in conflicts.items():
            markbook.records.sheet_marks.put(key, theirs)
    return outcome


def settle(markbook: Markbook, answer: Answer, key: str, take: bool) -> None:
    theirs = markbook.conflicts().get(answer.id, {}).get(key)
    if theirs:
        if take:
            _adopt(markbook, [(answer, theirs)])
        markbook.records.sheet_marks.put(key, replace(theirs, is_settled=True))


def _standing(markbook: Markbook, row: Row) -> str:
    """What is to become of a row: "same", "newer", "conflict", or a key of `_REMARKS`."""
    answer, mark = row.answer, row.mark
    rubric, marking = _in_our_rubric(markbook.rubric(answer.place), mark, answer.task.points)
    ours = stamps(markbook, answer)
    as_ours = stamp(mark.points, rubrics.words_of(marking, rubric, answer.task.points))
    if as_ours == ours[-1]:
        return "same"
    if as_ours != row.written and as_ours in ours:
        return "older"
    age = _age(ours, row.earlier, row.written)
    if age != "newer":
        return age
    if mark.points is None and answer.own_score is not None:
        return "emptied" if row.is_emptied else "withdrawn"
    return "reworded" if row.has_changed_item else "newer"


def _age(ours: list[str], earlier: list[str], mark: str) -> str:
    """How their mark stands to ours, by the marks that each has had."""
    is_edited = mark != earlier[-1]
    theirs = [*earlier, mark] if is_edited else earlier
    if mark == ours[-1]:
        return "same"
    if _is_within(ours, theirs) or (ours[-1] in theirs and mark not in ours):
        return "newer"
    if _is_within(theirs, ours) or (mark in ours[1:] and ours[-1] not in theirs and not is_edited):
        return "older"
    return "conflict"


def _is_within(part: list[str], whole: list[str]) -> bool:
    rest = iter(whole)
    return all(each in rest for each in part)


def _in_our_rubric(rubric: Rubric, mark: SheetMark, most: float) -> tuple[Rubric, Marking]:
    """The rubric with any items that it lacked, and the mark in its terms."""
    rubric, ids = rubrics.ready_for(rubric, mark.items), []
    for item in mark.items:
        item = rubrics.our_item(rubric, item)
        if item not in rubric.items:
            item = replace(item, id=digest([item.id, *(each.id for each in rubric.items)])[:8])
            rubric = replace(rubric, items=[*rubric.items, item])
        ids.append(item.id)
    rubrics.check(rubric.items, "", most)
    marking = Marking(items=ids, comment=mark.comment)
    if rubrics.score_of(marking, rubric, most) != mark.points:
        marking.score = mark.points
    return rubric, marking


def _adopt(markbook: Markbook, marks: Sequence[tuple[Answer, SheetMark]]) -> None:
    decisions = []
    for answer, mark in marks:
        rubric, marking = _in_our_rubric(markbook.rubric(answer.place), mark, answer.task.points)
        if mark.items:
            markbook.records.rubrics.put(answer.place, rubric)
        decisions.append(
            (answer.student, replace(markbook.decision(answer, marking, rubric), work=mark.work))
        )
    markbook.term.decide(decisions)


def _brief(points: float | None) -> str:
    return "no points" if points is None else number(points)
