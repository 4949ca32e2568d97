import pickle

import msgspec
from msgspec.structs import replace

from grader.report.class_page import StudentSummary, render_class_page, summarise
from grader.report.html import render_report
from tests.report import samples

ODD = "Zoë #1 50%?"


def small_class():
    return [
        replace(summarise(samples.mixed(student=ODD)), section="B"),
        replace(summarise(samples.mixed(student="b2", name="Bea")), section="A", score=10),
        replace(summarise(samples.perfect(student="cy")), section="A"),
        summarise(samples.broken(student="ash")),
        StudentSummary(student="dee", state="missing", section="B"),
        StudentSummary(student="eli", state="refused", reason="The zip is encrypted."),
    ]


def names(page):
    return page.locator("tbody tr:not([hidden]) th > :first-child").all_inner_texts()


def test_a_summary_is_small_and_survives_storage():
    summary = summarise(samples.mixed())
    stored = msgspec.json.encode(summary)
    assert len(stored) < 800
    assert msgspec.json.decode(stored, type=StudentSummary) == summary == pickle.loads(pickle.dumps(summary))


def test_the_class_is_counted_without_those_who_have_no_grade(visit):
    page = visit(render_class_page("ML", small_class(), ["Two files for `cy`."], ["Bea: 8 to 10"]))
    assert page.locator(".facts b").all_inner_texts() == ["3", "18.9%", "45.3%", "1"]
    assert page.locator("#distribution .size").all_text_contents() == ["2", "1"]
    assert page.locator("#rates .points").all_inner_texts()[:3] == ["50%", "no marks", "100%"]
    assert page.locator("#attention li").all_inner_texts() == [
        "ash has no grade. Grader error: in fit",
        "eli has no grade. Refused: The zip is encrypted.",
        "1 missing. Nothing was handed in, so there is no grade, not a zero. Who?",
        "Two files for cy.",
    ]
    assert page.inner_text("#moved li") == "Bea: 8 to 10"
    for section, task in [
        ("#mistakes", "entropy Your values are in nats"),
        ("#alike", "cross_validate Index"),
    ]:
        assert task in page.locator(f"{section} summary").inner_text()
        assert page.locator(f"{section} a").all_text_contents() == ["Bea", ODD]


def test_the_table_sorts_and_filters(visit):
    page = visit(render_class_page("ML", small_class(), [], []))
    assert names(page) == ["ash", "Bea", "cy", "dee", "eli", ODD]
    page.click("button:text('Total')")
    assert names(page) == ["cy", ODD, "Bea", "ash", "dee", "eli"]
    page.click("button:text('Total')")
    assert names(page) == ["Bea", ODD, "cy", "ash", "dee", "eli"]
    page.fill("#search", "ZOE")
    assert names(page) == [ODD] and page.inner_text("#shown") == "1 of 6"
    page.fill("#search", "")
    page.select_option("#section", "A")
    assert names(page) == ["Bea", "cy"]
    page.select_option("#show", label="entropy")
    assert names(page) == ["Bea"]


def test_links_lead_to_both_views_of_a_report(visit, tmp_path):
    for folder, staff in [("staff/reports", True), ("reports", False)]:
        (tmp_path / folder).mkdir(parents=True)
        html = render_report(samples.mixed(student=ODD), staff=staff)
        (tmp_path / folder / f"{ODD}.html").write_text(html, encoding="utf-8")
    page = visit(render_class_page("ML", small_class(), [], []))
    assert page.locator("tbody tr", has_text="missing").locator("a").count() == 0
    for index, staff_banners in [(0, 1), (1, 0)]:
        page.locator("tbody tr", has_text=ODD).locator("a").nth(index).click()
        assert page.inner_text(".top h1") == ODD and page.locator(".staff").count() == staff_banners
        page.go_back()
    page.click("#mistakes summary")
    page.locator("#mistakes a", has_text=ODD).click()
    assert page.inner_text(":target h3 code") == "entropy"


def test_hostile_text_stays_text(visit):
    text = samples.HOSTILE
    graded = replace(summarise(samples.hostile()), section=text)
    refused = StudentSummary(student=text, state="refused", reason=text)
    page = visit(render_class_page(text, [graded, graded, refused], [text], [text]))
    assert page.locator("#pwn, img").count() == 0 and page.locator("script").count() == 1
    assert "<img id=pwn" in page.inner_text("#alike summary")
    assert r"\u202e" in page.inner_text("h1")


def test_an_empty_class_has_a_page(visit):
    assert visit(render_class_page("ML", [], [], [])).inner_text("#shown") == "0 of 0"
