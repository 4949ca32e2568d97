"""Which inputs keep the handout's rules, and the traits that tell one input from another."""

from collections.abc import Iterator

from grader.authoring import Case

from ..shared.strategies import Array
from .strategies import WIDE

SMALLEST_DIVISOR = 1e-5  # a guard of 1e-9 on a divisor this large is well within the tolerance
AXES = {
    "n_values": "columns",
    "X": "rows columns",
    "y": "rows",
    "queries": "queries columns",
    "copies": "columns",
}


def are_probabilities(*values: float) -> bool:
    return all(0 <= value <= 1 for value in values)


def legal_hypotheses(case: Case) -> bool:
    return (
        len(case.priors) == len(case.likelihoods)
        and are_probabilities(*case.priors, *case.likelihoods)
        and bool(abs(sum(case.priors) - 1) < 1e-9)
    )


def legal_observation(case: Case) -> bool:
    joint = case.prior * case.likelihood
    return are_probabilities(*case.values()) and bool(
        max(joint, SMALLEST_DIVISOR) <= case.evidence <= joint + 1 - case.prior
    )


def legal_tally(case: Case) -> bool:
    return (
        are_probabilities(case.prior)
        and bool(0 <= case.count <= case.total and case.m >= 0)
        and bool(case.total + case.m >= SMALLEST_DIVISOR)
    )


def holds_codes(rows: Array, n_values: list[int]) -> bool:
    return rows.size > 0 and rows.shape[1] == len(n_values) and bool(((rows >= 0) & (rows < n_values)).all())


def legal_problem(case: Case) -> bool:
    copies = case.get("copies", [1] * len(case.n_values))
    return (
        all(holds_codes(case[name], case.n_values) for name in ("X", "queries") if name in case)
        and len(case.y) == len(case.X)
        and case.m > 0
        and len(copies) == len(case.n_values)
        and min(copies) >= 1
        and sum(copies) <= WIDE
    )


def that_hold(facts: dict[str, object]) -> Iterator[str]:
    return (fact for fact, holds in facts.items() if holds)


def hypotheses_traits(case: Case) -> Iterator[str]:
    return that_hold(
        {
            "there are three or more hypotheses": len(case.priors) > 2,
            "the number of hypotheses is not two": len(case.priors) != 2,
            "a prior or a likelihood is 0": not (case.priors.all() and case.likelihoods.all()),
        }
    )


def observation_traits(case: Case) -> Iterator[str]:
    return that_hold(
        {
            "the prior or the likelihood is 0": case.prior * case.likelihood == 0,
            "the evidence is below 0.01": case.evidence < 0.01,
        }
    )


def tally_traits(case: Case) -> Iterator[str]:
    return that_hold(
        {
            "the count is 0": case.count == 0,
            "m is 0": case.m == 0,
            "m is not a whole number": case.m % 1,
            "the prior is not 1/2": case.prior != 0.5,
        }
    )


def problem_traits(case: Case) -> Iterator[str]:
    labels = list(dict.fromkeys(case.y.tolist()))

    def lacks_a_code(rows: Array) -> bool:
        return any(len(set(column)) < n for column, n in zip(rows.T.tolist(), case.n_values, strict=True))

    return that_hold(
        {
            "there is only one class": len(labels) == 1,
            "there are three or more classes": len(labels) > 2,
            "the number of classes is not two": len(labels) != 2,
            "the labels are strings": isinstance(labels[0], str),
            "the labels are not 0, 1, 2 and so on": set(labels) != set(range(len(labels))),
            "the labels do not first appear in sorted order": labels != sorted(labels),
            "m is not 1": case.get("m", 1) != 1,
            "there is more than one feature": len(case.n_values) > 1,
            "the features differ in their number of codes": len(set(case.n_values)) > 1,
            "a code never occurs in training": lacks_a_code(case.X),
            "a code never occurs in some class": any(
                lacks_a_code(case.X[case.y == label]) for label in labels
            ),
            "there is only one row to classify": len(case.get("queries", ())) == 1,
            "use_prior is false": not case.get("use_prior", True),
            "there are 2,000 features": "copies" in case,
        }
    )
