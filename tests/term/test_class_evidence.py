"""What the class as a whole shows, with code that really runs."""

import pytest

from grader.course.location import open_course
from grader.term.run import ClassRun
from tests.intake.downloads import write_files
from tests.lms.classes import read_csv

COURSE = {
    "assignments.yaml": """\
seed: 1
hidden_seed: 582903417760214
assignments:
  - id: lab
    tasks:
      - {id: half, points: 10, hidden: [odd]}
      - {id: twice, points: 10}
      - {id: guess, points: 4, bonus: true}
""",
    "reference/lab/lab.py": "def half(n):\n    return n // 2\ndef twice(n):\n    return 2 * n\n"
    "def guess(xs):\n    return [x % 2 for x in xs]\n",
    "reference/lab/checks.py": """\
from grader.authoring import Task
half, twice, guess = Task("half"), Task("twice"), Task("guess")
half.check("even", "It halves.", [{"n": 4}, {"n": 10}])
half.check("odd", "It halves odd numbers.", [{"n": 7}, {"n": 9}])
twice.check("values", "It doubles.", [{"n": 4}, {"n": 10}])
held_out = [{"xs": list(range(1, 9)), "y": [1, 0] * 4}]
guess.threshold("good", "It is accurate.", held_out, truth="y", at_least=0.7)
""",
}
PROGRAM = "def half(n):\n    return n {} 2\ndef twice(n):\n    return {} * n\ndef guess(xs):\n    return {}\n"
RIGHT, NEARLY = "[x % 2 for x in xs]", "[x % 2 * (x > 1) for x in xs]"
CLASS = {"a": ("/", 2, RIGHT), "b": ("/", 3, NEARLY), "c": ("/", 3, RIGHT), "d": ("//", 2, RIGHT)}


@pytest.fixture(scope="module")
def terse_workers():
    """In place of this folder's: here the evidence matters."""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    files = COURSE | {f"class/{student}/lab.py": PROGRAM.format(*parts) for student, parts in CLASS.items()}
    folder = write_files(
        tmp_path_factory.mktemp("term"), {name: text.encode() for name, text in files.items()}
    )
    ClassRun(course=open_course(folder), paths=[folder / "class"], out=folder / "out", jobs=1).run()
    return folder / "out"


def test_the_page_opens_by_asking_about_a_check_that_most_fail_alike(out):
    opening = (out / "index.html").read_text().partition('<div class="facts">')[0]
    assert "Is the check of <code>half</code> wrong?" in opening and "<code>twice</code>" not in opening
    assert "3 of the 4" in opening and ">3.5</pre>" in opening and ">3</pre>" in opening


def test_a_contest_has_a_column_and_a_bonus_is_outside_the_maximum(out):
    rows = read_csv(out / "grades.csv")
    assert [row["lab.guess.accuracy"] for row in rows] == ["1", "0.875", "1", "1"]
    assert (rows[-1]["score"], rows[-1]["max_score"]) == ("24", "20")
