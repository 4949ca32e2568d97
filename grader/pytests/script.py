"""A transcript as code that makes the same calls."""

import contextlib
import pickle
import re
from pathlib import PurePath
from typing import Any

import numpy as np

from grader.data import wire
from grader.data.source import imports_for, source_of
from grader.pytests.replies import Code, Reference, paths_in, read_part
from grader.pytests.transcript import Step, Transcript
from grader.sandbox.child.mirrors import is_mutable
from grader.sandbox.child.remote import ROOT

MAX_CALLS = 8  # more are not all shown
_SHORT = 40  # characters of an argument that needs no name
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"}
_SIGNS |= {"matmul": "@"}
_FORMS = {
    "getitem": "{}[{}]",
    "setitem": "{}[{}] = {}",
    "delitem": "del {}[{}]",
    "contains": "{1} in {0}",
    "neg": "-{}",
    **{name: f"{name}({{}})" for name in ("len", "iter", "next", "reversed", "str", "int", "float", "abs")},
    **{name: f"{{}} {sign} {{}}" for name, sign in _SIGNS.items()},
    **{f"r{name}": f"{{1}} {sign} {{0}}" for name, sign in _SIGNS.items()},
    **{name: f"copy.{name}({{}})" for name in ("copy", "deepcopy")},
}
_SHOWN = {"call", "getattr", "setattr", *_FORMS}
_NOTHING = object()


class Script:
    def __init__(self, transcript: Transcript, module: str) -> None:
        self.transcript, self.module = transcript, module
        self.names: dict[str, None] = {}  # the student's
        self.lines: list[str] = []
        self.variables: dict[str, str] = {}  # by the source of their values
        self.expressions: dict[Step, str] = {}
        self.is_whole = not transcript.is_cut  # it does all that the test did
        self.last_value: Any = _NOTHING
        for step in self.chosen():
            self.write(step)

    @property
    def body(self) -> str:
        return "\n".join(self.lines)

    @property
    def imports(self) -> list[str]:
        return [
            *imports_for(self.body),
            *(
                f"import {m}"
                for m in ("copy", "pickle", "random")
                if re.search(rf"(?<![\w.]){m}\.", self.body)
            ),
        ]

    @property
    def text(self) -> str:
        own = [f"from {self.module} import {', '.join(self.names)}"] * bool(self.names)
        remark = [] if self.is_whole else ["# The test does more than this."]
        return "\n".join([*self.imports, *own, "", *remark, self.body]).strip() if self.lines else ""

    @property
    def returned(self) -> list[Any]:
        """What the last step gave, if that was data. Of several answers, any may be the wrong one."""
        is_alone = sum(line.startswith("print(") for line in self.lines) <= 1
        return [self.last_value] if is_alone and self.last_value is not _NOTHING else []

    def chosen(self) -> list[Step]:
        steps = [step for step in self.transcript.steps if step.operation in _SHOWN and step.question]
        steps = [step for step in steps if step.operation != "getattr" or not paths_in(self.result(step))]
        if len(steps) <= MAX_CALLS:
            return steps
        # One step of each kind: the first, which may prepare an object, unless it is a function's.
        by_place: dict[str, Step] = {}
        for step in steps:
            origin = self.transcript.origins.get(step.subject)
            if step.place not in by_place or (origin and origin.subject == ROOT):
                by_place[step.place] = step
        self.is_whole = all(self.is_plain_call(step) for step in steps)
        return [step for step in steps if step in by_place.values() or step is steps[-1]]

    def is_plain_call(self, step: Step) -> bool:
        origin = self.transcript.origins.get(step.subject)
        return bool(origin and origin.subject == ROOT) and not paths_in(self.result(step))

    def result(self, step: Step) -> Any:
        with contextlib.suppress(wire.Malformed, ValueError):
            _, kind, value = wire.decode(step.reply, read_part)
            return value if kind == "return" else _NOTHING
        return _NOTHING

    def write(self, step: Step) -> str:
        """Returns an expression for the step's result."""
        if step in self.expressions:
            return self.expressions[step]
        changes, _, _, args, kwargs = wire.decode(step.question, self.argument)
        if changes and self.is_whole and step in self.transcript.steps[1:]:
            self.is_whole = False  # the test changed something in place
        self.lines += step.seedings
        result = self.result(step)
        if result is None and self.is_plain_call(step) and wire.decode(step.reply, read_part)[0]:
            return self.write_in_place(step, args, kwargs)
        source = self.source(step, args, kwargs)
        if step.operation in ("setattr", "setitem", "delitem"):
            self.lines.append(source)
        elif not paths_in(result):
            line = source if result is None and step is not self.transcript.steps[-1] else f"print({source})"
            self.lines += [line] * (self.is_whole or line not in self.lines)
            self.last_value = result
        elif step.operation != "getattr":
            is_new = any(self.transcript.origins.get(n) is step for at in paths_in(result) for n in (at, ~at))
            name = self.fresh(result.kind.lower() if isinstance(result, Reference) else "result")
            self.lines.append(f"{name} = {source}" if is_new else source)
            if is_new:
                source = self.variables[f"<{name}>"] = name
            self.last_value = _NOTHING
        self.expressions[step] = source
        return source

    def write_in_place(self, step: Step, args: Any, kwargs: Any) -> str:
        """A function that returns nothing and changes its arguments, so those are printed."""
        names = {}
        for at, value in enumerate(args):
            if is_mutable(value):
                names[at] = self.variables[f"<{len(self.variables)}>"] = self.fresh("data")
                self.lines.append(f"{names[at]} = {source_of(value, len(names[at]) + 3)}")
        self.lines.append(
            self.source(step, [Code(names[at]) if at in names else v for at, v in enumerate(args)], kwargs)
        )
        self.lines += [f"print({name})" for name in names.values()]
        self.last_value = _NOTHING
        return "None"

    def source(self, step: Step, args: Any, kwargs: Any) -> str:
        if step.subject == ROOT and step.operation == "getattr":
            self.names[args[0]] = None
            return str(args[0])
        if step.subject == ROOT:
            self.is_whole = False
            return f"# The test replaces {args[0]}."
        subject = self.handle(step.subject)
        if step.operation == "getattr":
            return f"{subject}.{args[0]}"
        if step.operation == "setattr":
            return f"{subject}.{args[0]} = {source_of(args[1])}"
        if step.operation == "call":
            parts = [*map(self.named, args), *(f"{key}={self.named(value)}" for key, value in kwargs)]
            return f"{subject}({', '.join(parts)})"
        return _FORMS.get(step.operation, "{}").format(subject, *map(source_of, args))

    def named(self, value: Any) -> str:
        source = source_of(value, len(self.fresh("data")) + 3)
        key = " ".join(source.split())
        if len(source) > _SHORT and key not in self.variables:
            self.variables[key] = self.fresh("data")
            self.lines.append(f"{self.variables[key]} = {source}")
        return self.variables.get(key, source)

    def fresh(self, name: str) -> str:
        name = name if re.fullmatch(r"[a-z]\w{0,30}", name, re.ASCII) else "result"
        taken = {*self.variables.values(), *self.names, "lambda", "class", "print", "list", "dict"}
        return next(each for each in (name, *(f"{name}{n}" for n in range(2, 999))) if each not in taken)

    def handle(self, number: int) -> str:
        origins = self.transcript.origins
        origin = origins.get(number) or origins[~number]
        path = paths_in(self.result(origin)).get(max(number, ~number))
        if path is None:  # it was passed to a function of the test's
            self.is_whole = False
            return "..."
        return self.write(origin) + path

    def argument(self, description: list[Any]) -> Any:
        match description:
            case ["shared", _, content]:
                return content
            case ["yours", number]:
                return Code(self.handle(number))
            case ["name", name]:
                self.names[name] = None
                return Code(name)
            case ["copy", name, fields]:
                self.names[name] = None
                return Code(f"{name}({', '.join(f'{key}={source_of(fields[key])}' for key in fields)})")
            case ["tuple", _, _, items]:
                return tuple(items)
            case ["pickled", number, _]:
                return self.library_object(self.transcript.copied[number])
        self.is_whole = False
        return Code("...")

    def library_object(self, value: Any) -> Code:
        name = getattr(value, "__name__", "")
        if getattr(np, name, None) is value:
            return Code(f"np.{name}")
        if isinstance(value, np.random.Generator) and (seeds := value.bit_generator.seed_seq):
            seed = getattr(seeds, "entropy", 0)
            self.is_whole &= np.random.default_rng(seed).bit_generator.state == value.bit_generator.state
            return Code(f"np.random.default_rng({seed})")
        if isinstance(value, PurePath):
            self.is_whole = False
            return Code(repr(value.as_posix()))
        return Code(f"pickle.loads({pickle.dumps(value)!r})")
