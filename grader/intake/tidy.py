"""One student's files as a submission: the modules under their own names, and their helpers beside them."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePosixPath

from grader.intake import limits
from grader.intake.choice import Chooser, Definitions
from grader.intake.inventory import Found, Inventory, is_reference
from grader.intake.limits import Refused, require_size
from grader.intake.names import LONGEST_NAME, OTHER_ARCHIVES, is_notebook, module_named, source_stem
from grader.intake.tree import File, Folder, Node, is_zip, named_by_user
from grader.submission import Submission

_DATA = {".csv", ".tsv", ".txt", ".json", ".data", ".dat", ".names", ".npy", ".npz", ".arff"}
_IMPORT = re.compile(rb"\b(?:import|from)[ \t]+([\w., \t]{1,200})")


def read_submission(
    path: Path, modules: Sequence[str], *, ignore: Collection[str] = (), defines: Definitions | None = None
) -> Submission:
    """Read a folder, zip, notebook or Python file. A lone file brings the neighbours that it imports.

    `ignore` names things at the top of a folder to skip without a note. With `defines`, a module that
    has an unrelated name is recognised by the functions and classes in it.
    """
    node = named_by_user(path)
    if isinstance(node, Folder):
        nodes = [child for child in node.children() if child.name not in ignore]
        return tidy(node.name, nodes, modules, defines)
    neighbours = _imported_neighbours(node, path.resolve().parent, ignore) if source_stem(node.name) else []
    return tidy(PurePosixPath(node.name).stem, [node, *neighbours], modules, defines)


def tidy(
    student: str, nodes: Sequence[Node], modules: Sequence[str], defines: Definitions | None
) -> Submission:
    inventory = Inventory(nodes)
    chooser = Chooser(inventory, modules, defines or {})
    chosen = chooser.choose()
    if not chosen:
        for found in inventory.files:
            if found.file.name.lower().endswith(OTHER_ARCHIVES):
                raise Refused(f"{found.path} is a kind of archive that cannot be opened. Hand in a zip.")
    files = {f"{module}.py": chooser.source(found) for module, found in chosen.items()}
    _add_helpers(files, inventory, list(chosen.values()), modules)
    return Submission(student=student, files=files, notes=inventory.notes)


def _imported_names(sources: Iterable[bytes]) -> set[str]:
    """Every word of every import. Found by pattern, because the source may not parse."""
    clauses = b" ".join(clause for source in sources for clause in _IMPORT.findall(source))
    return set(re.findall(r"\w+", clauses.decode()))


def _imported_neighbours(file: File, folder: Path, ignore: Collection[str]) -> list[Node]:
    unused = {n.name: n for n in Folder(folder.name, folder).children() if n.name not in (file.name, *ignore)}
    unused = {name: node for name, node in unused.items() if not is_reference(node, unused)}
    reached: list[Node] = [file]
    for node in reached:
        if isinstance(node, File) and node.size <= limits.NOTEBOOK_BYTES:
            for name in sorted(_imported_names([node.read()])):
                reached += [unused.pop(key) for key in (name, f"{name}.py") if key in unused]
    return reached[1:]


def _add_helpers(
    files: dict[str, bytes], inventory: Inventory, chosen: list[Found], modules: Sequence[str]
) -> None:
    homes = {found.path.parent for found in chosen}
    imported = _imported_names(files.values())
    origins: dict[str, PurePosixPath] = {}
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
            inventory.leave_out(found.path, "not beside an assignment's module")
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
