"""The program that runs in the sandbox, put together from its parts. Only what this imports runs there."""

import importlib
import os
from typing import Any, NoReturn

from grader.child import changes, libraries, plots
from grader.child.server import Handler, Server
from grader.child.warm_up import warm_up
from grader.mending.child import editor, walkthrough
from grader.sandbox import denials
from grader.sandbox.process import Setup, Supplies

SERVICES: dict[str, Handler] = {
    "changes": changes.serve,
    "mend": editor.serve,
    "follow": walkthrough.serve,
    "plots": lambda server, payload: plots.take(),
}


def run_zygote(control: int) -> NoReturn:
    """Where processes are forked."""
    from grader.sandbox import zygote  # which only Linux can import

    zygote.main(control, _prepare_for_forks, _serve)


def run_spawned(*fields: Any) -> NoReturn:
    """Where each is started afresh, and talks through its standard streams."""
    incoming, outgoing = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    supplies = Supplies(*fields)
    denials.watch(_prepare(supplies), dict(supplies.files))
    _serve(incoming, outgoing)


def _prepare(supplies: Supplies) -> list[str]:
    """Returns the files and folders that the process must be able to read."""
    if supplies.has_solutions:
        importlib.import_module("grader.child.stand_ins")  # only with solutions
        SERVICES["variant"] = importlib.import_module("grader.variants.child").serve  # only with solutions
    if supplies.has_tests:
        importlib.import_module("grader.child.pytest_proxy")  # only with pytest files
    libraries.prepare(supplies)
    if "pytest" in supplies.allowed:
        importlib.import_module("grader.pytests.inside").prepare()  # only with pytest files
    return libraries.finish(supplies)


def _prepare_for_forks(setup: Setup) -> list[str]:
    readable = _prepare(setup.supplies)
    warm_up(setup.supplies, setup.folder, SERVICES)
    return readable


def _serve(incoming: int, outgoing: int) -> NoReturn:
    server = Server(incoming, outgoing, SERVICES)
    os.dup2(1, 2)  # the null device
    server.serve()
