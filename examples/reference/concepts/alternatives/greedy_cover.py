from itertools import combinations_with_replacement, permutations


def literals(facts):
    relations = sorted({relation for relation, _, _ in facts})
    return [(relation, a, b) for relation in relations for a, b in permutations("XYZ", 2)]


def covered(rule, facts):
    names = {name for fact in facts for name in fact[1:]}

    def holds(**value):
        return {(relation, value[a], value[b]) for relation, a, b in rule} <= facts

    return {(x, y) for x in names for y in names if any(holds(X=x, Y=y, Z=z) for z in names)}


def best_literal(rule, facts, positives, negatives):
    def errors(literal):
        pairs = covered((*rule, literal), facts)
        return len(positives - pairs) + len(negatives & pairs)

    return min((new for new in reversed(literals(facts)) if new not in rule), key=errors)


def learn(facts, positives, negatives):
    rules = (tuple(set(two)) for two in combinations_with_replacement(literals(facts), 2))
    safe = {rule: pairs for rule in rules if not (pairs := covered(rule, facts)) & negatives}
    theory = set()
    while positives:
        best = max(safe, key=lambda rule: len(safe[rule] & positives), default=None)
        if best is None or not safe[best] & positives:
            raise ValueError("The examples contradict every rule.")
        theory.add(best)
        positives = positives - safe[best]
    return theory
