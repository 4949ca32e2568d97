"""Pieces of source for mistakes that students make in several forms."""


def any_of(*options: object) -> str:
    """An expression that gives the first option. Being a tie, the diagnosis tries the others too.

    Each evaluation multiplies the ways to try, so keep it out of loops.
    """
    return f"max([{', '.join(map(str, options))}], key=lambda _: 0)"


MAYBE = any_of(False, True)
DECIMALS = any_of(2, 3, 4)
# For an input that was not provided for: which exception comes of it depends on the style of the code.
CRASH = "raise " + any_of(
    "ValueError",
    "TypeError",
    "AttributeError",
    "IndexError",
    "KeyError",
    "UnboundLocalError",
    "ZeroDivisionError",
)
