"""The file layer for root without Landlock: another user id, in a root folder with only the libraries."""

import contextlib
import ctypes
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.sandbox.process import Setup
from grader.sandbox.readable_files import JAIL_UIDS, mirror, without_secrets

_prctl = ctypes.CDLL(None).prctl
_PR_SET_DUMPABLE = 4


class Jail:
    name = "chroot and user id"

    def __init__(self, setup: Setup, libraries: list[Path]) -> None:
        # The root is one level down, so that the folder around it keeps this machine's other users out.
        self.root = setup.scratch_parent
        self.uids = itertools.cycle(JAIL_UIDS)  # so that processes which run side by side are strangers
        os.umask(0o022)
        for folder in libraries:
            for path in without_secrets([folder], map(Path, setup.secrets)):
                inside = self.root / folder.relative_to("/") / path.relative_to(folder.resolve())
                mirror(path, inside, skip=_is_needless)
        self.data = {name: f"/.data/{name}" for name, _ in setup.supplies.files}
        for name, source in setup.supplies.files:
            mirror(Path(source), self.root / ".data" / name)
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


def _is_needless(path: Path) -> bool:
    return path.name in ("test", "tests") or path.name.endswith((".a", ".opt-1.pyc", ".opt-2.pyc"))
