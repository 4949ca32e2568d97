"""Writing into a folder that may hold other people's files: a ledger there says which are ours."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import MsgspecError, json

from grader.errors import UsageError
from grader.files import digest, write_whole

LEDGER = ".written-by-grader.json"
_WHATEVER_IT_HOLDS = "*"
# Version 0.1.0 kept a ledger only in kits. It signed its other files, or kept a hidden folder beside them.
_OLD_SIGNATURE = re.compile(
    rb"Written by `grader \w+`, which replaces it\."
    rb'|\A\{\s*(?:"format": ?1,\s*"student":|"schema": "classroom50/result/v1")'
)
_OLD_CLASS_STATE = ".ml-grader"
_OLD_CLASS_OUTPUTS = ("index.html", "grades.csv", "reports", "results", "staff", "upload")


class Outputs:
    """Names are POSIX paths within `root`. A file that someone has edited is no longer ours."""

    def __init__(self, root: Path, ledger: str = LEDGER) -> None:
        self.root, self.ledger = root, root / ledger
        try:
            self.marks = json.decode(self.ledger.read_bytes(), type=dict[str, list[str]])
        except (FileNotFoundError, NotADirectoryError, MsgspecError):
            is_old_class = (root / _OLD_CLASS_STATE).is_dir()
            self.marks = {name: [_WHATEVER_IT_HOLDS] for name in _OLD_CLASS_OUTPUTS if is_old_class}

    def wrote(self, name: str, content: bytes) -> bool:
        """Whether this is what we last wrote under that name."""
        return _mark(content) in self.marks.get(name, [])

    def is_ours(self, name: str) -> bool:
        path = self.root / name
        if _WHATEVER_IT_HOLDS in self.marks.get(name, []):
            return True
        if not path.is_file():
            return False
        content = path.read_bytes()
        return self.wrote(name, content) if name in self.marks else bool(_OLD_SIGNATURE.search(content))

    def require_room(self, names: Iterable[str]) -> None:
        taken = [name for name in names if (self.root / name).exists() or (self.root / name).is_symlink()]
        lost = [name for name in taken if not self.is_ours(name)]
        if lost:
            raise UsageError(
                f"{self.root} holds files that the grader did not write, or that were edited since, and they "
                f"would be lost: {', '.join(lost[:10])}. Move them, or name another folder with --out."
            )

    def claim(self, names: Iterable[str]) -> None:
        """Take these files or folders for good, whatever is put in them later."""
        claimed = {name: [_WHATEVER_IT_HOLDS] for name in names}
        self.require_room(claimed)
        self._save(self.marks | claimed)

    def changed(self, files: Mapping[str, bytes]) -> list[str]:
        paths = {name: self.root / name for name in files}
        return [
            name for name, path in paths.items() if not path.is_file() or path.read_bytes() != files[name]
        ]

    def write(self, files: Mapping[str, bytes], *, remove: Iterable[str] = ()) -> None:
        """Writes nothing unless there is room for all. Of `remove`, only what is ours goes."""
        changed = self.changed(files)
        self.require_room(changed)
        gone = [name for name in remove if name not in files and self.is_ours(name)]
        marks = {name: [_mark(content)] for name, content in files.items()}
        # Until all is written, either version of a file is ours.
        before = {n: [_mark((self.root / n).read_bytes())] for n in changed if (self.root / n).is_file()}
        self._save(self.marks | {name: mark + before.get(name, []) for name, mark in marks.items()})
        for name in changed:
            write_whole(self.root / name, files[name])
        for name in gone:
            (self.root / name).unlink()
        self._save({name: mark for name, mark in (self.marks | marks).items() if name not in gone})

    def _save(self, marks: dict[str, list[str]]) -> None:
        self.marks = marks
        write_whole(self.ledger, json.format(json.encode(marks, order="sorted")) + b"\n")


def _mark(content: bytes) -> str:
    return digest([content.replace(b"\r\n", b"\n")])  # Git may change line ends
