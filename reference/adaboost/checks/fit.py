from collections.abc import Callable
from functools import partial

import numpy as np

from grader.authoring import Between, Case, Plain, Task, Tolerance, one_of, pattern, require
from grader.authoring.strategies import ANY_LABELS

from ...shared.cases import EDGE, MANY_ROWS, PROBABILITY, listed
from ..model import MODEL, STUMPS
from ..strategies import scripts
from ._boosting import FULL, PERFECT, RUNS, WEAK, Run, runs
from ._examples import FIVE_ROUNDS, TEN_SCRIPT, XOR, after, boosted, rotation, script, table, wrong_on

EXAMPLES = [TEN_SCRIPT, FIVE_ROUNDS]
GOING_ON = [
    wrong_on(18, range(1), range(1, 6)),  # a small error
    wrong_on(101, range(50), range(50, 70), range(70, 90)),  # one just under 1/2, at once
    wrong_on(103, range(25), range(25, 102), range(10)),  # and later
    wrong_on(MANY_ROWS, range(MANY_ROWS - 70, MANY_ROWS), range(300)),
    rotation(5, 24),  # two rows are always right, and go on losing weight
    rotation(3, 101),  # the vote is soon right on every row
]
STOPS = [
    script("++--", "+-+- +++- ++-+"),  # 1/2 at once
    script("++--", "--++ +++-"),  # 1 at once
    script("++--", "+++- -+-- -+-+ +-+-"),  # over 1/2 later
    script("++--", "++-- +++-"),  # 0 at once
    script("++--", "+++- ++--"),  # 0 in the last round
    script("+-", "++"),
    script("+", "+ +"),
    script("aaabbcc", "aaaaaaa aaabbbb"),  # the limit is 1/2 with three classes too
    script("aabbcc", "aabbbb babbaa aaaacc"),
    wrong_on(101, range(51), range(51, 70)),  # just over 1/2, at once
    wrong_on(101, range(25), range(26), range(70, 90)),  # and later
]
EACH_ENDING = [script("++--", said) for said in ("+++-", "++--", "+-++", "+++- -+-- ++--", "+++- +-++")]
WITH_REAL_STUMPS = [
    boosted(table(TEN_SCRIPT["y"]), 3),
    boosted(table("+-++--", "304125", "011001"), 2),
    # These end in the first round.
    boosted(table("+++"), 5),
    boosted(table("--++"), 5),
    boosted(XOR, 5),
]
TWICE = [
    after(script("+-" * 5, "+-+-+-+-++ --+-+-+-+- +++-+-+-+-"), TEN_SCRIPT),  # as many rows
    after(script("++--", "+++- +-++ -+--"), TEN_SCRIPT),  # the first fit stopped at a weak hypothesis
    after(script("++--", "++-- +++- -+--"), TEN_SCRIPT),  # and at a perfect one
    after(script("+--", "++- ---"), script("+--", "+-- ++-")),  # the second does
]
NAMED = scripts((2, 5), (2, 5), ANY_LABELS)

HUGE = Between(4, 1000)  # the alpha of an error of about 0, whose size tells only which guard was used
REFITTED = MODEL.but(setup="lines = list(first_script); learner, given = scripted(lines)").second_fit(
    "lines[:], given[:] = script, []"
)
BY_DEFAULT = MODEL.but(constructor="AdaBoost(learner=learner)").read(learner_calls="len(given)")
WITH_STUMPS = STUMPS.read("alphas_", each_stump_predicts="[h.predict(X) for h in model.hypotheses_]")


def rounds(run: Run) -> object:
    return {"calls_kept": run.kept, "alphas_": run.alphas, "weights_given": pattern(run.given, PROBABILITY)}


def final_weights(run: Run) -> object:
    return {"weights_": pattern(run.weights, PROBABILITY)}


def stumps(run: Run) -> object:
    return {"each_stump_predicts": [run.predictions[call] for call in run.kept], "alphas_": run.alphas}


def any_run(answer_of: Callable[[Run], object], ending: str | None = FULL) -> Callable[[Case], object]:
    """Admits only cases that end in this way, so that each way to stop has a check of its own."""

    def accept(case: Case) -> object:
        found = runs(case)
        require(all(ending in (None, run.ending) for run in found), f"the ending is not {ending}")
        return one_of(map(answer_of, found))

    return accept


def fifty_calls(case: Case) -> object:
    (run,) = runs(Case(y=case.y, script=np.resize(case.script, (50, len(case.y)))))
    return {"learner_calls": len(run.given)}


def like(case: Case, answer: Plain) -> object:
    if answer.get("weights_given") == []:  # the rest depends on what was called in the learner's place
        return {"weights_given": []}
    if isinstance(alphas := answer.get("alphas_"), list):
        answer = answer | {"alphas_": [HUGE if HUGE.accepts(alpha) else alpha for alpha in alphas]}
    return pattern(answer, Tolerance(relative=PROBABILITY.relative))


def explain(case: Case, answer: Plain) -> str:
    run, *others = runs(case)
    errors = listed(f"{error:.4g}" for error in run.errors)
    fate = "stays with alpha 1, being the first" if len(run.errors) == 1 else "is left out"
    ending = {
        PERFECT: " An error of 0 ends training, with that hypothesis alone and alpha 1.",
        WEAK: f" An error of 1/2 or more ends training, and that hypothesis {fate}.",
    }.get(run.ending, "")
    start = "With one choice of tied stumps, the" if others else "The"
    return f"{start} errors by round are {errors}.{ending}"


task = Task("fit", model=MODEL, accept=any_run(rounds), like=like, explain=explain, **RUNS)
check, edge = task.check, partial(task.check, weight=EDGE)
minor = partial(edge, like=None, explain=None, legal=None, weak=True)

check("examples", "The hypotheses, alphas and weights of worked examples.", EXAMPLES)
check("rounds", "A round calls the learner, keeps its result and reweights.", scripts(), weight=5)
check("any_labels", "Labels may be any integers or strings, of many classes.", NAMED, weight=2.5)
check("going_on", "A small error, one just under 1/2 and a perfect vote do not end training.", GOING_ON)
check(
    "perfect",
    "An error of 0 leaves that hypothesis alone, with alpha 1.",
    scripts((0, 3), stop=PERFECT),
    accept=any_run(rounds, PERFECT),
    weight=1.5,
)
check(
    "weak",
    "An error above 1/2 ends training without that hypothesis, unless it is the first.",
    scripts((0, 3), stop=WEAK),
    accept=any_run(rounds, WEAK),
    weight=1.5,
)
check("stopping_edges", "Errors of 0, or of 1/2 and more, stop it.", STOPS, accept=any_run(rounds, None))
check(
    "final_weights",
    "weights_ is the last distribution made. A round that stops makes none.",
    EXAMPLES + EACH_ENDING,
    probe=MODEL.read("weights_"),
    accept=any_run(final_weights, None),
    weight=1.5,
)
check(
    "stumps",
    "By default the learner is fit_stump.",
    WITH_REAL_STUMPS,
    probe=WITH_STUMPS,
    accept=any_run(stumps, None),
    weight=2,
)
check("second_fit", "A second fit forgets the first.", TWICE, probe=REFITTED, accept=any_run(rounds, None))
edge("two_models", "Two models share nothing.", TWICE[:2], probe=MODEL.two_models())
minor("default_rounds", "The default is 50 rounds.", [rotation(3, 3)], probe=BY_DEFAULT, accept=fifty_calls)
minor("returns_self", "fit always returns self.", EACH_ENDING, probe=MODEL.returns_self(), accept=None)
