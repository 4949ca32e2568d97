"""Measuring and removing scratch folders, whatever was left in them."""

import contextlib
import os
import time
from collections.abc import Mapping
from pathlib import Path

from grader.sandbox.denials import NotAllowed

MAX_ENTRIES = 2000


def is_overfull(folder: Path, max_bytes: int, max_entries: int) -> bool:
    pending, entries, size = [str(folder)], 0, 0
    while pending:
        try:
            for entry in os.scandir(pending.pop()):
                facts = os.lstat(entry)  # on Windows, the entry's own facts lack the number of links
                if facts.st_nlink > 1 and entry.is_file():
                    continue  # the assignment's data: confined code can make no link
                entries, size = entries + 1, size + facts.st_size
                if entries > max_entries or size > max_bytes:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # closed to us, or too deep to name: it could hold anything
            return True
    return False


def place(files: Mapping[str, bytes]) -> None:
    """Write a submission into the current folder. Where the assignment's data has a name, the data stays."""
    for name, content in files.items():
        with contextlib.suppress(FileExistsError, NotADirectoryError, NotAllowed):
            if "/" in name:
                os.makedirs(name.rpartition("/")[0], exist_ok=True)  # noqa: PTH103
            with open(name, "xb") as file:  # noqa: PTH123
                file.write(content)


def remove(folder: Path) -> None:
    """Unlike `shutil.rmtree`, this copes with any depth, and with folders that have no permissions."""
    pending = [folder] if folder.exists() else []
    while pending:
        current = pending.pop()
        for entry in list(os.scandir(current)):
            if entry.is_dir(follow_symlinks=False):
                path = Path(entry.path)
                path.chmod(0o700)
                pending.append(path.rename(folder / f"{time.time_ns()}-{entry.inode()}"))
            else:
                os.unlink(entry)  # noqa: PTH108
        if current is not folder:
            current.rmdir()
    if folder.exists():
        folder.rmdir()
