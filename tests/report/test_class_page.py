from msgspec.structs import replace

from grader.report.class_page import render_class_page
from grader.report.html import render_report
from grader.report.summary import (
    AssignmentSummary,
    Attention,
    ScoreChange,
    StudentSummary,
    state_of,
    task_summary,
)
from grader.result import Score
from tests.report import samples

ODD = "Zoë #1 50%?"


def summary(result):
    state, tasks = state_of(result), list(map(task_summary, result.tasks))
    score = result.score if state == "graded" else None
    return AssignmentSummary(
        id=result.id, title=result.title, max_score=result.max_score, state=state, score=score, tasks=tasks
    )


def student(result, changes=None, **fields):
    assignments = [replace(summary(each), **changes or {}) for each in result.assignments]
    known = {"student": result.student, "name": result.name, "assignments": assignments, "has_report": True}
    return StudentSummary(**known | fields)


def absent(id, state, **fields):
    return student(
        samples.mixed(student=id), {"state": state, "score": None, "tasks": []}, has_report=False, **fields
    )


def small_class():
    late = {"score": 10, "late": -1.5, "days_late": 2, "slip_days": 1, "manual": 0.5}
    return [
        student(samples.mixed(student=ODD), sections=["B"]),
        student(
            samples.mixed(student="b2", name="Bea O\u2019Brien"), late, sections=["A", "B"], ids=["u4101"]
        ),
        student(samples.perfect(student="cy"), sections=["A"]),
        student(samples.broken(student="ash")),
        absent("dee", "missing", sections=["B"]),
        absent("eli", "refused"),
    ]


def names(page):
    shown = page.locator("tbody tr:not([hidden]) th > :first-child").all_inner_texts()
    return [name[:3] for name in shown]


def test_the_class_is_counted_without_those_who_have_no_grade(visit):
    history = [ScoreChange("2027-03-02 10:00", "cy", None, None, 10, "work was handed in")]
    (assignment,) = small_class()[0].assignments
    page = visit(render_class_page("ML", small_class(), [], history, [assignment.id]))
    assert page.title() == f"{assignment.title}, ML: the class"
    assert page.locator(".facts b").all_inner_texts() == ["3", "18.9%", "45.3%", "1"]
    assert page.locator("#distribution .size").all_text_contents() == ["2", "1"]
    assert page.locator("#rates .points").all_inner_texts()[:3] == ["50%", "no marks", "100%"]
    assert page.inner_text("#moved li").startswith("cy: from no grade to 10, as work was handed in.")
    cells = page.locator("tr", has_text="Bea").locator("td").all_inner_texts()
    assert cells[2:5] == ["10\n2 days late, 1 slip", "-1.5", "+0.5"]
    for section, task in [
        ("#mistakes", "entropy Your values are in nats"),
        ("#alike", "cross_validate Index"),
    ]:
        assert page.locator(f"{section} details", has_text=task).locator("a").all_text_contents() == [
            "Bea O\u2019Brien",
            ODD,
        ]


def test_what_blocks_an_upload_is_never_folded_and_every_student_can_be_reached(visit):
    routine = [Attention(f"Note {n}.", urgency="note") for n in range(20)]
    missing = [Attention("Give a grade.", each.student) for each in small_class()]
    page = visit(
        render_class_page("ML", small_class(), [*routine, *missing, Attention("Do not.", urgency="upload")])
    )
    assert page.locator("#before-upload li").all_inner_texts() == ["Do not."]
    assert page.locator("#notes li").count() == 20
    page.fill("#search", "cy")
    page.click("#attention summary")
    assert page.locator("#attention a").count() == 6
    page.click("#attention a:text('dee')")
    page.locator("tr:target", has_text="dee").wait_for()


def test_a_group_quotes_each_error_for_those_who_made_it(visit):
    first, second, *_ = summaries = small_class()
    next(task for task in second.assignments[0].tasks if task.id == "cross_validate").symptom = "KeyError: 3"
    page = visit(render_class_page("ML", summaries))
    assert "For 1 of them: KeyError: 3" in page.inner_text("#alike")
    assert page.locator("#alike details p", has_text="Index").locator("a").all_text_contents() == [
        first.student
    ]


def test_the_table_sorts_and_filters(visit):
    page = visit(render_class_page("ML", small_class()))
    assert names(page) == ["ash", "Bea", "cy", "dee", "eli", "Zoë"]
    page.click("button:text('Total')")
    assert names(page) == ["cy", "Zoë", "Bea", "ash", "dee", "eli"]
    page.click("button:text('Total')")
    assert names(page) == ["Bea", "Zoë", "cy", "ash", "dee", "eli"]
    for typed, found in (("ZOE", "Zoë"), ("o'brien", "Bea"), ("U4101", "Bea")):
        page.fill("#search", typed)
        assert names(page) == [found] and page.inner_text("#shown") == "1 of 6"
    page.fill("#search", "")
    for section, found in (("B", ["Bea", "Zoë", "dee"]), ("A", ["Bea", "cy"])):
        page.select_option("#section", label=section)
        assert names(page) == found
    for label in ("entropy", "Late"):
        page.select_option("#show", label=label)
        assert names(page) == ["Bea"]


def test_links_lead_to_both_views_of_a_report_and_back_keeps_the_order(visit, tmp_path):
    for folder, staff in [("staff/reports", True), ("reports", False)]:
        (tmp_path / folder).mkdir(parents=True)
        html = render_report(samples.mixed(student=ODD), staff=staff)
        (tmp_path / folder / f"{ODD}.html").write_text(html, encoding="utf-8")
    page = visit(render_class_page("ML", small_class()))
    assert page.locator("tbody tr", has_text="missing").locator("a").count() == 0
    page.select_option("#task", label="entropy")
    page.click("th.task button")
    order, scores = names(page), [float(text) for text in page.locator("td.task").all_inner_texts() if text]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    for index, staff_banners in [(0, 1), (1, 0)]:
        page.locator("tbody tr", has_text=ODD).locator("a").nth(index).click()
        assert page.inner_text(".top h1") == ODD and page.locator(".staff").count() == staff_banners
        page.click("text=Back to the class") if staff_banners else page.go_back()
        page.locator("th.task[aria-sort=descending]").wait_for()
        assert names(page) == order
    page.click("#mistakes summary")
    page.locator("#mistakes a", has_text=ODD).click()
    assert page.inner_text(":target h3 code") == "entropy"


def test_hostile_text_stays_text(visit):
    text = samples.HOSTILE
    graded = student(samples.hostile(), sections=[text], ids=[text])
    everyone = [graded, replace(graded, student="b"), absent(text + "2", "refused")]
    page = visit(
        render_class_page(
            text, everyone, [Attention(text, text)], [ScoreChange(text, text, text, 1, 2, text)]
        )
    )
    assert page.locator("#pwn, img").count() == 0 and page.locator("script").count() == 1
    assert "<img id=pwn" in page.inner_text("#alike summary")
    assert r"\u202e" in page.inner_text("h1")


def test_an_empty_class_has_a_page(visit):
    assert visit(render_class_page("ML", [])).inner_text("#shown") == "0 of 0"


def test_namesakes_are_told_apart_and_a_phone_shows_a_whole_total(visit):
    twins = [student(samples.mixed(student=id, name="Bo Li"), {"score": 280}) for id in ("b1", "b2")]
    page = visit(render_class_page("ML", twins, [Attention("Look.", "b1"), Attention("Look.", "b2")]))
    assert page.inner_text("#attention li") == "Bo Li (b1), Bo Li (b2): Look."
    page.select_option("#task", label="entropy")
    total, table = (page.locator(each).first.bounding_box() for each in ("tbody td b", ".scroll"))
    assert total["x"] + total["width"] <= table["x"] + table["width"]


def test_a_contest_is_ranked_and_equal_scores_share_a_rank(visit):
    everyone = [student(samples.perfect(student=id)) for id in "abcd"]
    for summary, error in zip(everyone, (0.5, 0.25, 0.7, 0.25), strict=True):
        summary.assignments[0].tasks[0].contest = Score(name="rmse", value=error, higher_is_better=False)
    rows = visit(render_class_page("ML", everyone)).locator(".ranking li").all_inner_texts()
    assert [row.split() for row in rows] == [
        ["1", "b", "0.25"],
        ["1", "d", "0.25"],
        ["3", "a", "0.5"],
        ["4", "c", "0.7"],
    ]
