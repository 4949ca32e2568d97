"""Which file is each assignment's module."""

import codecs
import re
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from grader.intake import limits
from grader.intake.inventory import Found, Inventory, listed
from grader.intake.limits import Refused
from grader.intake.names import is_notebook, module_named, source_stem

# By assignment id, the functions and methods that are its tasks.
Targets = Mapping[str, Collection[str]]
Ranked = dict[Found, tuple[int, ...]]  # the lowest is the likeliest
_DEFINITION = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?:def|class)[ \t]+(\w+)")
_DEFINITION_IN_JSON = re.compile(rb'(?:"|\\n)(?:def|class) +(\w+)')
_COPIES_COMPARED = 8


class _Outline(Struct):
    defined: set[str]
    stubs: int


class Chooser:
    def __init__(self, inventory: Inventory, modules: Sequence[str], defines: Targets) -> None:
        self.inventory, self.modules, self.defines = inventory, modules, defines
        self._notebooks: dict[Found, tuple[bytes, list[str]]] = {}
        self._outlines: dict[Found, _Outline] = {}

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
        content = self.inventory.read(found, _size_limit(found))
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Refused(f"{found.path} is saved as UTF-16, which Python cannot run. Save it as UTF-8.")
        if not is_notebook(found.file.name):
            return content
        from grader.intake.notebook import notebook_source

        if found not in self._notebooks:
            self._notebooks[found] = notebook_source(str(found.path), content)
        return self._notebooks[found][0]

    def _by_name(self) -> dict[str, Ranked]:
        named: dict[str, Ranked] = {module: {} for module in self.modules}
        for found in self.inventory.files:
            if match := module_named(found.file.name, self.modules):
                named[match[0]][found] = (match[1], *_remoteness(found))
        return named

    def _by_content(self, module: str, others: list[Found]) -> Ranked:
        if wanted := {target.partition(".")[0] for target in self.defines.get(module, ())}:
            others = [
                found for found in others if 2 * len(wanted & self._outline(found).defined) > len(wanted)
            ]
        elif len(self.modules) > 1 or len(others) > 1:
            return {}
        return {found: _remoteness(found) for found in others}

    def _has_finished_file(self, ranked: Ranked) -> bool:
        return bool(ranked) and not self._outline(min(ranked, key=ranked.__getitem__)).stubs

    def _best(self, module: str, ranked: Ranked, others: list[Found]) -> Found:
        best, *rest = sorted(ranked, key=lambda found: (ranked[found], found.file.name != f"{module}.py"))
        rivals = [found for found in rest if ranked[found] == ranked[best]]
        if len(rivals) <= _COPIES_COMPARED:
            rivals = [found for found in rivals if self.source(found) != self.source(best)]
        if not rivals:
            rivals = [f for f in dict.fromkeys(rest + others) if self._is_further_along(f, best)]
            is_untouched = 0 < len(self.defines.get(module, ())) <= self._outline(best).stubs
            if is_untouched and len(rivals) == 1:
                self.inventory.note(f"Passed over {best.path}, in which no task is written.", f"{module}.py")
                return rivals[0]
        if rivals:
            paths = listed([str(found.path) for found in (best, *rivals)])
            raise Refused(f"Different files could each be {module}.py: {paths}. Keep only the one to grade.")
        return best

    def _is_further_along(self, found: Found, best: Found) -> bool:
        """Whether the better-named file may be the template, with the real work in this one."""
        template = self._outline(best)
        if not template.stubs or not template.defined:
            return False
        return (
            template.defined <= self._outline(found).defined and self._outline(found).stubs < template.stubs
        )

    def _outline(self, found: Found) -> _Outline:
        """By pattern: the file may not parse, and most that are looked at are never used."""
        if found not in self._outlines:
            limit = _size_limit(found)
            content = self.inventory.read(found, limit) if found.file.size <= limit else b""
            names = (_DEFINITION_IN_JSON if is_notebook(found.file.name) else _DEFINITION).findall(content)
            stubs = content.count(b"raise NotImplementedError")
            self._outlines[found] = _Outline({name.decode() for name in names}, stubs)
        return self._outlines[found]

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


def _size_limit(found: Found) -> int:
    return limits.NOTEBOOK_BYTES if is_notebook(found.file.name) else limits.SOURCE_BYTES


def _remoteness(found: Found) -> tuple[int, ...]:
    return found.zips, is_notebook(found.file.name), len(found.path.parts)
