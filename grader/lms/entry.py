"""A class's download, listed but not yet read: the items at its top, sorted into each student's attempts."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from grader.files import digest
from grader.intake.inventory import Inventory, listed
from grader.intake.limits import Refused
from grader.intake.names import Targets, module_named
from grader.intake.tidy import tidy
from grader.intake.tree import File, Folder, Node
from grader.report.summary import Attention
from grader.result import Note
from grader.submission import Submission

_NAME_BYTES = 150


class Person(Struct, gc=False):
    name: str | None = None
    # By kind: "id" (the institution's number), "username", "email", or a platform's name for its own number.
    ids: dict[str, str] = {}


class Entry(Struct, kw_only=True):
    """An attempt by one student or group."""

    student: str  # unique in the download, and safe as a file name
    owner: str  # as the download spells it
    people: list[Person]  # several for a group whose members the download names
    submitted: datetime | None = None  # without a zone where the download gives none
    serial: int = 0
    late: bool | None = None  # the platform's own flag, if it has one
    origins: list[str] = []  # the names of its items in the download
    notes: list[Note] = []
    doubts: list[str] = []  # for staff
    refusal: str | None = None
    copies: list[list[Node]] = []  # several where, say, a zip lies beside its unpacked folder
    earlier: list["Entry"] = []
    modules: Sequence[str] = ()
    defines: Targets | None = None

    @property
    def name(self) -> str | None:
        return ", ".join(person.name for person in self.people if person.name) or None

    def load(self) -> Submission:
        """Read and tidy the files, or raise `Refused` with the reason."""
        if self.refusal:
            raise Refused(self.refusal)
        first, *others = (tidy(self.student, nodes, self.modules, self.defines) for nodes in self.copies)
        if any(other.files != first.files for other in others):
            raise Refused("The download holds different copies of this work. Keep only the one to grade.")
        return replace(first, notes=self.notes + first.notes)


class Download(Struct):
    layout: str  # a platform's name, "git" or "plain"
    entries: list[Entry]
    attention: list[Attention]


def file_names(names: Iterable[str]) -> Iterator[str]:
    """Each name itself, unless it cannot name a file or differs from an earlier one only in case."""
    taken: set[str] = set()
    for name in names:
        safe = re.sub(r'[/\\:*?"<>|]|^\.', "_", name).encode()[:_NAME_BYTES].decode(errors="ignore")
        if safe != name or safe.casefold() in taken:
            stem, suffix = safe, name
            while safe == stem or safe.casefold() in taken:
                suffix = digest([suffix])[:6]
                safe = f"{stem}-{suffix}"
        taken.add(safe.casefold())
        yield safe


class DownloadItem(Struct, kw_only=True):
    """One file or folder at the top of a download, and whose it is."""

    origin: Node
    owner: str  # equal for all the items of one student or group, and for no others
    people: list[Person]
    inner_name: str | None = None  # the student's own name for a file that the platform renamed
    is_work: bool = True  # false for a text entry, a link or the platform's receipt
    attempt: str = ""  # equal for items that were handed in together
    submitted: datetime | None = None
    serial: int = 0  # a number that grows with each upload, where there is no time
    late: bool | None = None
    doubt: str | None = None  # for staff


def contents(item: DownloadItem) -> list[Node]:
    node = item.origin
    if isinstance(node, Folder):
        return node.children() if item.inner_name is None else [Folder(item.inner_name, node.source)]
    if isinstance(node, File) and item.inner_name:
        return [File(item.inner_name, node.size, node.source, node.member)]
    return [node]


def names_matching(nodes: Sequence[Node], pattern: re.Pattern[str]) -> list[tuple[Node, re.Match[str]]]:
    matches = [(node, pattern.fullmatch(node.name)) for node in nodes]
    return [(node, match) for node, match in matches if match]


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


def with_attempts(blank: Entry, items: list[DownloadItem], *, are_copies: bool) -> Entry:
    """The latest attempt, which holds the earlier ones."""
    attempts = defaultdict(list)
    for item in items:
        attempts[item.attempt].append(item)
    entries = [_attempt(blank, attempt, are_copies) for attempt in attempts.values()]
    times = [entry.submitted for entry in entries]
    if len(times) > 1 and (None in times or len(set(times)) < len(times)):
        refusal = f"Cannot tell which attempt is the latest: {listed(list(attempts))}. Keep only one."
        return replace(blank, people=items[0].people, refusal=refusal)
    *earlier, latest = sorted(entries, key=lambda e: e.submitted.timestamp() if e.submitted else 0)
    return replace(latest, earlier=earlier)


def _attempt(blank: Entry, items: list[DownloadItem], are_copies: bool) -> Entry:
    work = [item for item in items if item.is_work]
    entry = replace(
        blank,
        people=items[0].people,
        submitted=items[0].submitted,
        serial=max(item.serial for item in items),
        late=items[0].late,
        origins=[item.origin.name for item in work],
        doubts=list(dict.fromkeys(item.doubt for item in items if item.doubt)),
    )
    try:
        if not work:
            raise Refused("Only text or a link was handed in, and no file. Ask for the files.")
        nodes = [contents(item) for item in work]
    except Refused as refusal:
        return replace(entry, refusal=str(refusal))
    entry.copies = nodes if are_copies else [[node for part in nodes for node in part]]
    if len(work) < len(items):
        entry.notes = [Note("Left out: the text, link or receipt that came with the files.")]
    return entry


def modules_in(nodes: Sequence[Node], modules: Sequence[str]) -> set[str]:
    """Going by file names alone, and without opening a zip."""
    with contextlib.suppress(Refused):
        matches = [module_named(each.file.name, modules) for each in Inventory(nodes).files]
        return {match[0] for match in matches if match}
    return set()
