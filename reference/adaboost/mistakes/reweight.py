from grader.authoring import Catalogue

wrong = Catalogue("reweight")

FACTORS = "np.where(correct, np.exp(-alpha), np.exp(alpha))"
SCALED = f"np.asarray(weights) * {FACTORS}"
NORMALISED = "scaled / scaled.sum()"

signs_swapped = wrong.edit(FACTORS, "np.where(correct, np.exp(alpha), np.exp(-alpha))")
"""Your weights match raising the correct rows and lowering the wrong. With alpha > 0, wrong rows gain."""

one_side_only = wrong.edit("np.exp(-alpha)", "1.0")
"""Your weights match changing only one group of rows, or both by half of alpha. Wrong rows take e^alpha and
correct rows e^-alpha."""

alpha_doubled = wrong.edit(SCALED, f"{SCALED} ** 2")
"""Your weights match exponents of twice alpha. Wrong rows take e^alpha and correct rows e^-alpha."""

same_factor = wrong.edit(FACTORS, "np.exp(alpha)")
"""Your weights match multiplying every row by the same factor, which normalising undoes. Correct and wrong
rows need different ones."""

old_weights_dropped = wrong.edit(SCALED, FACTORS)
"""Your weights match the factors alone, normalised. Each factor multiplies the row's present weight."""

added = wrong.edit(SCALED, f"np.asarray(weights) + {FACTORS}")
"""Your weights match adding each factor to the old weight. It should multiply it."""

weight_in_exponent = wrong.edit(SCALED, "np.exp(np.asarray(weights) * np.where(correct, -alpha, alpha))")
"""Your weights match e raised to the weight times alpha. The weight stays outside the exponential."""

base_two = wrong.edit(FACTORS, "np.where(correct, 2.0 ** (-alpha), 2.0 ** alpha)")
"""Your weights match powers of 2 where powers of e are asked for."""

no_exponential = wrong.edit(FACTORS, "np.where(correct, 1 - alpha, 1 + alpha)")
"""Your weights match factors of 1 - alpha and 1 + alpha. Alpha belongs in the exponent of e."""

absolute_alpha = wrong.edit(FACTORS, "np.exp(np.where(correct, -abs(alpha), abs(alpha)))")
"""Your weights match using alpha without its sign. With a negative alpha the correct rows gain."""

halves = wrong.edit(FACTORS, "1 / np.where(correct, weights @ correct, weights @ ~correct)")
"""Your weights match giving half of the total to the wrong rows, whatever alpha is. That is right only for
the alpha of this very error; use the one given."""

old_total = wrong.edit("scaled.sum()", "np.sum(weights)")
"""Your weights match dividing by the total of the old weights. Divide by the total after multiplying."""

total_kept = wrong.edit(NORMALISED, "scaled / scaled.sum() * np.sum(weights)")
"""Your weights match keeping the total that came in. The result sums to 1, whatever that was."""
