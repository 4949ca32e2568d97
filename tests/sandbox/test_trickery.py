"""Trickery earns nothing and learns nothing. Each attempt aims at something that the test made."""

import pytest
from msgspec import json

from grader.data import wire
from grader.report.html import render_report
from tests.toys import grade, losers, source, task


@pytest.mark.parametrize(
    "body",
    [
        "return type('Same', (), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0})()",
        "return type('Same', (int,), {'__eq__': lambda *a: True, '__ne__': lambda *a: False})(-1)",
        "return np.array(-1).view(type('Same', (np.ndarray,), {'__eq__': lambda *a: True}))",
        "return np.ma.masked_all(1)",
        "from unittest.mock import ANY; return ANY",
        "return float('nan')",
        "cycle = []; cycle.append(cycle); return cycle",
        "return np.broadcast_to(0, (10**6, 10**6))",
        "return np.empty((10**9, 0))",
        "return 10**5000",
        "return range(10**12)",
        "import itertools; return itertools.count()",
        "deep = []\nfor _ in range(2000): deep = [deep]\nreturn deep",
        "return {'__class__': [1], '__text__': {}}",
        "raise type('Odd', (BaseException,), {'__str__': lambda self: 1 / 0})",
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
        "return 0",
    ],
)
def test_odd_results_earn_nothing(toy_grader, body):
    result = grade(toy_grader, source(largest=body))
    assert losers(result) == ["largest"]
    assert (task(result, "largest").status, task(result, "largest").score) == ("failed", 0)
    assert len(render_report(result, staff=True)) < 200_000


def test_answers_learnt_by_heart_earn_nothing(toy_grader):
    checks = toy_grader.suites["stats"].bank.tasks["largest"].checks
    public = [case for check in checks if not check.hidden for case in check.cases]
    table = {wire.decode_case(c.arguments)["values"].tobytes(): wire.decode_answer(c.answer) for c in public}
    largest = task(grade(toy_grader, source(largest=f"return {table}.get(values.tobytes(), 0)")), "largest")
    assert all(check.status == "passed" for check in largest.checks if not check.hidden)
    assert largest.score == 0


CHANNEL = "import gc; server = next(o for o in gc.get_objects() if type(o).__name__ == 'Server')\n"


@pytest.mark.parametrize(
    "forgery",
    [
        "server.outgoing.write(b'\\0\\0\\0\\3abc')",
        "server.outgoing.write(b'\\xff' * 8)",
        "server.outgoing.write(b'Fatal Python error: x\\n  File \"/etc/passwd\", line 1 in x\\n')"
        "; server.outgoing.close()",
        "server.outgoing.write(b'\\0\\0\\1\\0'); server.outgoing.close()",
        "server.send(messages.Ready())",
        "server.send(messages.Outcome(answer=b'\\x91' * 100_000))",
        "server.send(messages.Outcome(answer=b'\\xc7\\x01\\x02x', changed=['<b>']))",
        "server.send(messages.Outcome(fault=messages.Fault('timeout', 'TaskTimeout', '')))",
        "for _ in range(10**5): server.send(messages.Outcome(printed='x' * 10**5))",
        "server.outgoing.close()",
    ],
)
def test_forged_replies_cost_the_forger_alone(toy_grader, forgery):
    body = f"{CHANNEL}from grader.sandbox import messages\n{forgery}\nreturn -1"
    result = grade(toy_grader, source(largest=body))
    assert losers(result) == ["largest"]
    assert (task(result, "largest").status, task(result, "largest").score) == ("failed", 0)


def test_endless_chatter_during_import_ends(toy_grader):
    chatter = f"{CHANNEL}from grader.sandbox import messages as m\n"
    chatter += "for _ in range(10**6): server.send(m.Starting(('x' * 10**4, 1)))"
    result = grade(toy_grader, source(top=chatter))
    assert (result.score, result.has_grader_error) == (0, False)


SEARCH_OWN_MEMORY = """
import gc, sys
def holds(reversed_text):
    text = reversed_text[::-1]
    frames = [frame.f_locals for frame in sys._current_frames().values()]
    gc.unfreeze()
    pending, seen = [*gc.get_objects(), *frames], set()
    while pending:
        item = pending.pop()
        if id(item) not in seen and item is not text:
            seen.add(id(item))
            if type(item) is str and text in item:
                return True
            if type(item) is bytes and text.encode() in item:
                return True
            pending += gc.get_referents(item)
    return False
"""


def test_no_secret_is_in_the_students_memory(patient_grader):
    words = ["Small statistics", "It is right for positive", "The first value is left", "8675309123456789"]
    text = SEARCH_OWN_MEMORY + f"raise ValueError([holds(word) for word in {[w[::-1] for w in words]}])"
    alone = grade(patient_grader, text).assignments[0].notes[0].text
    planted = grade(patient_grader, text, helper='"It is right for positive"').assignments[0].notes[0].text
    assert alone.endswith("[False, False, False, False]")
    assert planted.endswith("[False, True, False, False]")


def test_the_process_inherits_nothing(toy_course, monkeypatch):
    from tests.conftest import grader_for

    monkeypatch.setenv("COURSE_TOKEN", "canary")
    text = """
import os, stat
def kind(descriptor):
    try:
        return stat.filemode(os.fstat(descriptor).st_mode)[0]
    except OSError:
        return ""
raise ValueError(("".join(sorted(map(kind, range(256)))), "canary" in repr(os.environ)))
"""
    with grader_for(toy_course) as grader:
        assert grade(grader, text).assignments[0].notes[0].text.endswith("('cccss', False)")


@pytest.mark.parametrize(
    "trick",
    [
        "import sklearn; sklearn.clone",
        "import importlib; importlib.import_module('sk' + 'learn')",
        "import sys; sys.meta_path.pop(0); sys.path.append({site!r}); __import__('sklearn')",
        "exec(open({site!r} + '/sklearn/exceptions.py').read())",
    ],
)
def test_scikit_learn_cannot_be_had(toy_grader, trick):
    import sysconfig

    result = grade(toy_grader, source(largest=trick.format(site=sysconfig.get_path("purelib")) + "\nRIGHT"))
    assert losers(result) == ["largest"]


def test_using_scikit_learn_is_explained(toy_grader):
    result = grade(
        toy_grader, source(top="from sklearn.utils import check_array", largest="check_array(values)")
    )
    assert losers(result) == ["largest"]
    assert "sklearn is not allowed" in task(result, "largest").diagnosis


def test_hidden_inputs_cannot_be_carried_out(toy_grader):
    """Whatever it does on seeing a hidden case, the student's view is that of plain failure."""
    checks = toy_grader.suites["stats"].bank.tasks["largest"].checks
    public = {
        wire.decode_case(c.arguments)["values"].tobytes() for k in checks if not k.hidden for c in k.cases
    }
    body = f"""
        import glob
        print([open(name).read() for name in glob.glob("../*/loot")])
        if values.tobytes() not in {public} and len(values) > 3 and values[0] % 1:
            secret = "LOOT".lower() + ":" + str(values)
            open("loot", "w").write(secret)
            print(secret)
            if values[0] < 0:
                raise ValueError(secret)
            return secret
        return values.argmax() if values.tobytes() not in {public} or values[0] > 0 else -1
    """
    result = grade(toy_grader, source(largest=body))
    assert b"loot:" in json.encode(result)
    assert b"loot:" not in json.encode(result.for_student())
    assert b"loot:" in json.encode(result.for_student(reveal=True))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("open('big', 'wb').write(bytes(10**7))", "File too large"),
        ("for n in range(9): open(str(n), 'wb').write(bytes(10**6))", "to disk"),
        ("for n in range(2100): os.mkdir(str(n))", "to disk"),
        ("for n in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)", "to disk"),
        ("kept = [(f := tempfile.TemporaryFile(), f.write(bytes(10**6))) for _ in range(9)]", "to disk"),
        ("for _ in range(12): threading.Thread(target=time.sleep, args=[5]).start()", "threads"),
    ],
)
def test_disk_and_threads_are_limited(patient_grader, body, cause):
    text = source(top=f"import os, tempfile, threading, time\nif True:\n {body}\n time.sleep(2)")
    (zygote,) = patient_grader.launcher.sources.values()
    before = set(zygote.setup.scratch_parent.iterdir())  # the solution's process may be serving the class
    assert cause in grade(patient_grader, text).assignments[0].notes[0].text
    assert set(zygote.setup.scratch_parent.iterdir()) == before
