"""Judging a task that draws random numbers in any way that it likes, by its averages over many runs."""

import math
import textwrap
from dataclasses import dataclass

from grader.authoring.steps import Steps
from grader.data.patterns import Between
from grader.data.plain import Plain

_ERRORS = 7  # standard errors, which a normal mean exceeds less than once in 10**11 comparisons
_RARE = 20  # runs' worth of slack, for means that are far from normal
_FEWEST_RUNS = 300

# Within a part the order of values counts only on request: a sample may be returned sorted.
# The 30 least and greatest runs are set aside, since a right program may meet an answer so rare
# that the solution's runs never gave it.
_AVERAGES = """\
def flat(value):
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    value = value.tolist() if hasattr(value, "tolist") else getattr(value, "values", value)
    if isinstance(value, (list, tuple, set, range, np.ndarray)):
        return [number for item in value for number in flat(item)]
    if isinstance(value, str):
        return [sum(word.encode()) % 7 for word in value.split()]
    return [] if value is None else [float(value)]
def averages(answers, in_order):
    series = {}
    for answer in answers:
        parts = dict(enumerate(answer)) if isinstance(answer, tuple) else {}
        for part, value in {"the answer": answer, **parts}.items():
            values = flat(value)
            ranked = sorted(values) or [0]
            mean, median = sum(ranked) / len(ranked), ranked[len(ranked) // 2]
            found = dict(count=len(values), least=ranked[0], median=median, most=ranked[-1], mean=mean)
            found.update(distinct=len(set(values)), first=(values or [0])[0] if in_order else 0)
            for name, number in found.items():
                series.setdefault(f"{name} of {part}", []).append(number)
    summaries = {}
    for name, numbers in series.items():
        usual = sorted(numbers)[30:-30]
        summaries[name] = dict(mean=np.mean(usual), deviation=np.std(usual))
        summaries[name].update(full_deviation=np.std(numbers), range=np.ptp(numbers))
    return summaries
"""


@dataclass(frozen=True)
class Averaged(Steps):
    runs: int = 1

    def near(self, solutions: Plain) -> dict[str, dict[str, Between]]:
        """The averages that a right program may have, given the solution's."""
        accepted = {}
        for name, summary in solutions.items():
            mean, deviation, spread = summary["mean"], summary["deviation"], summary["range"]
            is_fixed = name.startswith("count") and not spread
            rare = _RARE * (1 if is_fixed else max(spread, abs(mean), 1)) / self.runs
            margin = _ERRORS * summary["full_deviation"] * math.sqrt(2 / self.runs) + rare
            accepted[name] = {"mean": Between(mean - margin, mean + margin)}
            # A deviation is known far less well than a mean, so only one that is half or double fails.
            if deviation > spread / 10:
                accepted[name]["deviation"] = Between(deviation / 2 - margin, 2 * deviation + margin)
        return accepted


def averaged(probe: str, *, runs: int = 1000, seed: str | None = None, in_order: bool = False) -> Averaged:
    """A probe that repeats this one. `seed` is the key of the case that is to differ from run to run."""
    if runs < _FEWEST_RUNS:
        raise ValueError(f"averages need at least {_FEWEST_RUNS} runs")
    *lines, answer = textwrap.dedent(probe).strip().split("\n")
    body = textwrap.indent("\n".join([*lines, f"return {answer}"]), "    ")
    call = f"once({seed} + run)" if seed else "once()"
    repeated = f"averages([{call} for run in range({runs})], {in_order})"
    return Averaged("\n".join([_AVERAGES, f"def once({seed or ''}):", body, repeated]), runs=runs)
