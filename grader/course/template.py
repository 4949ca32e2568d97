"""The files that students start from, made from the solution's."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from grader.course.code import CourseCode
from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.config_file import suggestion
from grader.course.location import Course
from grader.errors import UsageError
from grader.source.definitions import names_defined
from grader.source.dependencies import Part, needed_by, parts_of
from grader.source.gaps import Gap
from grader.source.imports import imports_in
from grader.source.scan import decode, module_name
from grader.source.statements import IN_PLACE, TRAINING, Definition, names_bound
from grader.source.text import SourceText, lines_of

YOUR_CODE = "# YOUR CODE HERE"
YOUR_ANSWER = "Write your answer here."
_UNWRITTEN = "raise NotImplementedError"


def templates(course: Course, assignment: AssignmentConfig) -> dict[str, str]:
    """For each file that holds tasks."""
    given = {name: path.read_bytes() for name, path in course.given_modules(assignment).items()}
    sources = {file: course.solution(assignment, file) for file in assignment.task_files}
    code = CourseCode(course, assignment)
    return make_templates(sources, assignment, given, lambda method: method in code.attributes_used)


def make_templates(
    sources: dict[str, str],
    assignment: AssignmentConfig,
    given_files: dict[str, bytes],
    is_called: Callable[[str], bool] = lambda method: False,
) -> dict[str, str]:
    """`is_called` says whether the checks call a method of that name."""
    given_modules = {file: _source(file, decode(content)) for file, content in given_files.items()}
    solutions = {file: _source(file, text) for file, text in sources.items()}
    trees = {file: source.tree for file, source in (given_modules | solutions).items()}
    parts = [part for file, tree in trees.items() for part in parts_of(tree, file)]
    defined = sorted({name for part in parts for name in part.names})
    for name in assignment.given:
        if name not in defined:
            raise UsageError(
                f"`given` of {assignment.id} lists {name!r}, which its solution does not define. "
                + suggestion(name, defined)
            )
    # What a given module takes from a file with tasks has to be in that file's template.
    given = {*assignment.given, *_names_taken(given_modules.values(), sources)}
    given -= set(assignment.definitions) - set(assignment.given)

    def make(file: str, own: _OwnModules) -> str:
        tasks = [task for task in assignment.tasks if assignment.file_of(task) == file]
        source = _source(file, sources[file])  # afresh, since lines are cut from it
        return _make(_Template(source, tasks, given, own, is_called), tasks)

    made = {file: make(file, _OwnModules()) for file in sources}
    if len(trees) == 1:
        return made
    # Students need the imports between the files, but for those of helpers that no template has.
    withheld = set()
    for file, solution in solutions.items():
        definitions = (node.name for node in solution.tree.body if isinstance(node, Definition))
        withheld |= set(definitions) - names_defined(ast.parse(made[file]))
    own = _OwnModules(frozenset(module_name(file).partition(".")[0] for file in trees), frozenset(withheld))
    return {file: make(file, own) for file in sources}


def _source(file: str, text: str) -> SourceText:
    return SourceText(text, file.removesuffix(".py"))


def _names_taken(users: Iterable[SourceText], files: Iterable[str]) -> set[str]:
    """From the modules in these files, as in `from layers import pad` or `layers.pad`."""
    modules = {module_name(file).rpartition(".")[2] for file in files}
    names = set()
    for user in users:
        attributes = (ast.unparse(node) for node in ast.walk(user.tree) if isinstance(node, ast.Attribute))
        for dotted in [*imports_in(user.source), *attributes]:
            holder, _, name = dotted.rpartition(".")
            if holder.rpartition(".")[2] in modules:
                names.add(name)
    return names


@dataclass(frozen=True)
class _OwnModules:
    """The solution's top-level modules and packages, and the helpers in them that students do not get."""

    names: frozenset[str] = frozenset()
    withheld: frozenset[str] = frozenset()

    def offer(self, node: ast.ImportFrom) -> bool:
        is_own = bool(self.names and node.level) or (node.module or "").partition(".")[0] in self.names
        return is_own and self.withheld.isdisjoint(alias.name for alias in node.names)


def _make(template: "_Template", tasks: list[TaskConfig]) -> str:
    stub = template.make()
    for task in tasks:
        if task.manual and task.target not in template.defined and not template.source.headings:
            stub += f'\n\n# Marked by staff.\n{task.id} = """\n{YOUR_ANSWER}\n"""\n'
    try:
        ast.parse(stub)
    except SyntaxError as error:
        raise UsageError(
            f"Without its solutions, {template.source.name} is not valid Python ({error.msg}, at "
            f"`{(error.text or '').strip()}`). Put the markers around whole statements."
        ) from None
    return stub


def _spellings(part: Part) -> set[str]:
    """How other code refers to it."""
    return {f".{name}" if part.owner else name for name in names_bound(part.node)}


def _to_write(target: str, source: SourceText, given: set[str]) -> list[str]:
    """A whole class that has no gap is written method by method, so students get their signatures."""
    classes = [node for node in source.tree.body if isinstance(node, ast.ClassDef)]
    for node in classes:
        if node.name == target and source.in_gaps.isdisjoint(lines_of(node)):
            names = [each.name for each in node.body if isinstance(each, ast.FunctionDef)]
            public = [name for name in names if name.endswith("__") or not name.startswith("_")]
            return [f"{target}.{name}" for name in public if f"{target}.{name}" not in given] or [target]
    return [target]


class _Template:
    def __init__(
        self,
        source: SourceText,
        tasks: list[TaskConfig],
        given: set[str],
        own: _OwnModules,
        is_called: Callable[[str], bool],
    ) -> None:
        self.source, self.given, self.own, self.is_called = source, given, own, is_called
        self.targets = {name for task in tasks for name in _to_write(task.target, source, given)}
        owners = {name.partition(".")[0] for name in self.targets | self.given if "." in name}
        self.classes = [n for n in source.tree.body if isinstance(n, ast.ClassDef) and n.name in owners]
        self.parts = [Part(node) for node in source.tree.body if node not in self.classes]
        self.parts += [Part(node, owner) for owner in self.classes for node in owner.body]
        self.defined = {name for part in self.parts for name in part.names} | {c.name for c in self.classes}
        # With markers or cells, the author has written for students to read. Otherwise little is kept.
        self.is_open = bool(source.gaps or source.headings)
        self.changes = source.changes_in_gaps(IN_PLACE | TRAINING)

    def make(self) -> str:
        source = self.source
        answers = [part for part in self.parts if self.is_answer(part)]
        withheld = [part for part in self.withheld(answers) if part not in answers]
        source.removed |= source.in_gaps
        for owner in self.classes:
            if self.is_in_gap(owner):
                source.keep_only_head(owner)
        for part in withheld:
            source.removed |= set(source.with_comments(part.node))
        for part in answers:
            self.leave_stub(part)
        withheld = self.put_back_what_is_used(withheld, answers)
        methods = [part for part in withheld if self.is_called_method(part)]
        for part in methods:
            self.leave_stub(part)
        answers += methods
        self.put_back_what_is_used([part for part in withheld if part not in methods], answers)
        for gap in source.gaps:
            self.prompt(gap, answers)
        self.leave_variables_blank(answers)
        if not self.is_open:
            source.drop_comments()
        return source.text

    def leave_stub(self, part: Part) -> None:
        source, node = self.source, part.node
        if not isinstance(node, Definition):
            source.removed |= set(lines_of(node))
            return
        above = range(source.with_comments(node).start, lines_of(node).start)
        source.removed -= {line for line in above if not source.lines[line].strip()} - source.in_gaps
        source.add_body(node, source.keep_only_head(node), _UNWRITTEN)

    def is_called_method(self, part: Part) -> bool:
        """Students have to write one that the checks call though it is no task, such as a contest's `fit`."""
        node = part.node
        if not (part.owner and isinstance(node, ast.FunctionDef)) or node.name.startswith("_"):
            return False
        # The stub of a property would stop students from setting an attribute of that name.
        is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
        return not is_property and self.is_called(node.name)

    def is_in_gap(self, node: ast.stmt) -> bool:
        return self.source.in_gaps.issuperset(lines_of(node))

    def has_gap(self, node: ast.stmt) -> bool:
        return not self.source.in_gaps.isdisjoint(lines_of(node)) and not self.is_in_gap(node)

    def is_closed(self, part: Part) -> bool:
        """Whether it is dropped unless there is a reason to keep it."""
        return not (self.has_gap(part.owner) if part.owner else self.is_open)

    def is_given(self, part: Part) -> bool:
        if part.owner and part.owner.name in self.given:
            return True
        return not self.given.isdisjoint(part.names)

    def is_answer(self, part: Part) -> bool:
        """Whether students write the whole of it: a task with no gap of its own, or its class's __init__."""
        if _spellings(part) == {".__init__"} and not self.is_given(part) and self.is_closed(part):
            return True
        names = self.targets.intersection(part.names)
        if not names or self.has_gap(part.node) or isinstance(part.node, ast.Import | ast.ImportFrom):
            return False
        # A variable may be set in a gap, and again in a given line.
        others = (other.node for other in self.parts if names.intersection(other.names))
        is_marked = any(self.is_in_gap(node) or self.has_gap(node) for node in others)
        is_marked = is_marked or self.is_finished_in_gap(part)
        return self.is_in_gap(part.node) or isinstance(part.node, Definition) or not is_marked

    def is_finished_in_gap(self, part: Part) -> bool:
        """A gap changes it; or the one right below, which is no other task, uses it, as to draw on axes."""
        if any(top.lineno > part.node.lineno for name in part.names for top in self.changes.get(name, [])):
            return True
        source, end = self.source, lines_of(part.node).stop
        gap = next((gap for gap in source.gaps if gap.first >= end), None)
        if not gap or any(source.is_code(n) or n in source.headings for n in range(end, gap.first)):
            return False
        inside = [other for other in self.parts if other.node.lineno in gap.lines]
        is_used = not self.targets.isdisjoint(_spellings(part) & source.names_in(p.node for p in inside))
        return is_used and not any(self.targets.intersection(other.names) for other in inside)

    def withheld(self, answers: list[Part]) -> list[Part]:
        """What is not known to be for students, such as the helpers of a task that has no markers."""
        unmarked = [part for part in answers if not self.is_in_gap(part.node)]
        # A class's `__init__` counts as needed by all its methods, but is no helper of theirs.
        definitions = [
            part
            for part in self.parts
            if isinstance(part.node, Definition) and not (part.owner and part.node.name.startswith("__"))
        ]
        helpers = [*unmarked, *needed_by(unmarked, definitions)]
        variables = [part.node.lineno for part in unmarked if not isinstance(part.node, Definition)]
        cells = [cell for cell in self.source.cells if any(line in cell for line in variables)]

        def is_working(part: Part) -> bool:
            is_step = not isinstance(part.node, Definition | ast.ImportFrom) and not part.owner
            is_step = is_step and not self.is_finished_in_gap(part)
            return part in helpers or (is_step and any(part.node.lineno in cell for cell in cells))

        def is_for_students(part: Part) -> bool:
            if self.is_given(part) or self.is_declaration(part) or self.has_gap(part.node):
                return True
            return not (self.is_closed(part) or is_working(part))

        return [part for part in self.parts if not is_for_students(part)]

    def is_declaration(self, part: Part) -> bool:
        match part.node:
            case ast.Import() | ast.ImportFrom(module="__future__"):
                return not part.owner
            case ast.ImportFrom():
                return not part.owner and self.own.offer(part.node)
            case ast.Expr(value=ast.Constant(value=str())):
                return part.node is (part.owner or self.source.tree).body[0]
            case ast.AnnAssign(target=ast.Name(id=name)):
                return bool(part.owner) and not name.startswith("_")
        return False

    def put_back_what_is_used(self, withheld: list[Part], answers: list[Part]) -> list[Part]:
        """A signature brings back constants and imports, and given code its helpers too. Returns the rest."""
        source, waiting = self.source, list(withheld)
        while True:
            by_code = source.names_in((p.node for p in self.parts if p not in answers), kept_only=True)
            by_all = source.names_in([source.tree], kept_only=True)
            used = []
            for part in waiting:
                wanted = by_code if isinstance(part.node, Definition) else by_all
                if _spellings(part) & wanted and not self.is_in_gap(part.node):
                    used.append(part)
            if not used:
                return waiting
            for part in used:
                waiting.remove(part)
                source.removed -= set(source.with_comments(part.node)) - source.in_gaps

    def prompt(self, gap: Gap, answers: list[Part]) -> None:
        source = self.source
        definitions = [part.node for part in answers if isinstance(part.node, Definition)]
        if not gap.has_prompt or any(node.lineno in gap.lines for node in definitions):
            return
        statements = [node for node in ast.walk(source.tree) if isinstance(node, ast.stmt)]
        inside = [node for node in statements if node.lineno in gap.lines]
        around = [node for node in statements if gap.first in lines_of(node) and node not in inside]
        first = next((number for number in gap.lines if source.is_code(number)), gap.first)
        text = "..."
        if inside and isinstance(inside[0], ast.Assign) and lines_of(inside[0]) == gap.lines:
            text = " = ".join([*map(ast.unparse, inside[0].targets), "..."]) if around else ""
        elif inside and any(isinstance(node, ast.FunctionDef) for node in around):
            text = _UNWRITTEN
        elif not around:
            text = ""
        for line in filter(None, (YOUR_CODE, text)):
            source.add(gap.first, line, like=first)

    def leave_variables_blank(self, answers: list[Part]) -> None:
        """Each variable that is a task, or that a gap sets for the given code, becomes `name = ...`."""
        source = self.source
        wanted = self.targets | source.names_in([source.tree], kept_only=True)
        marked_alone = [gap.lines for gap in source.gaps if gap.has_prompt]  # as in `x = 1  # SOLUTION`
        for part in self.parts:
            if part.owner or (part in answers and isinstance(part.node, Definition)):
                continue
            if lines_of(part.node) in marked_alone and isinstance(part.node, ast.Assign):
                wanted |= set(part.names)
            if part in answers or self.is_in_gap(part.node):
                for name in dict.fromkeys(name for name in part.names if name in wanted):
                    source.add(part.node.lineno, f"{name} = ...")
                    wanted.remove(name)
            elif part.node.lineno not in source.removed:
                wanted -= set(part.names) - self.targets
