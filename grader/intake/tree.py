"""Folders and archives as one kind of tree. Nodes can be pickled, and hold no open file."""

import contextlib
import io
import os
import stat
import struct
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.intake import limits
from grader.intake.limits import Refused
from grader.intake.names import LONGEST_NAME

if TYPE_CHECKING:
    from zipfile import ZipInfo

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LOCAL_HEADER = struct.Struct("<26xHH")


class File(Struct):
    name: str
    size: int
    source: Path | bytes  # the file itself or its bytes, or the zip that holds it
    member: "ZipInfo | None" = None

    def read(self) -> bytes:
        """Bounded by `size`, whatever a zip's data would expand to."""
        with self.open() as stream:
            return stream.read(self.size + 1)  # past the end, so that the checksum is always tested

    @contextlib.contextmanager
    def open(self) -> Iterator[io.BufferedIOBase]:
        try:
            with _open(self.source) as stream:
                if self.member:
                    yield from _unpacking(stream, self.member, self.name)
                else:
                    yield stream
        except OSError as error:
            raise Refused(f"{self.name} cannot be read: {error.strerror}.") from None


class Folder(Struct):
    name: str
    source: "Path | list[Node]"

    def children(self) -> "list[Node]":
        if isinstance(self.source, list):
            return sorted(self.source, key=lambda node: node.name)
        try:
            return sorted(map(on_disk, self.source.iterdir()), key=lambda node: node.name)
        except OSError as error:
            raise Refused(f"The folder {self.name} cannot be read: {error.strerror}.") from None


class SpecialFile(Struct):
    """A link, pipe or device. It is never opened."""

    name: str


class Unsafe(Struct):
    """An entry for which an archive is refused."""

    name: str
    reason: str


Node = File | Folder | SpecialFile | Unsafe


def printable(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if name.isprintable():
        return name
    return "".join(map(_printable_character, name))


def _printable_character(character: str) -> str:
    # Joiners belong to the spelling of Persian and Indic names.
    if character.isprintable() or character in "\u200c\u200d":
        return character
    return " " if character.isspace() else "\ufffd"


def on_disk(path: Path) -> Node:
    name, status = printable(path.name), path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Folder(name, path)
    return File(name, status.st_size, path) if stat.S_ISREG(status.st_mode) else SpecialFile(name)


def named_by_user(path: Path) -> File | Folder:
    """The one path whose links are followed: the user typed it."""
    node = on_disk(path.resolve()) if path.exists() else None
    if not isinstance(node, File | Folder):
        raise Refused(f"There is no file or folder at {printable(os.fspath(path))}. Check the path.")
    return node


def is_zip(node: Node) -> bool:
    return isinstance(node, File) and node.name.lower().endswith(".zip")


def open_zip(name: str, source: Path | bytes) -> Folder:
    import zipfile  # late, as a student's own folder seldom needs it

    # Counted in the raw bytes, because listing millions of entries would itself exhaust memory.
    if isinstance(source, bytes) and source.count(b"PK\x01\x02") > limits.ARCHIVE_ENTRIES:
        raise Refused(f"{name} has more than {limits.ARCHIVE_ENTRIES:,} entries. Zip only your own work.")
    try:
        with _open(source) as stream, zipfile.ZipFile(stream) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError, OverflowError, struct.error):
        raise Refused(f"{name} is damaged, or is not a zip. Make or download it again.") from None
    return assemble(name, (_zip_entry(member, source) for member in members))


def _zip_entry(member: "ZipInfo", source: Path | bytes) -> tuple[str, Node]:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode()
    if stat.S_ISLNK(member.external_attr >> 16):
        return path, Unsafe("", "is a link")
    return path, File("", member.file_size, source, member)


def assemble(name: str, entries: Iterable[tuple[str, Node]]) -> Folder:
    """An archive's entries as a tree. Each node gets its name from its path; a folder's path ends in "/"."""
    folders: dict[tuple[str, ...], list[Node]] = {(): []}
    for path, unnamed in entries:
        parents, node = _place(path, unnamed)
        for end in range(1, len(parents) + 1):
            if parents[:end] not in folders:
                folders[parents[:end]] = []
                folders[parents[: end - 1]].append(Folder(parents[end - 1], folders[parents[:end]]))
        if node:
            folders[parents].append(node)
    return Folder(name, folders[()])


def _place(path: str, node: Node) -> tuple[tuple[str, ...], Node | None]:
    """The folders that lead to an entry, and the entry unless it is itself a folder."""
    path = printable(path).replace("\\", "/")
    parts = tuple(part for part in path.split("/") if part not in ("", "."))
    absolute = bool(parts) and (path.startswith("/") or path[1:3] == ":/")
    if absolute or ".." in parts:
        inside = () if absolute else parts[: parts.index("..")]
        return inside[: limits.FOLDER_DEPTH], Unsafe(path[:LONGEST_NAME], "leads outside the archive")
    for at, part in enumerate(parts):
        if len(part) > LONGEST_NAME:
            return parts[:at][: limits.FOLDER_DEPTH], Unsafe(f"{part[:40]}...", "has too long a name")
    if len(parts) > limits.FOLDER_DEPTH:
        reason = f"is more than {limits.FOLDER_DEPTH} folders deep"
        return parts[: limits.FOLDER_DEPTH], Unsafe(parts[-1], reason)
    if not parts or path.endswith("/"):
        return parts, None
    node.name = parts[-1]
    return parts[:-1], node


def _open(source: Path | bytes) -> io.BufferedIOBase:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    return os.fdopen(os.open(source, os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0)), "rb")


def _unpacking(stream: io.BufferedIOBase, member: "ZipInfo", name: str) -> Iterator[io.BufferedIOBase]:
    """Read one entry by its offset: `ZipFile` would list the whole class's zip again for each student."""
    import zipfile

    if member.flag_bits & _ENCRYPTED:
        raise Refused(f"{name} is encrypted. Zip it again without a password.")
    # zipfile puts no bound on what the other methods expand to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(f"{name} is compressed by an unusual method. Zip it again with the standard, Deflate.")
    try:
        stream.seek(member.header_offset)
        stream.seek(sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))), os.SEEK_CUR)
        yield zipfile.ZipExtFile(stream, "r", member)
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError):
        raise Refused(f"{name} is damaged inside its zip. Make or download the zip again.") from None
