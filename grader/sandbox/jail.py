"""The file layer for root without Landlock: another user id, in a root folder with only the libraries."""

import contextlib
import ctypes
import itertools
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.sandbox import readable_files
from grader.sandbox.zygote_messages import Setup

_prctl = ctypes.CDLL(None).prctl
_PR_SET_DUMPABLE = 4
_UIDS = range(50_000, 60_000)  # unused on usual systems, and within the ids that a user namespace maps


class Jail:
    name = "chroot and user id"

    def __init__(self, setup: Setup, libraries: list[Path]) -> None:
        # The root is one level down, so that the folder around it keeps this machine's other users out.
        self.root = setup.scratch_parent
        self.uids = itertools.cycle(_UIDS)  # so that processes which run side by side are strangers
        os.umask(0o022)
        for folder in libraries:
            for path in readable_files.without_secrets([folder], map(Path, setup.secrets)):
                inside = self.root / folder.relative_to("/") / path.relative_to(folder.resolve())
                _mirror(path, inside, is_library=True)
        self.data = {name: f"/.data/{name}" for name, _ in setup.supplies.files}
        for name, source in setup.supplies.files:
            _mirror(Path(source), self.root / ".data" / name, is_library=False)
        for entry in sys.path:  # no system library is in the jail, so load those that modules need now
            for extension in Path(entry).glob("*.so"):
                with contextlib.suppress(OSError):
                    ctypes.CDLL(str(extension))
        self.root.chmod(0o711)  # nobody can list the scratch folders, whose names cannot be guessed

    @contextlib.contextmanager
    def prepared(self, scratch: str) -> Iterator[tuple[str, Callable[[], None]]]:
        uid, home = next(self.uids), "/" + scratch.rpartition("/")[2]
        for folder, _, _ in os.walk(scratch):
            os.chown(folder, uid, uid)

        def enter() -> None:
            os.chroot(self.root)
            os.setgroups([])
            os.setresgid(uid, uid, uid)
            os.setresuid(uid, uid, uid)
            _prctl(_PR_SET_DUMPABLE, 1)  # or the grader could not see its open files without CAP_SYS_PTRACE
            os.devnull = f"{home}/.null"

        yield home, enter


def _mirror(source: Path, copy: Path, *, is_library: bool) -> None:
    is_needless = source.name in ("test", "tests") or source.name.endswith((".a", ".opt-1.pyc", ".opt-2.pyc"))
    if is_library and is_needless:
        return
    if source.is_dir():
        copy.mkdir(parents=True, exist_ok=True)
        for child in source.iterdir():
            _mirror(child, copy / child.name, is_library=is_library)
    elif source.is_file():
        if not copy.parent.exists():
            copy.parent.mkdir(parents=True)
        with contextlib.suppress(FileExistsError):
            _share(source.resolve() if source.is_symlink() else source, copy)


def _share(source: Path, copy: Path) -> None:
    """By a hard link, if the jail's user may read the file and not write it."""
    facts = source.stat()
    is_foreign = facts.st_uid not in _UIDS and facts.st_gid not in _UIDS
    if is_foreign and facts.st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
        with contextlib.suppress(OSError):  # on another file system, or there already
            os.link(source, copy)
            return
    with source.open("rb") as original, copy.open("xb") as file:
        shutil.copyfileobj(original, file)
    os.utime(copy, ns=(facts.st_atime_ns, facts.st_mtime_ns))  # keeps the bytecode valid
