"""What a kit's folder holds before a release: an earlier kit, and other people's files."""

import os
from pathlib import Path

from grader.course.location import KIT_HARNESS
from grader.errors import UsageError
from grader.outputs import Outputs

MAX_FILES = 1000
MAX_BYTES = 50_000_000


class KitFolder(Outputs):
    def __init__(self, root: Path) -> None:
        super().__init__(root, f"{KIT_HARNESS}/written.json")

    def has_released(self, assignment: str) -> bool:
        return f"{KIT_HARNESS}/cases/{assignment}.bank" in self.marks

    def others(self) -> dict[str, bytes]:
        """What no release wrote, or what has been edited since. Students get it too, so it is searched."""
        found: dict[str, bytes] = {}
        size = 0
        for folder, folders, files in os.walk(self.root):
            if "pyvenv.cfg" in files:
                folders.clear()
                continue
            folders[:] = [name for name in folders if name not in (".git", "__pycache__", ".hypothesis")]
            for path in filter(Path.is_file, (Path(folder, name) for name in files)):
                name = path.relative_to(self.root).as_posix()
                if path == self.ledger or (name in self.marks and self.is_ours(name)):
                    continue
                size += path.stat().st_size
                if len(found) == MAX_FILES or size > MAX_BYTES:
                    raise UsageError(
                        f"{self.root} holds too much to be searched for secrets. Name an empty folder."
                    )
                found[name] = path.read_bytes()
        return found
