"""Thirty students and three assignments, against a gradebook that is worked out here without the grader."""

import itertools
import os
import random
import shutil
from datetime import datetime, timedelta

import pytest
from msgspec import msgpack

from grader.course.location import open_course
from grader.term import folder as output_folder
from grader.term import regrading
from grader.term.records import Records
from grader.term.run import ClassRun
from tests.intake.downloads import write_files, zipped
from tests.lms.classes import read_csv

STUDENTS = [f"s{n:02}" for n in range(30)]
DUE = {id: datetime(2027, 2, day, 23, 59) for id, day in (("one", 1), ("two", 8), ("three", 15))}
COURSE = """\
seed: 1
hidden_seed: 582903417760214
time_zone: UTC
late: {percent_per_day: 10, max_percent: 30, slip_days: 2}
assignments:
  - {id: one, due: 2027-02-01, tasks: [{id: f, points: 10}]}
  - {id: two, due: 2027-02-08, tasks: [{id: f, points: 10}]}
  - {id: three, due: 2027-02-15, tasks: [{id: f, points: 10}, {id: essay, points: 5, manual: true}]}
"""
CHECKS = "from grader.authoring import Task\nf = Task('f')\nf.check('values', 'It doubles.', {})\n"
LAX, STRICT = [{"x": 2}, {"x": 3}], [{"x": 2}, {"x": 3}, {"x": -1}]
BODIES = {"right": "2 * x", "wrong": "None", "positive": "2 * abs(x)"}  # the last passes only the lax check
DROPS, DISPUTES = "s07", "s11"


def invent():
    chance, hand_ins, extensions = random.Random(5), [], {}
    for id, student in itertools.product(DUE, STUDENTS):
        if (student == DROPS and id != "one") or (
            student not in (DROPS, DISPUTES) and chance.random() < 0.05
        ):
            continue
        time = DUE[id] + timedelta(hours=chance.choice([-50, -20, -1, 0, 3, 30, 60, 130]))
        first, second = chance.sample(list(BODIES), 2)
        hand_ins.append((id, student, time, first, f"{id}.zip"))
        if chance.random() < 0.2:
            hand_ins.append(
                (id, student, time + timedelta(hours=chance.choice([1, 26])), second, f"{id}-again.zip")
            )
        if chance.random() < 0.15:
            extensions[id, student] = DUE[id] + timedelta(days=chance.choice([1, 3]))
    essays = {student: chance.randrange(6) for id, student, *_ in hand_ins if id == "three"}
    return hand_ins, extensions, essays


HAND_INS, EXTENSIONS, ESSAYS = invent()


def expected():
    book = {}
    for student in STUDENTS:
        slip_days, book[student] = 2, dict.fromkeys(DUE)
        for id in DUE:
            if attempts := [(time, body) for a, s, time, body, _ in HAND_INS if (a, s) == (id, student)]:
                time, body = max(attempts)
                points = 10 * (body == "right" or (body == "positive" and id != "two"))
                points += ESSAYS[student] if id == "three" else 0
                days = next(
                    d
                    for d in itertools.count()
                    if time <= EXTENSIONS.get((id, student), DUE[id]) + timedelta(d)
                )
                free = min(days, slip_days)
                slip_days -= free
                dispute = 1.5 if (student, id) == (DISPUTES, "one") else 0
                book[student][id] = round(points * (10 - min(days - free, 3)) / 10 + dispute, 2)
    return book


def found(out):
    rows = read_csv(out / "grades.csv")
    for row in rows:
        assert float(row["score"]) == pytest.approx(sum(float(row[id] or 0) for id in DUE))
    return {row["student"]: {id: float(row[id]) if row[id] else None for id in DUE} for row in rows}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    files = {"assignments.yaml": COURSE}
    for id in DUE:
        files |= {
            f"reference/{id}/{id}.py": "def f(x):\n    return 2 * x\n",
            f"reference/{id}/checks.py": CHECKS.format(LAX),
        }
        enrolled = (student for student in STUDENTS if student != DROPS or id == "one")
        files[f"{id}.csv"] = "username\n" + "\n".join(enrolled)
    rows = [f"{student},{id},,,{due}" for (id, student), due in EXTENSIONS.items()]
    rows += [f"{student},three,essay,{points}," for student, points in ESSAYS.items()]
    files["staff.csv"] = "\n".join(["student,assignment,task,points,due", *rows, f"{DISPUTES},one,f,1.5,"])
    folder = write_files(
        tmp_path_factory.mktemp("inputs"), {name: text.encode() for name, text in files.items()}
    )
    for name in {hand_in[-1] for hand_in in HAND_INS}:
        work = {
            f"HW_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{id}.py": f"def f(x): return {BODIES[body]}"
            for id, student, time, body, download in HAND_INS
            if download == name
        }
        (folder / name).write_bytes(zipped(work))
    return folder


def grade(inputs, out, *downloads, **tables):
    paths, tables = (
        [inputs / name for name in downloads],
        {key: inputs / name for key, name in tables.items()},
    )
    return ClassRun(course=open_course(inputs), paths=paths, out=out, jobs=1, **tables).run()


@pytest.fixture(scope="module")
def term(inputs, tmp_path_factory):
    """Graded for real, and then a check is corrected."""
    out = tmp_path_factory.mktemp("term")
    grade(
        inputs, out, *(path.name for path in inputs.glob("*.zip")), roster="one.csv", adjustments="staff.csv"
    )
    (inputs / "reference/two/checks.py").write_text(CHECKS.format(STRICT))
    return out, grade(inputs, out)


@pytest.fixture
def replayed(term, monkeypatch):
    """Other runs take each program's result from that term, and start no sandbox."""
    records = Records(output_folder.OutputFolder(term[0]).database)

    def run(pool, function, jobs):
        for job in jobs:
            results = [records.results.get(key) for key in job.keys.values()]
            yield job, msgpack.encode(regrading.Result(student="", assignments=results))

    monkeypatch.setattr(regrading.Pool, "run", run)
    yield
    records.close()


def test_the_gradebook_is_right_and_a_corrected_check_reruns_one_assignment(term):
    out, regrade = term
    assert found(out) == expected()
    assert {(change.assignment, change.reason) for change in regrade.moved} == {("two", "the checks changed")}
    assert regrade.run_afresh == len({student for id, student, *_ in HAND_INS if id == "two"})


def test_the_order_of_downloads_makes_no_difference(inputs, term, replayed, tmp_path):
    steps = [(id, f"{id}{again}.zip") for id in DUE for again in ("", "-again")]
    for id, name in reversed(steps):
        grade(inputs, tmp_path, name, roster=f"{id}.csv")
    finished = grade(inputs, tmp_path, "one.zip", adjustments="staff.csv")
    # Only these rosters show that one student has left, which takes the later weeks out of their maximum.
    rows = read_csv(term[0] / "grades.csv")
    assert read_csv(tmp_path / "grades.csv") == [
        row | {"max_score": "10"} if row["student"] == DROPS else row for row in rows
    ]
    assert not [each for each in finished.attention if each.student == DROPS and "handed in" in each.text]


def test_a_kill_at_any_step_loses_nothing(inputs, term, replayed, tmp_path, monkeypatch):
    """The same run is killed again and again, each time after more commits and writes."""
    start, out = tmp_path / "start", tmp_path / "out"
    grade(
        inputs,
        start,
        "one.zip",
        "one-again.zip",
        "two.zip",
        "two-again.zip",
        "three.zip",
        roster="one.csv",
        adjustments="staff.csv",
    )
    shutil.copytree(start, out)
    history = grade(inputs, start, "three-again.zip").moved
    run, write, steps = Records.run, output_folder.write_whole, itertools.count()

    def run_until(records, statement, *values):
        if statement == "COMMIT" and records._connection.total_changes and next(steps) == last:
            os._exit(9)
        return run(records, statement, *values)

    def write_until(*arguments):
        return os._exit(9) if next(steps) == last else write(*arguments)

    for last in (0, 1, 2, 3, 20, 45, *range(70, 200, 3)):  # noqa: B007
        if (child := os.fork()) == 0:
            try:
                monkeypatch.setattr(Records, "run", run_until)
                monkeypatch.setattr(output_folder, "write_whole", write_until)
                grade(inputs, out, "three-again.zip")
                os._exit(0)
            finally:
                os._exit(1)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != 9:
            break
    assert status == 0 and last > 20 and found(out) == expected()
    kept = [(row["student"], row["reason"]) for row in read_csv(out / "staff/history.csv")]
    assert kept == [(change.student, change.reason) for change in history] != []
    for path in start.glob("**/reports/*.html"):
        assert (out / path.relative_to(start)).read_bytes() == path.read_bytes()
