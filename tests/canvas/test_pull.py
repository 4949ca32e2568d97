import os

import click
import pytest

from grader.commands.container import _arguments
from grader.intake import limits
from tests import toys
from tests.canvas.stand_in import TOKEN
from tests.lms.classes import TREES, read_csv


def scores(desk):
    return desk.column(key="name")


def test_a_real_course_goes_from_canvas_and_back(toy_course, canvas, tmp_path):
    for user, name, text in (
        (1, "Okafor, Inés", toys.SOLUTION),
        (2, "Li, Bo", toys.source(largest="return 0")),
    ):
        canvas.enrol(user, name)
        canvas.hand_in(user, {"stats (2)-1.py": text.encode()})
    env = {"CANVAS_URL": canvas.page, "CANVAS_TOKEN": f"{TOKEN}\n", "http_proxy": canvas.store.url}
    course = ["--course", toy_course.root, "--jobs", 1]
    pulled = toys.run("canvas", "pull", tmp_path, "--from", canvas.page, *course, env=env)
    assert "2 students graded" in pulled.stdout, pulled.stderr
    pushed = toys.run("canvas", "push", tmp_path, input="y\n", env=env)
    assert "Sent 2 of 2." in pushed.stdout, pushed.stderr
    score = next(float(row["score"]) for row in read_csv(tmp_path / "grades.csv") if row["name"] == "Li, Bo")
    assert score < 50 and canvas.scores == {1: 20, 2: round(score * 20 / 50, 2)}
    assert canvas.report(2) == (tmp_path / "by-assignment/stats/reports/libo_2.html").read_text()
    assert not any(TOKEN.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_times_attempts_sections_and_deadlines_come_along(desk, canvas):
    desk.student(1, "Okafor, Inés", 10, sections=(1, 2))
    desk.hand_in(1, 30, "01T23:59")
    desk.student(2, "Late, Lee", 30, "03T10:00")
    desk.student(3, "Extended, Eve", 30, "03T10:00", cached_due_date="2026-03-02T23:59:59Z")
    desk.student(4, "Waived, Wen", 30, "09T10:00", late_policy_status="none")
    desk.student(5, "Open, Olu", 30, "09T10:00", cached_due_date=None)
    desk.student(6, "Capped, Cy", 30, "09T10:00", late_policy_status="late", seconds_late_override=86400)
    desk.student(7, "Excused, Ed", excused=True)
    desk.student(8, "Text, Tia")
    canvas.hand_in(8, {})
    desk.student(9, "Missing, Mo")
    assert "Lab 3: 9 students, 8 new attempts." in desk.pull()
    assert {row["name"].split(",")[0]: row["score"] or row["status"] for row in desk.rows()} == {
        **{"Okafor": "40", "Late": "32", "Extended": "36", "Waived": "40", "Open": "40", "Capped": "36"},
        **{"Excused": "excused", "Text": "refused", "Missing": "missing"},
    }
    with desk.term() as term:
        assert term.book.account(term.student("001")).sections == ["ML-A", "ML-B"]
        assert len(term.student("001").hand_ins) == 2


def test_a_later_pull_fetches_only_what_is_new_and_follows_extensions(desk, canvas):
    desk.student(1, "Li, Bo", 30, "03T10:00")
    desk.student(2, "Diaz, Ana", 10)
    desk.pull()
    desk.grade(only="lab", reveal=True)
    for due, score in (("03", "40"), ("01", "32")):
        canvas.rows[1]["cached_due_date"] = f"2026-03-{due}T23:59:59Z"
        assert "0 new attempts" in desk.run("pull", "--unconfined")
        assert scores(desk)["Li, Bo"] == score
    canvas.assignment["due_at"] = None
    for due, score in (("2026-03-04T00:00:00Z", "40"), (None, "32")):
        canvas.rows[1]["cached_due_date"] = due
        assert "grader canvas push" in desk.pull() and scores(desk)["Li, Bo"] == score
    desk.hand_in(2, 20, "01T11:00")
    del canvas.users[1]
    desk.pull()
    assert scores(desk) == {"Li, Bo": "32", "Diaz, Ana": "30"} and len(canvas.store.requests) == 3
    with desk.term() as term:
        assert term.records.settings.revealed == ["lab"]


def test_a_pull_gives_times_to_a_zip_that_was_graded_before(desk):
    (file,) = desk.student(4101, "O'Neil, Sam", 30, "02T10:00")
    desk.grade(
        {f"oneilsam_LATE_4101_{file['id']}_lab.py": b"fit = 30"}, adjustments="student,points\n4101,-1"
    )
    desk.pull()
    assert desk.column() == {"oneilsam_4101": "35"} and len(desk.rows("staff/hand-ins.csv")) == 1


def test_a_pull_that_is_cut_off_stores_nothing_and_resumes(desk, canvas):
    desk.student(1, "Li, Bo", 30)
    (file,) = desk.student(2, "Diaz, Ana", 10)
    canvas.store.fail(f"/{file['id']}", (200, b"fit", {"Content-Length": 8}), times=7)
    assert "Run the command again" in desk.pull(status=3)
    assert "has been pulled" in desk.push(status=2)
    canvas.store.requests.clear()
    desk.pull()
    assert scores(desk) == {"Li, Bo": "40", "Diaz, Ana": "20"} and len(canvas.store.requests) == 1


@pytest.mark.parametrize("answer", [(404, b""), (200, b"<html>Please log in</html>")])
def test_an_earlier_attempt_is_not_returned_in_place_of_a_file_out_of_reach(desk, canvas, answer):
    desk.student(1, "Li, Bo", 10)
    (file,) = desk.hand_in(1, 30, "01T11:00")
    canvas.store.fail(f"/{file['id']}", answer)
    assert "lab.py could not be fetched" in desk.pull()
    assert "could not be fetched" in desk.push() and not canvas.scores
    desk.pull()
    desk.push()
    assert canvas.scores == {1: 20}


def test_a_file_past_the_limit_is_not_fetched_and_names_stay_names(desk, canvas):
    desk.student(1, "Li, Bo", 30)[0]["size"] = limits.ARCHIVE_BYTES + 1
    desk.student(2, '=x, "\x1b[2J../Ana', 30)[0]["display_name"] = "../../lab.py"
    said = desk.pull() + desk.push()
    assert "larger than the limit" in said and "\x1b" not in said
    assert len(canvas.store.calls("GET")) == 1 and not list(desk.folder.rglob("lab.py"))[1:]


def test_a_wrong_page_or_assignment_is_refused(desk, canvas):
    desk.set_course(more=TREES)
    desk.student(1, "Li, Bo", 30)
    desk.student(2, "Diaz, Ana", 30)
    assert "No hand-in of Lab 3 holds trees.py" in desk.pull("trees", status=2)
    assert "does not exist" in desk.pull(page=f"{canvas.page}8", status=2)
    assert "--from takes" in desk.pull(page=f"{canvas.url}/courses/12", status=2)
    assert "--assignment" in desk.run("pull", f"--course={desk.folder}", f"--from={canvas.page}", status=2)
    desk.pull()
    assert "was pulled for lab" in desk.pull("trees", status=2)
    assert "'trees' has not been pulled" in desk.push("--assignment=trees", status=2)
    assert "trees" not in desk.rows()[0]
    canvas.assignment["anonymize_students"] = True
    assert "anonymously" in desk.pull(status=2)


def test_only_the_grading_moves_into_a_container_and_without_the_token(desk, monkeypatch):
    def move(course, out):
        context = click.get_current_context()
        seen.extend([context.command.name, *_arguments(context.command, context.params), *os.environ])
        context.exit()

    seen = []
    monkeypatch.setattr("grader.commands.container.move_if_needed", move)
    desk.student(1, "Li, Bo", 30)
    desk.run("pull", "--from", desk.canvas.page, "--jobs=1")
    assert seen[:5] == ["grade", "--out", desk.out, "--jobs", "1"] and "CANVAS_TOKEN" not in seen
    assert "grader failed" in desk.push() and not desk.canvas.scores


def test_a_deadline_that_differs_is_pointed_out_and_the_later_counts(desk):
    desk.set_course(due="2026-02-27")
    desk.student(1, "Li, Bo", 30)
    assert "due 2026-02-27 23:59 in assignments.yaml and 2026-03-01 23:59 in Canvas" in desk.pull()
    assert scores(desk) == {"Li, Bo": "40"}
