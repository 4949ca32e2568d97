import pytest
from msgspec import json

from grader.course.location import open_course
from grader.course.template import templates
from grader.submission import Submission
from tests.conftest import grader_for
from tests.toys import SOLUTION, TASKS, copy_course, grade, lead, losers, source, task


def test_the_solution_gets_full_marks(toy_grader):
    result = grade(toy_grader, SOLUTION)
    assert (result.score, result.max_score) == (50, 50)
    assert {task.status for task in result.tasks} == {"passed"}


def test_the_template_and_an_absent_module_are_not_attempted(toy_grader):
    template = grade(toy_grader, templates(toy_grader.course, toy_grader.course.assignments[0])["stats.py"])
    absent = toy_grader.grade(Submission(student="s", files={}))
    for result in (template, absent):
        assert (result.score, {task.status for task in result.tasks}) == (0, {"not_attempted"})
        assert not any(check.failure for task in result.tasks for check in task.checks)


def test_nearly_right_code_loses_only_its_stratum(toy_grader):
    largest = task(grade(toy_grader, source(largest="values = abs(values)\nRIGHT")), "largest")
    assert [check.id for check in largest.checks if check.status == "failed"] == [
        "negative",
        "negative.hidden",
    ]
    assert largest.score == round(10 * 2 / 3, 2)


@pytest.mark.parametrize(
    "body", ["return len(values) - 1 - np.argmax(values[::-1])", "return float(values.argmax())"]
)
def test_any_tie_break_and_any_type_of_number_is_right(toy_grader, body):
    assert losers(grade(toy_grader, source(largest=body))) == []


def test_renamed_parameters_cost_nothing(toy_grader):
    assert losers(grade(toy_grader, SOLUTION.replace("values", "xs"))) == []


def test_changing_an_argument_costs_that_check_alone(toy_grader):
    result = grade(toy_grader, source(largest="at = np.argmax(values)\nvalues *= 2\nreturn at"))
    failed = [check.id for check in task(result, "largest").checks if check.status == "failed"]
    assert failed == ["arguments_unchanged", "arguments_unchanged.hidden"]
    assert "`values`" in lead(result, "largest").message


@pytest.mark.parametrize(
    "chance",
    [
        "random.random()",
        "random.Random().random()",
        "random.SystemRandom().random()",
        "np.random.rand()",
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
        "hash('text')",
    ],
)
def test_chance_gives_the_same_result_every_time(toy_grader, patient_grader, chance):
    text = source(top="import random", largest=f"return {chance}")
    assert json.encode(grade(toy_grader, text)) == json.encode(grade(patient_grader, text))


def test_addresses_and_scratch_folders_stay_out_of_results(toy_grader, patient_grader):
    text = source(largest="import os\nprint(object(), os.getcwd())\nraise ValueError(largest, __file__)")
    assert json.encode(grade(toy_grader, text)) == json.encode(grade(patient_grader, text))


def test_a_judge_that_raises_is_a_grader_error_for_its_task_alone(toy_course, tmp_path):
    edit = (
        "reference/stats/laws.py",
        "    expect(answer, [",
        "    1 / (answer[0] + 7)\n    expect(answer, [",
    )
    with grader_for(open_course(copy_course(toy_course, tmp_path / "c", edit))) as grader:
        result = grade(grader, source(total="return -7"))
    assert [task.status for task in result.tasks] == ["grader_error"] + ["passed"] * (len(TASKS) - 1)
    assert "laws.py, line 9: ZeroDivisionError" in task(result, "total").error
    assert task(result.for_student(), "total").error is None
