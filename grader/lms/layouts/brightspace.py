"""Brightspace: "<id>-<id> - <name> - <time>" for each attempt, a folder or a file's prefix."""

import re
from collections.abc import Sequence

from grader.course.times import known_time
from grader.intake.tree import Node
from grader.lms.entry import Person
from grader.lms.layouts.piece import Piece

_NAME = re.compile(r"([0-9]+)-([0-9]+) - (.+?) - ((?:(?! - ).)*?\d{4}.*?)(?: - (.+))?")


def read(nodes: Sequence[Node], roster: Sequence[Person]) -> list[Piece]:
    matches = [(node, match) for node in nodes if (match := _NAME.fullmatch(node.name))]
    # One number is the assignment's and the other the student's, usually the first.
    first_is_shared = len({m[1] for _, m in matches}) == 1 < len({m[3] for _, m in matches})
    user = 2 if first_is_shared else 1
    return [
        Piece(
            origin=node,
            owner=f"{match[3]}_{match[user]}".replace(" ", "_"),
            people=[Person(match[3], {"brightspace": match[user]})],
            inner_name=match[5],
            attempt=match[4],
            submitted=known_time(re.sub(r"(\d{4},? \d\d?)[_.]?(\d\d)( ?[AaPp][Mm])?$", r"\1:\2\3", match[4])),
        )
        for node, match in matches
    ]
