"""A made-up submission, run in the zygote so that no forked process pays for doing things the first time."""

from typing import Any

import numpy as np

from grader.data import wire
from grader.sandbox.child import messages
from grader.sandbox.child.calls import put_case
from grader.sandbox.child.source import compile_program
from grader.sandbox.child.surroundings import fixed_chance

_SOURCE = b'''import numpy as np

def f(xs, y, name=""):
    """A function of the usual shape."""
    total = 0
    for x in xs:
        if x > 0 and name:
            total += x * len(xs)
    return [total, float(np.sum(y)), np.asarray(xs)]
'''
_ROUNDS = 10  # after which Python has stopped rewriting the code that it runs


def rehearse() -> None:
    case = wire.encode({"xs": [1, 2.5], "y": np.ones(2), "name": "a"})
    scope: dict[str, Any] = {}
    for _ in range(_ROUNDS):
        fixed_chance().fix(case)
        for _, code in compile_program(_SOURCE, "sample.py", ["f"], None).statements:
            exec(code, scope)
        request = messages.framed(messages.Ask(messages.Probe("f"), [case], 1))
        messages.decode_request(request[messages.HEADER_BYTES :])
        messages.framed(put_case(lambda arguments: scope["f"](**arguments), case, []))
