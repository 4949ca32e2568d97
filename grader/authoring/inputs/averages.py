"""Judging a task that draws random numbers in any way that it likes, by its averages over many runs."""

import math
import textwrap
from dataclasses import dataclass

from grader.authoring.steps import Steps
from grader.data.patterns import Between
from grader.data.plain import Plain

_ERRORS = 6  # standard errors, which a right program exceeds about once in 500 million comparisons
_RARE = 20  # runs that may give an answer which the solution's runs never gave

_AVERAGES = """\
def flat(value):
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    value = value.tolist() if hasattr(value, "tolist") else getattr(value, "values", value)
    if isinstance(value, (list, tuple, set, np.ndarray)):
        return [number for item in value for number in flat(item)]
    if isinstance(value, str):
        return [sum(word.encode()) % 7 for word in value.split()]
    return [] if value is None else [float(value)]
def averages(answers):
    rows = [flat(answer) for answer in answers]
    series = {"count of values": [len(row) for row in rows]}
    parts = [list(each) if isinstance(each, (tuple, list)) or np.ndim(each) else [] for each in answers]
    for at in range(min(*map(len, parts), 8)):
        series[f"count of values in part {at}"] = [len(flat(each[at])) for each in parts]
    for at in range(min(*series["count of values"], 8)):
        series[f"value {at}"] = items = np.array([row[at] for row in rows])
        series[f"spread of value {at}"] = abs(items - items.mean())
        series[f"value {at} once sorted"] = [sorted(row)[at] for row in rows]
    return {name: dict(mean=np.mean(x), deviation=np.std(x), range=np.ptp(x)) for name, x in series.items()}
"""


@dataclass(frozen=True)
class Averaged(Steps):
    runs: int = 1

    def near(self, solutions: Plain) -> dict[str, dict[str, Between]]:
        """The averages that a right program may have, given the solution's."""
        accepted = {}
        for name, summary in solutions.items():
            is_fixed = name.startswith("count") and not summary["range"]
            scale = 1 if is_fixed else max(summary["range"], abs(summary["mean"]), 1)
            margin = _ERRORS * summary["deviation"] * math.sqrt(2 / self.runs) + _RARE * scale / self.runs
            accepted[name] = {"mean": Between(summary["mean"] - margin, summary["mean"] + margin)}
        return accepted


def averaged(probe: str, *, runs: int = 1000, seed: str | None = None) -> Averaged:
    """A probe that repeats this one. `seed` is the key of the case that is to differ from run to run."""
    *lines, answer = textwrap.dedent(probe).strip().split("\n")
    body = textwrap.indent("\n".join([*lines, f"return {answer}"]), "    ")
    repeated = f"averages([once({f'{seed} + run' if seed else ''}) for run in range({runs})])"
    return Averaged("\n".join([_AVERAGES, f"def once({seed or ''}):", body, repeated]), runs=runs)
