"""The cases that earlier banks hold, by the recipe of each check."""

import functools
from collections.abc import Mapping
from pathlib import Path

from grader.course.bank.bank_file import History, read_bank
from grader.course.bank.format import Bank, StoredCase

Parts = dict[bool, list[StoredCase]]  # of one check, by whether they are hidden


def parts_in(bank: Bank, task: str, name: str) -> Parts:
    checks = bank.tasks[task].checks if task in bank.tasks else []
    return {check.hidden: check.cases for check in checks if check.name == name}


class Shelf:
    def __init__(self, earlier: Mapping[Path, History]) -> None:
        self.earlier, self.read = earlier, functools.cache(read_bank)
        self.recipes: list[str] = []  # those that were asked for, for the new bank's history

    def parts(self, recipe: str, task: str, name: str) -> Parts:
        """Empty if no bank has them."""
        self.recipes.append(recipe)
        file = next((file for file, history in self.earlier.items() if recipe in history.recipes), None)
        return parts_in(self.read(file), task, name) if file else {}
