"""`grader new` on a solution in PyTorch. `make test` does not install that, so CI runs this apart."""

import importlib.util

import pytest

from grader.course.location import open_course
from grader.scaffold.assignment import add_assignment
from grader.submission import Submission
from tests.conftest import grader_for

if importlib.util.find_spec("torch") is None:
    pytest.skip("PyTorch is not installed", allow_module_level=True)

SOLUTION = '''
import torch

def loss(logits, y):
    """The mean cross-entropy. logits is (n, c), and y is (n,)."""
    return -torch.log_softmax(logits, dim=1)[torch.arange(len(y)), y].mean()

def slope(w):
    """The gradient of the sum of the cubes of w, which requires one."""
    return torch.autograd.grad((w**3).sum(), w)[0]

def dense(layer, X):
    return torch.relu(X @ layer["W"] + layer["b"])

if __name__ == "__main__":
    torch.manual_seed(0)
    loss(torch.randn(5, 3), torch.tensor([0, 2, 1, 2, 0]))
    slope(torch.tensor([0.5, -1.5, 2.25], requires_grad=True))
    dense({"W": torch.randn(3, 2), "b": torch.randn(2)}, torch.randn(4, 3))
'''
RESTYLED = """
import torch
import torch.nn.functional as F

def loss(logits, y):
    return F.cross_entropy(logits, y)

def slope(w):
    w.pow(3).sum().backward()
    return w.grad

def dense(layer, X):
    return F.linear(X, layer["W"].T, layer["b"]).clamp(min=0)
"""
# Each is right on the example call, so only drawn tensors can show it.
FITTED_TO_THE_EXAMPLES = (
    SOLUTION.replace(".mean()", ".sum() / 5").replace("(w**3)", "(w[:3] ** 3)").replace("(X @", "(X[:4] @")
)


def test_tensors_are_drawn_with_their_types_and_gradients(tmp_path):
    (tmp_path / "hw.py").write_text(SOLUTION)
    add_assignment("hw", tmp_path / "hw.py", tmp_path / "course", print)
    with grader_for(open_course(tmp_path / "course")) as grader:
        for text, failed in ((RESTYLED, []), (FITTED_TO_THE_EXAMPLES, ["loss", "slope", "dense"])):
            result = grader.grade(Submission(student="s", files={"hw.py": text.encode()}))
            assert [task.id for task in result.tasks if task.score < 10] == failed
