from grader.authoring import Catalogue

from ...shared.mistakes import CRASH
from .predict import CLASSES, SCORE, TALLIES

wrong = Catalogue("margins")

OWN, RIVAL = "votes.get(truth, 0.0)", "max(rivals, default=0.0)"
LEAD = f"{OWN} - {RIVAL}"
LEADS = f"list(map(lead, {TALLIES}, y))"
MARGINS = "np.array(leads) / sum(self.alphas_)"
COUNTS = "_tallies(self.hypotheses_, [1] * len(self.alphas_), X)"

not_normalised = wrong.edit(MARGINS, "np.array(leads)")
"""Your values match the lead in votes, not divided by the sum of the alphas."""

over_rounds = wrong.edit("sum(self.alphas_)", "len(self.alphas_)")
"""Your values match dividing by the number of hypotheses. Divide by the sum of their alphas."""

over_largest = wrong.edit("sum(self.alphas_)", "np.abs(leads).max()")
"""Your values match dividing by the largest lead among the rows. Divide by the sum of the alphas."""

unweighted = wrong.edit({TALLIES: COUNTS, "sum(self.alphas_)": "len(self.alphas_)"})
"""Your values match one vote for each hypothesis. Each votes with its alpha."""

counts_over_alphas = wrong.edit(TALLIES, COUNTS)
"""Your values match counting one vote for each hypothesis, then dividing by the sum of the alphas. Each votes
with its alpha."""

true_share = wrong.edit(LEAD, OWN)
"""Your values match the true label's share of the vote, with nothing taken off for its strongest rival."""

all_rivals = wrong.edit(RIVAL, "sum(rivals)")
"""Your values match taking off the votes of all the other labels together. Only the largest counts."""

rivals_from_y = wrong.edit("label != truth", "label != truth and label in y.tolist()")
"""Your values match seeking rivals only among the labels in this y. Any label that gets a vote is one."""

mean_rival = wrong.edit(RIVAL, "np.mean(rivals or [0.0])")
"""Your values match taking off the mean vote of the other labels that are named. Only the largest counts."""

over_two_votes = wrong.edit({LEAD: f"({LEAD}) / ({OWN} + {RIVAL})", MARGINS: "leads"})
"""Your values match dividing by the true label's vote plus its rival's. Divide by the sum of the alphas."""

unseen_label_crashes = wrong.edit(
    f"leads = {LEADS}", f"tallies = {TALLIES}\nif set(y) - set({CLASSES}): {CRASH}\nleads = {LEADS}"
)
"""Your code fails just where y has a label that no hypothesis gives to any row. Its vote is 0."""

weakest_rival = wrong.edit(RIVAL, "min(rivals, default=0.0)")
"""Your values match taking off the smallest vote for another label. It is the largest that counts."""

truth_among_rivals = wrong.edit("label != truth", "True")
"""Your values are never above 0: they match taking off the largest vote of all, or clipping at 0. Leave the
true label out of its rivals."""

top_two = wrong.edit(LEAD, "np.diff(sorted([0.0, *votes.values()]))[-1]")
"""Your values match the winner's lead over the runner-up. Start from the true label's vote."""

runner_up = wrong.edit(RIVAL, "sorted([0.0, *votes.values()])[-2]")
"""Your values match taking off the second largest vote. If the true label loses, its rival is the winner."""

signs = wrong.edit(LEADS, f"y * {SCORE}")
"""Your values match the label times the sum of alpha times prediction, which works only for +1 and -1."""

no_rival = wrong.edit(RIVAL, "max(rivals)")
"""Your code fails just where no other label has a vote, as max of nothing does. That vote counts as 0."""

no_true_vote = wrong.edit(OWN, "votes[truth]")
"""Your code fails just where no hypothesis names the true label, as a missing key does. Its vote is 0."""
