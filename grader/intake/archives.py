"""Opening a zip or a tar file."""

import io
import re
from collections.abc import Callable, Iterator
from typing import IO, cast

from grader.intake import limits
from grader.intake.limits import Refused
from grader.intake.names import TARS
from grader.intake.tree import File, Folder, Node, SpecialFile, assemble, is_zip, open_zip

_BLOCK = 512
_PAX_PATH = re.compile(rb"(?m)^\d{1,6} path=(.*)")

Count = Callable[[int], None]  # told of bytes before they are unpacked, so that it can refuse them


def is_archive(node: Node) -> bool:
    return is_zip(node) or (isinstance(node, File) and node.name.lower().endswith(TARS))


def open_archive(name: str, content: bytes, count: Count) -> Folder:
    if not name.lower().endswith(TARS) or content.startswith(b"PK\3\4"):
        return open_zip(name, content)
    import lzma
    import tarfile
    import zlib

    try:
        return assemble(name, _tar_entries(name, _decompressed(content), count))
    except (tarfile.TarError, lzma.LZMAError, zlib.error, OSError, EOFError, ValueError):
        raise Refused(f"{name} is damaged, or is not a tar file. Make or download it again.") from None


def _decompressed(content: bytes) -> IO[bytes]:
    """By its first bytes, since browsers unpack a .tar.gz without renaming it."""
    import bz2
    import gzip
    import lzma

    stream = io.BytesIO(content)
    for start, reader in ((b"\x1f\x8b", gzip.open), (b"BZh", bz2.open), (b"\xfd7zXZ", lzma.open)):
        if content.startswith(start):
            return cast(IO[bytes], reader(stream))
    return stream


def _tar_entries(name: str, stream: IO[bytes], count: Count) -> Iterator[tuple[str, Node]]:
    """`TarFile` is not used: it puts no bound on the time or memory that extended headers take."""
    import tarfile

    long_path = b""
    for _ in range(2 * limits.ARCHIVE_ENTRIES):  # an entry may have a header of its own before it
        block = stream.read(_BLOCK)
        if block == bytes(_BLOCK):
            return
        entry = tarfile.TarInfo.frombuf(block, "utf-8", "replace")
        size = 0 if entry.isdir() or entry.issym() or entry.islnk() else max(entry.size, 0)
        count(_BLOCK + size)
        content = stream.read(size)
        if len(content) + len(stream.read(-size % _BLOCK)) < size:
            raise EOFError
        if entry.type == tarfile.GNUTYPE_LONGNAME:
            long_path = content.rstrip(b"\0")
        elif entry.type == tarfile.XHDTYPE:
            path = _PAX_PATH.search(content)
            long_path = path[1] if path else b""
        elif entry.type not in (tarfile.XGLTYPE, tarfile.GNUTYPE_LONGLINK):
            is_file = entry.type in (tarfile.REGTYPE, tarfile.AREGTYPE)
            whole = long_path[:8000].decode(errors="replace") or entry.name
            if entry.isdir():
                whole += "/"
            yield whole, File("", size, content) if is_file else SpecialFile("")
            long_path = b""
    raise Refused(f"{name} has more than {limits.ARCHIVE_ENTRIES:,} entries. Pack only your own work.")
