import pytest
from msgspec.structs import replace

from grader.course.bank.builder import build_bank
from grader.course.bank.store import bank_path
from grader.course.code import CourseCode
from grader.course.location import open_course
from grader.errors import UsageError
from grader.kit.release.new_course import write_course
from tests.toys import copy_course


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "probes.py",
            "student.total(values),",
            "student.totl(values),",
            r"probes.py, line 14: AttributeError",
        ),
        (
            "checks.py",
            'Task("total",',
            'Task("total", tolerance=1e-6,',
            r"checks.py, line 25: .* Tolerance\(",
        ),
    ],
)
def test_an_authors_error_points_at_the_authors_line(toy_course, tmp_path, file, old, new, message):
    course = open_course(copy_course(toy_course, tmp_path / "course", (f"reference/stats/{file}", old, new)))
    code = CourseCode(course, course.assignments[0])
    with pytest.raises(UsageError, match=message):
        build_bank(code)


def test_a_new_course_replaces_nothing(tmp_path):
    (tmp_path / "assignments.yaml").write_text("mine")
    with pytest.raises(UsageError, match="is not empty"):
        write_course(tmp_path)


def test_allowing_torch_calls_for_another_bank_since_it_widens_the_tolerance(toy_course):
    def bank_with(*allowed):
        assignment = replace(toy_course.assignments[0], allowed_imports=list(allowed))
        return bank_path(toy_course, assignment)

    assert bank_with("numpy") == bank_with("numpy", "pandas") != bank_with("numpy", "torch")
