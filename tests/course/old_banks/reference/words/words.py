def lengths(words):
    """The set of the words of each length."""
    return {n: {word for word in words if len(word) == n} for n in map(len, words)}
