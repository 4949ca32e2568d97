"""Policy and exports: who is in the class, what lateness and adjustments change, and what the LMS takes."""

from grader.gradebook.book import Exported, Gradebook
from grader.gradebook.roster import Roster, read_roster
from grader.gradebook.row import Row

__all__ = ["Exported", "Gradebook", "Roster", "Row", "read_roster"]
