import pytest

from grader.marking.app import MarkingApp
from grader.marking.server import serving
from tests.mark.markers import NAMES, Tab, office_in, published, work

HOSTILE = "<svg onload=\"document.title='ran'\"> and $x^2$"


@pytest.fixture
def office(tmp_path):
    return office_in(tmp_path, work("ada", HOSTILE))


@pytest.fixture
def page(browser):
    """The test fails on an error in a script."""
    problems, context = [], browser.new_context(viewport={"width": 375, "height": 700})
    context.on("weberror", lambda error: problems.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert problems == []


def press(page, *keys):
    """As fast as can be, then until the page has caught up."""
    for key in keys:
        page.keyboard.press(key)
    page.evaluate("async () => { await lastAction; await save(); await lastAction; }")


def test_a_class_is_marked_by_keyboard_alone(office, page):
    app = MarkingApp(office.out)
    with serving(app, 0) as address:
        page.goto(f"{address}?token={app.guard.token}")
        assert page.inner_text(".answer").startswith("<svg onload") and page.locator(".answer math").count()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        press(page, "r", *"Vague", "Tab", *"1,5", "Enter")
        press(page, "c", *"fz", "Control+Enter", "1", "1", "Enter", "z", "1", "u", "Enter")
        assert page.inner_text("#work h2") == "Ben Reed"  # whose tick was taken back
        press(page, "p", *"11", "Enter")
        assert "from 0 up to 10" in page.inner_text("#notices")
        press(page, "Escape")
        assert page.input_value("#points") == ""  # and not the 1 that was typed on the way
        press(page, "p", "1", "Enter")
        assert page.inner_text("#tally") == "All 3 marked" and page.is_visible("#finished")
        press(page, "/", *"stone", "Enter")
        page.wait_for_selector(".checked")
        press(page, "p", *"28", "Escape", "h")
        assert page.inner_text("#work h2").startswith("Student ") and page.title() != "ran"
    assert list(office.column("lab.essay").values()) == ["8.5", "1", "0"]
    assert (
        office.column()["cy"] == "38" and "Vague (-1.5)\nfz" in (office.out / "reports/ada.html").read_text()
    )


def test_neither_another_tab_nor_a_restart_loses_a_mark(office, page):
    app = MarkingApp(office.out)
    with serving(app, 0) as address:
        page.goto(f"{address}?token={app.guard.token}")
        page.wait_for_selector(".answer")
        Tab(office.out).open("ada").give(3, "From the other tab.").app.close()
        press(page, "f", "Enter", "z")
        assert "From the other tab." in page.inner_text("#notices")
        assert (page.inner_text("#saved"), page.inner_text("#work h2")) == ("Not saved", "Ada Quill")
        page.get_by_text("Keep the saved one").click()
        press(page, "Enter")
        page.route("**/api/mark*", lambda route: route.abort())
    press(page, "f", "Enter")
    assert "does not answer" in page.inner_text("#notices") and page.inner_text("#work h2") == "Ben Reed"
    app = MarkingApp(office.out)
    with serving(app, int(address.rstrip("/").rpartition(":")[2])):
        page.unroute("**/api/mark*")
        page.context.new_page().goto(f"{address}?token={app.guard.token}")
        page.wait_for_selector("#saved:text('\u2713 Saved')")
    assert published(office) == ["3", "10", ""]


def test_slips_are_credited_with_one_key_and_a_typed_zero_stays(tmp_path, page):
    typos = {f"{user}/lab.py": f"fit = {n} # typo" for n, user in enumerate(NAMES)}
    office = office_in(tmp_path, typos)
    app = MarkingApp(office.out)
    page.on("dialog", lambda dialog: dialog.accept())
    with serving(app, 0) as address:
        page.goto(f"{address}?token={app.guard.token}")
        page.wait_for_selector("#points:visible")
        press(page, "r", *"Vague", "Tab", "1", "Enter")
        press(page, "z")
        page.get_by_label("Change: Vague").click()
        page.fill("#item-points", "-0.5")
        press(page, "Enter")
        assert page.input_value("#points") == "0"
        page.select_option("#queues", "slips:lab")
        page.wait_for_selector(".checked")
        press(page, "n")
        assert (page.inner_text("#tally"), page.inner_text("#work h2")) == ("1 of 3 marked", "Ben Reed")
        press(page, "a")
        assert page.inner_text("#tally") == "All 3 marked"
    assert published(office, "lab.fit") == ["15"] * 3 and published(office)[0] == "0"
