"""The floor: the bare calls of students' code on the stored cases, with no process, check or report."""

import contextlib
import io
import time
from pathlib import Path

import numpy as np

from grader.child.calls import bind, module_from
from grader.course.bank.format import Bank
from grader.data import wire


def seconds_in_calls(banks: dict[str, Bank], folder: Path) -> float:
    total = 0.0
    for id, bank in banks.items():
        module = module_from((folder / f"{id}.py").read_text(encoding="utf-8"), id)
        for task in bank.tasks.values():
            for check in task.checks:
                call = bind(bank.probe(task, check.probe), module)
                cases = [wire.decode_case(case.arguments) for case in check.cases]
                with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
                    start = time.process_time()
                    for case in cases:
                        try:
                            call(case)
                        except Exception:
                            continue
                    total += time.process_time() - start
    return total
