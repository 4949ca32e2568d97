"""The kinds of input: what they keep true, their edges, and cases like an author's examples."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from grader.authoring import Task, pattern
from grader.authoring.inputs import (
    averaged,
    between,
    covariances,
    distributions,
    frames,
    inputs,
    integers,
    labels,
    length,
    like,
    numbers,
    texts,
    whole,
)
from grader.data.plain import to_plain


def drawn(strategy, count=30):
    cases = []
    test = given(strategy)(lambda case: cases.append(case))
    seed(0)(
        settings(max_examples=count, database=None, deadline=None, suppress_health_check=list(HealthCheck))(
            test
        )
    )()
    return cases


def test_named_axes_agree_and_each_kind_keeps_its_promise():
    described = inputs(
        P=distributions("states actions states"),
        S=covariances("states states"),
        policy=integers("states", 0, "actions - 1"),
        y=labels("states", "classes"),
        n_classes=length("classes"),
        weights={"W": numbers("states 3", 1, 2)},
        k=whole(1, 9),
        name=st.sampled_from("ab"),
        _half=between(0, 1),
        whole=lambda _half: 2 * _half,
    )
    cases = drawn(described.sizes(states=(3, 5), classes=(2, 3)).where("k < states").strategy())
    for case in cases:
        states, actions, _ = case["P"].shape
        assert np.allclose(case["P"].sum(-1), np.ones((states, actions)))
        assert np.linalg.eigvalsh(case["S"]).min() > 0 and (case["S"] == case["S"].T).all()
        assert case["policy"].max() < actions and set(case["y"]) == set(range(case["n_classes"]))
        assert case["weights"]["W"].shape == (states, 3) and case["k"] < states and "_half" not in case
    assert {len(case["y"]) for case in cases} == {3, 4, 5}
    assert {case["name"] for case in cases} == {"a", "b"}


def test_each_edge_is_a_check_of_its_own_and_together_they_share_its_points():
    task = Task("f")
    described = inputs(table=frames(x=numbers("rows")), y=labels("rows", 3), text=texts(), k=whole(1, 3))
    task.check("values", "R.", described.sizes(rows=(4, 6)).defaults(k=2), points=5)
    shows = {
        "one_row": lambda case: len(case["y"]) == 1,
        "long": lambda case: len(case["y"]) > 30,
        "empty": lambda case: not (len(case["y"]) and case["text"]),
        "constant": lambda case: case["table"].x.nunique() == 1,
        "large": lambda case: case["table"].x.abs().max() > 50,
        "absent_class": lambda case: len(set(case["y"])) == 2,
        "index": lambda case: list(case["table"].index) != list(range(len(case["y"]))),
        "default_k": lambda case: "k" not in case,
    }
    checks = {check.id: check for check in task.checks}
    for edge, is_shown in shows.items():
        assert all(map(is_shown, drawn(checks[f"values_{edge}"].cases, 5))), edge
        assert not any(map(is_shown, drawn(checks["values"].cases, 5))), edge
    assert sum(check.points for check in task.checks) == pytest.approx(5)
    assert [check.id for check in task.checks if check.only_finite] == ["values_large"]
    assert [check.id for check in task.checks if check.weak] == ["values_one_row"]


ROADS = {"a": {"b": 2.5, "c": 7.0}, "b": {"a": 2.5, "c": 1.5}, "c": {"a": 7.0, "b": 1.5}}
SALES = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=8), "sold": [3.5, None, 1, 8, 2, 2.5, 6, 4]})


@pytest.mark.parametrize(
    ("example", "rule"),
    [
        (
            {"roads": ROADS, "start": "a"},
            lambda roads, start: (
                start in roads and all(roads[b][a] == roads[a][b] for a in roads for b in roads[a])
            ),
        ),
        (
            {"table": SALES, "column": "sold"},
            lambda table, column: table[column].isna().any() and table.day.diff().dropna().nunique() == 1,
        ),
        (
            {
                "docs": ["the cat sat down", "a dog ran off", "the dog sat", "cats nap all day"],
                "y": [0, 1, 1, 0],
            },
            lambda docs, y: len(docs) == len(y) and set(y) == {0, 1},
        ),
        ({"a": (0, 1, 2, 5), "b": (1, 0, 6, 3)}, lambda a, b: all(x < u and y < v for x, y, u, v in (a, b))),
        ({"p": {"a": 0.2, "b": 0.3, "c": 0.5}}, lambda p: sum(p.values()) == pytest.approx(1)),
    ],
)
def test_cases_like_an_example_differ_and_keep_its_rules(example, rule):
    cases = drawn(inputs(like([example])).strategy(), 40)
    assert all(rule(**case) for case in cases)
    assert len(set(map(repr, cases))) > 5


def test_drawing_soon_gives_up_on_conditions_that_cannot_be_met():
    attempts = []
    described = inputs(like([{"xs": [3, 1, 4]}]), n=lambda xs: attempts.append(xs)).where("n == 1")
    with pytest.raises(Unsatisfiable):
        drawn(described.strategy())
    assert len(attempts) < 300


def test_a_check_with_a_probe_of_its_own_is_not_judged_by_its_tasks_averages():
    task = Task("f", probe=averaged("f()"))
    task.check("averages", "R.")
    task.check("length", "R.", probe="len(f())")
    assert [bool(check.options.widen) for check in task.checks] == [True, False]


@pytest.mark.parametrize(
    ("program", "is_right"),
    [
        ("sorted(rng.permutation(9)[:3])", True),
        ("np.argsort(rng.random(9))[-3:]", True),
        ("rng.integers(9, size=3)", False),
        ("rng.permutation(7)[:3]", False),
    ],
)
def test_averages_accept_any_way_to_draw_a_sample_and_no_other_distribution(program, is_right):
    def run(line, start):
        probe = averaged(f"rng = np.random.default_rng(start)\n{line}", runs=1500, seed="start")
        *steps, answer = probe.source.split("\n")
        scope = {"np": np, "start": start}
        exec("\n".join(steps), scope)
        return probe, to_plain(eval(answer, scope))

    probe, solutions = run("rng.choice(9, 3, replace=False)", 0)
    assert pattern(probe.near(solutions)).accepts(run(program, 10**6)[1]) == is_right
