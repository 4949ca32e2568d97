"""`grader grade`, run and run again."""

import json
import os
import random
import shutil
from pathlib import Path

import msgspec
import pytest

from grader.course.code import CourseCode
from grader.course.known_mistakes import known_in
from grader.course.location import open_course
from grader.pipeline import Grader, workers
from grader.report.html import render_report
from grader.result import Result
from grader.term.run import ClassRun
from tests.intake.downloads import build
from tests.lms.classes import read_csv
from tests.toys import SOLUTION, copy_course, run, source, write_class

CLASS = {
    "right": SOLUTION,
    "wrong": source(total="return 2 * sum(values)"),
    "chance": source(largest="return np.random.default_rng().integers(3)"),
    "broken": source(shift="return ("),
}


def grade_class(course, download, out, **options):
    return ClassRun(course=course, paths=[download], out=out, **{"jobs": 1} | options).run()


def moves(finished):
    return [(change.student, change.before, change.after, change.reason) for change in finished.moved]


def outputs(folder):
    files = (
        path
        for path in folder.rglob("*")
        if path.is_file() and not path.relative_to(folder).parts[0].startswith(".")
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def first_run(toy_course, tmp_path_factory):
    """The command itself, with three workers and all the feedback."""
    folder = tmp_path_factory.mktemp("first_run")
    download = write_class(folder / "class", CLASS)
    done = run("grade", download, "--out", folder / "out", "--course", toy_course.root, "--jobs", 3)
    assert done.returncode == 0 and "The code of 4 was run" in done.stdout, done.stderr
    return folder


@pytest.fixture
def graded(first_run, tmp_path):
    """A copy of its download and of its output folder."""
    return [shutil.copytree(first_run / name, tmp_path / name) for name in ("class", "out")]


def test_the_outputs_are_the_same_whatever_the_number_of_jobs(toy_course, first_run, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "Grader", Grader)
    grade_class(toy_course, first_run / "class", tmp_path, jobs=1)
    files = outputs(tmp_path)
    assert files == outputs(first_run / "out")
    assert {"index.html", "grades.csv", "reports/wrong.html", "results/wrong.json"} <= set(files)
    assert json.loads(files["results/wrong.json"])["score"] == 40
    for name, staff in (("results/wrong.json", False), ("staff/results/wrong.json", True)):
        checks = json.loads(files[name])["assignments"][0]["tasks"][0]["checks"]
        assert any(check["failure"] for check in checks if check["hidden"]) == staff


def test_a_rerun_does_only_what_changed_and_says_why(toy_course, graded, tmp_path):
    download, out = graded
    first = outputs(out)
    (out / "reports/right.html").unlink()
    assert grade_class(toy_course, download, out).run_afresh == 0
    assert outputs(out) == first

    write_class(download, {"wrong": SOLUTION + "# mended"})
    mended = grade_class(toy_course, download, out)
    assert (mended.run_afresh, moves(mended)) == (1, [("wrong", 40, 50, "a later hand-in counts")])
    assert grade_class(toy_course, download, out).moved == []

    points = open_course(
        copy_course(toy_course, tmp_path / "p", ("assignments.yaml", "points: 10", "points: 20"))
    )
    rescored = grade_class(points, download, out)
    assert (rescored.run_afresh, [change.reason for change in rescored.moved]) == (
        0,
        ["the points changed"] * 4,
    )
    assert json.loads((out / "results/right.json").read_text())["score"] == 60

    limits = open_course(
        copy_course(toy_course, tmp_path / "l", ("assignments.yaml", "threads: 8", "threads: 9"))
    )
    assert grade_class(limits, download, out).run_afresh == 4


def test_rewording_a_rule_or_a_hint_runs_no_code(toy_course, tmp_path):
    mistake = known_in(CourseCode(toy_course, toy_course.assignments[0])).usable[0]
    download = write_class(tmp_path / "class", {"right": SOLUTION, "wrong": mistake.apply(SOLUTION)})
    grade_class(toy_course, download, tmp_path / "out")
    assert mistake.explanation in (tmp_path / "out/results/wrong.json").read_text()
    hint = ("reference/stats/mistakes.py", mistake.explanation, "Think again.")
    rule = ("reference/stats/checks.py", "It uses the weights.", "Weights matter.")
    reworded = open_course(copy_course(toy_course, tmp_path / "course", hint, rule))
    assert grade_class(reworded, download, tmp_path / "out").run_afresh == 0
    files = outputs(tmp_path / "out")
    assert (
        b"Think again." in files["reports/wrong.html"] and b"Weights matter." in files["reports/right.html"]
    )
    assert not any(old.encode() in content for _, old, _ in (hint, rule) for content in files.values())


SMALL_COURSE = {
    "assignments.yaml": """
seed: 1
hidden_seed: 2718281828459045
allowed_imports: [units]
assignments:
  - id: cut
    tasks: [{id: threshold, points: 10}, {id: left, points: 10, uses: [threshold]}]
""",
    "data/pairs.txt": "2 4\n1 9",
    "site/units.py": "STEP = 0",
    "reference/cut/cut.py": """
import units
def threshold(a, b):
    return (a + b) / 2
def left(a, b):
    return [x + units.STEP for x in (a, b) if x <= threshold(a, b)]
""",
    "reference/cut/alternatives/other.py": """
import units
def threshold(a, b):
    return (b + a) / 2
def left(a, b):
    return [x + units.STEP for x in (a, b) if x <= threshold(a, b)]
""",
    "reference/cut/checks.py": """
from pathlib import Path
from grader.authoring import Task, one_of
lines = (Path(__file__).parents[2] / "data/pairs.txt").read_text().splitlines()
CASES = [dict(zip("ab", map(int, line.split()))) for line in lines]
Task("threshold").check("v", "It separates.", CASES, accept=lambda c: one_of([c.a, (c.a + c.b) / 2]))
Task("left").check("v", "It splits.", CASES, weight=1)
Task("left").check("w", "It splits large numbers.", [{"a": 50, "b": 60}, {"a": 70, "b": 80}])
""",
}
SMALL_CLASS = {
    "strict": "def threshold(a, b): return a if a > 1 else -1\n"
    "def left(a, b): return [x for x in (a, b) if x < threshold(a, b)]",
    "narrow": "def threshold(a, b): return a\ndef left(a, b): return [a] if a < 55 else []",
}
EDITS = [
    ("reference/cut/alternatives/other.py", "(b + a) / 2", "a"),
    ("data/pairs.txt", "2 4", "2 4\n99 100"),
    ("site/units.py", "0", "1"),
    ("reference/cut/checks.py", "weight=1", "weight=3"),
]


def test_after_any_edit_a_regrade_equals_a_fresh_grade(tmp_path):
    root = tmp_path / "course"
    for name, text in SMALL_COURSE.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for student, text in SMALL_CLASS.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "cut.py").write_text(text)

    def results(course, out):
        environment = os.environ | {"PYTHONPATH": str(root / "site"), "PYTHONDONTWRITEBYTECODE": "1"}
        done = run("grade", tmp_path / "class", "--course", course, "--out", out, env=environment)
        assert done.returncode == 0, done.stderr
        return outputs(out / "staff/results")

    before = results(root, tmp_path / "out")
    for file, old, new in random.Random(0).sample(EDITS, len(EDITS)):
        (root / file).write_text((root / file).read_text().replace(old, new))
        after = results(root, tmp_path / "out")
        assert after != before, file
        before = after
    fresh = shutil.copytree(root, tmp_path / "fresh", ignore=shutil.ignore_patterns(".bank"))
    assert results(fresh, tmp_path / "fresh_out") == before


def test_an_adjustment_shows_in_the_report_without_running_code(toy_course, graded, tmp_path):
    download, out = graded
    (tmp_path / "adjustments.csv").write_text("student,points,comment\nwrong,2.5,Nearly there\n")
    finished = grade_class(toy_course, download, out, adjustments=tmp_path / "adjustments.csv")
    assert (finished.run_afresh, moves(finished)) == (0, [("wrong", 40, 42.5, "an adjustment was made")])
    assert "Nearly there" in (out / "reports/wrong.html").read_text()


def test_a_link_to_the_solution_earns_nothing(toy_course, graded):
    download, out = graded
    (download / "link").mkdir()
    (download / "link/stats.py").symlink_to(toy_course.reference / "stats/stats.py")
    summaries = grade_class(toy_course, download, out).summaries
    assert [s.score for s in summaries if s.student == "link"] == [0]


def test_a_messy_download_gives_the_scores_of_clean_files(toy_course, first_run, tmp_path):
    clean = {row["student"]: float(row["score"]) for row in read_csv(first_run / "out/grades.csv")}
    names = ["right", "wrong", "broken"]
    texts, scores = [CLASS[name] for name in names], [clean[name] for name in names]
    built = build(
        "canvas", tmp_path, [{"stats.py": texts[n % 3].encode()} for n in range(9)], ["stats"], resave=True
    )
    grade_class(toy_course, built.path, tmp_path / "out", roster=built.roster, column="Lab 3")
    totals = {row["student"]: row["score"] for row in read_csv(tmp_path / "out/grades.csv")}
    assert [float(totals[student.entry]) for student in built.students] == scores * 3


def test_a_stored_result_of_format_1_stays_readable():
    result = msgspec.json.decode(Path(__file__).with_name("result-format-1.json").read_bytes(), type=Result)
    assert (result.student, result.score, result.tasks[0].status) == ("wrong", 40, "failed")
    assert "2 times the right one" in render_report(result)
