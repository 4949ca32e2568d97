"""An accident costs only what it breaks, and the report gives the cause and the line."""

import pytest

from grader.data import wire
from grader.intake.tidy import read_submission
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe
from grader.submission import Submission
from tests.intake.downloads import write_files
from tests.toys import SOLUTION, TASKS, grade, lead, line_of, losers, source, task


@pytest.mark.parametrize(
    "body",
    [
        "return (values  # here",
        "return values +  # here",
        'print "Python 2"  # here',
        "x = 1\n  return x  # here",
        "if True  # here\n    return 1",
        "break  # here",
        "return \u201cquoted\u201d  # here",
        "return \x00  # here",
    ],
)
@pytest.mark.parametrize("broken", ["largest", "shift"])
def test_a_syntax_error_costs_its_own_function(toy_grader, broken, body):
    text = source(**{broken: body})
    result = grade(toy_grader, text)
    assert losers(result) == [broken]
    assert task(result, broken).mistake == "general.syntax_error"
    if "\x00" not in body:
        assert lead(result, broken).traceback[-1].line == line_of(text, "# here")
        assert result.assignments[0].notes[0].line == line_of(text, "# here")


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("def largest(values):", "def largest(values)", ["largest"]),
        ("def largest(values):", " def largest(values):", ["largest"]),
        ("    def shift(", "   def shift(", ["shift"]),
        ('largest value."""', "largest value.", ["largest"]),
        ("    return int(np", "return int(np", ["largest"]),
        ("    return int(np", "\treturn int(np", []),
        ("    def fit(", "   def fit(", ["fit"]),
        ("    def shift(", "print('fitted')\n    def shift(", []),
        ("    def shift(", "    print(undefined)\n    def shift(", []),
        ("    def fit(", "def spare(self):\n        pass\n    def fit(", []),
        ("    def fit(", "    @undefined\n    def spare(self): pass\n    def fit(", []),
        ("    def fit(", "    def spare(self):\n        x = 1\nprint(x)\n        return x\n    def fit(", []),
        ("        return values - ", "print(1)\n        return values - ", ["shift"]),
        ("    return int(np", "print(1)\n    return int(np", ["largest"]),
        ("import numpy as np", "import math\n import numpy as np", []),
        ("import numpy as np", " import numpy as np", []),
        ("import numpy as np", "try:\n import pandas, numpy as np\nexcept ImportError:\n print('no')", []),
        ("import numpy as np", "import numpy as np\nsizes = [len for len in rows]", []),
        ("class Centre:", "largest = largest([1, 2])\nclass Centre:", []),
        ("class Centre:", "class Centre", ["fit", "shift"]),
        ("import numpy as np", "import numpy as np\n%matplotlib inline\n<<<<<<< HEAD", []),
    ],
)
def test_a_broken_layout_costs_only_what_it_touches(toy_grader, old, new, lost):
    assert losers(grade(toy_grader, SOLUTION.replace(old, new))) == lost


@pytest.mark.parametrize(
    ("id", "start"), [("largest", "    return int("), ("shift", "        return values - ")]
)
def test_a_merge_conflict_is_a_syntax_error_in_its_function(toy_grader, id, start):
    line = next(line for line in SOLUTION.split("\n") if line.startswith(start))
    result = grade(toy_grader, SOLUTION.replace(line, f"<<<<<<< HEAD\n{line}\n=======\n{line}\n>>>>>>> main"))
    assert losers(result) == [id]
    assert task(result, id).mistake == "general.syntax_error"


@pytest.mark.parametrize(
    ("statement", "helper"),
    [
        ("from src.tools import top", "src/tools.py"),
        ("from .tools import top", "src/tools.py"),
        ("from . import tools; top = tools.top", "src/tools.py"),
        ("from ..tools import top", "tools.py"),
        ("import sys; sys.path.append('..')\nfrom tools import top", "tools.py"),
        ("import sys; sys.path.append('../lib')\nfrom tools import top", "lib/tools.py"),
    ],
)
def test_a_helper_is_found_however_the_folders_were_arranged(toy_grader, tmp_path, statement, helper):
    files = {
        "src/stats.py": source(statement, largest="return top(values)"),
        helper: "from numpy import argmax as top",
    }
    folder = write_files(tmp_path / "s", {name: text.encode() for name, text in files.items()})
    assert losers(toy_grader.grade(read_submission(folder, ["stats"]))) == []


@pytest.mark.parametrize(
    "line",
    [
        "1 / 0",
        "name = input('Name? ')",
        "import sys; sys.exit(3)",
        "exit()",
        "import os; os._exit(0)",
        "import posix; posix._exit(0)",
        "raise KeyboardInterrupt",
        "import pandas as pd, math",
        "import matplotlib.pyplot as plt; plt.show()",
        "from sklearn.tree import DecisionTreeClassifier",
        "data = np.loadtxt('/home/me/data.csv')",
        "while True: pass",
        "import time; time.sleep(60)",
        "import ctypes; ctypes.string_at(0)",
        "hoard = bytearray(10**10)",
    ],
)
def test_top_level_code_costs_nothing_and_is_noted(toy_grader, line):
    text = SOLUTION.replace("def largest", f"{line}  # here\ndef largest")
    result = grade(toy_grader, text)
    assert losers(result) == []
    assert {note.line for note in result.assignments[0].notes} == {line_of(text, "# here")}


def test_a_menu_that_swallows_every_error_is_skipped(toy_grader):
    menu = "while True:\n    try:\n        input()\n    except BaseException:\n        pass"
    assert losers(grade(toy_grader, source(top=menu))) == []


@pytest.mark.parametrize(
    "harmless",
    [
        "breakpoint()",
        "import pandas",
        "from matplotlib import pyplot",
        "print('\\udc80\\x00')",
        "import sys; sys.stdout.buffer.write(b'\\xff\\xfe')",
        "import os; os.write(1, b'\\x00' * 99); os.write(2, b'x')",
        "import sys; sys.stdout.close(); sys.stderr = None",
        "import sys, io; sys.stdout = io.TextIOWrapper(sys.stdout.detach())",
        "import os; os.closerange(0, 3)",
        "import warnings; warnings.warn('careful')",
        "open('log.txt', 'a').write('called')",
        "import tempfile; tempfile.TemporaryDirectory().cleanup()",
        "import concurrent.futures as c; c.ThreadPoolExecutor(2).submit(int).result()",
        "import csv, decimal, hashlib, json, logging, sqlite3; np.linalg.inv(np.eye(2)); np.fft.fft([1])",
    ],
)
def test_noise_has_no_effect(toy_grader, harmless):
    text = source(top=harmless, total=f"{harmless}\nRIGHT", largest="print(1)\nRIGHT")
    assert losers(grade(toy_grader, text)) == []


def test_a_flood_of_prints_is_cut_short(toy_grader):
    result = grade(
        toy_grader, source(top="print('x' * 50_000_000)", largest="print('y' * 2_000_000)\nreturn -1")
    )
    assert losers(result) == ["largest"]
    assert lead(result, "largest").printed == "y" * 4096


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: pass", "did not finish in time"),
        ("return total(values)", "RecursionError"),
        ("return [bytearray(10**8) for _ in range(100)]", "limit of 200 MB"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("import os; os._exit(0)", "ended the program"),
        ("input()", "nobody can type"),
    ],
)
def test_a_fatal_accident_costs_its_own_task(toy_grader, body, cause):
    text = source(total=f"{body}  # here")
    result = grade(toy_grader, text)
    assert losers(result) == ["total"]
    assert cause in lead(result, "total").message
    assert lead(result, "total").traceback[-1].line == line_of(text, "# here")


@pytest.mark.parametrize(
    "body",
    [
        "import time; time.sleep(60)",
        "import signal; signal.setitimer(signal.ITIMER_PROF, 0); [0 for _ in iter(int, 1) if False]",
        "import itertools; sum(itertools.repeat(1, 10**11))",
        "[0 for _ in iter(int, 1) if False]",
        "import ctypes; ctypes.string_at(0)",
    ],
)
def test_a_hang_or_crash_is_stopped_and_charged_to_its_own_case(toy_grader, body):
    files = {"stats.py": f"def f(n):\n    if n == 2:\n        {body}\n    return n".encode()}
    with toy_grader.launcher.runner(toy_grader.course.assignments[0], files) as runner:
        *good, last = runner.ask(Probe("f"), [wire.encode({"n": n}) for n in range(5)], 0.05, Budget(10))
    assert [wire.decode_answer(outcome.answer) for outcome in good] == [0, 1]
    assert last.fault.kind == ("crash" if "ctypes" in body else "timeout")


def test_an_endless_loop_is_given_the_full_limit_once(toy_grader, monkeypatch):
    from grader.sandbox.runner import Runner

    limits, ask = [], Runner.ask

    def noting_timeouts(runner, probe, cases, seconds, budget, **options):
        outcomes = ask(runner, probe, cases, seconds, budget, **options)
        limits.extend(seconds for outcome in outcomes if outcome.fault)
        return outcomes

    monkeypatch.setattr(Runner, "ask", noting_timeouts)
    grade(toy_grader, source(total="while True: pass"))
    assert limits.count(toy_grader.course.config.limits.call_seconds) == 1
    assert sum(limits) < 2.5 * toy_grader.course.config.limits.call_seconds


def test_a_loop_on_one_stratum_loses_only_that_stratum(toy_grader):
    result = grade(toy_grader, source(largest="while values[0] < 0: pass\nRIGHT"))
    passed = {check.id for check in task(result, "largest").checks if check.score}
    assert {"positive", "positive.hidden"} <= passed
    assert not {"negative", "negative.hidden"} & passed


@pytest.mark.parametrize(
    "change",
    [
        "np.seterr(all='raise')",
        "import warnings; warnings.simplefilter('error')",
        "import sys; sys.setrecursionlimit(40)",
        "import os; os.chdir('/')",
        "np.argmax = np.argmin",
        "import builtins; builtins.int = float.hex",
        "global largest; largest = None",
    ],
)
def test_changed_state_does_not_reach_other_tasks(toy_grader, change):
    sensitive = """
        np.log(0.0), open("log.txt", "w"), (lambda f: f(f, 100))(lambda f, n: n and f(f, n - 1))
        RIGHT
    """
    assert "largest" not in losers(grade(toy_grader, source(total=f"{change}\nRIGHT", largest=sensitive)))


@pytest.mark.parametrize("name", ["random", "statistics", "code", "numbers", "helpers"])
def test_a_helper_may_have_the_name_of_a_standard_module(toy_grader, name):
    text = source(
        top=f"import {name} as helper, tempfile", largest="tempfile.mkdtemp()\nreturn helper.pick(values)"
    )
    assert losers(grade(toy_grader, text, **{name: "def pick(v): return v.argmax()\n1 / 0"})) == []
    assert losers(grade(toy_grader, text, **{name: "def pick(v): return -1"})) == ["largest"]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + SOLUTION.replace("\n", "\r\n").encode(),
        b"# -*- coding: latin-1 -*-\nname = '\xe9'\n" + SOLUTION.encode(),
        b"# Jos\xe9\n" + SOLUTION.encode(),
        ("from __future__ import annotations\n" + SOLUTION).encode(),
    ],
)
def test_source_is_read_as_python_reads_it(toy_grader, saved):
    result = grade(toy_grader, saved)
    assert (losers(result), result.assignments[0].notes) == ([], [])


@pytest.mark.parametrize(
    "saved", [b"# coding: nonsense\n", b"# coding: hex\n", SOLUTION.encode("utf-16"), b""]
)
def test_a_file_that_is_not_python_is_no_grader_error(toy_grader, saved):
    result = grade(toy_grader, saved)
    assert losers(result) == TASKS
    assert not result.has_grader_error
    assert result.assignments[0].notes


def test_a_recursion_limit_raised_at_the_top_stays(toy_grader):
    deep = "(lambda f: f(f, 2500))(lambda f, n: n and f(f, n - 1))\nRIGHT"
    assert (
        losers(grade(toy_grader, source(top="import sys; sys.setrecursionlimit(5000)", largest=deep))) == []
    )


def test_files_that_were_handed_in_do_not_count_as_written(patient_grader):
    files = {"stats.py": source(top="import time; time.sleep(0.1)").encode()}
    files |= {f"data/{n}.txt": b"x" for n in range(2100)}
    assert losers(patient_grader.grade(Submission(student="s", files=files), {"stats": ["total"]})) == []


def test_a_misspelt_function_is_pointed_out(toy_grader):
    result = grade(toy_grader, SOLUTION.replace("def largest", "def Largest"))
    assert task(result, "largest").status == "not_attempted"
    assert "`Largest`" in result.assignments[0].notes[0].text


def test_time_spent_waiting_for_a_core_is_not_charged(toy_course):
    from grader.sandbox.channel import Channel, Clock
    from grader.sandbox.process import Vitals

    class Starved:
        scratch = toy_course.root / "absent"

        def vitals(self):
            return Vitals(cpu_seconds=0.0, is_asleep=False, threads=1)

    channel = Channel(Starved(), toy_course.config.limits, {}, Clock(10))
    channel.unwatched = 0.2
    assert channel.watch(may_await_us=False) <= 0.25 / 20
