"""A small course, and a class run through the gradebook with made-up scores."""

import csv

from grader.course.location import open_course
from grader.lms import Gradebook, Row, read_roster
from grader.lms.download import read_class
from grader.result import AssignmentResult, Result, TaskResult
from tests.intake.downloads import zipped

COURSE = """\
seed: 1
time_zone: {zone}
late: {late}
assignments:
  - id: lab
    title: Lab 3
    due: {due}
    tasks: [{{id: fit, points: 30}}, {{id: predict, points: 10}}]
hidden_seed: 582903417760214
"""


def course_in(folder, zone="UTC", late="{percent_per_day: 10}", due="2026-03-01 23:59"):
    (folder / "assignments.yaml").write_text(COURSE.format(zone=zone, late=late, due=due))
    return open_course(folder)


def judged(student, fit=20.0, status="failed"):
    tasks = [
        TaskResult(id="fit", score=fit, max_score=30, status=status),
        TaskResult(id="predict", score=10, max_score=10, status="passed"),
    ]
    lab = AssignmentResult(id="lab", score=fit + 10, max_score=40, tasks=tasks)
    return Result(student=student, score=fit + 10, max_score=40, assignments=[lab])


def open_book(folder, names, roster=None, adjustments=None, column=None):
    """From the names in a download, and the text of the other files."""
    (folder / "class.zip").write_bytes(zipped(dict.fromkeys(names, b"")))
    for name, text in (("roster.csv", roster), ("adjustments.csv", adjustments)):
        (folder / name).write_text(text or "", encoding="utf-8")
    roster = roster and read_roster(folder / "roster.csv")
    download = read_class(folder / "class.zip", ["lab"], roster)
    book = Gradebook(course_in(folder), download, roster, adjustments and folder / "adjustments.csv", column)
    return book, [entry.student for entry in download.entries]


def export(folder, *args, **options):
    book, students = open_book(folder, *args, **options)
    return book.export(folder, [Row.of(book.apply(judged(student))) for student in students])


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def said(exported):
    return "\n".join(f"{each.student}: {each.text}" for each in exported.attention)
