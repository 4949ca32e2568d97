"""Example calls of one form, such as all those of `Model(k).fit(X, y).predict(X_2)`, put to the solution."""

import dataclasses
import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from grader.data import wire
from grader.data.values import is_array, is_real, is_table, items_of, leaves
from grader.sandbox.messages import Outcome
from grader.scaffold import docstrings
from grader.scaffold.probes import ExampleCase
from grader.scaffold.running import SolutionProbe
from grader.scaffold.tasks import SolutionCode, Symbol, built_on

MAX_EXAMPLES = 8  # of one form
_MAX_FORMS = 4  # of one task, since each gets checks of its own
_MAX_FIELDS = 12  # of a record of arrays
_SCALE_GAP = 30  # times the size of the others' values, from which an example is about large values
_SEEDS = 20  # that are tried to see whether an answer is random
_DATA_PACKAGES = ("builtins", "collections", "datetime", "decimal", "fractions", "numpy", "pandas", "torch")


class CallForm:
    def __init__(
        self,
        task: Symbol,
        examples: list[ExampleCase],
        code: SolutionCode,
        namespace: Mapping[str, Any],
        *,
        has_result: bool,
    ) -> None:
        self.task, self.code = task, code
        self.first = examples[0]  # whose lines and keys all of them have
        self.docstring = code.docstring(task.target)
        self.usage = code.usage(built_on(task))
        self.has_result = has_result
        self.attributes = self._named_attributes(examples, namespace)

        probe = SolutionProbe(self._lines(), namespace, code.given)
        outcomes = {example: probe.ask(example.arguments) for example in examples}
        # Only those that run again on their own.
        self.outcomes = {example: outcome for example, outcome in outcomes.items() if not outcome.fault}
        self.examples = list(self.outcomes)
        # A drawn case that takes far longer than any example is in a loop that does not end.
        slowest = max((outcome.seconds for outcome in self.outcomes.values()), default=0)
        self.probe = dataclasses.replace(probe, seconds=0.5 + 20 * slowest)
        self.answers = [wire.decode_answer(outcome.answer) for outcome in self.outcomes.values()]
        self.allows_nan = any(isinstance(x, float) and not math.isfinite(x) for x in leaves(self.answers))

    def _named_attributes(self, examples: list[ExampleCase], namespace: Mapping[str, Any]) -> list[str]:
        """Those that the calls set and the docstring names. Right programs keep other state as they like."""
        call = self.first.call
        parameters = {name for each in [*call.history[:1], call] for name in each.parameters}
        changed = dict.fromkeys(name for example in examples for name in example.call.changed_attributes)
        named = [
            name
            for name in changed
            if not name.startswith("_") and docstrings.names_attribute(name, self.docstring, parameters)
        ]
        if not named:
            return []
        try:
            model = SolutionProbe([*self.first.lines, "model"], namespace).value(self.first.copied_case())
        except Exception:
            return []
        return [name for name in named if name in vars(model) and is_data(vars(model)[name], self.code.given)]

    def _lines(self) -> list[str]:
        """The probe. A method's answer is what it returns, and the attributes that it sets."""
        *before, call = self.first.lines
        fields = [f"{name!r}: model.{name}" for name in self.attributes]
        if not self.first.call.class_name or (self.has_result and not fields):
            return [*before, call]
        if self.has_result:
            return [*before, "{" + ", ".join([f"'returned': {call}", *fields]) + "}"]
        if fields:
            return [*before, call, "{" + ", ".join(fields) + "}"]
        return [*before, call, "True"]

    @property
    def seed(self) -> str | None:
        """The key of a case that seeds a generator."""
        return next((name for name, key in self.first.keys.items() if key.is_seed), None)

    @property
    def is_exact(self) -> bool:
        return docstrings.ties_settled(self.code.inherited_docstrings(self.task)) > 0

    def is_determined(self, arguments: bytes, outcome: Outcome) -> bool:
        return self.probe.is_determined(arguments, outcome, allow_nan=self.allows_nan)

    def determined_examples(self) -> list[dict[str, Any]]:
        """Those whose answers do not hang on rounding. One that the author wrote may be meant to warn."""
        return [
            example.case
            for example, outcome in self.outcomes.items()
            if (outcome.warned and example.call.is_direct) or self.is_determined(example.arguments, outcome)
        ]

    def leaves_draws_open(self) -> bool:
        """Whether it is random in a way that no docstring states, so that right programs' answers differ."""
        text = self.code.inherited_docstrings(self.task) + self.code.module_docstring
        if all(docstrings.names_call(method, text) for method in self.usage.draws):
            return False
        for example in self.examples:
            answers = set()
            for number in range(_SEEDS):
                case = example.case | {self.seed: number} if self.seed else example.case
                answers.add(self.probe.ask(wire.encode_case(case), chance=bytes([number])).answer)
                if len(answers) > 1:
                    return True
        return False


def by_form(examples: list[ExampleCase]) -> list[list[ExampleCase]]:
    """Together go those with the same lines, whose arguments are of the same sorts and on the same scale."""
    alike = defaultdict(list)
    for example in examples:
        sorts = [(name, key.formula or sort_of(key.value)) for name, key in example.keys.items()]
        alike[*example.lines, *sorts].append(example)
    groups = [part for group in alike.values() for part in _split_by_scale(group)]
    # What the solution passes to itself counts only in a form that the author's own calls have, if any has.
    direct = [group for group in groups if any(example.call.is_direct for example in group)]
    groups = direct or groups
    if len(groups) > _MAX_FORMS:  # as when an object is asked after each of many updates
        step = (len(groups) - 1) / (_MAX_FORMS - 1)
        groups = [groups[round(at * step)] for at in range(_MAX_FORMS)]
    groups.sort(key=lambda group: any(map(is_empty, group[0].case.values())))
    return [_best_of(group) for group in groups]


def _best_of(group: list[ExampleCase]) -> list[ExampleCase]:
    """The author's own calls first, and no case twice."""
    distinct: dict[bytes, ExampleCase] = {}
    for example in sorted(group, key=lambda example: not example.call.is_direct):
        distinct.setdefault(example.arguments, example)
    return list(distinct.values())[:MAX_EXAMPLES]


def _split_by_scale(group: list[ExampleCase]) -> list[list[ExampleCase]]:
    """One example with huge values would make every drawn case huge."""
    scales = {}
    for example in group:
        items = leaves([value for value in example.case.values() if not is_real(value)])
        scales[example] = max((abs(x) for x in items if is_real(x) and math.isfinite(x)), default=0)
    limit = _SCALE_GAP * max(1, min(scales.values()))
    usual = [example for example in group if scales[example] <= limit]
    huge = [example for example in group if scales[example] > limit]
    return [usual, huge] if huge else [usual]


def sort_of(value: Any, depth: int = 0) -> Any:
    """Something that is equal for two values which one kind of input could describe."""
    if is_real(value):
        return "number"
    if is_array(value):
        return str(value.dtype).rstrip("0123456789").lstrip("<"), value.ndim, 0 in value.shape
    if is_table(value):
        dtypes = value.dtypes if value.ndim == 2 else [value.dtype]
        return (*getattr(value, "columns", ()), *(dtype.kind for dtype in dtypes), value.empty)
    name, items = type(value).__name__, items_of(value)
    if isinstance(value, str) and not value and depth == 0:
        return "empty text"
    if items is None or isinstance(value, str) or depth == 2:
        return name
    if fields_of(value):
        return name, *((step, sort_of(item, depth + 1)) for step, item in fields_of(value).items())
    if depth == 0:
        return name, frozenset(sort_of(item, depth + 1) for item in items)
    return name


def fields_of(value: Any) -> dict[Any, Any]:
    """Those of a dict, tuple or list that holds arrays, such as a network's weights. Others have none."""
    if type(value) not in (dict, tuple, list) or len(value) > _MAX_FIELDS:
        return {}
    fields = value if isinstance(value, dict) else dict(enumerate(value))
    return fields if any(is_array(item) or fields_of(item) for item in fields.values()) else {}


def is_empty(value: Any) -> bool:
    return items_of(value) is not None and all(leaf == "" for leaf in leaves(value))


def is_data(value: object, given: Collection[str]) -> bool:
    """Unlike a plot or a library's model, which two right solutions would not make alike."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set):
        return all(is_data(item, given) for item in value)
    kind = type(value)
    if kind.__name__ in given:
        return True
    is_plain = kind.__module__.partition(".")[0] in _DATA_PACKAGES and not callable(value)
    return is_plain and not re.search("GroupBy|Generator|RandomState", kind.__name__)
