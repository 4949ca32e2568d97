"""Folders that earlier versions wrote, less their HTML."""

import zipfile
from pathlib import Path

import pytest

from grader.course.location import open_course
from grader.errors import UsageError
from grader.term import migrations
from grader.term.inputs import RunInputs
from grader.term.publication import publish
from grader.term.run import ClassRun
from grader.term.term import Term
from tests.lms.classes import Office, read_csv
from tests.mark.markers import Tab
from tests.mark.test_exchange import exported, mark, save


@pytest.fixture
def folder(tmp_path):
    """Of version 0.1.0. The second of two weeks was graded over the first."""
    with zipfile.ZipFile(Path(__file__).with_name("folder-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def add(folder, **inputs):
    course = open_course(folder / "course")
    with Term.held(folder / "out", course) as term:
        RunInputs(course=course, **inputs).add_to(term)
        migrations.after_grading(term.records, term.config)
        return publish(term.book, term.folder).moved, term.records.hand_ins.all().values()


def test_it_opens_whole_and_its_inputs_can_be_given_again(folder):
    before = read_csv(folder / "out/grades.csv")
    (folder / "out/upload").mkdir()
    (folder / "out/upload/canvas.csv").write_text("as it was")
    moved, hand_ins = add(folder)
    assert read_csv(folder / "out/by-assignment/two/grades.csv") == before and moved == []
    assert [row["one"] for row in read_csv(folder / "out/grades.csv")] == ["10", "6", "", ""]
    assert "Shared a file" in (folder / "out/reports/bo.html").read_text()
    assert (folder / "out/upload/two/canvas.csv").read_text() == "as it was"
    assert [(h.owner, h.assignment) for h in hand_ins if h.is_whole and not h.refusal] == [("ana", "two")]

    add(folder, paths=[folder / "w1"])
    _, again = add(
        folder, paths=[folder / "w2"], roster=folder / "roster.csv", adjustments=folder / "adj.csv"
    )
    assert [h.id for h in again] == [h.id for h in hand_ins] and all(h.is_whole for h in again)
    with Term.held(folder / "out", open_course(folder / "course")) as term:
        assert [d.points for d in term.book.decisions[term.student("bo")]] == [-1.5]


def test_it_is_refused_to_another_course(folder):
    with pytest.raises(UsageError, match="another course"):
        Office(folder).grade(["a/lab.py", "b/lab.py"])


@pytest.fixture
def format_1(tmp_path):
    """Ben and Fay have credit for a misspelt name, and Cy for a wrong divisor. Staff added 3 to Fay's 5.

    They added 2 for Di and Eve as a group. Ada's essay follows a rubric, and Cy's has a typed zero.
    """
    with zipfile.ZipFile(Path(__file__).with_name("database-1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def column(folder, title):
    return [row[title] for row in read_csv(folder / "out/grades.csv")]


def test_a_database_of_format_1_keeps_every_score_and_its_sheet_still_means_the_same(format_1):
    out, sheet, totals = format_1 / "out", format_1 / "marks.csv", column(format_1, "score")
    assert mark(out, "--import", sheet).output == "0 marks taken in, 7 already here.\n"
    assert column(format_1, "score") == totals and len(read_csv(out / "staff/history.csv")) == 5  # as before
    assert column(format_1, "lab.mean") == ["10", "5", "5", "2", "2", "8"]
    exported(out, format_1 / "new.csv")
    assert mark(out, "--import", format_1 / "new.csv").output.startswith("0 marks taken in")

    rows = read_csv(sheet)
    rows[-1]["points"], rows[-2]["points"] = "4", "1"  # additions, for Fay and Eve
    assert mark(out, "--import", save(sheet, rows)).output.startswith("2 marks taken in")
    tab = Tab(out)
    tab.open(id=tab.rows("task:lab.essay")[0]["id"]).item("a", "Vague", -2)
    tab.app.close()
    mark(out, "--import", sheet)
    assert column(format_1, "lab.mean")[4:] == ["1", "9"]
    assert column(format_1, "lab.essay") == ["3", "4", "0", "", "2", "2"]


def test_credit_for_a_near_miss_that_a_regrade_would_take_away_becomes_a_mark(format_1):
    totals = column(format_1, "score")
    run = ClassRun(
        course=open_course(format_1 / "course"),
        adjustments=format_1 / "staff.csv",
        out=format_1 / "out",
        jobs=1,
    )
    finished = run.run()
    assert finished.run_afresh == 6 and column(format_1, "score") == totals and finished.moved == []
    kept = [
        path.stem for path in (format_1 / "out/reports").iterdir() if "keeps the credit" in path.read_text()
    ]
    assert kept == ["ben"]  # Cy's answers still earn it
    assert run.run().run_afresh == 0 and column(format_1, "score") == totals
