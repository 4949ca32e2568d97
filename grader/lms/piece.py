"""What a platform makes of each name in its download."""

import os
from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec import Struct

from grader.intake.tree import File, Folder, Node
from grader.lms.entry import Person


class Piece(Struct, kw_only=True):
    """One file or folder at the top of a download, and whose it is."""

    origin: Node
    owner: str  # equal for all the pieces of one student or group, and for no others
    people: list[Person]
    inner_name: str | None = None  # the student's own name for a file that the platform renamed
    is_work: bool = True  # false for a text entry, a link or the platform's receipt
    attempt: str = ""  # equal for pieces that were handed in together
    submitted: datetime | None = None
    serial: int = 0  # a number that grows with each upload, where there is no time
    late: bool | None = None
    doubt: str | None = None  # for staff


def contents(piece: Piece) -> list[Node]:
    node = piece.origin
    if isinstance(node, Folder):
        return node.children() if piece.inner_name is None else [Folder(piece.inner_name, node.source)]
    if isinstance(node, File) and piece.inner_name:
        return [File(piece.inner_name, node.size, node.source, node.member)]
    return [node]


def known_ids(roster: Sequence[Person], kind: str) -> set[str]:
    return {person.ids[kind].casefold() for person in roster if kind in person.ids}


def usernames(names: Collection[str], separator: str, roster: Sequence[Person]) -> dict[str, str]:
    """The username in each "<title><separator><username>", where either half may hold the separator."""
    known = known_ids(roster, "username")
    title_length = os.path.commonprefix(list(names)).rfind(separator) + 1  # noqa: RUF071 (not paths)
    found = {}
    for name in names:
        # The shared start may reach into the usernames, as in "lab_s_101" and "lab_s_102".
        starts = [0, *(at + 1 for at in range(title_length) if name[at] == separator)]
        endings = [name[start:] for start in starts]
        found[name] = next((ending for ending in endings if ending.casefold() in known), endings[-1]) or name
    return found
