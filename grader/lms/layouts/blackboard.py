"""Blackboard: "<title>_<username>_attempt_<time>_<file>", and a ".txt" receipt for each attempt."""

import contextlib
import re
from collections.abc import Sequence

from grader.course.times import known_time
from grader.intake.limits import Refused
from grader.intake.tree import File, Node, printable
from grader.lms.entry import Person
from grader.lms.layouts.piece import Piece, usernames

# The word "attempt" may be translated.
_NAME = re.compile(r"(.+?_.+?)_[^\W\d_]+_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_(.+)|\.txt)")


def read(nodes: Sequence[Node], roster: Sequence[Person]) -> list[Piece]:
    matches = [(node, match) for node in nodes if (match := _NAME.fullmatch(node.name))]
    users = usernames({match[1] for _, match in matches}, "_", roster)
    names = {match[1]: _name_on_receipt(node) for node, match in matches if not match[4]}
    return [
        Piece(
            origin=node,
            owner=users[match[1]],
            people=[Person(names.get(match[1]), {"username": users[match[1]]})],
            inner_name=match[4],
            is_work=bool(match[4]),
            attempt=f"{match[2]}-{match[3]}",
            submitted=known_time(f"{match[2]} {match[3].replace('-', ':')}"),
        )
        for node, match in matches
    ]


def _name_on_receipt(node: Node) -> str | None:
    if isinstance(node, File):
        with contextlib.suppress(Refused), node.open() as stream:
            if match := re.match(r"Name: (.+) \(", stream.readline(500).decode("utf-8-sig", "replace")):
                return printable(match[1])
    return None
