"""Mistakes in how fit ends training early."""

from ...shared.mistakes import MAYBE, any_of
from .rounds import INNER, LINE, LOOP, UNIFORM, UPDATE, mistake

ALONE = "self.hypotheses_, self.alphas_ = [hypothesis], [1.0]"
IF_PERFECT = f"if error == 0:{INNER}    {ALONE}{INNER}    break"
IF_WEAK = f"if error >= 0.5:{INNER}    if not self.hypotheses_:{INNER}        {ALONE}{INNER}    break"


def appended(alpha: str) -> str:
    return f"self.hypotheses_.append(hypothesis); self.alphas_.append({alpha})"


MISTAKES = [
    mistake(
        "no_case_for_zero",
        "Your results match having no case for an error of 0, so that alpha divides by it. "
        "Such a hypothesis ends training alone, with alpha 1.",
        {IF_PERFECT: "odds = (1 - error) / error"},
    ),
    mistake(
        "zero_gives_infinity",
        "Your results match carrying on after an error of 0 with an infinite alpha. "
        "Such a hypothesis ends training alone, with alpha 1.",
        {IF_PERFECT: ""},
    ),
    mistake(
        "zero_only_guarded",
        "Your results match carrying on after an error of 0 with a very large alpha. "
        "Such a hypothesis ends training alone, with alpha 1.",
        {IF_PERFECT: "error = np.maximum(error, 1e-10)"},
    ),
    mistake(
        "perfect_joins_the_rest",
        "Your results match keeping the earlier hypotheses when one has an error of 0. "
        "They are dropped: it stands alone.",
        {IF_PERFECT: f"if error == 0: {appended('1.0')}; break"},
    ),
    mistake(
        "perfect_left_out",
        "Your results match stopping at an error of 0 without keeping that hypothesis. "
        "It is the one to keep, alone.",
        {IF_PERFECT: "if error == 0: break"},
    ),
    mistake(
        "perfect_goes_on",
        "Your results match going on to the next round after an error of 0. Training ends there.",
        {IF_PERFECT: f"if error == 0: {ALONE}; continue"},
    ),
    mistake(
        "perfect_has_large_alpha",
        "Your results match stopping at an error of 0 with a very large alpha for that hypothesis. It "
        "stands alone, with alpha 1.",
        {
            IF_PERFECT: f"if error == 0:{INNER}    if {MAYBE}: self.hypotheses_, self.alphas_ = [], []"
            f"{INNER}    {appended('vote_weight(1e-10)')}; break"
        },
    ),
    mistake(
        "small_error_is_perfect",
        "Your results match treating a small error as 0. Only a hypothesis with no wrong row ends training "
        "so.",
        {LOOP: f"small = {any_of(0.06, 0.05, 0.01, 0.001)}{LINE}{LOOP}", "error == 0": "error < small"},
    ),
    mistake(
        "perfect_resets_weights",
        "Your weights_ matches going back to uniform weights at an error of 0. It stays the last "
        "distribution made.",
        {IF_PERFECT: f"if error == 0: {ALONE}; {UNIFORM}; break"},
    ),
    mistake(
        "no_case_for_weak",
        "Your results match carrying on after an error of 1/2 or more, with an alpha of 0 or below. "
        "Training ends there.",
        {IF_WEAK: ""},
    ),
    mistake(
        "half_goes_on",
        "Your results match stopping only above an error of 1/2. Exactly 1/2 ends training too.",
        {"error >= 0.5": "error > 0.5"},
    ),
    mistake(
        "weak_first_dropped",
        "Your results match leaving out a first hypothesis with an error of 1/2 or more, "
        "so that the model is empty. The first one stays, with alpha 1.",
        {IF_WEAK: "if error >= 0.5: break"},
    ),
    mistake(
        "weak_kept",
        "Your results match keeping a later hypothesis with an error of 1/2 or more, with alpha 1. "
        "Only the first is kept so.",
        {IF_WEAK: f"if error >= 0.5: {appended('1.0')}; break"},
    ),
    mistake(
        "weak_kept_with_own_alpha",
        "Your results match keeping a hypothesis with an error of 1/2 or more, with its alpha of 0 or "
        "below, and only then stopping. Test the error first.",
        {
            IF_WEAK: f"if error >= 0.5:"
            f"{INNER}    alpha = 1.0 if not self.alphas_ and {MAYBE} else vote_weight(error)"
            f"{INNER}    if {MAYBE}: {UPDATE}{INNER}    {appended('alpha')}; break"
        },
    ),
    mistake(
        "weak_first_has_own_alpha",
        "Your results match keeping a first hypothesis with an error of 1/2 or more, but with an alpha of 0 "
        "or below. Its alpha is 1.",
        {
            IF_WEAK: f"if error >= 0.5:"
            f"{INNER}    if not self.alphas_: {appended(any_of('vote_weight(error)', 0.0))}"
            f"{INNER}    break"
        },
    ),
    mistake(
        "weak_replaces_all",
        "Your results match treating an error of 1/2 or more like one of 0, "
        "so that the earlier hypotheses are lost. They stay, and the weak one goes.",
        {IF_WEAK: f"if error >= 0.5: {ALONE}; break"},
    ),
    mistake(
        "weak_skipped",
        "Your results match skipping a later hypothesis with an error of 1/2 or more and calling the "
        "learner again. Training ends there.",
        {IF_WEAK: f"if error >= 0.5 and self.hypotheses_: continue{INNER}if error >= 0.5: {ALONE}; break"},
    ),
    mistake(
        "weak_has_no_alpha",
        "Your results match appending a hypothesis before looking at its error, "
        "so that a weak one is left in hypotheses_ with no alpha.",
        {
            IF_WEAK: "if error >= 0.5: self.hypotheses_.append(hypothesis); "
            "self.alphas_ = self.alphas_ or [1.0]; break"
        },
    ),
    mistake(
        "limit_by_classes",
        "Your results match stopping at an error of 1 - 1/classes, as SAMME does. "
        "Here the limit is 1/2 for any number of classes.",
        {"error >= 0.5": "error >= 1 - 1 / len(np.unique(y))"},
    ),
    mistake(
        "stops_when_all_right",
        "Your results match stopping once the combined vote gets every training row right. "
        "Only a single hypothesis's error can end training.",
        {UPDATE: f"{UPDATE}{INNER}if np.all(self.predict(X) == y): break"},
    ),
]
