"""The files that student code may read: finding the libraries, and copying files to within its reach."""

import contextlib
import importlib.util
import os
import shutil
import site
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

import grader

# The user ids of jailed processes: unused on usual systems, and within the ids that a user namespace maps.
JAIL_UIDS = range(50_000, 60_000)


def python_folders(allowed: Iterable[str]) -> list[Path]:
    """Call once `sys.path` is down to the standard library."""
    folders = [Path(entry) for entry in sys.path]
    for name in allowed:
        spec = importlib.util.find_spec(name)
        assert spec
        for place in map(Path, spec.submodule_search_locations or [spec.origin or os.devnull]):
            folders += [place, place.with_name(f"{name}.libs")]
    # A wheel's own shared libraries are in a folder named for its distribution, such as pillow.libs.
    folders += [path.parent for path in _mapped() if path.parent.suffix == ".libs"]
    return [folder for folder in dict.fromkeys(folders) if folder.exists()]


def _mapped() -> set[Path]:
    lines = Path("/proc/self/maps").read_text().splitlines() if sys.platform == "linux" else []
    return set(map(Path, {line.split(maxsplit=5)[-1] for line in lines}))


def native_folders() -> list[Path]:
    """Where the shared libraries of the standard library's compiled modules are."""
    system = {path.parent for path in _mapped() if path.name.startswith(("libc.so", "libc-", "ld-musl"))}
    folders = [*system, Path(sys.base_prefix, "lib"), Path("/etc/ld.so.cache"), Path("/dev/urandom")]
    return [folder for folder in folders if folder.exists()]


def without_secrets(folders: Iterable[Path], secrets: Iterable[Path]) -> Iterator[Path]:
    """The same files less the secrets and the installed packages, in as few paths as may be."""
    folders = [folder.resolve() for folder in folders]
    installed = [Path(entry) for entry in site.getsitepackages()]
    for folder in folders:
        installed += [*folder.glob("*-packages"), *folder.glob("python*/*-packages")]
    closed = {path.resolve() for path in (*secrets, *installed, Path(grader.__file__).parent)}
    for folder in folders:
        yield from _split(folder, {path for path in closed if path.is_relative_to(folder)})


def _split(path: Path, closed: Collection[Path]) -> Iterator[Path]:
    if not closed:
        yield path
    elif path not in closed and path.is_dir():
        leading_there = {secret.relative_to(path).parts[0] for secret in closed}
        for child in path.iterdir():
            if child.name in leading_there:
                yield from _split(child, [secret for secret in closed if secret.is_relative_to(child)])
            elif not child.is_symlink():
                yield child


def _share(source: Path, copy: Path) -> None:
    """By a hard link, if a jailed process may read the file and not write it."""
    facts = source.stat()
    is_foreign = facts.st_uid not in JAIL_UIDS and facts.st_gid not in JAIL_UIDS
    if is_foreign and facts.st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
        with contextlib.suppress(OSError):  # on another file system, or there already
            os.link(source, copy)
            return
    with source.open("rb") as original, copy.open("xb") as file:
        shutil.copyfileobj(original, file)
    os.utime(copy, ns=(facts.st_atime_ns, facts.st_mtime_ns))  # keeps the bytecode valid


def mirror(
    source: Path,
    copy: Path,
    skip: Callable[[Path], bool] = lambda path: False,
    copy_file: Callable[[Path, Path], object] = _share,
) -> None:
    """A file or a folder, without its modes, so that anyone can read the copy and we can remove it."""
    if skip(source):
        return
    if source.is_dir():
        copy.mkdir(parents=True, exist_ok=True)
        for child in source.iterdir():
            mirror(child, copy / child.name, skip, copy_file)
    elif source.is_file():
        if not copy.parent.exists():
            copy.parent.mkdir(parents=True)
        with contextlib.suppress(FileExistsError):
            copy_file(source.resolve() if source.is_symlink() else source, copy)
