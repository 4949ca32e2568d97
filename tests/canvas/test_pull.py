import os

import click
import pytest

from grader.commands.container import _arguments
from grader.intake import limits
from tests import toys
from tests.canvas.stand_in import TOKEN
from tests.lms.classes import TREES, read_csv


def scores(office):
    return office.column(key="name")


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


def test_times_attempts_sections_and_deadlines_come_along(office, canvas):
    office.student(1, "Okafor, Inés", 10, sections=(1, 2))
    office.hand_in(1, 30, "01T23:59")
    office.student(2, "Late, Lee", 30, "03T10:00")
    office.student(3, "Extended, Eve", 30, "03T10:00", cached_due_date="2026-03-02T23:59:59Z")
    office.student(4, "Waived, Wen", 30, "09T10:00", late_policy_status="none")
    office.student(5, "Open, Olu", 30, "09T10:00", cached_due_date=None)
    office.student(6, "Capped, Cy", 30, "09T10:00", late_policy_status="late", seconds_late_override=86400)
    office.student(7, "Excused, Ed", excused=True)
    office.student(8, "Text, Tia")
    canvas.hand_in(8, {})
    office.student(9, "Missing, Mo")
    assert "Lab 3: 9 students, 8 new attempts." in office.pull()
    assert {row["name"].split(",")[0]: row["score"] or row["status"] for row in office.rows()} == {
        **{"Okafor": "40", "Late": "32", "Extended": "36", "Waived": "40", "Open": "40", "Capped": "36"},
        **{"Excused": "excused", "Text": "refused", "Missing": "missing"},
    }
    with office.term() as term:
        assert term.book.transcript(term.student("001")).sections == ["ML-A", "ML-B"]
        assert len(term.student("001").hand_ins) == 2


def test_a_later_pull_fetches_only_what_is_new_and_follows_extensions(office, canvas):
    office.student(1, "Li, Bo", 30, "03T10:00")
    office.student(2, "Diaz, Ana", 10)
    office.pull()
    office.grade(only="lab", reveal=True)
    for due, score in (("03", "40"), ("01", "32")):
        canvas.rows[1]["cached_due_date"] = f"2026-03-{due}T23:59:59Z"
        assert "0 new attempts" in office.run("pull", "--unconfined")
        assert scores(office)["Li, Bo"] == score
    canvas.assignment["due_at"] = None
    for due, score in (("2026-03-04T00:00:00Z", "40"), (None, "32")):
        canvas.rows[1]["cached_due_date"] = due
        assert "grader canvas push" in office.pull() and scores(office)["Li, Bo"] == score
    office.hand_in(2, 20, "01T11:00")
    del canvas.users[1]
    office.pull()
    assert scores(office) == {"Li, Bo": "32", "Diaz, Ana": "30"} and len(canvas.store.requests) == 3
    with office.term() as term:
        assert term.records.settings.revealed == ["lab"]


def test_a_pull_gives_times_to_a_zip_that_was_graded_before(office):
    (file,) = office.student(4101, "O'Neil, Sam", 30, "02T10:00")
    office.grade(
        {f"oneilsam_LATE_4101_{file['id']}_lab.py": b"fit = 30"}, adjustments="student,points\n4101,-1"
    )
    office.pull()
    assert office.column() == {"oneilsam_4101": "35"} and len(office.rows("staff/hand-ins.csv")) == 1


def test_a_pull_that_is_cut_off_stores_nothing_and_resumes(office, canvas):
    office.student(1, "Li, Bo", 30)
    (file,) = office.student(2, "Diaz, Ana", 10)
    canvas.store.fail(f"/{file['id']}", (200, b"fit", {"Content-Length": 8}), times=7)
    assert "Run the command again" in office.pull(status=3)
    assert "has been pulled" in office.push(status=2)
    canvas.store.requests.clear()
    office.pull()
    assert scores(office) == {"Li, Bo": "40", "Diaz, Ana": "20"} and len(canvas.store.requests) == 1


@pytest.mark.parametrize("answer", [(404, b""), (200, b"<html>Please log in</html>")])
def test_an_earlier_attempt_is_not_returned_in_place_of_a_file_out_of_reach(office, canvas, answer):
    office.student(1, "Li, Bo", 10)
    (file,) = office.hand_in(1, 30, "01T11:00")
    canvas.store.fail(f"/{file['id']}", answer)
    assert "lab.py could not be fetched" in office.pull()
    assert "could not be fetched" in office.push() and not canvas.scores
    office.pull()
    office.push()
    assert canvas.scores == {1: 20}


def test_a_file_past_the_limit_is_not_fetched_and_names_stay_names(office, canvas):
    office.student(1, "Li, Bo", 30)[0]["size"] = limits.ARCHIVE_BYTES + 1
    office.student(2, '=x, "\x1b[2J../Ana', 30)[0]["display_name"] = "../../lab.py"
    said = office.pull() + office.push()
    assert "larger than the limit" in said and "\x1b" not in said
    assert len(canvas.store.calls("GET")) == 1 and not list(office.folder.rglob("lab.py"))[1:]


def test_a_wrong_page_or_assignment_is_refused(office, canvas):
    office.set_course(more=TREES)
    office.student(1, "Li, Bo", 30)
    office.student(2, "Diaz, Ana", 30)
    assert "No hand-in of Lab 3 holds trees.py" in office.pull("trees", status=2)
    assert "does not exist" in office.pull(page=f"{canvas.page}8", status=2)
    assert "--from takes" in office.pull(page=f"{canvas.url}/courses/12", status=2)
    assert "--assignment" in office.run(
        "pull", f"--course={office.folder}", f"--from={canvas.page}", status=2
    )
    office.pull()
    assert "was pulled for lab" in office.pull("trees", status=2)
    assert "'trees' has not been pulled" in office.push("--assignment=trees", status=2)
    assert "trees" not in office.rows()[0]
    canvas.assignment["anonymize_students"] = True
    assert "anonymously" in office.pull(status=2)


def test_only_the_grading_moves_into_a_container_and_without_the_token(office, monkeypatch):
    def move(course, out):
        context = click.get_current_context()
        seen.extend([context.command.name, *_arguments(context.command, context.params), *os.environ])
        context.exit()

    seen = []
    monkeypatch.setattr("grader.commands.container.move_if_needed", move)
    office.student(1, "Li, Bo", 30)
    office.run("pull", "--from", office.canvas.page, "--jobs=1")
    assert seen[:5] == ["grade", "--out", office.out, "--jobs", "1"] and "CANVAS_TOKEN" not in seen
    assert "grader failed" in office.push() and not office.canvas.scores


def test_a_deadline_that_differs_is_pointed_out_and_the_later_counts(office):
    office.set_course(due="2026-02-27")
    office.student(1, "Li, Bo", 30)
    assert "due 2026-02-27 23:59 in assignments.yaml and 2026-03-01 23:59 in Canvas" in office.pull()
    assert scores(office) == {"Li, Bo": "40"}
