"""No platform: a folder, zip or git clone for each student, under the student's name."""

import contextlib
from collections.abc import Sequence

from grader.intake.limits import Refused
from grader.intake.names import OTHER_ARCHIVES, Likeness, module_named, source_stem
from grader.intake.tree import File, Folder, Node
from grader.lms.entry import Person
from grader.lms.piece import Piece, usernames


def read(nodes: Sequence[Node], roster: Sequence[Person], modules: Sequence[str]) -> tuple[str, list[Piece]]:
    owned = [(node, owner) for node in nodes if (owner := owner_of(node))]
    if not owned and not any(is_module(node, modules) for node in nodes):
        owned = [
            (node, stem) for node in nodes if isinstance(node, File) and (stem := source_stem(node.name))
        ]
    pieces = [Piece(origin=node, owner=owner, people=[Person()]) for node, owner in owned]
    clones = [piece for piece in pieces if _is_clone(piece.origin)]
    if 2 * len(clones) <= len(pieces):
        return "plain", pieces
    logins = usernames([piece.owner for piece in clones], "-", roster)
    for piece in clones:
        piece.people = [Person(None, {"username": logins[piece.owner]})]
    return "git", pieces


def owner_of(node: Node) -> str | None:
    if isinstance(node, Folder):
        return node.name
    endings = (".zip", *OTHER_ARCHIVES) if isinstance(node, File) else ()
    return next((node.name[: -len(end)] for end in endings if node.name.lower().endswith(end)), None)


def is_module(node: Node, modules: Sequence[str]) -> bool:
    match = module_named(node.name, modules)
    return match is not None and match[1] == Likeness.SAME


def _is_clone(node: Node) -> bool:
    with contextlib.suppress(Refused):
        return isinstance(node, Folder) and any(child.name == ".git" for child in node.children())
    return False
