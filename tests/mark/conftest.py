import pytest

from tests.mark.markers import Tab, office_in


@pytest.fixture
def office(tmp_path):
    return office_in(tmp_path / "here")


@pytest.fixture
def new_tab():
    tabs = []
    yield lambda out, **options: tabs.append(Tab(out, **options)) or tabs[-1]
    for tab in tabs:
        tab.app.close()


@pytest.fixture
def tab(office, new_tab):
    return new_tab(office.out)
