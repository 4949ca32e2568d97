"""Mistakes in entropy and information_gain."""

from functools import partial

from grader.authoring import Mistake

TOTALS = "totals = _weight_by_label(y, weights).values()"
SHARES = "shares = [total / sum(totals) for total in totals if total > 0]"
SUM = "sum(-share * math.log2(share) for share in shares)"
WHOLE = "gain = entropy(y, weights)"
SIDES = "for side in (left, ~left):"
SHARE = "share = weights[side].sum() / weights.sum()"
SIDE_ENTROPY = "entropy(y[side], weights[side])"
GAIN = "return float(gain)"

entropy = partial(Mistake, "entropy")
gain = partial(Mistake, "information_gain")

MISTAKES = [
    entropy(
        "natural_log",
        "Your values are in nats: they match ln where log2 is asked for.",
        {"math.log2(share)": "math.log(share)"},
    ),
    entropy(
        "log_ten",
        "Your values match logarithms to base 10. Bits need base 2.",
        {"math.log2(share)": "math.log10(share)"},
    ),
    entropy(
        "base_is_class_count",
        "Your values match a logarithm whose base is the number of classes, so they never pass 1. In bits, four equal classes have entropy 2.",
        {"math.log2(share)": "math.log(share, max(len(shares), 2))"},
    ),
    entropy(
        "no_minus_sign",
        "Your values are the right size but negative. The logarithm of a share is below 0, which is why the formula has a minus sign.",
        {"sum(-share *": "sum(share *"},
    ),
    entropy(
        "gini",
        "Your values match the Gini impurity, which is another measure. Entropy takes the logarithm of each share.",
        {SUM: "sum(share * (1 - share) for share in shares)"},
    ),
    entropy(
        "logs_not_weighted",
        "Your values match the plain sum of -log2(p). Each term is also multiplied by its share p.",
        {"sum(-share * math": "sum(-math"},
    ),
    entropy(
        "mean_of_terms",
        "Your values match the mean of the classes' terms, where their sum is asked for.",
        {SUM: f"{SUM} / max(len(shares), 1)"},
    ),
    entropy(
        "last_term_only",
        "Your values match the term of the largest label alone. Is each class's term added to the total, or does it replace it?",
        {
            TOTALS: "totals = [total for _, total in sorted(_weight_by_label(y, weights).items())]",
            "for share in shares)": "for share in shares[-1:])",
        },
    ),
    entropy(
        "first_term_only",
        "Your values match the term of the smallest label alone. Does the function return before its loop has finished?",
        {
            TOTALS: "totals = [total for _, total in sorted(_weight_by_label(y, weights).items())]",
            "for share in shares)": "for share in shares[:1])",
        },
    ),
    entropy(
        "term_for_each_row",
        "Your values match a sum with one term for each row. There is one term for each distinct label.",
        {
            TOTALS: "by_label = _weight_by_label(y, weights)",
            SHARES: "shares = [by_label[label] / sum(by_label.values()) for label in np.asarray(y).tolist()]",
        },
    ),
    entropy(
        "entropy_of_weights",
        "Your values match the entropy of the rows' weights, whatever the labels. Rows with one label pool their weight into one share.",
        {TOTALS: "totals = _weights_or_ones(y, weights).tolist()"},
    ),
    entropy(
        "ignores_weights",
        "Your values match the entropy with every row counted once. A label's share is its share of the weight.",
        {TOTALS: "totals = _weight_by_label(y, None).values()"},
    ),
    entropy(
        "divides_by_rows",
        "Your values match a label's weight divided by the number of rows. The shares must sum to 1, whatever the weights add up to.",
        {"total / sum(totals)": "total / len(y)"},
    ),
    entropy(
        "weights_taken_as_shares",
        "Your values match weights used as shares just as they come, which is right only when they sum to 1. They may have any total.",
        {"total / sum(totals)": "total / (len(y) if weights is None else 1)"},
    ),
    entropy(
        "counts_not_shares",
        "Your values match -c log2(c) for each label's count or weight c. The formula takes shares, which sum to 1.",
        {"total / sum(totals)": "total"},
    ),
    entropy(
        "labels_zero_and_one",
        "Your values match a sum over the labels 0 and 1 only. There may be any number of classes, with any names.",
        {
            SHARES: "by_label = _weight_by_label(y, weights)\n    shares = [by_label[label] / sum(totals) for label in (0, 1) if label in by_label]"
        },
    ),
    entropy(
        "one_against_the_rest",
        "Your values match the two-class formula, with the label 1 against all the others. Each class has its own term.",
        {
            TOTALS: "totals = _weight_by_label([label == 1 for label in np.asarray(y).tolist()], weights).values()"
        },
    ),
    entropy(
        "bincount",
        "Your code fails on strings and negative labels, and only on those, as np.bincount does. Labels may be any integers or strings.",
        {TOTALS: "totals = np.bincount(y, weights).tolist()"},
    ),
    entropy(
        "zero_log_zero",
        "Your values are NaN when an integer below the largest label does not occur, and strings and negative labels fail. That matches np.bincount with 0 log 0 left in the sum.",
        {
            TOTALS: "totals = np.bincount(y, weights)",
            " if total > 0]": "]",
            "math.log2(share)": "np.log2(share)",
        },
    ),
    entropy(
        "rounded",
        "Your values match the entropy rounded to two decimals. Return it unrounded: gains are small differences of entropies.",
        {SUM: f"round({SUM}, 2)"},
    ),
    entropy(
        "empty_divides_by_zero",
        "Your code divides by zero when y is empty, and only then. An empty y has entropy 0.",
        {SHARES: "scale = 1 / sum(totals)\n    shares = [total * scale for total in totals]"},
    ),
    gain(
        "sides_summed",
        "Your values match subtracting both sides' entropies in full. Each side counts only by its share of the weight.",
        {SHARE: "share = 1"},
    ),
    gain(
        "sides_averaged",
        "Your values match the plain average of the two sides' entropies. A heavier side counts for more.",
        {SHARE: "share = 0.5"},
    ),
    gain(
        "shares_swapped",
        "Your values match each side's entropy multiplied by the other side's share.",
        {SHARE: "share = weights[~side].sum() / weights.sum()"},
    ),
    gain(
        "shares_by_rows",
        "Your values match weighted entropies combined by each side's share of the rows. Use its share of the weight.",
        {SHARE: "share = side.mean()"},
    ),
    gain(
        "shares_not_divided",
        "Your values match each side's entropy multiplied by its whole weight or row count. The two shares must sum to 1.",
        {SHARE: "share = weights[side].sum()"},
    ),
    gain(
        "weight_over_rows",
        "Your values match a side's weight divided by the number of rows. The two shares must sum to 1, whatever the weights add up to.",
        {SHARE: "share = weights[side].sum() / len(y)"},
    ),
    gain(
        "total_taken_as_one",
        "Your values match a side's weight used as its share, which is right only when the weights sum to 1. They may have any total.",
        {
            "y, left, weights = np": "divisor = len(y) if weights is None else 1\n    y, left, weights = np",
            SHARE: "share = weights[side].sum() / divisor",
        },
    ),
    gain(
        "ignores_weights",
        "Your values match the gain with every row counted once. The weights count in all three entropies and in both shares.",
        {"dtype=bool), _weights_or_ones(y, weights)": "dtype=bool), np.ones(len(y))"},
    ),
    gain(
        "entropies_unweighted",
        "Your values match weighted shares with unweighted entropies. All three entropies need their rows' weights.",
        {WHOLE: "gain = entropy(y)", SIDE_ENTROPY: "entropy(y[side])"},
    ),
    gain(
        "sides_unweighted",
        "Your values match a weighted entropy for y but unweighted ones for the sides. Each side needs its own rows' weights.",
        {SIDE_ENTROPY: "entropy(y[side])"},
    ),
    gain(
        "whole_unweighted",
        "Your values match weighted sides subtracted from the unweighted entropy of y.",
        {WHOLE: "gain = entropy(y)"},
    ),
    gain(
        "remainder",
        "Your values match the entropy that is left after the split. The gain is how far that lies below the entropy of y.",
        {GAIN: "return float(entropy(y, weights) - gain)"},
    ),
    gain(
        "reversed",
        "Your values are the right size but negative. The gain is the entropy before the split, less the entropy after it.",
        {GAIN: "return -float(gain)"},
    ),
    gain(
        "sides_added",
        "Your values match the sides' entropies added to that of y. They are subtracted.",
        {"gain -= share": "gain += share"},
    ),
    gain(
        "missing_brackets",
        "Your values match subtracting the left side's term but adding the right side's. Check the brackets and signs.",
        {"gain -= share": "gain -= (1 if side is left else -1) * share"},
    ),
    gain(
        "left_only",
        "Your values match subtracting the left side's term alone. The rows where the mask is False are a side too.",
        {SIDES: "for side in (left,):"},
    ),
    gain(
        "left_twice",
        "Your values match the left side's entropy used for both sides.",
        {SIDE_ENTROPY: "entropy(y[left], weights[left])"},
    ),
    gain(
        "starts_from_one",
        "Your values match subtracting from 1 bit. The entropy of y is 1 only for two equal classes.",
        {WHOLE: "gain = 1.0"},
    ),
    gain(
        "gain_ratio",
        "Your values match the gain ratio, in which the gain is divided by the entropy of the mask. The plain gain is asked for.",
        {GAIN: "return float(gain / (entropy(left, weights) or 1))"},
    ),
]
