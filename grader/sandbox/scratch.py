"""Measuring and removing scratch folders, whatever was left in them."""

import os
import secrets
from pathlib import Path

MAX_ENTRIES = 2000


def is_overfull(folder: Path, max_bytes: int, max_entries: int) -> bool:
    pending, entries, size = [str(folder)], 0, 0
    while pending:
        try:
            for entry in os.scandir(pending.pop()):
                entries, size = entries + 1, size + entry.stat(follow_symlinks=False).st_size
                if entries > max_entries or size > max_bytes:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # closed to us, or too deep to name: it could hold anything
            return True
    return False


def remove(folder: Path) -> None:
    """Unlike `shutil.rmtree`, this copes with any depth, and with folders that have no permissions."""
    pending = [folder] if folder.exists() else []
    while pending:
        current = pending.pop()
        for entry in list(os.scandir(current)):
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                path.chmod(0o700)
                pending.append(path.rename(folder / secrets.token_hex(8)))
            else:
                path.unlink()
        if current != folder:
            current.rmdir()
    if folder.exists():
        folder.rmdir()
