"""What is drawn, when it is drawn again, and what becomes of a bank that is damaged or old."""

import dataclasses
import itertools
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.authoring import require
from grader.course import freshness
from grader.course.bank.bank_file import History, read_bank, read_history, write_bank
from grader.course.bank.drawing import Drawing
from grader.course.bank.format import StoredCase
from grader.course.bank.private_seed import privately_seeded
from grader.course.bank.store import bank_files, bank_path, open_banks
from grader.course.bank.upkeep import store_bank
from grader.course.code import CourseCode
from grader.course.importing import package_of
from grader.course.limits import Needs, fitted
from grader.course.location import builtin_root, open_course
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.data.plain import to_plain
from grader.errors import UsageError
from grader.pipeline.solution import require_solution_passes
from grader.sandbox.limits import Limits


def drawn(strategy, is_legal=lambda x: True, wanted=10):
    def admit(arguments):
        require(is_legal(wire.decode_case(arguments).x))
        return StoredCase(arguments, b"", None)

    drawing = Drawing(st.fixed_dictionaries({"x": strategy}), admit)
    return [[wire.decode_case(case.arguments).x for case in drawing.part(wanted, key)] for key in "ab"]


def test_the_public_part_has_the_simplest_case_and_the_bounds():
    public, hidden = drawn(st.lists(st.integers(-777, 999), max_size=40))
    numbers = list(itertools.chain(*public))
    assert [] in public
    assert (max(map(len, public)), min(numbers), max(numbers)) == (40, -777, 999)
    assert not any(case in public for case in hidden)


@pytest.mark.parametrize(
    ("strategy", "measure", "ends"),
    [
        (st.floats(-2.5, 7.25), float, (-2.5, 7.25)),
        (st.integers(500, 900) | st.integers(3, 90) | st.just(100), int, (3, 900)),
        (st.integers(1, 999).filter(lambda n: n % 2 == 0), int, (2, 998)),
        (st.integers(1, 60).flatmap(lambda n: st.sets(st.integers(), min_size=n, max_size=n)), len, (1, 60)),
        (st.text(min_size=2, max_size=90), len, (2, 90)),
        (st.sets(st.integers(0, 999), max_size=30), len, (0, 30)),
        (st.lists(st.integers(3, 5000), min_size=1), max, (3, 5000)),
        (arrays(float, array_shapes(max_dims=1, max_side=70), elements=st.floats(0, 1)), len, (1, 70)),
    ],
)
def test_each_kind_of_bound_is_reached(strategy, measure, ends):
    measures = list(map(measure, drawn(strategy, wanted=3)[0]))
    assert (min(measures), max(measures)) == ends


def test_the_simplest_case_is_the_simplest_legal_one():
    assert drawn(st.lists(st.integers()), lambda x: len(x) > 1, wanted=2)[0][0] == [0, 0]


def test_a_small_strategy_gives_what_it_has():
    public, hidden = drawn(st.integers(1, 4))
    assert (sorted(public), hidden) == ([1, 2, 3, 4], [])
    with pytest.raises(ValueError, match="0 usable new cases"):
        drawn(st.booleans(), lambda x: False)


FILES = {
    "assignments.yaml": """
seed: 1
hidden_seed: 31415926535897932
cases_per_task: {public: 4, hidden: 4}
assignments:
  - id: one
    files: [step.txt]
    tasks:
      - {id: add, points: 1}
      - {id: push, points: 1, in_place: [xs]}
      - {id: LIMIT, points: 1}
      - {id: essay, points: 1, manual: true}
  - {id: two, tasks: [{id: other, points: 1}]}
""",
    "reference/one/step.txt": "2",
    "reference/one/one.py": '''
LIMIT = 10**30
def add(n):
    """Add the step."""
    return n + int(open("step.txt").read())  # a comment
def push(xs):
    xs.append((1,))
''',
    "reference/one/checks.py": '''
from grader.authoring import Between, Task, expect
from ..two.inputs import NUMBERS
add, push, limit = Task("add"), Task("push"), Task("LIMIT")
add.check("sums", "It adds.", NUMBERS, weight=1)
push.check("end", "It pushes.", [{"xs": []}])
check = limit.check
check("value", "It is large.")
def floor(case):
    return case.n - 0
@add.judge([{"n": 1}])
def grows(case, answer):
    """It grows."""
    expect(answer, Between(floor(case)))
''',
    "reference/two/inputs.py": """
from hypothesis import strategies as st
NUMBERS = st.fixed_dictionaries({"n": st.integers(0, 900)})
""",
    "reference/two/two.py": "def other(): return 1",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def edit(folder, name, old, new):
    path = next(folder.rglob(name))
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def stored(folder, id="one"):
    """As `open_banks` does, but in this process, which is much quicker."""
    course = open_course(folder, [id])
    package = package_of(course)
    for name in [name for name in sys.modules if name.startswith(package)]:
        del sys.modules[name]
    for cache in list(folder.rglob("__pycache__")):
        shutil.rmtree(cache)
    path = bank_path(course, course.assignments[0])
    news = store_bank(CourseCode(course, course.assignments[0]), path)
    return read_bank(path), path, news


def test_data_files_variables_and_final_values_are_in_the_answers(folder):
    tasks = stored(folder)[0].tasks
    answers = {id: wire.decode_answer(task.checks[0].cases[0].answer) for id, task in tasks.items()}
    assert answers == {"add": 2, "push": {"returned": None, "xs": [[1]]}, "LIMIT": 10**30}
    assert not tasks["push"].has_mutable_arguments


def test_rewording_draws_nothing(folder, monkeypatch):
    old = stored(folder)[0]
    monkeypatch.setattr(Drawing, "part", None)
    edit(folder, "checks.py", '"It adds.", NUMBERS, weight=1', '"It sums.", NUMBERS, weight=3')
    edit(folder, "checks.py", "It is large.", "It is huge.")
    edit(folder, "checks.py", "It grows.", "It is larger.")
    edit(folder, "one.py", "Add the step.", "Add.")
    edit(folder, "one.py", "a comment", "another")
    new, _, news = stored(folder)
    assert (new.digest, news) == (old.digest, [])
    assert {(k.rule, k.weight) for k in new.tasks["add"].checks} == {("It sums.", 3), ("It is larger.", 1)}


@pytest.mark.parametrize(
    ("change", "is_same_course", "has_same_cases"),
    [
        (("inputs.py", "900", "800"), False, False),
        (("checks.py", "case.n - 0", "case.n - 1"), False, True),
        (("step.txt", "2", "3"), False, False),
        (("two.py", "return 1", "return 2"), True, True),
        (("assignments.yaml", "points: 1}", "points: 2}"), True, True),
    ],
)
def test_an_edit_reaches_the_assignments_that_use_the_file(folder, change, is_same_course, has_same_cases):
    old = stored(folder)[0]
    edit(folder, *change)
    new, _, news = stored(folder)
    assert (new.digest == old.digest, not news) == (is_same_course, has_same_cases)


def test_the_answers_are_those_of_a_students_process(folder):
    edit(folder, "one.py", "xs.append((1,))", "import random; xs.append(random.random())")
    stored(folder)
    course = open_course(folder, ["one"])
    require_solution_passes(course, open_banks(course))


def test_a_solution_that_does_not_repeat_its_answers_is_stopped(folder):
    edit(folder, "one.py", "xs.append((1,))", "import time; xs.append(time.time_ns())")
    stored(folder)
    course = open_course(folder, ["one"])
    with pytest.raises(UsageError, match=r"does not get full marks.*\n  push: it fails the check 'end'"):
        require_solution_passes(course, open_banks(course))


def test_limits_grow_with_what_the_solution_needs_unless_the_author_set_them(folder):
    edit(folder, "one.py", "xs.append((1,))", "import numpy; xs.append(numpy.empty(80 * 2**20).size)")
    bank = stored(folder)[0]
    course = open_course(folder, ["one"])
    require_solution_passes(course, {"one": bank})
    assert fitted(Limits(), Needs(1, 8, 1024)) == Limits(
        call_seconds=10, task_seconds=80, assignment_seconds=320, memory_mb=3072
    )
    assert fitted(Limits(call_seconds=2), Needs(1, 1, 0)) == Limits(call_seconds=2)


def test_a_judge_that_returns_false_fails_the_case(folder):
    edit(folder, "checks.py", "expect(answer, Between(floor(case)))", "return answer < case.n")
    with pytest.raises(UsageError, match=r"disagrees with the check 'grows'.*breaks the rule"):
        stored(folder)


def test_an_argument_that_may_change_is_no_part_of_the_answer(folder):
    edit(folder, "assignments.yaml", "in_place", "may_change")
    task = stored(folder)[0].tasks["push"]
    assert wire.decode_answer(task.checks[0].cases[0].answer) is None
    assert not task.has_mutable_arguments


def test_a_redraw_names_another_hypothesis(folder):
    bank, path, _ = stored(folder)
    write_bank(path, bank, History(sources=read_history(path).sources, hypothesis="6.150.0"))
    edit(folder, "inputs.py", "900", "800")
    assert "drawn by Hypothesis 6.150.0" in stored(folder)[2][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("one.py", "10**30", "[len]"), "holds <builtin_function_or_method object>, which cannot be carried"),
        (("checks.py", '"xs": []', '"xs": [len]'), "builtin_function_or_method cannot be carried"),
        (("assignments.yaml", ", in_place: [xs]", ""), "changes the argument xs.*`in_place`"),
    ],
)
def test_what_cannot_be_judged_is_refused(folder, change, message):
    edit(folder, *change)
    with pytest.raises(UsageError, match=message):
        stored(folder)


def test_any_flipped_bit_is_found(folder):
    path = stored(folder)[1]
    course, data = open_course(folder, ["one"]), path.read_bytes()
    for at in [*range(0, len(data), 41), *range(len(data) - 40, len(data), 3)]:
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        with pytest.raises(UsageError, match="is damaged"):
            open_banks(course)


def test_a_large_file_is_read_again_only_once_it_has_changed(folder, monkeypatch):
    course, path = open_course(folder, ["one"]), folder / "reference/one/step.txt"
    path.write_bytes(bytes(2**21))
    before = bank_path(course, course.assignments[0])
    with monkeypatch.context() as patch:
        patch.setattr(freshness.hashlib, "file_digest", None)
        assert bank_path(course, course.assignments[0]) == before
    path.write_bytes(bytes(2**21) + b"1")
    assert bank_path(course, course.assignments[0]) != before


def test_the_published_seed_gives_way_to_a_private_one_that_is_kept(folder):
    published, said = dataclasses.replace(open_course(builtin_root()), bank_override=folder / "bank"), []
    first, second = (privately_seeded(published, said.append) for _ in range(2))
    assert first.config.hidden_seed == second.config.hidden_seed != published.config.hidden_seed
    assert len(said) == 1
    assert folder / "bank/hidden_seed" in bank_files(first)
    own = open_course(folder)
    assert privately_seeded(own) is own


@pytest.fixture
def old_folder(tmp_path):
    shutil.copytree(Path(__file__).with_name("old_banks"), tmp_path / "old")
    (tmp_path / "old/banks").rename(tmp_path / "old/.bank")
    return tmp_path / "old"


def test_a_bank_of_format_1_keeps_its_cases_and_its_verdicts(old_folder):
    (file,) = old_folder.glob(".bank/words-*")
    old, said = read_bank(file, must_be_sealed=False).tasks["lengths"], []
    for _ in range(2):
        new = open_banks(open_course(old_folder, ["words"]), said.append)["words"].tasks["lengths"]
    assert sum("simplest case" in line for line in said) == 1
    cases = [[(c.arguments, c.accepted) for k in task.checks for c in k.cases] for task in (old, new)]
    assert cases[0] == cases[1]
    for arguments, accepted in cases[1]:
        words = wire.decode_case(arguments).words
        right = {len(word): {other for other in words if len(other) == len(word)} for word in words}
        assert decode_pattern(accepted).accepts(to_plain(right))
        assert decode_pattern(accepted).accepts(to_plain(dict.fromkeys(right, "x"))) == (not words)


def test_a_bank_of_format_2_keeps_its_cases_through_a_rewording(old_folder):
    (file,) = old_folder.glob(".bank/spread-*")
    old = read_bank(file).tasks["spread"].cases_digest()
    assert stored(old_folder, "spread")[0].tasks["spread"].cases_digest() == old
    edit(old_folder, "spread.py", "The range", "The width")
    assert stored(old_folder, "spread")[0].tasks["spread"].cases_digest() == old


def test_a_bank_of_format_1_with_placeholders_is_refused_until_it_is_deleted(old_folder):
    with pytest.raises(UsageError, match=r"holds placeholders in place of the answers of power.*Delete"):
        stored(old_folder, "big")
    next(old_folder.glob(".bank/big-*")).unlink()
    assert wire.decode_answer(stored(old_folder, "big")[0].tasks["power"].checks[0].cases[0].answer) == 2**100


@pytest.mark.parametrize(
    ("answer", "options", "is_refused"),
    [
        ("0.01**n", "", True),
        ("0.01**n", "tolerance=Tolerance(0, 1e-6)", False),
        ("sum([1 / n] * n)", "", False),
    ],
)
def test_answers_that_the_default_tolerance_cannot_tell_apart_are_refused(
    tmp_path, answer, options, is_refused
):
    (own := tmp_path / "reference/one").mkdir(parents=True)
    (own / "one.py").write_text(f"def f(n): return {answer}")
    (own / "checks.py").write_text(
        f"from grader.authoring import Task, Tolerance\nf = Task('f', {options})\n"
        "f.check('v', 'Right.', [{'n': 2}, {'n': 6}, {'n': 10}])"
    )
    (tmp_path / "assignments.yaml").write_text(
        "seed: 1\nhidden_seed: 2\nassignments: [{id: one, tasks: [{id: f, points: 1}]}]"
    )
    if is_refused:
        with pytest.raises(UsageError, match="a constant would get full marks"):
            stored(tmp_path)
    else:
        assert len(stored(tmp_path)[0].tasks["f"].checks[0].cases) == 3
