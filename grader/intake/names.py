"""What a file's name says about which assignment it is."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from itertools import accumulate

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
    while (shorter := _COPY_MARK.sub("", stem)) not in (stem, ""):
        stem = shorter
    return stem


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt"))


def module_named(name: str, modules: Collection[str]) -> tuple[str, Likeness] | None:
    stem = source_stem(name)
    if stem is None:
        return None
    # An id such as "lab_1" may itself end in what looks like a copy mark.
    for spelling in (name.partition(".")[0], stem):
        for module in sorted(modules, key=lambda module: module != spelling):
            if letters(module) == letters(spelling):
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
