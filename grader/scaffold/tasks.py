"""What a solution's source says of its assignment: the tasks, what each builds on, and what is given."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from grader.errors import UsageError
from grader.scaffold.usage import Usage
from grader.source.definitions import texts_in
from grader.source.dependencies import Part, needed_by, parts_of, reachable
from grader.source.gaps import Gap
from grader.source.statements import IN_PLACE, TRAINING, Definition, Import, names_bound
from grader.source.text import SourceText, lines_of


@dataclass(eq=False)
class Symbol:
    """A function, class, method or top-level variable of the solution. A task has an `id`."""

    name: str
    part: Part
    source: SourceText
    id: str = ""
    uses: list["Symbol"] = field(default_factory=list)
    needs: list["Symbol"] = field(default_factory=list)  # the tasks that make its model

    @property
    def node(self) -> ast.stmt:
        return self.part.node

    @property
    def owner(self) -> ast.ClassDef | None:
        return self.part.owner

    @property
    def target(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def top_name(self) -> str:
        return self.owner.name if self.owner else self.name

    @property
    def is_variable(self) -> bool:
        return not isinstance(self.node, Definition)

    @property
    def docstring(self) -> str:
        if isinstance(self.node, Definition):
            return ast.get_docstring(self.node) or ""
        return ""

    @property
    def summary(self) -> str:
        """The first paragraph of its docstring, on one line."""
        return " ".join(re.split(r"\n\s*\n|>>>", self.docstring)[0].split())


def is_public_function(name: str) -> bool:
    """The others are the author's own, and calls from them count as examples."""
    return not name.startswith(("_", "test_")) and name != "main"


class SolutionCode:
    def __init__(self, sources: Mapping[str, SourceText], given_modules: Collection[str] = ()) -> None:
        """By the names of their modules. Students write nothing in those that are given."""
        self.sources = sources
        self.has_markers = any(source.gaps for source in sources.values())
        self.module_docstring = "\n".join(ast.get_docstring(each.tree) or "" for each in sources.values())
        self.parts = [part for module, source in sources.items() for part in parts_of(source.tree, module)]
        self.symbols = [
            Symbol(name, part, sources[part.file])
            for part in self.parts
            if isinstance(part.node, ast.FunctionDef) or not (part.owner or isinstance(part.node, Import))
            for name in names_bound(part.node)
        ]
        self.tasks = self._find_tasks(given_modules)
        # Each task's own lines, and what those refer to, directly or through helpers.
        self.reached = {task: self._reached_from(task) for task in self.tasks}
        for task in self.tasks:
            is_shared = sum(other.name == task.name for other in self.tasks) > 1
            task.id = task.target.replace(".", "_") if is_shared else task.name
            task.uses = [each for each in self.tasks if each is not task and each.part in self.reached[task]]
        self.given = self._find_given()

    def _find_tasks(self, given_modules: Collection[str]) -> list[Symbol]:
        """With markers, what has a gap. Without, every public function and method."""
        tasks = {}
        for symbol in self.symbols:
            if symbol.part.file in given_modules or (self.has_markers and not symbol.source.gaps):
                continue
            if _is_function_task(symbol) or _is_variable_task(symbol):
                tasks[symbol.part.file, symbol.target] = symbol  # the last, if it is defined twice
        return list(tasks.values())

    def _reached_from(self, task: Symbol) -> list[Part]:
        starts, parts = [task.part], self.parts
        if task.is_variable:
            changes = task.source.changes_in_gaps(IN_PLACE | TRAINING).get(task.name, [])
            starts += [part for part in parts if part.node in changes]
        else:  # it does not build on the examples, even if they set a global of a name that it reads
            parts = [part for part in parts if not isinstance(part.node, ast.If | ast.For | ast.Expr)]
        return needed_by(starts, parts, stop_at=[other.part for other in self.tasks if other is not task])

    def _find_given(self) -> list[str]:
        """Public classes that hold no task, such as a tree's node, and constants."""
        owners = [task.owner for task in self.tasks]
        names = []
        for symbol in self.symbols:
            is_written = symbol.node.lineno in symbol.source.in_gaps
            if symbol.part.file not in self.task_modules or symbol.name.startswith("_") or is_written:
                continue
            is_class = symbol.part.is_heading and not symbol.name.startswith("Test")
            if (is_class and symbol.node not in owners) or self._is_students_constant(symbol):
                names.append(symbol.name)
        return list(dict.fromkeys(names))

    def _is_students_constant(self, symbol: Symbol) -> bool:
        """A docstring names it or a task reads it, unlike the `X` of an example."""
        if self.has_markers or not (symbol.is_variable and symbol.name.isupper()):
            return False
        docstrings = [self.module_docstring, *(each.docstring for each in self.symbols)]
        is_named = len(symbol.name) > 1 and any(symbol.name in text for text in docstrings)
        return is_named or symbol.part in self.reached_by_any

    @property
    def task_modules(self) -> set[str]:
        return {task.part.file for task in self.tasks}

    @property
    def reached_by_any(self) -> set[Part]:
        return {part for parts in self.reached.values() for part in parts}

    @property
    def students_names(self) -> set[str]:
        """The functions and classes that every student's files have."""
        in_given_modules = [
            each.name for each in self._definitions if each.part.file not in self.task_modules
        ]
        return {*self.given, *(task.top_name for task in self.tasks), *in_given_modules}

    @property
    def secret_names(self) -> set[str]:
        """The solution's own helpers. With markers, students get those."""
        if self.has_markers:
            return set()
        reached = self.reached_by_any
        return {each.name for each in self._definitions if each.part in reached} - self.students_names

    @property
    def _definitions(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if not (symbol.is_variable or symbol.owner)]

    @property
    def ungraded_gaps(self) -> list[str]:
        """The places of those that students are asked to fill, and on which no task depends."""
        places = []
        for module, source in self.sources.items():
            graded = [
                part.node for part in self.reached_by_any if part.file == module and not part.is_heading
            ]
            for gap in source.gaps:
                if gap.has_prompt and not any(_overlap(gap, node) for node in graded):
                    places.append(source.place(gap.first))
        return places

    def require_distinct_names(self) -> None:
        """Checks see all the files as one namespace."""
        homes: dict[str, str] = {}
        for task in self.tasks:
            home = homes.setdefault(task.top_name, task.part.file)
            if home != task.part.file:
                raise UsageError(
                    f"Both {home} and {task.part.file} have a task `{task.top_name}`. Rename one."
                )

    def link(self, task: Symbol, target: str, *, makes_model: bool) -> None:
        """Notes that the task's checks call that function or method too."""
        links = task.needs if makes_model else task.uses
        links += [each for each in self.tasks if each.target == target and each not in [task, *links]]

    def docstring(self, target: str) -> str:
        """For a method, with those of its class and constructor."""
        owner = target.rpartition(".")[0]
        targets = dict.fromkeys([target, owner, f"{owner}.__init__"])
        return "\n".join(each.docstring for name in targets for each in self.symbols if each.target == name)

    def docstrings_on_parameters(self, target: str) -> str:
        """Any method's may describe those of a constructor."""
        texts = [self.docstring(target)]
        if target.endswith(".__init__"):
            owner = target.removesuffix("__init__")
            texts += [symbol.docstring for symbol in self.symbols if symbol.target.startswith(owner)]
        return "\n".join(texts)

    def inherited_docstrings(self, task: Symbol) -> str:
        return "\n".join(self.docstring(each.target) for each in built_on(task))

    def usage(self, tasks: Collection[Symbol]) -> Usage:
        """Of the code of these tasks, and of their helpers."""
        others = {other.part for other in self.tasks if other not in tasks}
        parts = {part for task in tasks for part in self.reached[task]} - others
        functions = [part.node for part in parts if isinstance(part.node, ast.FunctionDef)]
        return Usage(functions, {symbol.name for symbol in self.symbols if not symbol.is_variable})

    def texts_compared_with(self, target: str, parameter: str) -> set[str]:
        """In a function, or anywhere in a method's class."""
        homes = [symbol.node for symbol in self.symbols if symbol.target == target.partition(".")[0]]
        return texts_in(
            node
            for home in homes
            for node in ast.walk(home)
            if isinstance(node, ast.Compare) and ast.unparse(node.left) in (parameter, f"self.{parameter}")
        )


def built_on(task: Symbol) -> list[Symbol]:
    """Itself and the tasks that it builds on, whose rules it inherits."""
    return reachable([task], lambda each: [*each.uses, *each.needs])


def put_in_order(tasks: list[Symbol]) -> list[Symbol]:
    """Each after those that it builds on. Of two that call each other, the first is taken not to."""
    for at, task in enumerate(tasks):
        task.uses = [other for other in task.uses if task not in other.needs and other not in task.needs]
        # Methods may each be called after the other, as `put` and `get` are. The one that is written first
        # is likely to be the one that the other cannot do without.
        task.needs = [other for other in task.needs if other in tasks[:at] or task not in other.needs]
    ordered: list[Symbol] = []
    begun = set()

    def place(task: Symbol) -> None:
        if task in begun:
            return
        begun.add(task)
        for other in [*task.needs, *task.uses]:
            place(other)
        task.uses = [other for other in task.uses if other in ordered]
        task.needs = [other for other in task.needs if other in ordered]
        ordered.append(task)

    for task in tasks:
        place(task)
    return ordered


def _is_function_task(symbol: Symbol) -> bool:
    node, source = symbol.node, symbol.source
    if not isinstance(node, ast.FunctionDef):
        return False
    decorators = " ".join(map(ast.unparse, node.decorator_list))
    is_call = symbol.name == "__call__"
    if re.search("property|setter|abstract", decorators) or (symbol.name.startswith("__") and not is_call):
        return False
    if source.gaps and not source.in_gaps.issuperset(lines_of(node)):
        return not source.in_gaps.isdisjoint(lines_of(node))
    return not symbol.target.startswith(("_", "Test")) and (is_call or is_public_function(symbol.name))


def _is_variable_task(symbol: Symbol) -> bool:
    source = symbol.source
    if not source.gaps or not isinstance(symbol.node, ast.Assign | ast.AnnAssign) or symbol.name[0] == "_":
        return False
    changes = source.changes_in_gaps(IN_PLACE).get(symbol.name, [])
    last = max([symbol.node, *changes], key=lambda step: step.lineno)
    gaps = [gap for gap in source.gaps if gap.has_prompt and _overlap(gap, last)]
    if not gaps:
        return False
    # The other variables of a gap are steps on the way, which a student need not take.
    later = [node for node in source.tree.body if node.lineno > last.lineno and node.lineno in gaps[-1].lines]
    return symbol.name not in source.names_in(later)


def _overlap(gap: Gap, node: ast.stmt) -> bool:
    return not set(gap.lines).isdisjoint(lines_of(node))
