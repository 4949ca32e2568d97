from grader.authoring import Catalogue

wrong = Catalogue("weighted_error")

WRONG = "np.asarray(predicted) != np.asarray(y)"
SHARE = "weights[wrong].sum() / weights.sum()"

unweighted = wrong.edit(SHARE, "wrong.mean()")
"""Your values match the plain fraction of rows that are wrong. A row counts by its weight."""

counts_rows = wrong.edit(SHARE, "wrong.sum()")
"""Your values match the number of wrong rows. The error is their share of the weight."""

total_assumed_one = wrong.edit(SHARE, "weights[wrong].sum()")
"""Your values match the weight of the wrong rows, not divided by the total. The weights need not sum to 1."""

over_rows = wrong.edit("weights.sum()", "len(weights)")
"""Your values match the wrong rows' weight divided by the number of rows. Divide by the total weight."""

count_over_weight = wrong.edit("weights[wrong]", "wrong")
"""Your values match the number of wrong rows over the total weight. Wrong rows count by weight too."""

folded = wrong.edit(SHARE, "min(weights[wrong].sum(), weights[~wrong].sum()) / weights.sum()")
"""Your values match the smaller of the error and 1 - error. An error above 1/2 is returned as it is."""

clipped = wrong.edit(SHARE, f"np.clip({SHARE}, 0.01, 0.99)")
"""Your values match the error held inside 0.01 to 0.99. An error of 0 or 1 must come out as just that."""

signs = wrong.edit(WRONG, "np.asarray(predicted) * np.asarray(y) < 0")
"""Your values match calling a row wrong when label times prediction is negative, which works only for +1 and
-1. Ask whether the labels differ."""

distance = wrong.edit(SHARE, "weights @ np.abs(np.asarray(predicted) - y) / weights.sum()")
"""Your values match weighting each row by the distance between label and prediction. Labels are names: a row
is either right or wrong."""

half_distance = wrong.edit(SHARE, "weights @ np.abs(np.asarray(predicted) - y) / 2 / weights.sum()")
"""Your values match half the distance between label and prediction, which is 0 or 1 only for +1 and -1. Ask
whether the labels differ."""

close_labels = wrong.edit(WRONG, "~np.isclose(predicted, y)")
"""Your results match comparing labels as numbers within a tolerance. Labels, which may be strings or large
integers, are the same only if they are equal."""

last_row_missed = wrong.edit("weights[wrong]", "weights[:-1][wrong[:-1]]")
"""Your values match leaving the last row out of the wrong rows' weight. Check where your loop ends."""

first_row_missed = wrong.edit("weights[wrong]", "weights[1:][wrong[1:]]")
"""Your values match leaving the first row out of the wrong rows' weight. Check where your loop starts."""

overwritten = wrong.edit("weights[wrong]", "weights[wrong][-1:]")
"""Your values match the weight of the last wrong row alone. Does each weight replace the running total?"""

over_correct = wrong.edit("weights.sum", "weights[~wrong].sum")
"""Your values match the wrong rows' weight over the correct rows' weight. Divide by the total weight."""
