"""What a student's process may use. These are also the keys of `limits` in assignments.yaml."""

from typing import Annotated

from msgspec import Meta, Struct

_Seconds = Annotated[float, Meta(gt=0, le=1e6)]
_Count = Annotated[int, Meta(gt=0, le=1_000_000)]
MAX_ANSWER_MB = 16  # a million and a half floats: the weights of a real layer
MAX_PLOTS = 4  # that a report shows, for the top level and for each task
MAX_PLOT_BYTES = 200_000  # so that all four fit in one reply
MAX_PLOT_PIXELS = 900  # each way


class Limits(Struct, kw_only=True, forbid_unknown_fields=True):
    call_seconds: _Seconds = 4  # CPU time for one case
    task_seconds: _Seconds = 30  # CPU time for all the public, or all the hidden, cases of a task
    assignment_seconds: _Seconds = 120  # for all that one submission runs in one assignment
    memory_mb: _Count = 512  # on top of what the interpreter and the allowed packages take
    output_kb: _Count = 4  # printed text that is kept for the report; the rest is dropped
    scratch_mb: _Count = 32
    threads: _Count = 32
    # For one case. It is kept low where it can be, as a forged answer can take 60 times its size to read.
    answer_mb: Annotated[int, Meta(gt=0, le=MAX_ANSWER_MB)] = 1
