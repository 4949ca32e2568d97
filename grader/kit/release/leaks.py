"""Searching a kit for what students must not have: solutions, mistakes' code, hidden cases, the seed."""

import ast
import contextlib
import functools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import MsgspecError, msgpack

from grader.course.bank.format import Bank
from grader.course.code import CourseCode
from grader.course.known_mistakes import known_in
from grader.course.template import templates
from grader.data import wire
from grader.errors import UsageError
from grader.grading.suite import Suite
from grader.kit.release.public_tests import public_tests
from grader.source.definitions import functions_of
from grader.source.notebook import UnreadableNotebook, read_notebook
from grader.source.statements import names_bound
from grader.source.text import without_layout

# A function has leaked when one file holds this share of its code, however it is spaced or quoted.
LEAKED_SHARE = 0.6
# Less code than this is an idiom that anyone might write. A task's own function has no such allowance.
MIN_CHARACTERS = 60
# The same for a gap among given lines, or a variable.
MIN_GAP_CHARACTERS = 20


def refuse_leaks(suites: list[Suite], files: Mapping[str, bytes], given: Mapping[str, bytes]) -> None:
    """`files` are made from the course, or lie in the output folder already. Of `given`, code is searched."""
    code = {name: content for name, content in given.items() if name.endswith((".py", ".ipynb"))}
    search = _KitText(code | dict(files), given_modules={name for name in code if name.endswith(".py")})
    seed = suites[0].course.config.hidden_seed
    leaks = [
        f"{name} holds the hidden seed. If that is chance, the seed is too short: choose a long random one."
        for name in search.holding_number(seed)
    ]
    public = {case for suite in suites for _, case in _cases(suite.bank, hidden=False)}
    course = suites[0].course
    for assignment in course.config.assignments:  # one that is not released yet is a secret too
        if course.solution_path(assignment).is_file():
            its_code = CourseCode(course, assignment)
            leaks += [*_leaked_edits(its_code, search), *_leaked_code(its_code, search)]
    for suite in suites:
        leaks += _leaked_cases(suite, public, files)
        for test, lines in public_tests(suite).hidden.items():
            holders = search.holding_most([*filter(None, map(without_layout, lines))], MIN_CHARACTERS)
            leaks += [f"{name} holds the hidden test {test}." for name in holders]
    if leaks:
        listed = "".join(f"\n  {leak}" for leak in list(dict.fromkeys(leaks))[:10])
        raise UsageError(f"No kit was written, since it would give secrets away. Take these out:{listed}")


class _KitText:
    def __init__(self, files: Mapping[str, bytes], given_modules: set[str]) -> None:
        self.given_modules = given_modules
        self.texts = {name: _text(name, content) for name, content in files.items()}
        self.squeezed = {name: without_layout(text) for name, text in self.texts.items()}
        self.holding = functools.cache(self._holding)

    def _holding(self, line: str) -> list[str]:
        return [name for name, text in self.squeezed.items() if line in text]

    def holding_most(self, lines: list[str], at_least: int) -> list[str]:
        """A given module may well share a short line, such as `return x`, with a task."""
        holders = []
        for name in dict.fromkeys(name for line in lines for name in self.holding(line)):
            held = sum(len(line) for line in lines if name in self.holding(line))
            least = MIN_CHARACTERS if name in self.given_modules else at_least
            if held >= max(LEAKED_SHARE * sum(map(len, lines)), least):
                holders.append(name)
        return holders

    def quote(self, name: str, lines: list[str]) -> str:
        """A sentence with the file's line that holds the longest of them, if one does."""
        longest = max((line for line in lines if name in self.holding(line)), key=len)
        rows = (row.strip() for row in self.texts[name].splitlines() if longest in without_layout(row))
        return next((f" See its line `{row[:200]}`." for row in rows), "")

    def holding_number(self, number: int | None) -> list[str]:
        pattern = re.compile(rf"(?<![\d.]){'[_,]?'.join(str(number))}(?!\d)")
        return [name for name, text in self.texts.items() if pattern.search(text)]


def _text(name: str, content: bytes) -> str:
    if name.endswith(".bank"):  # megabytes of numbers, with a little text between them
        content = b"\n".join(dict.fromkeys(re.findall(rb"[\t\n\r -~]{8,}", content)))
    elif name.endswith(".ipynb"):
        with contextlib.suppress(UnreadableNotebook):  # then it is searched as it is
            cells = read_notebook(name, content)["cells"]
            return "\n".join(f"{cell['source']}\n{cell.get('outputs', '')}" for cell in cells)
    return content.decode(errors="replace")


def _leaked_code(code: CourseCode, search: _KitText) -> Iterator[str]:
    course, assignment = code.course, code.assignment
    solutions = {f"the solution's {f}": course.solution(assignment, f) for f in assignment.task_files}
    targets = {task.target for task in assignment.tasks}
    template = "\n".join(templates(course, assignment).values())
    given, given_code = dict(_definitions(template, targets, seen=set())), _code_of(ast.parse(template))
    reported = set()
    seen: set[tuple[str, ...]] = set()
    for owner, source in (solutions | _other_programs(code)).items():
        with code.blaming_the_author(f"In {owner}."):
            functions = list(_definitions(source, targets, seen))
        for function, lines in functions:
            secret = [line for line in lines if line not in given.get(function, [])]
            is_whole = given.get(function) == ["raiseNotImplementedError"]
            if not is_whole:  # given code may do the same to other data
                secret = [line for line in secret if line not in given_code]
            at_least = MIN_CHARACTERS
            if function in targets and owner in solutions:
                at_least = 1 if is_whole else MIN_GAP_CHARACTERS
            for name in search.holding_most(secret, at_least):
                if (name, function) not in reported:
                    reported.add((name, function))
                    yield f"{name} holds the code of `{function}` in {owner}.{search.quote(name, secret)}"


def _other_programs(code: CourseCode) -> dict[str, str]:
    """The other valid solutions and the known mistakes, by what a message calls them."""
    known = known_in(code)
    sources = {str(path): path.read_text(encoding="utf-8-sig") for path in code.alternatives}
    if known.base:
        sources[f"the base of the mistakes of {code.assignment.id}"] = known.base
    for mistake in known.usable:
        sources[f"the mistake {mistake.id!r} of {mistake.task}"] = known.program_of(mistake) or ""
    return sources


def _leaked_edits(code: CourseCode, search: _KitText) -> Iterator[str]:
    """The new text of a mistake that is written as an edit."""
    course, assignment = code.course, code.assignment
    solutions = {task.id: without_layout(course.source_of(assignment, task)) for task in assignment.tasks}
    for mistake in known_in(code).usable:
        for new in map(without_layout, mistake.edits.values()):
            if len(new) >= MIN_CHARACTERS and new not in solutions[mistake.task]:
                for name in search.holding(new):
                    yield f"{name} holds the code of the mistake {mistake.id!r}."


def _code_of(module: ast.Module) -> str:
    """Without its docstrings, which may well give a solution away."""
    code = without_layout(ast.unparse(module))
    for node in ast.walk(module):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            code = code.replace(without_layout(str(node.value.value)), "", 1)
    return code


def _definitions(
    source: str, targets: set[str], seen: set[tuple[str, ...]]
) -> Iterator[tuple[str, list[str]]]:
    """Each function and method with the lines of its body, and each variable task with its value.

    Mistakes share most of their functions, so those that are in `seen` are skipped, and the rest put there.
    """
    rows = source.split("\n")
    for top in ast.parse(source).body:
        # One by one, since a function that is defined again has given its first form away too.
        for name, node in functions_of(ast.Module([top], [])).items():
            written = (name, *rows[node.lineno - 1 : node.end_lineno])
            if node.name != "__init__" and written not in seen:
                seen.add(written)
                body = node.body[1:] if ast.get_docstring(node) else node.body
                lines = ast.unparse(ast.Module(body, [])).splitlines()
                yield name, [line for line in map(without_layout, lines) if line]
        if isinstance(top, ast.Assign) and not _is_literal(top.value):
            for name in targets.intersection(names_bound(top)):
                yield name, [without_layout(ast.unparse(top.value))]


def _is_literal(value: ast.expr) -> bool:
    """Such a value is a public check's expected answer, and not code."""
    return not any(isinstance(node, ast.Name) for node in ast.walk(value))


def _cases(bank: Bank, *, hidden: bool) -> Iterator[tuple[str, bytes]]:
    for id, task in bank.tasks.items():
        for check in task.checks:
            if check.hidden == hidden:
                yield from ((f"{id}.{check.name}", case.arguments) for case in check.cases)


def _leaked_cases(suite: Suite, public: set[bytes], files: Mapping[str, bytes]) -> Iterator[str]:
    """A hidden case that happens to equal a public one is not told apart from it, so it is no leak."""
    tests = tuple(f"/course/{name}" for name in public_tests(suite).files)  # only pytest can import them
    written = set(_written_cases(suite.code, {k: v for k, v in files.items() if not k.endswith(tests)}))
    banks = {name: _stored_cases(content) for name, content in files.items() if name.endswith(".bank")}
    for check, case in _cases(suite.bank, hidden=True):
        if case not in public:
            yield from (f"{name} holds a hidden case of {check}." for name in banks if case in banks[name])
            if case in written:
                yield f"A public module of {suite.assignment.id} defines a hidden case of {check}."


def _stored_cases(content: bytes) -> set[bytes]:
    try:
        bank = msgpack.decode(content, type=Bank)
    except MsgspecError:
        return set()
    return {case for hidden in (False, True) for _, case in _cases(bank, hidden=hidden)}


def _written_cases(code: CourseCode, files: Mapping[str, bytes]) -> Iterator[bytes]:
    """The cases that the public modules have at their top level, alone or in lists."""
    prefix = f"/course/{code.assignment.id}/"
    names = [name.partition(prefix)[2].removesuffix(".py") for name in files if name.endswith(".py")]
    values: list[Any] = []
    for name in filter(None, names):
        values += [v for key, v in code.members(name.replace("/", ".")).items() if not key.startswith("__")]
    for value in values:
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, Mapping):
                with contextlib.suppress(TypeError, ValueError, OverflowError):  # not a case
                    yield wire.encode_case(item)
