"""Which file is each of the modules that hold tasks."""

from collections.abc import Collection, Sequence

from grader.intake.inventory import FoundFile, Inventory, listed
from grader.intake.limits import Refused
from grader.intake.names import (
    Likeness,
    Targets,
    file_of,
    is_notebook,
    module_named,
    packages_in,
    source_stem,
)
from grader.intake.sources import SourceReader

Ranked = dict[FoundFile, tuple[int, ...]]  # the lowest is the likeliest
_COPIES_COMPARED = 8  # to compare a file is to read it, and more copies than this are no accident


def top_names(targets: Collection[str]) -> set[str]:
    return {target.partition(".")[0] for target in targets}


class Chooser:
    def __init__(
        self, inventory: Inventory, sources: SourceReader, assignments: Sequence[str], defines: Targets
    ) -> None:
        """`defines` is by module."""
        self.inventory, self.sources = inventory, sources
        self.assignments, self.defines = assignments, defines
        self.modules = list(defines)

    def choose(self) -> dict[str, FoundFile]:
        # Archives stay shut once every module is found: one beside finished work is an old copy, or data.
        named = self._by_name()
        while self.inventory.has_archives and not self._has_finished_files(named):
            self.inventory.open_archives()
            named = self._by_name()
        taken = {found for ranked in named.values() for found in ranked}
        others = [f for f in self.inventory.files if f not in taken and source_stem(f.file.name)]
        chosen = {}
        for module in self.modules:
            ranked = named[module] or self._by_content(module, others)
            if ranked:
                chosen[module] = self._best(module, ranked, others)
                self._state(module, chosen[module], by_name=bool(named[module]))
        for module in self.modules:
            if module not in chosen:
                self._point_out_parts(module, [found for found in others if found not in chosen.values()])
        return chosen

    def _by_name(self) -> dict[str, Ranked]:
        named: dict[str, Ranked] = {module: {} for module in self.modules}
        of_assignments = [module for module in self.modules if module in self.assignments]
        for found in self.inventory.files:
            namesakes = self._namesakes(found)
            for module in namesakes:
                named[module][found] = (Likeness.SAME, -packages_in(found.path, module), *_remoteness(found))
            match = None if namesakes else module_named(found.file.name, of_assignments)
            if match:
                module, likeness = match
                named[module][found] = (likeness, 0, *_remoteness(found))
        return named

    def _namesakes(self, found: FoundFile) -> list[str]:
        """The modules of an assignment in several files that this may be.

        A likeness is not enough there, since `fast_layers.py` may be given beside `layers.py`. Nor is the
        name alone, since two packages may each have a `utils.py`.
        """
        modules = []
        for module in self.modules:
            match = None if module in self.assignments else module_named(found.file.name, [module])
            if match and match[1] is Likeness.SAME:
                is_in_place = packages_in(found.path, module) == module.count(".")
                if is_in_place or self._defined(found, top_names(self.defines[module])):
                    modules.append(module)
        return modules

    def _by_content(self, module: str, others: list[FoundFile]) -> Ranked:
        wanted = top_names(self.defines.get(module, ()))
        if wanted:
            others = [found for found in others if 2 * len(self._defined(found, wanted)) > len(wanted)]
        elif len(self.modules) > 1 or len(others) > 1:
            return {}
        return {found: _remoteness(found) for found in others}

    def _defined(self, found: FoundFile, names: set[str]) -> set[str]:
        return names & self.sources.outline(found).defined if self.sources.mentions(found, names) else set()

    def _unwritten(self, module: str, found: FoundFile) -> set[str]:
        """The tasks that it lacks or has stubs for. Where the tasks are not known, its stubs."""
        outline = self.sources.outline(found)
        targets = set(self.defines.get(module, ()))
        if not targets:
            return outline.stubs
        # A method may be inherited, and a function imported from a helper.
        elsewhere = {name.rpartition(".")[2] for name in outline.imports} | outline.written
        return {
            target
            for target in targets - outline.written
            if target in outline.stubs or target.partition(".")[0] not in elsewhere
        }

    def _has_finished_files(self, named: dict[str, Ranked]) -> bool:
        for module, ranked in named.items():
            if not ranked or self._unwritten(module, min(ranked, key=ranked.__getitem__)):
                return False
        return True

    def _best(self, module: str, ranked: Ranked, others: list[FoundFile]) -> FoundFile:
        best, *rest = sorted(
            ranked, key=lambda found: (ranked[found], not file_of(module).endswith(found.file.name))
        )
        rivals = [found for found in rest if ranked[found] == ranked[best]]
        if len(rivals) <= _COPIES_COMPARED:
            rivals = [found for found in rivals if self.sources.python(found) != self.sources.python(best)]
        if not (rest or others):
            return best
        if not rivals:
            rivals = [f for f in dict.fromkeys(rest + others) if self._is_further_along(module, f, best)]
        # A file in which no task is written is the template, and no rival to one that has work in it.
        targets = set(self.defines.get(module, ()))
        if rivals and targets:
            started = [found for found in (best, *rivals) if self._unwritten(module, found) != targets]
            if len(started) == 1:
                passed = listed([str(found.path) for found in (best, *rivals) if found not in started])
                self.inventory.note(f"Passed over {passed}, in which no task is written.", file_of(module))
                return started[0]
        if rivals:
            paths = listed([str(found.path) for found in (best, *rivals)])
            raise Refused(
                f"Different files could each be {file_of(module)}: {paths}. Keep only the one to grade."
            )
        return best

    def _is_further_along(self, module: str, found: FoundFile, best: FoundFile) -> bool:
        """Whether the better-named file may be the template or a draft, with the real work in this one."""
        unwritten = self._unwritten(module, best)
        if not unwritten or not self.sources.mentions(found, top_names(unwritten)):
            return False
        draft, rival = self.sources.outline(best), self.sources.outline(found)
        if found.path.stem in draft.imports:  # a helper of it
            return False
        names = top_names(self.defines.get(module, ())) or {name for name in draft.defined if "." not in name}
        is_whole = names & draft.defined <= rival.defined and 2 * len(names & rival.defined) > len(names)
        if not (is_whole and unwritten & rival.written):
            return False
        return len(self._unwritten(module, found)) < len(unwritten)

    def _state(self, module: str, found: FoundFile, *, by_name: bool) -> None:
        file, notebook = file_of(module), self.sources.notebook(found)
        if str(found.path) not in (file, file_of(module, ".ipynb")):
            why = "" if by_name else ": no file has that name, and this one fits best"
            self.inventory.note(f"Took {found.path} as {file}{why}.", file)
        if not notebook:
            return
        if not is_notebook(found.file.name):
            self.inventory.note(f"{found.path} is a notebook, so its code cells were graded.", file)
        for note in notebook.notes:
            self.inventory.note(note.text, file, needs_staff=note.needs_staff)

    def _point_out_parts(self, module: str, unused: list[FoundFile]) -> None:
        wanted = top_names(self.defines.get(module, ()))
        parts = [str(found.path) for found in unused if self._defined(found, wanted)]
        if parts:
            file = file_of(module)
            text = f"There is no {file}. Some of its tasks are in {listed(parts)}, which was not graded."
            self.inventory.note(f"{text} Put them in one file of that name.", file, needs_staff=True)


def _remoteness(found: FoundFile) -> tuple[int, ...]:
    return found.archives, is_notebook(found.file.name), len(found.path.parts)
