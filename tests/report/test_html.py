import re

import pytest
from msgspec.structs import replace

from grader.report.html import render_report
from grader.result import Adjustment, Excerpt, Note
from tests.report import samples


def text_of(result, **options):
    html = render_report(result, **options).split("<body>")[1]
    return " ".join(re.sub("<[^>]+>", "", html).split())


def test_a_report_leads_with_the_root_cause_and_one_failure_a_task(visit):
    page = visit(render_report(samples.mixed(), staff=True))
    assert page.inner_text(".total") == "9 / 53"
    assert page.locator("#fix-first a").all_inner_texts() == [
        "entropy",
        "cross_validate",
        "best_split",
        "candidate_splits",
    ]
    entropy = page.locator("[id='decision_tree.entropy']")
    assert entropy.locator(".paste").first.inner_text() == samples.NATS.code
    assert entropy.locator(".diagnosis code").all_inner_texts() == ["np.log", "np.log2"]
    assert entropy.locator(".rule").all_text_contents() == [
        "The basic rule holds.",
        "The weighted rule holds. same failure as above",
        "The shape rule holds. does not count yet",
    ]
    returned, expected = (entropy.locator(side).first.bounding_box() for side in (".returned", ".expected"))
    assert returned["x"] == expected["x"]  # on a phone, one above the other
    assert page.locator(".raised").get_attribute("data-line") == "41"
    assert page.locator(".raised .keyword").inner_text() == "return"


def test_later_failures_are_folded_on_screen_and_in_print(visit):
    failures = [samples.NATS, replace(samples.NATS, code="later()")]
    checks = [samples.check(f"c{index}", "failed", failure=each) for index, each in enumerate(failures)]
    page = visit(render_report(samples.result(samples.task("entropy", "failed", *checks))))
    shown = "pres => pres.map(pre => pre.checkVisibility())"
    assert page.locator(".paste").evaluate_all(shown) == [True, False]
    page.emulate_media(media="print", color_scheme="dark")
    assert page.locator(".paste").evaluate_all(shown) == [True, False]
    ink = "getComputedStyle(document.body).color"
    on_paper = page.evaluate(ink)
    page.emulate_media(media="screen")
    assert page.evaluate(ink) != on_paper
    page.emulate_media(color_scheme="light")
    assert page.evaluate(ink) == on_paper


def test_hostile_text_stays_text(visit):
    html = render_report(samples.hostile(), staff=True)
    assert not re.search("[\x00\x07\r\x1b\x9b\u202e\u2066\ud800\uffff]", html)
    page = visit(html)
    assert page.locator("#pwn, img, script").count() == 0
    assert page.locator("figure").count() == 8
    for selector in ("title", "h1", ".paste", ".returned", ".source", ".message", "td"):
        shown = page.locator(selector).first.text_content()
        assert "<img id=pwn src=x onerror=alert(1)>\"'&amp;" in shown
        assert r"\x1b[31m\x9b2J\x00\x07\r\u202e\u2066\ud800" in shown


def test_the_policy_stops_markup_that_got_in(browser):
    page = browser.new_page()
    page.set_content(render_report(samples.perfect()).replace("<main>", "<script>ran = 1</script><main>"))
    assert page.evaluate("typeof ran") == "undefined"
    page.close()


def test_only_staff_see_hidden_evidence_and_our_errors():
    for result in (samples.mixed(), samples.broken()):
        assert "SECRET" in text_of(result, staff=True)
        assert "SECRET" not in render_report(result.for_student())


@pytest.mark.parametrize(
    "sentence",
    [
        "worth 2 points passed but do not count yet",
        "marked with a correct entropy in place of yours",
        "cannot be judged, and cannot score, without a working entropy.",
        "candidate_splits is missing, or is still as the template left it.",
        "public cases passed, hidden cases failed",
        "Only hidden checks failed",
        "It fails exactly when k is even.",
        "decision_tree.py, line 41, in cross_validate",
        "fold 0",
        "The shares are 1/2 and 1/2.",
        "Late, -2.5: One day.",
        "a.py, line 3: Skipped.",
    ],
)
def test_each_state_is_explained(sentence):
    late = Adjustment(kind="late", points=-2.5, comment="One day.")
    result = samples.mixed(adjustments=[late], notes=[Note("Skipped.", "a.py", 3)])
    assert text_of(result.for_student()).count(sentence) == 1


def test_a_grader_error_claims_no_total_and_blames_nobody():
    text = text_of(samples.broken().for_student())
    assert "No total yet" in text and "not your fault" in text
    assert "/ 11" not in text and "0 / 4" not in text and "fix first" not in text


def test_a_self_check_scores_the_public_checks():
    text = text_of(samples.self_check())
    assert "2 / 10 on public checks" in text
    assert "Hidden checks hold another 9 points" in text
    assert "relies on your entropy, and may be failing only because of that" in text
    assert "not run" not in text


def test_source_lines_keep_their_numbers_and_are_bounded():
    source = Excerpt("a.py", 7, '\n"""one\ntwo"""\x0c\nx = "\u2028\n' + "y\n" * 5000)
    html = render_report(samples.result(samples.task("entropy", "failed", source=source)))
    lines = dict(re.findall(r'data-line="(\d+)">(.*)', html))
    assert "two" in lines["9"] and lines["10"].startswith("x = ") and lines["11"] == "y"
    assert len(lines) == 201
