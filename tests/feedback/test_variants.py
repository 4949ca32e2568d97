"""The variants of a solution."""

import ast

import pytest

from grader.data import wire
from grader.sandbox.changes import CodeChange
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe
from grader.source.edits.variants import variants_of
from grader.variants.messages import Program
from grader.variants.programs import outcomes_of, program_of

PLAIN = """\
import numpy as np

def loss(P, y, weight=1.0):
    if len(y) < 1:
        raise ValueError("no rows: " + str(1))
    total = 0
    for row, label in zip(P, y):
        total -= np.log(row[label] / row.sum())
    return weight * total / len(y)

class Model:
    def predict(self, X):
        return np.argmax(X @ self.w + self.b, axis=1)
"""
REMARKED = '''\
import numpy as np

def loss(P: "é", y: (list), weight: float = 1.0) -> tuple[
    float
]:
    """The mean of -log(p), where é + 1 < 2.

    Nothing is to yield here.
    """
    if len(y) < 1:  # max(y) - 1
        raise ValueError("no rows: " + str(1))
    total: float = 0
    # a comment

    for row, label in zip(P, y):
        total -= np.log(row[label] / row.sum())
    return weight * total / len(y)

class Model:
    def predict(self, X: np.ndarray) -> np.ndarray:
        "self.b"
        return np.argmax(X @ self.w + self.b, axis=1)
'''
NAMES = ["loss", "Model.predict"]
VARIANTS = variants_of(PLAIN, NAMES)


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("sign", "total += np.log(row[label] / row.sum())"),
        ("log_base", "total -= np.log2(row[label] / row.sum())"),
        ("average", "total -= np.log(row[label] / row.mean())"),
        ("divisor", "total -= np.log(row[label])"),
        ("boundary", "if len(y) <= 1:"),
        ("constant", "total = 1"),
        ("off_by_one", "return weight * total / (len(y) - 1)"),
        ("factor", "return total / len(y)"),
        ("ignored_argument", "weight = 1.0"),
        ("extreme", "return np.argmin(X @ self.w + self.b, axis=1)"),
        ("axis", "return np.argmax(X @ self.w + self.b, axis=0)"),
        ("summand", "return np.argmax((X @ self.w), axis=1)"),
    ],
)
def test_the_usual_slips_are_made(kind, line):
    assert [variant.kind for variant in VARIANTS if variant.after == line] == [kind]


def test_the_slips_of_statistics_are_made():
    made = {(each.kind, each.after) for each in variants_of("def f(x):\n    return x.std() + x**2\n", ["f"])}
    assert {("spread", "return x.std(ddof=1) + x**2"), ("square", "return x.std() + abs(x)")} <= made


def test_each_compiles_and_differs_from_the_solution_and_from_the_others():
    for variant in VARIANTS:
        compile(variant.source, "variant", "exec")
    programs = [ast.dump(ast.parse(source)) for source in [PLAIN, *(each.source for each in VARIANTS)]]
    assert len(set(programs)) == len(programs)


def test_signatures_and_messages_are_left_alone():
    assert all("def loss(P, y, weight=1.0):" in variant.source for variant in VARIANTS)
    assert not [each for each in VARIANTS if "ValueError" in each.after and "str(1)" not in each.after]


def test_comments_docstrings_and_annotations_change_nothing():
    remarked = variants_of(REMARKED, NAMES)
    assert [(each.kind, each.hint) for each in remarked] == [(each.kind, each.hint) for each in VARIANTS]
    for variant in remarked:
        compile(variant.source, "variant", "exec")


def test_a_shortened_input_loses_a_row_and_its_label():
    source = "def pairs(xs, ys, k):\n    return list(zip(xs, ys)), k\n"
    answers = []
    for variant in variants_of(source, ["pairs"]):
        if variant.kind == "shortened_input":
            scope = {}
            exec(variant.source, scope)
            answers.append(scope["pairs"]([1, 2], "ab", [0]))
    assert answers == [([(2, "b")], [0])] * 2 + [([(1, "a")], [0])] * 2


@pytest.mark.parametrize("every_tie", [False, True])
def test_a_variant_leaves_no_trace_for_the_next_or_for_the_solution(toy_grader, every_tie):
    source = (
        "import functools\nKNOWN = ALIAS = {}\n"
        "@functools.cache\ndef step(x):\n    return x + 3\n"
        "def total(x):\n    KNOWN.setdefault(x, step(x))\n    return ALIAS[x]\n"
    )
    variants = {variant.after: variant for variant in variants_of(source, ["step"])}
    probe, case = Probe("total", parameters=("x",)), wire.encode({"x": 10})
    with toy_grader.launcher.runner(
        toy_grader.course.assignments[0], {"stats.py": source.encode()}
    ) as runner:
        outcomes = []
        for line in ("return x - 3", "return x * 3"):
            program = program_of("stats.py", variants[line])
            outcomes += outcomes_of(runner, program, probe, case, every_tie=every_tie)
        outcomes += runner.ask(probe, [case], 5, Budget(5))
    assert [wire.decode_answer(outcome.answer) for outcome in outcomes] == [7, 30, 13]


def test_a_variant_of_a_method_may_drop_super_and_leaves_its_class_as_it_was(toy_grader):
    source = (
        "class Base:\n    seen = []\n    def add(self, x):\n        self.seen.append(x)\n"
        "class Counter(Base):\n    def add(self, x):\n        super().add(x)\n        return len(self.seen)\n"
        "def total(x):\n    return Counter().add(x)\n"
    )
    method = "    def add(self, x):\n        {}\n        return len(self.seen)\n"
    probe, case = Probe("total", parameters=("x",)), wire.encode({"x": 10})
    with toy_grader.launcher.runner(
        toy_grader.course.assignments[0], {"stats.py": source.encode()}
    ) as runner:
        outcomes = []
        for line in ("super().add(-x)", "pass"):
            program = Program("stats.py", change=CodeChange("stats.py", 6, 8, method.format(line)))
            outcomes += outcomes_of(runner, program, probe, case)
    assert [wire.decode_answer(outcome.answer) for outcome in outcomes] == [1, 0]
