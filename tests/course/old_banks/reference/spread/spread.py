def spread(xs):
    """The range of the values."""
    return max(xs) - min(xs)
