"""Which other files go with a submission's modules, and under what names."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from grader.intake import limits
from grader.intake.archives import is_archive
from grader.intake.inventory import FoundFile, Inventory
from grader.intake.limits import Refused
from grader.intake.names import LONGEST_NAME, file_of, is_notebook, module_named, packages_in, source_stem
from grader.intake.notebook import without_outputs
from grader.intake.sources import SourceReader, TooMuchCode
from grader.source.dependencies import reachable
from grader.source.scan import module_name
from grader.submission import is_document

_DATA = {".csv", ".tsv", ".txt", ".json", ".data", ".dat", ".names", ".npy", ".npz", ".arff"}
_FEW = 20  # importable names: up to so many, a search for each is quicker than an outline
# By the first name in an import, the module or the whole package, and where its files must lie.
_Places = dict[str, list[tuple[FoundFile, PurePosixPath]]]


class Gatherer:
    def __init__(
        self,
        inventory: Inventory,
        sources: SourceReader,
        chosen: Mapping[str, FoundFile],
        modules: Sequence[str],
        assignments: Sequence[str],
    ) -> None:
        self.inventory, self.sources, self.chosen, self.modules = inventory, sources, chosen, modules
        self.lone_modules = [module for module in modules if module in assignments]
        # The folders that the work was done in, each with the package that it stands for, if any.
        self.homes: dict[PurePosixPath, list[str]] = {}
        for module, found in chosen.items():
            depth = packages_in(found.path, module)
            self.homes.setdefault(found.path.parents[depth], module.split(".")[: module.count(".") - depth])
        self.files = {file_of(module): sources.python(found) for module, found in chosen.items()}
        self.origins: dict[str, FoundFile] = {}
        self.room = limits.KEPT_BYTES - sum(map(len, self.files.values()))
        self.room_for_documents = limits.ALL_DOCUMENTS_BYTES

    def gather(self) -> dict[str, bytes]:
        self._add_imported()
        for module, found in self.chosen.items():
            self._add_notebook(module, found)
        used = {*self.chosen.values(), *self.origins.values()}
        # Code comes first, so that data cannot crowd it out.
        for found in sorted(self.inventory.files, key=lambda found: found.path.suffix != ".py"):
            if found in used:
                continue
            why = self._add_unasked(found)
            if why:
                self.inventory.leave_out(found.path, why)
        self._copy_into_packages()
        return self.files

    def _copy_into_packages(self) -> None:
        """A helper that came flat beside a package's module may be imported from the top, or from there."""
        for name, found in self.origins.items():
            package = next((self.homes[folder] for folder in found.path.parents if folder in self.homes), [])
            place = PurePosixPath(*package, name)
            if package and name.endswith(".py") and _module_name(place) not in self.modules:
                self.files.setdefault(str(place), self.files[name])

    def _add_imported(self) -> None:
        places = self._importable_places()
        reachable(list(self.files), lambda file: self._take_imports(self.files[file], places))

    def _take_imports(self, source: bytes, places: _Places) -> Iterator[str]:
        """Move what it imports from `places` to the submission, and yield the names of the new files."""
        if len(places) < _FEW and not any(name.encode() in source for name in places):
            return  # far quicker than an outline
        imports = self.sources.outline_of(source).imports
        for name in sorted(imports & places.keys()):
            if self._means_standard_module(name, imports, places):
                continue
            for found, place in places.pop(name):
                content, file = self.sources.python(found), str(place)
                if file not in self.files:
                    if len(content) > self.room:
                        raise TooMuchCode
                    self._keep(found, file, content, f", since your code imports `{name}`")
                    yield file
                elif content != self.files[file] and self._beside_module(found) == place:
                    first = self.origins[file].path
                    raise Refused(f"{first} and {found.path} differ, and each could be {file}. Rename one.")

    def _means_standard_module(self, name: str, imports: set[str], places: _Places) -> bool:
        """From far away, `import random` does, but `import code.tools` does not."""
        if name not in sys.stdlib_module_names:
            return False
        for found, place in places[name]:
            module = _module_name(place)
            if self._beside_module(found) == place or (module != name and module in imports):
                return False
        return True

    def _importable_places(self) -> _Places:
        code = [f for f in self.inventory.files if source_stem(f.file.name) and not is_notebook(f.file.name)]
        places: _Places = {}
        for layer in self._search_path(code):
            nearer = set(places)
            for found, place in layer:
                first = _module_name(place).partition(".")[0]
                if first not in nearer and not self._reason_to_leave(found, place):
                    places.setdefault(first, []).append((found, place))
        return places

    def _search_path(self, code: list[FoundFile]) -> Iterator[list[tuple[FoundFile, PurePosixPath]]]:
        """Beside a module; then from a folder higher up; then anywhere, as by adding to `sys.path`."""
        beside = [(found, self._beside_module(found)) for found in code]
        yield [(found, place) for found, place in beside if place]
        code = [found for found in code if not module_named(found.file.name, self.lone_modules)]
        code = [found for found in code if not self._is_in_assignments_package(found)]
        roots = {root for home in self.homes for root in home.parents}
        namesakes = Counter(found.file.name for found in code)
        for root in sorted(roots, key=lambda root: (-len(root.parts), root)):
            yield [(found, found.path.relative_to(root)) for found in code if found.path.is_relative_to(root)]
        yield [(found, PurePosixPath(found.file.name)) for found in code if namesakes[found.file.name] == 1]

    def _is_in_assignments_package(self, found: FoundFile) -> bool:
        """Then it is in its place, and `from .tools import x` does not ask for a `tools.py` at the top."""
        place = self._beside_module(found)
        return bool(place and any(module.startswith(f"{place.parts[0]}.") for module in self.modules))

    def _beside_module(self, found: FoundFile) -> PurePosixPath | None:
        home = next((folder for folder in found.path.parents if folder in self.homes), None)
        if home is None:
            return None
        # Undo the renaming of an upload: nothing can import "utils-1.py".
        place, stem = found.path.relative_to(home), source_stem(found.file.name)
        is_module = stem and stem.isidentifier() and not is_notebook(place.name)
        return place.with_name(f"{stem}.py") if is_module else place

    def _add_notebook(self, module: str, found: FoundFile) -> None:
        """Its text cells may hold written answers."""
        notebook = self.sources.notebook(found)
        if notebook:
            content = self.inventory.read(found, limits.NOTEBOOK_BYTES)
            if len(content) > min(self.room_for_documents, limits.DOCUMENT_BYTES):
                content = without_outputs(content)
            if len(content) <= self.room_for_documents:
                self.files[file_of(module, ".ipynb")] = content
                self.room_for_documents -= len(content)
            for name, source in notebook.written_files.items():
                if not self._reason_to_leave(found, PurePosixPath(name)) and not name.startswith("/"):
                    self.files.setdefault(str(PurePosixPath(name)), source)

    def _add_unasked(self, found: FoundFile) -> str | None:
        """Keep a file that nothing imports, or say why not."""
        place = self._beside_module(found)
        if is_document(found.file.name) or (place is None and found.path.suffix.lower() == ".txt"):
            return self._add_document(found, place or found.path)
        if module_named(found.file.name, self.lone_modules):
            return "another file was taken for that assignment"
        if place is None:
            return "not beside an assignment's module"
        why = self._reason_to_leave(found, place)
        if why:
            return why
        if found.file.size > min(self.room, limits.DATA_BYTES):
            return "too large"
        if str(place) in self.files:
            return "another file has that name"
        self._keep(found, str(place), self.inventory.read(found, limits.DATA_BYTES), "")
        return None

    def _add_document(self, found: FoundFile, place: PurePosixPath) -> str | None:
        name = "/".join([*(folder.replace(".", "_") for folder in place.parts[:-1]), place.name])
        is_text = not is_document(name)  # code may read it, so it counts as data
        if is_text:
            room = min(self.room, limits.DATA_BYTES)
        else:
            room = min(self.room_for_documents, limits.DOCUMENT_BYTES)
        if name in self.files or len(name.encode()) > LONGEST_NAME:
            return "its name is taken, or too long"
        if found.file.size > room:
            text = f"{found.path} is too large to keep for marking. Hand in a smaller copy."
            self.inventory.note(text, needs_staff=not is_text)
            return None
        self.files[name] = self.inventory.read(found, room)
        if is_text:
            self.room -= found.file.size
        self.room_for_documents -= found.file.size
        if module_named(found.file.name, self.lone_modules):
            self.inventory.note(
                f"The code in {found.path} was not run: another file was taken for that assignment."
            )
        return None

    def _keep(self, found: FoundFile, name: str, content: bytes, reason: str) -> None:
        self.files[name], self.origins[name] = content, found
        self.room -= len(content)
        if str(self._beside_module(found)) != name or not name.endswith(found.file.name):
            self.inventory.note(f"Took {found.path} as {name}{reason}.", name)

    def _reason_to_leave(self, found: FoundFile, place: PurePosixPath) -> str | None:
        if is_archive(found.file):
            return "an archive, not opened because every module was found without it"
        if place.suffix != ".py" and place.suffix.lower() not in _DATA:
            return "neither a Python module, data nor a document"
        if _module_name(place) in self.modules:
            return "another file was taken for that assignment"
        if any("." in folder for folder in place.parts[:-1]) or len(str(place).encode()) > LONGEST_NAME:
            return "its path cannot be imported"
        return None


def _module_name(place: PurePosixPath) -> str:
    return module_name(str(place))
