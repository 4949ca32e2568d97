"""Mistakes in predict and margins."""

from grader.authoring import Mistake

LINE = "\n" + " " * 8
TALLIES = "tallies = _tallies(self.hypotheses_, self.alphas_, X)"
WINNERS = "np.array([max(votes, key=votes.__getitem__) for votes in tallies])"
SCORE = "sum(alpha * h.predict(X) for alpha, h in zip(self.alphas_, self.hypotheses_))"
CLASSES = "sorted({label for votes in tallies for label in votes})"

RIVALS = "rivals = [vote for label, vote in votes.items() if label != truth]"
LEAD = "votes.get(truth, 0.0) - max(rivals, default=0.0)"
LEADS = "leads = list(map(lead, _tallies(self.hypotheses_, self.alphas_, X), y))"
MARGINS = "np.array(leads) / sum(self.alphas_)"


def in_predict(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("predict", id, explanation, {old: new})


def voters(id: str, explanation: str, hypotheses: str, alphas: str) -> Mistake:
    return in_predict(id, explanation, TALLIES, f"tallies = _tallies({hypotheses}, {alphas}, X)")


def in_margins(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("margins", id, explanation, {old: new})


MISTAKES = [
    voters(
        "unweighted",
        "Your predictions match one vote for each hypothesis. Each votes with its alpha.",
        "self.hypotheses_",
        "[1.0] * len(self.alphas_)",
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
        f"np.sign({SCORE})",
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
    in_margins(
        "not_normalised",
        "Your values match the lead in votes, not divided by the sum of the alphas.",
        MARGINS,
        "np.array(leads)",
    ),
    in_margins(
        "over_rounds",
        "Your values match dividing by the number of hypotheses. Divide by the sum of their alphas.",
        MARGINS,
        "np.array(leads) / len(self.alphas_)",
    ),
    in_margins(
        "over_largest",
        "Your values match dividing by the largest lead among the rows. Divide by the sum of the alphas.",
        MARGINS,
        "np.array(leads) / np.abs(leads).max()",
    ),
    in_margins(
        "averaged",
        "Your value matches the mean of the margins. Return one for each row.",
        MARGINS,
        f"np.mean({MARGINS})",
    ),
    in_margins(
        "sorted",
        "Your values match the right margins in sorted order. Keep the order of the rows.",
        MARGINS,
        f"np.sort({MARGINS})",
    ),
    in_margins(
        "absolute",
        "Your values match the margins without their signs. A misclassified row has a negative margin.",
        MARGINS,
        f"np.abs({MARGINS})",
    ),
    in_margins(
        "reversed",
        "Your values match the largest other vote less the true label's. It is the other way round.",
        MARGINS,
        f"-{MARGINS}",
    ),
    in_margins(
        "unweighted",
        "Your values match one vote for each hypothesis. Each votes with its alpha.",
        LEADS,
        "ones = [sum(self.alphas_) / len(self.alphas_)] * len(self.alphas_)"
        + LINE
        + "leads = list(map(lead, _tallies(self.hypotheses_, ones, X), y))",
    ),
    in_margins(
        "counts_over_alphas",
        "Your values match counting one vote for each hypothesis, then dividing by the sum of the alphas. "
        "Each votes with its alpha.",
        LEADS,
        "leads = list(map(lead, _tallies(self.hypotheses_, [1.0] * len(self.alphas_), X), y))",
    ),
    in_margins(
        "true_share",
        "Your values match the true label's share of the vote, "
        "with nothing taken off for the strongest other label.",
        LEAD,
        "votes.get(truth, 0.0)",
    ),
    in_margins(
        "all_rivals",
        "Your values match taking off the votes of all the other labels together. "
        "Only the largest of them counts.",
        LEAD,
        "votes.get(truth, 0.0) - sum(rivals)",
    ),
    in_margins(
        "weakest_rival",
        "Your values match taking off the smallest vote for another label. It is the largest that counts.",
        LEAD,
        "votes.get(truth, 0.0) - min(rivals, default=0.0)",
    ),
    in_margins(
        "truth_among_rivals",
        "Your values are never above 0: they match taking off the largest vote of all, or clipping at 0. "
        "Leave the true label out of its rivals.",
        RIVALS,
        "rivals = list(votes.values())",
    ),
    in_margins(
        "top_two",
        "Your values match the winner's lead over the runner-up, whatever the true label is. "
        "Start from the true label's vote.",
        LEAD,
        "np.diff(sorted([0.0, *votes.values()]))[-1]",
    ),
    in_margins(
        "runner_up",
        "Your values match taking off the second largest vote. "
        "When the true label is not the winner, its rival is the winner.",
        LEAD,
        "votes.get(truth, 0.0) - sorted([0.0, *votes.values()])[-2]",
    ),
    in_margins(
        "signs",
        "Your values match the label times the sum of alpha times prediction, "
        "which works only for +1 and -1. Keep a vote for each label.",
        LEADS,
        f"leads = y * {SCORE}",
    ),
    in_margins(
        "no_rival",
        "Your code fails just where no other label has a vote, as taking the largest of nothing does. "
        "The largest other vote is 0 there.",
        LEAD,
        "votes.get(truth, 0.0) - max(rivals)",
    ),
    in_margins(
        "no_true_vote",
        "Your code fails just where no hypothesis names the true label, as looking up a missing key does. "
        "Its vote is 0 there.",
        LEAD,
        "votes[truth] - max(rivals, default=0.0)",
    ),
]
