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
    raise NotImplementedError


def best_literal(rule, facts, positives, negatives):
    """A literal that is not in the rule, and with which it covers the most positives minus negatives.

    Any of the equally good ones is right.
    """
    raise NotImplementedError


def learn(facts, positives, negatives):
    """Any set of rules, of one or two literals each, that together cover every positive and no negative.

    Raises ValueError if there is none.
    """
    raise NotImplementedError
