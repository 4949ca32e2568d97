"""All the pieces of one student or group as one entry, which holds the latest attempt."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from grader.intake.inventory import Inventory, listed
from grader.intake.limits import Refused
from grader.intake.names import module_named
from grader.intake.tree import Node, is_zip
from grader.lms.entry import Attention, Entry
from grader.lms.layouts.piece import Piece, contents
from grader.result import Note


def make_entry(
    student: str, pieces: list[Piece], modules: Sequence[str], *, are_copies: bool
) -> tuple[Entry, list[Attention]]:
    entry = Entry(student=student, people=pieces[0].people, modules=modules)
    doubts = list(dict.fromkeys(piece.doubt for piece in pieces if piece.doubt))
    try:
        *earlier, latest = _in_order(pieces)
        entry.copies = [contents(piece) for piece in latest] if are_copies else [_nodes(latest)]
    except Refused as refusal:
        entry.refusal = str(refusal)
    else:
        entry.submitted, entry.late = latest[0].submitted, latest[0].late
        if earlier:
            when = f"{entry.submitted:%Y-%m-%d %H:%M}"
            entry.notes.append(Note(f"Graded the latest of {len(earlier) + 1} attempts, made on {when}."))
            doubts += _only_in_earlier(earlier, latest, modules)
        if not all(piece.is_work for piece in pieces):
            entry.notes.append(Note("Left out: the text, link or receipt that came with the files."))
    return entry, [Attention(doubt, student) for doubt in doubts]


def _in_order(pieces: list[Piece]) -> list[list[Piece]]:
    attempts = defaultdict(list)
    for piece in pieces:
        if piece.is_work:
            attempts[piece.attempt].append(piece)
    if not attempts:
        raise Refused("Only text or a link was handed in, and no file. Ask for the files.")
    times = [attempt[0].submitted for attempt in attempts.values()]
    if len(times) > 1 and (None in times or len(set(times)) < len(times)):
        raise Refused(f"Cannot tell which attempt is the latest: {listed(list(attempts))}. Keep only one.")
    return sorted(attempts.values(), key=lambda a: a[0].submitted.timestamp() if a[0].submitted else 0)


def _nodes(pieces: Iterable[Piece]) -> list[Node]:
    return [node for piece in pieces for node in contents(piece)]


def _only_in_earlier(earlier: list[list[Piece]], latest: list[Piece], modules: Sequence[str]) -> list[str]:
    """Some students take a second attempt for a way to add a file to the first."""
    if any(map(is_zip, _nodes(latest))):
        return []
    lost = set().union(*(modules_in(_nodes(attempt), modules) for attempt in earlier))
    lost -= modules_in(_nodes(latest), modules)
    return [
        f"Only an earlier attempt has a file named for {module}. It was not graded."
        for module in sorted(lost)
    ]


def modules_in(nodes: Sequence[Node], modules: Sequence[str]) -> set[str]:
    """Going by file names alone, and without opening a zip."""
    with contextlib.suppress(Refused):
        return {match[0] for f in Inventory(nodes).files if (match := module_named(f.file.name, modules))}
    return set()
