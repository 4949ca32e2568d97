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
from grader.marking.answer import Answer
from grader.marking.desk import Desk, Roll
from grader.marking.sheet import Row, read_sheet, stamp, stamps, write_sheet
from grader.report.text import count, inert, number
from grader.term.facts import Marking, Rival, Rubric
from grader.term.term import Term


@dataclass
class Outcome:
    roll: Roll
    counts: Counter[str] = field(default_factory=Counter)
    conflicts: list[Row] = field(default_factory=list)

    def lines(self, hide_names: bool) -> list[str]:
        said = [f"{count(self.counts['newer'], 'mark')} taken in, {self.counts['same']} already here."]
        if older := self.counts["older"]:
            said.append(f"{count(older, 'mark')} left out, as ours replaced {'them' if older > 1 else 'it'}.")
        if self.conflicts:
            said.append(f'{len(self.conflicts)} in conflict. Ours count until you choose under "Look again":')
        return said + [
            f"  {self.roll.label(row.answer.student, hide_names)}, {row.answer.place}: "
            f"{_brief(row.answer.points)} here, {_brief(row.mark.points)} in {row.mark.source}"
            + ", with other words"
            * (row.answer.points == row.mark.points)
            for row in self.conflicts
        ]


def exchange_sheets(
    root: Path, sheet_in: Path | None, sheet_out: Path | None, task: str | None, *, hide_names: bool
) -> int:
    """Import and then export, without the page. Returns the number of conflicts."""
    if sheet_out and sheet_out.exists():
        raise UsageError(f"{sheet_out} exists, and may hold somebody's marks. Choose a new name.")
    conflicts = 0
    with contextlib.closing(Term.open(root)) as term:
        if sheet_in:
            outcome = take_in(Desk(term), sheet_in)
            click.echo(inert("\n".join(outcome.lines(hide_names=False))))
            term.publish()
            conflicts = len(outcome.conflicts)
        if sheet_out:
            write_whole(sheet_out, write_sheet(Desk(term), hide_names, task))
            click.echo(f"Wrote {sheet_out}.")
    return conflicts


def take_in(desk: Desk, path: Path) -> Outcome:
    """All or nothing."""
    with desk.changing():
        outcome, newer, rivals = Outcome(desk.roll), [], {}
        for row in read_sheet(desk, path):
            theirs = stamp(row.mark.points, rubrics.words(row.mark.items, row.mark.comment))
            age = _age(stamps(desk, row.answer), row.earlier, theirs)
            key = digest([row.answer.id, theirs, *row.earlier])
            if age == "conflict" and (known := desk.records.rivals.get(key)) and known.is_settled:
                age = "older"
            outcome.counts[age] += 1
            if age == "newer":
                newer.append((row.answer, row.mark))
            elif age == "conflict":
                outcome.conflicts.append(row)
                rivals[key] = row.mark
        _adopt(desk, newer)
        for key, rival in rivals.items():
            desk.records.rivals.put(key, rival)
    return outcome


def settle(desk: Desk, answer: Answer, key: str, take: bool) -> None:
    if rival := desk.rivals().get(answer.id, {}).get(key):
        _adopt(desk, [(answer, rival)] * take)
        desk.records.rivals.put(key, replace(rival, is_settled=True))


def _age(ours: list[str], earlier: list[str], mark: str) -> str:
    """How their mark stands to ours, by the marks that each has had."""
    is_edited = mark != earlier[-1]
    theirs = earlier + [mark] * is_edited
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


def _adopt(desk: Desk, marks: Sequence[tuple[Answer, Rival]]) -> None:
    """Items that our rubric lacks are added to it."""
    grown: dict[str, Rubric] = {}
    rulings = []
    for answer, mark in marks:
        rubric = grown.get(answer.place) or desk.rubric(answer.place)
        if not rubric.items and mark.items:
            rubric.counts_up = sum(item.points for item in mark.items) > 0
        ours = {rubrics.line_of(item): item for item in rubric.items}
        items = list({rubrics.line_of(i): ours.get(rubrics.line_of(i), i) for i in mark.items}.values())
        for at, item in enumerate(items):
            if item not in rubric.items:
                items[at] = replace(item, id=digest([item.id, *(each.id for each in rubric.items)])[:8])
                rubric.items = [*rubric.items, items[at]]
                rubrics.check(rubric.items, "", answer.task.points)
                grown[answer.place] = rubric
        start = mark.points
        if start is not None:
            start = rubrics.start_for(start, items, rubric, answer.task.points)
        marking = Marking(start=start, items=[item.id for item in items], comment=mark.comment)
        rulings += list(desk.rulings(answer, marking, rubric, mark.work))
    desk.term.decide(rulings)
    for place, rubric in grown.items():
        desk.records.rubrics.put(place, rubric)


def _brief(points: float | None) -> str:
    return "no points" if points is None else number(points)
