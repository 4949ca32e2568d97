"""Made-up submissions, run in the zygote so that no forked process pays for doing things the first time."""

import builtins
import contextlib
import faulthandler
import os
import signal
import sys
import tempfile
from collections.abc import Mapping

import numpy as np

from grader.child import plots
from grader.child.server import Handler, Server
from grader.data import wire
from grader.sandbox.messages import Ask, Load, Probe, Remote, Request, Service, framed
from grader.sandbox.process import Supplies

_USUAL = '''import numpy as np

def f(xs, y, name=""):
    """A function of the usual shape."""
    total = 0
    for x in xs:
        if x > 0 and name:
            total += x * len(xs)
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return [total, float(np.sum(np.log(shares))), np.asarray(xs) - y.mean(axis=0) * y.max()]
'''
# Libraries import parts of themselves, and fill caches, at their first use. A line that fails is skipped.
_FIRST_USES = {
    "pandas": """
import io
import pandas as pd
table = pd.read_csv(io.StringIO("kind,x,y\\n" + "a,1,2.5\\nb,2,0.5\\nb,4,1.5\\n" * 2))
X, labels = table[["x", "y"]], table["kind"]
for _, group in table.groupby("kind"):
    (table[table["kind"] == "a"]["x"] > 1).mean(), (X - X.mean()) / X.std()
print(table.head(), table.groupby("kind")["y"].mean(), labels.value_counts())
""",
    "sklearn": """
from sklearn.neighbors import KNeighborsClassifier
KNeighborsClassifier(1).fit([[0.0], [1.0]], [0, 1]).predict([[0.5]])
KNeighborsClassifier(1).fit(X, labels).score(X, labels)
""",
    "matplotlib": """
import matplotlib.pyplot as plt
_, axes = plt.subplots()
axes.scatter([0, 1], [1, 0], label="a")
axes.set(xlabel="x", ylabel="y", title="z")
axes.legend()
""",
}
_ROUNDS = 10  # after which Python has stopped rewriting the code that it runs
_MODULE = "_warm_up"


def warm_up(supplies: Supplies, folder: str, services: Mapping[str, Handler]) -> None:
    arguments = {"xs": [1, 2.5], "y": np.ones(2), "name": "a"}
    requests: list[Request] = [Ask(Probe("f", parameters=tuple(arguments)), [wire.encode(arguments)], 0)]
    if supplies.has_tests:
        requests.append(_turn(["getattr", 0, ("f",), ()], watched=[]))
        requests.append(_turn(["call", 1, tuple(arguments.values()), ()]))
    with tempfile.TemporaryDirectory(dir=folder) as home, contextlib.chdir(home):
        source = "".join(text for name, text in _FIRST_USES.items() if name in supplies.packages)
        if source:
            tables = [
                Ask(Probe(name, is_variable=True), [wire.encode({})], 0) for name in ("table", "labels")
            ]
            _serve(source, [Service("plots", b""), *tables], services)
        for _ in range(_ROUNDS):
            _serve(_USUAL, requests, services)
    plots.start_afresh()


def _turn(message: list[object], watched: list[str] | None = None) -> Remote:
    """As a pytest test sends it."""
    from grader.child.pytest_proxy import Turn, encode_turn  # only with pytest files

    return Remote(encode_turn(Turn(wire.encode([None, *message]), watched=watched, seed=b"1")), True)


def _serve(source: str, requests: list[Request], services: Mapping[str, Handler]) -> None:
    """With no time limit. What only a student's process should have is then undone."""
    file = f"{_MODULE}.py"
    load = Load(definitions={file: ["f"]}, files={file: source.encode()}, targets=["f"], output_bytes=100)
    incoming, feed = os.pipe()
    os.write(feed, b"".join(map(framed, [load, *requests])))
    os.close(feed)
    before = sys.meta_path[:], sys.stdout, sys.stderr, builtins.__import__
    server = Server(incoming, os.open(os.devnull, os.O_WRONLY), services)
    with server.incoming, server.outgoing:
        try:
            server.start()
            for _ in requests:
                server.reply_to(server.receive())
        finally:
            faulthandler.disable()
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            sys.meta_path[:], sys.stdout, sys.stderr, builtins.__import__ = before
            sys.modules.pop(_MODULE, None)
