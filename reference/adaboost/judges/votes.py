"""predict and margins. A case that has `truth` asks for margins, and any other for predictions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import (
    AnyLabel,
    Between,
    Case,
    Each,
    Pattern,
    Plain,
    Untestable,
    expect,
    one_of,
    pattern,
    require,
    tied_for_best,
)

from . import rounds
from .inputs import drawn_from

Tally = dict[Any, float]
GAP = 5e-3  # between two labels' votes


def _query_count(case: Case) -> int:
    return int(case.says.shape[1]) if "says" in case else len(case.queries)


def _tallies(ballots: Sequence[Sequence[Any]], alphas: Sequence[float]) -> list[Tally]:
    """For each query, the vote of each label that is named. ballots[t][q] is hypothesis t's label for q."""
    return [
        {label: math.fsum(a for a, said in zip(alphas, row, strict=True) if said == label) for label in row}
        for row in zip(*ballots, strict=True)
    ]


def _rivals(votes: Tally, truth: Any) -> list[float]:
    return [vote for label, vote in votes.items() if label != truth]


def _margins(case: Case, ballots: list[list[Any]], alphas: Sequence[float]) -> list[float]:
    rows = zip(_tallies(ballots, alphas), case.truth.tolist(), strict=True)
    return [(votes.get(y, 0.0) - max(_rivals(votes, y), default=0.0)) / sum(alphas) for votes, y in rows]


def _ballots(case: Case, run: rounds.Run) -> list[list[Any]]:
    if "says" in case:
        return [case.says[call].tolist() for call in run.kept]
    rows = [case.X.tolist().index(query) for query in case.queries.tolist()]
    return [run.predictions[call][rows].tolist() for call in run.kept]


def _winners(votes: Tally, guarded: Tally) -> Pattern:
    labels = list(votes)
    best = [labels[index] for index in tied_for_best(votes.values(), gap=GAP)]
    drift = max(abs(guarded[label] - votes[label]) for label in labels)
    leads = [votes[best[0]] - votes[label] for label in labels if label not in best]
    require(all(lead > 4 * drift for lead in leads), "a guard could tip the vote")
    return one_of(best)


def _answer_of(case: Case, run: rounds.Run) -> list[Any]:
    ballots = _ballots(case, run)
    if "truth" not in case:
        return list(map(_winners, _tallies(ballots, run.alphas), _tallies(ballots, run.guarded_alphas)))
    margins, guarded = _margins(case, ballots, run.alphas), _margins(case, ballots, run.guarded_alphas)
    require(np.abs(np.subtract(margins, guarded)).max() < 5e-4, "a guard moves a margin")
    return margins


def accept(case: Case) -> Any:
    return {"returned": one_of(_answer_of(case, run) for run in rounds.runs(case))}


def like(case: Case, answer: Plain) -> Any:
    return {"returned": answer["returned"]}


def _own_winners(votes: Tally, labels: Iterable[Any]) -> Pattern:
    """If a faulty fit makes the votes negative, a label that nobody names may count as 0 or not at all."""
    top = max(votes.values()) - 1e-9
    unnamed = [label for label in labels if label not in votes and top <= 0]
    return one_of([label for label, vote in votes.items() if vote >= top] + unnamed)


def _own_margin(votes: Tally, truth: Any, alphas: list[float]) -> Pattern:
    """The readings differ only if a faulty fit has made an alpha negative."""
    rivals = _rivals(votes, truth)
    return one_of(
        (votes.get(truth, 0.0) - rival) / total
        for rival in {max(rivals, default=0.0), max([0.0, *rivals])}
        for total in {sum(alphas), sum(map(abs, alphas))}
    )


def own_model(case: Case, answer: Plain) -> None:
    ballot = pattern([AnyLabel()] * _query_count(case))
    form = pattern({"alphas_": Each(Between(-1e9, 1e9)), "hypotheses_predict": Each(ballot)})
    if not form.accepts(answer) or len(answer["alphas_"]) != len(answer["hypotheses_predict"]):
        raise Untestable("the model is not a list of hypotheses with one finite alpha each")
    alphas = answer["alphas_"]
    if abs(sum(alphas)) < 1e-4:
        raise Untestable("the alphas sum to 0")
    if len(alphas) < 2 <= len(rounds.runs(case)[0].kept):
        raise Untestable("a single hypothesis holds no vote")
    tallies = _tallies(answer["hypotheses_predict"], alphas)
    if "truth" in case:
        rows = zip(tallies, case.truth.tolist(), strict=True)
        expect(answer, {"returned": [_own_margin(votes, truth, alphas) for votes, truth in rows]})
    else:
        expect(answer, {"returned": [_own_winners(votes, set(case.y.tolist())) for votes in tallies]})


def explain(case: Case, answer: Plain) -> str:
    run = rounds.runs(case)[0]
    miss = pattern({"returned": _answer_of(case, run)}).difference(answer)
    query = next((step for step in (miss.path if miss else ()) if isinstance(step, int)), 0)
    votes = _tallies(_ballots(case, run), run.alphas)[query]
    listed = ", ".join(f"{vote:.4g} for {label!r}" for label, vote in votes.items())
    text = f"On query {query} the alphas add up to {listed}."
    if "truth" not in case:
        return text
    truth = case.truth[query].item()
    return f"{text} Its true label is {truth!r}, and all the alphas sum to {sum(run.alphas):.4g}."


def legal(case: Case) -> bool:
    queries = _query_count(case)
    if not rounds.legal(case) or queries == 0 or len(case.get("truth", range(queries))) != queries:
        return False
    if "queries" in case:
        return all(query in case.X.tolist() for query in case.queries.tolist())
    if "first_y" in case and case.first_script.shape != case.script.shape:
        return False
    return len(case.says) == len(case.script) and drawn_from(case.says, case.y)


def traits(case: Case) -> Iterator[str]:
    yield from rounds.traits(case)
    tallies = _tallies(_ballots(case, run := rounds.runs(case)[0]), run.alphas)
    if len(tallies) == 1:
        yield "there is only one query"
    if "truth" in case:
        rows = list(zip(tallies, case.truth.tolist(), strict=True))
        if any(truth not in votes for votes, truth in rows):
            yield "no hypothesis names some row's true label"
        if any(not _rivals(votes, truth) for votes, truth in rows):
            yield "every hypothesis is right about some row"
        if not drawn_from(case.truth, case.y):
            yield "a true label did not occur in fit"
