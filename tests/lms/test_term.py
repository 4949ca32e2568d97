"""One folder over several runs: nothing is lost, and each change has its reason."""

import pytest

from grader.course.template import templates
from grader.errors import UsageError
from grader.report.summary import ROW_HEADER
from grader.term.folder import OutputFolder
from grader.term.run import course_of_term
from grader.term.term import Term
from tests.intake.downloads import write_files
from tests.lms.classes import ESSAY, TREES, Office, attempt, course_in, mark
from tests.mark.markers import Tab

ROSTER = "name,username\nAna Ruiz,ana\nBo Li,bo\nCy Dee,cy\n"
WEEK_1 = attempt("ana", "01-10-00") | attempt("bo", "01-11-00", 10)
WEEK_2 = attempt("ana", "08-10-00", 25, "trees") | attempt("cy", "08-10-00", 5, "trees")


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path, more=TREES).grade(WEEK_1, ROSTER)


def test_a_resubmission_moves_one_score_and_the_old_download_undoes_nothing(office):
    office.grade(attempt("bo", "02-09-00", 30))
    assert (office.column(), office.reasons) == (
        {"ana": "30", "bo": "36", "cy": ""},
        ["a later hand-in counts"],
    )
    assert "bo: A late hand-in counts" in office.said
    assert (office.grade(WEEK_1).column()["bo"], office.reasons) == ("36", [])
    assert "bo: This download's hand-in is not the one that counts" in office.said
    first = next(row["hand-in"] for row in office.rows("staff/hand-ins.csv") if row["counts"] == "no")
    assert office.grade(adjustments=f"student,hand-in\nbo,{first}").column()["bo"] == "20"
    assert office.grade(adjustments="student,hand-in\nbo,latest").column()["bo"] == "36"
    assert [row["reason"] for row in office.rows("staff/history.csv")] == [
        "a later hand-in counts",
        *["staff chose another hand-in"] * 2,
    ]


def test_a_second_week_keeps_the_first(office):
    report = (office.out / "reports/ana.html").read_bytes()
    office.grade(WEEK_2)
    assert [(row["lab"], row["trees"], row["score"]) for row in office.rows()] == [
        ("30", "25", "55"),
        ("20", "", "20"),
        ("", "5", "5"),
    ]
    assert (office.out / "by-assignment/lab/reports/ana.html").read_bytes() == report
    assert office.column("status", name="by-assignment/trees/grades.csv")["bo"] == "missing"
    assert office.reasons == []


def test_files_that_only_come_along_with_a_later_week_displace_nothing(office):
    along = attempt("ana", "08-10-00") | {"Lab_ana_attempt_2026-03-08-10-00-00_plots.py": "import trees"}
    office.grade(
        WEEK_2
        | along
        | attempt("bo", "08-10-00", 1, "trees")
        | {next(iter(attempt("bo", "08-10-00"))): "stub"}
    )
    assert [office.column("lab")[student] for student in ("ana", "bo")] == ["30", "20"]


@pytest.mark.parametrize("all_send_their_kit", [False, True])
def test_an_edit_to_last_week_s_file_in_this_week_s_hand_in_costs_nothing(tmp_path, all_send_their_kit):
    points = {"ana": 21, "bo": 22, "cy": 23, "di": 24}
    week_1, week_2 = {}, {}
    for student, fit in points.items():
        week_1 |= attempt(student, "01-10-00", fit)
        week_2 |= attempt(student, "08-10-00", fit, "trees")
        week_2 |= attempt(student, "08-10-00", fit) if all_send_their_kit else {}
    week_2 |= attempt("ana", "08-10-00", 30)
    office = Office(tmp_path, more=TREES).grade(week_1)
    for _ in range(2):
        assert office.grade(week_2).column("lab") == {
            student: str(fit + 10) for student, fit in points.items()
        }
        assert "ana: An earlier hand-in counts, as a later one came with the work for another" in office.said
    assert office.grade(week_2, only="lab").column("lab")["ana"] == "12"  # a week late


def test_resubmissions_for_two_assignments_may_come_in_one_download(office):
    office.grade(WEEK_2)
    kit = attempt("ana", "08-10-00", 25, "trees") | attempt("ana", "08-10-00", 30)
    office.grade(kit | attempt("bo", "08-11-00", 7, "trees") | attempt("cy", "08-11-00", 8, "trees"))
    assert (office.column("lab")["ana"], office.column("trees")) == (
        "12",
        {"ana": "25", "bo": "7", "cy": "8"},
    )


@pytest.mark.parametrize(("left", "said"), [(None, "are gone"), (b"", "are gone"), (b"?" * 999, "damaged")])
def test_lost_records_are_reported_and_the_last_copy_of_the_grades_stays(office, monkeypatch, left, said):
    monkeypatch.chdir(office.folder.parent)
    grades, database = office.rows(), OutputFolder(office.out).database
    database.unlink() if left is None else database.write_bytes(left)
    for attempt_to_go_on in (lambda: course_of_term(None, (), office.out), lambda: office.grade(WEEK_2)):
        with pytest.raises(UsageError, match=said):
            attempt_to_go_on()
    assert office.rows() == grades


def test_an_untouched_template_opens_no_assignment(tmp_path):
    office = Office(tmp_path, more=TREES)
    write_files(tmp_path / "reference", {"trees/trees.py": b"def fit():\n    return 1\n"})
    template = templates(office.course, office.course.assignments[1])["trees.py"]
    office.grade({f"{s}/{name}.py": text for s in "ab" for name, text in (("lab", ""), ("trees", template))})
    assert office.column("max_score") == {"a": "40", "b": "40"}


def test_a_refused_resubmission_leaves_the_earlier_work_counting(office):
    office.grade({"Lab_bo_attempt_2026-03-01-20-00-00_lab.zip": b"PK"}, only="lab")
    assert (
        office.column()["bo"] == "20"
        and "bo: An earlier hand-in counts, as a later one was refused" in office.said
    )


def test_canvas_s_later_upload_counts_whichever_download_comes_first(tmp_path):
    office = Office(tmp_path).grade({"ana_1_25_lab-1.py": "fit = 30"}).grade({"ana_1_11_lab.py": "fit = 1"})
    assert office.column() == {"ana_1": "40"}


def test_adjustments_stay_and_one_with_no_assignment_is_applied_once(office):
    text = "student,points,comment\nana,2,Neat\n"
    assert office.grade(adjustments=text).grade(WEEK_1).column()["ana"] == "32"
    row = office.grade(WEEK_2, adjustments=text).rows()[0]
    assert (row["lab"], row["trees"], row["score"]) == ("30", "25", "57") and "not again" in office.said
    weeks = [office.column(name=f"by-assignment/{id}/grades.csv")["ana"] for id in ("lab", "trees")]
    assert weeks == ["32", "25"]
    with pytest.raises(UsageError, match="Name the one"):
        office.grade(adjustments=text.replace("2", "3"))
    office.grade(adjustments="student,assignment,points\nbo,lab,1\n")
    assert office.column()["ana"] == "57" and "ana: An earlier" in office.said
    assert office.grade(adjustments="student,assignment,points\nana,lab,none\n").column()["ana"] == "55"


def test_an_old_file_of_adjustments_does_not_undo_a_newer_one(office):
    for name, points, score in (
        ("a.csv", 1, "31"),
        ("b.csv", 2, "32"),
        ("a.csv", 1, "32"),
        ("b.csv", 1, "31"),
        ("c.csv", 2, "32"),
    ):
        assert office.grade(adjustments=f"student,points\nana,{points}", name=name).column()["ana"] == score


def test_a_faulty_input_stores_nothing(office):
    with pytest.raises(UsageError, match="line 3"):
        office.grade(WEEK_2, adjustments="student,points\nana,1\nnobody,1")
    assert office.grade().column() == {"ana": "30", "bo": "20", "cy": ""}


def test_a_missing_or_refused_student_can_be_given_a_grade(office):
    office.grade({"Lab_di_attempt_2026-03-01-10-00-00_lab.zip": b"PK"}, only="lab")
    office.grade(adjustments="student,points,grade\ncy,0,\ndi,,12.5\nbo,,EX\n")
    assert office.column() == {"ana": "30", "bo": "", "cy": "0", "di": "12.5"}
    assert office.column("status")["bo"] == "excused" and (office.out / "reports/di.html").exists()
    office.grade(attempt("di", "01-12-00"))
    assert (
        office.column()["di"] == "12.5" and "di: A grade or adjustment was given on other work" in office.said
    )


def test_a_mark_survives_and_is_flagged_when_the_work_changes(tmp_path):
    answer = {"Lab_ana_attempt_2026-03-01-10-00-00_essay.md": "Because."}
    office = Office(tmp_path, task=ESSAY).grade(WEEK_1 | answer)
    with office.term() as term, office.term() as other_tab:
        assert term.files(term.book.counted(term.student("ana"), "lab")) == {
            "lab.py": b"fit = 20",
            "essay.md": b"Because.",
        }
        mark(other_tab, ["bo"], "essay", 1)
        mark(term, ["ana"], "essay", 7.5, "Well argued")
        mark(term, ["ana", "bo"], "fit", 22, "A fair slip")
        with pytest.raises(UsageError, match="from 0 up to 10"):
            mark(term, ["ana"], "essay", 11)
        other_tab.publish(quick=True)
    office.grade(adjustments="student,due\nana,2026-03-04")
    assert office.column() == {"ana": "39.5", "bo": "33"} and "Look at it again" not in office.said
    assert "Well argued" in (office.out / "reports/ana.html").read_text()
    office.grade(attempt("ana", "02-10-00") | {"Lab_ana_attempt_2026-03-02-10-00-00_essay.md": "No."})
    assert (
        office.column()["ana"] == "39.5"
        and "ana: The mark for `essay` was given on other work" in office.said
    )


@pytest.mark.parametrize(("points", "uploaded"), [(0, {"Participant 1": "30.00"}), (10, {})])
def test_an_unmarked_part_holds_back_the_upload_only_if_it_has_points(tmp_path, points, uploaded):
    office = Office(tmp_path, task=ESSAY.replace("10", str(points)))
    office.grade({f"{MOODLE}.py": "fit = 20"}, WORKSHEET.format("2026-02-20"))
    assert office.column("Grade", "Identifier", "upload/moodle.csv") == uploaded
    assert ("waits to be marked" in office.said) == bool(points)


def test_moodle_s_students_are_followed_though_their_numbers_change(tmp_path):
    sheet = "Identifier,Full name,Email address,Grade,Maximum grade,Last modified (grade)\n"
    sheet += "Participant {},Bo Li,one@x.edu,,30,-\nParticipant {},Bo Li,two@x.edu,,30,-\n"
    office = Office(tmp_path, more=TREES)
    for module, ids in (("lab", (1, 2)), ("trees", (2, 1))):
        files = {
            f"Bo Li_{id}_assignsubmission_file/{module}.py": f"fit = {n + 1}" for n, id in enumerate(ids)
        }
        office.grade(files, sheet.format(*ids))
    assert office.column("score", "email") == {"one@x.edu": "12", "two@x.edu": "14"}
    assert office.column("Grade", "Identifier", "upload/trees/moodle.csv")["Participant 2"] == "1.00"


def test_a_moodle_resubmission_does_not_borrow_the_first_attempt_s_time(tmp_path):
    sheet = "Identifier,Full name,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
    sheet += "Participant 1,Bo Li,,40,2026-03-0{} 10:00,-\n"
    first, second = ({"Bo Li_1_assignsubmission_file/lab.py": f"fit = {n}"} for n in (1, 30))
    office = Office(tmp_path).grade(first, sheet.format(1)).grade(second)
    assert "No time is known" in office.said
    assert office.grade(roster=sheet.format(3)).column() == {"Bo_Li_1": "32"}
    assert office.grade(first, sheet.format(1)).column() == {"Bo_Li_1": "32"}


def test_partners_who_part_get_grades_of_their_own(tmp_path):
    roster = "name,username,group\nAna Ruiz,ana,owls\nBo Li,bo,owls\n"
    office = Office(tmp_path, more=TREES).grade(["owls/lab.py"], roster, "student,points\nowls,1")
    office.grade({"ana/trees.py": "fit = 1", "bo/trees.py": "fit = 2"})
    assert office.column() == {"ana": "32", "bo": "33"}
    assert sorted(path.name for path in (office.out / "reports").iterdir()) == ["ana.html", "bo.html"]


def test_namesakes_are_two_rows_until_the_roster_says_who_is_who(tmp_path):
    office = Office(tmp_path).grade(
        {"Bo Li/lab.py": "fit = 1", "Li, Bo/lab.py": "fit = 2"}, "name,id\nBo Li,1\nBo Li,2"
    )
    assert office.column("id") == {"Bo Li": "", "Li, Bo": ""} and 'column "folder"' in office.said
    office.grade(roster='name,id,folder\nBo Li,1,"Li, Bo"\nBo Li,2,')
    assert office.column("score", "id") == {"2": "11", "1": "12"}


def test_a_student_who_drops_keeps_their_grades_and_is_not_missing(office):
    office.grade(WEEK_2, ROSTER.replace("Bo Li,bo\n", ""))
    assert office.column()["bo"] == "20" and "bo: Nothing" not in office.said


def test_hidden_checks_are_revealed_for_one_assignment_alone(office):
    office.grade(WEEK_1, reveal=True).grade(WEEK_2)
    with office.term() as term:
        assert term.records.settings.revealed == ["lab"]


def test_notes_for_staff_reach_the_class_page(tmp_path):
    office = Office(tmp_path).grade({"a/lab.py": "denied", "b/lab.py": ""})
    assert "The sandbox denied something." in (office.out / "index.html").read_text()


def test_damaged_and_deleted_outputs_are_restored(office):
    files = {path: path.read_bytes() for path in office.out.rglob("*.*") if ".ml-grader" not in str(path)}
    files.pop(office.out / ".written-by-grader.json")
    for at, path in enumerate(files):
        path.unlink() if at % 2 else path.write_bytes(files[path][::-1])
    office.grade()
    assert len(files) > 12 and {path: path.read_bytes() for path in files} == files


def test_a_folder_of_another_course_is_refused(office, tmp_path):
    office.course = course_in(tmp_path / "moved", more=TREES)
    office.course.config.hidden_seed = 77
    with pytest.raises(UsageError, match="another course"):
        office.grade(WEEK_1)
    office.course = course_in(tmp_path / "moved", more=TREES)
    assert office.grade().column()["ana"] == "30"
    with pytest.raises(UsageError, match="holds no term"):
        Term.open(tmp_path)


def test_files_that_are_not_ours_are_left_alone(tmp_path):
    office = Office(tmp_path)
    write_files(office.out, {"grades.csv": b"mine"})
    with pytest.raises(UsageError, match="would be lost"):
        office.grade(WEEK_1)
    (office.out / "grades.csv").rename(office.out / "notes.txt")
    assert (office.grade(WEEK_1).out / "notes.txt").read_text() == "mine"


def test_the_output_may_lie_inside_the_class_folder(tmp_path):
    office, download = Office(tmp_path), write_files(tmp_path / "class", {"a/lab.py": b"", "b/lab.py": b""})
    office.out = download / "out"
    for _ in range(2):
        assert list(office.grade(paths=[download]).column()) == ["a", "b"]


def pasted(office, student, words):
    """The adjustments that the advice with these words offers."""
    (row,) = [each.row for each in office.last.attention if each.student == student and words in each.text]
    assert row in (office.out / "index.html").read_text()
    return f"{ROW_HEADER}\n{row}\n"


def test_each_row_that_is_offered_does_what_its_advice_says(office):
    office.grade(attempt("bo", "03-09-00", 30))
    earlier, extension = pasted(office, "bo", "the one before"), pasted(office, "bo", "extension")
    assert office.grade(adjustments=pasted(office, "cy", "a zero")).column() == {
        "ana": "30",
        "bo": "32",
        "cy": "0",
    }
    assert office.grade(adjustments=extension).column()["bo"] == "40"
    assert office.grade(adjustments=earlier).column()["bo"] == "20"


@pytest.mark.parametrize(("kept", "score"), [(0, "11"), (1, "12")])
def test_keeping_either_of_two_files_settles_a_refusal_in_canvas(tmp_path, kept, score):
    files = [
        ("ana_1_11_lab.py", "def fit(): pass\nfit = 1"),
        ("ana_1_12_lab-1.py", "def fit(): pass\nfit = 2"),
    ]
    office = Office(tmp_path).grade(dict(files), only="lab")
    assert "Keep only the one to grade" in office.said
    (refused,) = office.column("hand-in", name="staff/hand-ins.csv").values()
    assert office.grade(dict([files[kept]]), only="lab").column() == {"ana_1": score}
    assert "efused" not in office.said and "attempts" not in (office.out / "reports/ana_1.html").read_text()
    with pytest.raises(UsageError, match="was refused"):
        office.grade(adjustments=f"student,hand-in\nana_1,{refused}")


WORKSHEET = "Identifier,Full name,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
WORKSHEET += "Participant 1,Bo Li,,40,{} 10:00,-\n"
MOODLE = "Bo Li_1_assignsubmission_file/lab"


def test_a_resubmission_with_the_old_worksheet_can_be_given_its_time(tmp_path):
    office = Office(tmp_path)
    for fit in (1, 30):
        office.grade({f"{MOODLE}.py": f"fit = {fit}"}, WORKSHEET.format("2026-02-20"))
    adjustments = pasted(office, "Bo_Li_1", "the same time").replace("YYYY-MM-DD HH:MM", "2026-03-02 10:00")
    assert (
        office.grade(adjustments=adjustments).column() == {"Bo_Li_1": "36"} and "same time" not in office.said
    )


def test_a_worksheet_alone_begins_no_term(tmp_path):
    with pytest.raises(UsageError, match="Name a download"):
        Office(tmp_path).grade(roster=WORKSHEET.format("2026-02-20"))


def test_work_that_is_mended_stays_as_late_as_it_was(tmp_path):
    office = Office(tmp_path).grade({f"{MOODLE}.zip": b"PK"}, WORKSHEET.format("2026-03-03"), only="lab")
    assert office.grade({f"{MOODLE}.py": "fit = 30"}).column() == {"Bo_Li_1": "32"}


def test_a_student_who_goes_back_to_their_first_file_on_moodle_is_graded_on_it(tmp_path):
    office, scores = Office(tmp_path), []
    for day, fit in ((20, 30), (21, 1), (20, 30), (22, 30), (21, 1)):  # the third and last are old downloads
        scores += (
            office.grade({f"{MOODLE}.py": f"fit = {fit}"}, WORKSHEET.format(f"2026-02-{day}"))
            .column()
            .values()
        )
    assert scores == ["40", "11", "11", "40", "40"]


@pytest.mark.parametrize(("names", "score"), [("abc", "40"), ("aaa", "40"), ("aba", "11")])
def test_going_back_to_a_first_file_counts_unless_the_download_is_an_old_one(tmp_path, names, score):
    office = Office(tmp_path)
    for name, fit in zip(names, (30, 1, 30), strict=True):
        folder = write_files(tmp_path / name, {"x/lab.py": f"fit = {fit}".encode(), "y/lab.py": b""})
        office.grade(paths=[folder])
    assert office.column()["x"] == score


def test_one_member_of_a_group_has_a_grade_or_an_extension_of_their_own(tmp_path):
    roster = "name,username,group\nAna Ruiz,ana,owls\nBo Li,bo,owls\nCy Dee,cy,owls\nDi Fox,di,owls\n"
    office = Office(tmp_path).grade(attempt("owls", "02-10-00", 30), roster)
    office.grade(adjustments="student,grade,due\nbo,0,\nCy Dee,,2026-03-03\n")
    assert office.column(key="username") == {"ana": "36", "bo": "0", "cy": "40", "di": "36"}
    office.grade(adjustments="student,grade\nowls,20\nana,5\n", name="more.csv")
    assert office.column(key="username") == {"ana": "5", "bo": "20", "cy": "20", "di": "20"}


def test_an_assignment_that_does_not_count_shows_why_and_nothing_to_fix(office):
    office.grade(WEEK_2, ROSTER.replace("Bo Li,bo\n", ""), "student,grade,comment\nana,EX,Get well.\n")
    for student, words in (("ana", ["excused", "Get well."]), ("bo", ["not on the roster"])):
        report = (office.out / f"reports/{student}.html").read_text()
        assert all(each in report for each in words) and "#trees.fit" not in report
        assert office.column("max_score")[student] == "40" and "</b> / 40" in report


def test_a_blank_hand_in_displaces_no_work_though_a_part_is_marked_by_hand(tmp_path):
    office = Office(tmp_path, task=ESSAY).grade(attempt("bo", "01-10-00", 30))
    office.grade({"Lab_bo_attempt_2026-03-01-11-00-00_lab.py": "stub"})
    assert office.column("lab.fit") == {"bo": "30"} and "An earlier hand-in counts" in office.said


def test_a_mark_stands_when_its_task_becomes_manual(tmp_path):
    office = Office(tmp_path, task=", {id: essay, points: 10}").grade(attempt("bo", "01-10-00", 30))
    tab = Tab(office.out)
    tab.open(id=tab.rows(tab.get("students")[0]["id"])[-1]["id"]).give(4)
    office.course = course_in(tmp_path, task=ESSAY)
    assert office.grade().column("lab.essay") == {"bo": "4"} and tab.rows("task:lab.essay")[0]["score"] == "4"
    tab.app.close()


def test_an_edited_row_with_no_assignment_says_that_the_earlier_one_still_applies(office):
    office.grade(adjustments="student,points,comment\nana,2,Tpyo")
    office.grade(WEEK_2, adjustments="student,points,comment\nana,2,Typo")
    assert 'ana: An earlier "points" row is not in this adjustments.csv' in office.said


def test_an_extension_that_moodle_no_longer_shows_is_taken_back(tmp_path):
    sheet = WORKSHEET.format("2026-03-03").replace("Grade,", "Status,Grade,").replace("Bo Li,", "Bo Li,{},")
    office = Office(tmp_path).grade({f"{MOODLE}.py": "fit = 30"}, sheet.format("Extension until 2026-03-04"))
    assert office.column() == {"Bo_Li_1": "40"}
    assert office.grade(roster=sheet.format("Submitted")).column() == {"Bo_Li_1": "32"}


def test_late_students_stay_apart_where_brightspace_puts_the_assignment_s_number_first(tmp_path):
    office = Office(tmp_path)
    for who, fit in (("11 - Ana Ruiz", 1), ("12 - Bo Li", 2)):
        office.grade({f"500-{who} - Mar 1, 2026 1000 AM/lab.py": f"fit = {fit}"})
    assert office.column(key="name") == {"Ana Ruiz": "11", "Bo Li": "12"}


def test_an_excusal_from_part_of_a_summed_upload_is_said(tmp_path):
    export = "Last Name,Username,All [Total Pts: 70 Score] |1\nRuiz,ana,\n"
    work = attempt("ana", "01-10-00") | attempt("ana", "01-10-00", 5, "trees")
    office = Office(tmp_path, more=TREES).grade(work, export, "student,assignment,grade\nana,lab,EX")
    assert office.rows("upload/blackboard.csv") == [] and "ana: Excused from a part" in office.said


def test_a_space_inside_a_number_is_refused(office):
    with pytest.raises(UsageError, match="not a number"):
        office.grade(adjustments="student,points\nana,1 5")


def test_points_for_the_total_are_in_only_one_of_two_summed_uploads(tmp_path):
    more = TREES + TREES.replace("trees", "c").replace("Decision", "C") + TREES.replace("trees", "d")
    office = Office(tmp_path, more=more)
    for ids, column in (
        (("lab", "trees"), "First [Total Pts: 70 Score] |1"),
        ("cd", "Last [Total Pts: 60 Score] |2"),
    ):
        work = attempt("ana", "01-10-00", 20, ids[0]) | attempt("ana", "01-10-00", 20, ids[1])
        office.grade(work, f"Last Name,Username,{column}\nRuiz,ana,\n", "student,points\nana,5")
    uploads = [office.rows(f"upload/{ids}/blackboard.csv")[0] for ids in ("lab+trees", "c+d")]
    assert [[*row.values()][-1] for row in uploads] == ["55", "40"] and office.column() == {"ana": "95"}
    assert "ana: Points for the total are only in the first" in office.said


def test_a_file_that_comes_along_does_not_displace_work_that_is_only_written(tmp_path):
    office = Office(tmp_path, task=ESSAY, more=TREES)
    first, later = "Lab_bo_attempt_2026-03-01-10-00-00", "Lab_bo_attempt_2026-03-08-10-00-00"
    office.grade({f"{first}_lab.py": "stub", f"{first}_essay.pdf": "mine"})
    office.grade({f"{later}_lab.py": "stub", f"{later}_trees.pdf": "more", f"{later}_trees.py": "fit = 5"})
    assert "bo: An earlier hand-in counts" in office.said
