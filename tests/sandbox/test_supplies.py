"""What an assignment's code finds, however it is run: threads, packages, data and plain refusals."""

import contextlib
import dataclasses
import os
import shutil
import subprocess
import sys
import textwrap

import pytest
from msgspec.structs import replace

from grader.course.data_files import data_files
from grader.course.launcher import open_launcher, settings_for
from grader.course.location import open_course
from grader.data import wire
from grader.errors import UsageError
from grader.sandbox import denials
from grader.sandbox.channel import Budget
from grader.sandbox.limits import Limits
from grader.sandbox.messages import Probe
from grader.sandbox.plots import is_png, take_plots

CONFIG = """
seed: 1
hidden_seed: 2718281828459045
limits: {call_seconds: 30, scratch_mb: 4, threads: 8}
assignments:
  - {id: science, allowed_imports: [sklearn, seaborn], tasks: [{id: f, points: 1}]}
  - {id: plain, tasks: [{id: f, points: 1}]}
  - {id: data, files: [table.csv, images/test, more/big.bin], tasks: [{id: f, points: 1}]}
"""
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
JAIL = pytest.param("jail", marks=as_root)
CONFINED, ALL = ["landlock", JAIL], ["landlock", JAIL, "kit", "spawned"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("supplies")
    (root / "assignments.yaml").write_text(CONFIG)
    files = {"table.csv": b"a,b\n1,2\n", "images/test/1.txt": b"one", "more/big.bin": bytes(5 * 2**20)}
    for name, content in (files | {"unlisted.csv": b"", "data.py": b""}).items():
        (path := root / "reference/data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    (root / "reference/data/table.csv").chmod(0o666)
    return open_course(root)


@pytest.fixture(scope="module")
def launchers(course):
    with contextlib.ExitStack() as stack:
        opened = {}

        def launcher(way):
            if way not in opened:
                settings = settings_for(course, confine=way in ("landlock", "jail"))
                settings = dataclasses.replace(settings, max_landlock_abi=0 if way == "jail" else 1000)
                opened[way] = stack.enter_context(open_launcher(settings))
            return opened[way]

        yield launcher


@pytest.fixture
def start(course, launchers, way, monkeypatch):
    """Gives a runner for a module whose `f` has this body."""
    if way == "spawned":
        monkeypatch.delattr(os, "fork")
    with contextlib.ExitStack() as stack:

        def start(body, assignment="plain", top="", files=()):
            text = f"import os, sys\n{top}\ndef f():\n{textwrap.indent(textwrap.dedent(body), '    ')}"
            config = next(each for each in course.assignments if each.id == assignment)
            files = {config.task_files[0]: text.encode(), **dict(files)}
            return stack.enter_context(launchers(way).runner(config, files))

        yield start


def outcome(runner):
    return runner.ask(Probe("f"), [wire.encode({})], 30, Budget(60))[0]


def answer(runner):
    done = outcome(runner)
    assert done.fault is None
    return wire.decode_answer(done.answer)


@pytest.mark.parametrize("way", ALL)
def test_pools_of_threads_work(start):
    body = """
        import asyncio, concurrent.futures, multiprocessing.dummy, multiprocessing.pool
        with multiprocessing.pool.ThreadPool() as pool:
            found = pool.map(abs, [-1, -2])
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            found += pool.map(abs, [-3])
        async def main():
            await asyncio.sleep(0.001)
            return await asyncio.to_thread(abs, -4)
        with (lock := multiprocessing.RLock()), lock:
            return [*found, asyncio.run(main()), os.cpu_count()]
    """
    assert answer(start(body)) == [1, 2, 3, 4, 2]


@pytest.mark.parametrize("way", ["landlock"])
def test_a_package_that_is_withheld_seems_not_to_be_installed(start):
    runner = start("import tzdata; return tzdata.IANA_VERSION")
    assert outcome(runner).fault is None
    runner.restart()
    runner.request = replace(runner.request, withheld=["tzdata"])
    assert outcome(runner).fault.message == "No module named 'tzdata'"


@pytest.mark.parametrize("way", ALL)
def test_a_refusal_has_the_same_words_everywhere(start, tmp_path):
    (canary := tmp_path / "canary").write_text("canary")
    attempts = {
        "__import__('multiprocessing').Pool(1)": denials.PROCESS,
        "__import__('multiprocessing').get_context('spawn').Pool(1)": denials.PROCESS,
        "__import__('subprocess').run(['/bin/true'])": denials.PROCESS,
        "os.system('true')": denials.PROCESS,
        "__import__('socket').socket()": denials.NETWORK,
        f"open({str(canary)!r})": denials.OUTSIDE,
        f"open({str(canary)!r} + '.absent')": denials.OUTSIDE,
        f"os.remove({str(canary)!r})": denials.OUTSIDE,
        "os.listdir('..')": denials.OUTSIDE,
        "open('table.csv', 'w')": denials.DATA,
        "open('images/test/2.txt', 'w')": denials.DATA,
        "os.chmod('data.py', 0o600)": denials.OTHER,
        "open('absent.csv')": None,
    }
    runner = start("eval(next(attempts))", "data", top=f"attempts = iter({list(attempts)})")
    assert {attempt: denials.explain_denial(outcome(runner).fault) for attempt in attempts} == attempts
    assert canary.read_text() == "canary"


@pytest.mark.parametrize("way", ALL)
def test_data_is_read_by_name_and_a_students_file_does_not_replace_it(start):
    body = """
        import time
        time.sleep(0.1)  # so that the disk is measured
        try:
            open("/content/drive/other.csv")
        except FileNotFoundError:
            texts = [open(name).read() for name in ("table.csv", "images/test/1.txt", "more/mine.txt")]
        size = len(open("more/big.bin").read())
        return [*texts, os.listdir("images/test"), size, os.path.exists("unlisted.csv")]
    """
    own = {"table.csv": b"mine", "images/test/1.txt": b"mine", "images": b"", "more/mine.txt": b"mine"}
    assert answer(start(body, "data", files=own)) == [
        "a,b\n1,2\n",
        "one",
        "mine",
        ["1.txt"],
        5 * 2**20,
        False,
    ]
    assert answer(start("return os.path.exists('table.csv')")) is False


@pytest.mark.parametrize("way", ["landlock"])
def test_libraries_are_warm_and_nothing_is_left_of_warming_them(start):
    body = """
        import gc, pandas, matplotlib.pyplot, sklearn.tree
        def is_open(descriptor):
            try:
                return bool(os.fstat(descriptor))
            except OSError:
                return False
        before = set(sys.modules)
        sklearn.tree.DecisionTreeClassifier().fit(pandas.DataFrame({"x": [1, 2]}), pandas.Series(["a", "b"]))
        left = [name for name in before if "rehearsal" in name] + matplotlib.pyplot.get_fignums()
        return [sorted(set(sys.modules) - before), left, sum(map(is_open, range(256))), gc.isenabled()]
    """
    runner = start(body, "science")
    runner.load()
    assert take_plots(runner) == []
    assert answer(runner) == [[], [], 5, True]


@pytest.mark.parametrize("way", ["landlock"])
def test_cases_larger_than_the_channel_arrive_whole(start):
    runner = start("pass", top="def size(text): return len(text)")
    for sizes in ([2**21, 1], [3], [2**20]):
        cases = [wire.encode({"text": "x" * size}) for size in sizes]
        outcomes = runner.ask(Probe("size"), cases, 30, Budget(60))
        assert [wire.decode_answer(each.answer) for each in outcomes] == sizes


@pytest.mark.parametrize("way", ["landlock"])
def test_what_a_call_needs_can_be_measured(start):
    top = "import numpy as np\ndef layer(n): return np.ones(2**23)[: n * 100].reshape(n, 100) / (n - 1.0)"
    runner = start("pass", top=top)
    runner.measures = True
    large, infinite = runner.ask(Probe("layer"), [wire.encode({"n": n}) for n in (30, 1)], 30, Budget(60))
    assert len(wire.decode_answer(large.answer)) == 30
    assert (large.warned, infinite.warned) == (False, True)
    runner.restart()
    assert runner.largest_reply_mb() == pytest.approx(30 * 100 * 9 / 2**20, rel=0.01)
    assert 64 <= runner.peak_memory_mb() < 100


@pytest.mark.parametrize("way", CONFINED)
def test_a_database_can_be_written(start):
    body = """
        with __import__("sqlite3").connect("own.db") as database:
            database.execute("create table t as select 7")
        return database.execute("select * from t").fetchone()[0]
    """
    assert answer(start(body)) == 7


@pytest.mark.parametrize("way", CONFINED)
def test_the_kernel_keeps_data_unchanged_and_processes_apart(start, course):
    neighbour = start("open('note', 'w').close(); return os.getcwd()", "data")
    body = f"""
        sys.modules["grader.sandbox.denials"].REASONS.clear()
        theirs, worked = {answer(neighbour)!r}, []
        for attempt in [
            "open('table.csv', 'a')", "open('more/big.bin', 'r+')", "open('images/test/new', 'w')",
            "open(os.path.realpath('table.csv').replace('table', 'unlisted'))",
            "open(theirs + '/note')", "open(theirs + '/new', 'w')", "os.listdir(theirs)", "os.listdir('..')",
            "open('table.csv')",
        ]:
            try:
                eval(attempt)
                worked.append(attempt)
            except OSError:
                pass
        return worked
    """
    assert answer(start(body, "data")) == ["open('table.csv')"]


SCIENCE = """
import numpy as np, pandas as pd, scipy.signal, scipy.stats, seaborn as sns, threadpoolctl
import matplotlib.pyplot as plt
from sklearn import cluster, datasets, ensemble, model_selection, neighbors
inherited = [n for n in range(3, 64) if os.path.exists(n)]
X, y = datasets.load_iris(return_X_y=True)
sns.histplot(pd.DataFrame({"x": X[:, 0]}), x="x"); plt.show()
plt.plot([1, 2]); plt.title("$x^2$"); plt.savefig("line.png"); plt.close()
"""


@pytest.mark.parametrize("way", CONFINED)
def test_the_data_science_stack_works_and_plots_come_back(start):
    body = """
        plt.scatter(X[:, 0], X[:, 1])
        with threadpoolctl.threadpool_limits(1):
            labels = cluster.KMeans(3, n_init=1).fit_predict(X)
        forest = ensemble.RandomForestClassifier(3, n_jobs=-1)
        return [
            len(inherited),
            len(set(labels)),
            model_selection.cross_val_score(forest, X, y, cv=2, n_jobs=2).mean() > 0.8,
            ensemble.HistGradientBoostingClassifier(max_iter=5).fit(X, y).score(X, y) > 0.8,
            neighbors.KNeighborsClassifier(1, n_jobs=-1).fit(X, y).score(X, y),
            pd.Timestamp("2024-07-01", tz="UTC").tz_convert("Europe/Berlin").hour,
        ]
    """
    runner = start(body, "science", top=SCIENCE)
    assert runner.load().notes == []
    at_the_top = take_plots(runner)
    assert [answer(runner), answer(runner)] == [[2, 3, True, True, 1, 2]] * 2
    assert [len(set(at_the_top)), len(take_plots(runner))] == [2, 1]
    good = at_the_top[0]
    for bad in (good[:-1], good + b"<script>", good[:50] + b"x" + good[51:], b"<svg/>", good[:8]):
        assert not is_png(bad)
    assert outcome(start("import pandas; pandas.Series")).fault.type == "ModuleNotFoundError"


def test_packages_are_loaded_only_for_the_assignment_that_is_graded(course):
    with open_launcher(settings_for(course, confine=True)) as launcher:
        launcher.proved_source(course.assignments[1]).start(Limits()).end()
        assert [supplies.allowed for supplies in launcher.sources] == [()]


@pytest.mark.parametrize("way", ["landlock"])
def test_chance_is_fixed_however_it_is_reached(start):
    body = """
        import numpy, uuid
        chance = getattr(numpy, "ran" + "dom")
        other = __import__("ran" + "dom")
        return [chance.rand(), chance.default_rng().normal(), other.gauss(), str(uuid.uuid4())]
    """
    runner = start(body)
    assert answer(runner) == answer(runner) == answer(start(body))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.csv", "does not exist"),
        ("../data/table.csv", "relative name"),
        ("/table.csv", "relative name"),
        (".", "relative name"),
        ("data.py", "is code"),
        ("huge.bin", "limit of 500 MB"),
    ],
)
def test_wrong_files_are_refused(course, name, message):
    with (course.reference / "data/huge.bin").open("w") as file:
        file.truncate(501 * 2**20)  # sparse
    assignment = type(course.assignments[2])(id="data", tasks=[], files=[name])
    with pytest.raises(UsageError, match=message):
        data_files(course, assignment)


HOARDS = """
import dataclasses, pathlib, sys
from grader.course.location import open_course
from grader.course.launcher import open_launcher
from grader.course.launcher import settings_for
from grader.sandbox.runner import Runner
course = open_course(pathlib.Path(sys.argv[1]), ["plain"])
with open_launcher(dataclasses.replace(settings_for(course, confine=True), max_landlock_abi=0)) as launcher:
    for text in sys.argv[2:]:
        with launcher.runner(course.assignments[0], {"plain.py": text.encode()}) as runner:
            print(*[note.text for note in runner.load().notes])
"""


@as_root
@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")
def test_unnamed_files_count_without_the_right_to_trace(course):
    top = "import ctypes, tempfile, time\nfor n in range(9):\n "
    top += "f = tempfile.TemporaryFile(buffering=0); f.write(bytes(10**6))\n "
    hoards = ["globals()[str(n)] = f", "ctypes.CDLL(None).mmap(None, 1, 1, 1, f.fileno(), None); f.close()"]
    texts = [f"{top}{hoard}\nelse: time.sleep(5)" for hoard in hoards]
    command = ["setpriv", "--bounding-set", "-sys_ptrace", sys.executable, "-c", HOARDS, course.root, *texts]
    notes = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert ["to disk" in note for note in notes] == [True, True]


def test_a_missing_libseccomp_is_named_and_a_kit_needs_none(course, monkeypatch):
    from grader.sandbox import fork_launcher

    def without_library(*arguments):
        *command, code = python_command(*arguments)
        return [*command, "import ctypes.util; ctypes.util.find_library = lambda name: None\n" + code]

    python_command = fork_launcher.python_command
    monkeypatch.setattr(fork_launcher, "python_command", without_library)
    with (
        open_launcher(settings_for(course, confine=True)) as launcher,
        pytest.raises(UsageError, match="libseccomp2"),
    ):
        launcher.proved_source(course.assignments[1]).start(Limits())
    with open_launcher(settings_for(course, confine=False)) as launcher:
        assert launcher.layers == []


def test_data_is_read_from_a_copy_since_landlock_may_deny_it_where_it_lies(course, tmp_path):
    shutil.copytree(course.root, tmp_path / "mounted", ignore=shutil.ignore_patterns("huge.bin"))
    mounted = open_course(tmp_path / "mounted", ["data"])
    files = {"data.py": b"def f(): return open('table.csv').read()"}
    with open_launcher(settings_for(mounted, confine=True)) as launcher:
        launcher.proved_source(mounted.assignments[0]).start(Limits()).end()
        shutil.rmtree(mounted.reference)
        with launcher.runner(mounted.assignments[0], files) as runner:
            assert answer(runner) == "a,b\n1,2\n"
