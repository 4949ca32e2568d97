"""A task's checks, drafted from the example calls that reach it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.data import wire
from grader.data.values import is_array, is_number, leaves
from grader.scaffold import docstrings
from grader.scaffold.draft import Draft, DraftCheck
from grader.scaffold.examples import Examples, file_name
from grader.scaffold.group import Group, options_of
from grader.scaffold.literals import block, quoted
from grader.scaffold.samples import is_empty, sort_of
from grader.scaffold.scripts import Names, Script, Unwritable
from grader.scaffold.survey import Found, Survey
from grader.scaffold.trial import Trial
from grader.scaffold.variables import form_of, is_data

_MAX_GROUPS = 4  # forms of call that get checks
_MAX_EXAMPLES = 8  # in a group
_SCALE_GAP = 30  # times the size of the others' values, from which an example is about large values


class Drafter:
    def __init__(self, survey: Survey, examples: Examples) -> None:
        self.survey, self.calls = survey, examples.recorder.calls
        self.scope: dict[str, Any] = {}
        for module in examples.modules.values():
            self.scope |= vars(module)
        self.scope["np"] = np
        trees = {file_name(name): source.tree for name, source in survey.sources.items()}
        self.names = Names(survey.students_names, survey.secret_names, trees, self.defaults())

    def defaults(self) -> dict[str, dict[str, Any]]:
        """Those worth drawing: another call passes the parameter, or the docstring says what it does."""
        defaults: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for call in self.calls:
            for name, parameter in call.parameters.items():
                default = parameter.default
                if not isinstance(default, int | float | str):
                    continue
                is_described = docstrings.mentions(name, self.survey.docstrings_on(call.target))
                is_scale = (
                    isinstance(default, float) and 0.01 <= abs(default) < math.inf
                )  # unlike a tolerance
                is_option = len(options_of(self.survey, call, name, [default])) > 1
                is_count = type(default) is int and 3 <= default <= 20
                # An undescribed 1 may be a variance to one reader and a deviation to another.
                is_clear = (is_described and (is_scale or is_option or is_count)) or (
                    is_scale and default != 1
                )
                if name in call.arguments or is_clear:
                    defaults[call.target][name] = default
        return defaults

    def draft(self, task: Found) -> Draft:
        draft = Draft(task)
        if task.is_variable:
            self.draft_variable(draft)
            return draft
        if open_ended := [each for each in self.survey.under(task) if self.has_many_answers(each)]:
            whose = "its docstring" if open_ended[0] is task else f"the docstring of `{open_ended[0].target}`"
            draft.for_staff = f"{whose} allows several answers, and only a judge can tell those"
            return draft
        scripts, problem = [], "no example call reaches it"
        for call in (call for call in self.calls if call.target == task.target):
            try:
                scripts.append(Script(call, self.names))
            except Unwritable as reason:
                problem = str(reason)
        groups = _grouped([script for script in scripts if not script.call.raised])
        for number, group in enumerate(groups, 1):
            Group(self.survey, self.scope, draft, group, "" if number == 1 else f"_{number}").draft_checks()
        if draft.checks:
            self.draft_raising(draft, [script for script in scripts if script.call.is_direct])
            draft.for_staff = None
        elif not draft.for_staff:
            draft.to_do = "its example calls cannot be made again on their own" if groups else problem
        return draft

    def has_many_answers(self, task: Found) -> bool:
        """Other than by the ties of libraries, which the bank finds."""
        has_own_ties = (
            docstrings.leaves_ties(task.docstring) and not self.survey.usage(task, alone=True).tie_places
        )
        return docstrings.allows_many_answers(task.docstring) or (has_own_ties and self.may_tie(task))

    def may_tie(self, task: Found) -> bool:
        """Scores that are worked out from real numbers practically never do."""
        arguments = [
            a.value for call in self.calls if call.target == task.target for a in call.arguments.values()
        ]
        return not any(isinstance(leaf, float) and leaf % 1 for leaf in leaves(arguments))

    def draft_variable(self, draft: Draft) -> None:
        name = draft.task.name
        if not is_data(self.scope[name], self.survey.given):
            draft.for_staff = "it is not plain data"
            return
        rule, probe = form_of(name, self.scope[name])
        draft.checks = [
            DraftCheck("form", rule, options={"probe": quoted(probe), "weight": "0.05", "weak": "True"}),
            DraftCheck("value", f"`{name}` has the right value."),
        ]

    def draft_raising(self, draft: Draft, scripts: list[Script]) -> None:
        """An exception is a rule if the docstring names it, and an example or a `raise` gives it."""
        text = self.survey.docstring(draft.task.target)
        found: defaultdict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for script in scripts:
            if script.call.raised and docstrings.mentions(script.call.raised.__name__, text):
                found[script.call.raised.__name__, script.probe].append(script.case)
        if "raise" in text.lower() or "Error" in text:
            for script in [script for script in scripts if not script.call.raised][:2]:
                for error, case in self.refused_cases(script, draft.task):
                    if docstrings.mentions(error, text):
                        found[error, script.probe].append(case)
        for number, ((error, probe), cases) in enumerate(found.items(), 1):
            id = "raises" if number == 1 else f"raises_{number}"
            options = {"raises": f"solution.{error}" if error in self.scope else error}
            options |= {"probe": block(probe)} if probe else {}
            distinct = list({wire.encode_case(case): case for case in cases}.values())[:_MAX_EXAMPLES]
            rule = f"It raises {error} where its docstring says so."
            options |= {"weight": "0.25", "weak": "True"}
            draft.checks.append(DraftCheck(id, rule, draft.stored(id, distinct), options))

    def refused_cases(self, script: Script, task: Found) -> Iterator[tuple[str, dict[str, Any]]]:
        """An example with one argument spoilt, which the task itself refuses with a `raise`."""
        trial = Trial([*script.setup, *script.steps, script.last], self.scope, [], seconds=0.5)
        trial.files = [file_name(task.part.file)]
        for name, value in script.case.items():
            for spoilt in _spoilt(value) if script.keys[name].call is script.call else ():
                fault = trial.ask(wire.encode_case(script.case | {name: spoilt})).fault
                if fault and fault.frames and "raise " in task.source.lines[fault.frames[-1].line]:
                    yield fault.type, script.case | {name: spoilt}


def _spoilt(value: Any) -> list[Any]:
    if isinstance(value, int) and not isinstance(value, bool):
        return [value + 1, 0, -2, 100]
    if isinstance(value, float):
        return [0.0, -abs(value) - 1, abs(value) + 1]
    if isinstance(value, str):
        return ["unknown", ""]
    if type(value) is list or (is_array(value) and value.ndim):
        negated = [-value] if isinstance(value, np.ndarray) and value.dtype.kind in "fi" else []
        return [value[:-1], value[:0], *negated]
    return []


def _grouped(scripts: list[Script]) -> list[list[Script]]:
    """Calls of one form. What the solution passes to itself counts only in a form that the examples use."""
    groups = defaultdict(list)
    for script in scripts:
        sorts = [(name, key.formula or sort_of(key.value)) for name, key in script.keys.items()]
        groups[(*script.setup, *script.steps, script.last, *sorts)].append(script)
    found = [part for group in groups.values() for part in _by_scale(group)]
    found = [group for group in found if any(script.call.is_direct for script in group)] or found
    if len(found) > _MAX_GROUPS:  # as when an object is asked after each of many updates
        found = [found[round(at * (len(found) - 1) / (_MAX_GROUPS - 1))] for at in range(_MAX_GROUPS)]
    chosen = []
    for group in sorted(found, key=lambda group: any(map(is_empty, group[0].case.values()))):
        distinct: dict[bytes, Script] = {}
        for script in sorted(group, key=lambda script: not script.call.is_direct):
            distinct.setdefault(wire.encode_case(script.case), script)
        chosen.append(list(distinct.values())[:_MAX_EXAMPLES])
    return chosen


def _by_scale(group: list[Script]) -> list[list[Script]]:
    """One example with huge values would make every drawn case huge."""

    def scale(script: Script) -> float:
        values = leaves([value for value in script.case.values() if not is_number(value)])
        return max((abs(value) for value in values if is_number(value) and math.isfinite(value)), default=0)

    scales = {script: scale(script) for script in group}
    limit = _SCALE_GAP * max(1, min(scales.values()))
    parts = [
        [each for each in group if scales[each] <= limit],
        [each for each in group if scales[each] > limit],
    ]
    return [part for part in parts if part]
