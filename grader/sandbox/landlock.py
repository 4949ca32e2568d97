"""The file layer where the kernel has Landlock."""

import contextlib
import ctypes
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import landlockpy
from landlockpy import AccessFS

from grader.sandbox import readable_files
from grader.sandbox.zygote_messages import Setup

_libc = ctypes.CDLL(None, use_errno=True)
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = _READ | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR
_WRITE |= AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER


def abi() -> int:
    try:
        return landlockpy.abi_version()
    except landlockpy.LandlockError:  # a container's own filter refuses the call
        return 0


class Landlock:
    """Two stacked rulesets: a long one for the libraries, and a short one for each scratch folder."""

    def __init__(self, setup: Setup, libraries: list[Path], abi: int) -> None:
        self.name = f"landlock (ABI {abi})"
        self.files, self.net = landlockpy.fs_for_abi(abi), landlockpy.net_for_abi(abi)
        self.scope = landlockpy.scope_for_abi(abi)
        folders = libraries + readable_files.native_folders()
        data = [Path(path) for _, path in setup.supplies.files]
        self.shared = self.ruleset(str(setup.scratch_parent))
        for folder in filter(Path.is_dir, folders + data):
            self.shared.allow_path(folder, AccessFS.READ_DIR)
        for path in (*readable_files.without_secrets(folders, map(Path, setup.secrets)), *data):
            self.shared.allow_path(path, AccessFS.READ_FILE)
        self.grants = [(str(path), _READ if path.is_dir() else AccessFS.READ_FILE) for path in folders + data]
        if os.geteuid() == 0:
            _drop_capabilities()

    def ruleset(self, writable: str) -> landlockpy.Ruleset:
        rules = landlockpy.Ruleset(handled_fs=self.files, handled_net=self.net, scoped=self.scope)
        rules.allow_path(writable, _WRITE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        return rules

    @contextlib.contextmanager
    def prepared(self, scratch: str) -> Iterator[tuple[str, Callable[[], None]]]:
        with self.ruleset(scratch) as own:
            for path, access in self.grants:
                own.allow_path(path, access)

            def enter() -> None:
                for rules in (own, self.shared):
                    rules.restrict()
                    rules.close()

            yield scratch, enter


def _drop_capabilities() -> None:
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _libc.capget(header, sets)
    kept = _CAP_DAC_READ_SEARCH & sets[1]  # the interpreter may be another user's
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "root's capabilities could not be dropped")
