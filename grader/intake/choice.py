"""Which file is each assignment's module."""

import re
from collections.abc import Collection, Mapping, Sequence

from grader.intake import limits
from grader.intake.inventory import Found, Inventory, listed
from grader.intake.limits import Refused
from grader.intake.names import is_notebook, module_named, source_stem

# By assignment id, the functions and classes that its module defines at the top level.
Definitions = Mapping[str, Collection[str]]
Rank = tuple[int, ...]  # the lowest is the likeliest
_STUB = b"raise NotImplementedError"


class Chooser:
    def __init__(self, inventory: Inventory, modules: Sequence[str], defines: Definitions) -> None:
        self.inventory, self.modules, self.defines = inventory, modules, defines
        self._notebooks: dict[Found, tuple[bytes, list[str]]] = {}

    def choose(self) -> dict[str, Found]:
        # Zips stay shut once every module is found: one beside finished work is an old copy, or data.
        named = self._by_name()
        while not all(map(self._has_finished_file, named.values())) and self.inventory.open_zips():
            named = self._by_name()
        taken = {found for ranked in named.values() for found in ranked}
        others = [f for f in self.inventory.files if f not in taken and source_stem(f.file.name)]
        chosen = {}
        for module in self.modules:
            if ranked := named[module] or self._by_content(module, others):
                chosen[module] = self._best(module, ranked, others)
                self._state(module, chosen[module], by_name=bool(named[module]))
        return chosen

    def source(self, found: Found) -> bytes:
        if not is_notebook(found.file.name):
            return self.inventory.read(found, limits.SOURCE_BYTES)
        from grader.intake.notebook import notebook_source

        if found not in self._notebooks:
            content = self.inventory.read(found, limits.NOTEBOOK_BYTES)
            self._notebooks[found] = notebook_source(str(found.path), content)
        return self._notebooks[found][0]

    def _by_name(self) -> dict[str, dict[Found, Rank]]:
        named: dict[str, dict[Found, Rank]] = {module: {} for module in self.modules}
        for found in self.inventory.files:
            if match := module_named(found.file.name, self.modules):
                named[match[0]][found] = (match[1], *_remoteness(found))
        return named

    def _by_content(self, module: str, others: list[Found]) -> dict[Found, Rank]:
        if wanted := {name.encode() for name in self.defines.get(module, ())}:
            others = [found for found in others if 2 * len(wanted & self._defined(found)) > len(wanted)]
        elif len(self.modules) > 1 or len(others) > 1:
            return {}
        return {found: _remoteness(found) for found in others}

    def _has_finished_file(self, ranked: dict[Found, Rank]) -> bool:
        return bool(ranked) and _STUB not in self.source(min(ranked, key=ranked.__getitem__))

    def _best(self, module: str, ranked: dict[Found, Rank], others: list[Found]) -> Found:
        best, *rest = sorted(ranked, key=lambda found: (ranked[found], found.file.name != f"{module}.py"))
        rivals = [
            found
            for found in dict.fromkeys(rest + others)
            if (ranked.get(found) == ranked[best] and self.source(found) != self.source(best))
            or self._is_further_along(found, best)
        ]
        if rivals:
            paths = listed([str(found.path) for found in (best, *rivals)])
            raise Refused(f"Different files could each be {module}.py: {paths}. Keep only the one to grade.")
        return best

    def _is_further_along(self, found: Found, best: Found) -> bool:
        """Whether the better-named file may be the template, with the real work in this one."""
        return (
            _STUB in self.source(best)
            and set() < self._defined(best) <= self._defined(found)
            and self.source(found).count(_STUB) < self.source(best).count(_STUB)
        )

    def _defined(self, found: Found) -> set[bytes]:
        try:
            source = self.source(found)
        except Refused:
            if found.zips:  # a damaged zip is refused, but a stray broken notebook is only left out
                raise
            return set()
        return set(re.findall(rb"(?m)^(?:\xef\xbb\xbf)?(?:def|class)[ \t]+(\w+)", source))

    def _state(self, module: str, found: Found, *, by_name: bool) -> None:
        file = f"{module}.py"
        if str(found.path) != file:
            why = "" if by_name else ": no file has that name, and this one fits best"
            self.inventory.note(f"Took {found.path} as {file}{why}.", file)
        if is_notebook(found.file.name):
            self.source(found)
            if skipped := self._notebooks[found][1]:
                self.inventory.note(
                    f"Skipped notebook commands that are not Python: {listed(skipped)}.", file
                )


def _remoteness(found: Found) -> Rank:
    return found.zips, is_notebook(found.file.name), len(found.path.parts)
