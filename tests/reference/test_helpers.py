"""The ready-made strategies and charts, beyond the use that the built-in course makes of them."""

import numpy as np
import pytest

from grader.authoring import charts
from grader.authoring import strategies as data
from grader.course.bank.examples import rounds
from grader.data.figures import Axis


def drawn(strategy):
    return next(rounds(strategy, 5, "helpers"))


def test_a_table_keeps_to_what_was_asked():
    rows = data.label_sets((5, 7), (3, 3), data.STRING_LABELS, totals=(2,))
    for case in drawn(data.tables(rows, ("binary", "continuous"), (2, 3), k=[4])):
        assert case["X"].shape == (len(case["y"]), len(case["kinds"]))
        assert (len(set(case["y"])), case["k"], case["weights"].sum()) == (3, 4, pytest.approx(2))
        assert set(case["X"][:, case["kinds"].index("binary")]) == {0, 1}


def test_too_few_names_for_the_classes_are_refused():
    with pytest.raises(ValueError, match="3 classes need as many labels"):
        drawn(data.label_sets(classes=(2, 3), names=data.SIGNS))


def test_a_grid_covers_points_that_are_off_its_steps():
    plane = charts.Plane([[0, 0], [0.3, 2.5], [0, 0]], ["b", "a", "b"], ["u", "v"], steps=(0.1, 1))
    assert np.allclose(plane.grid[[0, 1, -1]], [[0, 0], [0.1, 0], [0.3, 3]])
    panel = plane.panel("", ["b"] * 4 + ["a"] * 11 + [None])
    assert panel.regions == ("000?", "0000", "0000", "1111")
    assert plane.scatter("", "", [panel]).points == ((0, 0, 1), (0.3, 2.5, 0))


def test_axes_grow_to_hold_every_point():
    chart = charts.line_chart("", "", Axis("x", 1, 2), Axis("y", 0, 1), {"a": iter([(1, -2), (3, 0.5)])})
    assert (chart.x, chart.y) == (Axis("x", 1, 3), Axis("y", -2, 1))


def test_only_wrong_cells_show_the_right_value():
    table = charts.compared_table("", "Shares.", ["", "a", "b"], {"row": ([0.5001, None], [0.5, 0.25])})
    assert [cell.expected for cell in table.rows[0]] == [None, None, "0.2500"]
    assert table.caption == "Shares. Wrong cells have a cross: 1 of 2."
