"""Canvas: a flat zip of "<name>[_LATE]_<user id>_<attachment id>_<file>"."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from grader.intake.tree import Folder, Node
from grader.lms.entry import Person
from grader.lms.layouts.piece import Piece, known_ids

_ANONYMOUS = re.compile(r"(LATE_|late_)?anon_([A-Za-z0-9]{5})_(?:([0-9]+)_(.+)|(?:text|link)\.html)")
_AFTER_NAME = re.compile(r"(_LATE|_late)?_([0-9]+)_(?:([0-9]+)_(.+)|(?:text|link)\.html)")


class _Reading(Struct):
    name: str | None  # None when marking is anonymous
    late: bool
    user: str
    attachment: str | None
    file: str | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.user), len(self.attachment or "")


def read(nodes: Sequence[Node], roster: Sequence[Person]) -> list[Piece]:
    known = known_ids(roster, "canvas")
    options = [(node, readings) for node in nodes if (readings := _readings(node.name))]
    shapes = Counter(readings[0].shape for _, readings in options if len(readings) == 1)
    pieces, attachments = [], set()
    for node, readings in options:
        likely = [r for r in readings if r.late] or [r for r in readings if r.user in known] or readings
        best = max(likely, key=lambda reading: shapes[reading.shape])
        attachments.add(best.attachment or node.name)
        piece = Piece(
            origin=node,
            owner=f"{'anon' if best.name is None else best.name}_{best.user}",
            people=[Person() if best.name is None else Person(best.name, {"canvas": best.user})],
            inner_name=best.file,
            is_work=best.file is not None,
            late=best.late,
        )
        if len(likely) > 1:
            piece.doubt = f"Took {best.user} as the Canvas id in {node.name}. Give the roster to be sure."
        pieces.append(piece)
    # Names such as "okafor_2026_03_lab.zip" only look like Canvas's: they repeat a number, or are folders.
    users = {piece.people[0].ids.get("canvas", piece.owner) for piece in pieces}
    distinct = 2 * len(attachments) > len(pieces) and 2 * len(users) > len({p.owner for p in pieces})
    return pieces if distinct and not all(isinstance(p.origin, Folder) for p in pieces) else []


def _readings(name: str) -> list[_Reading]:
    """Several, where a group's name ends with a number or a file's name begins with one."""
    if match := _ANONYMOUS.fullmatch(name):
        return [_Reading(None, bool(match[1]), match[2], match[3], match[4])]
    readings: list[_Reading] = []
    for at in (at for at, character in enumerate(name) if character == "_"):
        start = name[:at]
        match = _AFTER_NAME.fullmatch(name, at)
        if match and start == start.lower() and not re.search(r"[ .-]|_late$|_\d+_\d+_", start):
            readings.append(_Reading(start, bool(match[1]), match[2], match[3], match[4]))
    return readings
