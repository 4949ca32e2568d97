"""From what was handed in, as it came, to tidy submissions."""

from grader.intake.download import read_class
from grader.intake.entry import Attention, Download, Entry, Person
from grader.intake.limits import Refused
from grader.intake.tidy import read_submission

__all__ = ["Attention", "Download", "Entry", "Person", "Refused", "read_class", "read_submission"]
