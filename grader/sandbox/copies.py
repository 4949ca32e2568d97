"""Putting files where a confined process can read them."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable
from pathlib import Path

# The user ids of jailed processes: unused on usual systems, and within the ids that a user namespace maps.
JAIL_UIDS = range(50_000, 60_000)


def mirror(source: Path, copy: Path, skip: Callable[[Path], bool] = lambda path: False) -> None:
    """A file or a folder, without its modes, so that anyone can read the copy and we can remove it."""
    if skip(source):
        return
    if source.is_dir():
        copy.mkdir(parents=True, exist_ok=True)
        for child in source.iterdir():
            mirror(child, copy / child.name, skip)
    elif source.is_file():
        if not copy.parent.exists():
            copy.parent.mkdir(parents=True)
        with contextlib.suppress(FileExistsError):
            _share(source.resolve() if source.is_symlink() else source, copy)


def _share(source: Path, copy: Path) -> None:
    """By a hard link, if a jailed process may read the file and not write it."""
    facts = source.stat()
    is_foreign = facts.st_uid not in JAIL_UIDS and facts.st_gid not in JAIL_UIDS
    if is_foreign and facts.st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
        with contextlib.suppress(OSError):  # on another file system, or there already
            os.link(source, copy)
            return
    with source.open("rb") as original, copy.open("xb") as file:
        shutil.copyfileobj(original, file)
    os.utime(copy, ns=(facts.st_atime_ns, facts.st_mtime_ns))  # keeps the bytecode valid
