"""Mistakes in NaiveBayes.fit."""

from functools import partial

from grader.authoring import Mistake

mistake = partial(Mistake, "fit")

CLASSES = "self.classes_ = classes"
PRIORS = "m_estimate(sizes, len(y), 1 / len(classes), self.m)"
RESET = "self.likelihoods_: list[Array] = []"
N_CODES = "n_codes = self.n_values[j]"
COUNT = "np.add.at(counts, (class_of_row, column), 1)"
TABLE = "m_estimate(counts, sizes[:, None], 1 / n_codes, self.m)"
RETURN = "        return self\n"
THEN = "\n        "  # starts another statement of the method


def ordered_by(order: str) -> dict[str, str]:
    moved = "classes, sizes, class_of_row = classes[order], sizes[order], np.argsort(order)[class_of_row]"
    return {CLASSES: THEN.join([f"order = {order}", moved, CLASSES])}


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
    mistake(
        "classes_in_order_of_appearance",
        "Your classes match the order in which the labels first appear. They should be sorted.",
        ordered_by("np.argsort(np.unique(y, return_index=True)[1])"),
    ),
    mistake(
        "classes_sorted_as_text",
        "Your classes match sorting the labels as text, which puts 10 before 9.",
        ordered_by("np.argsort(classes.astype(str))"),
    ),
    mistake(
        "classes_in_any_order",
        "Your estimates are right, but your classes are not always sorted. A set, for one, has no order.",
        # Every pick is a tie, so the diagnosis tries every order.
        ordered_by("[*range(len(sizes))]; order = [order.pop(~np.argmax([0] * len(order))) for _ in sizes]"),
    ),
    mistake(
        "classes_are_indices",
        "Your `classes_` holds 0, 1, 2 and so on, whatever the labels are. It should hold the labels.",
        {CLASSES: "self.classes_ = np.arange(len(classes))"},
    ),
    mistake(
        "tables_pile_up",
        "After a second `fit`, `likelihoods_` still starts with the tables of the first. Where is the list "
        "made?",
        {RESET: "", "self.m = m": f"self.m = m{THEN}self.likelihoods_ = []"},
    ),
    mistake(
        "second_fit_ignored",
        "After a second `fit`, your model is still the one that the first made.",
        {CLASSES: f"if hasattr(self, 'classes_'): return self{THEN}{CLASSES}"},
    ),
    mistake(
        "counts_carried_over",
        "After a second `fit`, your model matches one learnt from both sets of rows together. Where are the "
        "counts reset?",
        {
            "self.m = m": f"self.m = m{THEN}self.rows, self.labels = [], []",
            "classes, class_of_row, sizes =": f"self.rows += list(X); self.labels += list(y){THEN}"
            f"X, y = np.array(self.rows), np.array(self.labels){THEN}classes, class_of_row, sizes =",
        },
    ),
    # Whoever stores the model in another form also reads it in that form, so these edit the reading too.
    mistake(
        "tables_transposed",
        "Your tables hold the right likelihoods, but as codes by classes. Each class should have a row.",
        {"append(table)": "append(table.T)", ".T[codes]": "[codes]"},
    ),
    mistake(
        "log_likelihoods_stored",
        "Your tables hold the logs of the right likelihoods. Logs belong in a private attribute.",
        {"append(table)": "append(np.log(table))", "np.log(likelihoods)": "likelihoods"},
    ),
    mistake(
        "logs_stored",
        "Your priors and tables hold the logs of the right values. Logs belong in private attributes.",
        {
            PRIORS: f"np.log({PRIORS})",
            "append(table)": "append(np.log(table))",
            "np.log(self.priors_)": "self.priors_",
            "np.log(likelihoods)": "likelihoods",
        },
    ),
    mistake(
        "priors_in_a_dict",
        "Your priors are right, but in a dict by label. `priors_` is a sequence in the order of `classes_`.",
        {
            PRIORS: f"dict(zip(classes.tolist(), {PRIORS}))",
            "np.log(self.priors_)": "np.log(list(self.priors_.values()))",
        },
    ),
    mistake(
        "nothing_returned",
        "Your model is right, but `fit` does not return it, so `NaiveBayes(...).fit(X, y).predict(X)` fails.",
        {RETURN: ""},
    ),
]
