"""Properties that every right solution has, and that need no solution to check."""

from grader.authoring import AnyLabel, Anything, Case, Plain, expect, law, one_of
from grader.authoring.strategies import label_sets, tables, without_conflicts

from .model import MODEL

ROW_BY_ROW = MODEL.read(together="model.predict(X)", alone="[model.predict(row[None]) for row in X]")


@law("predict", tables(label_sets((3, 5))).map(without_conflicts), probe=ROW_BY_ROW, count=1)
def rows_are_independent(case: Case, answer: Plain) -> None:
    """A row gets the same label alone as it does among other rows."""
    expect(answer, {"together": [one_of([AnyLabel(), None])] * len(case.X), "alone": Anything()})
    expect(answer["alone"], [[label] for label in answer["together"]], name="alone")
