from grader.authoring import Catalogue

wrong = Catalogue("predict")

TALLIES = "_tallies(self.hypotheses_, self.alphas_, X)"
WINNER = "max(votes, key=votes.__getitem__)"
WINNERS = f"np.array([{WINNER} for votes in tallies])"
SCORE = "sum(alpha * h.predict(X) for alpha, h in zip(self.alphas_, self.hypotheses_))"
CLASSES = "sorted({label for votes in tallies for label in votes})"
BALLOTS = "[h.predict(X).tolist() for h in self.hypotheses_]"

unweighted = wrong.edit("self.alphas_", "[1.0] * len(self.alphas_)")
"""Your predictions match one vote for each hypothesis. Each votes with its alpha."""

loops_over_rounds = wrong.edit("self.hypotheses_", "[self.hypotheses_[t] for t in range(self.rounds)]")
"""Your code fails just where training ended early, as a loop over `rounds` does. Loop over those kept."""

first_only = wrong.edit("self.hypotheses_", "self.hypotheses_[:1]")
"""Your predictions match the first hypothesis alone. Does your code return from inside the loop?"""

last_only = wrong.edit("self.hypotheses_", "self.hypotheses_[-1:]")
"""Your predictions match the last hypothesis alone. The votes of all the rounds must add up."""

strongest_only = wrong.edit("self.hypotheses_", "[self.hypotheses_[np.argmax(self.alphas_)]]")
"""Your predictions match the hypothesis with the largest alpha alone. Weaker ones can outvote it."""

last_missed = wrong.edit("self.hypotheses_", "self.hypotheses_[:-1] or self.hypotheses_")
"""Your predictions match a vote without the last hypothesis. Check the bounds of your loop."""

first_missed = wrong.edit("self.alphas_", "[0.0, *self.alphas_[1:]]")
"""Your predictions match a vote without the first hypothesis. Check the bounds of your loop."""

alphas_squared = wrong.edit("self.alphas_", "np.square(self.alphas_)")
"""Your predictions match voting with the square of each alpha. Each hypothesis votes with its alpha, once."""

alphas_reversed = wrong.edit("self.alphas_", "self.alphas_[::-1]")
"""Your predictions match pairing the hypotheses with the alphas in reverse order."""

votes_overwritten = wrong.edit(TALLIES, f"[dict(zip(row, self.alphas_)) for row in zip(*{BALLOTS})]")
"""Your predictions match keeping only the latest alpha for each label. A label's alphas add up."""

votes_carried_over = wrong.edit(TALLIES, f"list(accumulate(map(Counter, {TALLIES})))")
"""Your predictions match votes that carry over from one row to the next. Each row starts from zero."""

smallest_vote = wrong.edit(WINNER, "min(votes, key=votes.__getitem__)")
"""Your predictions match the label with the smallest vote among those that are named. The largest wins."""

largest_label = wrong.edit(WINNER, "max(votes)")
"""Your predictions match the largest label that gets any vote. max of a dict compares its keys unless it is
told to compare the values."""

vote_for_label = wrong.edit(WINNER, "max(votes.values())")
"""Your values match the size of the winning vote. Return the label that has it."""

index_for_label = wrong.edit(WINNERS, f"np.searchsorted({CLASSES}, {WINNERS})")
"""Your values match the winner's position among the sorted labels. Return the label itself."""

sign_of_sum = wrong.edit(WINNERS, f"np.sign(np.round({SCORE}, 9) + either(0, 1e-12, -1e-12))")
"""Your predictions match the sign of the sum of alpha times prediction, which works only for +1 and -1. Keep
a vote for each label."""

raw_sum = wrong.edit(WINNERS, SCORE)
"""Your values match the sum of alpha times prediction. Return the label with the largest vote."""

two_classes = wrong.edit(WINNER, f"max({CLASSES}[:2], key=lambda label: votes.get(label, 0))")
"""Your predictions match choosing between the two smallest labels only. Every label has a vote."""

one_against_the_rest = wrong.edit(
    {
        f"tallies = {TALLIES}": f"tallies = {TALLIES}\nends = {CLASSES}[:: either(1, -1)]",
        WINNER: "ends[-1] if 2 * votes.get(ends[-1], 0) > sum(self.alphas_) else ends[0]",
    }
)
"""Your predictions match one signed score that chooses between the smallest and the largest label. With more
classes, keep a vote for each."""

first_array_reused = wrong.edit(WINNERS, f"{WINNERS}.astype(self.hypotheses_[0].predict(X).dtype)")
"""Your text labels are cut short, as when winners are written into the first hypothesis's narrower array."""
