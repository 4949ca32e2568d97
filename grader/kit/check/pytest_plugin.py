"""Has pytest take a kit's assignments in the order of the course, and not of the alphabet."""

import math

import pytest


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    def position(item: pytest.Item) -> float:
        checks = getattr(getattr(item, "module", None), "checks", None)
        return getattr(checks, "position", math.inf)

    items.sort(key=position)
