from datetime import datetime

import pytest
from msgspec import json

from grader.course.times import parse_time
from grader.errors import UsageError
from grader.lms.roster_file import read_roster
from grader.result import Result
from tests.lms.classes import TREES, Office, attempt, course_in

LATE = attempt("ana", "03-09-00") | attempt("bo", "03-09-00")
ROSTER = "name,id,username\nAna Ruiz,0041,ana\nBo Li,42,bo\nBo Li,43,bo2\n"


def test_lateness(tmp_path):
    scores = {
        "2026-03-07 23:59:59": "30",
        "2026-03-08 00:14:59": "30",
        "2026-03-08 00:15": "27",
        "2026-03-08 05:14Z": "30",
        "2026-03-08 05:15Z": "27",
        "2026-03-08 23:59": "27",
        "2026-03-09 00:00": "24",  # 23 hours and a minute late, as the clocks went forward
        "2026-04-01 00:00": "22.5",
    }
    late = "{percent_per_day: 10, grace_minutes: 15, max_percent: 25}"
    office = Office(tmp_path, zone="America/New_York", late=late, due="2026-03-07")
    times = "student,submitted\n" + "".join(f"s{n},{time}\n" for n, time in enumerate(scores))
    office.grade([f"s{n}/lab.py" for n in range(len(scores))], adjustments=times)
    assert list(office.column().values()) == list(scores.values())
    assert set(office.column("lab.fit").values()) == {"20"}


def test_slip_days_go_to_the_earliest_deadline_whatever_was_graded_first(tmp_path):
    office = Office(tmp_path, late="{percent_per_day: 10, slip_days: 3}", more=TREES)
    assert office.grade(attempt("ana", "10-09-00", module="trees")).column() == {"ana": "20"}
    (row,) = office.grade(attempt("ana", "03-09-00")).rows()
    assert (row["lab"], row["trees"], row["slip_days_used"]) == ("30", "18", "3")
    assert office.reasons == ["earlier assignments leave fewer slip days"]
    office.grade(adjustments="student,assignment,due\nana,lab,2026-03-02")
    assert (office.column("trees"), office.reasons) == (
        {"ana": "20"},
        ["earlier assignments leave more slip days"],
    )


def test_adjustments_show_in_the_result_and_apply_once(tmp_path):
    text = "student,task,points,comment\n41,fit,2.5,Regraded\nana,,,Well done\nbo,,-40,Copied\n"
    office = Office(tmp_path).grade(LATE, ROSTER, text).grade(LATE, ROSTER, text)
    ana, bo = (
        json.decode((office.out / f"results/{s}.json").read_bytes(), type=Result) for s in ("ana", "bo")
    )
    changes = [(a.kind, a.points, a.task) for a in ana.adjustments]
    assert changes == [("late", -6, None), ("manual", 2.5, "fit"), ("manual", 0, None)]
    assert (ana.name, ana.score, ana.adjustments[2].comment) == ("Ana Ruiz", 26.5, "Well done")
    assert (bo.score, bo.adjustments[-1].points) == (0, -24)


def test_an_extension_is_for_one_student_who_need_not_have_handed_in(tmp_path):
    office = Office(tmp_path).grade(LATE, ROSTER, "student,due\nAna Ruiz,3 March 2026\nbo2,2026-03-09\n")
    assert office.column() == {"ana": "30", "bo": "24", "43": ""}
    assert office.grade(attempt("bo2", "08-10-00")).column()["bo2"] == "30"
    assert office.reasons == ["work was handed in"]


def test_work_with_no_time_is_not_penalised_until_one_is_given(tmp_path):
    office = Office(tmp_path).grade(["a/lab.py", "b/lab.py"], None, "student,submitted\nb,2026-03-02 08:00\n")
    assert office.column() == {"a": "30", "b": "27"}
    assert "a: No time is known" in office.said and "b: No time" not in office.said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,points\nanna,1", "line 2: 'anna' is neither.*Did you mean 'ana'"),
        ("student,points\nBo Li,1", "could be any of"),
        ("student,points\n,1", "line 2"),
        ("student,pionts\nana,1", "Did you mean 'points'"),
        ("student,points\nana,10%", "not a number"),
        ("student,points\nana,nan", "not a number"),
        ("student,points\nana,400", "up to 40"),
        ("student,points\nana,1\n\nana,1", "line 4: this repeats"),
        ("student,task\nana,fitt", "Did you mean 'fit'"),
        ("student,due\nana,03/04/2026", "day first or month first"),
        ("student,due\nana,2026-03-04\nana,2026-03-05", "another 'due'"),
        ("student,comment\nana,late, sorry", "more cells"),
        ('student,comment,points\nana,"late,1\nbo,fine,2', "quotation mark"),
        ("points\n1", "whom"),
        ("student,grade,points\nana,1,1", "whole assignment"),
        ("student,grade\nana,-1", "from 0 up to 40"),
        ("student,hand-in\nana,h123", "not one of this student's"),
    ],
)
def test_a_faulty_adjustment_stops_the_run_before_grading(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        Office(tmp_path).grade(LATE, ROSTER, text)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffName,ID\r\nAna Ruiz,0041\r\n",
        "Class list, by name\n\nNAME ; Student_ID;\n;;\n Ana  Ruiz ;0041;\n---\n",
        'sep=\t\n"First name"\t"Surname"\t"SID"\nAna\tRuiz\t="0041"\nAna\tRuiz\t0041\n',
    ],
)
def test_a_roster_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    assert [(m.name, m.ids) for m in read_roster(tmp_path / "roster.csv")] == [("Ana Ruiz", {"id": "0041"})]


def test_a_student_may_be_in_several_sections(tmp_path):
    text = 'id,section\n1,A\n2,A and B\n3,"A, B, and C"\n4,Law and Order\n1,B\n'
    members = read_roster(tmp_path, text)
    assert [list(m.sections) for m in members] == [["A", "B"], ["A", "B"], ["A", "B", "C"], ["Law and Order"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name,id\nAna,041\nBo,41", "line 3: '41' is also the id on line 2"),
        (b"name\nJos\xe9", "CSV UTF-8"),
        ("name\nAna".encode("utf-16-le"), "CSV UTF-8"),
        (b"name,id\nAna,1.23457E+11", "spreadsheet"),
        (b"Ana,41", "no header row"),
        (b"name,id\n", "no students"),
        (
            b'ID,Voller Name,Bestwertung\nTeilnehmer/in7,Ana,"20,00"\nTeilnehmer/in8,Bo,"20,00"',
            "another language",
        ),
    ],
)
def test_a_faulty_roster_is_refused(tmp_path, content, message):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-21T21:05",
        "2026/3/21 9:05pm",
        "21.03.2026 21:05:00",
        "3/21/2026 9:05 PM",
        "Sat, March 21st, 2026 at 21:05",
    ],
)
def test_spellings_of_a_time(text):
    assert parse_time(text) == datetime(2026, 3, 21, 21, 5)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"zone": "America/New York"}, "line 2: time_zone: .*America/New_York"),
        ({"zone": "null"}, "line 7: .*needs the course's zone"),
        ({"due": "2026-02-30"}, "line 7: .*not a date"),
        ({"due": "2026-03-01 23:59 EST"}, "line 7: .*not a date"),
        ({"late": "{percent_a_day: 1}"}, "Did you mean 'percent_per_day'"),
    ],
)
def test_a_faulty_policy_names_its_line(tmp_path, keys, message):
    with pytest.raises(UsageError, match=message):
        course_in(tmp_path, **keys)
