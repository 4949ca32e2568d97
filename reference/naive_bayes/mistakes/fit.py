"""Mistakes in the estimates of NaiveBayes.fit."""

from functools import partial

from grader.authoring import Mistake

mistake = partial(Mistake, "fit")

CLASSES = "self.classes_ = classes"
PRIORS = "m_estimate(sizes, len(y), 1 / len(classes), self.m)"
N_CODES = "n_codes = self.n_values[j]"
COUNT = "np.add.at(counts, (class_of_row, column), 1)"
TABLE = "m_estimate(counts, sizes[:, None], 1 / n_codes, self.m)"
THEN = "\n        "  # starts another statement of the method


IN_FIT = [
    mistake(
        "priors_unsmoothed",
        "Your priors match each class's plain share of the rows. They should be m-estimates too.",
        {PRIORS: "sizes / len(y)"},
    ),
    mistake(
        "priors_uniform",
        "Your priors are 1 / number of classes whatever the data. That is only the starting belief of "
        "their m-estimates.",
        {PRIORS: "np.ones(len(classes)) / len(classes)"},
    ),
    mistake(
        "priors_are_counts",
        "Your priors match the number of rows in each class. They should be probabilities.",
        {PRIORS: "sizes"},
    ),
    mistake(
        "priors_for_two_classes",
        "Your priors match m-estimates that start from 1/2, which is right only for two classes.",
        {PRIORS: "m_estimate(sizes, len(y), 0.5, self.m)"},
    ),
    mistake(
        "priors_start_from_rows",
        "Your priors match m-estimates that start from 1 / number of rows, not 1 / number of classes.",
        {PRIORS: "m_estimate(sizes, len(y), 1 / len(y), self.m)"},
    ),
    mistake(
        "priors_use_alpha",
        "Your priors match adding m rows to every class. m is the number added to all classes together.",
        {PRIORS: "(sizes + self.m) / (len(y) + self.m * len(classes))"},
    ),
    mistake(
        "priors_add_one",
        "Your priors match adding 1 row to every class, whatever m is. m rows are shared among the classes.",
        {PRIORS: "(sizes + 1) / (len(y) + len(classes))"},
    ),
    mistake(
        "priors_ignore_m",
        "Your priors match m = 1 whatever the model's m is, though your likelihoods do use it.",
        {PRIORS: "m_estimate(sizes, len(y), 1 / len(classes), 1)"},
    ),
    mistake(
        "m_ignored",
        "Your estimates match m = 1, whatever m the model was given.",
        {"self.m = m": "self.m = 1.0"},
    ),
    mistake(
        "m_made_whole",
        "Your estimates match cutting m down to a whole number. It may be a fraction.",
        {"self.m = m": "self.m = int(m)"},
    ),
    mistake(
        "nothing_smoothed",
        "Your priors and likelihoods match plain frequencies. Both should be m-estimates.",
        {PRIORS: "sizes / len(y)", TABLE: "counts / sizes[:, None]"},
    ),
    mistake(
        "likelihoods_unsmoothed",
        "Your likelihoods match plain frequencies, so a code that a class never showed rules that class out. "
        "They should be m-estimates.",
        {TABLE: "counts / sizes[:, None]"},
    ),
    mistake(
        "only_zeros_smoothed",
        "Your likelihoods match m-estimates where the count is 0 and plain frequencies elsewhere. Every "
        "cell needs smoothing, or a row sums to more than 1.",
        {TABLE: f"np.where(counts == 0, {TABLE}, counts / sizes[:, None])"},
    ),
    mistake(
        "zero_count_scores_one",
        "Your likelihoods are 1 where the count is 0, which makes a code that was never seen the likeliest.",
        {TABLE: f"np.where(counts == 0, 1.0, {TABLE})"},
    ),
    mistake(
        "zero_counts_skipped",
        "Your likelihoods are 0 wherever a class never showed a code. Those cells get an m-estimate as well.",
        {TABLE: f"np.where(counts == 0, 0.0, {TABLE})"},
    ),
    mistake(
        "unseen_codes_skipped",
        "Your likelihoods are 0 for codes that occur nowhere in X. Every code in range(n_values[j]) gets "
        "an m-estimate.",
        {TABLE: f"np.where(counts.any(axis=0), {TABLE}, 0.0)"},
    ),
    mistake(
        "likelihoods_use_alpha",
        "Your likelihoods match adding m to every cell, as Laplace's alpha is. m is the amount added to a "
        "whole row of the table.",
        {TABLE: "(counts + self.m) / (sizes[:, None] + self.m * n_codes)"},
    ),
    mistake(
        "everything_uses_alpha",
        "Your priors and likelihoods match adding m to every count, as Laplace's alpha is. m is the amount "
        "shared among all the outcomes.",
        {
            PRIORS: "(sizes + self.m) / (len(y) + self.m * len(classes))",
            TABLE: "(counts + self.m) / (sizes[:, None] + self.m * n_codes)",
        },
    ),
    mistake(
        "likelihoods_add_one",
        "Your likelihoods match adding 1 to every cell, whatever m is. That is the m-estimate only if m "
        "equals the number of codes.",
        {TABLE: "(counts + 1) / (sizes[:, None] + n_codes)"},
    ),
    mistake(
        "likelihoods_ignore_m",
        "Your likelihoods match m = 1 whatever the model's m is, though your priors do use it.",
        {TABLE: "m_estimate(counts, sizes[:, None], 1 / n_codes, 1)"},
    ),
    mistake(
        "whole_m_added_to_each_cell",
        "Your likelihoods match adding all of m to each count, but only once to the total, so a row sums to "
        "more than 1.",
        {TABLE: "(counts + self.m) / (sizes[:, None] + self.m)"},
    ),
    mistake(
        "one_added_to_each_cell",
        "Your likelihoods match adding 1 to each count but m to the total. Each count gains its share of m.",
        {TABLE: "(counts + 1) / (sizes[:, None] + self.m)"},
    ),
    mistake(
        "share_not_scaled_by_m",
        "Your likelihoods match adding 1 / number of codes to each count, whatever m is. Each count gains "
        "its share of m.",
        {TABLE: "(counts + 1 / n_codes) / (sizes[:, None] + self.m)"},
    ),
    mistake(
        "total_not_smoothed",
        "Your likelihoods match smoothing each count but not the total, so a row sums to more than 1.",
        {TABLE: "(counts + self.m / n_codes) / sizes[:, None]"},
    ),
    mistake(
        "total_smoothed_for_every_code",
        "Your likelihoods match adding m to the total once for each code, while the counts gain only m in "
        "all. A row sums to less than 1.",
        {TABLE: "(counts + self.m / n_codes) / (sizes[:, None] + self.m * n_codes)"},
    ),
    mistake(
        "divided_by_all_rows",
        "Your likelihoods match counts out of all the rows. P(code | class) is a share of that class's rows.",
        {TABLE: "m_estimate(counts, len(y), 1 / n_codes, self.m)"},
    ),
    mistake(
        "divided_by_rows_with_code",
        "Your likelihoods match counts out of the rows that have the code, which leans towards "
        "P(class | code). You need P(code | class).",
        {TABLE: "m_estimate(counts, counts.sum(axis=0), 1 / n_codes, self.m)"},
    ),
    mistake(
        "likelihoods_start_from_classes",
        "Your likelihoods match m-estimates that start from 1 / number of classes. A row of a table is "
        "spread over the feature's codes.",
        {TABLE: "m_estimate(counts, sizes[:, None], 1 / len(classes), self.m)"},
    ),
    mistake(
        "likelihoods_start_from_class_prior",
        "Your likelihoods match m-estimates whose prior is the class's entry in `priors_`. The prior of an "
        "m-estimate is another thing: here, an equal share for each code.",
        {TABLE: "m_estimate(counts, sizes[:, None], self.priors_[:, None], self.m)"},
    ),
    mistake(
        "likelihoods_start_from_features",
        "Your likelihoods match m-estimates that start from 1 / number of features, not 1 / number of codes.",
        {TABLE: "m_estimate(counts, sizes[:, None], 1 / len(self.n_values), self.m)"},
    ),
    mistake(
        "two_codes_assumed",
        "Your likelihoods match m-estimates that start from 1/2, which is right only for a feature with two "
        "codes.",
        {TABLE: "m_estimate(counts, sizes[:, None], 0.5, self.m)"},
    ),
    mistake(
        "codes_of_first_feature",
        "Your likelihoods match sharing m among as many codes as the first feature has. Each feature has "
        "its own number.",
        {TABLE: "m_estimate(counts, sizes[:, None], 1 / self.n_values[0], self.m)"},
    ),
    mistake(
        "codes_counted_in_class",
        "Your likelihoods match sharing m among as many codes as the class has shown. The number of codes "
        "is in `n_values`, whether they occur or not.",
        {TABLE: "m_estimate(counts, sizes[:, None], 1 / (counts > 0).sum(axis=1, keepdims=True), self.m)"},
    ),
    mistake(
        "codes_counted_in_column",
        "Your likelihoods match sharing m among as many codes as occur in the column. The number of codes "
        "is in `n_values`, whether they occur or not.",
        {TABLE: "m_estimate(counts, sizes[:, None], 1 / len(set(column)), self.m)"},
    ),
    mistake(
        "table_ends_at_largest_code",
        "Your tables stop at the largest code that occurs in X. Their width should come from `n_values`.",
        {N_CODES: "n_codes = column.max() + 1"},
    ),
    mistake(
        "table_of_seen_codes",
        "Your tables have columns only for the codes that occur in X. Every code in range(n_values[j]) "
        "needs one.",
        {N_CODES: f"seen, column = np.unique(column, return_inverse=True){THEN}    n_codes = len(seen)"},
    ),
    mistake(
        "tables_of_one_width",
        "Your tables are all as wide as the feature with the most codes. Each feature has its own number.",
        {N_CODES: "n_codes = max(self.n_values)"},
    ),
    mistake(
        "repeats_counted_once",
        "Your likelihoods match counts that never pass 1. In NumPy, `+= 1` through an array of indices adds "
        "only once where an index repeats.",
        {COUNT: "counts[class_of_row, column] += 1"},
    ),
    mistake(
        "last_row_not_counted",
        "Your likelihoods match counts that leave out the last row of X.",
        {COUNT: "np.add.at(counts, (class_of_row[:-1], column[:-1]), 1)"},
    ),
    mistake(
        "first_row_not_counted",
        "Your likelihoods match counts that leave out the first row of X.",
        {COUNT: "np.add.at(counts, (class_of_row[1:], column[1:]), 1)"},
    ),
    mistake(
        "counts_run_on",
        "Your likelihoods match counts that carry over from one class to the next. Each class starts from "
        "zero.",
        {COUNT: f"{COUNT}; counts = counts.cumsum(axis=0)"},
    ),
    mistake(
        "counts_overflow",
        "Your likelihoods match counts that wrap round after 255. Is their type too small?",
        {COUNT: f"{COUNT}; counts %= 256"},
    ),
    mistake(
        "labels_taken_for_indices",
        "Your model is right only while the labels are 0, 1, 2 and so on: it matches comparing y with a "
        "class's position, not with its label.",
        {
            CLASSES: f"{CLASSES}{THEN}member = np.array([y == c for c in range(len(classes))])"
            f"{THEN}sizes = member.sum(axis=1)",
            COUNT: "counts += member.astype(int) @ (column[:, None] == np.arange(n_codes))",
        },
    ),
]
