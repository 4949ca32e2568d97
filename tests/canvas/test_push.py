import click
import pytest

from tests.canvas.stand_in import TEACHER
from tests.lms.classes import ESSAY, TREES, mark


@pytest.fixture
def pair(office):
    office.student(1, "Li, Bo", 30)
    office.student(2, "Diaz, Ana", 20)
    office.pull()
    return office


def test_it_shows_and_asks_and_sends_once(pair, canvas):
    assert "Diaz, Ana  none -> 15      new report" in pair.run("push", "--dry-run")
    assert "Send 2 changes" in pair.run("push", input="n\n", status=1)
    pair.run("push", input="", status=1)
    assert not canvas.calls("PUT|POST")
    pair.run("push", input="y\n")
    assert canvas.scores == {1: 20, 2: 15} and "Diaz" in canvas.report(2) and "Diaz" not in canvas.report(1)
    pair.pull()
    assert "2 up to date" in pair.push() and len(canvas.calls("PUT")) == 2
    with pair.term() as term, term.folder.pushing():
        assert "under way" in pair.push(status=2)


def test_a_new_grade_brings_a_new_report_on_the_latest_attempt(pair, canvas):
    pair.push()
    for points, score, comments in (("2", 16, 2), ("none", 15, 3)):
        pair.adjust(f"002,lab,{points},,")
        pair.push()
        assert canvas.scores == {1: 20, 2: score} and canvas.comments == {1: 1, 2: comments}
    canvas.comment(2, 2, "What is [ml-grader 0123456789]?")
    pair.hand_in(1, 10, "01T12:00")
    assert "Pull again" in pair.push() and canvas.scores[1] == 20
    pair.pull()
    pair.push()
    assert canvas.scores[1] == 10 and canvas.comments == {1: 2, 2: 4}
    assert canvas.rows[1]["comments"][-1]["attempt"] == 2


def test_only_finished_grades_go(office, canvas):
    office.set_course(task=ESSAY)
    for user, fit in enumerate([30, 30, "'error'", None, None, 30, 30, 30], 1):
        office.student(user, f"Student {'ABCDEFGH'[user - 1]}", fit, excused=user == 6)
    assert "grader failed" in office.pull(status=3)
    with office.term() as term:
        mark(term, ["001", "003", "006", "008"], "essay", 5)
    office.adjust("005,lab,,0,", "007,lab,,EX,")
    canvas.rows[8]["cached_due_date"] = "2026-03-05T23:59:59Z"
    said = office.push("--overwrite=all")
    assert canvas.scores == {1: 18, 5: 0, 6: "EX", 7: "EX"} and canvas.comments == {1: 1, 5: 1}
    assert all(text in said for text in ("by hand", "grader failed", "Nothing was handed", "Pull again"))
    assert "Nothing to send" in office.push()
    office.adjust("007,lab,,25,")
    office.push()
    assert canvas.scores[7] == 10


def test_an_excuse_that_canvas_has_lifted_is_not_put_back(office, canvas):
    office.student(1, "Li, Bo", excused=True)
    office.student(2, "Diaz, Ana", 20)
    office.pull()
    canvas.rows[1]["excused"] = False
    assert "no longer" in office.push() and canvas.scores == {2: 15}


@pytest.mark.parametrize("theirs", [17, None])
def test_a_grade_changed_in_canvas_stays(pair, canvas, theirs):
    pair.push()
    canvas.grade(2, theirs)
    pair.adjust("002,lab,2,,")
    pair.pull()
    assert "Somebody else" in pair.push("--overwrite=Bo Li") and canvas.scores.get(2) == theirs
    pair.push("--overwrite=diazana_2")
    assert canvas.scores[2] == 16


def test_before_a_first_push_only_a_persons_grade_is_in_the_way(pair, canvas):
    canvas.grade(1, 3)
    canvas.rows[2]["entered_score"] = 0  # by the policy for missing work
    assert "Li, Bo (libo_1): 3 -> 20" in pair.push()
    assert canvas.scores == {1: 3, 2: 15} and canvas.comments == {2: 1}


def test_a_zero_for_missing_work_is_replaced_after_staff_have_set_a_status(office, canvas):
    canvas.missing_deduction = 100
    for user, name in ((1, "Li, Bo"), (2, "Diaz, Ana")):
        office.student(user, name, 30, "03T10:00", entered_score=0)
    canvas.set_status(1, custom_grade_status_id=3)  # an accommodation, so they are not late either
    canvas.grade(2, 0)  # this zero is a person's, for the work
    office.pull()
    assert "Diaz, Ana (diazana_2): 0 ->" in office.push()
    assert canvas.scores == {1: 20, 2: 0}


def test_it_says_who_will_see_a_grade_at_once(pair, canvas):
    canvas.assignment["post_manually"] = True
    assert "when you post the grades" in pair.push()
    canvas.post(1)
    pair.adjust("001,lab,-2,,", "002,lab,2,,")
    said = pair.push()
    assert "20 -> 19        new report, already posted" in said
    assert "The 1 already posted will be seen at once" in said


def test_a_change_while_the_question_waits_stays(pair, canvas, monkeypatch):
    monkeypatch.setattr(click, "confirm", lambda *_, **__: canvas.grade(1, 3))
    assert "after the list was shown" in pair.run("push", status=3)
    assert canvas.scores == {1: 3, 2: 15}


def test_there_are_never_two_penalties(office, canvas):
    office.student(1, "Li, Bo", 30, "02T10:00")
    office.student(2, "Diaz, Ana", 30)
    office.student(3, "Roy, Kim", 30, "02T10:00")
    canvas.deduction = 5
    office.pull()
    assert "Turn one off" in office.push() and canvas.scores == {2: 20}
    office.set_course(late="null")
    office.adjust("003,lab,,,2026-03-04")
    said = office.push()
    assert "Canvas deducts for lateness" in said and "despite their extension" in said
    assert canvas.scores == {1: 15, 2: 20} and "Nothing to send" in office.push()
    canvas.deduction = 0
    office.set_course()
    office.pull()
    office.push()
    assert canvas.scores == {1: 18, 2: 20, 3: 20}


@pytest.fixture
def herons(office, canvas):
    for user, name in enumerate(["Li, Bo", "Diaz, Ana", "Roy, Kim", "Solo, Sy"], 1):
        office.student(user, name)
    canvas.team(4, "Team Heron", 1, 2, 3)  # the number is also a student's
    office.hand_in(2, 20)
    office.hand_in(4, 30)
    return office


def test_a_group_is_graded_once_and_each_member_gets_one_report(herons, canvas):
    canvas.rows[1]["excused"] = True
    herons.pull()
    assert set(herons.column()) == {"teamheron_4", "solosy_4"} and len(canvas.store.requests) == 2
    canvas.fail("PUT .*/3", (503, b""))  # by then their partner's grade and comment have reached them
    herons.push()
    herons.adjust("teamheron_4,lab,2,,")
    herons.push()
    assert canvas.scores == {1: "EX", 2: 16, 3: 16, 4: 20} and canvas.comments == {1: 2, 2: 2, 3: 2, 4: 1}
    assert [len(canvas.in_speed_grader(user)) for user in (2, 3, 4)] == [2, 2, 1]


def test_a_groups_grade_does_not_spill_over_a_partners(herons, canvas):
    herons.pull()
    canvas.grade(3, 5)
    assert "a partner is held back" in herons.push() and canvas.scores == {3: 5, 4: 20}
    canvas.team(4, "Team Heron", 1, 2, 4)
    herons.pull()
    assert "grades differ" in herons.push() and canvas.scores == {3: 5, 4: 20}


def test_partners_who_are_graded_individually_can_differ(herons, canvas):
    canvas.assignment["grade_group_students_individually"] = True
    herons.pull()
    herons.adjust("001,lab,-10,,")
    herons.push()
    assert canvas.scores == {1: 10, 2: 15, 3: 15, 4: 20}


def test_the_second_week_leaves_the_first_alone(herons, canvas):
    herons.set_course(more=TREES)
    canvas.team(4, "Li Bo", 1, 2, 3)  # named after a member, who then works alone
    herons.pull()
    herons.push()
    first = canvas.assignment, canvas.rows, canvas.groups
    canvas.assignment, canvas.rows, canvas.groups = (
        {"id": 78, "name": "Week 2", "points_possible": 30},
        {},
        {},
    )
    for user, name, fit in ((1, "Li, Bo", 25), (2, "Diaz, Ana", 10), (3, "Roy, Kim", None)):
        canvas.enrol(user, name, cached_due_date=None)
        if fit:
            canvas.hand_in(user, {"trees.py": f"fit = {fit}".encode()}, "08T10:00")
    herons.pull("trees", page=f"{canvas.url}/courses/12/gradebook/speed_grader?assignment_id=78&student_id=1")
    herons.push("--assignment=trees")
    assert canvas.scores == {1: 25, 2: 10}
    canvas.assignment, canvas.rows, canvas.groups = first
    assert "4 up to date" in herons.push("--assignment=lab")


def test_one_canvas_assignment_may_take_a_sum(office, canvas):
    office.set_course(more=TREES)
    canvas.assignment["points_possible"] = 35
    office.student(1, "Li, Bo")
    canvas.hand_in(1, {"lab.py": b"fit = 30", "trees.py": b"fit = 10"})
    office.pull("lab", "trees")
    office.push()
    assert canvas.scores == {1: 25} and "Decision trees" in canvas.report(1)


def test_a_refusal_stops_one_student_and_a_rerun_sends_the_rest(pair, canvas):
    canvas.fail("PUT .*/1", (400, {"error": "The grading period is closed"}))
    assert "400 The grading period is closed" in pair.push(status=3) and canvas.scores == {2: 15}
    canvas.fail("PUT .*/1", (200, {}))
    assert "shows no grade" in pair.push(status=3)
    pair.push()
    assert canvas.scores == {1: 20, 2: 15} and canvas.comments == {1: 1, 2: 1}


def test_an_answer_that_is_lost_doubles_no_comment(pair, canvas):
    def arrive_and_go_dark(real):
        real()
        canvas.fail("", None, times=7)

    canvas.fail("PUT .*/1", lambda real: real() and (504, b""))
    canvas.fail("PUT .*/2", arrive_and_go_dark)
    assert "Sent 1 of 2" in pair.push(status=3)
    assert "Nothing to send" in pair.push() and canvas.comments == {1: 1, 2: 1}
    pair.adjust("002,lab,2,,")
    pair.push()
    assert canvas.scores == {1: 20, 2: 16} and canvas.rows[2]["grader_id"] == TEACHER


def test_what_cannot_take_a_grade_is_refused(pair, canvas):
    for change, text in (
        ({"moderated_grading": True}, "moderated"),
        ({"grading_type": "pass_fail"}, "no points"),
    ):
        canvas.assignment |= change
        assert text in pair.push(status=2)
    assert not canvas.calls("PUT")
