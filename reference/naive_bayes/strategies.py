"""Inputs for the naive Bayes checks and its law."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from hypothesis import strategies as st

from grader.authoring.strategies import INDEX_LABELS, Arguments, Array, Cases, Names, Span, lists_of

Floats = st.SearchStrategy[float]
# Where each code is sure to occur: in every class, somewhere in the column, or (for some codes) nowhere.
Coverage = Literal["every class", "some class", "gaps"]

PERCENTS = st.integers(1, 99).map(lambda percent: percent / 100)
SMALL = st.sampled_from([0.002, 0.0035, 0.00125, 0.00064, 0.00027, 0.00013])
OTHER_MS = (2.0, 0.5, 5, 0.1, 2.5, 0.01, 30.0)


@st.composite
def hypotheses(draw: st.DrawFn, count: Span = (1, 6), likelihoods: Floats = PERCENTS) -> Arguments:
    """Priors in whole percents that sum to 1, and a likelihood for each."""
    size = draw(st.integers(*count))
    cuts = draw(st.lists(st.integers(1, 99), min_size=size - 1, max_size=size - 1, unique=True))
    priors = np.diff([0, *sorted(cuts), 100]) / 100
    return {"priors": priors, "likelihoods": np.array(draw(lists_of(likelihoods, size)))}


@st.composite
def observations(draw: st.DrawFn, priors: Floats = PERCENTS, likelihoods: Floats = PERCENTS) -> Arguments:
    """A prior, a likelihood and an evidence that can go together."""
    prior, likelihood, otherwise = draw(priors), draw(likelihoods), draw(likelihoods)
    evidence = round(prior * likelihood + (1 - prior) * otherwise, 12)
    return {"prior": prior, "likelihood": likelihood, "evidence": evidence}


@st.composite
def tallies(
    draw: st.DrawFn,
    totals: Sequence[int] = range(2, 31),
    counts: Sequence[int] | None = None,
    priors: Sequence[float] = (0.25, 0.1, 0.8, 0.05, 0.6, 0.95),
    ms: Sequence[float] = (2, 1, 3, 5, 10, 40),
) -> Arguments:
    """Arguments of an m-estimate. Unless `counts` says otherwise, the outcome was seen, but not always."""
    total = draw(st.sampled_from(totals))
    count = draw(st.sampled_from(counts or range(1, total)))
    prior, m = draw(st.sampled_from(priors)), draw(st.sampled_from(ms))
    return {"count": count, "total": total, "prior": prior, "m": m}


@st.composite
def columns(draw: st.DrawFn, sizes: list[int], n_codes: int, coverage: Coverage) -> tuple[Array, int]:
    """A column for classes of these sizes, one after another, and its n_values. Each class favours a code."""
    shift = draw(st.integers(0, n_codes - 1))
    codes: list[int] = []
    for index, size in enumerate(sizes):
        favourite = (index + shift) % n_codes
        certain = [favourite, *range(n_codes)] if coverage == "every class" else [favourite]
        others = draw(lists_of(st.sampled_from([favourite, *range(n_codes)]), size - len(certain)))
        codes += draw(st.permutations(certain + others)) if coverage == "every class" else certain + others
    seen, column = np.unique(codes, return_inverse=True)
    if coverage != "gaps":
        return column, len(seen)
    declared = len(seen) + draw(st.sampled_from([1, 2, 3, 12]))
    return np.array(draw(st.permutations(range(declared))))[column], declared


@st.composite
def training_sets(
    draw: st.DrawFn,
    classes: Span = (2, 2),
    features: Span = (1, 4),
    coverage: Coverage = "some class",
    ms: Sequence[float] = (1.0,),
    names: Names | None = None,
) -> Arguments:
    """Classes of unequal sizes. Without `names`, the labels are 0, 1, ... and first appear in that order."""
    count = draw(st.integers(*classes))
    smallest = 5 if coverage == "every class" else 2
    sizes = draw(st.lists(st.integers(smallest, smallest + 6), min_size=count, max_size=count, unique=True))
    widths = draw(lists_of(st.integers(2, 4), draw(st.integers(*features))))
    codes, n_values = zip(*(draw(columns(sizes, width, coverage)) for width in widths), strict=True)
    order = draw(st.permutations(range(sum(sizes))))
    indices = np.repeat(range(count), sizes)[order].tolist()
    labels = draw(st.sampled_from(names or INDEX_LABELS))[:count]
    appearance = draw(st.permutations(range(count))) if names else list(dict.fromkeys(indices))
    y = np.array([labels[appearance.index(index)] for index in indices])
    X = np.column_stack(codes)[order]
    return {"n_values": list(n_values), "X": X, "y": y, "m": draw(st.sampled_from(ms))}


@st.composite
def with_queries(draw: st.DrawFn, /, training: Cases, **fixed: Any) -> Arguments:
    """Rows to classify: the commonest codes of each class, a training row, and a few of any codes."""
    case = draw(training)
    X, y = case["X"], case["y"]
    typical = [[np.bincount(column).argmax() for column in X[y == label].T] for label in np.unique(y)]
    any_row = st.tuples(*(st.integers(0, n - 1) for n in case["n_values"]))
    rows = [*typical, X[0], *draw(st.lists(any_row, min_size=1, max_size=3))]
    return case | {"queries": np.array(draw(st.permutations(rows)))} | fixed
