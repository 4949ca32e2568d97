from itertools import combinations, permutations, product


def literals(facts):
    relations = sorted({relation for relation, _, _ in facts})
    return [(relation, a, b) for relation in relations for a, b in permutations("XYZ", 2)]


def covered(rule, facts):
    triples = list(product({fact[i] for fact in facts for i in (1, 2)}, repeat=3))
    for relation, a, b in rule:
        triples = [t for t in triples if (relation, t["XYZ".index(a)], t["XYZ".index(b)]) in facts]
    return frozenset(t[:2] for t in triples)


def best_literal(rule, facts, positives, negatives):
    covers = {new: covered((new, *rule), facts) for new in set(literals(facts)) - set(rule)}
    return max((len(pairs & positives) - len(pairs & negatives), new) for new, pairs in covers.items())[1]


def learn(facts, positives, negatives):
    rules = [*combinations(literals(facts), 1), *permutations(literals(facts), 2)]
    safe = {rule for rule in rules if covered(rule, facts).isdisjoint(negatives)}
    if positives.difference(*(covered(rule, facts) for rule in safe)):
        raise ValueError
    return safe
