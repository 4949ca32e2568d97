import csv
import re
import zipfile

import pytest

from grader.errors import UsageError
from grader.lms import Gradebook, Row, read_roster
from grader.lms.download import read_class
from grader.lms.table import write_table
from tests.intake.downloads import LAYOUTS, build
from tests.lms.classes import course_in, export, judged, open_book, read_csv, said

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,{}\n"
MOODLE = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)\n"


def run_class(layout, folder):
    """Student n scores n + 10 of 40, but the first is refused and the second meets a grader error."""
    built = build(layout, folder, [{"lab.py": b""}] * 30, ["lab"])
    roster = read_roster(built.roster)
    book = Gradebook(course_in(folder), read_class(built.path, ["lab"], roster), roster)
    refused, broken, *graded = built.students
    rows = [
        Row(refused.entry, "refused", "Damaged."),
        Row.of(book.apply(judged(broken.entry, 0, "grader_error"))),
    ]
    for student in graded:
        rows.append(Row.of(book.apply(judged(student.entry, student.number))))
        (folder / f"{student.entry}.html").write_text(student.sid)
    return built, graded, book.export(folder / "out", rows, lambda student: folder / f"{student}.html")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_grade_reaches_its_own_student(layout, tmp_path):
    _, graded, exported = run_class(layout, tmp_path)
    rows = read_csv(tmp_path / "out/grades.csv")
    by_student = {row["student"]: row for row in rows}
    for student in graded:
        row = by_student[student.entry]
        penalised = student.late and layout not in ("canvas", "git", "plain")
        assert float(row["score"]) == pytest.approx((student.number + 10) * (0.9 if penalised else 1))
        assert float(row["lab.fit"]) == student.number
        if layout == "brightspace" and student.number % 10 in (0, 9):  # namesakes, with no id in common
            assert row["id"] == "" and f"{student.entry}: {student.name} fits lines" in said(exported)
        else:
            assert student.sid == row["id"] or student.email == row["email"]
    ungraded = [row for row in rows if row["status"] != "graded"]
    assert {row["status"] for row in ungraded} == {"refused", "grader_error", "missing"}
    assert {row["score"] + row["lab"] + row["lab.predict"] for row in ungraded} == {""}
    assert layout == "brightspace" or len(rows) == 31


def test_the_canvas_file_obeys_the_import_rules(tmp_path):
    _, graded, exported = run_class("canvas", tmp_path)
    rows = read_csv(tmp_path / "out/upload/canvas.csv")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 3 (77120)"]
    uploaded = {(row["ID"], row["SIS User ID"]): float(row["Lab 3 (77120)"]) for row in rows}
    assert uploaded == {(str(s.lms_id), s.sid): (s.number + 10) / 2 for s in graded}
    assert "scaled" in said(exported)
    flagged = {each.student for each in exported.attention if "marks this late" in each.text}
    assert flagged == {student.entry for student in graded if student.late}


def test_the_moodle_files_obey_the_import_rules(tmp_path):
    built, graded, _ = run_class("moodle", tmp_path)
    before = {row["Identifier"]: row for row in read_csv(built.roster)}
    after = {row["Identifier"]: row for row in read_csv(tmp_path / "out/upload/moodle.csv")}
    grades = {f"Participant {s.lms_id}": (s.number + 10) * (0.45 if s.late else 0.5) for s in graded}
    assert after == {id: before[id] | {"Grade": f"{grade:.2f}"} for id, grade in grades.items()}
    with zipfile.ZipFile(tmp_path / "out/upload/moodle-feedback.zip") as archive:
        pattern = r"[^_.~][^_/]*_(\d+)_assignsubmission_file/report\.html"
        reports = {int(re.fullmatch(pattern, name)[1]): archive.read(name) for name in archive.namelist()}
    assert reports == {student.lms_id: student.sid.encode() for student in graded}


def test_canvas_keeps_an_excuse_and_takes_split_names(tmp_path):
    roster = "LastName;FirstName;ID;Section;Notes;Lab 3 (7)\nRuiz;Ana;1;A;x;EX\nLi;Bo;2;A;y;17,50\n"
    export(tmp_path, ["ruizana_1_11_lab.py", "libo_2_12_lab.py"], roster)
    assert (tmp_path / "upload/canvas.csv").read_text() == "Student,ID,Section,Lab 3 (7)\nBo Li,2,A,30\n"


def test_the_canvas_column_is_never_guessed(tmp_path):
    names, roster = ["ana_1_11_lab.py"], CANVAS.format("Quiz (7),Essay (8)") + "Ana,1,,a,A,,\n"
    exported = export(tmp_path, names, roster)
    assert exported.files == [tmp_path / "grades.csv"] and "Quiz (7), Essay (8)" in said(exported)
    for column in ("essay", "8", "Essay (8)"):
        assert read_csv(export(tmp_path, names, roster, column=column).files[1])[0]["Essay (8)"] == "30"
    with pytest.raises(UsageError, match="does not name one assignment"):
        open_book(tmp_path, names, roster, column="Lab")


def test_a_loose_fit_never_overwrites_canvas_s_grades(tmp_path):
    for title in ("Midterm (7)", "Lab 31 (7)"):
        exported = export(tmp_path, ["ana_1_11_lab.py"], CANVAS.format(title) + "Ana,1,,a,A,55\n")
        assert exported.files == [tmp_path / "grades.csv"]
        exported = export(tmp_path, ["ana_1_11_lab.py"], CANVAS.format(title) + "Ana,1,,a,A,\n")
        assert f"fills in {title}" in said(exported)


def test_a_moodle_group_s_number_is_not_taken_for_a_participant_s(tmp_path):
    rows = "Participant 88,Cy Dee,Owls,,40,-\n"
    rows += "Participant1,Ana Ruiz,Herons,,40,-\nParticipant 2,Bo Li,Herons,,40,-\n"
    names = ["Herons_88_assignsubmission_file/lab.py"]
    export(tmp_path, names, MOODLE + rows)
    assert [row["Full name"] for row in read_csv(tmp_path / "upload/moodle.csv")] == ["Ana Ruiz", "Bo Li"]
    exported = export(tmp_path, names, MOODLE + rows.replace("Herons", ""))
    assert read_csv(tmp_path / "upload/moodle.csv") == [] and "not on the roster" in said(exported)


def test_a_bonus_is_capped_for_moodle_which_would_skip_it(tmp_path):
    roster = MOODLE + 'Participant 1,Ana,,,"40,00",-\n'
    exported = export(tmp_path, ["Ana_1_assignsubmission_file/lab.py"], roster, "student,points\nAna,15\n")
    assert read_csv(tmp_path / "upload/moodle.csv")[0]["Grade"] == "40,00" and "45" in said(exported)


def test_a_student_with_two_submissions_gets_no_upload(tmp_path):
    exported = export(tmp_path, ["a/lab.py", "0041/lab.py"], CANVAS.format("Lab 3 (7)") + "Ana,1,41,a,A,\n")
    assert read_csv(tmp_path / "upload/canvas.csv") == [] and "more than one submission" in said(exported)


def test_an_entry_with_no_result_gets_no_grade(tmp_path):
    book, _ = open_book(tmp_path, ["a/lab.py", "b/lab.py"])
    assert [row.state for row in book.export(tmp_path, [Row.of(judged("a"))]).rows] == [
        "graded",
        "grader_error",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "a;=1", 'a;"=1', "a\n=1"])
def test_no_cell_can_become_a_formula(text, tmp_path):
    write_table(tmp_path / "out.csv", [[text, 100.0, -0.001]])
    lines = (tmp_path / "out.csv").read_text().splitlines()
    for separator in ",;\t":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert lines[-1].endswith(",100,0")
