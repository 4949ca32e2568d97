"""Messy downloads of an invented class, as each platform makes them, built from given source files."""

import csv
import io
import json
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

LAYOUTS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "git", "plain")
DUE = datetime(2026, 3, 1, 23, 59)  # in UTC
STALE = b"raise SystemExit('an earlier attempt')\n"
_FIRST = ["Ines", "José", "小明", "Анна", "مريم", "Mary-Jo", "Søren", "Thị Hà", "D'Arcy", "Ines"]
_LAST = ["Okafor", "van der Berg", "王"]


@dataclass
class Student:
    """In each ten, the first and the last share a name."""

    number: int
    files: dict[str, bytes]  # as they would lie in a clean folder
    entry: str = ""  # the id that the grader should give them

    def __post_init__(self):
        self.first, self.last = _FIRST[self.number % 10], _LAST[self.number // 10 % 3]
        self.name = f"{self.first} {self.last}"
        self.sid, self.login, self.lms_id = f"{self.number + 41:05}", f"s_{self.number}", 4100 + self.number
        self.email = f"{self.login}@example.edu"
        self.late = self.number % 7 == 3
        self.time = DUE + timedelta(hours=9 if self.late else -14, minutes=6)


@dataclass
class Built:
    path: Path
    roster: Path  # the platform's own export, if we read it, with one more student who handed in nothing
    students: list[Student]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps(
        {"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Lab"}, *code]}
    ).encode()


def build(layout, folder, work, modules, *, resave=False):
    """`work` has a {file name: bytes} for each student.

    With `resave`, some modules become notebooks or gain a byte-order mark and CRLF, so that they behave
    the same but are no longer the same bytes.
    """
    students = [Student(number, files) for number, files in enumerate(work)]
    files = {}
    for student in students:
        files |= _PLATFORMS[layout](student, _uploads(student, modules, resave))
    if layout == "gradescope":
        files["submission_metadata.yml"] = ("---\n" + "...\n".join(map(_metadata, students))).encode()
    if layout == "brightspace":
        files["index.html"] = b"<html></html>"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "download.zip"
    if layout == "git":
        path = write_files(folder / "lab-3-submissions", files)
    else:
        wrapper = {"gradescope": "assignment_555_export/", "plain": "Lab 3/"}.get(layout, "")
        path.write_bytes(zipped({wrapper + name: data for name, data in files.items()}))
    roster = folder / "roster.csv"
    rows = _ROSTERS.get(layout, _plain_roster)([*students, Student(len(students), {})])
    with roster.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return Built(path, roster, students)


def _uploads(student, modules, resave):
    files, style = dict(student.files), student.number % 8
    own = {f"{module}.py": module for module in modules if f"{module}.py" in files}
    if style == 1:
        return {f"{name[:-3].title()} (2)-1.py" if name in own else name: d for name, d in files.items()}
    if style == 2:
        twins = {f"__MACOSX/lab/._{name}": b"\0\5\26\7" for name in files}
        return {"lab.zip": zipped({f"lab/{name}": data for name, data in files.items()} | twins)}
    if style == 3:
        inner = zipped({f"my work\\src\\{name}": data for name, data in files.items()})
        return {"final.ZIP": zipped({"final/code.zip": inner, "final/report.pdf": b"%PDF"})}
    if style == 4:
        clutter = {"env/pyvenv.cfg": b"", **{f"env/lib/{name}": STALE for name in own}}
        return {"all.zip": zipped(files | clutter | {f"backup/{name}": STALE for name in own})}
    if style == 5:
        return {f"lab3_{name[:-3]}_final.py" if name in own else name: d for name, d in files.items()}
    for name, module in own.items() if resave else ():
        if style == 6:
            files[f"{module}.ipynb"] = notebook("%matplotlib inline\n!pip list", files.pop(name).decode())
        if style == 7:
            files[name] = b"\xef\xbb\xbf" + files[name].replace(b"\n", b"\r\n")
    return files | {"notes.pdf": b"%PDF"}


def _canvas(student, uploads):
    name = "".join(filter(str.isalpha, f"{student.last}{student.first}".lower()))
    student.entry = f"{name}_{student.lms_id}"
    start = f"{name}{'_LATE' * student.late}_{student.lms_id}"
    return {f"{start}_{880000 + 20 * student.number + at}_{n}": uploads[n] for at, n in enumerate(uploads)}


def _moodle(student, uploads):
    student.entry = f"{student.name}_{student.lms_id}".replace(" ", "_")
    start = f"{student.name}_{student.lms_id}_assignsubmission"
    joint = ("/", "_/", "_")[student.number % 3]
    text = {f"{start}_onlinetext/onlinetext.html": b"Sorry!"} if student.number % 5 == 0 else {}
    return text | {f"{start}_file{joint}{name}": data for name, data in uploads.items()}


def _attempts(student, uploads):
    yield student.time, uploads
    if student.number % 4 == 0:  # in February, which sorts before March by date but not by day
        yield student.time - timedelta(days=3), dict.fromkeys(student.files, STALE)


def _blackboard(student, uploads):
    student.entry, files = student.login, {}
    for time, attempt in _attempts(student, uploads):
        start = f"Lab_3_{student.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        files[f"{start}.txt"] = f"Name: {student.name} ({student.login})\n".encode()
        files |= {f"{start}_{name}": data for name, data in attempt.items()}
    return files


def _brightspace(student, uploads):
    student.entry = f"{student.name}_{student.lms_id}".replace(" ", "_")
    return {
        f"{student.lms_id}-700321 - {student.name} - {time:%b %-d, %Y %-I%M %p}/{name}": data
        for time, attempt in _attempts(student, uploads)
        for name, data in attempt.items()
    }


def _gradescope(student, uploads):
    student.entry = student.email
    return {f"submission_{90000 + student.number}/{name}": data for name, data in uploads.items()}


def _metadata(student):
    return (
        f"submission_{90000 + student.number}:\n  :submitters:\n  - :name: {student.name}\n"
        f"    :sid: '{student.sid}'\n    :email: {student.email}\n"
        f"  :created_at: {student.time:%Y-%m-%d %H:%M:%S}.000000000 Z\n"
        "  :results:\n    output: |\n      ...\n"
        "  :history:\n  - :created_at: 2020-01-01 00:00:00.000000000 Z\n"
    )


def _git(student, uploads):
    student.entry = f"lab-3-{student.login}"
    return {f"{student.entry}/{name}": data for name, data in (uploads | {".git/HEAD": b"ref"}).items()}


def _plain(student, uploads):
    student.entry = student.login
    if student.number % 3 == 0:
        return {f"{student.login}.zip": zipped(uploads)}
    return {f"{student.login}/{name}": data for name, data in uploads.items()}


def _canvas_roster(students):
    yield [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Quiz (7)",
        "Lab 3 (77120)",
        "Final Score",
    ]
    yield ["", "", "", "", "", "", "Manual Posting", ""]
    yield ["    Points Possible", "", "", "", "", "5.00", "20.00", "(read only)"]
    for s in students:
        yield [f"{s.last}, {s.first}", s.lms_id, s.sid, s.login, "ML-A", "4.00", "", "80.00"]
    yield ["Student, Test", "999", "", "5f0c1e", "ML-A", "", "", ""]


def _moodle_roster(students):
    grade = ["Grade", "Maximum Grade", "Grade can be changed"]
    modified = ["Last modified (submission)", "Last modified (grade)"]
    yield ["Identifier", "Full name", "Email address", "Status", *grade, *modified, "Feedback comments"]
    for s in students:
        time = f"{s.time:%A, %-d %B %Y, %-I:%M %p}" if s.files else "-"
        yield [
            f"Participant {s.lms_id}",
            s.name,
            s.email,
            "Submitted",
            "",
            "20.00",
            "Yes",
            time,
            "-",
            "Seen.",
        ]


def _plain_roster(students):
    yield ["Name", "Student ID", "Username", "Email", "Section"]
    yield from ([s.name, s.sid, s.login, s.email, "ML-A"] for s in students)


_PLATFORMS = dict(
    zip(LAYOUTS, (_canvas, _moodle, _blackboard, _brightspace, _gradescope, _git, _plain), strict=True)
)
_ROSTERS = {"canvas": _canvas_roster, "moodle": _moodle_roster}
