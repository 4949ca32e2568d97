"""`grader grade`, run and run again."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from grader.commands.grade.class_run import ClassRun
from grader.course.code import CourseCode
from grader.course.location import open_course
from grader.pipeline import FULL, Grader, workers
from grader.report.html import render_report
from grader.result import Result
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


def log_runs(patch, sources, log):
    grade = Grader.grade

    def logged(grader, submission, only, scope=FULL):
        student = next(
            name for name, text in sources.items() if text.encode() == submission.files["stats.py"]
        )
        with log.open("a") as file:
            print(student, only["stats"], file=file)
        return grade(grader, submission, only, scope)

    patch.setattr(Grader, "grade", logged)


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

    more = ("reference/stats/mistakes.py", "\n", "\nUNUSED = 1\n")
    mistakes = open_course(copy_course(toy_course, tmp_path / "m", more))
    assert grade_class(mistakes, download, out).run_afresh == 2  # those who still fail something

    limits = open_course(
        copy_course(toy_course, tmp_path / "l", ("assignments.yaml", "threads: 8", "threads: 9"))
    )
    assert grade_class(limits, download, out).run_afresh == 4


def test_rewording_a_rule_or_a_hint_runs_no_code(toy_course, tmp_path):
    mistake = CourseCode(toy_course, toy_course.assignments[0]).mistakes[0]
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


def test_an_edited_check_reruns_its_task_alone_and_gives_what_a_fresh_run_gives(
    toy_course, tmp_path, monkeypatch
):
    short = source(largest="return int(np.argmax(values[:50]))")
    sources = {"right": SOLUTION, "short": short, "elsewhere": source(shift="return values")}
    download = write_class(tmp_path / "class", sources)
    grade_class(toy_course, download, tmp_path / "out")
    case = '{"values": np.array([1.0, 3.0, 3.0])}'
    edit = ("reference/stats/checks.py", case, case + ', {"values": np.arange(51.0)}')
    edited, log = open_course(copy_course(toy_course, tmp_path / "course", edit)), tmp_path / "log"
    with monkeypatch.context() as patch:
        log_runs(patch, sources, log)
        moved = moves(grade_class(edited, download, tmp_path / "out"))
    assert log.read_text().splitlines() == [
        "elsewhere ['largest']",
        "right ['largest']",
        "short ['largest']",
        "short None",
    ]
    assert [(student, reason) for student, *_, reason in moved] == [("short", "the checks changed")]
    grade_class(edited, download, tmp_path / "fresh")
    assert outputs(tmp_path / "out/staff/results") == outputs(tmp_path / "fresh/staff/results")


def test_an_edit_to_a_helper_in_checks_py_reruns_the_tasks_that_use_it(toy_course, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "Grader", Grader)
    file, sources = "reference/stats/checks.py", {"wrong": source(largest="return 0")}
    helper = (file, "COMMON = {", "def working(case, answer):\n    return 'Look.'\n\n\nCOMMON = {")
    course = open_course(
        copy_course(
            toy_course, tmp_path / "course", helper, (file, "gap=0.01)),", "gap=0.01)), explain=working,")
        )
    )
    download = write_class(tmp_path / "class", sources)
    grade_class(course, download, tmp_path / "out")
    edited = open_course(copy_course(course, tmp_path / "edited", (file, "'Look.'", "'Look again.'")))
    log_runs(monkeypatch, sources, tmp_path / "log")
    grade_class(edited, download, tmp_path / "out")
    assert (tmp_path / "log").read_text() == "wrong ['largest']\n"
    assert "Look again." in (tmp_path / "out/results/wrong.json").read_text()


def test_a_task_that_fails_as_before_is_run_again_without_those_that_build_on_it(
    toy_course, tmp_path, monkeypatch
):
    root = copy_course(toy_course, tmp_path / "course")
    own = root / "reference/stats/checks"
    own.mkdir()
    shared = own.with_suffix(".py").read_text().replace("from .", "from ..")
    own.with_suffix(".py").unlink()
    (own / "rest.py").write_text(shared)
    case = '{"values": np.array([1.0, 2.0])}'
    total = (
        f'import numpy as np\nfrom grader.authoring import Task\nTask("total").check("few", "F.", [{case}])'
    )
    (own / "total.py").write_text(total)
    sources = {
        "same": source(total="return 2 * float(np.sum(values))"),
        "worse": source(total="return total(values) if values[0] == 77 else 2 * float(np.sum(values))"),
    }
    download = write_class(tmp_path / "class", sources)
    grade_class(open_course(root), download, tmp_path / "out")
    edit = ("reference/stats/checks/total.py", "1.0, 2.0", "77.0, 2.0")
    edited, log = open_course(copy_course(open_course(root), tmp_path / "edited", edit)), tmp_path / "log"
    with monkeypatch.context() as patch:
        log_runs(patch, sources, log)
        grade_class(edited, download, tmp_path / "out")
    assert log.read_text().splitlines() == ["same ['total']", "worse ['total']", "worse None"]
    grade_class(edited, download, tmp_path / "fresh")
    assert outputs(tmp_path / "out/staff/results") == outputs(tmp_path / "fresh/staff/results")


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
