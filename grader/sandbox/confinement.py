"""The layers that confine a process on Linux. They are prepared once, and each forked process enters them."""

import contextlib
import ctypes
import os
import resource
import shutil
import signal
import sys
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS

from grader.sandbox import readable_files
from grader.sandbox.settings import Settings
from grader.sandbox.syscalls import build_filter

_libc = ctypes.CDLL(None, use_errno=True)
_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
_FIRST_UID = 50_000  # unused on usual systems, and within the ids that a user namespace maps
_OPEN_FILES = 64
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = _READ | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR
_WRITE |= AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER


class Landlock:
    """Two stacked rulesets: a long one for the libraries, and a short one for each scratch folder."""

    def __init__(self, settings: Settings, abi: int) -> None:
        self.name = f"landlock (ABI {abi})"
        self.files, self.net = landlockpy.fs_for_abi(abi), landlockpy.net_for_abi(abi)
        self.scope = landlockpy.scope_for_abi(abi)
        self.folders = readable_files.python_folders(settings.allowed) + readable_files.native_folders()
        self.shared = self.ruleset(Path(settings.folder))
        for folder in filter(Path.is_dir, self.folders):
            self.shared.allow_path(folder, AccessFS.READ_DIR)
        for path in readable_files.without_secrets(self.folders, map(Path, settings.secrets)):
            self.shared.allow_path(path, AccessFS.READ_FILE)
        self.grants = [(str(path), _READ if path.is_dir() else AccessFS.READ_FILE) for path in self.folders]

    def ruleset(self, writable: Path) -> landlockpy.Ruleset:
        rules = landlockpy.Ruleset(handled_fs=self.files, handled_net=self.net, scoped=self.scope)
        rules.allow_path(writable, _WRITE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        return rules

    def enter(self, scratch: Path) -> Path:
        with self.ruleset(scratch) as own, self.shared:
            for path, access in self.grants:
                own.allow_path(path, access)
            own.restrict()
            self.shared.restrict()
        if os.geteuid() == 0:
            kept = _CAP_DAC_READ_SEARCH & _permitted_capabilities()  # the interpreter may be another user's
            header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)(kept, kept)
            if _libc.capset(header, sets):
                raise OSError(ctypes.get_errno(), "root's capabilities could not be dropped")
        return scratch


class Jail:
    """For root without Landlock: another user id, in a root folder that holds only the libraries."""

    name = "chroot and user id"

    def __init__(self, settings: Settings) -> None:
        # The root is one level down, so that the folder around it keeps this machine's other users out.
        self.root = settings.scratch_parent
        self.uid = _FIRST_UID + os.getpid() % 10_000
        os.umask(0o022)
        for folder in readable_files.python_folders(settings.allowed):
            for path in readable_files.without_secrets([folder], map(Path, settings.secrets)):
                self.mirror(path, self.root / folder.relative_to("/") / path.relative_to(folder.resolve()))
        for entry in sys.path:  # no system library is in the jail, so load those that modules need now
            for extension in Path(entry).glob("*.so"):
                with contextlib.suppress(OSError):
                    ctypes.CDLL(str(extension))
        self.root.chmod(0o711)

    def mirror(self, source: Path, copy: Path) -> None:
        if source.name in ("test", "tests") or source.name.endswith((".a", ".opt-1.pyc", ".opt-2.pyc")):
            return
        if source.is_dir():
            copy.mkdir(parents=True, exist_ok=True)
            for child in source.iterdir():
                self.mirror(child, copy / child.name)
        elif source.is_file() and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            times = source.stat()
            os.utime(copy, ns=(times.st_atime_ns, times.st_mtime_ns))  # keeps the bytecode valid

    def enter(self, scratch: Path) -> Path:
        os.chown(scratch, self.uid, self.uid)
        os.chroot(self.root)
        os.setgroups([])
        os.setresgid(self.uid, self.uid, self.uid)
        os.setresuid(self.uid, self.uid, self.uid)
        inside = Path("/", scratch.name)
        os.devnull = str(inside / ".null")
        return inside


class Confinement:
    def __init__(self, settings: Settings) -> None:
        self.limits = settings.limits
        self.files: Landlock | Jail | None = None
        self.calls = build_filter() if settings.confine and seccompy.supported() else None
        if self.calls and (abi := min(_landlock_abi(), settings.max_landlock_abi)):
            self.files = Landlock(settings, abi)
        elif self.calls and os.geteuid() == 0:
            self.files = Jail(settings)
        self.memory_in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()

    @property
    def layers(self) -> list[str]:
        return [self.files.name, "seccomp"] if self.files else []

    def enter(self, scratch: Path) -> None:
        _limit(resource.RLIMIT_AS, self.memory_in_use + self.limits.memory_mb * 2**20)
        _limit(resource.RLIMIT_FSIZE, self.limits.scratch_mb * 2**20)
        _limit(resource.RLIMIT_CORE, 0)
        if self.files:
            scratch = self.files.enter(scratch)
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        os.chdir(scratch)
        os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # last, since a change of user clears it
        if self.calls:
            self.calls.load()


def _limit(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _landlock_abi() -> int:
    try:
        return landlockpy.abi_version()
    except landlockpy.LandlockError:  # a container's own filter refuses the call
        return 0


def _permitted_capabilities() -> int:
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _libc.capget(header, sets)
    return int(sets[1])
