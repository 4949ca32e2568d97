"""Reading assignments.yaml, with errors that give the file, the line, the key and a suggestion."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

import msgspec
import yaml

from grader.course.config import CourseConfig
from grader.errors import UsageError

MAX_BYTES = 1_000_000
Keys = tuple[str | int, ...]


def suggestion(word: str, known: Iterable[str]) -> str:
    choices = list(known)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"The choices are: {', '.join(choices)}." if choices else "There are none to choose from."


def read_config(path: Path) -> CourseConfig:
    document = _Document(path)
    try:
        config = msgspec.convert(document.content, CourseConfig, strict=False)
    except msgspec.ValidationError as error:
        document.explain(error)
    _check_references(config, document)
    _check_deadlines(config, document)
    return config


class _Loader(yaml.SafeLoader):
    """Leaves dates as text, so that all their spellings are read by one function."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


class _Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Keys, int] = {(): 1}
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        try:
            with path.open("rb") as stream:
                loader = _Loader(stream)
                root = loader.get_single_node()
                self.index(root, ())
                self.content = loader.construct_document(root) if root else {}
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            raise UsageError(f"{path} is not valid YAML: {error}") from None

    def index(self, node: yaml.Node | None, keys: Keys) -> None:
        """Note the line of every key, and refuse a repeated one, of which PyYAML would keep the last."""
        if len(self.lines) > MAX_BYTES // 10:
            self.fail((), "its aliases expand to too many values.")
        entries: list[tuple[str | int, yaml.Node, yaml.Node]] = []
        if isinstance(node, yaml.MappingNode):
            entries = [(str(key.value), key, value) for key, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            entries = [(index, item, item) for index, item in enumerate(node.value)]
        for key, start, value in entries:
            first_line = self.lines.get((*keys, key))
            self.lines[(*keys, key)] = start.start_mark.line + 1
            if first_line:
                self.fail((*keys, key), f"this key is already set on line {first_line}. Keep one of the two.")
            self.index(value, (*keys, key))

    def fail(self, keys: Keys, problem: str) -> NoReturn:
        written = keys
        while written not in self.lines:
            written = written[:-1]
        line = self.lines[written]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
        raise UsageError(f"{self.path}, line {line}: {place + ': ' if place else ''}{problem}")

    def explain(self, error: msgspec.ValidationError) -> NoReturn:
        problem, _, place = str(error).partition(" - at `$")
        steps = re.findall(r"\.(\w+)|\[(\d+)\]", place)
        keys = tuple(name or int(index) for name, index in steps)
        unknown = re.fullmatch(r"Object contains unknown field `(.*)`", problem)
        if unknown:
            self.fail((*keys, unknown[1]), f"unknown key. {suggestion(unknown[1], _keys_at(keys))}")
        missing = re.fullmatch(r"Object missing required field `(.*)`", problem)
        if missing:
            self.fail(keys, f"the key {missing[1]!r} is missing.")
        if keys == ("format",):
            self.fail(keys, "this version of ml-grader reads format 1 only. Upgrade it.")
        for term, word in _YAML_TERMS.items():
            problem = problem.replace(term, word)
        self.fail(keys, f"{problem[0].lower()}{problem[1:]}.")


_YAML_TERMS = {
    "`str` matching regex '^[A-Za-z_][A-Za-z0-9_]*$'": "a name of letters, digits and underscores",
    r"`str` matching regex '^[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*$'": "a module's name, such as ops.basic",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`array`": "a list",
    "`object`": "keys with values",
    "`null`": "nothing",
}


def _keys_at(keys: Keys) -> list[str]:
    kind: Any = msgspec.inspect.type_info(CourseConfig)
    for key in keys:
        kind = kind.item_type if isinstance(key, int) else next(f.type for f in kind.fields if f.name == key)
        kind = getattr(kind, "types", [kind])[0]  # of an optional section, the section
    return [field.name for field in kind.fields]


def _check_references(config: CourseConfig, document: _Document) -> None:
    if config.seed == config.hidden_seed:
        document.fail(("hidden_seed",), "it equals the public seed, so nothing would be hidden. Change it.")
    for at, assignment in enumerate(config.assignments):
        if assignment.id in [other.id for other in config.assignments[:at]]:
            document.fail(("assignments", at, "id"), f"two assignments are called {assignment.id!r}.")
        earlier: list[str] = []
        modules: dict[str, str] = {}  # of each function or class
        for position, task in enumerate(assignment.tasks):
            keys = ("assignments", at, "tasks", position)
            if task.id in earlier:
                document.fail((*keys, "id"), f"two tasks are called {task.id!r}.")
            for key, names in (("uses", task.uses), ("needs", task.needs)):
                for name in sorted(set(names) - set(earlier)):
                    document.fail(
                        (*keys, key), f"{name!r} is not an earlier task. {suggestion(name, earlier)}"
                    )
            for name in sorted(set(task.hidden) & set(task.public)):
                document.fail((*keys, "public"), f"{name!r} is listed as hidden too. Keep one of the two.")
            for name in sorted(set(task.in_place) & set(task.may_change)):
                document.fail((*keys, "may_change"), f"{name!r} is under `in_place` too. Keep one.")
            name, module = task.target.partition(".")[0], assignment.module_of(task)
            if not task.manual and modules.setdefault(name, module) != module:
                document.fail(
                    keys,
                    f"`{name}` is in both {modules[name]} and {module}, and checks find a task by its name. "
                    "Rename one, or make two assignments.",
                )
            earlier.append(task.id)


def _check_deadlines(config: CourseConfig, document: _Document) -> None:
    if config.time_zone is not None:
        import zoneinfo  # late, as most commands never need it

        try:
            zoneinfo.ZoneInfo(config.time_zone)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            close = difflib.get_close_matches(config.time_zone.title(), zoneinfo.available_timezones(), n=1)
            example = close[0] if close else "America/New_York"
            document.fail(("time_zone",), f"unknown time zone. Write a name such as {example}.")
    for at, assignment in enumerate(config.assignments):
        if assignment.due is None:
            continue
        from grader.course.times import parse_time  # only with solutions, as a kit has no deadlines

        keys = ("assignments", at, "due")
        try:
            parse_time(assignment.due)
        except ValueError as error:
            document.fail(keys, str(error))
        if config.time_zone is None:
            document.fail(keys, "a due date needs the course's zone. Add, say, `time_zone: Europe/Berlin`.")
