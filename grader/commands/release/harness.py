"""A copy of the part of this package that some of its modules need. It never holds the built-in course."""

import functools
import importlib.metadata
import re
from collections.abc import Iterable
from pathlib import Path

import grader
from grader.commands.release.imports import reachable

_PACKAGE = Path(grader.__file__).parent
# No import statement names these: they are started as processes, or imported by a course.
_ALWAYS = ("grader.authoring", "grader.sandbox.child.server", "grader.sandbox.zygote")
_PAGE_PARTS = _PACKAGE / "report" / "templates"
_providers = functools.cache(importlib.metadata.packages_distributions)


class Harness:
    def __init__(self, modules: Iterable[str], allowed_imports: Iterable[str]) -> None:
        self.sources = reachable("grader", _PACKAGE, [*_ALWAYS, *modules])
        self.allowed_imports = list(allowed_imports)

    def files(self) -> dict[str, bytes]:
        paths = [source.path for source in self.sources]
        if _PACKAGE / "report" / "pages.py" in paths:
            paths += [path for path in _PAGE_PARTS.rglob("*.*") if path.stem != "class"]
        return {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)}

    def requirements(self, *, exact: bool = False) -> list[str]:
        """With `exact`, the versions that are installed here."""
        providers = _providers()

        def distributions(packages: Iterable[str]) -> set[str]:
            return {_name(each) for package in packages for each in providers.get(package, [package])}

        needed = distributions({name.partition(".")[0] for s in self.sources for name, _ in s.imports})
        declared = {_name(line): line for line in importlib.metadata.requires("ml-grader") or []}
        chosen = {name: name for name in distributions(self.allowed_imports)}
        chosen |= {name: line for name, line in declared.items() if name in needed and "extra ==" not in line}
        installed = {_name(each) for names in providers.values() for each in names}
        return [
            f"{name}=={importlib.metadata.version(name)}" if exact and name in installed else line
            for name, line in sorted(chosen.items())
        ]


def _name(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0].lower())
