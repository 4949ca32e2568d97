"""Writing a kit to a folder, perhaps a repository that holds an earlier one, without losing anyone's work."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import MsgspecError, json

from grader.course.location import KIT_HARNESS
from grader.errors import UsageError
from grader.files import digest, write_whole

_MANIFEST = f"{KIT_HARNESS}/written.json"
MAX_FILES = 1000
MAX_BYTES = 50_000_000


class KitFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.present = self.read()
        try:
            written = json.decode(self.present.pop(_MANIFEST, b"{}"), type=dict[str, list[str]])
        except MsgspecError:
            written = {}
        self.ours = {n for n, content in self.present.items() if _mark(content) in written.get(n, [])}

    def read(self) -> dict[str, bytes]:
        paths: list[Path] = []
        for folder, folders, files in os.walk(self.root):
            if "pyvenv.cfg" in files:
                folders[:] = files = []
            folders[:] = [name for name in folders if name not in (".git", "__pycache__", ".hypothesis")]
            paths += filter(Path.is_file, (Path(folder, name) for name in files))
            if len(paths) > MAX_FILES:
                break
        if len(paths) > MAX_FILES or sum(path.stat().st_size for path in paths) > MAX_BYTES:
            raise UsageError(f"{self.root} holds too much to be searched for secrets. Name an empty folder.")
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}

    @property
    def others(self) -> dict[str, bytes]:
        """What no release wrote, or what has been edited since."""
        return {name: content for name, content in self.present.items() if name not in self.ours}

    def require_room(self, files: Mapping[str, bytes]) -> None:
        if lost := [name for name, content in self.others.items() if files.get(name, content) != content]:
            raise UsageError(
                f"Your own edits in {self.root} would be lost: {', '.join(lost[:10])}. "
                "Move those files, or name another folder with --out."
            )

    def write(self, files: Mapping[str, bytes]) -> None:
        marks = {name: [_mark(content)] for name, content in sorted(files.items())}
        # Until all is written, either version of a file is ours.
        both = {name: [_mark(self.present[name]), *marks.get(name, [])] for name in self.ours}
        write_whole(self.root / _MANIFEST, json.encode(marks | both))
        for name, content in files.items():
            write_whole(self.root / name, content)
        for name in self.ours - files.keys():
            (self.root / name).unlink()
        write_whole(self.root / _MANIFEST, json.format(json.encode(marks)))


def _mark(content: bytes) -> str:
    return digest([content.replace(b"\r\n", b"\n")])  # Git may change line ends
