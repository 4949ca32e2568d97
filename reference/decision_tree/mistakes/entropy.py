"""Mistakes in `entropy`."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import CRASH, DECIMALS, any_of

TOTALS = "totals = _weight_by_label(y, weights).values()"
SHARES = "shares = [total / sum(totals) for total in totals if total > 0]"
SUM = "sum(-share * math.log2(share) for share in shares)"

mistake = partial(Mistake, "entropy")

MISTAKES = [
    mistake(
        "natural_log",
        "Your values are in nats: they match ln where log2 is asked for.",
        {"math.log2(share)": "math.log(share)"},
    ),
    mistake(
        "log_ten",
        "Your values match logarithms to base 10. Bits need base 2.",
        {"math.log2(share)": "math.log10(share)"},
    ),
    mistake(
        "base_is_class_count",
        "Your values match a logarithm whose base is the number of classes, so they never pass 1. In bits,"
        " four equal classes have entropy 2.",
        {"math.log2(share)": "math.log(share, max(len(shares), 2))"},
    ),
    mistake(
        "no_minus_sign",
        "Your values are the right size but negative. The logarithm of a share is below 0, which is why the"
        " formula has a minus sign.",
        {"sum(-share *": "sum(share *"},
    ),
    mistake(
        "gini",
        "Your values match the Gini impurity, which is another measure. Entropy takes the logarithm of each"
        " share.",
        {SUM: "sum(share * (1 - share) for share in shares)"},
    ),
    mistake(
        "logs_not_weighted",
        "Your values match the plain sum of -log2(p). Each term is also multiplied by its share p.",
        {"sum(-share * math": "sum(-math"},
    ),
    mistake(
        "mean_of_terms",
        "Your values match the mean of the classes' terms, where their sum is asked for.",
        {SUM: f"{SUM} / max(len(shares), 1)"},
    ),
    mistake(
        "last_term_only",
        "Your values match the term of the largest label alone. Is each class's term added to the total, or"
        " does it replace it?",
        {
            TOTALS: "totals = [total for _, total in sorted(_weight_by_label(y, weights).items())]",
            "for share in shares)": "for share in shares[-1:])",
        },
    ),
    mistake(
        "first_term_only",
        "Your values match the term of the smallest label alone. Does the function return before its loop"
        " has finished?",
        {
            TOTALS: "totals = [total for _, total in sorted(_weight_by_label(y, weights).items())]",
            "for share in shares)": "for share in shares[:1])",
        },
    ),
    mistake(
        "term_for_each_row",
        "Your values match a sum with one term for each row. There is one term for each distinct label.",
        {
            TOTALS: "by_label = _weight_by_label(y, weights)",
            SHARES: "shares = [by_label[label] / sum(by_label.values()) for label in np.asarray(y).tolist()]",
        },
    ),
    mistake(
        "entropy_of_weights",
        "Your values match the entropy of the rows' weights, whatever the labels. Rows with one label pool"
        " their weight into one share.",
        {TOTALS: "totals = _weights_or_ones(y, weights).tolist()"},
    ),
    mistake(
        "ignores_weights",
        "Your values match the entropy with every row counted once. A label's share is its share of the"
        " weight.",
        {TOTALS: "totals = _weight_by_label(y, None).values()"},
    ),
    mistake(
        "divides_by_rows",
        "Your values match a label's weight divided by the number of rows. The shares must sum to 1,"
        " whatever the weights add up to.",
        {"total / sum(totals)": "total / len(y)"},
    ),
    mistake(
        "weights_taken_as_shares",
        "Your values match weights used as shares just as they come, which is right only when they sum to"
        " 1. They may have any total.",
        {"total / sum(totals)": "total / (len(y) if weights is None else 1)"},
    ),
    mistake(
        "counts_not_shares",
        "Your values match -c log2(c) for each label's count or weight c. The formula takes shares, which"
        " sum to 1.",
        {"total / sum(totals)": "total"},
    ),
    mistake(
        "labels_zero_and_one",
        "Your values match a sum over the labels 0 and 1 only. There may be any number of classes, with any"
        " names.",
        {
            SHARES: "by_label = _weight_by_label(y, weights)\n"
            "    shares = [by_label[label] / sum(totals) for label in (0, 1) if label in by_label]"
        },
    ),
    mistake(
        "one_against_the_rest",
        "Your values match the two-class formula, with the label 1 against all the others. Each class has"
        " its own term.",
        {TOTALS: "totals = _weight_by_label(np.asarray(y) == 1, weights).values()"},
    ),
    mistake(
        "bincount",
        "Your code fails on strings and negative labels, and only on those, as np.bincount does. Labels may"
        " be any integers or strings.",
        {TOTALS: "totals = np.bincount(y, weights).tolist()"},
    ),
    mistake(
        "bincount_with_gaps",
        "Your code fails on strings and negative labels, and gives NaN where a smaller label does not occur,"
        " as np.bincount does. Count only the labels that are there.",
        {
            TOTALS: "totals = np.bincount(y, weights) if len(y) else []",
            SHARES: "shares = np.divide(totals, np.sum(totals))",
            SUM: "-np.sum(shares * np.log2(shares))",
        },
    ),
    mistake(
        "at_most_one_bit",
        "Your values match the entropy cut off at 1. With three or more classes it can be higher.",
        {SUM: f"min(1.0, {SUM})"},
    ),
    mistake(
        "zero_log_zero",
        "Your values are NaN when there is only one class, as 0 log 0 gives. A share of 0 adds nothing.",
        {" if total > 0]": "] + [0.0] * (len(totals) == 1)", "math.log2(share)": "np.log2(share)"},
    ),
    mistake(
        "rounded",
        "Your values match the entropy rounded to a few decimals. Return it unrounded: gains are small"
        " differences of entropies.",
        {SUM: f"round({SUM}, {DECIMALS})"},
    ),
    mistake(
        "empty_crashes",
        "Your code fails when y is empty, and only then. An empty y has entropy 0.",
        {SHARES: f"if not totals: {CRASH}\n    {SHARES}"},
    ),
    mistake(
        "empty_is_not_zero",
        "Your value is wrong when y is empty, and only then. An empty y has entropy 0.",
        {SUM: f"{SUM} if shares else {any_of(1.0, None, 'math.inf')}"},
    ),
    mistake(
        "two_classes",
        "Your values match the terms of two of the classes only. There may be any number of classes.",
        {
            TOTALS: "by_label = _weight_by_label(y, weights)\n"
            f"    totals = [by_label[label] for label in {any_of('sorted(by_label)', 'by_label')}]",
            SHARES: f"totals = {any_of('totals', 'totals[:2]')}\n    {SHARES}",
            "for share in shares)": "for share in shares[:2])",
        },
    ),
    mistake(
        "one_share_and_its_complement",
        "Your values match the two-class formula, with one label against all the others. Each class has its "
        "own term.",
        {
            TOTALS: f"y = list(y)\n    one = {any_of('min(y)', 'max(y)', 'y[0]')} if y else None\n"
            "    totals = _weight_by_label([label == one for label in y], weights).values()"
        },
    ),
    mistake(
        "weights_overwritten",
        "Under weights, your values match keeping only the weight of each label's last row. A label's "
        "weights add up.",
        {
            TOTALS: "totals = (_weight_by_label(y, None) if weights is None"
            " else dict(zip(y, weights))).values()"
        },
    ),
    mistake(
        "large_guard",
        "Your values match adding a guard to each share inside the logarithm, large enough to move the "
        "result. Leave out shares of 0 instead.",
        {SUM: f"sum(-p * math.log2(p + guard) for guard in [{any_of(1e-2, 1e-3)}] for p in shares)"},
    ),
    mistake(
        "small_shares_dropped",
        "Your values match leaving out the classes with a small share. Only a share of 0 adds nothing.",
        {
            SHARES: f"least = {any_of(0.05, 0.02, 0.01, 0.001)} * sum(totals)\n    "
            + SHARES.replace("> 0", "> least")
        },
    ),
]
