import pytest

from grader.course.bank.store import open_banks
from grader.data import wire
from grader.pipeline import Grader
from grader.source.edits.kinds import KINDS
from tests.toys import grade, line_of, source, task

POSITION = """\
def position(x, xs):
    count = 0
    for item in xs:
        if item < x:
            count += 1
    return count
"""


@pytest.fixture(scope="module")
def mending_grader(toy_grader):
    return Grader(toy_grader.course, open_banks(toy_grader.course), toy_grader.launcher)


@pytest.mark.parametrize(
    ("old", "new", "line", "kind"),
    [
        ("item < x", "item <= x", 4, "boundary"),
        ("count = 0", "count = 1", 2, "constant"),
        ("count += 1", "count = 1", 5, "update"),
        ("return count", "return cuont", 6, "name"),
        ("return count", "print(count)", 6, "return"),
        ("return count", "print count", 6, "syntax"),
        ("    return count", "        return count", 6, "indentation"),
        ("\n    return count", "", 5, "missing_return"),
        ("count = 0", "count = 0 * xs[0] * xs[-1]", 2, "edge"),
    ],
)
def test_the_faulty_line_is_found(graded, old, new, line, kind):
    result = graded("position", POSITION.replace(old, new))
    assert (result.location.file, result.location.line) == ("lists.py", line)
    assert result.edits[-1].adds_a_line == (kind in ("missing_return", "edge"))
    assert KINDS[kind].advice.format(name="cuont") in [edit.advice for edit in result.edits]


def test_comments_and_a_docstring_change_nothing_but_the_line(graded):
    wrong = POSITION.replace("return count", "return count * 2")
    remarks = '    """' + "A long story.\n" * 100 + '    """\n' + "    # count = item + xs[0]\n" * 200
    (plain,) = graded("position", wrong).edits
    (remarked,) = graded("position", wrong.replace("    count = 0\n", remarks + "    count = 0\n")).edits
    assert (remarked.line, remarked.after) == (plain.line + 301, plain.after)


def test_a_name_from_a_missing_module_is_what_the_advice_is_about(graded):
    text = "from oldtools import xrange\n" + POSITION.replace(
        "item in xs", "item in [xs[i] for i in xrange(len(xs))]"
    )
    assert [edit.advice for edit in graded("position", text).edits] == [
        KINDS["name"].advice.format(name="xrange")
    ]


def test_two_faults_are_both_found(graded):
    text = POSITION.replace("item < x", "item <= x").replace("    count = 0\n", "")
    result = graded("position", text + "\n# é\n")
    assert [edit.line for edit in result.edits] == [3, 4]


def test_a_loop_that_never_ends_is_mended_and_the_result_repeats(graded):
    text = """
    def position(x, xs):
        at = 0
        while at < len(xs) and xs[at] < x:
            at *= 1
        return at
    """
    first, second = (graded("position", text).edits for _ in range(2))
    assert first == second
    assert [(edit.line, edit.after.strip()) for edit in first] == [(4, "at += 1")]


def test_what_one_edit_left_in_a_cache_does_not_hide_the_next(graded):
    text = """
    import functools
    @functools.cache
    def is_below(item, x):
        return item <= x
    SEEN = {}
    def position(x, xs):
        if (x, *xs) not in SEEN:
            SEEN[x, *xs] = sum(is_below(item, x) for item in xs)
        return SEEN[x, *xs]
    """
    assert [edit.after.strip() for edit in graded("position", text).edits] == ["return item < x"]


def test_the_fault_is_followed_into_a_helper_in_another_file(mending_grader):
    text = source(top="import extra", total="return extra.add_up(values)")
    helper = "def add_up(values):\n    label = 'Σ'; found = 1.0\n    return found + values.sum()\n"
    result = task(grade(mending_grader, text, extra=helper), "total")
    assert result.location.file == "extra.py"


def test_another_tasks_function_is_never_blamed(mending_grader):
    text = source(mean="return total(values) / total(values * 0 + 1)")
    result = task(grade(mending_grader, text), "mean")
    assert result.status == "failed"
    assert all(edit.line > line_of(text, "def mean") for edit in result.edits)


def test_only_staff_see_the_edit(mending_grader):
    result = grade(mending_grader, source(largest="return int(np.argmin(values))"))
    assert "argmax" in task(result, "largest").edits[0].after
    assert "argmax" not in repr(task(result.for_student(), "largest").edits)


def test_an_edit_that_fits_only_the_public_cases_is_not_reported(graded, plain_grader):
    public = next(check for check in plain_grader.suites["lists"].tasks["kth"].checks if not check.hidden)
    table = {
        str(wire.decode_case(c.arguments)["xs"])
        + str(wire.decode_case(c.arguments)["k"]): wire.decode_answer(c.answer)
        for c in public.cases
    }
    text = f"TABLE = {table}\ndef kth(xs, k):\n    return TABLE.get(str(xs) + str(k), 0) + 1\n"
    result = graded("kth", text)
    assert (result.location, result.score) == (None, 0)


def test_two_cases_prove_no_unlikely_edit(graded):
    assert graded("double", "def double(x):\n    return x * x - x * (x - 3)\n").edits[0].line == 2
    assert graded("double", "def double(x):\n    y = x * x * x * 4\n    return y / x / x / x\n").edits == []
