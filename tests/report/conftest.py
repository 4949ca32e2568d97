import os
import shutil

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Open HTML on a phone. The test fails on a console message, a request or sideways scrolling."""
    page = browser.new_page(viewport={"width": 375, "height": 700})
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_page(html):
        path = tmp_path / "index.html"
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        widths = page.evaluate(
            """() => {
                const folded = [...document.querySelectorAll("details:not([open])")];
                return [true, false].map((open) => {
                    folded.forEach((details) => { details.open = open; });
                    return document.documentElement.scrollWidth;
                });
            }"""
        )
        assert widths == [375, 375]
        return page

    yield open_page
    page.close()
    assert problems == []
