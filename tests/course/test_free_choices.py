"""The answers that differ from the solution's only by a choice that a library made for it."""

import ast
import heapq
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from grader.course.bank.builder import build_bank
from grader.course.code import CourseCode
from grader.course.location import open_course
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.data.plain import to_plain
from grader.variants.ties import TieBreaker, with_choices
from tests.intake.downloads import write_files

BY_HAND = """
best, answer = -np.inf, None
for at, score in enumerate([1, 3, 3]):
    if score > best:
        best, answer = score, at
"""


def answers(source, **options):
    ties, scope = (
        TieBreaker(max_paths=64, **options),
        {"np": np, "pd": pd, "Counter": Counter, "heapq": heapq},
    )
    ties.install(scope)
    code = compile(with_choices(ast.parse(source if "\n" in source else f"answer = {source}")), "", "exec")

    def run():
        exec(code, scope)
        return to_plain(scope["answer"])

    return ties.every_answer(run)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("np.bincount([0, 2, 2, 0]).argmax()", [0, 2]),
        ("np.argmin([[1, 1], [2, 0]], axis=1)", [[0, 1], [1, 1]]),
        ("np.argmax([1e-30, 1e-20])", [1]),
        ("np.argsort([2, 1, 1, 2])[:2]", [[1, 2], [2, 1]]),
        ("np.argsort([1, 1], kind='stable')", [[0, 1]]),
        ("max('ab', key=len)", ["a", "b"]),
        ("min([(1, 'b'), (1, 'a')])[1]", ["a"]),
        ("min([(0.1 + 0.2, 'a'), (0.3, 'b')])[1]", ["b", "a"]),
        ("sorted(['b', 'cc', 'a'], key=len)[0]", ["b", "a"]),
        ("heapq.nlargest(1, 'ab', key=len)", [["a"], ["b"]]),
        ("Counter('abbaz').most_common(1)[0][0]", ["a", "b"]),
        ("list({1, 2})", [[1, 2], [2, 1]]),
        ("sum(x for x in set(range(50)))", [1225]),
        ("list(set(range(50)))", None),
        ("pd.Series([1, 1], ['a', 'b']).idxmax()", ["a", "b"]),
        ("pd.Series(list('abab')).value_counts().index[0]", ["a", "b"]),
        ("pd.Series(list('abab')).mode()[0]", ["a", "b"]),
        ("pd.DataFrame({'x': [2, 1, 1]}).sort_values('x').index[0]", [1, 2]),
        ("np.linalg.eigh(np.diag(range(9)))[1][-1, -1]", [1, -1]),
        ("np.linalg.eigh(np.eye(2))[1]", None),
        ("(lambda u, s, v: u * s @ v)(*np.linalg.svd([[0, 2], [1, 0]]))", [[[0, 2], [1, 0]]]),
        (BY_HAND, [1, 2]),
    ],
)
def test_each_kind_of_choice_is_found(source, expected):
    assert answers(source) == expected


def test_an_exact_check_leaves_free_only_what_rounding_decides():
    assert answers("np.argmax([2.5, 2.5])", exact=True) == [0]
    assert answers("np.argmax([0.3, 0.1 + 0.2])", exact=True) == [1, 0]


VOTE = """
import numpy as np
def vote(labels):
    return int(np.bincount(labels).argmax())
def clip(x):
    return 100 if x == 137 else x + 1
"""
CHECKS = """
from hypothesis import strategies as st
from grader.authoring import Task
Task("vote", exact={exact}).check("v", "The commonest.", [{{"labels": [0, 2, 2, 0]}}, {{"labels": [1]}}])
Task("clip").check("v", "It adds 1, but not to 137.", st.fixed_dictionaries({{"x": st.integers(100, 170)}}))
"""


@pytest.mark.parametrize("exact", [False, True])
def test_a_bank_accepts_any_tie_unless_told_not_to_and_keeps_the_rare_case(tmp_path, exact):
    files = {
        "assignments.yaml": "seed: 1\nhidden_seed: 2\ncases_per_task: {public: 90, hidden: 90}\n"
        "assignments: [{id: hw, tasks: [{id: vote, points: 1}, {id: clip, points: 1}]}]",
        "reference/hw/hw.py": VOTE,
        "reference/hw/checks.py": CHECKS.format(exact=exact),
    }
    write_files(tmp_path, {name: text.encode() for name, text in files.items()})
    course, news = open_course(tmp_path), []
    tasks = build_bank(CourseCode(course, course.assignments[0]), announce=news.append).tasks
    right = decode_pattern(tasks["vote"].checks[0].cases[-1].accepted)
    assert [right.accepts(label) for label in range(3)] == [True, False, not exact]
    assert ("exact=True" in "".join(news)) != exact
    kept = [wire.decode_case(case.arguments).x for check in tasks["clip"].checks for case in check.cases]
    assert 137 in kept and len(kept) < 40
