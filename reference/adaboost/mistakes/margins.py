"""Mistakes in margins."""

from grader.authoring import Mistake

from ...shared.mistakes import CRASH
from .votes import CLASSES, LINE, SCORE, TALLIES

RIVALS = "rivals = [vote for label, vote in votes.items() if label != truth]"
LEAD = "votes.get(truth, 0.0) - max(rivals, default=0.0)"
LEADS = "leads = list(map(lead, _tallies(self.hypotheses_, self.alphas_, X), y))"
MARGINS = "np.array(leads) / sum(self.alphas_)"


def in_margins(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("margins", id, explanation, {old: new})


MISTAKES = [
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
        "rivals_from_y",
        "Your values match looking for rivals only among the labels in this y. Any label that a hypothesis "
        "names is a rival.",
        RIVALS,
        RIVALS.replace("!= truth", "!= truth and label in y.tolist()"),
    ),
    in_margins(
        "mean_rival",
        "Your values match taking off the mean vote of the other labels that are named. Only the largest of "
        "them counts.",
        LEAD,
        "votes.get(truth, 0.0) - np.mean(rivals or [0.0])",
    ),
    in_margins(
        "over_two_votes",
        "Your values match dividing by the true label's vote plus its rival's. Divide by the sum of all the "
        "alphas.",
        LEAD,
        f"({LEAD}) * sum(self.alphas_) / (votes.get(truth, 0.0) + max(rivals, default=0.0))",
    ),
    in_margins(
        "never_negative",
        "Your values match the margins, with 0 in place of the negative ones. A misclassified row has a "
        "negative margin.",
        MARGINS,
        f"np.maximum({MARGINS}, 0)",
    ),
    in_margins(
        "unseen_label_crashes",
        "Your code fails just where y has a label that no hypothesis gives to any row. Its vote is 0.",
        LEADS,
        f"{TALLIES}{LINE}if set(y.tolist()) - set({CLASSES}): {CRASH}{LINE}{LEADS}",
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
