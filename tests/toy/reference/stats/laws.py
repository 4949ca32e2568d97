from grader.authoring import Between, expect, law

from . import probes, strategies


@law("total", strategies.positive, probe=probes.total_both_ways, count=4)
def order_does_not_matter(case, answer):
    """Reversing the values leaves the total as it is."""
    expect(answer, [Between(), Between()])
    expect(answer[1], answer[0], name="total of the reversed values")
