"""A bar for work that takes a while, where somebody is watching."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")


def track(items: Iterable[Item], total: int, label: str = "Grading") -> Iterator[Item]:
    if not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, length=total, label=label, show_pos=True, file=sys.stderr) as bar:
        yield from bar
