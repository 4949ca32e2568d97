"""The file layer where the kernel has Landlock."""

import contextlib
import ctypes
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import landlockpy
from landlockpy import AccessFS
from landlockpy import _syscall as kernel

from grader.sandbox.process import Setup
from grader.sandbox.readable_files import mirror, native_folders, without_secrets

_libc = ctypes.CDLL(None, use_errno=True)
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = _READ | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR
_WRITE |= AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER
_NULL = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE


def abi() -> int:
    try:
        return landlockpy.abi_version()
    except landlockpy.LandlockError:  # a container's own filter refuses the call
        return 0


class Landlock:
    """Two stacked rulesets: a long one for the libraries, and a short one for each scratch folder.

    They are made with landlockpy's bare calls. Its `Ruleset` touches so many pages that each fork is slower.
    """

    def __init__(self, setup: Setup, libraries: list[Path], abi: int) -> None:
        self.name = f"landlock (ABI {abi})"
        handled = landlockpy.fs_for_abi(abi)
        self.kinds = kernel.RulesetAttr(handled, landlockpy.net_for_abi(abi), landlockpy.scope_for_abi(abi))
        self.write, self.null = int(_WRITE & handled), int(_NULL & handled)
        folders = libraries + native_folders()
        # Landlock accepts a rule for a file on Docker Desktop's mounts or WSL2's /mnt/c, and still denies it.
        copies = Path(setup.folder, "data")
        self.data = {name: str(copies / name) for name, _ in setup.supplies.files}
        for name, source in setup.supplies.files:
            mirror(Path(source), copies / name)
        data = [copies] if self.data else []
        readable = folders + data
        files = (*without_secrets(folders, map(Path, setup.secrets)), *data)
        self.shared = self.ruleset(
            str(setup.scratch_parent),
            [(str(folder), int(AccessFS.READ_DIR)) for folder in filter(Path.is_dir, readable)]
            + [(str(path), int(AccessFS.READ_FILE)) for path in files],
        )
        self.grants = [(str(path), int(_READ if path.is_dir() else AccessFS.READ_FILE)) for path in readable]
        if os.geteuid() == 0:
            _drop_capabilities()

    def ruleset(self, writable: str, grants: list[tuple[str, int]]) -> int:
        """Returns its file descriptor."""
        rules = kernel.create_ruleset(self.kinds)
        for path, access in ((writable, self.write), (os.devnull, self.null), *grants):
            place = os.open(path, os.O_PATH)
            kernel.add_path_beneath(rules, kernel.PathBeneathAttr(access, place))
            os.close(place)
        return rules

    @contextlib.contextmanager
    def prepared(self, scratch: str) -> Iterator[tuple[str, Callable[[], None]]]:
        own = self.ruleset(scratch, self.grants)

        def enter() -> None:
            kernel.set_no_new_privs()
            for rules in (own, self.shared):
                kernel.restrict_self(rules)
                os.close(rules)

        try:
            yield scratch, enter
        finally:
            os.close(own)


def _drop_capabilities() -> None:
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _libc.capget(header, sets)
    kept = _CAP_DAC_READ_SEARCH & sets[1]  # the interpreter may be another user's
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "root's capabilities could not be dropped")
