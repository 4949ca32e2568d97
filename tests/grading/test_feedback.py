import subprocess
import sys

import pytest

from grader.audit.programs import with_bodies
from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.data import wire
from grader.pipeline import Grader, Scope
from grader.submission import Submission
from tests.toys import copy_course, grade, lead, source, task


@pytest.mark.parametrize(
    ("id", "body", "mistake", "words"),
    [
        ("total", "return sum(list(values)[:0:-1])", "skips_first", "first value"),
        ("largest", "return max(range(len(values)), key=lambda i: (-values[i], i))", "smallest", "smallest"),
        ("total", "return 2 * sum(values)", "general.factor", "2 times"),
        ("total", "return sum(values) * np.log(2)", "general.factor", "ln 2"),
        ("total", "return sum(values) - 3", "general.offset", "3 less"),
        ("total", "return -sum(values)", "general.sign", "sign"),
        ("total", "return 1 - sum(values)", "general.complement", "1 minus"),
        ("total", "return 100 * sum(values)", "general.percentage", "percentage"),
        ("total", "return np.mean(values)", "general.mean_for_sum", "length of `values`"),
        ("total", "return sum(values[:-1])", "general.variant.shortened_input", "last item"),
        ("shift", "return (values - self.centre_)[::-1]", "general.reversed", "reverse order"),
        ("total", "sum(values)", "general.none", "`None`"),
        ("total", "return np.log(values).sum() * 0 + sum(values)", "general.nan", "NaN"),
        ("total", "return np.mat(values).sum()", "general.numpy_name", "`np.mat` was removed"),
        ("total", "import pandas; return pandas.Series(values).sum()", "general.missing_module", "pandas"),
        ("mean", "return np.mean(values)", "general.variant.ignored_argument", "`weights`"),
        ("shift", "return (values - self.centre_)[:, None]", "general.shape", "`shifted`"),
        ("largest", "values += 1\nRIGHT", "general.changes_arguments", "`values`"),
        ("total", "SEEN.extend(values)\nreturn sum(SEEN)", "general.state_kept", "kept"),
    ],
)
def test_a_mistake_is_named_by_its_behaviour(toy_grader, id, body, mistake, words):
    result = task(grade(toy_grader, source(top="SEEN = []", **{id: body})), id)
    assert result.mistake == mistake
    assert words in result.diagnosis


@pytest.mark.parametrize(
    "body", ["return sum(values[1:]) if values[0] > 0 else 0", "return sum(values**5) + 3", "return 4.0"]
)
def test_no_diagnosis_is_given_unless_it_explains_every_case(toy_grader, body):
    assert task(grade(toy_grader, source(total=body)), "total").diagnosis is None


def test_a_mistake_is_named_if_the_code_escapes_it_on_a_few_cases_only(toy_grader):
    checks = toy_grader.suites["stats"].bank.tasks["total"].checks
    firsts = [wire.decode_case(case.arguments)["values"].tolist() for case in checks[0].cases]
    few, many = (
        source(total=f"return sum(values[list(values) not in {some}:])") for some in (firsts[:1], firsts)
    )
    assert "escapes it on a few" in task(grade(toy_grader, few), "total").diagnosis
    assert task(grade(toy_grader, many), "total").diagnosis is None


def test_the_pattern_of_failure_is_observed(toy_grader):
    total = task(grade(toy_grader, source(total="return sum(abs(values))")), "total")
    assert total.observations == ["On the public cases, it fails exactly when a value is negative."]


@pytest.mark.parametrize(
    ("id", "body", "shown"),
    [
        ("total", "return sum(values[:2])", "values = np.array([1.0, 1.0, 1.0])"),
        ("fit", "self.centre_ = max(values)", "values = np.array(["),
    ],
)
def test_the_case_shown_is_small_and_can_be_pasted(toy_grader, tmp_path, id, body, shown):
    text = source(**{id: body})
    failure = lead(grade(toy_grader, text), id)
    assert shown in failure.code
    (tmp_path / "stats.py").write_text(text)
    script = f"import numpy; numpy.set_printoptions(legacy='1.25')\n{failure.code}\nassert len(values) <= 3"
    pasted = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert pasted.stdout.strip() == failure.returned != failure.expected


def test_a_misspelt_attribute_is_named(toy_grader):
    result = grade(toy_grader, source().replace("self.centre_", "self.centre"))
    assert task(result, "fit").diagnosis.startswith("Your `Centre` has no `centre_`.")


@pytest.mark.parametrize(
    "edit",
    [
        '{"np.argmax": "np.argmin("}',
        '{"not in the solution": ""}',
        '{"return int(np": "undefined\\n    return int(np"}',
    ],
)
def test_a_broken_catalogue_entry_costs_feedback_and_no_mark(toy_course, toy_grader, tmp_path, edit):
    change = ("reference/stats/mistakes.py", '{"np.argmax": "np.argmin"}', edit)
    course = open_course(copy_course(toy_course, tmp_path / "course", change))
    result = grade(Grader(course, open_banks(course), toy_grader.launcher), source(largest="return 0"))
    assert [task.id for task in result.tasks if task.status != "passed"] == ["largest"]
    assert task(result, "largest").status == "failed"
    assert "mistakes.py" in task(result, "largest").error


def test_an_exception_is_not_named_after_a_mistake_that_raises_on_more_cases(
    toy_course, toy_grader, tmp_path
):
    checks = toy_grader.suites["stats"].bank.tasks["total"].checks
    lowest = min(
        wire.decode_case(case.arguments)["values"].min() for c in checks if not c.hidden for case in c.cases
    )
    edits = {"np.sum(_as_array(values))": "np.sum(values) if min(values) >= 0 else int('')"}
    entry = f'Mistake("total", "negatives", "It fails on all negatives.", {edits})]'
    course = open_course(
        copy_course(toy_course, tmp_path / "c", ("reference/stats/mistakes.py", "\n]", f"\n{entry}"))
    )
    grader = Grader(course, open_banks(course), toy_grader.launcher)
    everywhere, nearly = (
        source(total=f"if {low} < min(values) < 0: int('')\nRIGHT") for low in (lowest - 1, lowest)
    )
    assert task(grade(grader, everywhere), "total").mistake == "negatives"
    assert task(grade(grader, nearly), "total").mistake is None


MARGINALS = [
    "return np.exp(logs) / np.prod(each, axis=0)[:, None]",
    "return np.exp(logs - np.log(each).sum(axis=0)[:, None])",
    "return [[p / math.prod(m) for p in row] for row, m in zip(np.exp(logs).tolist(), each.T.tolist())]",
    "return np.exp(logs) / np.maximum(np.prod(each, axis=0), 1e-300)[:, None]",
    "return np.prod(factors / each[:, :, None], axis=0) * (self.priors_ if use_prior else 1)",
]


@pytest.mark.parametrize("last_line", MARGINALS)
def test_a_mistake_is_named_whether_or_not_its_spelling_underflows(builtin_grader, last_line):
    body = f"""import math
factors = np.array([table[:, codes].T for table, codes in zip(self.likelihoods_, X.T)])
each, logs = factors @ self.priors_, np.log(factors).sum(axis=0) + use_prior * np.log(self.priors_)
{last_line}"""
    solution = builtin_grader.course.solution(builtin_grader.suites["naive_bayes"].assignment)
    files = {"naive_bayes.py": with_bodies({"": solution}, {"NaiveBayes.predict_proba": body})[""].encode()}
    scope = Scope(hidden=False, evidence=False, mending=False)
    result = builtin_grader.grade(
        Submission(student="s", files=files), {"naive_bayes": ["predict_proba"]}, scope
    )
    assert result.tasks[0].mistake == "evidence_from_marginals"


@pytest.mark.parametrize(
    ("id", "old", "new", "mistake"),
    [
        ("cross_validate", "range(k)) / k", "range(k))", "general.sum_for_mean"),
        ("predict", "in np.asarray(X)])", "in np.asarray(X)])[:, None]", "general.shape"),
        ("fit", "        return self\n", "", "general.return_self"),
    ],
)
def test_a_general_mistake_is_named_though_the_checks_have_several_probes(
    builtin_grader, id, old, new, mistake
):
    solution = builtin_grader.course.solution(builtin_grader.suites["decision_tree"].assignment)
    work = Submission(student="s", files={"decision_tree.py": solution.replace(old, new).encode()})
    scope = Scope(hidden=False, evidence=False, mending=False)
    assert builtin_grader.grade(work, {"decision_tree": [id]}, scope).tasks[0].mistake == mistake
