"""Mistakes in predict."""

from grader.authoring import Mistake

from ...shared.mistakes import any_of

LINE = "\n" + " " * 8
TALLIES = "tallies = _tallies(self.hypotheses_, self.alphas_, X)"
WINNERS = "np.array([max(votes, key=votes.__getitem__) for votes in tallies])"
SCORE = "sum(alpha * h.predict(X) for alpha, h in zip(self.alphas_, self.hypotheses_))"
CLASSES = "sorted({label for votes in tallies for label in votes})"


def in_predict(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("predict", id, explanation, {old: new})


def voters(id: str, explanation: str, hypotheses: str, alphas: str) -> Mistake:
    return in_predict(id, explanation, TALLIES, f"tallies = _tallies({hypotheses}, {alphas}, X)")


MISTAKES = [
    voters(
        "unweighted",
        "Your predictions match one vote for each hypothesis. Each votes with its alpha.",
        "self.hypotheses_",
        "[1.0] * len(self.alphas_)",
    ),
    voters(
        "loops_over_rounds",
        "Your code fails just where training ended early, as a loop over `rounds` does. There may be fewer "
        "hypotheses than that.",
        "[self.hypotheses_[t] for t in range(self.rounds)]",
        "self.alphas_",
    ),
    voters(
        "first_only",
        "Your predictions match the first hypothesis alone. Does your code return from inside the loop?",
        "self.hypotheses_[:1]",
        "[1.0]",
    ),
    voters(
        "last_only",
        "Your predictions match the last hypothesis alone. The votes of all the rounds must add up.",
        "self.hypotheses_[-1:]",
        "[1.0]",
    ),
    voters(
        "strongest_only",
        "Your predictions match the hypothesis with the largest alpha alone. "
        "Several weaker ones can outvote it together.",
        "[self.hypotheses_[np.argmax(self.alphas_)]]",
        "[1.0]",
    ),
    voters(
        "last_missed",
        "Your predictions match a vote without the last hypothesis. Check the bounds of your loop.",
        "self.hypotheses_[:-1] or self.hypotheses_",
        "self.alphas_",
    ),
    voters(
        "first_missed",
        "Your predictions match a vote without the first hypothesis. Check the bounds of your loop.",
        "self.hypotheses_[1:] or self.hypotheses_",
        "self.alphas_[1:] or self.alphas_",
    ),
    voters(
        "alphas_squared",
        "Your predictions match voting with the square of each alpha. Each hypothesis votes with its alpha, "
        "once.",
        "self.hypotheses_",
        "np.square(self.alphas_)",
    ),
    voters(
        "alphas_reversed",
        "Your predictions match pairing the hypotheses with the alphas in reverse order.",
        "self.hypotheses_",
        "self.alphas_[::-1]",
    ),
    in_predict(
        "votes_overwritten",
        "Your predictions match keeping only the latest alpha for each label. A label's alphas add up.",
        TALLIES,
        "tallies = [dict(zip(row, self.alphas_)) for row in zip(*[h.predict(X).tolist() for h "
        "in self.hypotheses_])]",
    ),
    in_predict(
        "votes_carried_over",
        "Your predictions match votes that carry over from one row to the next. Each row starts from zero.",
        TALLIES,
        f"{TALLIES}{LINE}for before, votes in zip(tallies, tallies[1:]): "
        f"votes.update({{label: votes.get(label, 0) + vote for label, vote in before.items()}})",
    ),
    in_predict(
        "smallest_vote",
        "Your predictions match the label with the smallest vote among those that are named. "
        "The largest wins.",
        WINNERS,
        WINNERS.replace("max", "min"),
    ),
    in_predict(
        "largest_label",
        "Your predictions match the largest label that gets any vote. "
        "max of a dict compares its keys unless it is told to compare the values.",
        WINNERS,
        "np.array([max(votes) for votes in tallies])",
    ),
    in_predict(
        "vote_for_label",
        "Your values match the size of the winning vote. Return the label that has it.",
        WINNERS,
        "np.array([max(votes.values()) for votes in tallies])",
    ),
    in_predict(
        "index_for_label",
        "Your values match the winner's position among the sorted labels. Return the label itself.",
        WINNERS,
        f"np.searchsorted({CLASSES}, {WINNERS})",
    ),
    in_predict(
        "sign_of_sum",
        "Your predictions match the sign of the sum of alpha times prediction, "
        "which works only for +1 and -1. Keep a vote for each label.",
        WINNERS,
        f"np.sign(np.round({SCORE}, 9) + {any_of(0, 1e-12, -1e-12)})",
    ),
    in_predict(
        "raw_sum",
        "Your values match the sum of alpha times prediction. Return the label with the largest vote.",
        WINNERS,
        SCORE,
    ),
    in_predict(
        "two_classes",
        "Your predictions match choosing between the two smallest labels only. Every label has a vote.",
        WINNERS,
        f"np.array([max({CLASSES}[:2], key=lambda label: votes.get(label, 0)) for votes in tallies])",
    ),
    in_predict(
        "one_against_the_rest",
        "Your predictions match one signed score that chooses between the smallest and the largest label. "
        "With more classes, keep a vote for each.",
        WINNERS,
        f"np.array([ends[int(2 * votes.get(ends[1], 0) > sum(self.alphas_))] for classes in [{CLASSES}]"
        f" for ends in [(classes[0], classes[-1])[:: {any_of(1, -1)}]] for votes in tallies])",
    ),
    in_predict(
        "labels_cut_short",
        "Your string labels are cut to one character. An array made with dtype=str has no room for more.",
        f"return {WINNERS}",
        f"labels = {WINNERS}{LINE}return labels.astype('U1') if labels.dtype.kind == 'U' else labels",
    ),
    in_predict(
        "labels_as_numbers",
        "Your predictions match storing labels in an array of numbers, which cannot hold strings.",
        WINNERS,
        f"{WINNERS}.astype(float)",
    ),
]
