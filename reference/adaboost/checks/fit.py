from collections.abc import Callable
from functools import partial

import numpy as np

from grader.authoring import Between, Case, Plain, Task, Tolerance, one_of, pattern, require
from grader.authoring.strategies import ANY_LABELS

from ...shared.cases import EDGE, MANY_ROWS, PROBABILITY, listed
from ..model import MODEL, STUMPS
from ..strategies import after_another, rotations, scripts, stump_problems
from ._boosting import FULL, PERFECT, RUNS, WEAK, Run, runs
from ._examples import FIVE_ROUNDS, TEN_SCRIPT, XOR, boosted, rotation, script, table, wrong_on

NEARLY = [wrong_on(18, range(1), range(1, 6)), wrong_on(101, range(50), range(50, 70), range(70, 90))]
NEARLY.append(wrong_on(MANY_ROWS, range(MANY_ROWS - 70, MANY_ROWS), range(300)))
NEARLY.append(wrong_on(103, range(25), range(25, 102), range(10)))
STOPS = [script("++--", h) for h in ("+-+- +++- ++-+", "--++ +++-", "+++- +-++ -+--", "+++- -+-- -+-+ +-+-")]
STOPS += [script("++--", "+++- ++--"), script("++--", "++-- +++-"), script("+-", "++"), script("+", "+ +")]
STOPS += [script("aaabbcc", "aaaaaaa aaabbbb"), script("aabbcc", "aabbbb babbaa aaaacc")]
STOPS += [wrong_on(101, range(51), range(51, 70)), wrong_on(101, range(25), range(26), range(70, 90))]
_last_rounds = ["++-- +++-", "+-++ +++-", "+++- -+-- ++-- +-+-", "+++- +-++ -+--"]
LAST_WEIGHTS = [script("++--", hypotheses) for hypotheses in _last_rounds]
EACH_ENDING = [script("++--", h) for h in ("+++-", "++--", "+-++", "+++- ++--", "+++- +-++")]
ONE_ROUND = [boosted(problem, 5) for problem in (table("+++"), table("--++"), XOR)]
EARLIER = [script("+-" * 5, "+-+-+-+-++ --+-+-+-+- +++-+-+-+-"), STOPS[2], script("++--", "++-- +++- -+--")]
AFTER_A_STOP = [{"first_y": first["y"], "first_script": first["script"], **TEN_SCRIPT} for first in EARLIER]
PERFECT_FIRST, PERFECT_LATER = scripts((0, 0), stop=PERFECT), scripts((1, 4), stop=PERFECT)
WEAK_FIRST, WEAK_LATER = scripts((0, 0), stop=WEAK), scripts((1, 4), stop=WEAK)
NAMED, TEN = scripts((2, 5), (2, 5), ANY_LABELS), [boosted(table(TEN_SCRIPT["y"]), n) for n in (3, 6)]
AFTER_ANOTHER = after_another(scripts((2, 4), (2, 3), ANY_LABELS), same_rows=False)
BESIDE_ANOTHER = after_another(scripts((2, 4)), same_rows=False)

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
perfect, weak = (partial(check, accept=any_run(rounds, ending)) for ending in (PERFECT, WEAK))
weights = partial(check, probe=MODEL.read("weights_"), accept=any_run(final_weights, None))
real = partial(check, probe=WITH_STUMPS, accept=any_run(stumps))
at_once = partial(real, accept=any_run(stumps, None), weight=EDGE)
minor = partial(edge, like=None, explain=None, legal=None, weak=True)

check("examples", "The hypotheses, alphas and weights of worked examples.", [TEN_SCRIPT, FIVE_ROUNDS])
check("rounds", "A round calls the learner, keeps its result and reweights.", scripts(), weight=4)
check("any_labels", "Labels may be any integers or strings, of many classes.", NAMED, weight=2.5)
check("many_rounds", "Training goes on even once the vote is always right.", rotations((55, 110)), count=2)
edge("close_to_stopping", "An error that is only small, or just under 1/2, does not end training.", NEARLY)
edge("light_rows", "A row that is always right goes on losing weight.", [rotation(5, 24)])
perfect("perfect_first", "A first error of 0 ends training, with alpha 1.", PERFECT_FIRST, count=3, weak=True)
perfect("perfect_later", "A later error of 0 leaves that hypothesis alone, with alpha 1.", PERFECT_LATER)
weak("weak_first", "A first error above 1/2 ends training, with alpha 1.", WEAK_FIRST, count=3, weak=True)
weak("weak_later", "A later error above 1/2 ends training without that hypothesis.", WEAK_LATER)
check("stopping_edges", "Errors of 0, or of 1/2 and more, stop it.", STOPS, accept=any_run(rounds, None))
weights("final_weights", "weights_ is the last made.", scripts(), accept=any_run(final_weights), weight=1.5)
weights("weights_after_a_stop", "A round that stops does not change weights_.", LAST_WEIGHTS, weight=EDGE)
real("ten_points", "Boosting stumps solves the ten-point example.", TEN)
real("stumps", "By default the learner is fit_stump.", stump_problems(), weight=2)
at_once("stumps_that_stop", "One class, separable rows and XOR end training in the first round.", ONE_ROUND)
check("second_fit", "A second fit forgets the first.", AFTER_ANOTHER, probe=REFITTED)
edge("fit_after_a_stop", "A second fit runs in full, however the first ended.", AFTER_A_STOP, probe=REFITTED)
edge("two_models", "Two models share nothing.", BESIDE_ANOTHER, probe=MODEL.two_models(), count=2)
minor("default_rounds", "The default is 50 rounds.", [rotation(3, 3)], probe=BY_DEFAULT, accept=fifty_calls)
minor("returns_self", "fit always returns self.", EACH_ENDING, probe=MODEL.returns_self(), accept=None)
