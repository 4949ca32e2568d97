import pytest

from grader.course.bank.store import bank_path, open_banks
from grader.course.location import open_course
from grader.errors import UsageError
from tests.toys import copy_course

CHECKS = "reference/stats/checks.py"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "{id: mean, points",
            "{id: mean, pionts",
            "line 12: assignments[0].tasks[1].pionts: unknown key. Did you mean 'points'?",
        ),
        ("call_seconds", "call_second", "limits.call_second: unknown key. Did you mean 'call_seconds'?"),
        ("uses: [total]", "uses: [totl]", "uses: 'totl' is not an earlier task. Did you mean 'total'?"),
        ("points: 10", "points: ten", "tasks[0].points: expected a number, got text."),
        ("seed: 1\n", "seed: 1\nseed: 2\n", "line 3: seed: this key is already set on line 2"),
        ("seed: 1\n", "", "the key 'seed' is missing"),
        ("hidden_seed: 8675309123456789", "", "the key 'hidden_seed' is missing"),
        ("8675309123456789", "1", "nothing would be hidden"),
        ("id: largest", "id: mean", "two tasks are called 'mean'"),
        ("[sklearn]", "[sklearn", "not valid YAML"),
    ],
)
def test_a_typo_gets_file_key_and_suggestion(toy_course, tmp_path, old, new, message):
    with pytest.raises(UsageError, match=r"assignments\.yaml") as error:
        open_course(copy_course(toy_course, tmp_path / "c", ("assignments.yaml", old, new)))
    assert message in str(error.value)


def test_an_exponent_without_a_point_is_a_number(toy_course, tmp_path):
    root = copy_course(
        toy_course, tmp_path / "c", ("assignments.yaml", "call_seconds: 0.5", "call_seconds: 5e-1")
    )
    assert open_course(root).config.limits.call_seconds == 0.5


def test_the_course_is_found_from_a_folder_below_it(toy_course, monkeypatch):
    monkeypatch.chdir(toy_course.reference / "stats")
    assert open_course().root == toy_course.root
    with pytest.raises(UsageError, match="Did you mean 'stats'"):
        open_course(only=["stat"])


@pytest.mark.parametrize(
    ("edit", "is_redrawn"),
    [
        (("assignments.yaml", "points: 10", "points: 12"), False),
        (("assignments.yaml", "seed: 1", "seed: 2"), True),
        (("reference/stats/strategies.py", "-50", "-60"), True),
        (("reference/stats/stats.py", "np.argmax", "np.nanargmax"), True),
    ],
)
def test_the_bank_is_stored_under_all_that_it_depends_on(toy_course, tmp_path, edit, is_redrawn):
    course = open_course(copy_course(toy_course, tmp_path / "c", edit))
    assert bank_path(course, course.assignments[0]).exists() != is_redrawn


def test_a_redraw_gives_the_same_cases_and_honours_visibility(toy_course, tmp_path):
    edit = ("assignments.yaml", "{id: largest,", "{hidden: [ties], id: largest,")
    old, new = (
        open_banks(c)["stats"]
        for c in (toy_course, open_course(copy_course(toy_course, tmp_path / "c", edit)))
    )
    assert [check.id for check in new.tasks["largest"].checks if check.hidden][-1] == "ties"
    cases = [
        [case.arguments for check in bank.tasks["mean"].checks for case in check.cases] for bank in (old, new)
    ]
    assert cases[0] == cases[1]
    assert len(set(cases[0])) == len(cases[0]) >= 24


def test_a_check_that_the_solution_fails_is_refused(toy_course, tmp_path):
    edit = (CHECKS, 'Task("total", ', 'Task("total", accept=lambda case: 0, ')
    with pytest.raises(
        UsageError, match=r"check 'positive' of total \(.*checks\.py, line.*but should be 0\."
    ):
        open_banks(open_course(copy_course(toy_course, tmp_path / "c", edit)))
