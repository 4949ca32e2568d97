"""What a file's name says about which assignment it is."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import accumulate
from pathlib import PurePosixPath

# By assignment, the functions, methods and variables that are its tasks. One that is not in the module named
# for its assignment reads `ops.basic:add`.
Targets = Mapping[str, Collection[str]]

_SOURCE = re.compile(r"(.+?)(?:\.py|(\.ipynb))(?:\.py|\.txt)?", re.IGNORECASE)
# What browsers and Canvas add to a name that is taken.
_COPY_MARK = re.compile(r"(?: ?\(\d{1,3}\)|-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$")
LONGEST_NAME = 255
TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
UNREADABLE_ARCHIVES = (".rar", ".7z")
OTHER_ARCHIVES = (*UNREADABLE_ARCHIVES, *TARS)  # than zips


class Likeness(IntEnum):
    SAME = 0  # but for case, separators and copy marks
    CONTAINS = 1  # such as "okafor_naive_bayes_final"


def source_stem(name: str) -> str | None:
    """The name of a Python file or notebook without extension and copy marks; None for other files."""
    match = _SOURCE.fullmatch(name) if len(name) <= LONGEST_NAME else None
    if not match:
        return None
    stem = match[1]
    while True:
        shorter = _COPY_MARK.sub("", stem)
        if shorter in (stem, ""):
            return stem
        stem = shorter


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt"))


def targets_by_module(assignments: Iterable[str], defines: Targets | None) -> dict[str, list[str]]:
    """The modules that these assignments ask for, each with its tasks."""
    found: dict[str, list[str]] = {}
    for assignment in assignments:
        targets = (defines or {}).get(assignment, ())
        for entry in targets:
            module, _, target = entry.rpartition(":")
            found.setdefault(module or assignment, []).append(target)
        if not targets:
            found[assignment] = []
    return found


def file_of(module: str, suffix: str = ".py") -> str:
    return module.replace(".", "/") + suffix


def packages_in(path: PurePosixPath, module: str) -> int:
    """How many of the packages around the module are also the folders around this file."""
    packages, count = module.split(".")[:-1], 0
    for package, folder in zip(reversed(packages), reversed(path.parts[:-1]), strict=False):
        if letters(package) != letters(folder):
            break
        count += 1
    return count


def module_named(name: str, modules: Collection[str]) -> tuple[str, Likeness] | None:
    """For a module in a package, only the last part of its name counts."""
    stem = source_stem(name)
    if stem is None:
        return None
    # An id such as "lab_1" may itself end in what looks like a copy mark.
    for spelling in (name.partition(".")[0], stem):
        for module in sorted(modules, key=lambda module: module != spelling):
            if letters(module.rpartition(".")[2]) == letters(spelling):
                return module, Likeness.SAME
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", stem)]
    if {"test", "tests"} & set(words):
        return None
    inside = [module for module in modules if spelled_in(module, words)]
    return (inside[0], Likeness.CONTAINS) if len(inside) == 1 else None


def spelled_in(name: str, words: Sequence[str]) -> bool:
    """Whether whole words in a row spell the name, so that "lab 1" is not found in "lab 12"."""
    wanted, text = letters(name), "".join(words)
    breaks = {0, *accumulate(map(len, words))}
    return any(text.startswith(wanted, at) and at + len(wanted) in breaks for at in breaks)


def letters(text: str) -> str:
    """What is left of a name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())
