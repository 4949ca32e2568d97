"""The start of a student's process where processes are spawned, not forked."""

import os
from typing import Any, NoReturn

from grader.sandbox.child import denials, libraries
from grader.sandbox.child.server import Server
from grader.sandbox.zygote_messages import Supplies


def main(*fields: Any) -> NoReturn:
    incoming, outgoing = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    supplies = Supplies(*fields)
    denials.watch(libraries.prepare(supplies), dict(supplies.files))
    Server(incoming, outgoing).serve()
