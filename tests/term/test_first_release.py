"""A folder that version 0.1.0 wrote, less its HTML. The second of two weeks was graded over the first."""

import zipfile
from pathlib import Path

import pytest

from grader.course.location import open_course
from grader.errors import UsageError
from grader.term.inputs import Inputs
from grader.term.publication import publish
from grader.term.term import Term
from tests.lms.classes import Office, read_csv


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("folder-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def add(folder, **inputs):
    course = open_course(folder / "course")
    with Term.held(folder / "out", course) as term:
        Inputs(course=course, **inputs).add_to(term)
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
