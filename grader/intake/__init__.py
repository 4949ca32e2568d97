"""From what was handed in, as it came, to tidy submissions."""

from grader.intake.limits import Refused
from grader.intake.tidy import read_submission

__all__ = ["Refused", "read_submission"]
