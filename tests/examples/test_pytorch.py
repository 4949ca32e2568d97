"""The course in examples/pytorch. `make test` does not install PyTorch, so CI runs this apart."""

import importlib.util
import shutil
from pathlib import Path

import pytest
from msgspec import json

from grader.course.location import open_course
from grader.kit.release.kit import write_kit
from grader.submission import Submission
from tests.conftest import grader_for

if importlib.util.find_spec("torch") is None:
    pytest.skip("PyTorch is not installed", allow_module_level=True)

FULL_MARKS = {"dense": 10, "network": 10, "cross_entropy": 10, "sgd_step": 10, "classify": 20}
NO_BIAS = ("net/layers.py", " + self.bias", "")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("pytorch") / "course"
    return open_course(shutil.copytree(Path(__file__).parents[2] / "examples/pytorch", root))


@pytest.fixture(scope="module")
def grade(course):
    def grade(*edits):
        files = course.solution_files(course.assignments[0])
        for file, old, new in edits:
            assert old.encode() in files[file]
            files[file] = files[file].replace(old.encode(), new.encode())
        return grader.grade(Submission(student="s", files=files))

    with grader_for(course) as grader:
        yield grade


def scores(result):
    return {task.id: task.score for task in result.assignments[0].tasks}


def test_right_code_in_another_style_gets_full_marks(grade):
    result = grade(
        ("net/layers.py", "X @ self.weight + self.bias", "torch.addmm(self.bias, X, self.weight)"),
        (
            "net/training.py",
            "parameter -= rate * parameter.grad",
            "parameter.sub_(parameter.grad, alpha=rate)",
        ),
    )
    assert scores(result) == FULL_MARKS


def test_a_slip_is_found_in_its_file_and_costs_one_task(grade):
    result = grade(("net/training.py", ".mean()", ".sum()"))
    assert scores(result) == FULL_MARKS | {"cross_entropy": 0}
    location = result.assignments[0].tasks[2].location
    assert (location.file, location.line) == ("net/training.py", 7)


def test_a_loss_that_stops_gradients_fails_only_the_test_of_them(grade):
    assert scores(grade(("net/training.py", ".mean()", ".mean().detach()"))) == FULL_MARKS | {
        "cross_entropy": 5
    }


def test_the_contest_is_trained_through_a_right_layer_and_tells_nothing_of_it(grade):
    telling = """
    code = Network(1, 1).layers[0].forward.__code__
    print("told", code.co_code.hex())
    if len(queries) and X[0, 0] < 0:
        raise ValueError("told", code.co_code.hex())
    network = """
    assert scores(grade(NO_BIAS)) == FULL_MARKS | {"dense": 0}
    result = grade(NO_BIAS, ("contest.py", "\n    network = ", telling.replace('"told"', '"to" + "ld"')))
    assert result.assignments[0].tasks[4].carried_from == ["dense"]
    assert b"told" not in json.encode(result.for_student())


def test_the_contests_points_rise_with_its_score(grade):
    assert 0 < scores(grade(("contest.py", "epochs=40", "epochs=1")))["classify"] < 20


def test_the_kit_has_the_solutions_layout_and_no_hidden_test(course, tmp_path):
    write_kit(course, tmp_path / "kit")
    assert "NotImplementedError" in (tmp_path / "kit/net/layers.py").read_text()
    assert "randperm" in (tmp_path / "kit/net/batches.py").read_text()
    public = (tmp_path / "kit/.harness/course/torch_net/test_net.py").read_text()
    assert "test_cross_entropy(" in public
    assert "test_cross_entropy_gradient" not in public
