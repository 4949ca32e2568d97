from grader.authoring import Catalogue

wrong = Catalogue("m_estimate")

FORMULA = "(count + m * prior) / (total + m)"

no_smoothing = wrong.edit(FORMULA, "count / total")
"""Your values match the plain frequency, count / total. The m imagined observations are missing."""

m_missing_below = wrong.edit("total + m", "total")
"""Your values match adding the imagined observations to the count but not to the total."""

prior_not_scaled = wrong.edit("m * prior", "prior")
"""Your values match adding the prior to the count just once. There are m imagined observations."""

prior_left_out = wrong.edit("m * prior", "m")
"""Your values match adding all m imagined observations to the count. It gains only the prior's share."""

nothing_added_above = wrong.edit("count + m * prior", "count")
"""Your values match adding the imagined observations to the total but not to the count."""

prior_added_below = wrong.edit("total + m", "total + m * prior")
"""Your values match adding the same amount to count and total. The total grows by the whole of m."""

one_added_below = wrong.edit("total + m", "total + 1")
"""Your values match adding 1 to the total, whatever m is."""

add_one_rule = wrong.edit(FORMULA, "(count + 1) / (total + 2)")
"""Your values match Laplace's add-one rule for two outcomes, which uses neither m nor the prior."""

m_as_alpha = wrong.edit(FORMULA, "(count + m) / (total + m / prior)")
"""Your values match adding m observations of every outcome. Here m is the number added in all."""

fair_prior_assumed = wrong.edit("m * prior", "m / 2")
"""Your values match a prior of 1/2, whatever prior is given."""

no_brackets_below = wrong.edit(FORMULA, "(count + m * prior) / total + m")
"""Your values match dividing by the total and then adding m. Check the brackets of the denominator."""

no_brackets_above = wrong.edit(FORMULA, "count + m * prior / (total + m)")
"""Your values match dividing only the imagined part, then adding the count. Check the brackets above."""

count_scaled_by_prior = wrong.edit("count + m * prior", "(count + m) * prior")
"""Your values match multiplying the count by the prior too. It applies only to the imagined part."""

m_made_whole = wrong.edit(FORMULA, "(count + int(m) * prior) / (total + int(m))")
"""Your values match cutting m down to a whole number. It may be a fraction."""

zero_m_replaced = wrong.edit(FORMULA, "(count + (m or 1) * prior) / (total + (m or 1))")
"""Your values match using m = 1 when m is 0. An m of 0 is allowed, and means no smoothing."""

zero_count_gives_zero = wrong.edit(FORMULA, f"np.where(count == 0, 0.0, {FORMULA})")
"""Your values match the m-estimate, except that a count of 0 gives 0. That is just what smoothing is for."""

zero_count_gives_prior = wrong.edit(FORMULA, f"np.where(count == 0, prior, {FORMULA})")
"""Your values match the m-estimate, except that a count of 0 gives the prior. The observations without this
outcome are evidence too."""

zero_total_gives_zero = wrong.edit(FORMULA, f"np.where(total == 0, 0.0, {FORMULA})")
"""Your values match the m-estimate, except that a total of 0 gives 0. The m imagined ones still count."""

zero_total_divides = wrong.edit("count + m * prior", "count / total * total + m * prior")
"""Your code fails when the total is 0, and only then, as working out count / total does. The formula divides
by total + m alone."""

zero_m_gives_prior = wrong.edit(FORMULA, f"{FORMULA} if m else prior")
"""Your values match the m-estimate, except that m = 0 gives the prior. Then only real observations count."""

one_added_above = wrong.edit("m * prior", "1")
"""Your values match adding 1 to the count, whatever m and the prior are."""
