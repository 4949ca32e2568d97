"""Listing one student's files within the limits, and keeping account of what is left out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from grader.intake import limits
from grader.intake.archives import is_archive, open_archive
from grader.intake.limits import Refused, require_size
from grader.intake.names import source_stem
from grader.intake.tree import File, Folder, Node, SpecialFile, Unsafe
from grader.result import Note

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_NAMES_SHOWN = 12


class FoundFile(Struct, eq=False):
    path: PurePosixPath
    file: File
    archives: int  # how many it lies inside
    content: bytes | None = None


def is_clutter(node: Node) -> bool:
    return not isinstance(node, Unsafe) and (node.name.startswith(".") or node.name in _CLUTTER)


def is_reference(node: Node, neighbours: Collection[str]) -> bool:
    """Whether this is a course's folder of solutions, which is never anyone's work."""
    return node.name == "reference" and "assignments.yaml" in neighbours


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


class Inventory:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.files: list[FoundFile] = []
        self._guesses: list[Note] = []
        self._left_out: dict[str, list[str]] = defaultdict(list)
        self._seen = self._bytes_read = 0
        self._add(nodes, PurePosixPath(), archives=0)

    @property
    def notes(self) -> list[Note]:
        left_out = [Note(f"Left out ({why}): {listed(paths)}.") for why, paths in self._left_out.items()]
        return self._guesses + left_out

    def note(self, text: str, file: str | None = None, *, needs_staff: bool = False) -> None:
        self._guesses.append(Note(text, file, needs_staff=needs_staff))

    def leave_out(self, path: PurePosixPath, why: str) -> None:
        self._left_out[why].append(str(path))

    def read(self, found: FoundFile, limit: int) -> bytes:
        require_size(str(found.path), found.file.size, limit)
        if found.content is None:
            self._count(found.file.size)
            found.content = found.file.read()
        return found.content

    @property
    def has_archives(self) -> bool:
        return any(is_archive(found.file) for found in self.files)

    def open_archives(self) -> None:
        """Replace each by what it holds."""
        archives = [found for found in self.files if is_archive(found.file)]
        self.files = [found for found in self.files if not is_archive(found.file)]
        for found in archives:
            if found.archives == limits.ARCHIVE_DEPTH:
                raise Refused(f"{found.path} lies inside {found.archives} other zips. Hand in a single zip.")
            folder = open_archive(str(found.path), self.read(found, limits.ARCHIVE_BYTES), self._count)
            self._add(folder.children(), found.path, found.archives + 1)

    def _count(self, size: int) -> None:
        self._bytes_read += size
        require_size("The unpacked submission", self._bytes_read, limits.UNPACKED_BYTES)

    def _add(self, nodes: Sequence[Node], parent: PurePosixPath, archives: int) -> None:
        names = {node.name for node in nodes}
        if parent.parts and names & _ENVIRONMENT_MARKS and not any(map(source_stem, names)):
            self.leave_out(parent, "a virtual environment")
            return
        self._seen += len(nodes)
        if self._seen > limits.FILES:
            raise Refused(f"There are more than {limits.FILES:,} files. Hand in only your own work.")
        if len(parent.parts) > limits.FOLDER_DEPTH:
            raise Refused(f"{parent} is more than {limits.FOLDER_DEPTH} folders deep. Move your work up.")
        for node in nodes:
            path = parent / node.name
            if isinstance(node, Unsafe):
                raise Refused(
                    f"The archive's entry {node.name} {node.reason}. Zip plain files from one folder."
                )
            if is_clutter(node):
                self.leave_out(path, "hidden, or made by a tool")
            elif is_reference(node, names):
                self.leave_out(path, "the course's own solutions")
            elif isinstance(node, SpecialFile):
                self.leave_out(path, "a link or special file, which is never followed")
            elif isinstance(node, Folder):
                self._add(node.children(), path, archives)
            else:
                self.files.append(FoundFile(path, node, archives))
