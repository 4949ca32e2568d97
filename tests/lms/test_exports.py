import csv
import io
import json
import re
import zipfile

import pytest

from grader.errors import UsageError
from grader.lms.table import table_file
from tests.intake.downloads import LAYOUTS, build, notebook, zipped
from tests.lms.classes import ESSAY, TREES, Office, attempt, read_csv

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,{}\n"
MOODLE = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)\n"


def run_class(layout, folder):
    """Student n scores n + 10 of 40, but the first is refused and the second meets a grader error."""
    work = [{"lab.zip": b"PK"}, {"lab.py": b"error"}, *({"lab.py": b"fit = %d" % n} for n in range(2, 12))]
    built = build(layout, folder, work, ["lab"])
    return (
        built,
        built.students[2:],
        Office(folder).grade(paths=[built.path], roster=built.roster.read_bytes()),
    )


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_grade_reaches_its_own_student(layout, tmp_path):
    _, graded, office = run_class(layout, tmp_path)
    rows = office.rows()
    by_student = {row["student"]: row for row in rows}
    for student in graded:
        row = by_student[student.entry]
        penalised = student.late and layout not in ("canvas", "git", "plain")
        assert float(row["score"]) == pytest.approx((student.number + 10) * (0.9 if penalised else 1))
        assert float(row["lab.fit"]) == student.number
        if layout == "brightspace" and student.number == 9:  # a namesake, with no id in common
            assert row["id"] == "" and f"{student.entry}: This fits several students" in office.said
        else:
            assert student.sid == row["id"] or student.email == row["email"]
    ungraded = [row for row in rows if row["status"] != "graded"]
    assert {row["status"] for row in ungraded} >= {"grader_error", "missing"}
    assert {row["score"] + row["lab"] + row["lab.predict"] for row in ungraded} == {""}
    assert len(rows) == 13


def test_the_canvas_file_obeys_the_import_rules(tmp_path):
    _, graded, office = run_class("canvas", tmp_path)
    rows = office.rows("upload/canvas.csv")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 3 (77120)"]
    uploaded = {(row["ID"], row["SIS User ID"]): float(row["Lab 3 (77120)"]) for row in rows}
    assert uploaded == {(str(s.lms_id), s.sid): (s.number + 10) / 2 for s in graded}
    assert "scaled" in office.said
    flagged = {each.student for each in office.last.attention if "marks this late" in each.text}
    assert flagged == {student.entry for student in graded if student.late}


def test_canvas_s_reports_are_of_the_kind_that_each_student_uploaded(tmp_path):
    files = {"ana_1_11_lab.py": b"", "bo_2_12_lab.ipynb": notebook("x = 1"), "bo_2_13_notes.pdf": b""}
    office = Office(tmp_path).grade(files | {"cy_LATE_3_14_w.zip": zipped({"lab.py": b""})})
    reports = unzipped(office.out / "upload/canvas-feedback.zip")
    assert list(reports) == [
        "feedback_1_11_report.py",
        "feedback_2_12_report.ipynb",
        "feedback_3_14_report.zip",
    ]
    script, cells, archive = reports.values()
    assert b"Score: 30 / 40" in script and all(line.startswith(b"#") for line in script.splitlines())
    assert "Score: 30 / 40" in json.loads(cells)["cells"][0]["source"]
    assert unzipped(io.BytesIO(archive)) == {"report.html": (office.out / "reports/cy_3.html").read_bytes()}


def test_canvas_pairs_that_are_graded_one_by_one_each_get_a_grade(tmp_path):
    names = ["ana_1_11_lab.py", "bo_2_11_lab.py", "cy_3_12_lab.py", "di_4_12_lab.py"]
    office = Office(tmp_path).grade(names)
    office.grade(roster=CANVAS.format("Lab 3 (7)") + "Ana,1,,a,A,\nBo,2,,b,A,\nCy,3,,c,A,\nDi,4,,d,A,\n")
    assert office.column("Lab 3 (7)", "ID", "upload/canvas.csv") == dict.fromkeys("1234", "30")


def test_the_moodle_files_obey_the_import_rules(tmp_path):
    built, graded, office = run_class("moodle", tmp_path)
    before = {row["Identifier"]: row for row in read_csv(built.roster)}
    after = {row["Identifier"]: row for row in office.rows("upload/moodle.csv")}
    grades = {f"Participant {s.lms_id}": (s.number + 10) * (0.45 if s.late else 0.5) for s in graded}
    assert after == {id: before[id] | {"Grade": f"{grade:.2f}"} for id, grade in grades.items()}
    pattern = r"[^_.~][^_/]*_(\d+)_assignsubmission_file/report\.html"
    files = unzipped(office.out / "upload/moodle-feedback.zip")
    reports = {int(re.fullmatch(pattern, name)[1]): content for name, content in files.items()}
    assert reports == {s.lms_id: (office.out / f"reports/{s.entry}.html").read_bytes() for s in graded}


def test_moodle_s_extensions_overrides_comments_and_blind_marking(tmp_path):
    late, friday = '"Thursday, 5 March 2026, 10:00 AM"', "Friday, 6 March 2026, 11:59 PM"
    roster = (
        "Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission),"
        "Last modified (grade),Feedback comments\n"
        f'Participant 1,Participant 1 (Ana Ruiz),"Done - Extension granted until: {friday} - Graded",'
        f',,40,{late},-,"- good\n- see me"\n'
        f'Participant 2,Participant 2,Done,"{friday}",,40,{late},-,\n'
        f"Participant 3,=Cy,Done - Extension granted until: soon,,,40,{late},-,\n"
    )
    office = Office(tmp_path).grade(
        [f"Participant_{n}_assignsubmission_file/lab.py" for n in (1, 2, 3)], roster
    )
    rows = office.rows("upload/moodle.csv")
    assert [row["Grade"] for row in rows] == ["30.00", "30.00", "18.00"]
    assert (rows[0]["Feedback comments"], rows[2]["Full name"]) == ("- good\n- see me", "'=Cy")
    assert office.rows()[0]["name"] == "Ana Ruiz" and "Participant_3: Their date in Moodle" in office.said


def test_blackboard_s_file_keeps_the_export_s_header(tmp_path):
    header = "Lab 3 [Total Pts: 20 Score] |501234"
    export = f"Last Name\tFirst Name\tUsername\tQuiz [Total Pts: 5] |9\t{header}\nRuiz\tAna\tana\t4\t\n"
    office = Office(tmp_path).grade(attempt("ana", "01-10-00"), export.encode("utf-16"))
    assert office.rows("upload/blackboard.csv") == [
        {"Last Name": "Ruiz", "First Name": "Ana", "Username": "ana", header: "15"}
    ]


def test_blackboard_s_receipt_gives_a_mangled_file_to_its_attempt(tmp_path):
    receipt = "Name: Ana (ana)\nComments:\n\tOriginal filename: x.py\n\tFilename: other.py\n\nFiles:\n"
    receipt += "\tOriginal filename: lab.py\n\tFilename: Lab_a8f3c1.py\n\n"
    later = {"Lab_ana_attempt_2026-03-01-12-00-00.txt": receipt, "Lab_a8f3c1.py": "fit = 30", "other.py": ""}
    office = Office(tmp_path).grade(attempt("ana", "01-10-00", 5) | later)
    assert office.column() == {"ana": "40"} and "no student's entry: other.py" in office.said


def test_brightspace_s_files_come_from_its_export_and_its_folders(tmp_path):
    header = "Lab 3 Points Grade <Numeric MaxPoints:20>"
    export = f"OrgDefinedId,Username,Last Name,First Name,{header},End-of-Line Indicator\n"
    export += "#V0012,#bli,Li,Bo,,#\n#20260013,#bli2,Li,Bo,,#\n"
    folders = ["51-70 - Bo Li - V0012 - Mar 1, 2026 905 AM", "52-70 - 20260013 - Bo Li - Mar 2, 2026 1205 PM"]
    office = Office(tmp_path).grade([f"{folder}/lab.py" for folder in folders], export)
    assert [list(row.values()) for row in office.rows("upload/brightspace.csv")] == [
        ["#V0012", "#bli", "15", "#"],
        ["#20260013", "#bli2", "13.5", "#"],
    ]
    assert list(unzipped(office.out / "upload/brightspace-feedback.zip")) == [
        f"{f}/report.html" for f in folders
    ]


def test_canvas_keeps_an_excuse_and_takes_split_names(tmp_path):
    roster = (
        "LastName;FirstName;ID;Section;Notes;Lab 3 (7)\nRuiz;Ana;1;A;x;EX\nLi;Bo;2;A;y;17,50\nDee;Cy;3;A;;EX"
    )
    office = Office(tmp_path).grade(["ruizana_1_11_lab.py", "libo_2_12_lab.py"], roster)
    assert (office.out / "upload/canvas.csv").read_text() == "Student,ID,Section,Lab 3 (7)\nBo Li,2,A,30\n"
    assert office.column("status")["3"] == "excused" and "Nothing was handed in" not in office.said


def test_the_canvas_column_is_never_guessed_and_a_named_one_is_remembered(tmp_path):
    names, roster = ["ana_1_11_lab.py"], CANVAS.format("Quiz (7),Essay (8)") + "Ana,1,,a,A,,\n"
    office = Office(tmp_path).grade(names, roster)
    assert not (office.out / "upload/canvas.csv").exists() and "Quiz (7), Essay (8)" in office.said
    for column, header in (("essay", "Essay (8)"), ("7", "Quiz (7)"), (None, "Quiz (7)")):
        assert office.grade(column=column).rows("upload/canvas.csv")[0][header] == "30"
    with pytest.raises(UsageError, match="does not name one assignment"):
        office.grade(names, roster, column="Lab")


@pytest.mark.parametrize(
    ("title", "cell", "is_filled"),
    [
        ("Homework (7)", "", True),
        ("Homework (7)", "55", False),
        ("HW: Lab 3, fitting (7)", "", True),
        ("Lab 2 (7)", "", False),
        ("Decision Trees (7)", "", False),
        ("HW3: trees (7)", "", False),
    ],
)
def test_a_loose_fit_overwrites_no_grade_and_takes_no_other_s_column(tmp_path, title, cell, is_filled):
    office = Office(tmp_path, more=TREES)
    office.grade(["ana_1_11_lab.py"], CANVAS.format(f'"{title}"') + f"Ana,1,,a,A,{cell}\n")
    assert (office.out / "upload/canvas.csv").exists() == is_filled


def test_last_week_s_export_does_not_take_this_week_s_grades(tmp_path):
    office, export = Office(tmp_path, more=TREES), CANVAS.format("Homework (7)") + "Ana,1,,a,A,\n"
    office.grade(["ana_1_11_lab.py"], export).grade(["ana_1_12_trees.py"], export)
    assert [path.parent.name for path in office.out.glob("upload/**/*.csv")] == ["lab"]
    assert office.rows("upload/lab/canvas.csv")[0]["Homework (7)"] == "30"
    office.grade(roster=CANVAS.format("Homework (7),Decision trees (8)") + "Ana,1,,a,A,30,\n")
    assert office.rows("upload/canvas.csv")[0]["Decision trees (8)"] == "20"


def test_a_written_part_is_scaled_with_the_rest_and_holds_up_the_upload(tmp_path):
    export = CANVAS.format("Lab 3 (7)") + "Points Possible,,,,,50\nAna,1,,a,A,\nBo,2,,b,A,\n"
    files = dict.fromkeys(["ana_1_11_lab.py", "bo_2_12_lab.py"], "fit = 30")
    undeclared = Office(tmp_path / "a").grade(files, export, "student,points\nAna,10\nBo,7\n")
    assert not (undeclared.out / "upload/canvas.csv").exists() and "manual: true" in undeclared.said
    office = Office(tmp_path / "b", task=ESSAY).grade(files, export, "student,task,points\nAna,essay,7\n")
    assert office.column("Lab 3 (7)", "ID", "upload/canvas.csv") == {"1": "47"}
    assert [(row["status"], row["score"]) for row in office.rows()] == [("graded", "47"), ("unmarked", "")]


def test_a_moodle_group_s_number_is_not_taken_for_a_participant_s(tmp_path):
    rows = "Participant 88,Cy Dee,Owls,,40,-\n"
    rows += "Participant1,Ana Ruiz,Herons,,40,-\nParticipant 2,Bo Li,Herons,,40,-\n"
    names = ["Herons_88_assignsubmission_file/lab.py"]
    office = Office(tmp_path / "a").grade(names, MOODLE + rows)
    assert [row["Full name"] for row in office.rows("upload/moodle.csv")] == ["Ana Ruiz", "Bo Li"]
    assert [row["student"] for row in office.rows()] == ["Herons_88", "Herons_88", "88"]
    office = Office(tmp_path / "b").grade(names, MOODLE + rows.replace("Herons", ""))
    assert office.rows("upload/moodle.csv") == [] and "Not on the roster" in office.said


def test_a_bonus_is_capped_for_moodle_which_would_skip_it(tmp_path):
    roster = MOODLE + 'Participant 1,Ana,,,"40,00",-\n'
    office = Office(tmp_path).grade(
        ["Ana_1_assignsubmission_file/lab.py"], roster, "student,points\nAna,15\n"
    )
    assert office.rows("upload/moodle.csv")[0]["Grade"] == "40,00" and "45" in office.said


def test_a_student_with_two_submissions_gets_no_upload_until_the_roster_says_which(tmp_path):
    files = {"a/lab.py": "fit = 1", "0041/lab.py": "fit = 2"}
    office = Office(tmp_path).grade(files, CANVAS.format("Lab 3 (7)") + "Ana,1,41,a,A,\n")
    assert office.rows("upload/canvas.csv") == [] and "more than one submission" in office.said
    assert office.grade(roster="id,folder\n41,0041\n").rows("upload/canvas.csv")[0]["Lab 3 (7)"] == "12"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "a;=1", 'a;"=1', "a\n=1"])
def test_no_cell_can_become_a_formula(text):
    lines = table_file([[text, 100.0, -0.001]]).decode().splitlines()
    for separator in ",;\t":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert lines[-1].endswith(",100,0")
