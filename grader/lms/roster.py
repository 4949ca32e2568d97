"""Who is in the class, and the spellings under which they are found."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from grader.intake.names import letters
from grader.lms.entry import Person
from grader.lms.table import CsvTable

_ACCENT = re.compile("[\u0300-\u036f]")
_BETWEEN_WORDS = re.compile(r"[\s,_]+")


class Member(Person):
    line: int = 0  # in the roster's file
    sections: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    folder: str = ""  # what staff say that their work is called in a download
    # Of the one assignment that an export may be for:
    pseudonym: str = ""  # what a download calls them when marking is anonymous
    submitted: str = ""  # the time, as the export writes it
    due: datetime | None = None
    doubts: tuple[str, ...] = ()  # for staff to read before they upload a grade


@dataclass(frozen=True)
class Roster:
    kind: str  # a platform's name, or "plain"
    members: list[Member]
    table: CsvTable
    text: str  # of its file

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)


def comparable(id: str) -> str:
    """An id without what spreadsheets and typists change: case, leading zeros, a leading "#"."""
    id = id.casefold().lstrip("#'")
    return (id.lstrip("0") or id) if id.isdecimal() else id


def id_keys(person: Person) -> set[str]:
    """The ids under which a person may be named in a folder or by hand."""
    mailbox = person.ids.get("email", "").partition("@")[0]
    return {comparable(id) for id in (*person.ids.values(), mailbox) if id}


@lru_cache(maxsize=16384)
def name_keys(name: str | None) -> frozenset[str]:
    """Equal for "Ines Okafor", "Okafor, Inés" and Canvas's "okaforines"."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", name or ""))
    words = [letters(word) for word in _BETWEEN_WORDS.split(unicodedata.normalize("NFC", bare))]
    return frozenset("".join(words[at:] + words[:at]) for at in range(len(words))) - {""}
