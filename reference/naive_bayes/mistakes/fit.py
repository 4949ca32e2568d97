from grader.authoring import Catalogue

wrong = Catalogue("fit")

CLASSES = "self.classes_ = classes"
PRIORS = "m_estimate(sizes, len(y), 1 / len(classes), self.m)"
COUNT = "np.add.at(counts, (class_of_row, column), 1)"
TABLE = "m_estimate(counts, sizes[:, None], 1 / n_codes, self.m)"
DISTINCT = "classes, class_of_row, sizes = np.unique(y, return_inverse=True, return_counts=True)"
PRIORS_BY_ALPHA = "(sizes + self.m) / (len(y) + self.m * len(classes))"
TABLE_BY_ALPHA = "(counts + self.m) / (sizes[:, None] + self.m * n_codes)"
# Whoever stores the model in another form also reads it in that form.
LOG_TABLES = {TABLE: f"np.log({TABLE})", "np.log(likelihoods)": "likelihoods"}


def ordered_by(order):
    moved = "classes, sizes, class_of_row = classes[order], sizes[order], np.argsort(order)[class_of_row]"
    return wrong.edit(CLASSES, f"order = {order}\n{moved}\n{CLASSES}")


priors_unsmoothed = wrong.edit(PRIORS, "sizes / len(y)")
"""Your priors match each class's plain share of the rows. They should be m-estimates too."""

priors_uniform = wrong.edit(PRIORS, "np.ones(len(classes)) / len(classes)")
"""Your priors are 1 / number of classes whatever the data. That is only where their m-estimates start."""

priors_are_counts = wrong.edit(PRIORS, "sizes")
"""Your priors match the number of rows in each class. They should be probabilities."""

priors_for_two_classes = wrong.edit("1 / len(classes)", "0.5")
"""Your priors match m-estimates that start from 1/2, which is right only for two classes."""

priors_start_from_rows = wrong.edit("1 / len(classes)", "1 / len(y)")
"""Your priors match m-estimates that start from 1 / number of rows, not 1 / number of classes."""

priors_use_alpha = wrong.edit(PRIORS, PRIORS_BY_ALPHA)
"""Your priors match adding m rows to every class. m is the number added to all classes together."""

priors_add_one = wrong.edit(PRIORS, "(sizes + 1) / (len(y) + len(classes))")
"""Your priors match adding 1 row to every class, whatever m is. m rows are shared among the classes."""

priors_ignore_m = wrong.edit(PRIORS, "m_estimate(sizes, len(y), 1 / len(classes), 1)")
"""Your priors match m = 1 whatever the model's m is, though your likelihoods do use it."""

m_made_whole = wrong.edit("self.m = m", "self.m = int(m)")
"""Your estimates match cutting m down to a whole number. It may be a fraction."""

nothing_smoothed = wrong.edit({PRIORS: "sizes / len(y)", TABLE: "counts / sizes[:, None]"})
"""Your priors and likelihoods match plain frequencies. Both should be m-estimates."""

likelihoods_unsmoothed = wrong.edit(TABLE, "counts / sizes[:, None]")
"""Your likelihoods match plain frequencies, so a code that a class never showed rules that class out. They
should be m-estimates."""

only_zeros_smoothed = wrong.edit(TABLE, f"np.where(counts == 0, {TABLE}, counts / sizes[:, None])")
"""Your likelihoods match m-estimates where the count is 0 and plain frequencies elsewhere. Every cell needs
smoothing, or a row sums to more than 1."""

zero_count_scores_one = wrong.edit(TABLE, f"np.where(counts == 0, 1.0, {TABLE})")
"""Your likelihoods are 1 where the count is 0, which makes a code that was never seen the likeliest."""

zero_counts_skipped = wrong.edit(TABLE, f"np.where(counts == 0, 0.0, {TABLE})")
"""Your likelihoods are 0 wherever a class never showed a code. Those cells get an m-estimate as well."""

unseen_codes_skipped = wrong.edit(TABLE, f"np.where(counts.any(axis=0), {TABLE}, 0.0)")
"""Your likelihoods are 0 for codes that are nowhere in X. All of range(n_values[j]) get an m-estimate."""

likelihoods_use_alpha = wrong.edit(TABLE, TABLE_BY_ALPHA)
"""Your likelihoods match adding m to every cell, like Laplace's alpha. m is what a whole row gains."""

everything_uses_alpha = wrong.edit({PRIORS: PRIORS_BY_ALPHA, TABLE: TABLE_BY_ALPHA})
"""Your priors and likelihoods match adding m to every count, as Laplace's alpha is. m is the amount shared
among all the outcomes."""

likelihoods_add_one = wrong.edit(TABLE, "(counts + 1) / (sizes[:, None] + n_codes)")
"""Your likelihoods match adding 1 to every cell, whatever m is. Each count gains its share of m."""

likelihoods_ignore_m = wrong.edit(TABLE, "m_estimate(counts, sizes[:, None], 1 / n_codes, 1)")
"""Your likelihoods match m = 1 whatever the model's m is, though your priors do use it."""

whole_m_added_to_each_cell = wrong.edit(TABLE, "(counts + self.m) / (sizes[:, None] + self.m)")
"""Your likelihoods match adding all of m to each count but once to the total, so a row sums to over 1."""

one_added_to_each_cell = wrong.edit(TABLE, "(counts + 1) / (sizes[:, None] + self.m)")
"""Your likelihoods match adding 1 to each count but m to the total. Each count gains its share of m."""

share_not_scaled_by_m = wrong.edit(TABLE, "(counts + 1 / n_codes) / (sizes[:, None] + self.m)")
"""Your likelihoods match adding 1 / number of codes to each count. Each count gains its share of m."""

total_not_smoothed = wrong.edit(TABLE, "(counts + self.m / n_codes) / sizes[:, None]")
"""Your likelihoods match smoothing each count but not the total, so a row sums to more than 1."""

total_smoothed_for_every_code = wrong.edit(
    TABLE, "(counts + self.m / n_codes) / (sizes[:, None] + self.m * n_codes)"
)
"""Your likelihoods match adding m to the total once for each code, while the counts gain only m in all. A row
sums to less than 1."""

divided_by_all_rows = wrong.edit("sizes[:, None]", "len(y)")
"""Your likelihoods match counts out of all the rows. P(code | class) is a share of that class's rows."""

divided_by_rows_with_code = wrong.edit("sizes[:, None]", "counts.sum(axis=0)")
"""Your likelihoods match counts out of the rows that have the code, which leans towards P(class | code). You
need P(code | class)."""

likelihoods_start_from_classes = wrong.edit("1 / n_codes", "1 / len(classes)")
"""Your likelihoods match m-estimates that start from 1 / number of classes. A row of a table is spread over
the feature's codes."""

likelihoods_start_from_class_prior = wrong.edit("1 / n_codes", "self.priors_[:, None]")
"""Your likelihoods match m-estimates whose prior is the class's entry in `priors_`. The prior of an
m-estimate is another thing: here, an equal share for each code."""

likelihoods_start_from_features = wrong.edit("1 / n_codes", "1 / len(self.n_values)")
"""Your likelihoods match m-estimates that start from 1 / number of features, not 1 / number of codes."""

two_codes_assumed = wrong.edit("1 / n_codes", "0.5")
"""Your likelihoods match m-estimates that start from 1/2, which is right only for two codes."""

codes_of_first_feature = wrong.edit("1 / n_codes", "1 / self.n_values[0]")
"""Your likelihoods match sharing m among as many codes as the first feature has. Each has its own number."""

codes_counted_in_class = wrong.edit("1 / n_codes", "1 / (counts > 0).sum(axis=1, keepdims=True)")
"""Your likelihoods match sharing m among as many codes as the class has shown. The number of codes is in
`n_values`, whether they occur or not."""

codes_counted_in_column = wrong.edit("1 / n_codes", "1 / len(set(column))")
"""Your likelihoods match sharing m among as many codes as occur in the column. The number of codes is in
`n_values`, whether they occur or not."""

table_ends_at_largest_code = wrong.edit("self.n_values[j]", "column.max() + 1")
"""Your tables stop at the largest code that occurs in X. Their width should come from `n_values`."""

table_of_seen_codes = wrong.edit(
    "self.n_values[j]", "(column := np.unique(column, return_inverse=True)[1]).max() + 1"
)
"""Your tables have columns only for the codes that occur in X. Every code in range(n_values[j]) needs one."""

tables_of_one_width = wrong.edit("self.n_values[j]", "max(self.n_values)")
"""Your tables are all as wide as the feature with the most codes. Each feature has its own number."""

repeats_counted_once = wrong.edit(COUNT, "counts[class_of_row, column] += 1")
"""Your likelihoods match counts that never pass 1. In NumPy, `+= 1` through an array of indices adds only
once where an index repeats."""

last_row_not_counted = wrong.edit("(class_of_row, column)", "(class_of_row[:-1], column[:-1])")
"""Your likelihoods match counts that leave out the last row of X."""

first_row_not_counted = wrong.edit("(class_of_row, column)", "(class_of_row[1:], column[1:])")
"""Your likelihoods match counts that leave out the first row of X."""

counts_run_on = wrong.edit(COUNT, f"{COUNT}\ncounts = counts.cumsum(axis=0)")
"""Your likelihoods match counts that carry over from one class to the next. Each class starts from zero."""

counts_overflow = wrong.edit(COUNT, f"{COUNT}\ncounts %= 256")
"""Your likelihoods match counts that wrap round after 255. Is their type too small?"""

labels_taken_for_indices = wrong.edit(
    {
        CLASSES: f"{CLASSES}\nmember = y == np.arange(len(classes))[:, None]\nsizes = member.sum(1)",
        COUNT: "counts += member.astype(int) @ (column[:, None] == np.arange(n_codes))",
    }
)
"""Your model is right only while the labels are 0, 1, 2 and so on: it matches comparing y with a class's
position, not with its label."""

classes_in_order_of_appearance = ordered_by("np.argsort(np.unique(y, return_index=True)[1])")
"""Your classes match the order in which the labels first appear. They should be sorted."""

classes_sorted_as_text = ordered_by("np.argsort(classes.astype(str))")
"""Your classes match sorting the labels as text, which puts 10 before 9."""

classes_in_any_order = ordered_by("list(either(*islice(permutations(range(len(classes))[::-1]), 25)))")
"""Your estimates are right, but your classes are not always sorted. A set, for one, has no order."""

tables_pile_up = wrong.edit("self.likelihoods_ = []", "vars(self).setdefault('likelihoods_', [])")
"""After a second `fit`, `likelihoods_` still starts with the tables of the first. Where is the list made?"""

second_fit_ignored = wrong.edit(CLASSES, f"if hasattr(self, 'classes_'): return self\n{CLASSES}")
"""After a second `fit`, your model is still the one that the first made."""

counts_carried_over = wrong.edit(
    {
        "self.m = m": "self.m, self.seen = m, []",
        DISTINCT: f"self.seen += zip(X, y)\nX, y = map(np.array, zip(*self.seen))\n{DISTINCT}",
    }
)
"""After a second `fit`, your model matches one learnt from both sets of rows. Where are the counts reset?"""

tables_transposed = wrong.edit({TABLE: f"{TABLE}.T", "self.likelihoods_[j]": "self.likelihoods_[j].T"})
"""Your tables hold the right likelihoods, but as codes by classes. Each class should have a row."""

log_likelihoods_stored = wrong.edit(LOG_TABLES)
"""Your tables hold the logs of the right likelihoods. Logs belong in a private attribute."""

logs_stored = wrong.edit(LOG_TABLES | {PRIORS: f"np.log({PRIORS})", "np.log(self.priors_)": "self.priors_"})
"""Your priors and tables hold the logs of the right values. Logs belong in private attributes."""

priors_in_a_dict = wrong.edit(
    {
        PRIORS: f"dict(zip(classes.tolist(), {PRIORS}))",
        "np.log(self.priors_)": "np.log(list(self.priors_.values()))",
    }
)
"""Your priors are right, but in a dict by label. `priors_` is a sequence in the order of `classes_`."""
