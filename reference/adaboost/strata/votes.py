"""The checks of predict and margins."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hypothesis import strategies as st

from grader.authoring import Task

from ...shared.strategies import INDEX_LABELS
from .. import examples as ex
from .. import probes
from .. import strategies as draw
from ..judges import votes
from ..strategies import MANY, Arguments
from .common import AXES, WHOLE_NUMBERS

Strategy = st.SearchStrategy[Arguments]


def voting_task(
    id: str, ask: Callable[[Strategy], Strategy], fixed: Callable[[Arguments], Arguments]
) -> Task:
    """The strata that predict and margins share. `ask` and `fixed` add to a case what the method is told."""
    task = Task(
        id,
        probe=probes.scripted_vote,
        accept=votes.accept,
        own_model=votes.own_model,
        like=votes.like,
        legal=votes.legal,
        explain=votes.explain,
        traits=votes.traits,
        axes=AXES,
    )
    with_stumps = partial(task.check, probe=probes.stump_vote)
    own_rows = partial(draw.asked_about_its_rows, with_labels=id == "margins")

    def drawn(name: str, rule: str, problems: Strategy, **options: Any) -> None:
        task.check(name, rule, ask(draw.with_queries(problems)), **options)

    def exhaustive(name: str, labels: str, problems: list[Arguments]) -> None:
        rule = f"The answer is right for every way in which a few hypotheses can vote for {labels}."
        task.check(name, rule, [fixed(ex.every_ballot(problem)) for problem in problems])

    exhaustive("signs", "+1 and -1", [ex.TEN_SCRIPT, ex.FIVE_ROUNDS])
    exhaustive("two_labels", "two other integers or strings", ex.TWO_LABELS)
    exhaustive("three_labels", "three labels", ex.THREE_LABELS)
    drawn("weighted_vote", "Each hypothesis votes with its alpha.", draw.scripts((3, 7)), weight=3)
    drawn("any_integers", "Labels may be any integers.", draw.scripts((3, 6), names=WHOLE_NUMBERS))
    drawn(
        "many_classes",
        "Each of three or more labels has its own vote.",
        draw.scripts((4, 8), MANY, WHOLE_NUMBERS),
        weight=1.5,
    )
    task.check(
        "many_rounds",
        "All the hypotheses vote, in a short run or a long one.",
        [fixed(ex.long_run(length)) for length in (7, 110)],
        weight=0.5,
    )
    task.check(
        "one_row",
        "One row gives a sequence of one value.",
        ask(draw.with_queries(draw.scripts((3, 5)), queries=(1, 1))),
        count=4,
        weak=True,
        weight=0.5,
    )
    drawn(
        "second_fit",
        "The answer follows from the latest fit, whatever was asked before.",
        draw.after_another(draw.scripts((3, 5), (3, 3), INDEX_LABELS), same_rows=True),
        probe=probes.vote_after_second_fit,
        axes=AXES | {"first_y": "rows", "first_script": "rounds rows"},
        count=4,
        weight=0.5,
    )
    with_stumps(
        "stumps",
        "The answer is right for boosted stumps.",
        draw.stump_problems((3, 4)).map(own_rows),
        count=5,
    )
    with_stumps(
        "real_data",
        "The answer is right for the ten-point example and the penguins.",
        [own_rows(problem) for problem in (ex.boosted(ex.TEN_X.T, ex.TEN_Y, 3), ex.PENGUINS)],
    )
    return task


predict = voting_task("predict", ask=lambda problems: problems, fixed=lambda problem: problem)
predict.check(
    "early_stops",
    "A model whose training ended early predicts by the hypotheses that it kept.",
    [ex.every_ballot(problem) for problem in ex.EARLY_STOPS],
    weight=0.5,
)
predict.check(
    "ties_and_close_votes",
    "A tie goes to one of the tied labels, and a narrow lead is a win.",
    [ex.every_ballot(problem) for problem in ex.CLOSE_VOTES],
    weight=0.5,
)

margins = voting_task("margins", ask=draw.with_truth, fixed=ex.contested)
margins.check(
    "unanimous",
    "The margin is 1 where every hypothesis is right, and -1 where all name one wrong label.",
    draw.with_truth(draw.with_queries(draw.scripts((3, 5))), agreed=True),
)
margins.check(
    "unseen_label",
    "A true label that fit never saw has a vote of 0.",
    draw.with_truth(draw.with_queries(draw.scripts((3, 5), (2, 3), INDEX_LABELS))).map(
        draw.with_unseen_label
    ),
    count=5,
    weight=0.5,
)
margins.check(
    "early_stops",
    "A model whose training ended early has the margins of the hypotheses that it kept.",
    [ex.all_positive(ex.every_ballot(problem)) for problem in ex.EARLY_STOPS],
    weight=0.5,
)
