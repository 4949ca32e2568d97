"""The options of a drafted check, as source: how its cases are put, and how their answers are judged."""

import dataclasses
import math
import statistics
import textwrap

from grader.authoring import Model
from grader.data import wire
from grader.data.plain_types import Column, Plain, Rows
from grader.data.values import is_real, is_table, items_of, leaves
from grader.sandbox.messages import Outcome
from grader.scaffold import docstrings
from grader.scaffold.checks_file import literal_list, quoted, quoted_lines
from grader.scaffold.forms import CallForm
from grader.scaffold.recorder import FIT_NAMES

_SLOW = 0.02  # seconds for a case, from which fewer are drawn
_LARGE = 20_000  # bytes of an answer, likewise
_SMALL = 0.03  # an answer for which the default tolerance is too wide


def count_option(form: CallForm, outcomes: list[Outcome], *, is_averaged: bool) -> dict[str, str]:
    """Slow or large cases are fewer. So are tables, since pandas takes milliseconds for anything."""
    seconds = statistics.median(outcome.seconds for outcome in outcomes)
    length = statistics.median(len(outcome.answer) for outcome in outcomes)
    if is_averaged or seconds > _SLOW or length > _LARGE:
        return {"count": "5"}
    if any(is_table(key.value) for key in form.first.keys.values()):
        return {"count": "12"}
    return {}


def averaging_options(form: CallForm, runs: int) -> dict[str, str]:
    *lines, answer = form.probe.lines
    is_tuple = isinstance(form.probe.value(form.first.copied_case()), tuple)
    # The parts of a tuple are averaged apart, also where a student returns a list.
    if form.attributes:
        answer = f"tuple({answer}.values())"
    elif is_tuple:
        answer = f"tuple({answer})"
    arguments = [quoted_lines("\n".join([*lines, answer])), f"runs={runs}"]
    if form.seed:
        arguments.append(f"seed={quoted(form.seed)}")
    if docstrings.asks_for_a_shuffle(form.docstring) and not is_tuple:
        arguments.append("in_order=True")
    return {"probe": f"averaged({', '.join(arguments)})"}


def calling_options(form: CallForm) -> dict[str, str]:
    """None for a plain call, a `Model` for an object that is made and fitted once, and else a probe."""
    example, call = form.first, form.first.call
    if example.is_plain:
        return {}
    earlier = [each.name for each in call.history if each.name != "__init__"]
    is_fit = call.name in FIT_NAMES and not earlier and form.attributes and not form.has_result
    is_fitted_once = len(earlier) == 1 and earlier[0] in FIT_NAMES
    is_question = is_fitted_once and form.has_result and not form.attributes and call.name != "__call__"
    if not (is_fit or is_question):
        return {"probe": quoted_lines("\n".join(form.probe.lines))}

    calls = [step.removeprefix("model = ").removeprefix("model.") for step in example.steps]
    constructor, fit, *methods = calls
    setup = "\n".join(example.setup)
    fields = [quoted(constructor), f"fit={quoted(fit)}"]
    if is_fit:
        rules = _rules_kept(form, Model(constructor, fit=fit, attributes=form.attributes, setup=setup))
        fields += [f"attributes={literal_list(form.attributes)}", f"checks={literal_list(rules)}"]
    else:
        fields.append(f"methods={literal_list(methods)}")
    if setup:
        fields.append(f"setup={quoted_lines(setup)}")
    return {"model": f"Model({', '.join(fields)})"}


def _rules_kept(form: CallForm, model: Model) -> list[str]:
    """Those of every model that the solution keeps, and that any right program would."""
    kept = ["returns_self"] if docstrings.asks_for_self(form.docstring) else []
    if form.usage.draws:
        return kept  # a right program may make its generator when it is built, or when it is fitted
    for rule, steps in (("second_fit", model.second_fit()), ("two_models", model.two_models())):
        probe = dataclasses.replace(form.probe, lines=textwrap.dedent(steps.source).split("\n"))
        if all(probe.ask(each.arguments).answer == outcome.answer for each, outcome in form.outcomes.items()):
            kept.append(rule)
    return kept


def judging_options(form: CallForm, outcomes: list[Outcome]) -> dict[str, str]:
    answers = [wire.decode_answer(outcome.answer) for outcome in outcomes]
    options = {}
    tolerance = _tolerance_if_small(answers) + _freedoms_of_tables(answers, form.docstring)
    if tolerance:
        options["tolerance"] = f"Tolerance({', '.join(tolerance)})"
    if form.is_exact:
        options["exact"] = "True"
    if form.allows_nan:
        options["allow_nan"] = "True"
    if docstrings.frees_order(form.docstring) and all(type(answer) is list for answer in answers):
        options["widen"] = "any_order"
    return options


def _tolerance_if_small(answers: list[Plain]) -> list[str]:
    """For answers such as likelihoods, which the default would not tell from 0."""
    sizes = [max((abs(leaf) for leaf in leaves(each) if is_real(leaf)), default=0) for each in answers]
    sizes = [size for size in sizes if 0 < size < math.inf]
    if not sizes or statistics.median(sizes) > _SMALL:
        return []
    exponent = math.floor(math.log10(statistics.median(sizes)))
    return [f"absolute=1e{exponent - 2}", "relative=1e-3"]


def _freedoms_of_tables(answers: list[Plain], docstring: str) -> list[str]:
    """What the docstring does not speak of is left to the student."""
    parts = list(answers)
    for answer in answers:
        if type(answer) in (list, dict):
            parts += items_of(answer) or []
    tables = [part for part in parts if isinstance(part, Column | Rows)]
    if not tables:
        return []
    is_numbered = all(type(label) is int for table in tables for label in table.labels)
    is_ordered = docstrings.speaks_of_order(docstring)
    freedoms = []
    if is_numbered and not docstrings.speaks_of_index(docstring):
        freedoms.append("any_index=True")
    if docstrings.frees_order(docstring) or not (is_numbered or is_ordered):
        freedoms.append("any_row_order=True")
    if any(isinstance(table, Rows) for table in tables) and not is_ordered:
        freedoms.append("any_column_order=True")
    return freedoms
