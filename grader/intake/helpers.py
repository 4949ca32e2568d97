"""Which other files a submission's modules may need, and under what names."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from grader.intake import limits
from grader.intake.inventory import Found, Inventory
from grader.intake.limits import Refused, require_size
from grader.intake.names import LONGEST_NAME, is_notebook, module_named, source_stem
from grader.intake.tree import is_zip

_DATA = {".csv", ".tsv", ".txt", ".json", ".data", ".dat", ".names", ".npy", ".npz", ".arff"}
_IMPORT = re.compile(rb"\b(?:import|from)[ \t]+([\w., \t]{1,200})")
_IMPORTED = re.compile(
    rb"(?m)^[ \t]{0,80}(?:from[ \t]+\.*(\w+)[ \t.]|(?:from[ \t]+\.+[ \t]+)?import[ \t]+([\w., \t]{1,200}))"
)


def imported_names(sources: Iterable[bytes]) -> set[str]:
    """Every word of every import. Found by pattern, because the source may not parse."""
    clauses = b" ".join(clause for source in sources for clause in _IMPORT.findall(source))
    return set(re.findall(r"\w+", clauses.decode()))


def add_helpers(
    files: dict[str, bytes], inventory: Inventory, chosen: list[Found], modules: Sequence[str]
) -> None:
    homes = {found.path.parent for found in chosen}
    imported = imported_names(files.values())
    origins: dict[str, PurePosixPath] = {}
    strays = []
    room = limits.KEPT_BYTES - sum(map(len, files.values()))
    # Code comes first, so that data cannot crowd it out.
    for found in sorted(inventory.files, key=lambda found: found.path.suffix != ".py"):
        home = next((folder for folder in found.path.parents if folder in homes), None)
        place = _importable(found.path.relative_to(home)) if home else None
        needed = place is not None and place.suffix == ".py" and place.stem in imported
        if found in chosen and not (needed and place and place.stem not in modules):
            continue
        if module_named(found.file.name, modules) and not needed:
            inventory.leave_out(found.path, "another file was taken for that assignment")
        elif place is None:
            strays.append(found)
        elif why := _reason_to_leave(found, place, modules):
            inventory.leave_out(found.path, why)
        elif found.file.size > min(room, limits.SOURCE_BYTES if place.suffix == ".py" else limits.DATA_BYTES):
            if needed:
                require_size(str(found.path), found.file.size, limits.SOURCE_BYTES)
                raise Refused(f"The code is over {limits.KEPT_BYTES // limits.MB} MB. Hand in only your own.")
            inventory.leave_out(found.path, "too large")
        elif (name := str(place)) not in files:
            files[name], origins[name] = inventory.read(found, limits.KEPT_BYTES), found.path
            room -= found.file.size
            if place.name != found.file.name:
                inventory.note(f"Took {found.path} as {name}.", name)
        elif needed and files[name] != inventory.read(found, limits.SOURCE_BYTES):
            raise Refused(f"{origins[name]} and {found.path} differ, and each could be {name}. Rename one.")
        else:
            inventory.leave_out(found.path, "another file has that name")
    fetched = _add_imported_from_afar(files, inventory, chosen, modules)
    for found in strays:
        if found not in fetched:
            inventory.leave_out(found.path, "not beside an assignment's module")


def _add_imported_from_afar(
    files: dict[str, bytes], inventory: Inventory, chosen: list[Found], modules: Sequence[str]
) -> set[Found]:
    """Helpers that the student reached by running from a folder higher up, or by adding to `sys.path`."""
    roots = sorted(
        {root for found in chosen for root in found.path.parents[1:]},
        key=lambda root: (-len(root.parts), root),
    )
    code = [f for f in inventory.files if f.path.suffix == ".py" and not module_named(f.file.name, modules)]
    namesakes = Counter(found.file.name for found in code)
    places = [(f, f.path.relative_to(root)) for root in roots for f in code if f.path.is_relative_to(root)]
    places += [(found, PurePosixPath(found.file.name)) for found in code if namesakes[found.file.name] == 1]
    by_first_name: dict[str, list[tuple[Found, PurePosixPath]]] = {}
    for found, place in places:
        by_first_name.setdefault(place.parts[0].removesuffix(".py"), []).append((found, place))
    for name in (*sys.stdlib_module_names, *(name.partition("/")[0].removesuffix(".py") for name in files)):
        by_first_name.pop(name, None)

    fetched = set()
    room = limits.KEPT_BYTES - sum(map(len, files.values()))
    unread = [content for name, content in files.items() if name.endswith(".py")]
    while by_first_name and unread:
        for first in sorted(_first_names(unread.pop()) & by_first_name.keys()):
            for found, place in by_first_name.pop(first):
                fits = found.file.size <= min(room, limits.SOURCE_BYTES)
                if fits and (name := str(place)) not in files and not _reason_to_leave(found, place, modules):
                    files[name] = inventory.read(found, limits.SOURCE_BYTES)
                    inventory.note(f"Took {found.path} as {name}, since your code imports `{first}`.", name)
                    room -= found.file.size
                    unread.append(files[name])
                    fetched.add(found)
    return fetched


def _first_names(source: bytes) -> set[str]:
    """Of each module that it imports: `a` for `from a.b import c`."""
    clauses = (clause for match in _IMPORTED.findall(source) for clause in b"".join(match).split(b","))
    return {name.decode() for clause in clauses for name in re.findall(rb"\w+", clause)[:1]}


def _importable(place: PurePosixPath) -> PurePosixPath:
    """Undo the renaming of an upload: nothing can import "utils-1.py"."""
    stem = source_stem(place.name)
    return (
        place.with_name(f"{stem}.py")
        if stem and stem.isidentifier() and not is_notebook(place.name)
        else place
    )


def _reason_to_leave(found: Found, place: PurePosixPath, modules: Sequence[str]) -> str | None:
    if is_zip(found.file):
        return "a zip, not opened because every module was found without it"
    if place.suffix != ".py" and place.suffix.lower() not in _DATA:
        return "neither a Python module nor data"
    if str(place).removesuffix(".py").removesuffix("/__init__") in modules:
        return "another file was taken for that assignment"
    if any("." in folder for folder in place.parts[:-1]) or len(str(place).encode()) > LONGEST_NAME:
        return "its path cannot be imported"
    return None
