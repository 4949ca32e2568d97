"""The second course, in examples/, graded and audited."""

import re
import shutil
from pathlib import Path

import pytest

from grader.audit.plan import Audit
from grader.course.launcher import settings_for
from grader.course.location import open_course
from grader.grading.scope import Scope
from grader.kit.release.kit import write_kit
from grader.kit.release.starter import write_template
from grader.submission import Submission
from tests.conftest import grader_for
from tests.release.commands import edit, python

ROOT = Path(__file__).parents[2] / "examples"
COURSE = open_course(ROOT)
# For each assignment: a task that another one calls, and a mistake in it.
SLIPS = {
    "knn": ("distances", "** 2", "** 4"),
    "linear": ("gradient", "2 * X.T", "X.T"),
    "network": ("forward", ' + params["b1"]', ""),
    "concepts": ("covered", "if all(", "if any("),
    "penguins": ("standardise", "std(ddof=0)", "std()"),
}
each_assignment = pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)


@pytest.fixture
def copy(tmp_path):
    """With fewer cases, to save time."""
    shutil.copytree(ROOT / "reference", tmp_path / "reference")
    config = (ROOT / "assignments.yaml").read_text()
    (tmp_path / "assignments.yaml").write_text(config + "cases_per_task: {public: 8, hidden: 8}\n")
    tests = tmp_path / "reference/network/test_network.py"
    tests.write_text(
        re.sub(r"(@settings.*\n)?@given", "@settings(max_examples=4)\n@given", tests.read_text())
    )
    return tmp_path


@each_assignment
def test_an_example_is_short(assignment):
    folder = ROOT / "reference" / assignment.id
    code = [path for path in folder.glob("*.py") if path.stem != assignment.id]
    entry = (ROOT / "assignments.yaml").read_text().split(f"  - id: {assignment.id}\n")[1].split("  - id:")[0]
    assert 1 + entry.count("\n") + sum(path.read_text().count("\n") for path in code) <= 60


def test_the_templates_are_not_stale(copy):
    course = open_course(copy)
    for assignment in course.assignments:
        write_template(course, assignment)
        (made,) = (copy / "student_template").glob(f"{assignment.id}.*")
        stored = ROOT / "student_template" / made.name
        assert stored.read_text() == made.read_text(), "run `grader template` in examples/"


@each_assignment
def test_the_audit_is_sound_and_a_mistake_costs_only_its_task(assignment, copy):
    course = open_course(copy, [assignment.id])
    parts = ["solutions"]
    findings = Audit(course, settings_for(course, confine=True), jobs=1, parts=parts, is_quick=True).run()
    assert findings.problems == []
    assert findings.passed["valid solutions get full marks"] == 4

    task, right, wrong = SLIPS[assignment.id]
    source = course.solution(assignment).replace(right, wrong)
    submission = Submission(student="s", files={assignment.task_files[0]: source.encode()})
    with grader_for(course) as grader:
        result = grader.grade(submission, scope=Scope(diagnosis=False, evidence=False, mending=False))
    tasks = [each for each in result.assignments[0].tasks if not assignment.task(each.id).manual]
    assert [each.id for each in tasks if each.score < each.max_score] == [task]


@each_assignment
def test_a_kit_of_it_alone_has_all_the_code_that_it_runs(assignment, copy):
    course, kit = open_course(copy, [assignment.id]), copy / "kit"
    write_kit(course, kit)
    (kit / f"{assignment.id}.ipynb").unlink(missing_ok=True)
    work = kit / assignment.task_files[0]
    work.write_text(course.solution(assignment))
    for command in (["grader", "check"], ["pytest", "-q", "tests"]):
        done = python(kit, "-m", *command)
        assert done.returncode == 0, done.stdout + done.stderr

    task, right, wrong = SLIPS[assignment.id]
    edit(work, right, wrong)
    done = python(kit, "-m", "grader", "check")
    assert (done.returncode, done.stderr) == (1, "")
    assert f"Next: fix `{task}`" in done.stdout
