"""Each task's checks, drafted from the example calls that reach it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sized
from typing import Any

import numpy as np

from grader.data import wire
from grader.data.plain_types import first_opaque
from grader.data.values import is_array, size
from grader.sandbox.messages import Outcome
from grader.scaffold import docstrings
from grader.scaffold.checks_file import CheckDraft, TaskDraft, listed_check, quoted, quoted_lines
from grader.scaffold.examples import Recording
from grader.scaffold.forms import MAX_EXAMPLES, CallForm, by_form, is_data
from grader.scaffold.inference import drawn_check
from grader.scaffold.options import averaging_options, calling_options, count_option, judging_options
from grader.scaffold.parameters import defaults_to_draw
from grader.scaffold.probes import ExampleCase, ProbeNames, Unwritable
from grader.scaffold.recorder import FIT_NAMES, file_name
from grader.scaffold.running import SolutionProbe
from grader.scaffold.tasks import SolutionCode, Symbol, built_on, put_in_order

_READABLE = 600  # values in a case that is written into examples.py
# A random answer is averaged over more runs where that costs little, and left to staff where few cost much.
_FEW_RUNS, _MANY_RUNS = 300, 1500
_SECONDS_FOR_MANY, _SECONDS_FOR_FEW = 0.06, 1

Namespace = Mapping[str, Any]


def draft_tasks(code: SolutionCode, recording: Recording) -> list[TaskDraft]:
    """Each after those that it builds on."""
    names = ProbeNames(code, defaults_to_draw(code, recording.calls))
    examples: dict[Symbol, list[ExampleCase]] = {task: [] for task in code.tasks}
    problems = dict.fromkeys(code.tasks, "no example call reaches it")
    for task in code.tasks:
        for call in recording.calls:
            if call.target == task.target:
                try:
                    examples[task].append(ExampleCase(call, names))
                except Unwritable as reason:
                    problems[task] = str(reason)

    groups = {task: by_form([each for each in examples[task] if not each.call.raised]) for task in code.tasks}
    for task in code.tasks:
        for first, *_ in groups[task]:
            for call in first.other_calls:
                code.link(task, call.target, makes_model=call in first.call.history)

    drafts = {}
    for task in code.tasks:
        open_answer = _why_answers_are_open(task, code)
        if task.is_variable:
            drafts[task] = _draft_variable(task, recording.namespace[task.name], code)
        elif open_answer:
            drafts[task] = TaskDraft(task, for_staff=open_answer)
        elif not groups[task]:
            drafts[task] = TaskDraft(task, to_do=problems[task])
        else:
            drafts[task] = _draft_function(task, groups[task], code, recording.namespace)
            if drafts[task].checks:
                drafts[task].checks += _checks_of_raising(task, examples[task], code, recording.namespace)
    return [drafts[task] for task in put_in_order(code.tasks)]


def _why_answers_are_open(task: Symbol, code: SolutionCode) -> str | None:
    """Other than by the ties of libraries, which the bank finds."""
    for each in built_on(task):
        has_own_ties = docstrings.leaves_ties(each.docstring) and not code.usage([each]).tie_places
        if has_own_ties or docstrings.allows_many_answers(each.docstring):
            whose = "its docstring" if each is task else f"the docstring of `{each.target}`"
            return f"{whose} allows several answers, and only a judge can tell those"
    return None


def _draft_function(
    task: Symbol, groups: list[list[ExampleCase]], code: SolutionCode, namespace: Namespace
) -> TaskDraft:
    """The checks of all its forms. With none, the reason is that of the last form."""
    # Where some calls return a value, the None of the others is an answer too.
    has_result = any(example.call.has_result for group in groups for example in group)
    drafts = []
    for number, group in enumerate(groups, 1):
        form = CallForm(task, group, code, namespace, has_result=has_result)
        if form.examples:
            drafts.append(_draft_form(form, _suffix(number)))
    if not drafts:
        return TaskDraft(task, to_do="its example calls cannot be made again on their own")
    checked = [draft for draft in drafts if draft.checks]
    if not checked:
        return drafts[-1]
    whole = checked[0]
    for draft in checked[1:]:
        whole.checks += draft.checks
        whole.in_place |= draft.in_place
        whole.may_change |= draft.may_change
    return whole


def _draft_form(form: CallForm, suffix: str) -> TaskDraft:
    """A check on drawn inputs, if any can be drawn, and one on the examples themselves."""
    task, outcomes = form.task, list(form.outcomes.values())
    changes_arguments = any(outcome.changed for outcome in outcomes)
    if any(map(first_opaque, form.answers)):
        return TaskDraft(task, for_staff="its answer is not plain data")
    if not (form.has_result or changes_arguments or form.first.call.class_name):
        return TaskDraft(task, for_staff="it returns nothing")
    runs = 0  # over which its answer is averaged
    if form.leaves_draws_open():
        seconds = form.probe.least_seconds(form.first.arguments)
        if changes_arguments or seconds * _FEW_RUNS > _SECONDS_FOR_FEW:
            reason = "it draws random numbers, and its docstring does not name the calls that draw them"
            return TaskDraft(task, for_staff=reason)
        runs = _MANY_RUNS if seconds * _MANY_RUNS < _SECONDS_FOR_MANY else _FEW_RUNS

    checks = []
    rule, cases = _after_earlier_calls(form, _rule_of(form)), form.determined_examples()
    drawn, drawn_outcomes = drawn_check(form, suffix, rule, is_averaged=runs > 0)
    outcomes += drawn_outcomes
    if drawn:
        drawn.options = count_option(form, outcomes, is_averaged=runs > 0)
        checks.append(drawn)
        rule = _after_earlier_calls(form, "It gets the examples right.")
        cases = [case for case in cases if size(case) <= _READABLE and not runs]
    elif not cases:
        cases = [example.case for example in form.examples]
    if cases:
        checks.append(listed_check(task, f"examples{suffix}", rule, cases, weight="0.25"))

    options = (
        averaging_options(form, runs) if runs else calling_options(form) | judging_options(form, outcomes)
    )
    for check in checks:
        check.options |= options
    in_place, may_change = _changed_arguments(form, outcomes)
    has_answer = bool(form.has_result or form.attributes or in_place)
    return TaskDraft(task, checks, in_place, may_change, has_answer)


def _rule_of(form: CallForm) -> str:
    if form.attributes and not form.has_result:
        return f"It sets `{'`, `'.join(form.attributes)}` rightly."
    return form.task.summary or "It gives the right answer."


def _after_earlier_calls(form: CallForm, rule: str) -> str:
    """So that the checks of a method that is asked at several moments read differently."""
    earlier = [call.name for call in form.first.call.history if call.function and call.name != "__init__"]
    if set(earlier) <= set(FIT_NAMES):
        return rule
    return f"After {len(earlier)} earlier {'call' if len(earlier) == 1 else 'calls'}: {rule}"


def _changed_arguments(form: CallForm, outcomes: list[Outcome]) -> tuple[set[str], set[str]]:
    """Those that must change, and those that may.

    A solution that returns its answer may have changed an argument only because that was handy.
    """
    changed = {name for outcome in outcomes for name in outcome.changed}
    call = form.first.call
    has_other_answer = form.has_result or form.attributes or call.name in FIT_NAMES
    if has_other_answer and not docstrings.asks_in_place(form.docstring):
        return set(), changed
    passed = [id(argument.live) for argument in call.arguments.values()]
    own = {name for name in changed if id(form.first.keys[name].live) in passed}
    return own, changed - own


def _checks_of_raising(
    task: Symbol, examples: list[ExampleCase], code: SolutionCode, namespace: Namespace
) -> list[CheckDraft]:
    """An exception is a rule if the docstring names it, and an example or a `raise` gives it."""
    docstring = code.docstring(task.target)
    examples = [example for example in examples if example.call.is_direct]
    refused = [(each, each.call.raised.__name__, each.case) for each in examples if each.call.raised]
    flaws = docstrings.flaws_that_raise(docstring)
    for example in [each for each in examples if not each.call.raised][:2]:
        probe = SolutionProbe(example.lines, namespace, seconds=0.5, files=[file_name(task.part.file)])
        for case in _spoilt_cases(example, flaws):
            fault = probe.ask(wire.encode_case(case)).fault
            if fault and fault.frames and "raise " in task.source.lines[fault.frames[-1].line]:
                refused.append((example, fault.type, case))

    found: defaultdict[tuple[str, str], dict[bytes, dict[str, Any]]] = defaultdict(dict)
    for example, error, case in refused:
        if docstrings.mentions(error, docstring):
            lines = "" if example.is_plain else "\n".join(example.lines)
            found[error, lines][wire.encode_case(case)] = case
    checks = []
    for number, ((error, lines), cases) in enumerate(found.items(), 1):
        options = {"raises": f"solution.{error}" if error in namespace else error}
        if lines:
            options["probe"] = quoted_lines(lines)
        id, rule = f"raises{_suffix(number)}", f"It raises {error} where its docstring says so."
        kept = list(cases.values())[:MAX_EXAMPLES]
        checks.append(listed_check(task, id, rule, kept, **options, weight="0.25", weak="True"))
    return checks


def _spoilt_cases(example: ExampleCase, flaws: set[str]) -> Iterator[dict[str, Any]]:
    """The example with one of these flaws. For any other, a right program need not raise."""
    own = {name: value for name, value in example.case.items() if example.keys[name].call is example.call}
    for name, value in own.items():
        for flaw, spoilt in _spoilt(value):
            if flaw in flaws:
                yield example.case | {name: spoilt}
    if "empty" in flaws:  # arguments of one length keep one length
        lengths = {
            name: len(value) for name, value in own.items() if _is_sequence(value) or type(value) is str
        }
        for length in dict.fromkeys(lengths.values()):
            yield example.case | {name: own[name][:0] for name in lengths if lengths[name] == length}


def _spoilt(value: Any) -> list[tuple[str, Any]]:
    """Values that may be invalid in its place, each with its flaw."""
    if type(value) is int:
        return [("indivisible", value + 1), ("too_low", 0), ("too_low", -2), ("too_high", 100)]
    if isinstance(value, float):
        return [("too_low", 0.0), ("too_low", -abs(value) - 1), ("too_high", abs(value) + 1)]
    if isinstance(value, str):
        return [("unknown", "unknown")]
    if not _is_sequence(value):
        return []
    spoilt = [("other_length", value[:-1])]
    if isinstance(value, np.ndarray) and value.size and value.dtype.kind in "fi":
        spoilt.append(("negative", -value))
        spoilt += [("constant", np.full_like(value, each)) for each in (value.min(), value.max())]
    return spoilt


def _is_sequence(value: Any) -> bool:
    return type(value) is list or (is_array(value) and value.ndim > 0)


def _draft_variable(task: Symbol, value: Any, code: SolutionCode) -> TaskDraft:
    if not is_data(value, code.given):
        return TaskDraft(task, for_staff="it is not plain data")
    rule, probe = _form_of_variable(task.name, value)
    form = CheckDraft("form", rule, options={"probe": quoted(probe), "weight": "0.05", "weak": "True"})
    return TaskDraft(task, [form, CheckDraft("value", f"`{task.name}` has the right value.")])


def _form_of_variable(name: str, value: Any) -> tuple[str, str]:
    """A rule and a probe that do not give its value away.

    It asks no more than the check of the value does, for which a list will do in an array's place.
    """
    own = f"student.{name}"
    if type(value).__name__ == "DataFrame":
        probe = f"{{'rows': len({own}), 'columns': set({own}.columns)}}"
        return f"`{name}` has the right length and columns.", probe
    if np.isscalar(value):
        return f"`{name}` is a single value.", f"{own} is not None and np.ndim({own}) == 0"
    if getattr(value, "ndim", 0) > 1:
        return f"`{name}` has the right shape.", f"np.shape({own})"
    if isinstance(value, Sized) and getattr(value, "ndim", None) != 0:
        return f"`{name}` has the right length.", f"len({own})"
    return f"`{name}` has a value.", f"{own} is not None"


def _suffix(number: int) -> str:
    return "" if number == 1 else f"_{number}"
