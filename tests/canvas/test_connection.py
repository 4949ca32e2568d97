"""The `canvas` fixture also checks, after each test, that the token never reached the other origin."""

import pytest

from grader.canvas.connection import open_session
from grader.errors import UsageError
from tests.canvas.stand_in import TOKEN


@pytest.fixture(autouse=True)
def student(office):
    return office.student(1, "Li, Bo", 30)


def test_it_waits_when_throttled_and_tries_again_when_cut(office, canvas):
    canvas.fail("GET .*/users", (429, b"Forbidden (Rate Limit Exceeded)", {"Retry-After": "9"}))
    canvas.fail("GET .*/sections", None)
    office.pull()
    canvas.store.fail("POST", (503, b""))
    canvas.fail("PUT", (403, b"403 Forbidden (Rate Limit Exceeded)"), times=3)
    office.push()
    assert office.pauses == [9, 1, 1, 1, 2, 4] and canvas.scores == {1: 20} and canvas.comments == {1: 1}


def test_files_on_another_origin_go_without_the_token(office, canvas, student):
    student[0]["url"], canvas.store.status = f"{canvas.store.url}/{student[0]['id']}", 201
    office.pull()
    office.push()
    assert canvas.scores == {1: 20} and "Li, Bo" in canvas.report(1)


def test_the_api_is_not_followed_to_another_origin(office, canvas):
    elsewhere = f"{canvas.store.url}/api/v1/courses/12/users"
    canvas.fail("GET .*/users", (200, [], {"Link": f'<{elsewhere}?page=2>; rel="next"'}))
    assert "not followed" in office.pull(status=2)
    canvas.fail("GET .*/users", (307, b"", {"Location": elsewhere}))
    assert "not followed" in office.pull(status=2)
    assert not canvas.store.requests


def test_the_token_is_only_for_the_site_in_the_environment(office, canvas):
    office.pull()
    canvas.requests.clear()
    canvas.store.requests.clear()
    assert "the token is for" in office.push(status=2, CANVAS_URL=canvas.store.url)
    assert "the token is for" in office.pull(status=2, CANVAS_URL=canvas.store.url)
    # The stand-in again, under a name that is not known for loopback.
    assert "Use https" in office.push(status=2, CANVAS_URL=canvas.url.replace("127.0.0.1", "127.1"))
    with pytest.raises(UsageError, match="not encrypted"):
        open_session(canvas.url.replace("http", "https"), TOKEN).get(canvas.store.url)
    assert not canvas.requests and not canvas.store.requests


def test_errors_name_the_cause_and_never_the_token(office, canvas):
    assert "Set CANVAS_URL" in office.pull(status=2, CANVAS_TOKEN="")
    canvas.fail("", None)
    assert "cannot be reached" in office.pull(status=2) and not office.pauses
    assert "does not accept" in office.pull(status=2, CANVAS_TOKEN="7~expired")
    assert "odd character" in office.pull(status=2, CANVAS_TOKEN=f"{TOKEN}\nmore")
    canvas.fail("", (403, {"errors": [{"message": f"No rights for {TOKEN}"}]}))
    assert "403 No rights for ..." in office.pull(status=2)
    for route in ("assignments/77$", "submissions"):
        canvas.fail(route, (200, b"<html>Maintenance</html>"))
        assert "not one of Canvas's" in office.pull(status=3)
    office.pull()
    canvas.fail("late_policy", (401, {"errors": [{"message": "user not authorized"}]}))
    assert "late policy cannot be read" in office.push(status=2) and not canvas.scores
