"""Moodle: "<name>_<participant or group id>_assignsubmission_<plugin>", a folder or a file's prefix."""

import re
from collections.abc import Sequence

from grader.intake.tree import Node
from grader.lms.entry import Person
from grader.lms.layouts.piece import Piece

_NAME = re.compile(r"(.*?)(?:_([0-9]+))?_assignsubmission_([a-z]+)(?:_(.*))?")


def read(nodes: Sequence[Node], roster: Sequence[Person]) -> list[Piece]:
    pieces = []
    for node in nodes:
        if match := _NAME.fullmatch(node.name):
            name, number, plugin, file = match.groups()
            pieces.append(
                Piece(
                    origin=node,
                    owner=f"{name}_{number or 'group'}".replace(" ", "_"),
                    people=[Person(name.partition("_")[0], {"moodle": number} if number else {})],
                    inner_name=file or None,
                    is_work=plugin == "file",
                )
            )
    return pieces
