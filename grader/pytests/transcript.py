"""What a test asked of the student's code, and code that makes the same calls."""

import contextlib
import re
from dataclasses import dataclass, field
from typing import Any

from grader.child.mirrors import is_mutable
from grader.child.remote import ROOT
from grader.data import wire
from grader.data.source import imports_for, source_of

_MAX_STEPS = 400  # that are kept: half from the start, and half from the end
_MAX_CALLS = 8  # more are not all shown
_SHORT = 40  # characters of an argument that needs no name
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"}
_SIGNS |= {"matmul": "@"}
_FORMS = {
    "getitem": "{}[{}]",
    "setitem": "{}[{}] = {}",
    "contains": "{1} in {0}",
    "neg": "-{}",
    **{name: f"{name}({{}})" for name in ("len", "iter", "next", "reversed", "str", "int", "float", "repr")},
    **{name: f"{{}} {sign} {{}}" for name, sign in _SIGNS.items()},
    **{f"r{name}": f"{{1}} {sign} {{0}}" for name, sign in _SIGNS.items()},
}
_SHOWN = {"call", "getattr", "setattr", *_FORMS}
_NOTHING = object()


@dataclass(eq=False, slots=True)
class Exchange:
    """One question and its reply. They stay encoded, since few are ever read."""

    operation: str
    subject: int  # the number of a handle
    place: str
    question: bytes = b""
    reply: bytes = b""


@dataclass(eq=False)
class Transcript:
    module: str  # the student's, for a name that was asked for without one
    steps: list[Exchange] = field(default_factory=list)
    origins: dict[int, Exchange] = field(default_factory=dict)  # by handle, the step that brought it
    is_cut: bool = False

    def add(self, step: Exchange) -> None:
        self.steps.append(step)
        if len(self.steps) > _MAX_STEPS:
            del self.steps[_MAX_STEPS // 2]
            self.is_cut = True

    def branch(self) -> "Transcript":
        """For one case of a test whose files have been imported."""
        return Transcript(self.module, list(self.steps), self.origins)


class Expression(str):
    def __repr__(self) -> str:
        return str(self)


class Reference(int):
    """A handle in a reply, with the name of its class."""

    kind = "object"


def read_part(description: list[Any]) -> Any:
    match description:
        case ["shared", _, content] | ["data", content]:
            return content
        case ["mine", int(number), str(kind), *_]:
            found = Reference(number)
            found.kind = kind
            return found
        case ["tuple", _, _, list(items)]:
            return tuple(items)
    return Expression("...")


def paths_in(value: Any) -> dict[int, str]:
    """To each handle in a reply."""
    if isinstance(value, Reference):
        return {int(value): ""}
    parts = value.items() if type(value) is dict else enumerate(value) if type(value) in (list, tuple) else ()
    return {n: f"[{key!r}]{rest}" for key, part in parts for n, rest in paths_in(part).items()}


class CallScript:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.names: dict[str, str] = {}  # the student's, each with its module
        self.lines: list[str] = []
        self.variables: dict[str, str] = {}  # by the source of their values
        self.expressions: dict[Exchange, str] = {}
        self.is_whole = not transcript.is_cut  # it does all that the test did
        self.last_value: Any = _NOTHING
        for step in self.chosen():
            self.write(step)

    @property
    def body(self) -> str:
        return "\n".join(self.lines)

    @property
    def text(self) -> str:
        if not self.lines:
            return ""
        lines = list(imports_for(self.body))
        for module in dict.fromkeys(self.names.values()):
            names = [name for name in self.names if self.names[name] == module]
            lines.append(f"from {module} import {', '.join(names)}")
        lines.append("")
        if not self.is_whole:
            lines.append("# The test does more than this.")
        return "\n".join([*lines, self.body]).strip()

    @property
    def returned(self) -> list[Any]:
        """What the last step gave, if that was data. Of several answers, any may be the wrong one."""
        is_alone = sum(line.startswith("print(") for line in self.lines) <= 1
        return [self.last_value] if is_alone and self.last_value is not _NOTHING else []

    def chosen(self) -> list[Exchange]:
        steps = [step for step in self.transcript.steps if step.operation in _SHOWN and step.question]
        steps = [step for step in steps if step.operation != "getattr" or not paths_in(self.result(step))]
        if len(steps) <= _MAX_CALLS:
            return steps
        # One step of each kind: the first, which may prepare an object, unless it is a function's.
        by_place: dict[str, Exchange] = {}
        for step in steps:
            origin = self.transcript.origins.get(step.subject)
            if step.place not in by_place or (origin and origin.subject == ROOT):
                by_place[step.place] = step
        self.is_whole = all(self.is_plain_call(step) for step in steps)
        return [step for step in steps if step in by_place.values() or step is steps[-1]]

    def is_plain_call(self, step: Exchange) -> bool:
        origin = self.transcript.origins.get(step.subject)
        return bool(origin and origin.subject == ROOT) and not paths_in(self.result(step))

    def result(self, step: Exchange) -> Any:
        with contextlib.suppress(wire.Malformed, ValueError):
            _, kind, value = wire.decode(step.reply, read_part)
            return value if kind == "return" else _NOTHING
        return _NOTHING

    def write(self, step: Exchange) -> str:
        """Returns an expression for the step's result."""
        if step in self.expressions:
            return self.expressions[step]
        changes, _, _, args, kwargs = wire.decode(step.question, self.argument)
        if changes and self.is_whole and step in self.transcript.steps[1:]:
            self.is_whole = False  # the test changed something in place
        result = self.result(step)
        if result is None and self.is_plain_call(step) and wire.decode(step.reply, read_part)[0]:
            return self.write_in_place(step, args, kwargs)
        source = self.source(step, args, kwargs)
        if step.operation in ("setattr", "setitem"):
            self.lines.append(source)
        elif not paths_in(result):
            line = source if result is None and step is not self.transcript.steps[-1] else f"print({source})"
            if self.is_whole or line not in self.lines:
                self.lines.append(line)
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

    def write_in_place(self, step: Exchange, args: Any, kwargs: Any) -> str:
        """A function that returns nothing and changes its arguments, so those are printed."""
        names = {}
        for at, value in enumerate(args):
            if is_mutable(value):
                names[at] = self.variables[f"<{len(self.variables)}>"] = self.fresh("data")
                self.lines.append(f"{names[at]} = {source_of(value, len(names[at]) + 3)}")
        self.lines.append(
            self.source(
                step, [Expression(names[at]) if at in names else v for at, v in enumerate(args)], kwargs
            )
        )
        self.lines += [f"print({name})" for name in names.values()]
        self.last_value = _NOTHING
        return "None"

    def source(self, step: Exchange, args: Any, kwargs: Any) -> str:
        if step.subject == ROOT:
            self.names[args[0]] = args[1] if len(args) > 1 else self.transcript.module
            return str(args[0])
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
        if path is None:  # it is in a set, or is a key
            self.is_whole = False
            return "..."
        return self.write(origin) + path

    def argument(self, description: list[Any]) -> Any:
        match description:
            case ["shared", _, content]:
                return content
            case ["yours", number]:
                return Expression(self.handle(number))
            case ["generator"]:
                return Expression("np.random.default_rng(0)")
        self.is_whole = False
        return Expression("...")
