"""Example calls of one form, and the checks that come from them."""

import importlib
import math
import statistics
import textwrap
import types
import typing
from typing import Any

import numpy as np

from grader.authoring import Model
from grader.authoring import inputs as kinds
from grader.data import wire
from grader.data.patterns import same_as
from grader.data.plain_types import Column, Plain, Rows, first_opaque
from grader.data.values import is_number, is_table, items_of, leaves, size
from grader.scaffold import docstrings
from grader.scaffold.draft import Draft, DraftCheck
from grader.scaffold.inference import Inference, Proposal
from grader.scaffold.literals import block, quoted
from grader.scaffold.recording import Call
from grader.scaffold.samples import Sample, is_empty, sort_of
from grader.scaffold.scripts import Script
from grader.scaffold.survey import FIT_NAMES, Survey
from grader.scaffold.trial import Trial
from grader.scaffold.variables import is_data

_READABLE = 600  # values in a case that is written into examples.py
_SLOW = 0.02  # seconds for a case, from which fewer are drawn
_LARGE = 20_000  # bytes of an answer, likewise
_SMALL = 0.03  # an answer for which the default tolerance is too wide
_SEEDS = 20  # that are tried to see whether an answer is random
_RUNS = (300, 1500)  # the fewest and the most over which a random answer is averaged
_SECONDS_FOR_RUNS = 0.03
_MAX_SECONDS_FOR_RUNS = 1


def options_of(survey: Survey, call: Call, name: str, seen: list[Any]) -> list[Any]:
    """If a parameter chooses among a few ways: those that the examples, its hint or the docstring name."""
    text, parameter = survey.docstring(call.target), call.parameters.get(name)
    if all(isinstance(value, bool) for value in seen):
        return [True, False] if docstrings.mentions(name, text) else seen[:1]
    if parameter is None or not all(isinstance(value, str) for value in seen):
        return []
    if typing.get_origin(parameter.annotation) is typing.Literal:
        return list(typing.get_args(parameter.annotation))
    compared = survey.compared_with(call.target, name)
    if not (compared & set(seen) or isinstance(parameter.default, str)):
        return []
    named = sorted(word for word in compared if word and docstrings.mentions(word, text))
    return list(dict.fromkeys([*seen, *named]))


class Group:
    def __init__(
        self, survey: Survey, scope: dict[str, Any], draft: Draft, scripts: list[Script], suffix: str
    ) -> None:
        self.survey, self.scope, self.draft, self.scripts, self.suffix = survey, scope, draft, scripts, suffix
        self.script, self.task = scripts[0], draft.task
        self.text = survey.docstring(self.task.target)
        for call in self.script.called:
            survey.note_call(self.task, call.target, makes_model=call in self.script.call.history)
        self.usage = survey.usage(self.task)
        self.has_result = any(script.call.has_result for script in scripts)
        self.attributes = self.named_attributes()
        self.trial = Trial(self.lines(), scope, survey.given)
        self.runs = 1  # over which a random answer is averaged

    @property
    def answers(self) -> list[Plain]:
        return [wire.decode_answer(outcome.answer) for outcome in self.trial.outcomes]

    def named_attributes(self) -> list[str]:
        """Right programs keep their other state in any way that they like."""
        script = self.script
        parameters = {name for call in [*script.call.history[:1], script.call] for name in call.parameters}
        changed = dict.fromkeys(name for each in self.scripts for name in each.call.changed_attributes)
        named = [n for n in changed if n[0] != "_" and docstrings.names_attribute(n, self.text, parameters)]
        if not named:
            return []
        trial = Trial([*script.setup, *script.steps, script.last, "model"], self.scope, [])
        try:
            model = trial.answer(wire.decode_case(wire.encode_case(script.case)))
        except Exception:
            return []
        return [
            name
            for name in named
            if hasattr(model, name) and is_data(getattr(model, name), self.survey.given)
        ]

    def lines(self) -> list[str]:
        script = self.script
        before = [*script.setup, *script.steps]
        fields = [f"{name!r}: model.{name}" for name in self.attributes]
        if not script.call.class_name or (self.has_result and not fields):
            return [*before, script.last]
        if self.has_result:
            return [*before, "{" + ", ".join([f"'returned': {script.last}", *fields]) + "}"]
        return [*before, script.last, "{" + ", ".join(fields) + "}" if fields else "True"]

    def draft_checks(self) -> None:
        examples = self.tried_examples()
        if not self.trial.outcomes:
            return
        self.draft.for_staff = self.why_unfit()
        if self.draft.for_staff:
            return
        drawn = self.drawn_check()
        checks = [drawn] if drawn else []
        if drawn:
            examples = [case for case in examples if size(case) <= _READABLE and self.runs == 1]
        if examples or not drawn:
            id = f"examples{self.suffix}"
            cases = self.draft.stored(id, examples or [script.case for script in self.scripts])
            rule = "It gets the examples right." if drawn else self.rule
            checks.append(DraftCheck(id, rule, cases, {"weight": "0.25"}))
        self.note_changes()
        if not self.draft.checks:
            self.draft.has_answer = self.has_result or bool(self.attributes or self.draft.in_place)
        options = self.how_it_is_put() | self.how_it_is_judged()
        for check in checks:
            check.options |= options
        self.draft.checks += checks

    def tried_examples(self) -> list[dict[str, Any]]:
        """Those whose answers do not hang on rounding."""
        outcomes = {script: self.trial.ask(wire.encode_case(script.case)) for script in self.scripts}
        outcomes = {script: outcome for script, outcome in outcomes.items() if not outcome.fault}
        self.scripts, self.trial.outcomes = list(outcomes), list(outcomes.values())
        self.trial.seconds = 0.5 + 20 * max((outcome.seconds for outcome in outcomes.values()), default=0)
        numbers = [leaf for leaf in leaves(self.answers) if isinstance(leaf, float)]
        self.trial.allow_nan = not all(map(math.isfinite, numbers))
        return [
            script.case
            for script, outcome in outcomes.items()
            if (outcome.warned and script.call.is_direct)
            or self.trial.is_determined(wire.encode_case(script.case), outcome)
        ]

    def why_unfit(self) -> str | None:
        """Why its answers cannot be compared with the solution's."""
        changes = any(outcome.changed for outcome in self.trial.outcomes)
        if any(map(first_opaque, self.answers)):
            return "its answer is not plain data"
        if not (self.has_result or changes or self.script.call.class_name):
            return "it returns nothing"
        if self.leaves_draws_open():
            seconds = self.trial.typical_seconds(wire.encode_case(self.script.case))
            if changes or seconds * _RUNS[0] > _MAX_SECONDS_FOR_RUNS:
                return "it draws random numbers, and its docstring does not name the calls that draw them"
            self.runs = _RUNS[1] if seconds * _RUNS[1] < 2 * _SECONDS_FOR_RUNS else _RUNS[0]
        return None

    @property
    def seed(self) -> str | None:
        return next((name for name, key in self.script.keys.items() if key.is_seed), None)

    def leaves_draws_open(self) -> bool:
        """Right programs may then use the same generator in other ways, and get other answers."""
        text = self.survey.docstrings_under(self.task) + self.survey.module_docstring
        if all(docstrings.names_call(method, text) for method in self.usage.draws):
            return False
        for script in self.scripts:
            answers = set()
            for number in range(_SEEDS):
                case = script.case | ({self.seed: number} if self.seed else {})
                answers.add(self.trial.ask(wire.encode_case(case), chance=bytes([number])).answer)
                if len(answers) > 1:
                    return True
        return False

    @property
    def rule(self) -> str:
        if self.attributes and not self.has_result:
            return f"It sets `{'`, `'.join(self.attributes)}` rightly."
        return self.task.summary or "It gives the right answer."

    def samples(self) -> list[Sample]:
        samples = []
        for name, key in self.script.keys.items():
            values = [script.keys[name].value for script in self.scripts]
            texts = [self.survey.docstring(key.call.target), self.text, self.survey.module_docstring]
            options = options_of(self.survey, key.call, key.parameter, values)
            alike = [
                each.value
                for script in self.scripts
                for other, each in script.keys.items()
                if other != name and (each.call.target, each.parameter) == (key.call.target, key.parameter)
                if sort_of(each.value) == sort_of(key.value)
            ]
            sample = Sample(
                name, key.parameter, values, "\n".join(texts), options, alike, is_averaged=self.runs > 1
            )
            if self.stands_for_reals(sample):
                sample.values, sample.is_measured = [value.astype(float) for value in values], True
            samples.append(sample)
        return samples

    def stands_for_reals(self, sample: Sample) -> bool:
        """A table of whole numbers that the solution treats as measurements.

        Drawn as whole numbers, its rows would tie and lie on boundaries, where rounding decides.
        """
        if not all(
            type(each) is np.ndarray and each.ndim == 2 and each.dtype.kind == "i" for each in sample.values
        ):
            return False
        if len(set(sample.numbers)) < 3 or docstrings.speaks_of_integers(sample.text):
            return False
        for script, answer in zip(self.scripts, self.answers, strict=False):
            value = script.keys[sample.key].value
            moved = value + np.random.default_rng(0).uniform(-1e-7, 1e-7, value.shape)
            outcome = self.trial.ask(wire.encode_case(script.case | {sample.key: moved}))
            if sample.key not in script.case or outcome.fault:
                return False
            if not same_as(answer).accepts(wire.decode_answer(outcome.answer)):
                return False
        return True

    def drawn_check(self) -> DraftCheck | None:
        keys = self.script.keys
        sized = [key.value for key in keys.values() if items_of(key.value) is not None]
        if not keys or (sized and all(map(is_empty, sized))):
            return None
        texts = dict.fromkeys([self.text, *(self.survey.docstring(key.call.target) for key in keys.values())])
        inference = Inference(self.samples(), self.script, "\n".join(texts), self.usage)
        for proposal in inference.proposals():
            inputs = self.made(proposal)
            if not (inputs.kinds and self.trial.suits(inputs)):
                continue
            seeds = self.draft.stored(f"seeds{self.suffix}", proposal.seeds) if proposal.seeds else ""
            edges = [edge for edge in self.edges() if edge in inputs.known_edges]
            source = proposal.source(seeds, edges, self.defaults())
            words = inputs.in_words() + ([f"edges: {', '.join(edges)}"] if edges else [])
            return DraftCheck(f"values{self.suffix}", self.rule, source, self.count(), words)
        return None

    def made(self, proposal: Proposal) -> kinds.Inputs:
        source = proposal.source("seeds", [], {})
        scope = {
            **vars(kinds),
            "np": np,
            "solution": types.SimpleNamespace(**self.scope),
            "seeds": proposal.seeds,
        }
        for alias, package in (("pd", "pandas"), ("torch", "torch")):
            if f"{alias}.Series" in source or f"{alias}.tensor" in source:
                scope[alias] = importlib.import_module(package)
        inputs: kinds.Inputs = eval(f"({source})", scope)
        return inputs

    def edges(self) -> list[str]:
        """Those that the docstring speaks of. It may settle one of two ties, and leave the other open."""
        settled, places = (
            docstrings.ties_settled(self.text),
            self.survey.usage(self.task, alone=True).tie_places,
        )
        may_tie = not (docstrings.leaves_ties(self.text) or (self.is_exact and places > max(settled, 1)))
        edges = docstrings.edges_in(self.text) if self.runs == 1 else []
        return [edge for edge in edges if may_tie or edge not in ("ties", "constant", "zeros")]

    @property
    def is_exact(self) -> bool:
        return bool(docstrings.ties_settled(self.survey.docstrings_under(self.task)))

    def count(self) -> dict[str, str]:
        """Slow or large cases are fewer. So are tables, since pandas takes milliseconds for anything."""
        seconds = statistics.median(outcome.seconds for outcome in self.trial.outcomes)
        length = statistics.median(len(outcome.answer) for outcome in self.trial.outcomes)
        if self.runs > 1 or seconds > _SLOW or length > _LARGE:
            return {"count": "5"}
        return {"count": "12"} if any(is_table(key.value) for key in self.script.keys.values()) else {}

    def defaults(self) -> dict[str, Any]:
        """Those that an example relies on."""
        defaults, keys = {}, self.script.keys
        for name, key in keys.items():
            known = self.script.names.defaults.get(key.call.target, {})
            is_left_out = any(key.parameter not in each.keys[name].call.arguments for each in self.scripts)
            is_needed = any(name in other.needs for other in keys.values())
            if key.parameter in known and is_left_out and not is_needed and self.runs == 1:
                defaults[name] = known[key.parameter]
        return defaults

    def note_changes(self) -> None:
        """A solution that returns its answer may have changed an argument only because that was handy."""
        call = self.script.call
        has_no_answer = not (self.has_result or call.name in FIT_NAMES or self.attributes)
        for name in {name for outcome in self.trial.outcomes for name in outcome.changed}:
            is_own = any(each.live is self.script.keys[name].live for each in call.arguments.values())
            is_rule = is_own and (has_no_answer or docstrings.asks_in_place(self.text))
            (self.draft.in_place if is_rule else self.draft.may_change).add(name)

    def how_it_is_put(self) -> dict[str, str]:
        script, probe = self.script, block("\n".join(self.trial.lines))
        if self.runs > 1:
            return {"probe": self.averaging_probe()}
        if script.is_plain:
            return {}
        history = [call.name for call in script.call.history if call.name != "__init__"]
        calls = [
            step.removeprefix("model = ").removeprefix("model.") for step in [*script.steps, script.last]
        ]
        setup = "\n".join(script.setup)
        if script.call.name in FIT_NAMES and not history and self.attributes and not self.has_result:
            model = Model(calls[0], fit=calls[1], attributes=self.attributes, setup=setup)
            fields = [f"attributes={_listed(self.attributes)}", f"checks={_listed(self.rules_kept(model))}"]
        elif len(history) == 1 and history[0] in FIT_NAMES and self.has_result and not self.attributes:
            if script.call.name == "__call__":
                return {"probe": probe}
            fields = [f"methods={_listed(calls[2:])}"]
        else:
            return {"probe": probe}
        fields += [f"setup={block(setup)}"] if setup else []
        return {"model": f"Model({quoted(calls[0])}, fit={quoted(calls[1])}, {', '.join(fields)})"}

    def averaging_probe(self) -> str:
        *lines, answer = self.trial.lines
        result = self.trial.answer(wire.decode_case(wire.encode_case(self.script.case)))
        if self.attributes:
            answer = f"tuple({answer}.values())"
        elif isinstance(result, tuple):  # its parts are averaged apart, also where a student returns a list
            answer = f"tuple({answer})"
        arguments = [block("\n".join([*lines, answer])), f"runs={self.runs}"]
        if self.seed:
            arguments.append(f"seed={quoted(self.seed)}")
        if docstrings.asks_for_a_shuffle(self.text) and not isinstance(result, tuple):
            arguments.append("in_order=True")
        return f"averaged({', '.join(arguments)})"

    def rules_kept(self, model: Model) -> list[str]:
        """Those of every model that the solution keeps, and that any right program would."""
        kept = ["returns_self"] if docstrings.asks_for_self(self.text) else []
        if self.usage.draws:
            return kept  # a right program may make its generator when it is built, or when it is fitted
        cases = [wire.encode_case(script.case) for script in self.scripts]
        for rule in ("second_fit", "two_models"):
            lines = textwrap.dedent(getattr(model, rule)().source).split("\n")
            other = Trial(lines, self.scope, self.survey.given)
            if all(other.ask(case).answer == self.trial.ask(case).answer for case in cases):
                kept.append(rule)
        return kept

    def how_it_is_judged(self) -> dict[str, str]:
        if self.runs > 1:
            return {}
        answers = self.answers
        tolerance = _scale(answers) + _table_freedoms(answers, self.text)
        options = {"tolerance": f"Tolerance({', '.join(tolerance)})"} if tolerance else {}
        if self.is_exact:
            options["exact"] = "True"
        if self.trial.allow_nan:
            options["allow_nan"] = "True"
        if docstrings.frees_order(self.text) and all(type(answer) is list for answer in answers):
            options["widen"] = "any_order"
        return options


def _listed(texts: list[str]) -> str:
    return f"[{', '.join(map(quoted, texts))}]"


def _scale(answers: list[Plain]) -> list[str]:
    """For answers such as likelihoods, which the default would not tell from 0."""
    sizes = [max((abs(leaf) for leaf in leaves(each) if is_number(leaf)), default=0) for each in answers]
    sizes = [each for each in sizes if 0 < each < math.inf]
    if not sizes or statistics.median(sizes) > _SMALL:
        return []
    return [f"absolute=1e{math.floor(math.log10(statistics.median(sizes))) - 2}", "relative=1e-3"]


def _table_freedoms(answers: list[Plain], text: str) -> list[str]:
    """What the docstring does not speak of is left to the student."""
    parts = [
        part
        for answer in answers
        for part in (items_of(answer) if type(answer) in (list, dict) else None) or [answer]
    ]
    tables = [part for part in parts if isinstance(part, Column | Rows)]
    if not tables:
        return []
    is_numbered = all(type(label) is int for table in tables for label in table.labels)
    has_columns = any(isinstance(table, Rows) for table in tables)
    freedoms = {
        "any_index": is_numbered and not docstrings.speaks_of_index(text),
        "any_row_order": docstrings.frees_order(text)
        or not (is_numbered or docstrings.speaks_of_order(text)),
        "any_column_order": has_columns and not docstrings.speaks_of_order(text),
    }
    return [f"{name}=True" for name, is_free in freedoms.items() if is_free]
