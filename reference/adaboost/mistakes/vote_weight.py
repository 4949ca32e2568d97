from grader.authoring import Catalogue

wrong = Catalogue("vote_weight")

ALPHA = "0.5 * np.log((1 - error) / np.float64(error))"
RATIO = "(1 - error) / np.float64(error)"

no_log = wrong.edit(ALPHA, "0.5 * (1 - error) / error")
"""Your values match half of (1 - error) / error, with no logarithm taken."""

divided_outside = wrong.edit(ALPHA, "0.5 * np.log(1 - error) / error")
"""Your values match dividing by the error after the logarithm. The whole ratio belongs inside it."""

half_inside = wrong.edit(ALPHA, "np.log(0.5 * (1 - error) / error)")
"""Your values match halving the ratio before the logarithm. The 1/2 multiplies the logarithm."""

one_over_error = wrong.edit(RATIO, "1 / error")
"""Your values match 1/2 ln(1 / error). The numerator is 1 - error."""

ratio_of_logs = wrong.edit(ALPHA, "0.5 * np.log(1 - error) / np.log(error)")
"""Your values match dividing one logarithm by another. Alpha takes the logarithm of the ratio."""

error_clipped = wrong.edit(RATIO, "1 / np.clip(error, e := either(0.05, 0.1, 0.02), either(1 - e, 1)) - 1")
"""Your values match clipping the error by a wide margin. The formula holds from 0.01 to 0.99."""

large_guard = wrong.edit(
    RATIO, "(1 - error + (g := either(1e-3, 1e-2, 1e-4)) * either(0, 1, -1)) / (error + g)"
)
"""Your values match adding a guard such as 0.001 to the error. A guard may be at most 1e-5."""
