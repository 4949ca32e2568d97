"""How much of the work a caller wants."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Only a full scope gives a grade."""

    hidden: bool = True  # the hidden checks, and reruns with failed tasks put right
    diagnosis: bool = True
    evidence: bool = True  # small failing cases, code to paste and pictures
    mending: bool = True  # the search for the faulty line


FULL = Scope()
