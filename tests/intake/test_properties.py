import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake.names import Likeness, module_named
from tests.intake.downloads import notebook, zipped
from tests.intake.promises import MODULES, check_class, check_file

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
STARTS = ["a/", "b_1_2_", "A_1_assignsubmission_file/", "L_u_attempt_2026-03-01-10-00-00_", "1-2 - A - 2026/"]
PIECES = [*STARTS, "/", "\\", "..", ".", "_", "7", " (1)", "é", "\x1b", ".zip", ".py", "naive_bayes.py"]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
VALID = zipped(
    {"w/naive_bayes.py": b"import u\n" * 9, "w/u.py": b"", "z.zip": zipped({"decision_tree.py": b""})}
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "class.zip"


@seeded
@given(st.dictionaries(st.integers(0, len(VALID) - 1), st.integers(0, 255), max_size=4))
def test_a_corrupted_zip_is_read_safely_or_refused(changes):
    check_file("work.zip", bytes(changes.get(at, byte) for at, byte in enumerate(VALID)))


@seeded
@given(st.lists(names, max_size=5))
def test_any_names_give_safe_ids_and_paths(path, entries):
    path.write_bytes(zipped(dict.fromkeys(entries, b"")))
    check_class(path)
    check_file("work.zip", path.read_bytes())


@seeded
@given(
    st.lists(st.sampled_from(["%", "!", "%time ", "x", "=", "(", "'''", "\n", " ", "?", "\0"])).map("".join)
)
def test_any_cell_is_converted_or_refused(cell):
    check_file("naive_bayes.ipynb", notebook(cell))


@seeded
@given(
    st.sampled_from(MODULES),
    st.sampled_from([str.upper, str.title, str.lower]),
    st.sampled_from(["_", "-", " ", ""]),
    st.lists(st.sampled_from([" (2)", "(1)", "-1", "-12"]), max_size=3),
)
def test_case_separators_and_copy_marks_do_not_hide_a_module(module, case, separator, marks):
    name = case(module).replace("_", separator) + "".join(marks) + ".py"
    assert module_named(name, MODULES) == (module, Likeness.SAME)
