"""From the instructor's notebook, through `grader new` and a release, to a real kernel and to grading."""

import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from grader.course.location import open_course
from grader.errors import UsageError
from grader.intake.tidy import read_submission
from grader.kit.release.kit import write_kit
from grader.scaffold.assignment import add_assignment
from tests.conftest import grader_for
from tests.toys import SOLUTION

TALLEST = "tallest = heights.max() * 100"
SCALE = "    return values / np.abs(values).max()"
EXAMPLE = '    """>>> scaled(np.array([1.5, -4.0, 2.0]))"""'
CELLS = [
    new_markdown_cell("# Trees\nLoad the heights."),
    new_code_cell("%load_ext autoreload\nimport numpy as np\nheights = np.loadtxt('trees.csv')"),
    new_code_cell(
        f"# BEGIN SOLUTION\n{TALLEST}\n# END SOLUTION\ntallest",
        outputs=[new_output("stream", text="3125.0 is secret")],
        metadata={"remark": "secret"},
    ),
    new_code_cell(
        f"def scaled(values: np.ndarray):\n{EXAMPLE}\n    # BEGIN SOLUTION\n{SCALE}\n    # END SOLUTION"
    ),
    new_markdown_cell("Why scale?\n<!-- BEGIN SOLUTION -->\nA secret reason.\n<!-- END SOLUTION -->"),
]
# Colab has no kit and no notebook file. Its `upload` saves the chosen file in the current folder.
COLAB = """
import shutil, sys, types
files = types.SimpleNamespace(upload=lambda: {{shutil.copy({zip!r}, "kit.zip"): b""}})
sys.modules.update({{"google.colab": types.ModuleType("colab"), "google.colab.files": files}})
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    home = tmp_path_factory.mktemp("notebook")
    nbformat.write(new_notebook(cells=CELLS, metadata={"widgets": "secret"}), home / "mine.ipynb")
    (home / "trees.csv").write_text("12.5\n31.25\n7\n")
    add_assignment("trees", home / "mine.ipynb", home / "course", print)
    write_kit(open_course(home / "course"), home / "kit")
    return home


def run(cells, folder):
    notebook = NotebookClient(new_notebook(cells=cells), timeout=120).execute(cwd=str(folder))
    return ["".join(output.get("text", "") for output in cell.get("outputs", [])) for cell in notebook.cells]


def test_the_students_notebook_has_text_gaps_and_checks_and_no_answer(released):
    text = (released / "kit/trees.ipynb").read_text()
    notebook = nbformat.reads(text, 4)
    nbformat.validate(notebook)
    assert not [word for word in ("secret", "3125", "max()", "SOLUTION") if word in text]
    title, set_up, load, tallest, first, scaled, second, question = (c.source for c in notebook.cells)
    assert (title, load) == (CELLS[0].source, CELLS[1].source)
    assert set_up.startswith("# Kit version: ")
    assert (tallest, first) == ("# YOUR CODE HERE\ntallest = ...\ntallest", 'grader.check("tallest")')
    assert (scaled.endswith("raise NotImplementedError"), second) == (True, 'grader.check("scaled")')
    assert question == "<!-- answer: written_1 -->\nWhy scale?\n*Write your answer here.*"
    assert notebook.cells[-1].metadata.tags == ["answer:written_1"]


def test_cells_check_live_definitions_without_the_notebooks_file(released, tmp_path):
    archive = shutil.make_archive(tmp_path / "download", "zip", released, "kit")
    (tmp_path / "content").mkdir()
    cells = nbformat.read(released / "kit/trees.ipynb", 4).cells
    attempts = [
        "def scaled(values):\n    return values / values.max()",
        "def scaled(values):\n    top = np.abs(values).max()\n    return values / tops",
        "import yaml\ndef scaled(values):\n    yaml.dump(1)\n    return values / np.abs(values).max()",
    ]
    steps = [new_code_cell(text) for attempt in attempts for text in (attempt, 'grader.check("scaled")')]
    said = run([new_code_cell(COLAB.format(zip=archive)), *cells, *steps], tmp_path / "content")
    assert "tallest: not attempted" in said[5]
    assert "scaled: not attempted" in said[7]
    wrong, crashed, right = said[-5::2]
    assert "scaled: failed" in wrong
    assert "expected" in wrong
    assert "your cell, line 3, in scaled" in crashed
    assert "scaled: passed" in right
    assert "`yaml` comes from yaml, which this assignment does not allow" in right


def test_a_finished_notebook_gets_full_marks_and_waits_for_staff(released, tmp_path):
    notebook = nbformat.read(released / "kit/trees.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("tallest = ...", TALLEST).replace(
            "    raise NotImplementedError", SCALE
        )
    nbformat.write(notebook, tmp_path / "trees.ipynb")
    with grader_for(open_course(released / "course")) as grader:
        (graded,) = grader.grade(read_submission(tmp_path, ["trees"])).assignments
    assert [(task.status, task.score) for task in graded.tasks] == [("passed", 10)] * 2 + [("unmarked", 0)]
    assert not [note.text for note in graded.notes if note.line or "version" in note.text]


def test_a_py_assignment_can_be_released_as_a_notebook(toy_course, kit):
    write_kit(toy_course, kit, as_notebooks=True)
    write_kit(toy_course, kit)  # it stays one
    assert not (kit / "stats.py").exists()
    cells = nbformat.read(kit / "stats.ipynb", 4).cells
    assert cells[0].source.startswith("# Statistics")
    checks = [json.loads(cell.source[13:-1]) for cell in cells if cell.source.startswith("grader.check(")]
    assert checks == ["total", "mean", "largest", "fit", "shift"]
    slip = SOLUTION.replace("_as_array(values)))", "values[1:]))")
    texts = (slip, "grader.check('total', 'mean')", SOLUTION, "grader.check()")
    *_, wrong, _, right = run([*cells, *map(new_code_cell, texts)], kit)
    assert "Hint: The first value is left out." in wrong
    assert "`total`" in wrong.partition("mean: failed")[2]
    assert right.count(": passed") == 5


@pytest.mark.parametrize(
    "secret",
    [
        new_code_cell("def spread(x):\n    return x.std()", metadata={"nbgrader": {"solution": True}}),
        new_code_cell("# HIDDEN\ntallest == 3125"),
        new_raw_cell("# BEGIN TESTS"),
        new_markdown_cell("```otter\n# BEGIN TESTS\n```"),
    ],
)
def test_a_master_that_was_not_imported_is_not_released(released, tmp_path, secret):
    shutil.copytree(released / "course", tmp_path / "course")
    nbformat.write(new_notebook(cells=[*CELLS, secret]), tmp_path / "course/reference/trees/trees.ipynb")
    with pytest.raises(UsageError, match=r"cell 6, .* would be given away"):
        write_kit(open_course(tmp_path / "course"), tmp_path / "kit")
