"""The pieces of one student or group, sorted into attempts."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.intake.inventory import Inventory, listed
from grader.intake.limits import Refused
from grader.intake.names import module_named
from grader.intake.tree import Node
from grader.lms.entry import Entry
from grader.lms.piece import Piece, contents
from grader.result import Note


def with_attempts(blank: Entry, pieces: list[Piece], *, are_copies: bool) -> Entry:
    """The latest attempt, which holds the earlier ones."""
    attempts = defaultdict(list)
    for piece in pieces:
        attempts[piece.attempt].append(piece)
    entries = [_attempt(blank, attempt, are_copies) for attempt in attempts.values()]
    times = [entry.submitted for entry in entries]
    if len(times) > 1 and (None in times or len(set(times)) < len(times)):
        refusal = f"Cannot tell which attempt is the latest: {listed(list(attempts))}. Keep only one."
        return replace(blank, people=pieces[0].people, refusal=refusal)
    *earlier, latest = sorted(entries, key=lambda e: e.submitted.timestamp() if e.submitted else 0)
    return replace(latest, earlier=earlier)


def _attempt(blank: Entry, pieces: list[Piece], are_copies: bool) -> Entry:
    work = [piece for piece in pieces if piece.is_work]
    entry = replace(
        blank,
        people=pieces[0].people,
        submitted=pieces[0].submitted,
        serial=max(piece.serial for piece in pieces),
        late=pieces[0].late,
        origins=[piece.origin.name for piece in work],
        doubts=list(dict.fromkeys(piece.doubt for piece in pieces if piece.doubt)),
    )
    try:
        if not work:
            raise Refused("Only text or a link was handed in, and no file. Ask for the files.")
        nodes = [contents(piece) for piece in work]
    except Refused as refusal:
        return replace(entry, refusal=str(refusal))
    entry.copies = nodes if are_copies else [[node for part in nodes for node in part]]
    if len(work) < len(pieces):
        entry.notes = [Note("Left out: the text, link or receipt that came with the files.")]
    return entry


def modules_in(nodes: Sequence[Node], modules: Sequence[str]) -> set[str]:
    """Going by file names alone, and without opening a zip."""
    with contextlib.suppress(Refused):
        return {match[0] for f in Inventory(nodes).files if (match := module_named(f.file.name, modules))}
    return set()
