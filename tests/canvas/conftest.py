import pytest
from click.testing import CliRunner

from grader.canvas import connection
from grader.commands import main
from grader.term.regrading import Regrader
from tests.canvas.stand_in import TOKEN, Canvas, Store
from tests.lms.classes import Office, course_in


@pytest.fixture
def canvas():
    with Store().running() as store, Canvas(store).running() as site:
        yield site
    assert not any(TOKEN in f"{r.path}{r.headers}{r.body}" for r in store.requests)


class CanvasOffice(Office):
    """An office with a token. No code runs: a file says what it scores, out of 40, and Canvas gives 20."""

    def __init__(self, folder, canvas):
        super().__init__(folder)
        (folder / "reference").mkdir()
        self.canvas, self.pauses = canvas, []

    def set_course(self, **course):
        self.course = course_in(self.folder, **course)

    def student(self, user, name, fit=None, time="01T10:00", **row):
        self.canvas.enrol(user, name, **row)
        if fit is not None:
            return self.hand_in(user, fit, time)

    def hand_in(self, user, fit, time="01T10:00"):
        return self.canvas.hand_in(user, {"lab.py": f"fit = {fit}".encode()}, time)

    def run(self, command, *arguments, status=0, input=None, **env):
        env = {"CANVAS_URL": self.canvas.url, "CANVAS_TOKEN": TOKEN} | env
        done = CliRunner().invoke(main, ["canvas", command, str(self.out), *arguments], input, env)
        assert done.exit_code == status, done.output
        assert TOKEN not in done.output and "Traceback" not in done.output
        return done.output

    def pull(self, *only, page=None, **options):
        named = [f"--assignment={id}" for id in only or ["lab"]]
        place = ["--course", str(self.folder), "--from", page or self.canvas.page]
        return self.run("pull", *place, *named, "--unconfined", **options)

    def push(self, *arguments, **options):
        return self.run("push", "--yes", *arguments, **options)

    def adjust(self, *rows):
        self.grade(adjustments="\n".join(["student,assignment,points,grade,due", *rows]))


@pytest.fixture
def office(tmp_path, canvas, monkeypatch):
    office = CanvasOffice(tmp_path, canvas)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Regrader, "run", lambda regrader: office._judge(regrader.term) or 0)
    monkeypatch.setattr(connection, "sleep", office.pauses.append)
    return office
