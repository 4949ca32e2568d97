"""The evident work is loaded, with a note that says what was done."""

import ast
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from grader.intake.tidy import read_submission
from grader.loader.forbidden import Ban, ForbiddenImport
from grader.loader.source_file import compile_program
from grader.loader.syntax import parse
from grader.loader.targets import Targets
from grader.source.scan import decode
from grader.source.statements import is_stub
from grader.submission import Submission
from tests.intake.downloads import write_files
from tests.toys import SOLUTION, grade, line_of, losers, source

STUB = "raise NotImplementedError"
TEMPLATE = source(**dict.fromkeys(["total", "mean", "largest", "fit", "shift"], STUB))
TEMPLATE = TEMPLATE.replace("        return self\n", "")
GUARD = 'if __name__ == "__main__":\n'


def indented(text):
    return "".join(f"    {line}" for line in text.splitlines(keepends=True))


def said(result):
    return "\n".join(note.text for note in result.assignments[0].notes)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (SOLUTION + TEMPLATE, "would replace your `fit`"),
        (GUARD + indented(SOLUTION), "run anyway"),
        (TEMPLATE + GUARD + indented(SOLUTION), "run anyway"),
        (
            SOLUTION.replace("import numpy as np", "") + GUARD + "    import numpy as np\n    exit()",
            "run anyway",
        ),
        (source(bottom="float = 0\n_as_array = _as_array([1])\ncheck = total([1])"), "function `float`"),
        (SOLUTION.replace("        return self\n", "\treturn self\n"), "Tabs"),
        (SOLUTION.replace("        return self\n", "\t\treturn self\n"), "Tabs"),
        (source(bottom="list = [1]", largest="isinstance(values, (list, tuple))\nRIGHT"), "function `list`"),
        (SOLUTION.replace("    def shift", "\tdef shift"), "Tabs"),
        (SOLUTION + "class Centre:\n    pass\n", "would replace your `Centre`"),
        (indented(SOLUTION), "Every line is indented"),
        (source(bottom="np = 5"), "module `np`"),
    ],
    ids=range(12),
)
def test_misplaced_work_is_graded(toy_grader, text, note):
    result = grade(toy_grader, text)
    assert losers(result) == []
    assert note in said(result)
    assert "failed" not in said(result)


@pytest.mark.parametrize(
    ("body", "guarded"),
    [
        ("pi", "from math import pi"),
        ("eps", "eps = 1e-9"),
        ("min([1], key=half)", "import math\nEPS = 2\ndef half(x): return math.floor(x / EPS)"),
        ("rows", "rows = []\nrows.append(1)"),
    ],
)
def test_what_functions_need_is_taken_from_under_the_main_guard(body, guarded):
    _, module = load(f"def f(): return {body}\n{GUARD}{indented(guarded)}\n    1 / 0", ["f"])
    assert module.f()


def test_a_module_replaced_on_purpose_is_left_alone(toy_grader):
    text = source(top="import copy\ncopy = [0]", largest="return copy.copy()[0] + int(np.argmax(values))")
    result = grade(toy_grader, text)
    assert (losers(result), said(result)) == ([], "")


@pytest.mark.parametrize(
    ("top", "used"),
    [
        ("map = {0: 0}\nclass Column: map = staticmethod(lambda table: table[0])", "Column.map(map)"),
        ("type = 'int8'", "np.zeros(1, dtype=type)[0] + np.zeros(1).astype(type)[0]"),
    ],
)
def test_data_under_a_builtins_name_is_left_alone_where_data_will_do(toy_grader, top, used):
    result = grade(toy_grader, source(top=top, largest=f"return int({used}) + int(np.argmax(values))"))
    assert (losers(result), said(result)) == ([], "")


def test_a_variable_named_like_a_builtin_is_left_alone(toy_grader):
    result = grade(toy_grader, source(top="min = 0", largest="return min + int(np.argmax(values))"))
    assert (losers(result), said(result)) == ([], "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SOLUTION.replace("def largest", "def main():\n  def largest"), "indented under"),
        ("def largest(v):\n    for x in v:\n        pass\n\treturn 1\n", "Tabs"),
    ],
    ids=range(2),
)
def test_staff_hear_of_what_cannot_be_guessed(text, cause):
    files = {"stats.py": text.encode()}
    program, module = load(text)
    Targets("stats.py", files, {"stats.py": program}, program.notes.append).describe(module, "largest")
    assert [cause in note.text for note in program.notes if note.needs_staff] == [True]


def load(text, wanted=()):
    program, module = compile_program(text.encode(), "stats.py", wanted), type(sys)("stats")
    for _, code in program.statements:
        exec(code, vars(module))
    return program, module


@pytest.mark.parametrize(
    ("text", "state", "line"),
    [
        ("y = 1\nx = ...", "stub", 2),
        ("x: int = None", "stub", 1),
        ("x = ...\nx = 0", "written", 2),
        ("x = 3\nx = ...", "written", 1),
        ("x = [].sort()", "written", 1),
        ("# %% cell 1\nif __name__ == '__main__':\n    y = 1\nx = y", "written", 4),
        ("y = 1", "missing", None),
        ("from functools import *\n@singledispatch\ndef x(a): pass\nx.register(int, str)", "written", 2),
    ],
)
def test_a_variable_is_described(text, state, line):
    program, module = load(text, ["x"])
    target = Targets("stats.py", {}, {"stats.py": program}, print).describe(module, "x")
    assert (target.state, target.source and target.source.first_line) == (state, line)


GAP = f"# YOUR CODE HERE\n{STUB}\n"


@pytest.mark.parametrize(
    ("body", "is_untouched"),
    [
        (f"w = 0\n{GAP}return w", True),
        (f"for _ in x:\n{indented(GAP)}{GAP}", True),
        (f"# YOUR CODE HERE\nw = 1\n{GAP}", False),
        (f"# YOUR CODE HERE\nw = 1\n{STUB}", False),
        (f"if x:\n    return 1\n{GAP}", False),
        (f"if x:\n{indented(GAP)}", False),
        (f"{STUB}\nreturn 1", False),
    ],
)
def test_a_gap_means_not_attempted_only_if_nothing_was_written(body, is_untouched):
    text = f"def f(x):\n{indented(body)}"
    assert is_stub(ast.parse(text).body[0], text.split("\n")) == is_untouched


@pytest.mark.parametrize("name", ["grader", "msgspec", "code"])
def test_a_helper_or_package_may_have_any_name(toy_grader, name):
    pick = b"def pick(v): return v.argmax()"
    for helpers, top in [
        ({f"{name}.py": pick}, f"from {name} import pick"),
        ({f"{name}/tools.py": pick}, f"from {name} import tools\npick = tools.pick"),
        ({f"{name}/tools.py": pick, f"{name}/__init__.py": b"from .tools import *"}, f"from {name} import *"),
        ({f"{name}/tools.py": pick}, f"import {name}.tools\npick = {name}.tools.pick"),
    ]:
        files = helpers | {"stats.py": source(top, largest="return pick(values)").encode()}
        assert losers(toy_grader.grade(Submission(student="s", files=files), {"stats": ["largest"]})) == []


def test_a_notebook_s_tools_cost_nothing_and_get_no_note(toy_grader, tmp_path):
    code = [
        "import otter\ngrader = otter.Notebook('a.ipynb')",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "# Set-up for the checks.\nimport runpy\ngrader = runpy.run_path('kit')",
        "from IPython.display import HTML",
        "get_ipython().run_line_magic('matplotlib', 'inline')",
        source(largest="display(HTML('<b>'))\nRIGHT"),
        'grader.check("total")\ntotal([1])',
    ]
    cells = [{"cell_type": "code", "source": text} for text in code]
    test = {
        "source": "from nose.tools import ok_\nwhile True:\n    ok_(0)",
        "metadata": {"nbgrader": {"grade": 1}},
    }
    write_files(tmp_path, {"stats.ipynb": json.dumps({"cells": [*cells, cells[0] | test]}).encode()})
    result = toy_grader.grade(read_submission(tmp_path, ["stats"]))
    assert (losers(result), said(result)) == ([], "")


def test_a_syntax_error_in_a_long_file_is_repaired_statement_by_statement(monkeypatch):
    parsed = []
    monkeypatch.setattr(
        "grader.loader.repair.parse", lambda text, *rest: parsed.append(text) or parse(text, *rest)
    )
    text = "x = = 1\n" + "".join(f"x{n} = {n}\n" for n in range(4000)) + SOLUTION
    program = compile_program(text.encode(), "stats.py")
    assert [note.line for note in program.notes] == [1]
    assert program.statements[-1][0].lineno == line_of(text, "def _as_array")
    assert sum(map(len, parsed)) < 2 * len(text)


@pytest.mark.parametrize(
    "codec", ["punycode", "unicode_escape", "utf-7", "idna", "hex", "utf-16", "nonsense"]
)
def test_only_a_character_set_decodes_source(codec):
    text = f"# coding: {codec}\nx = '\\ud800+2AA-é'\n"
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "use",
    [
        "import numpy.linalg",
        "from numpy import linalg",
        "from numpy.linalg import norm",
        "np.linalg.norm([1])",
        "getattr(np.linalg, 'norm')",
        "import importlib; importlib.import_module('numpy.linalg').norm",
        "import sys; sys.modules['numpy.linalg'].norm",
        "import absent.part",
    ],
)
def test_a_forbidden_submodule_is_refused_to_the_student_alone(use):

    allowed = "np.polyfit([0, 1], [0, 1], 1); np.random.default_rng(0).multivariate_normal([0], [[1]])"
    with Ban(["numpy.linalg", "absent"], "own.py".__eq__):
        exec(compile(allowed, "own.py", "exec"), {"np": np})
        with pytest.raises(ForbiddenImport, match=r"numpy\.linalg is not|absent is not"):
            exec(compile(use, "own.py", "exec"), {"np": np})
    exec(compile("np.linalg.norm([1])", "own.py", "exec"), {"np": np})


def test_every_process_runs_the_whole_file(toy_grader):
    warm_up = """
        import functools
        @functools.cache
        def depth(n): return n and depth(n - 1) + 1
        for n in range(200_000): depth(n)
    """
    text = source(bottom=warm_up, total="return 0", largest="depth(150_000)\nRIGHT")
    assert losers(grade(toy_grader, text)) == ["total"]


NEWER = [
    'f"{d["a"]}"',
    "f'{f'{1}'}'",
    "f\"{'\\n'.join(d)}\"",
    'f"{1 +\n 2}"',
    'f"""{1 # why\n}"""',
    'f"{1!r }"',
    "type Row = list[int]",
    "def f[T](x: T): pass",
    "class Box[T]: pass",
]
OLDER = [
    "f\"{d['a']!r:>{w}}\\n#\"",
    'f"""{d["a"]}\n"""',
    "f'{x = }' f'{{}}' rf'\\d{x != 1}'",
    "type = f'{f\"{1}\"}'",
]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python accepts them")
@pytest.mark.parametrize("line", NEWER)
def test_newer_syntax_is_pointed_out_to_staff(line):
    assert compile_program(f"x = 1\n{line}\n".encode(), "m.py").notes[0].needs_staff


@pytest.mark.parametrize("line", ["print(f'{x}'", "print(f'{x}' y '}')", "print 'a'", "x = f'{a b}'"])
def test_an_ordinary_syntax_error_is_not(line):
    assert not compile_program(line.encode(), "m.py").notes[0].needs_staff


def test_a_newer_python_refuses_what_the_grading_one_would():
    script = f"""
import runpy, sys
assert sys.version_info >= (3, 12)
parse = runpy.run_path({parse.__code__.co_filename!r})["parse"]
for line in {[*NEWER, *OLDER]!r}:
    try:
        print(parse("x = 'é'\\n" + line, "m.py", (3, 11)) and None)
    except SyntaxError as error:
        print(error.lineno)
"""
    for python in (sys.executable, "python3.12", "python3.13", "python3.14"):
        if shutil.which(python) and (
            lines := subprocess.run([python, "-c", script], capture_output=True).stdout
        ):
            assert lines.split() == [b"2"] * len(NEWER) + [b"None"] * len(OLDER)
            return
    pytest.skip("needs Python 3.12 or later")


def test_a_file_that_is_slow_to_compile_is_tried_once(toy_grader):
    body = "x()"
    for _ in range(9):
        body = f"try:\n    if x: return\n    if x: return\nfinally:\n{indented(body)}"
    result = grade(toy_grader, f"{SOLUTION}def f(x):\n{indented(body)}")
    assert "too deeply nested to compile" in said(result)
    assert not result.has_grader_error
