from itertools import permutations, product


def literals(facts):
    relations = sorted({relation for relation, _, _ in facts})
    return [(relation, a, b) for relation in relations for a, b in permutations("XYZ", 2)]


def proofs(rule, facts, value):
    if not rule:
        yield value
        return
    (relation, a, b), *rest = rule
    for name, first, second in facts:
        if (name, first, second) == (relation, value.get(a, first), value.get(b, second)):
            yield from proofs(rest, facts, value | {a: first, b: second})


def covered(rule, facts):
    names = {fact[1] for fact in facts} | {fact[2] for fact in facts}
    return {(p.get("X", x), p.get("Y", y)) for p in proofs(rule, facts, {}) for x in names for y in names}


def best_literal(rule, facts, positives, negatives):
    def gain(literal):
        return sum((pair in positives) - (pair in negatives) for pair in covered([*rule, literal], facts))

    return sorted((new for new in literals(facts) if new not in rule), key=gain)[-1]


def learn(facts, positives, negatives):
    covers = {rule: covered(rule, facts) for rule in product(literals(facts), repeat=2)}
    explained = {pair: rule for rule, pairs in covers.items() if not pairs & negatives for pair in pairs}
    if not positives <= explained.keys():
        raise ValueError("A positive example has no rule.")
    return {explained[pair] for pair in positives}
