"""Hand edits of the template, later weeks, and the kit's version."""

import tomllib

import pytest
import yaml

from grader.course.location import open_course
from grader.errors import UsageError
from grader.kit.release.kit import write_kit
from grader.kit.release.starter import starter_files, write_template
from grader.outputs import Outputs
from tests.release.commands import edit, grader, python
from tests.toys import SOLUTION, copy_course, grade

WEEK_2 = """\
  - id: week2
    files: [data/n.txt]
    allowed_imports: [numpy, dateutil]
    limits: {call_seconds: 9}
    tasks: [{id: plus, points: 1}, {id: why, points: 2, manual: true}]
"""


@pytest.fixture
def course(toy_course, tmp_path):
    return open_course(copy_course(toy_course, tmp_path / "course"))


def test_a_hand_edit_is_kept_and_released_until_the_solution_moves_on(course):
    (assignment,), path, said = course.assignments, course.root / "student_template/stats.py", []
    write_template(course, assignment)
    edit(course.solution_path(assignment), "The sum of", "The total of")
    write_template(course, assignment)
    edit(path, "The total of the values.", "Try a loop.")
    assert write_template(course, assignment).startswith("Kept")
    assert b"Try a loop." in starter_files(course, assignment, said.append)["stats.py"]
    assert said == [f"Students get your edited {path}."]
    edit(course.solution_path(assignment), "The total of", "The sum of")
    for command in (write_template, lambda *arguments: starter_files(*arguments, print)):
        with pytest.raises(UsageError, match="the solution has since changed"):
            command(course, assignment)
    assert "Try a loop." in path.read_text()


def test_a_template_of_unknown_origin_is_neither_lost_nor_passed_over_in_silence(course):
    path, said = course.root / "student_template/stats.py", []
    path.parent.mkdir()
    path.write_text("# old")
    assert b"def total" in starter_files(course, course.assignments[0], said.append)["stats.py"]
    assert "was not used" in said[0]
    assert "stats.py.bak" in write_template(course, course.assignments[0])
    assert (path.parent / "stats.py.bak").read_text() == "# old"


def test_week_two_joins_week_one_with_its_own_data_and_rules(course, kit):
    with (course.root / "assignments.yaml").open("a") as file:
        file.write(WEEK_2)
    solution = "import dateutil\ndef plus(x):\n    return x + int(open('data/n.txt').read())\n"
    checks = "from grader.authoring import Task\nt = Task('plus')\nt.check('c', 'R.', [{'x': 1}, {'x': 2}])"
    for name, text in {
        "week2.py": solution,
        "checks.py": checks,
        "handout.md": "#",
        "data/n.txt": "7",
    }.items():
        (course.reference / "week2" / name).parent.mkdir(exist_ok=True)
        (course.reference / "week2" / name).write_text(text)

    def needs_dateutil():
        project = tomllib.loads((kit / ".harness/pyproject.toml").read_text())["project"]
        return "python-dateutil" in project["dependencies"]

    week_one = (kit / "stats.py").read_bytes()
    write_kit(open_course(course.root, ["stats"]), kit)
    assert not needs_dateutil()
    write_kit(open_course(course.root, ["week2"]), kit)
    assert needs_dateutil()
    assert ((kit / "stats.py").read_bytes(), (kit / "data/n.txt").read_text()) == (week_one, "7")
    first, second = yaml.safe_load((kit / "assignments.yaml").read_text())["assignments"]
    assert ("limits" in first, second["limits"]["call_seconds"]) == (False, 9)
    assert 'why = """' in (kit / "week2.py").read_text()

    (kit / "stats.py").write_text(SOLUTION)
    (kit / "week2.py").write_text(solution)
    done = grader(kit, "check")
    assert (done.returncode, "to be marked   why" in done.stdout) == (0, True), done.stdout + done.stderr
    order = python(kit, "-m", "pytest", "--co", "-q", "tests/test_week2.py", "tests/test_stats.py").stdout
    assert order.startswith("tests/test_stats.py")


def test_grading_notes_a_stale_kit_and_only_that(toy_grader, released_kit):
    line = (released_kit / "stats.py").read_text().partition("\n")[0]
    assert grade(toy_grader, f"{line}\n{SOLUTION}").assignments[0].notes == []
    (note,) = grade(toy_grader, f"# Kit version: 0123abcd\n{SOLUTION}").assignments[0].notes
    assert f"version 0123abcd of the kit, and these checks are version {line[-8:]}" in note.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("report.html", "<html>\n<!-- Written by `grader check`, which replaces it. -->\n"),
        ("result.json", '{"format":1,"student":"s"}'),
        ("classroom50/result.json", '{\n  "schema": "classroom50/result/v1"}'),
        ("autograder.zip", "PK...Written by `grader release`, which replaces it."),
    ],
)
def test_the_first_releases_outputs_are_ours_and_an_edited_one_is_not(tmp_path, name, content):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(content)
    Outputs(tmp_path).write({name: b"new"})
    (tmp_path / name).write_text("edited")
    with pytest.raises(UsageError, match="would be lost"):
        Outputs(tmp_path).write({"other": b"", name: b"newer"})
    assert not (tmp_path / "other").exists()
