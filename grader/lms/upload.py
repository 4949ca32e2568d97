"""What the files for all platforms share."""

from msgspec import Struct

from grader.lms.entry import Attention
from grader.lms.roster import Member


class Grade(Struct):
    student: str
    member: Member
    score: float

    def out_of(self, possible: float, most: float) -> float:
        return round(self.score * possible / most, 2) if most else self.score


def rescaling(where: str, most: float, possible: float) -> list[Attention]:
    text = f"{where} is out of {possible:g}, so the scores out of {most:g} were scaled to it."
    return [] if possible == most else [Attention(text)]
