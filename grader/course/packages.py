"""The packages that an assignment allows, with those that they need."""

import functools
import importlib.util
from collections.abc import Collection, Iterable
from pathlib import Path

from grader.errors import UsageError
from grader.source.dependencies import reachable

_ALWAYS = ("numpy", "tzdata")  # cases hold arrays and time zones


def importable(allowed: Iterable[str]) -> tuple[str, ...]:
    """The names that the code of an assignment may import, besides the standard library's."""
    return _importable(frozenset(allowed))


@functools.cache
def _importable(allowed: frozenset[str]) -> tuple[str, ...]:
    names = {*_ALWAYS, *allowed}
    # Reading the metadata takes longer than a small check does, and these two need nothing.
    others = names.difference(_ALWAYS)
    if others:
        needed = set(distributions(others))
        names.update(name for name, owners in _providers().items() if needed.intersection(owners))
    return tuple(sorted(name for name in names if name.isidentifier() and importlib.util.find_spec(name)))


def distributions(allowed: Collection[str]) -> list[str]:
    """What to install for these imports: their distributions, and all that those need on this system."""
    for name in allowed:
        if importlib.util.find_spec(name) is None:
            raise UsageError(f"allowed_imports lists {name!r}, which is not installed. Install it.")
    return with_needs(providers(allowed))


def versions_for(allowed: Collection[str]) -> dict[str, str]:
    """Of their `distributions`."""
    from importlib import metadata

    return {name: metadata.version(name) for name in distributions(allowed)}


def homes_of(name: str) -> list[Path]:
    """The folders into which an installer copied what provides this import, as with `pip --target`."""
    from importlib import metadata

    installed = map(metadata.distribution, providers([name]))
    return [Path(str(each.locate_file(""))) for each in installed if each.read_text("INSTALLER")]


def providers(imports: Iterable[str]) -> list[str]:
    """The installed distributions that hold these."""
    return [owner for name in imports for owner in _providers().get(name, [])]


def with_needs(wanted: Iterable[str]) -> list[str]:
    """Those of these distributions that are installed, and all that they need."""
    from importlib import metadata

    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    installed = {owner for owners in _providers().values() for owner in owners}

    def needs(name: str) -> list[str]:
        listed = map(Requirement, metadata.requires(name) or [])
        names = [each.name for each in listed if not each.marker or each.marker.evaluate({"extra": ""})]
        return [name for name in map(canonicalize_name, names) if name in installed]

    return sorted(reachable(installed.intersection(map(canonicalize_name, wanted)), needs))


@functools.cache
def _providers() -> dict[str, list[str]]:
    from importlib import metadata

    from packaging.utils import canonicalize_name

    found = dict(metadata.packages_distributions())
    found.pop("__pycache__", None)
    return {name: [canonicalize_name(each) for each in owners] for name, owners in found.items()}
