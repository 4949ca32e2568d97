import random
from itertools import pairwise

from grader.data.figures import Axis, Node, Panel, regions
from grader.report import geometry


def test_regions_are_drawn_top_row_first_and_merged():
    rows = regions(["a", "b", "a", "b", None, "a"], ["a", "b"], 2)
    assert rows == ("?0", "01", "01")
    assert geometry.regions(Panel("", rows)) == {0: "M1 0h1v1h-1zM0 1h1v2h-1z", 1: "M1 1h1v2h-1z"}


def test_ticks_are_round():
    assert geometry.ticks(Axis("", 0, 0.5)) == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert geometry.ticks(Axis("", 167.5, 237.5)) == [180, 200, 220]


def test_no_nodes_of_a_tree_overlap():
    rng = random.Random(0)

    def grow(depth):
        children = (grow(depth + 1), grow(depth + 1)) if depth < 5 and rng.random() < 0.7 else ()
        return Node("x" * rng.randrange(30), children=children)

    for _ in range(30):
        boxes = geometry.tree_boxes(grow(0))
        assert all(a.right < b.x - b.width / 2 for a, b in pairwise(boxes) if a.y == b.y)
        assert all(box.x - box.width / 2 > 0 for box in boxes)
