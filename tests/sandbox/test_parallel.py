"""The pool of workers loses no item, whatever happens to a worker."""

import contextlib
import os

import pytest

from grader.errors import UsageError
from grader.parallel import Failed, run_in_workers


def run(job, items):
    return dict(run_in_workers(lambda: contextlib.nullcontext(job), items, 2))


def test_an_item_whose_worker_dies_is_tried_once_more(tmp_path):
    def job(item):
        tried = tmp_path / item
        is_first_try = not tried.exists()
        tried.touch()
        if item == "always" or (item == "once" and is_first_try):
            os._exit(1)
        return item.upper()

    assert run(job, ["a", "once", "always", "b"]) == {
        "a": "A",
        "once": "ONCE",
        "always": Failed("The worker process died."),
        "b": "B",
    }


def test_an_error_that_would_spoil_every_item_is_raised():
    def job(item):
        raise UsageError("no such course")

    with pytest.raises(UsageError, match="no such course"):
        run(job, [1, 2, 3])
