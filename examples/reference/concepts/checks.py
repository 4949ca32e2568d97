from itertools import product

from hypothesis import strategies as st

from grader.authoring import Each, Task, expect, one_of, tied_for_best

from . import concepts

PAIRS = list(product(["ann", "bob", "cat", "dan"], repeat=2))
FACTS = [(relation, *pair) for relation in ("likes", "parent") for pair in PAIRS]


@st.composite
def problems(draw, *keys):
    rng = draw(st.randoms(use_true_random=True))
    facts = set(rng.sample(FACTS, draw(st.integers(2, 8))))
    sizes = (rng.randint(0, 3), rng.randint(1, 2), rng.randint(1, 2))
    rule, *secret = (tuple(rng.sample(concepts.literals(facts), size)) for size in sizes)
    positives = {pair for each in secret for pair in concepts.covered(each, facts)}
    negatives = {pair for pair in sorted(concepts.covered((), facts) - positives) if rng.random() < 0.8}
    case = {"rule": rule, "facts": facts, "positives": positives, "negatives": negatives}
    return {key: case[key] for key in keys}


def best_literals(case):
    options = [literal for literal in concepts.literals(case.facts) if literal not in case.rule]
    covers = [concepts.covered((*case.rule, literal), case.facts) for literal in options]
    scores = [len(pairs & case.positives) - len(pairs & case.negatives) for pairs in covers]
    return one_of([options[i] for i in tied_for_best(scores)])


Task("covered").check("pairs", "It gives the pairs for which the rule holds.", problems("rule", "facts"))
ALIKE = {"facts": set(FACTS), "positives": {PAIRS[1]}, "negatives": set(PAIRS[2:])}
UNFIT = [ALIKE, ALIKE | {"facts": {*FACTS, ("owns", *PAIRS[0])}}]  # `owns` covers no example at all
best_literal = Task("best_literal", accept=best_literals)
best_literal.check("best", "No other literal is better.", problems("rule", "facts", "positives", "negatives"))
best_literal.check("negative", "The best score may be negative.", [ALIKE | {"rule": ()}], weight=0.25)

EXAMPLES = problems("facts", "positives", "negatives")
learn = Task("learn")
FIT = "(positives | negatives) & {p for r in learn(facts, positives, negatives) for p in covered(r, facts)}"
learn.check("fit", "By `covered`, the rules cover just the positives.", EXAMPLES, probe=FIT, weak=True)
learn.check("impossible", "It raises if no rules fit.", UNFIT, raises=ValueError, weak=True)


@learn.judge(EXAMPLES, weight=3)
def consistent(case, answer):
    """Rules of one or two literals cover every positive and no negative."""
    rules = list(answer) if isinstance(answer, frozenset) else answer
    literal = one_of(concepts.literals(case.facts))
    expect(rules, Each(one_of([[literal], [literal, literal]])), name="the rules")
    pairs = {pair for rule in rules for pair in concepts.covered(rule, case.facts)}
    expect(pairs & (case.positives | case.negatives), case.positives, name="the examples covered")
