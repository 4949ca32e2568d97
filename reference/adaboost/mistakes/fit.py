from grader.authoring import Catalogue

wrong = Catalogue("fit")

UNIFORM = "np.full(len(y), 1 / len(y))"
LEARN = "self.learner(X, y, weights)"
UPDATE = "reweight(weights, predicted == y, alpha)"
FRESH = "self.hypotheses_, self.alphas_ = [], []"
FINISH = "self.weights_ = weights"
ALONE = "self.hypotheses_, self.alphas_ = [hypothesis], [1.0]"
IF_PERFECT = f"if error == 0: {ALONE}; break"
IF_WEAK = f"if error >= 0.5:\n    if not self.hypotheses_: {ALONE}\n    break"


def appended(alpha):
    return f"self.hypotheses_.append(hypothesis); self.alphas_.append({alpha})"


no_case_for_zero = wrong.edit(IF_PERFECT, "odds = (1 - error) / error")
"""Your results match having no case for an error of 0, so that alpha divides by it. Such a hypothesis ends
training alone, with alpha 1."""

zero_gives_infinity = wrong.edit(IF_PERFECT, "")
"""Your results match going on after an error of 0, with an infinite alpha. Stop there, with alpha 1."""

zero_only_guarded = wrong.edit(IF_PERFECT, "error = np.maximum(error, 1e-10)")
"""Your results match going on after an error of 0, with a very large alpha. Stop there, with alpha 1."""

perfect_joins_the_rest = wrong.edit(IF_PERFECT, f"if error == 0: {appended(1.0)}; break")
"""Your results match keeping the earlier hypotheses when one has an error of 0. It stands alone."""

perfect_left_out = wrong.edit(IF_PERFECT, "if error == 0: break")
"""Your results match stopping at an error of 0 without keeping that hypothesis. Keep it, alone."""

perfect_goes_on = wrong.edit(IF_PERFECT, f"if error == 0: {ALONE}; continue")
"""Your results match going on to the next round after an error of 0. Training ends there."""

perfect_has_large_alpha = wrong.edit(
    IF_PERFECT,
    f"if error == 0 and either(False, True): {FRESH}\nif error == 0: {appended('vote_weight(1e-10)')}; break",
)
"""Your results match giving a very large alpha at an error of 0. That hypothesis has alpha 1, alone."""

small_error_is_perfect = wrong.edit("error == 0", "error < either(0.06, 0.05, 0.01, 0.001)")
"""Your results match treating a small error as 0. Only a hypothesis with no wrong row ends training so."""

perfect_resets_weights = wrong.edit(IF_PERFECT, f"if error == 0: {ALONE}; weights = {UNIFORM}; break")
"""Your weights_ matches going back to uniform at an error of 0. It stays the last distribution made."""

no_case_for_weak = wrong.edit(IF_WEAK, "")
"""Your results match going on after an error of 1/2 or more. Training ends there."""

half_goes_on = wrong.edit("error >= 0.5", "error > 0.5")
"""Your results match stopping only above an error of 1/2. Exactly 1/2 ends training too."""

weak_first_dropped = wrong.edit("not self.hypotheses_", "False")
"""Your results match leaving out a first hypothesis with an error of 1/2 or more, so that the model is empty.
The first one stays, with alpha 1."""

weak_kept = wrong.edit(IF_WEAK, f"if error >= 0.5: {appended(1.0)}; break")
"""Your results match keeping a later hypothesis with an error of 1/2 or more. Only a first one is kept."""

weak_kept_with_own_alpha = wrong.edit(
    IF_WEAK,
    f"""
    if error >= 0.5:
        alpha = 1.0 if not self.alphas_ and either(False, True) else vote_weight(error)
        weights = either(weights, {UPDATE})
        {appended("alpha")}; break
    """,
)
"""Your results match keeping a hypothesis with an error of 1/2 or more, with its alpha of 0 or below, and
only then stopping. Test the error first."""

weak_first_has_own_alpha = wrong.edit(IF_WEAK, IF_WEAK.replace("1.0", "either(vote_weight(error), 0.0)"))
"""Your results match an alpha of 0 or less for a first hypothesis with an error of 1/2 or more. It is 1."""

weak_replaces_all = wrong.edit("not self.hypotheses_", "True")
"""Your results match treating an error of 1/2 or more like one of 0, so that the earlier hypotheses are lost.
They stay, and the weak one goes."""

weak_skipped = wrong.edit(IF_WEAK, f"if error >= 0.5 and self.hypotheses_: continue\n{IF_WEAK}")
"""Your results match calling the learner again after a later error of 1/2 or more. Training ends there."""

weak_has_no_alpha = wrong.edit(
    IF_WEAK, "if error >= 0.5: self.hypotheses_ += [hypothesis]; self.alphas_ = self.alphas_ or [1.0]; break"
)
"""Your results match appending a hypothesis before testing its error, so a weak one stays, with no alpha."""

limit_by_classes = wrong.edit("error >= 0.5", "error >= 1 - 1 / len(np.unique(y))")
"""Your results match stopping at an error of 1 - 1/classes, as SAMME does. Here the limit is always 1/2."""

stops_when_all_right = wrong.edit(
    f"weights = {UPDATE}", f"weights = {UPDATE}\nif all(self.predict(X) == y): break"
)
"""Your results match stopping once the combined vote gets every training row right. Only a single
hypothesis's error can end training."""

round_short = wrong.edit("self.rounds", "self.rounds - 1")
"""Your results match one round fewer than asked for. Check the bounds of your loop."""

round_extra = wrong.edit("self.rounds", "self.rounds + 1")
"""Your results match one round more than asked for. Check the bounds of your loop."""

other_default = wrong.edit("50", "10")
"""Your model does not run 50 rounds when `rounds` is not given, but 10. Keep the template's default."""

learner_called_twice = wrong.edit(LEARN, f"[{LEARN} for _ in range(2)][-1]")
"""Your results match calling the learner twice in each round. Call it once, and keep what it returns."""

learner_ignored = wrong.edit("self.learner", "fit_stump")
"""Your results match calling fit_stump, whatever learner is given. Call the one kept by __init__."""

learner_gets_uniform = wrong.edit(LEARN, f"self.learner(X, y, {UNIFORM})")
"""Your results match giving the learner uniform weights in every round. Pass it the current ones."""

starts_from_ones = wrong.edit(UNIFORM, "np.ones(len(y))")
"""Your results match starting with a weight of 1 on every row. The first weights sum to 1."""

never_reweights = wrong.edit(UPDATE, "weights")
"""Your results match weights that stay uniform. Is the new array from reweight kept for the next round?"""

reweights_from_uniform = wrong.edit(UPDATE, "reweight(np.ones(len(y)), predicted == y, alpha)")
"""Your results match reweighting the uniform weights in every round. Each round builds on the last."""

mask_inverted = wrong.edit("predicted == y", "predicted != y")
"""Your results match lowering the weights of the wrong rows and raising the others. The mask for reweight is
true where the hypothesis is correct."""

error_for_alpha = wrong.edit(UPDATE, "reweight(weights, predicted == y, error)")
"""Your results match reweighting by the error where alpha belongs."""

update_by_signs = wrong.edit(
    UPDATE, "(new := weights * np.exp(np.clip(-alpha * y * predicted, -30, 30))) / new.sum()"
)
"""Your results match reweighting by label times prediction, which works only for +1 and -1."""

not_normalised = wrong.edit(UPDATE, "weights * np.exp(np.where(predicted == y, -alpha, alpha))")
"""Your results match weights that are not normalised after each round. They must sum to 1 again."""

one_side_only = wrong.edit(UPDATE, "reweight(weights, predicted == y, alpha / 2)")
"""Your results match reweighting only one group of rows, or both by half of alpha. Wrong rows take e^alpha
and correct rows e^-alpha."""

unweighted_error = wrong.edit("weighted_error(y, predicted, weights)", "float(np.mean(predicted != y))")
"""Your alphas match the plain fraction of wrong rows. Each round's error uses the current weights."""

no_half = wrong.edit("vote_weight(error)", "2 * vote_weight(error)")
"""Your results match an alpha without its 1/2, used for the reweighting too."""

alphas_doubled = wrong.edit("self.alphas_.append(alpha)", "self.alphas_.append(2 * alpha)")
"""Your weights are right, but alphas_ holds twice each vote weight. The formula has a factor of 1/2."""

errors_for_alphas = wrong.edit("self.alphas_.append(alpha)", "self.alphas_.append(error)")
"""Your alphas_ holds each round's error. It should hold the vote weights."""

alphas_normalised = wrong.edit(FINISH, f"{FINISH}\nself.alphas_ = np.divide(self.alphas_, sum(self.alphas_))")
"""Your alphas_ matches the vote weights scaled to sum to 1. Keep them as they are."""

samme = wrong.edit("vote_weight(error)", "vote_weight(error) + 0.5 * np.log(len(np.unique(y)) - 1)")
"""Your results match adding a term for the number of classes to alpha, as SAMME does. Here there is none."""

one_hypothesis_object = wrong.edit(
    FINISH, f"{FINISH}\nself.hypotheses_ = self.hypotheses_[-1:] * len(self.alphas_)"
)
"""Every entry of your hypotheses_ is the last round's hypothesis. That matches one object that is shared and
overwritten by all rounds."""

state_kept = wrong.edit({FRESH: "", "self.rounds = rounds": f"self.rounds = rounds\n{FRESH}"})
"""Your results match a second fit that adds to the hypotheses and alphas of the first. Start both afresh in
fit, not only in __init__."""

weights_kept = wrong.edit(
    UNIFORM, f"self.weights_ if len(getattr(self, 'weights_', ())) == len(y) else {UNIFORM}"
)
"""Your results match a second fit that starts from the first one's weights. Every fit starts uniform."""

rounds_overwritten = wrong.edit(FINISH, f"{FINISH}\nself.rounds = len(self.alphas_)")
"""Your results match a fit that, on stopping early, lowers the number of rounds for the next fit too. Leave
the model's settings as they are."""

lists_shared = wrong.edit(
    FRESH,
    "self.hypotheses_, self.alphas_ = vars(reweight).setdefault('lists', ([], []))\n"
    "del self.hypotheses_[:], self.alphas_[:]",
)
"""Fitting one model changes another's hypotheses_ and alphas_. That matches lists that belong to the class or
to a default argument; make new ones in fit."""

weights_one_behind = wrong.edit({f"hypothesis = {LEARN}": f"{FINISH}\nhypothesis = {LEARN}", FINISH: ""})
"""Your weights_ matches the distribution that the last round began with, not the one that it made."""

weights_stay_uniform = wrong.edit(FINISH, f"self.weights_ = {UNIFORM}")
"""Your weights_ is still uniform after training. It should be the last distribution made."""

weights_unset_on_stop = wrong.edit({f"weights = {UPDATE}": f"self.weights_ = weights = {UPDATE}", FINISH: ""})
"""Your results match setting weights_ only after a reweighting, so that it is missing when the first round
ends training. It is uniform then."""
