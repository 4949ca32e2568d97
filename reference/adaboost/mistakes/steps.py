"""Mistakes in weighted_error and vote_weight."""

from grader.authoring import Mistake

from ...shared.mistakes import DECIMALS, any_of

WRONG = "np.asarray(predicted) != np.asarray(y)"
SHARE = "weights[wrong].sum() / weights.sum()"
ALPHA = "0.5 * np.log((1 - error) / np.float64(error))"


def in_error(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("weighted_error", id, explanation, {old: new})


def in_alpha(id: str, explanation: str, new: str) -> Mistake:
    return Mistake("vote_weight", id, explanation, {ALPHA: new})


MISTAKES = [
    in_error(
        "unweighted",
        "Your values match the fraction of rows that are wrong, with every row counted alike. "
        "A row counts by its weight.",
        SHARE,
        "wrong.mean()",
    ),
    in_error(
        "counts_rows",
        "Your values match the number of wrong rows. The error is their share of the weight.",
        SHARE,
        "wrong.sum()",
    ),
    in_error(
        "total_assumed_one",
        "Your values match the weight of the wrong rows, not divided by the total. "
        "The weights need not sum to 1.",
        SHARE,
        "weights[wrong].sum()",
    ),
    in_error(
        "over_rows",
        "Your values match the weight of the wrong rows divided by the number of rows. "
        "Divide by the total weight.",
        SHARE,
        "weights[wrong].sum() / len(weights)",
    ),
    in_error(
        "count_over_weight",
        "Your values match the number of wrong rows over the total weight. "
        "The wrong rows count by their weights too.",
        SHARE,
        "wrong.sum() / weights.sum()",
    ),
    in_error(
        "accuracy",
        "Your values match the share of the weight that is classified correctly. The error is the rest.",
        WRONG,
        "np.asarray(predicted) == np.asarray(y)",
    ),
    in_error(
        "folded",
        "Your values match the smaller of the error and 1 - error. An error above 1/2 is returned as it is.",
        SHARE,
        "min(weights[wrong].sum(), weights[~wrong].sum()) / weights.sum()",
    ),
    in_error(
        "clipped",
        "Your values match the error held inside 0.01 to 0.99. "
        "An error of 0 or 1 must come out as just that.",
        SHARE,
        f"np.clip({SHARE}, 0.01, 0.99)",
    ),
    in_error(
        "rounded",
        "Your values match the error rounded to a few decimals. Return it unrounded.",
        SHARE,
        f"round({SHARE}, {DECIMALS})",
    ),
    in_error(
        "signs",
        "Your values match calling a row wrong when label times prediction is negative, "
        "which works only for +1 and -1. Ask whether the labels differ.",
        WRONG,
        "np.asarray(predicted) * np.asarray(y) < 0",
    ),
    in_error(
        "distance",
        "Your values match weighting each row by the distance between label and prediction. "
        "Labels are names: a row is either right or wrong.",
        SHARE,
        "weights @ np.abs(np.asarray(predicted) - y) / weights.sum()",
    ),
    in_error(
        "half_distance",
        "Your values match half the distance between label and prediction, "
        "which is 0 or 1 only for +1 and -1. Ask whether the labels differ.",
        SHARE,
        "weights @ np.abs(np.asarray(predicted) - y) / 2 / weights.sum()",
    ),
    in_error(
        "close_labels",
        "Your results match comparing labels as numbers within a tolerance. "
        "Labels, which may be strings or large integers, are the same only if they are equal.",
        WRONG,
        "~np.isclose(predicted, y)",
    ),
    in_error(
        "last_row_missed",
        "Your values match leaving the last row out of the wrong rows' weight. "
        "Check where your loop or slice ends.",
        SHARE,
        "weights[:-1][wrong[:-1]].sum() / weights.sum()",
    ),
    in_error(
        "first_row_missed",
        "Your values match leaving the first row out of the wrong rows' weight. Check where your loop or "
        "slice starts.",
        SHARE,
        "weights[1:][wrong[1:]].sum() / weights.sum()",
    ),
    in_error(
        "overwritten",
        "Your values match the weight of the last wrong row alone. Is each weight added to the total, or "
        "does it replace it?",
        SHARE,
        "weights[wrong][-1:].sum() / weights.sum()",
    ),
    in_error(
        "over_correct",
        "Your values match the wrong rows' weight over the correct rows' weight. Divide by the total weight.",
        SHARE,
        "weights[wrong].sum() / weights[~wrong].sum()",
    ),
    in_alpha(
        "no_half",
        "Your values are twice what they should be: they match the formula without its 1/2.",
        "np.log((1 - error) / error)",
    ),
    in_alpha(
        "log2",
        "Your values match a logarithm in base 2. Alpha uses the natural logarithm.",
        "0.5 * np.log2((1 - error) / error)",
    ),
    in_alpha(
        "log10",
        "Your values match a logarithm in base 10. Alpha uses the natural logarithm.",
        "0.5 * np.log10((1 - error) / error)",
    ),
    in_alpha(
        "inverted",
        "Your values have the wrong sign, as if the ratio were upside down. "
        "A small error should earn a large positive alpha.",
        "0.5 * np.log(error / (1 - error))",
    ),
    in_alpha(
        "no_log",
        "Your values match half of (1 - error) / error, with no logarithm taken.",
        "0.5 * (1 - error) / error",
    ),
    in_alpha(
        "divided_outside",
        "Your values match dividing by the error after taking the logarithm. "
        "The whole ratio belongs inside it.",
        "0.5 * np.log(1 - error) / error",
    ),
    in_alpha(
        "half_inside",
        "Your values match halving the ratio before the logarithm. The 1/2 multiplies the logarithm.",
        "np.log(0.5 * (1 - error) / error)",
    ),
    in_alpha(
        "one_over_error",
        "Your values match 1/2 ln(1 / error). The numerator is 1 - error.",
        "0.5 * np.log(1 / error)",
    ),
    in_alpha(
        "ratio_of_logs",
        "Your values match dividing one logarithm by another. Alpha takes the logarithm of the ratio.",
        "0.5 * np.log(1 - error) / np.log(error)",
    ),
    in_alpha(
        "error_clipped",
        "Your values match holding the error away from 0 and 1 by a wide margin. The formula holds from "
        "0.01 to 0.99.",
        f"0.5 * np.log(1 / np.clip(error, (low := {any_of(0.05, 0.1, 0.02)}), 1 - low * {any_of(1, 0)}) - 1)",
    ),
    in_alpha(
        "absolute",
        "Your values match the size of alpha without its sign. An error above 1/2 gives a negative alpha.",
        f"abs({ALPHA})",
    ),
    in_alpha(
        "never_negative",
        "Your values match the formula, except for 0 when the error is above 1/2. "
        "Alpha is negative there; stopping is a matter for fit.",
        f"np.maximum(0, {ALPHA})",
    ),
    in_alpha(
        "large_guard",
        "Your values match adding a guard such as 0.001 to the error. "
        "That is enough to move alpha; a guard may be at most 1e-5.",
        f"0.5 * np.log((1 - error + (guard := {any_of(1e-3, 1e-2, 1e-4)}) * {any_of(0, 1, -1)})"
        " / (error + guard))",
    ),
    in_alpha(
        "rounded",
        "Your values match alpha rounded to a few decimals. Return it unrounded.",
        f"round({ALPHA}, {any_of(2, 1, 3)})",
    ),
]
