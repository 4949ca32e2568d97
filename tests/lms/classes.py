"""A small course, and terms of it in which no code runs: each file says what it scores."""

import contextlib
import csv
import dataclasses
import re

from grader.course.location import open_course
from grader.result import AssignmentResult, CheckResult, Edit, Note, Provenance, TaskResult
from grader.term.gradebook import result_key
from grader.term.run import ClassRun
from grader.term.schema import Basis, Decision
from grader.term.stored_results import stored_result
from grader.term.term import Term
from tests.intake.downloads import zipped

COURSE = """\
seed: 1
time_zone: {zone}
late: {late}
assignments:
  - id: lab
    title: Lab 3
    due: {due}
    tasks: [{{id: fit, points: 30}}, {{id: predict, points: 10}}{task}]
{more}hidden_seed: 582903417760214
"""
TREES = "  - {id: trees, title: Decision trees, due: 2026-03-08, tasks: [{id: fit, points: 30}]}\n"
ESSAY = ", {id: essay, points: 10, manual: true}"


def course_in(folder, zone="UTC", late="{percent_per_day: 10}", due="2026-03-01 23:59", more="", task=""):
    folder.mkdir(exist_ok=True)
    (folder / "assignments.yaml").write_text(
        COURSE.format(zone=zone, late=late, due=due, more=more, task=task)
    )
    return open_course(folder)


def judged(assignment, source):
    """`fit` earns the number in the source, or else 20. All other tasks pass.

    Everyone whose `fit` earns less than 25 fails alike.
    """
    points = float((re.findall(rb"fit = (\d+)", source) or [20])[0])
    tasks = [TaskResult(id=task.id, status="passed") for task in assignment.tasks]
    for task in tasks:
        task.checks = [
            CheckResult(id="a", rule="A.", status="passed", weight=points if task.id == "fit" else 1)
        ]
    tasks[0].checks += [CheckResult(id="b", rule="B.", status="failed", weight=30 - points)]
    tasks[0].status = "grader_error" if b"error" in source else "failed" if points < 30 else "passed"
    tasks[0].fingerprint = "alike" if points < 25 else None
    if b"typo" in source:
        tasks[0].edits = [Edit("lab.py", 1, "Look at this name.", "fti", "fit")]
    if b"stub" in source:
        tasks = [
            TaskResult(id=t.id, status="unmarked" if t.manual else "not_attempted") for t in assignment.tasks
        ]
    notes = [Note("The sandbox denied something.", needs_staff=True)] * (b"denied" in source)
    return AssignmentResult(id=assignment.id, tasks=tasks, notes=notes)


class Office:
    """Runs on one output folder."""

    def __init__(self, folder, **course):
        self.folder, self.out, self.course, self.runs = folder, folder / "out", course_in(folder, **course), 0

    def grade(
        self, files=(), roster=None, adjustments=None, only=None, paths=(), name="adjustments.csv", **options
    ):
        """From the names or files of a download, and the text of the tables."""
        self.runs += 1
        if files:
            paths = [self.folder / f"download{self.runs}.zip"]
            paths[0].write_bytes(zipped(files if isinstance(files, dict) else dict.fromkeys(files, b"")))
        for key, file, text in (("roster", "roster.csv", roster), ("adjustments", name, adjustments)):
            if text:
                options[key] = self.folder / file
                options[key].write_bytes(text if isinstance(text, bytes) else text.encode())
        course = dataclasses.replace(
            self.course, assignments=[a for a in self.course.assignments if only in (None, a.id)]
        )
        run = ClassRun(course=course, paths=paths, are_named=bool(only), out=self.out, jobs=1, **options)
        run.judge = self._judge
        self.last = run.run()
        return self

    def _judge(self, term):
        assignments = {assignment.id: assignment for assignment in self.course.config.assignments}
        with term.records.transaction():
            for hand_in in term.records.hand_ins.all().values():
                if not hand_in.refusal:
                    source = term.records.files.get(hand_in.files).get(f"{hand_in.assignment}.py", b"stub")
                    result = judged(assignments[hand_in.assignment], source)
                    term.records.results.put(result_key(hand_in), result)
                    stored = stored_result(result, {result.id: Basis()}, Provenance())
                    term.records.stored_results.put(result_key(hand_in), stored)

    def term(self):
        return contextlib.closing(Term.open(self.out))

    def rows(self, name="grades.csv"):
        return read_csv(self.out / name)

    def column(self, title="score", key="student", name="grades.csv"):
        return {row[key]: row[title] for row in self.rows(name)}

    @property
    def said(self):
        return "\n".join(f"{each.student}: {each.text}" for each in self.last.attention)

    @property
    def reasons(self):
        return [change.reason for change in self.last.moved]


def mark(term, students, task, points, comment=""):
    decision = Decision(who=[], assignment="lab", task=task, kind="mark", points=points, text=comment)
    term.decide((term.student(student), decision) for student in students)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def attempt(user, time, points=20, module="lab"):
    """As Blackboard names it, from a time in March 2026 such as "01-10-00"."""
    return {f"Lab_{user}_attempt_2026-03-{time}-00_{module}.py": f"fit = {points}".encode()}
