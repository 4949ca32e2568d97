"""From example calls of one form to the `inputs(...)` that draws more like them.

Several descriptions are proposed, the most general first, and the first on which the solution works is taken.
"""

import importlib
import types
from typing import Any

import numpy as np

from grader.authoring import inputs as named_kinds
from grader.authoring.inputs import Inputs
from grader.authoring.inputs.drawing import CaseDraw, Impossible
from grader.data import wire
from grader.data.values import items_of
from grader.sandbox.cpu_limit import OutOfTime
from grader.sandbox.messages import Outcome
from grader.scaffold import docstrings
from grader.scaffold.checks_file import CheckDraft, examples_name
from grader.scaffold.forms import CallForm, is_empty
from grader.scaffold.inference.proposals import Proposal, propose
from grader.scaffold.inference.samples import samples_of

_DRAWS = 16
_ENOUGH = 4  # of the draws. With fewer, the solution seems not to be meant for such cases


def drawn_check(
    form: CallForm, suffix: str, rule: str, *, is_averaged: bool
) -> tuple[CheckDraft | None, list[Outcome]]:
    """With the solution's outcomes on the cases that were drawn to try it."""
    collections = [value for value in form.first.case.values() if items_of(value) is not None]
    if not form.first.keys or (collections and all(map(is_empty, collections))):
        return None, []
    if docstrings.unkept_condition(form.docstring):
        return None, []
    for proposal in propose(form, samples_of(form, is_averaged=is_averaged)):
        inputs = _evaluated(proposal, form)
        outcomes = _usable_outcomes(inputs, form) if inputs.kinds else []
        if len(outcomes) < _ENOUGH:
            continue
        edges = [] if is_averaged else [edge for edge in _fair_edges(form) if _can_be_drawn(inputs, edge)]
        defaults = {} if is_averaged else _defaults_relied_on(form)
        name = examples_name(form.task, f"seeds{suffix}")
        check = CheckDraft(f"values{suffix}", rule, proposal.source(f"examples.{name}", edges, defaults))
        if proposal.seeds:
            check.examples[name] = proposal.seeds
        check.words = inputs.in_words()
        if edges:
            check.words.append(f"edges: {', '.join(edges)}")
        return check, outcomes
    return None, []


def _evaluated(proposal: Proposal, form: CallForm) -> Inputs:
    """What is tried is the very source that checks.py will hold."""
    source = proposal.source("seeds", [], {})
    solution = types.SimpleNamespace(**form.probe.namespace)
    namespace = {**vars(named_kinds), "np": np, "solution": solution, "seeds": proposal.seeds}
    if "torch.tensor" in source:
        namespace["torch"] = importlib.import_module("torch")
    inputs: Inputs = eval(f"({source})", namespace)
    return inputs


def _usable_outcomes(inputs: Inputs, form: CallForm) -> list[Outcome]:
    """Of those of a few drawn cases that could be graded."""
    draw = CaseDraw(np.random.default_rng(0), lambda strategy: None)
    usable = []
    for _ in range(_DRAWS):
        try:
            arguments = wire.encode_case(inputs.drawn(draw))
        except Impossible:
            continue
        except Exception:  # the solution fails to work out an argument
            return []
        outcome = form.probe.ask(arguments)
        if outcome.fault and outcome.fault.type == OutOfTime.__name__:
            return []  # such as a loop that ends only on the right sort of data
        if form.is_determined(arguments, outcome):
            usable.append(outcome)
    return usable


def _can_be_drawn(inputs: Inputs, edge: str) -> bool:
    if edge not in inputs.known_edges:
        return False
    try:
        inputs.drawn(CaseDraw(np.random.default_rng(0), lambda strategy: None), edge)
    except Impossible:
        return False
    return True


def _fair_edges(form: CallForm) -> list[str]:
    """Those that the docstring speaks of. It may settle one of two ties, and leave the other open."""
    ruled_out = docstrings.edges_ruled_out(f"{form.docstring}. {form.code.module_docstring}")
    edges = [edge for edge in docstrings.edges_in(form.docstring) if edge not in ruled_out]
    settled = max(docstrings.ties_settled(form.docstring), 1)
    has_unsettled_ties = form.is_exact and form.code.usage([form.task]).tie_places > settled
    if has_unsettled_ties or docstrings.leaves_ties(form.docstring):
        return [edge for edge in edges if edge not in ("ties", "constant", "zeros")]
    return edges


def _defaults_relied_on(form: CallForm) -> dict[str, Any]:
    """Those that an example leaves out, unless a formula needs the parameter."""
    needed = {name for key in form.first.keys.values() for name in key.needs}
    defaults = {}
    for name, key in form.first.keys.items():
        known = form.first.names.defaults.get(key.call.target, {})
        is_left_out = any(example.keys[name].argument is None for example in form.examples)
        if key.parameter in known and is_left_out and name not in needed:
            defaults[name] = known[key.parameter]
    return defaults
