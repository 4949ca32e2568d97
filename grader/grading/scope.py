"""How much of the work a caller wants."""

from dataclasses import dataclass

from grader.course.location import Course


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Only a full scope gives a grade."""

    hidden: bool = True  # the hidden checks, and reruns with failed tasks put right
    diagnosis: bool = True
    evidence: bool = True  # small failing cases, code to paste and pictures
    mending: bool = True  # the search for the faulty line

    def has_stand_ins(self, course: Course) -> bool:
        """Whether the solution can answer for a failed task."""
        return self.hidden and course.has_solutions


FULL = Scope()
