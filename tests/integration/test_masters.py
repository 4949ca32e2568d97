"""From a master of otter or nbgrader, through `grader new`, to a kit and to marks."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_notebook, new_output
from nbformat.v4 import new_raw_cell as raw

from grader.course.location import open_course
from grader.errors import UsageError
from grader.intake.tidy import read_submission
from grader.kit.answer_cells import answer_cells
from grader.kit.release.kit import write_kit
from grader.scaffold.assignment import add_assignment
from grader.scaffold.masters import import_master
from grader.source.notebook import read_cells
from tests.conftest import QuickGrader, grader_for


def question(settings, solution, *tests):
    blocks = [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
    if tests:
        blocks += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS")]
    return [raw(f"# BEGIN QUESTION\n{settings}"), *blocks, text("```otter\n# END QUESTION\n```")]


def shows(source, value):
    return code(source, execution_count=1, outputs=[new_output("execute_result", {"text/plain": value})])


def marked(cell, id, **marks):
    cell.metadata["nbgrader"] = {"grade_id": id, **marks}
    return cell


OTTER = [
    raw("# ASSIGNMENT CONFIG\nsolutions_pdf: true\nfiles: [heights.csv]"),
    code("import numpy as np\nheights = np.loadtxt('heights.csv')"),
    code("# IGNORE\nprint('CANARY')"),
    *question(
        "name: q1\npoints: 4",
        code("low = heights.min() - 1  # SOLUTION\nhigh = heights.max() + 7001  # SOLUTION"),
        shows('""" # BEGIN TEST CONFIG\npoints: 1\n""" # END TEST CONFIG\nlow', "np.float64(1.0)"),
        shows("high > 0", "np.True_"),
        code("# HIDDEN\nround(high)"),  # saved without its output
    ),
    *question(
        "name: 2-b\nall_or_nothing: true",
        code(
            "def is_even(n):\n    return n % 2 == 0  # SOLUTION NO PROMPT\n"
            '    """ # BEGIN PROMPT\n    return ...  # True or False\n    """; # END PROMPT'
        ),
        shows("is_even(4)", "True"),
        shows("# HIDDEN\nis_even(90901)", "False"),
    ),
    *question("name: why\nmanual: true\npoints: 2", text("CANARY is the reason.")),
]
HALVE = "def halve(n):\n    ### BEGIN SOLUTION\n    return n / 2\n    ### END SOLUTION"
NBGRADER = [
    marked(code(HALVE), "a", solution=True),
    marked(
        code(
            "from nose.tools import assert_equal\nsizes = [4, 8]\nassert_equal(halve(sizes[0]), 2)\n"
            "### BEGIN HIDDEN TESTS\nassert halve(90901) == 45450.5\n### END HIDDEN TESTS"
        ),
        "halves",
        grade=True,
        points=3,
    ),
    marked(code("CANARY = 1\ndef quarter(n):\n    return halve(halve(n))"), "b", solution=True),
    marked(code("assert_equal(quarter(sizes[1]), 2)"), "quarters", grade=True, points=2),
    marked(
        code(
            "real = halve\nhalve = lambda n: 'used'\n"
            "try:\n    assert quarter(8) == 'used'\nfinally:\n    halve = real"
        ),
        "uses",
        grade=True,
        points=0.5,
    ),
    code("sizes = [12]\nwhole = sizes[0]"),
    marked(code("assert quarter(whole) == sizes[0] / 4"), "scratch", grade=True, points=0.5),
    code("sizes, whole = [], None"),
    marked(text("CANARY is the reason."), "part-c", grade=True, solution=True, points=1),
]


def saved(folder, cells):
    folder.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), folder / "hw.ipynb")
    return folder / "hw.ipynb"


def imported(folder, cells):
    said = []
    (folder / "heights.csv").write_text("2\n5\n")
    add_assignment("hw", saved(folder, cells), folder / "course", said.append)
    course = open_course(folder / "course")
    write_kit(course, folder / "kit")
    files = [path for path in (folder / "kit").rglob("*.*") if path.is_file() and "grader" not in path.parts]
    files.remove(folder / "kit/.harness/written.json")  # digests, in which any digits may turn up
    for secret in (b"CANARY", b"90901", b"7006", b"7001", b"n % 2", b"n / 2", b"halve(halve"):
        assert not [path for path in files if secret in path.read_bytes()], secret
    return course, "\n".join(said), "\n".join(cell.source for cell in read_cells(folder / "kit/hw.ipynb"))


def graded(grader, folder, cells):
    return grader.grade(read_submission(saved(folder / "student", cells), ["hw"]))


def test_an_otter_master_keeps_its_points_and_its_secrets(tmp_path):
    course, said, starter = imported(tmp_path, OTTER)
    tasks = course.assignments[0].tasks
    assert [(task.id, task.points, task.manual) for task in tasks] == [
        ("q1", 4, False),
        ("q2_b", 1, False),
        ("why", 2, True),
    ]
    assert "solutions_pdf" in said
    assert "low = ..." in starter and "def is_even(n):\n    return ...  # True or False" in starter
    with grader_for(course, QuickGrader) as grader:
        for work, scores in [
            ("low, high = 1, 7006.0\ndef is_even(n):\n    print(n)\n    return not n % 2", [4, 1, 0]),
            ("low, high = 1, 7\ndef is_even(n):\n    return True", [2.5, 0, 0]),
            ("low, high = 1, ...\ndef is_even(n):\n    return 'yes' if n == 4 else False", [1, 0, 0]),
        ]:
            cells = [code("import otter\ngrader = otter.Notebook()"), code(work), code("grader.check('q1')")]
            assert [task.score for task in graded(grader, tmp_path, cells).tasks] == scores


def test_an_nbgrader_master_keeps_its_points_and_its_secrets(tmp_path):
    course, _, starter = imported(tmp_path, NBGRADER)
    tasks = course.assignments[0].tasks
    assert [(task.id, task.points) for task in tasks] == [("halve", 3), ("quarter", 3), ("part_c", 1)]
    assert "assert_equal" not in starter
    with grader_for(course, QuickGrader) as grader:
        right = graded(grader, tmp_path, NBGRADER)  # it holds the test cells, as nbgrader's release does
        assert ([task.score for task in right.tasks], right.assignments[0].notes) == ([3, 3, 0], [])
        wrong = [code("def halve(n):\n    return n // 2\ndef quarter(n):\n    return n / 4")]
        assert [task.score for task in graded(grader, tmp_path, wrong).tasks] == [0, 2.5, 0]


def test_tests_that_are_functions_and_a_variable_that_changes_later(tmp_path):
    cells = [
        raw("# ASSIGNMENT CONFIG\ntests: {ok_format: false}"),
        code("import numpy as np"),
        *question(
            "name: q1\npoints: [1, 2]",
            code("x = np.ones(2)  # SOLUTION"),
            code("def test_sum(np, x):\n    assert np.sum(x) == 2\ntest_sum(np, x)"),
            code("def test_size(env):\n    assert len(env['x']) == 2"),
        ),
        code("x = x * 1"),
    ]
    master = import_master("hw", saved(tmp_path, cells))
    assert master.tasks == [{"id": "q1", "points": 3, "target": "x"}]
    assert "cell 12 changes `x`" in master.notes[0]
    tests = master.files["test_hw.py"].decode()
    assert "import numpy as np" in tests and "from hw import x\n\n    assert np.sum(x) == 2\n" in tests
    assert "inside\ndef test_q1_2():\n    import hw as notebook\n\n    env = vars(notebook)" in tests


def test_a_master_that_plots_through_pandas_runs_for_students(tmp_path):
    given = code("import pandas as pd\ntable = pd.DataFrame({'a': [1, 2]})")
    answer = code("bars = len(table.plot.bar().patches)  # SOLUTION")
    course, _, _ = imported(tmp_path, [given, *question("name: q1", answer, shows("bars", "2"))])
    with grader_for(course, QuickGrader) as grader:
        assert [task.score for task in graded(grader, tmp_path, [given, answer]).tasks] == [1]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (OTTER[:-1], "lacks a cell `# END QUESTION`"),
        (question("points: 1", code("x = 1")), "cell 1: this question has no `name`"),
        (question("name: q\npoints: [1, 2]", code("x = 1"), code("x == 1")), "other than 1 tests"),
        ([text("```\nBEGIN QUESTION\nname: q1\n```")], "otter 3 and before"),
        ([NBGRADER[0], marked(code("### AUTOTEST halve(2)"), "t", grade=True)], "cell 2: AUTOTEST"),
        ([NBGRADER[0], marked(code("got = halve(2)\ngot"), "t", grade=True)], "partial credit"),
    ],
)
def test_what_cannot_be_carried_over_stops_the_import(tmp_path, cells, message):
    with pytest.raises(UsageError, match=message):
        import_master("hw", saved(tmp_path, cells))


def test_manual_answers_are_found_in_those_tools_own_releases(tmp_path):
    assert answer_cells(read_cells(saved(tmp_path, NBGRADER)), ["part_c"]) == {8: "part_c"}
    cells = [
        *(text("<!-- BEGIN QUESTION -->\nSquare it."), code("x = 4"), code("grader.check('q1')")),
        *(
            text("<!-- END QUESTION -->\n<!-- BEGIN QUESTION -->\nWhy?"),
            text("So."),
            text("<!-- END QUESTION -->"),
        ),
    ]
    assert answer_cells(read_cells(saved(tmp_path, cells)), ["why"]) == {4: "why"}
