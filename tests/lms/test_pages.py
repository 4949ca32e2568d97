import pytest

from grader.report.html import render_report, student_page
from grader.result import Excerpt, Provenance
from tests.report import samples


@pytest.mark.parametrize(
    ("student", "name"), [("a", None), ("b", "b"), ("c&d", samples.HOSTILE), ("e", "Zoë O'Neil")]
)
def test_a_shared_rendering_is_each_student_s_own_report(student, name):
    result = samples.perfect(student=student, name=name)
    result.provenance, result.tasks[0].source = Provenance(submission=student), Excerpt("a.py", 1, student)
    assert student_page(result).decode() == render_report(result)
