"""An assignment in several files: however it is handed in, the same code runs."""

import json

import pytest

from grader.course.data_files import given_paths
from grader.course.importing import import_solution
from grader.course.launcher import open_launcher, settings_for
from grader.course.location import open_course
from grader.course.template import templates
from grader.data import wire
from grader.intake.tidy import read_submission
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe, StandIns
from tests.intake.downloads import write_files

CONFIG = """
seed: 1
hidden_seed: 2718281828459045
assignments:
  - id: net
    tasks:
      - {id: double, module: ops.basic, points: 1}
      - {id: predict, module: model, uses: [double], points: 1}
"""
BASIC = """from .tools import SCALE

def pad(x): return x

def _secret(x):
    assert x > 0, "the secret is to multiply"
    return SCALE * x

def double(x): return _secret(x)
"""
MODEL = """import numpy as np
from ops.basic import double
from ops.basic import _secret
from fast_basic import offset

def predict(x): return double(x) + offset()
"""
GIVEN = {
    "ops/__init__.py": "from .basic import double\n",
    "ops/tools.py": "SCALE = 2\n",
    "fast_basic.py": "from ops.basic import pad\ndef offset(): return pad(int(open('data/t.csv').read()))\n",
    "data/t.csv": "1",
}
SOLUTION = {"ops/basic.py": BASIC, "model.py": MODEL}


def written(folder, files):
    write_files(folder, {name: text.encode() for name, text in files.items()})
    return folder


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {f"reference/net/solution/{name}": text for name, text in (SOLUTION | GIVEN).items()}
    return open_course(written(tmp_path_factory.mktemp("several"), files | {"assignments.yaml": CONFIG}))


@pytest.fixture(scope="module")
def launcher(course):
    with open_launcher(settings_for(course, confine=True)) as launcher:
        yield launcher


@pytest.fixture
def hand_in(course, launcher, tmp_path):
    runners = []

    def hand_in(files):
        submission = read_submission(written(tmp_path, files), ["net"], defines=course.config.targets)
        runners.append(launcher.runner(course.assignments[0], submission.program))
        return runners[-1]

    yield hand_in
    for runner in runners:
        runner.restart()


def outcome(runner, name, **case):
    return runner.ask(Probe(name, is_variable=not case), [wire.encode(case)], 10, Budget(10))[0]


def answer(runner, name, **case):
    found = outcome(runner, name, **case)
    assert found.fault is None
    return wire.decode_answer(found.answer)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize(
    "files",
    [
        SOLUTION | GIVEN,
        {f"work/hw 1/{name}": text for name, text in (SOLUTION | GIVEN).items()},
        SOLUTION,
        {"basic (1).py": BASIC, "Model.py": MODEL},
        {
            "basic.py": BASIC + "from .mine import double",
            "mine.py": "double = lambda x: x + x",
            "model.py": MODEL,
        },
        {"ops/basic.py": BASIC, "model.ipynb": notebook("files = !ls", MODEL)},
    ],
)
def test_any_layout_runs_the_same(hand_in, files):
    runner = hand_in(files)
    loaded = runner.load()
    assert ([target.state for target in loaded.targets.values()], loaded.notes) == (["written"] * 2, [])
    assert (answer(runner, "double", x=3), answer(runner, "predict", x=3)) == (6, 7)


def test_the_whole_tree_is_taken_as_it_is(course, tmp_path):
    submission = read_submission(written(tmp_path, SOLUTION | GIVEN), ["net"], defines=course.config.targets)
    assert (sorted(submission.files), submission.notes) == (sorted(SOLUTION | GIVEN), [])


def test_the_courses_copy_of_a_given_module_runs(hand_in):
    runner = hand_in(SOLUTION | GIVEN | {"ops/tools.py": "SCALE = 5"})
    assert [note.file for note in runner.load().notes] == ["ops/tools.py"]
    assert answer(runner, "double", x=3) == 6


def test_a_file_that_is_not_handed_in_is_its_template_and_can_be_stood_in_for(course, hand_in):
    runner = hand_in({"model.py": MODEL.replace("from ops.basic import _secret", "")} | GIVEN)
    loaded = runner.load()
    assert [target.state for target in loaded.targets.values()] == ["stub", "written"]
    assert [note.text for note in loaded.notes] == ["ops/basic.py was not handed in."]
    solution = runner.for_solution(course.solution_files(course.assignments[0]))
    with runner.with_stand_ins(StandIns({"double": ["x"]}, []), solution) as carried:
        assert answer(carried, "predict", x=3) == 7
        fault = outcome(carried, "predict", x=-3).fault
    assert (fault.type, "secret" in fault.message) == ("AssertionError", False)


def test_templates_keep_what_the_files_need_of_each_other_and_no_helper(course):
    made = templates(course, course.assignments[0])
    assert "_secret" not in "".join(made.values())
    assert "def pad(x): return x" in made["ops/basic.py"]
    assert "from .tools import SCALE" in made["ops/basic.py"]
    assert "from ops.basic import double\nfrom fast_basic import offset" in made["model.py"]
    given = given_paths(course, course.assignments[0])
    assert sorted(given) == ["data", "fast_basic.py", "ops/__init__.py", "ops/tools.py"]


def test_checks_see_the_solution_as_one_namespace(course):
    solution = import_solution(course, course.assignments[0])
    assert (solution.double(2), solution.SCALE, solution.predict.__name__) == (4, 2, "predict")


@pytest.mark.parametrize(
    "reading",
    [
        r"n = int(open(r'C:\Users\me\t.csv').read())",
        "import numpy as np\nn = int(np.loadtxt('/content/drive/MyDrive/' + 't.csv'))",
        "import pathlib\npath = pathlib.Path('../t.csv')\nn = path.exists() and int(path.read_text())",
        "from google.colab import drive, files\ndrive.mount('/content')\nn = int(files.upload()['t.csv'])",
    ],
)
def test_the_courses_data_is_found_wherever_a_notebook_looks(hand_in, reading):
    runner = hand_in({"model.ipynb": notebook(reading, "predict = n")})
    assert not any("failed" in note.text for note in runner.load().notes)
    assert answer(runner, "predict") == 1


def test_a_failure_has_one_note_and_is_blamed_on_its_first_line(hand_in):
    cells = [
        "import absent as a",
        "from absent.b import c",
        "x = a.f()",
        "y = sorted([1], key=c)",
        "predict = x + 1",
    ]
    runner = hand_in({"basic.py": BASIC, "model.ipynb": notebook(*cells)})
    assert len(runner.load().notes) == 1
    assert outcome(runner, "predict").fault.frames[-1].code == "import absent as a"


def test_a_later_cell_that_changes_a_variable_is_named(hand_in):
    runner = hand_in(
        {"model.ipynb": notebook("predict = []\npredict.append(1)", "len(predict)", "predict[0] = 2")}
    )
    assert runner.load().targets["predict"].changed_later.text == "predict[0] = 2"
