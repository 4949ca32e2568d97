import json
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from grader.term.folder import OutputFolder
from grader.term.publication import publish
from tests.lms.classes import ESSAY, Office, attempt, course_in
from tests.mark.markers import published, work


def test_a_changed_item_changes_every_mark_that_uses_it(office, tab):
    tab.open("ada").item("a", "No reason is given", -2).item("b", "Too long", -1)
    tab.give(7, "See me.", ["a", "b"]).open("cy").give(9)
    tab.open("ben").post("mark", marking={"score": 0, "items": ["a"]}, score=0)
    assert published(office) == ["7", "0", "9"]
    tab.item("a", "No cause is given", -6)
    assert published(office) == ["3", "0", "9"]  # a score that was typed stays
    assert "No cause is given<" in (office.out / "reports/ben.html").read_text()  # no sum that is untrue
    assert "No cause is given (-6)\nToo long (-1)\nSee me." in (office.out / "reports/ada.html").read_text()
    assert "same way" in tab.post("rubric", counts_up=True).said
    assert "more than the task" in tab.item("c", "Absurd", -11).said
    tab.item("a", None, 0)
    assert published(office) == ["9", "0", "9"] and published(office, "score") == ["39", "20", "49"]


def test_a_comment_alone_is_kept_and_gives_no_grade(office, tab):
    assert tab.open("ada").give(None, "Half a thought").open("ada").panel["marking"]["comment"]
    assert published(office, "status") == ["unmarked"] * 3


def test_a_cleared_mark_does_not_bring_back_one_from_the_adjustments(office, tab):
    office.grade(adjustments="student,task,points\nada,essay,4\n")
    assert tab.open("ada").panel["marking"]["score"] == 4
    tab.give(6).give(None)
    office.grade(adjustments="student,task,points\nada,essay,4\n")
    assert published(office) == ["", "", ""]


def test_nobody_overwrites_what_they_have_not_seen(office, tab, new_tab):
    other = new_tab(office.out).open("ada")
    before = tab.open("ada").panel
    tab.give(4, "Mine.")
    assert "changed elsewhere" in other.give(8).said and other.panel["marking"]["comment"] == "Mine."
    assert published(office)[0] == "4"
    tab.panel = before  # as if the reply had been lost
    assert tab.give(4, "Mine.").said == "" and other.give(8).said == ""

    other.open("ben").item("a", "Vague", -1)
    tab.open("ben")
    other.item("a", "Vague", -5)
    assert "rubric was changed" in tab.give(9, items=["a"]).said
    other.item("a", "Vague", -4)
    assert "item was changed" in tab.item("a", "Unclear", -5).said

    tab.open("cy")
    office.grade(work("cy", "Another answer."))
    assert "the work under it" in tab.give(10).said
    assert published(office) == ["8", "", ""]


def test_a_mark_outlasts_new_work_and_is_flagged_until_it_is_looked_at(office, tab):
    tab.open("ada").item("a", "Vague", -1).give(9, items=["a"]).open("ben").give(5)
    office.grade(work("ada", "Now with variance."))
    tab.open("ben").item("a", "Vague", -2)
    assert [(row["label"], row["score"]) for row in tab.rows("again")] == [("Ada Quill", "8")]
    assert "Now with variance." in tab.open("ada").html and "It overfits." in tab.html
    assert published(office) == ["8", "5", ""] and "ada: The mark for `essay`" in office.said
    tab.give(8, items=["a"])
    assert published(office)[0] == "8" and "The mark for" not in office.said and not tab.rows("again")


def test_a_group_is_marked_at_once_and_a_dispute_stays_apart(office, tab):
    (group,) = tab.rows("alike:lab")
    assert group["label"] == "fit: 2 students"
    assert "up to 30" in tab.open(id=group["id"]).give(31).said
    tab.open("ben", "fit").give(None, "See me.").open(id=group["id"]).give(15, "The method is right.")
    assert published(office, "lab.fit") == ["20", "15", "30"]  # Ada's checks give more
    assert all(
        text in (office.out / "reports/ben.html").read_text() for text in ("See me.", "method is right")
    )
    tab.open("ada", "fit").give(21).open(id=group["id"]).give(24)
    assert published(office, "lab.fit") == ["21", "24", "30"]

    office.grade(work("cy", fit=5) | work("ada", fit=30) | work("ben", fit=26))
    assert list(office.column("lab.fit").values()) == ["30", "26", "24"]  # the latecomer has the group's
    assert [row["label"] for row in tab.rows("again")] == ["Ada Quill"]
    marking = tab.open("ada", "fit").panel["marking"]
    assert tab.give(marking["score"]).said == "" and not tab.rows("again")  # "Let it stand"
    tab.open(id=group["id"]).give(None)
    assert published(office, "lab.fit") == ["30", "26", "5"]


def test_a_mark_is_flagged_and_not_paid_twice_after_a_corrected_check(office, tab, monkeypatch):
    tab.open("ben", "fit").give(29).open("ada", "fit").give(25).open("cy", "fit").give(29)
    judged = sys.modules["tests.lms.classes"].judged
    monkeypatch.setattr("tests.lms.classes.judged", lambda assignment, _: judged(assignment, b"fit = 28"))
    office.grade()
    assert tab.open("ben", "fit").panel["doubt"] == "The checks gave 10 when it was marked, and give 28 now."
    # A credit never lowers a score, and a deduction never raises one.
    assert published(office, "lab.fit") == ["28", "29", "28"] and "ben: The mark for `fit`" in office.said


def test_a_mark_is_flagged_when_its_task_is_given_other_points(office, tab):
    tab.open("ada").item("a", "Vague", -1).give(9, items=["a"])
    office.course = course_in(office.folder, task=ESSAY.replace("10", "20"))
    assert "ada: The mark for `essay`" in office.grade().said
    assert "worth 20 now" in tab.open("ada").item("a", "Vague", -2).panel["doubt"]


def test_late_work_that_is_marked_right_earns_what_late_right_work_earns(tmp_path, new_tab):
    office = Office(tmp_path, task=ESSAY).grade(attempt("a", "03-10-00", 0) | attempt("b", "03-10-00", 30))
    tab = new_tab(office.out)
    tab.open(id=tab.rows("alike:lab")[0]["id"]).give(30)
    for row in tab.rows("task:lab.essay"):
        tab.open(id=row["id"]).give(10)
    assert published(office, "score") == ["40", "40"]


def test_a_kill_loses_no_mark_and_stopping_brings_the_folder_up_to_date(office, tab):
    panel = tab.open("ada").panel
    command = [sys.executable, "-m", "grader", "mark", office.out, "--no-browser", "--port", "0"]
    change = {"entry": panel["id"], "seen": panel["version"], "marking": {"score": 7}, "score": 7}
    for stop in ("kill", "terminate"):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address, token = server.stdout.readline().split()[-1].split("?token=")
                assert address.startswith("http://127.0.0.1:")
                if stop == "kill":
                    request = Request(f"{address}api/mark", json.dumps(change).encode(), {"X-Token": token})
                    build_opener(ProxyHandler({})).open(request).close()
            finally:
                getattr(server, stop)()
                server.communicate()
        if stop == "kill":  # no file is left that has the old grade
            assert (office.out / "OUT-OF-DATE.txt").exists() == (not (office.out / "grades.csv").exists())
            assert not (office.out / "grades.csv").exists() or office.column()["ada"] == "37"
    assert server.returncode == 0 and office.column()["ada"] == "37"
    assert not (office.out / "OUT-OF-DATE.txt").exists()


def test_files_made_before_a_mark_are_not_written_after_it(office, tab):
    with office.term() as term:
        book = term.book
        (office.out / "grades.csv").unlink()
        tab.open("ada").give(7)
        publish(book, term.folder)
    assert not (office.out / "grades.csv").exists() and published(office)[0] == "7"


def test_marking_waits_for_a_run_in_a_container(office, tab):
    tab.open("ada")
    with OutputFolder(office.out).reserved():
        assert "in a container" in tab.give(7).said
        with pytest.raises(OSError, match="in a container"):
            published(office)
    assert tab.give(7).said == "" and published(office)[0] == "7"


def test_slips_that_earn_nothing_are_listed_and_credited_at_once(tmp_path, new_tab):
    typos = {
        f"{user}/lab.py": f"fit = {fit} # typo" for user, fit in (("a", 0), ("b", 1), ("c", 2), ("d", 20))
    }
    office = Office(tmp_path).grade(typos | {"e/lab.py": "fit = 0"})
    tab = new_tab(office.out)
    ids = [row["id"] for row in tab.rows("slips:lab")]
    assert len(ids) == 3 and tab.open(id=ids[0]).panel["slipCredit"] == 15
    tab.give(3).post("credit", entries=ids)
    assert published(office, "lab.fit") == ["3", "15", "15", "20", "0"]
