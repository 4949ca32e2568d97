"""If one of these fails, a new pytest or Hypothesis has moved something that we reach for."""

import types

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.pytests import private_calls
from grader.pytests.running import shared_session


@pytest.fixture
def item():
    drawn = []

    @settings(max_examples=7)
    @example(5, 6)
    @given(st.integers(), st.integers())
    def test_it(a, b):
        drawn.append((a, b))

    module = types.ModuleType("test_file")
    vars(module).update(__file__=__file__, test_it=test_it, pytestmark=pytest.mark.filterwarnings("error"))
    session, _ = shared_session()
    (item,) = session.genitems(private_calls.ImportedModule.under(session, module, "test_file.py"))
    item.drawn = drawn
    return item


def test_pytest_collects_an_imported_module_with_its_marks(item):
    assert item.nodeid == "test_file.py::test_it"
    assert item.get_closest_marker("filterwarnings")


def test_a_property_shows_its_strategies_examples_and_count(item):
    assert list(private_calls.strategies_of(item)) == ["a", "b"]
    assert private_calls.explicit_examples(item) == [{"a": 5, "b": 6}]
    assert private_calls.count_of(item) == 7


def test_a_derandomised_property_draws_the_same_twice(item):
    for _ in range(2):
        with private_calls.derandomised(item):
            item.function()
    assert item.drawn[:8] == item.drawn[8:]
    assert len(set(item.drawn)) > 4


def test_approx_gives_back_its_arguments():
    assert private_calls.approx_arguments(pytest.approx([1], rel=2, abs=3, nan_ok=True)) == [[1], 2, 3, True]
    assert private_calls.approx_arguments([1]) is None
