"""The built-in course, through the whole harness."""

import ast
import dataclasses
import shutil
import sys

import pytest
from msgspec.structs import replace

from grader.audit.plan import Audit
from grader.authoring.model import MODEL_RULES
from grader.child.calls import bind, module_from, put_case
from grader.course.bank.builder import build_bank
from grader.course.bank.store import open_banks
from grader.course.code import CourseCode
from grader.course.freshness import sources_of
from grader.course.known_mistakes import known_in
from grader.course.launcher import settings_for
from grader.course.location import builtin_root, open_course
from grader.course.template import make_templates, templates
from grader.data import wire
from grader.errors import UsageError
from grader.feedback.snippets import reproduction
from grader.grading.suite import Verdict
from grader.pipeline import Grader, Scope
from grader.sandbox.runner import Runner
from grader.source.text import with_body
from grader.submission import Submission
from tests.toys import SOLUTION

COURSE = open_course(builtin_root())
each_assignment = pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)


@each_assignment
def test_the_template_is_not_stale(assignment):
    stored = (COURSE.root / "student_template" / f"{assignment.id}.py").read_text(encoding="utf-8")
    assert stored == templates(COURSE, assignment)[f"{assignment.id}.py"], "run `make template`"


def test_a_stub_keeps_no_helper_comment_or_body(toy_course):
    solution = SOLUTION.replace("def mean(", "SECRET = 3  # why\n\n# how\ndef mean(  # what\n")
    stub = make_templates({"stats.py": solution}, toy_course.assignments[0], {})["stats.py"]
    assert not [word for word in ("#", "SECRET", "_as_array", "return", "self.") if word in stub]
    assert stub.count("raise NotImplementedError") == 6
    assert "def __init__(self, average=mean)" in stub
    assert "The index of a largest value." in stub


@each_assignment
def test_every_task_has_fixed_cases_and_24_drawn_ones(builtin_course, assignment):
    assert sum(task.points for task in assignment.tasks) == 100
    for task in open_banks(builtin_course)[assignment.id].tasks.values():
        assert any(not check.is_drawn for check in task.checks)
        assert len({case.arguments for check in task.checks if check.is_drawn for case in check.cases}) >= 24
        assert any(check.hidden and not check.weak for check in task.checks)


def test_the_quick_audit_finds_nothing(builtin_course):
    course = open_course(builtin_course.root, ["naive_bayes"])
    findings = Audit(course, settings_for(course, confine=True), jobs=1, is_quick=True).run()
    assert findings.problems == []
    assert findings.taken["valid solutions get full marks"] >= 5


def test_the_code_in_a_report_is_short_and_gives_the_answer_that_was_judged(builtin_grader, monkeypatch):
    lengths = []
    for id, suite in builtin_grader.suites.items():
        monkeypatch.setitem(sys.modules, id, suite.code.solution)
        for check in (check for task in suite.tasks.values() for check in task.checks if not check.hidden):
            case, printed = check.cases[0], []
            code = reproduction(check, case)
            exec(code, {"print": printed.append, "__name__": "builtins"})
            assert [wire.encode_answer(value, suite.assignment.given) for value in printed] == [
                case.answer
            ], code
            exec(reproduction(check, case, at=()), {"print": printed.append, "__name__": "builtins"})
            assert len(str(printed[-1])) < 1500, code
            lengths.append(len(code.splitlines()))
    assert sum(length <= 12 for length in lengths) >= 0.9 * len(lengths)


def failed_checks(suite, task, source):
    """Which of the task's checks this source fails, run here and not in the sandbox."""
    module = module_from(source, suite.assignment.id)

    def is_right(check, case):
        outcome = put_case(bind(check.call, module), case.arguments, suite.assignment.given)
        return check.verdict(case, outcome) is Verdict.RIGHT

    return {c.id for c in suite.tasks[task].checks if not all(is_right(c, case) for case in c.cases)}


WINNERS_IN_FIRST_ARRAY = """
winners = np.array(self.hypotheses_[0].predict(X))
for row, votes in enumerate(_tallies(self.hypotheses_, self.alphas_, X)):
    winners[row] = max(votes, key=votes.get)
return winners
"""
NO_NEGATIVE_GAIN = """
X, best, found = np.asarray(X), 0, None
for j, kind in enumerate(kinds):
    for rule in candidate_splits(X[:, j], kind):
        if (gain := information_gain(y, _goes_left(X[:, j], rule), weights)) >= best:
            best, found = gain, (j, rule)
return found
"""


@pytest.mark.parametrize(
    ("id", "task", "body", "check"),
    [
        ("adaboost", "predict", WINNERS_IN_FIRST_ARRAY, "label_kinds"),
        ("decision_tree", "best_split", NO_NEGATIVE_GAIN, "zero_gain"),
    ],
    ids=["a label cut short", "a gain rounded below 0"],
)
def test_a_slip_that_rarely_shows_is_caught_in_public(builtin_grader, id, task, body, check):
    suite = builtin_grader.suites[id]
    source = with_body(COURSE.solution(suite.assignment), suite.assignment.task(task).target, body)
    assert check in failed_checks(suite, task, source)


def test_a_dummy_tree_cannot_show_that_predict_walks_it(builtin_grader):
    suite = builtin_grader.suites["decision_tree"]
    dummy = "self.root_ = Split(0, float(X[:, 0].min()), Leaf(0), Leaf(1))"
    source = with_body(COURSE.solution(suite.assignment), "DecisionTree.fit", dummy)
    strong = {check.id for check in suite.tasks["predict"].checks if check.hidden and not check.weak}
    assert strong <= failed_checks(suite, "predict", source)


def test_one_line_of_yaml_drops_a_task(tmp_path):
    lines = (COURSE.root / "assignments.yaml").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "assignments.yaml").write_text("".join(line for line in lines if "id: margins" not in line))
    (tmp_path / "reference").symlink_to(COURSE.reference)
    course = open_course(tmp_path, ["adaboost"])
    code = CourseCode(course, course.assignments[0])
    named = {*code.checks, *(each.task for each in [*code.laws, *known_in(code).usable, *code.pictures])}
    assert named == {task.id for task in course.assignments[0].tasks}
    assert "margins" not in code.probe_source + templates(course, code.assignment)["adaboost.py"]


def test_rewording_every_rule_redraws_nothing(tmp_path):
    codes = [CourseCode(COURSE, assignment) for assignment in COURSE.assignments]
    checks = [check for code in codes for task in code.checks.values() for check in task.values()]
    rules = {check.rule for check in checks}

    class Rewording(ast.NodeTransformer):
        def visit_Constant(self, node):
            return ast.Constant(f"Now: {node.value}") if node.value in rules else node

    shutil.copy(COURSE.root / "assignments.yaml", tmp_path)
    reference = shutil.copytree(COURSE.reference, tmp_path / "reference")
    for path in [*reference.glob("*/checks/*.py"), *reference.glob("*/laws.py")]:
        path.write_text(ast.unparse(Rewording().visit(ast.parse(path.read_text()))))
    course = open_course(tmp_path)
    for before, assignment in zip(codes, course.assignments, strict=True):
        after = CourseCode(course, assignment)
        new_rules = {c.rule for task in after.checks.values() for c in task.values()}
        assert new_rules & rules <= {rule.format(fit="fit") for rule in MODEL_RULES.values()}
        key = sources_of(COURSE, before.assignment, rules, ()).key
        assert sources_of(course, assignment, new_rules, ()).key == key


def test_an_index_for_a_label_costs_a_like_share_in_both_classifiers(builtin_grader):
    shares = []
    for id in ("naive_bayes", "adaboost"):
        suite = builtin_grader.suites[id]
        mistake = next(
            m for m in known_in(suite.code).usable if (m.task, m.id) == ("predict", "index_for_label")
        )
        source = mistake.apply(COURSE.solution(suite.assignment))
        failed, checks = failed_checks(suite, "predict", source), suite.tasks["predict"].checks
        parts = [(check.id in failed, check.weight / (1 + check.is_half)) for check in checks]
        shares.append(sum(weight for is_lost, weight in parts if is_lost) / sum(w for _, w in parts))
    assert 0.3 < shares[0] < 0.7
    assert abs(shares[0] - shares[1]) < 0.15


def test_a_solution_in_the_wrong_base_is_told_where_it_disagrees(tmp_path):
    shutil.copy(COURSE.root / "assignments.yaml", tmp_path)
    solution = shutil.copytree(COURSE.reference, tmp_path / "reference") / "decision_tree/decision_tree.py"
    solution.write_text(solution.read_text().replace("math.log2", "math.log"))
    course = open_course(tmp_path, ["decision_tree"])
    with pytest.raises(
        UsageError, match=r"(?s)(?=.*textbook)(?=.*entropy)(?=.*is 0.693147, but should be 1)"
    ):
        build_bank(CourseCode(course, course.assignments[0]))


def test_an_endless_helper_costs_one_whole_limit_pictures_included(
    builtin_course, builtin_grader, monkeypatch
):
    config = replace(builtin_course.config, limits=replace(builtin_course.config.limits, call_seconds=1))
    course = dataclasses.replace(builtin_course, config=config)
    ask, limits_spent = Runner.ask, []

    def noting_timeouts(runner, probe, cases, seconds, budget, **options):
        outcomes = ask(runner, probe, cases, seconds, budget, **options)
        if outcomes[-1].fault and outcomes[-1].fault.kind == "timeout":
            limits_spent.append(seconds)
        return outcomes

    monkeypatch.setattr(Runner, "ask", noting_timeouts)
    endless = with_body(course.solution(course.assignments[1]), "entropy", "while True: pass")
    submission = Submission(student="s", files={"decision_tree.py": endless.encode()})
    grader = Grader(course, open_banks(course), builtin_grader.launcher)
    result = grader.grade(
        submission, {"decision_tree": ["entropy", "information_gain"]}, Scope(mending=False)
    )
    assert [task.score for task in result.tasks] == [0, 10]
    assert limits_spent.count(1) == 1
