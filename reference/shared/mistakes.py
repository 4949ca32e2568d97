"""A statement for an input that was not provided for. Which exception comes of it depends on the style."""

ERRORS = "ValueError, TypeError, AttributeError, IndexError, KeyError, UnboundLocalError, ZeroDivisionError"
CRASH = f"raise either({ERRORS})"
