"""Properties that every right solution has, and that need no solution to check."""

from grader.authoring import KIND, AnyLabel, Anything, Between, Case, Each, Plain, expect, law, one_of
from grader.authoring.strategies import KINDS, label_sets, tables, without_conflicts

from . import strategies as draw
from .model import CHOSEN, MODEL, VALIDATED

SMALL = label_sets(rows=(4, 6))
RESCALED = "dict(as_given=entropy(y, weights), times_ten=entropy(y, 10 * weights))"
MIRRORED = "dict(as_given=information_gain(y, left), swapped=information_gain(y, ~left))"
REPEATED = (
    "dict(once=candidate_splits(values, kind), twice=candidate_splits(np.r_[values[::-1], values], kind))"
)
ROW_BY_ROW = MODEL.read(together="model.predict(X)", alone="[model.predict(row[None]) for row in X]")


def expect_equal_numbers(answer: Plain, first: str, second: str) -> None:
    expect(answer, {first: Between(), second: Between()})
    # Each of the two may be off by the tolerance.
    expect(answer[second], Between(answer[first] - 2e-3, answer[first] + 2e-3), name=second)


@law("entropy", label_sets(classes=(2, 4), totals=draw.TOTALS), probe=RESCALED)
def only_shares_matter(case: Case, answer: Plain) -> None:
    """Multiplying every weight by ten leaves the entropy as it was."""
    expect_equal_numbers(answer, "as_given", "times_ten")


@law("information_gain", draw.parted(label_sets(classes=(2, 4))), probe=MIRRORED)
def sides_are_alike(case: Case, answer: Plain) -> None:
    """Swapping the two sides leaves the gain as it was."""
    expect_equal_numbers(answer, "as_given", "swapped")


@law("candidate_splits", draw.repeating_values() | draw.coded_values("unordered", (2, 4)), probe=REPEATED)
def repeats_add_nothing(case: Case, answer: Plain) -> None:
    """Listing every value twice gives no more and no fewer candidates."""
    expect(answer, {"once": Each(Anything()), "twice": Each(Anything())})
    expect(len(answer["twice"]), len(answer["once"]), name="the number of candidates")


@law("best_split", tables(SMALL, KINDS), count=5)
def names_a_column(case: Case, answer: Plain) -> None:
    """When the rows differ, the answer is a pair that starts with a column's index."""
    expect(answer, [one_of(range(len(case.kinds))), Anything()])


def depth_of(node: Plain) -> int:
    if not isinstance(node, dict) or node.get(KIND) != "Split":
        return 0
    return 1 + max(depth_of(node.get("left")), depth_of(node.get("right")))


@law("fit", tables(SMALL, max_depth=[1, 2]), model=MODEL, count=5)
def never_too_deep(case: Case, answer: Plain) -> None:
    """No path from the root has more than max_depth splits."""
    expect(answer, {"root_": Anything()})
    expect(depth_of(answer["root_"]), one_of(range(case.max_depth + 1)), name="the depth of root_")


@law("predict", tables(SMALL).map(without_conflicts), probe=ROW_BY_ROW, count=5)
def rows_are_independent(case: Case, answer: Plain) -> None:
    """A row gets the same label alone as it does among other rows."""
    expect(answer, {"together": [one_of([AnyLabel(), None])] * len(case.X), "alone": Anything()})
    expect(answer["alone"], [[label] for label in answer["together"]], name="alone")


@law("cross_validate", draw.folded(), probe=VALIDATED, count=5)
def is_a_fraction(case: Case, answer: Plain) -> None:
    """An accuracy is a number from 0 to 1."""
    expect(answer, one_of([Between(0, 1), 0, 1]))


@law("choose_depth", draw.scripted_depths(shuffled=True), probe=CHOSEN, count=5)
def is_on_offer(case: Case, answer: Plain) -> None:
    """The answer is one of the depths given."""
    expect(answer, one_of(case.depths))
