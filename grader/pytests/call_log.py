"""What a test that ran outside asked of the student's code, and a script that makes the same calls."""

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
# By operation, how it is written. The object comes first, and then the arguments.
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

    def result(self) -> Any:
        """With a `_Reference` for each of the student's objects. _NOTHING if there is none."""
        try:
            _, kind, value = wire.decode(self.reply, _part_of_reply)
        except (wire.Malformed, ValueError):
            return _NOTHING
        return value if kind == "return" else _NOTHING

    def changed_values(self) -> bool:
        """Whether the student's code changed a list, an array or the like in place."""
        return bool(wire.decode(self.reply, _part_of_reply)[0])

    def objects(self) -> dict[int, str]:
        """By the number of each handle in the result, the way to it, such as `[0]`."""
        return _paths_in(self.result())


@dataclass(eq=False)
class CallLog:
    module: str  # the student's, for a name that was asked for without one
    steps: list[Exchange] = field(default_factory=list)
    origins: dict[int, Exchange] = field(default_factory=dict)  # by handle, the step that brought it
    is_cut: bool = False

    def add(self, step: Exchange) -> None:
        self.steps.append(step)
        if len(self.steps) > _MAX_STEPS:
            del self.steps[_MAX_STEPS // 2]
            self.is_cut = True

    def branch(self) -> "CallLog":
        """For one case of a test whose files have been imported."""
        return CallLog(self.module, list(self.steps), self.origins)

    def is_of_module(self, step: Exchange) -> bool:
        """Whether it uses something that came straight from the student's module, such as a function."""
        origin = self.origins.get(step.subject)
        return origin is not None and origin.subject == ROOT


class _Written(str):
    """Code, in the place of a value."""

    def __repr__(self) -> str:
        return str(self)


class _Reference(int):
    """A handle in a reply, with the name of its class."""

    kind = "object"


def _part_of_reply(description: list[Any]) -> Any:
    match description:
        case ["shared", _, content] | ["data", content]:
            return content
        case ["mine", int(number), str(kind), *_]:
            found = _Reference(number)
            found.kind = kind
            return found
        case ["tuple", _, _, list(items)]:
            return tuple(items)
    return _Written("...")


def _paths_in(value: Any) -> dict[int, str]:
    if isinstance(value, _Reference):
        return {int(value): ""}
    if type(value) in (list, tuple):
        value = dict(enumerate(value))
    if type(value) is not dict:
        return {}
    return {n: f"[{key!r}]{rest}" for key, part in value.items() for n, rest in _paths_in(part).items()}


class CallScript:
    """It prints each answer that is data, and gives a name to each of the student's objects."""

    def __init__(self, log: CallLog) -> None:
        self.log = log
        self.names: dict[str, str] = {}  # the student's, each with its module
        self.lines: list[str] = []
        self.variables: set[str] = set()
        self.named_values: dict[str, str] = {}  # by the source of a long argument, its variable
        self.expressions: dict[Exchange, str] = {}
        self.is_whole = not log.is_cut  # it does all that the test did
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
        steps = [step for step in self.log.steps if step.operation in _SHOWN and step.question]
        # Looking up a function or a method is written as part of its call.
        steps = [step for step in steps if step.operation != "getattr" or not step.objects()]
        if len(steps) <= _MAX_CALLS:
            return steps
        # One step of each kind: the first, which may prepare an object, unless it is a function's.
        by_place: dict[str, Exchange] = {}
        for step in steps:
            if step.place not in by_place or self.log.is_of_module(step):
                by_place[step.place] = step
        self.is_whole = all(self.is_plain_call(step) for step in steps)
        return [step for step in steps if step in by_place.values() or step is steps[-1]]

    def is_plain_call(self, step: Exchange) -> bool:
        return self.log.is_of_module(step) and not step.objects()

    def write(self, step: Exchange) -> str:
        """Returns an expression for the step's result."""
        if step in self.expressions:
            return self.expressions[step]
        changes, _, _, args, kwargs = wire.decode(step.question, self.part_of_question)
        if changes and step in self.log.steps[1:]:
            self.is_whole = False  # the test changed something in place
        if step.result() is None and self.is_plain_call(step) and step.changed_values():
            self.write_in_place(step, args, kwargs)
            return "None"
        expression = self.expression(step, args, kwargs)
        if step.operation in ("setattr", "setitem"):
            self.lines.append(expression)
        elif not step.objects():
            self.write_data(step, expression)
        elif step.operation != "getattr":
            expression = self.write_object(step, expression)
        self.expressions[step] = expression
        return expression

    def write_data(self, step: Exchange, expression: str) -> None:
        self.last_value = step.result()
        is_shown = self.last_value is not None or step is self.log.steps[-1]
        line = f"print({expression})" if is_shown else expression
        if self.is_whole or line not in self.lines:
            self.lines.append(line)

    def write_object(self, step: Exchange, expression: str) -> str:
        """One that is new gets a name, unlike the `self` that a `fit` returns."""
        self.last_value = _NOTHING
        origins = self.log.origins
        if not any(step in (origins.get(number), origins.get(~number)) for number in step.objects()):
            self.lines.append(expression)
            return expression
        result = step.result()
        name = self.new_variable(result.kind.lower() if isinstance(result, _Reference) else "result")
        self.lines.append(f"{name} = {expression}")
        return name

    def write_in_place(self, step: Exchange, args: Any, kwargs: Any) -> None:
        """A function that returns nothing and changes its arguments, so those are printed."""
        args, names = list(args), []
        for at, value in enumerate(args):
            if is_mutable(value):
                names.append(self.assign(value))
                args[at] = _Written(names[-1])
        self.lines.append(self.expression(step, args, kwargs))
        self.lines += [f"print({name})" for name in names]
        self.last_value = _NOTHING

    def expression(self, step: Exchange, args: Any, kwargs: Any) -> str:
        if step.subject == ROOT:
            self.names[args[0]] = args[1] if len(args) > 1 else self.log.module
            return str(args[0])
        subject = self.handle(step.subject)
        if step.operation == "getattr":
            return f"{subject}.{args[0]}"
        if step.operation == "setattr":
            return f"{subject}.{args[0]} = {source_of(args[1])}"
        if step.operation == "call":
            parts = [*map(self.argument, args), *(f"{key}={self.argument(value)}" for key, value in kwargs)]
            return f"{subject}({', '.join(parts)})"
        return _FORMS.get(step.operation, "{}").format(subject, *map(source_of, args))

    def argument(self, value: Any) -> str:
        """A long one gets a name, and keeps it if it is passed again."""
        source = source_of(value, len(f"{self.unused_name('data')} = "))
        key = " ".join(source.split())
        if len(source) > _SHORT and key not in self.named_values:
            self.named_values[key] = self.assign(value)
        return self.named_values.get(key, source)

    def assign(self, value: Any) -> str:
        name = self.new_variable("data")
        self.lines.append(f"{name} = {source_of(value, len(f'{name} = '))}")
        return name

    def new_variable(self, wanted: str) -> str:
        name = self.unused_name(wanted)
        self.variables.add(name)
        return name

    def unused_name(self, wanted: str) -> str:
        if not re.fullmatch(r"[a-z]\w{0,30}", wanted, re.ASCII):  # the student chose it
            wanted = "result"
        taken = {*self.variables, *self.names, "lambda", "class", "print", "list", "dict"}
        name, number = wanted, 1
        while name in taken:
            number += 1
            name = f"{wanted}{number}"
        return name

    def handle(self, number: int) -> str:
        origin = self.log.origins.get(number) or self.log.origins[~number]
        path = origin.objects().get(max(number, ~number))
        if path is None:  # it is in a set, or is a key
            self.is_whole = False
            return "..."
        return self.write(origin) + path

    def part_of_question(self, description: list[Any]) -> Any:
        match description:
            case ["shared", _, content]:
                return content
            case ["yours", number]:
                return _Written(self.handle(number))
            case ["generator"]:
                return _Written("np.random.default_rng(0)")
        self.is_whole = False
        return _Written("...")
