"""Results built by hand, between them in every state that a view has to explain."""

from msgspec.structs import replace

from grader.data.figures import Axis, Cell, Lines, Node, Panel, Scatter, Series, Table, Tree
from grader.result import (
    Adjustment,
    AssignmentResult,
    CheckResult,
    Excerpt,
    Failure,
    Frame,
    Note,
    Provenance,
    Result,
    TaskResult,
)

NATS = Failure(
    kind="wrong_answer",
    message="The value is 0.693147, where 1.0 is expected.",
    code="import numpy as np\nfrom decision_tree import entropy\n\nentropy(y=np.array([0, 1]))",
    returned="0.693147",
    expected="1.0",
    working="The shares are 1/2 and 1/2.",
)
SECRET = Failure(kind="wrong_answer", message="SECRET message", code="SECRET(1)", returned="SECRET")
RAISED = Failure(
    kind="exception",
    message="`IndexError`: index 4 is out of bounds",
    code="cross_validate(make_model, X, y, k=2)",
    traceback=[Frame("decision_tree.py", 41, "cross_validate", "return y[::2][4]")],
    printed="fold 0\n",
)


def check(id, status="passed", points=2.0, **fields):
    earned = points if status == "passed" and not fields.get("withheld") else 0.0
    rule = f"The `{id.removesuffix('.hidden')}` rule holds."
    hidden = id.endswith(".hidden")
    fields = {"weight": points, "cases": 10} | fields
    return CheckResult(
        id=id, rule=rule, status=status, hidden=hidden, score=earned, max_score=points, **fields
    )


def task(id, status, *checks, **fields):
    score, max_score = sum(c.score for c in checks), sum(c.max_score for c in checks)
    return TaskResult(id=id, status=status, checks=list(checks), score=score, max_score=max_score, **fields)


def result(*tasks, student="okafor", **fields):
    totals = {"score": sum(t.score for t in tasks), "max_score": sum(t.max_score for t in tasks)}
    assignment = AssignmentResult(id="decision_tree", title="Decision trees", tasks=list(tasks), **totals)
    return Result(student=student, course="Machine learning", assignments=[assignment], **totals, **fields)


def mixed(**fields):
    """9 of 53 points. `entropy` costs less than `cross_validate`, but is a root cause."""
    return result(
        task(
            "entropy",
            "failed",
            check("basic", "failed", failure=NATS),
            check("basic.hidden", "failed", failure=SECRET),
            check("weighted", "failed", failure=NATS),
            check("shape", withheld=True),
            diagnosis="Your values are in nats: `np.log` is not `np.log2`.",
            mistake="nats",
            source=Excerpt("decision_tree.py", 12, 'def entropy(y):\n    """H."""\n    return np.log(2)\n'),
        ),
        task(
            "information_gain",
            "passed",
            check("basic", points=5, carried_forward=True),
            carried_from=["entropy"],
        ),
        task("candidate_splits", "not_attempted", check("basic", "not_run", points=12)),
        task("best_split", "failed", check("ties"), check("ties.hidden", "failed", failure=SECRET)),
        task(
            "cross_validate",
            "failed",
            check("basic"),
            check("folds", "failed", points=10, failure=RAISED),
            check("uneven", "failed", points=4, failure=replace(RAISED, code="cross_validate(k=3)")),
            observations=["It fails exactly when `k` is even."],
            fingerprint="abc",
            source=Excerpt("decision_tree.py", 40, "def cross_validate():\n    return y[::2][4]\n"),
        ),
        task(
            "predict",
            "blocked",
            check("basic", "blocked", points=8),
            target="Tree.predict",
            blocked_by=["entropy"],
            carried_from=["entropy"],
        ),
        **fields,
    )


def perfect(**fields):
    return result(task("entropy", "passed", check("basic"), check("basic.hidden")), **fields)


def self_check():
    hidden = check("basic.hidden", "not_run", points=3, cases=0)
    return result(
        task("entropy", "failed", check("basic", "failed", failure=NATS), hidden),
        task(
            "gain", "failed", check("basic", "failed", 6, failure=RAISED), hidden, may_depend_on=["entropy"]
        ),
        task("splits", "passed", check("basic"), hidden),
        is_self_check=True,
    )


def broken(**fields):
    return result(
        task("entropy", "passed", check("basic", points=7)),
        task("fit", "grader_error", check("basic", "grader_error", 4), error="SECRET KeyError in the judge"),
        **fields,
    )


HOSTILE = (
    "</title></pre></script><img id=pwn src=x onerror=alert(1)>\"'&amp;`<b id=pwn>` ``` {{7*7}} ]]>"
    "\x1b[31m\x9b2J\x00\x07\r\u202e\u2066\ud800\uffff"
    "\n::error::boom\n \u00a0:::stop-commands::x ##[error]boom "
) + "W" * 200


def figures(text):
    axis, node = Axis(text, 0, 4), Node(text, text, text, wrong=True)
    panel = Panel(text, ("00?1", "2311"), (1, 2, 0.5, 9), (1,), text, wrong=True)
    return [
        Tree(text, text, Node(text, children=(node, Node(text, children=(node, node))))),
        Scatter(text, text, axis, axis, (text,) * 4, tuple((i, i, i) for i in range(4)), (panel,) * 3),
        Lines(text, text, axis, axis, (Series(text, ((0, 1), (1, float("nan")), (9, 2))),)),
        Table(text, text, (text, text), ((Cell(text), Cell(text, text)),)),
    ]


def hostile(text=HOSTILE):
    """The text in every field that holds any."""
    frames = [Frame(text, 3, text, text)]
    texts = dict.fromkeys(["message", "code", "returned", "expected", "working", "printed"], text)
    failure = Failure(kind="exception", traceback=frames, **texts)
    failed = task(
        text,
        "failed",
        check(text, "failed", failure=failure),
        observations=[text],
        figures=figures(text),
        source=Excerpt(text, 1, text),
        **dict.fromkeys(["target", "diagnosis", "mistake", "fingerprint", "error"], text),
    )
    undiagnosed = replace(
        failed, id="b", diagnosis=None, mistake=None, may_depend_on=[text], blocked_by=[text]
    )
    notes = [Note(text, text, 1)]
    return Result(
        student=text,
        name=text + "2",
        course=text,
        max_score=4,
        notes=notes,
        assignments=[
            AssignmentResult(id=text, title=text, max_score=4, tasks=[failed, undiagnosed], notes=notes)
        ],
        adjustments=[Adjustment(kind="manual", points=1, comment=text, assignment=text, task=text)],
        provenance=Provenance(submission=text, banks={text: text}, versions={text: text}, confinement=[text]),
    )
