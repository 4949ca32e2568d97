"""Finding the faulty line by mending it. docs/feedback.md gives the method."""

from grader.feedback.mending.search import find_mend

__all__ = ["find_mend"]
