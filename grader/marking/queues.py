"""The lists to work through. An entry of one is an answer, or the answers of a group who failed alike."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from typing import Any

from grader.errors import UsageError
from grader.marking.markbook import Answer, Markbook, Roll
from grader.report.text import clip, count, number, visible
from grader.term.attention import moved_under
from grader.term.schema import Marking

AGAIN = "again"
GONE = "This is no longer there to mark: the term was graded again, or the address is wrong."


@dataclass
class QueueEntry:
    id: str
    answers: list[Answer]

    @property
    def is_group(self) -> bool:
        return self.id != self.answers[0].id

    @property
    def targets(self) -> list[Answer]:
        """A group's mark leaves alone those who have a score of their own."""
        return [a for a in self.answers if not self.is_group or a.own_score is None]

    @property
    def lead(self) -> Answer:
        """The one whose work is shown."""
        return (self.targets or self.answers)[0]

    @property
    def marking(self) -> Marking:
        if not self.is_group:
            return self.lead.marking
        mark = self.lead.group_mark
        return Marking(score=mark.points, comment=mark.text) if mark else Marking()

    @property
    def doubt(self) -> str:
        lead = self.lead
        if not self.is_group:
            return lead.doubt
        return moved_under(lead.group_mark, lead.checked.score, lead.task.points) if lead.group_mark else ""

    def state(self, in_conflict: Collection[str]) -> str:
        if self.id in in_conflict or self.doubt:
            return "doubt"
        if self.is_group:
            return "done" if all(answer.group_mark for answer in self.targets) else "open"
        return "done" if self.lead.is_done else "open"


def entry_called(markbook: Markbook, id: str) -> QueueEntry:
    place, _, alias = id.partition("/")
    student = markbook.roll.by_alias.get(alias)
    answer = markbook.answer(student, place) if student else None
    if answer:
        return QueueEntry(answer.id, [answer])
    group = [answer for answer in markbook.to_look_at_in(place) if answer.group == id]
    if not group:
        raise UsageError(GONE)
    return QueueEntry(id, group)


class Queues:
    def __init__(self, markbook: Markbook, hide_names: bool) -> None:
        self.markbook, self.roll, self.hide_names = markbook, markbook.roll, hide_names
        self.in_conflict = markbook.conflicts().keys()
        self.entries: dict[str, list[QueueEntry]] = defaultdict(list)
        groups: dict[str, list[Answer]] = defaultdict(list)
        for answer in chain.from_iterable(map(markbook.to_look_at, self.roll.book.assignments)):
            if answer.task.manual:
                self.entries[f"task:{answer.place}"].append(QueueEntry(answer.id, [answer]))
            if answer.group:
                groups[answer.group].append(answer)
            if answer.checked.slip:
                self.entries[f"slips:{answer.assignment.id}"].append(QueueEntry(answer.id, [answer]))
            if answer.doubt or answer.id in self.in_conflict:
                self.entries[AGAIN].append(QueueEntry(answer.id, [answer]))
        for id, answers in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
            self.entries[f"alike:{answers[0].assignment.id}"].append(QueueEntry(id, answers))

    def overview(self) -> list[dict[str, Any]]:
        assignments = self.roll.book.assignments
        labels = {
            f"task:{a.id}.{t.id}": ("By hand", f"{a.title}: {t.id}") for a in assignments for t in a.tasks
        }
        labels |= {f"alike:{a.id}": ("Groups", f"{a.title}: failed alike") for a in assignments}
        labels |= {f"slips:{a.id}": ("Slips", f"{a.title}: small slips") for a in assignments}
        labels[AGAIN] = "Changed work and conflicts", "Look again"
        return [
            {
                "id": id,
                "kind": kind,
                "label": label,
                "size": len(self.entries[id]),
                "done": sum(entry.state(self.in_conflict) == "done" for entry in self.entries[id]),
            }
            for id, (kind, label) in labels.items()
            if id in self.entries
        ]

    def queue(self, id: str) -> dict[str, Any]:
        kind, _, alias = id.partition(":")
        entries, title = self.entries.get(id, []), None
        student = self.roll.by_alias.get(alias) if kind == "student" else None
        if student:
            answers = [
                a for each in self.roll.book.assignments for a in self.markbook.answers_of(student, each)
            ]
            entries = [QueueEntry(answer.id, [answer]) for answer in answers]
            title = visible(self.roll.label(student, self.hide_names))
        elif kind != "alike":
            entries = sorted(entries, key=lambda entry: self.roll.order(entry.lead.student, self.hide_names))
        return {"id": id, "title": title, "rows": [self._row(kind, entry) for entry in entries]}

    def _row(self, kind: str, entry: QueueEntry) -> dict[str, Any]:
        lead, sections = entry.lead, []
        label = self.roll.label(lead.student, self.hide_names)
        details = {AGAIN: lead.place, "slips": clip(f"{lead.task.id}: {lead.checked.slip}", 120)}
        detail = details.get(kind, "")
        if entry.is_group:
            label = f"{lead.task.id}: {count(len(entry.answers), 'student')}"
            detail = clip(lead.checked.symptom.replace("`", ""), 120)
        elif kind == "student":
            label, detail = lead.task.id, lead.assignment.title
        else:
            sections = [name for person in lead.student.people for name in (*person.sections, *person.groups)]
        return {
            "id": entry.id,
            "label": visible(label),
            "detail": visible(detail),
            "sections": sections,
            "state": entry.state(self.in_conflict),
            "score": score_of(entry, out_of=kind == "student"),
        }


def student_list(roll: Roll, hide_names: bool) -> list[dict[str, str]]:
    found = []
    for student in sorted(roll.aliases, key=lambda each: roll.order(each, hide_names)):
        label = visible(roll.label(student, hide_names))
        ids = [student.id, *(id for person in student.people for id in person.ids.values())]
        detail = "" if hide_names else " ".join(id for id in dict.fromkeys(ids) if id != label)
        found.append({"id": f"student:{roll.aliases[student]}", "label": label, "detail": detail})
    return found


def score_of(entry: QueueEntry, *, out_of: bool) -> str:
    lead = entry.lead
    if entry.is_group:
        return "" if entry.marking.score is None else number(entry.marking.score)
    score = "" if lead.score is None else number(lead.score)
    return f"{score or '-'} / {number(lead.task.points)}" if out_of else score
