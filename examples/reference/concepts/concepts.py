"""Learning a relation between X and Y from facts and examples.

A fact is a tuple such as ("parent", "ann", "bob"). A literal is one with variables, such as
("parent", "X", "Z"). A rule is a tuple of literals. Facts come in a set, as do examples, which are pairs.
"""

from itertools import combinations, permutations, product


def literals(facts):
    """Every literal that a rule may hold: a relation of the facts, on two different variables."""
    relations = sorted({relation for relation, _, _ in facts})
    return [(relation, a, b) for relation in relations for a, b in permutations("XYZ", 2)]


def covered(rule, facts):
    """The set of pairs (X, Y) for which some Z makes every literal of the rule a fact.

    Each variable may be any name in the facts, and several may be the same name.
    """
    names = {name for _, *pair in facts for name in pair}
    bindings = (dict(zip("XYZ", values, strict=True)) for values in product(names, repeat=3))
    return {
        (value["X"], value["Y"])
        for value in bindings
        if all((relation, value[a], value[b]) in facts for relation, a, b in rule)
    }


def best_literal(rule, facts, positives, negatives):
    """A literal that is not in the rule, and with which it covers the most positives minus negatives.

    Any of the equally good ones is right.
    """

    def score(literal):
        pairs = covered((*rule, literal), facts)
        return len(pairs & positives) - len(pairs & negatives)

    return max((literal for literal in literals(facts) if literal not in rule), key=score)


def learn(facts, positives, negatives):
    """Any set of rules, of one or two literals each, that together cover every positive and no negative.

    Raises ValueError if there is none.
    """
    rules, left = set(), set(positives)
    for size in (1, 2):
        for rule in combinations(literals(facts), size):
            pairs = covered(rule, facts)
            if not pairs & negatives:
                rules.add(rule)
                left -= pairs
    if left:
        raise ValueError(f"No rule explains {min(left)}.")
    return rules
