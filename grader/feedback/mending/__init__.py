"""Finding the faulty line by mending it. docs/feedback.md gives the method."""

from grader.feedback.mending.mend import Mend, apply, mended_runner
from grader.feedback.mending.search import find_mend

__all__ = ["Mend", "apply", "find_mend", "mended_runner"]
