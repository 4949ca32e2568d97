import json
import re
from datetime import datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from grader.errors import GraderError
from grader.report.ci.classroom50 import classroom50_result
from grader.report.ci.github import github_annotations, github_summary
from grader.report.ci.gradescope import gradescope_results
from grader.report.ci.junit import junit_xml
from tests.report import samples

NOW = datetime(2026, 3, 1, 12, tzinfo=timezone(timedelta(hours=2)))


@pytest.mark.parametrize("render", [junit_xml, github_summary, github_annotations, gradescope_results])
def test_hidden_evidence_stays_hidden(render):
    text = render(samples.mixed())
    assert "0.693147" in text and "SECRET" not in text


def test_junit_has_a_case_a_task():
    suite = ElementTree.fromstring(junit_xml(samples.mixed()))[0]
    assert {case.get("name"): [child.tag for child in case] for case in suite} == {
        "entropy": ["failure"],
        "information_gain": [],
        "candidate_splits": ["failure"],
        "best_split": ["failure"],
        "cross_validate": ["failure"],
        "predict": ["skipped"],
    }
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["6", "4", "0", "1"]
    assert "not your fault" in ElementTree.fromstring(junit_xml(samples.broken())).find(".//error").text


def test_junit_with_hostile_text_is_well_formed():
    root = ElementTree.fromstring(junit_xml(samples.hostile()).encode())
    assert {element.tag for element in root.iter()} == {"testsuites", "testsuite", "testcase", "failure"}
    assert r"\x1b[31m" in root.find(".//failure").text


def test_classroom50_has_exactly_the_keys_of_its_schema():
    document = json.loads(classroom50_result(samples.perfect(), {"CLASSROOM": "ml", "COMMIT_URL": "c"}, NOW))
    assert document == {
        "schema": "classroom50/result/v1",
        "classroom": "ml",
        **dict.fromkeys(["assignment", "submission", "release"], ""),
        **dict.fromkeys(["commit", "review"], "c"),
        "datetime": "2026-03-01T10:00:00Z",
        "score": 4,
        "max-score": 4,
        "tests": [{"test-name": "decision_tree.entropy", "passed": True, "score": 4, "max-score": 4}],
    }


@pytest.mark.parametrize(
    ("score", "most", "whole"),
    [(9.9, 10, (9, 10)), (5.5, 5.5, (6, 6)), (4.5, 10, (5, 10)), (-3, 10, (0, 10)), (12, 10, (10, 10))],
)
def test_classroom50_scores_are_whole_and_in_range(score, most, whole):
    document = json.loads(
        classroom50_result(replace(samples.perfect(), score=score, max_score=most), {}, NOW)
    )
    assert (document["score"], document["max-score"]) == whole


def test_classroom50_gets_no_score_after_a_grader_error():
    with pytest.raises(GraderError, match="no score"):
        classroom50_result(samples.broken(), {}, NOW)


def test_annotations_point_at_the_students_lines():
    lines = github_annotations(samples.mixed(), "lab").split("\n")
    assert lines[0].startswith("::error file=lab/decision_tree.py,line=12,title=entropy failed (0 / 8)::Rule")
    assert lines[1].startswith("::error file=lab/decision_tree.py,line=41,")
    assert lines[3:] == ["::notice title=Score::Score: 9 / 53"]
    assert github_annotations(samples.broken()).startswith("::warning title=Grader error::")


def test_hostile_text_adds_no_command_or_property():
    lines = github_annotations(samples.hostile(samples.HOSTILE + ",col=1%0A")).splitlines()
    assert len(lines) == 3
    for line in lines[:2]:
        assert re.match(r"::error file=[^:,]+,line=3,title=[^:,]+::", line)
        assert "%250A" in line and "##[" not in line and line.count("::error") == 1


def test_hostile_text_adds_no_markup_to_the_summary():
    summary = github_summary(samples.hostile(samples.HOSTILE + "\n```\n# [a](b) | ![c](d)"))
    html = MarkdownIt().enable("table").render(summary)
    assert set(re.findall(r"<(\w+)", html)) == {
        *("p", "strong", "h2", "h3", "pre", "code"),
        *("table", "thead", "tbody", "tr", "th", "td"),
    }
    assert html.count("<td") == 6


def test_the_summary_fits_its_limit():
    assert len(github_summary(samples.hostile("\U0001f600" * 30_000)).encode()) <= 2**20


def test_gradescope_scores_add_up_and_all_text_is_plain():
    document = json.loads(gradescope_results(samples.mixed()))
    assert document["score"] == sum(test["score"] for test in document["tests"]) == 9
    assert sum(test["max_score"] for test in document["tests"]) == 53
    assert {document[key] for key in ("output_format", "test_output_format", "test_name_format")} == {"text"}
    assert not any("visibility" in test for test in document["tests"])


def test_gradescope_shows_no_total_and_no_zero_after_a_grader_error():
    document = json.loads(gradescope_results(samples.broken()))
    alert, passed, broken = document["tests"]
    assert "score" not in document and "not your fault" in document["output"]
    assert alert["visibility"] == "hidden" and "SECRET" in alert["output"]
    assert passed["score"] == 7
    assert (broken["max_score"], "status" in broken) == (0, False) and "SECRET" not in broken["output"]
