"""Policy and exports: who is in the class, what lateness and adjustments change, and what the LMS takes."""

from grader.lms.book import Exported, Gradebook
from grader.lms.roster import Roster, read_roster
from grader.lms.row import Row

__all__ = ["Exported", "Gradebook", "Roster", "Row", "read_roster"]
