"""What a solution's source says of its assignment: the tasks, what each builds on, its imports and data."""

import ast
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UsageError
from grader.scaffold.examples import is_watched
from grader.scaffold.solution import imported_by
from grader.scaffold.usage import Usage
from grader.source.changes import changes_in_gaps
from grader.source.dependencies import Part, needed_by, parts_of
from grader.source.gaps import Gap
from grader.source.statements import IN_PLACE, TRAINING, Definition, Import, names_bound
from grader.source.text import SourceText, lines_of

FIT_NAMES = ("fit", "train")


@dataclass(eq=False)
class Found:
    """A function, method or top-level variable."""

    name: str
    part: Part
    source: SourceText
    id: str = ""
    uses: list["Found"] = field(default_factory=list)
    needs: list["Found"] = field(default_factory=list)  # the tasks that make its model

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
    def is_variable(self) -> bool:
        return not isinstance(self.node, Definition)

    @property
    def docstring(self) -> str:
        return (ast.get_docstring(self.node) if isinstance(self.node, Definition) else None) or ""

    @property
    def summary(self) -> str:
        """The first paragraph of its docstring, on one line."""
        return " ".join(re.split(r"\n\s*\n|>>>", self.docstring)[0].split())


class Survey:
    def __init__(self, sources: Mapping[str, SourceText], given_modules: Collection[str] = ()) -> None:
        """By the names of their modules. Students write nothing in those that are given."""
        self.sources, self.given_modules = sources, given_modules
        self.has_markers = any(source.gaps for source in sources.values())
        self.parts = [part for module, source in sources.items() for part in parts_of(source.tree, module)]
        self.found = [
            Found(name, part, sources[part.file])
            for part in self.parts
            if not isinstance(part.node, Import)
            and (isinstance(part.node, ast.FunctionDef) or not part.owner)
            for name in names_bound(part.node)
        ]
        self.tasks = list({(f.part.file, f.target): f for f in self.found if self.is_task(f)}.values())
        for task in self.tasks:
            is_shared = sum(other.name == task.name for other in self.tasks) > 1
            task.id = task.target.replace(".", "_") if is_shared else task.name
        for task in self.tasks:
            reached = self.reached(task)
            task.uses = [other for other in self.tasks if other is not task and other.part in reached]

    def is_task(self, found: Found) -> bool:
        """With markers, what has a gap. Without, every public function and method."""
        node, source = found.node, found.source
        if found.part.file in self.given_modules or (self.has_markers and not source.gaps):
            return False
        if isinstance(node, ast.FunctionDef):
            is_property = any(
                re.search("property|setter|abstract", ast.unparse(d)) for d in node.decorator_list
            )
            if is_property or (found.name.startswith("__") and found.name != "__call__"):
                return False
            if source.gaps and not source.in_gaps.issuperset(lines_of(node)):
                return not source.in_gaps.isdisjoint(lines_of(node))
            return not found.target.startswith(("_", "Test")) and (
                is_watched(found.name) or found.name == "__call__"
            )
        if not isinstance(node, ast.Assign | ast.AnnAssign) or found.name[0] == "_":
            return False
        filled = changes_in_gaps(source, IN_PLACE).get(found.name, [])
        last = max([node, *filled], key=lambda step: step.lineno)
        gaps = [gap for gap in source.gaps if gap.has_prompt and _overlap(gap, last)]
        if not gaps:
            return False
        # The other variables of a gap are steps on the way, which a student need not take.
        later = [
            other
            for other in source.tree.body
            if other.lineno > last.lineno and other.lineno in gaps[-1].lines
        ]
        return found.name not in source.names_in(later)

    def require_distinct_names(self) -> None:
        """Checks see all the files as one namespace."""
        homes: dict[str, str] = {}
        for task in self.tasks:
            name = task.target.partition(".")[0]
            if homes.setdefault(name, task.part.file) != task.part.file:
                raise UsageError(f"Both {homes[name]} and {task.part.file} have a task `{name}`. Rename one.")

    def reached(self, task: Found) -> list[Part]:
        """Its own lines, and what those refer to, directly or through helpers."""
        steps = (
            changes_in_gaps(task.source, IN_PLACE | TRAINING).get(task.name, []) if task.is_variable else []
        )
        starts = [task.part, *(part for part in self.parts if part.node in steps)]
        others = [other.part for other in self.tasks if other is not task]
        # A function does not build on the examples, even if they set a global of a name that it reads.
        parts = [
            p for p in self.parts if task.is_variable or not isinstance(p.node, ast.If | ast.For | ast.Expr)
        ]
        return needed_by(starts, parts, stop_at=others)

    def note_call(self, task: Found, target: str, *, makes_model: bool) -> None:
        """The task's checks call that function or method too."""
        for other in (other for other in self.tasks if other.target == target and other is not task):
            if makes_model and other not in task.needs:
                task.needs.append(other)
            elif not makes_model and other not in task.uses:
                task.uses.append(other)

    def in_order(self) -> list[Found]:
        """Each after those that it builds on. Of two that call each other, the first is taken not to."""
        for task in self.tasks:
            task.uses = [other for other in task.uses if task not in other.needs and other not in task.needs]
        ordered: list[Found] = []
        begun = set()

        def place(task: Found) -> None:
            if task not in begun:
                begun.add(task)
                for other in [*task.needs, *task.uses]:
                    place(other)
                task.uses = [other for other in task.uses if other in ordered]
                task.needs = [other for other in task.needs if other in ordered]
                ordered.append(task)

        for task in self.tasks:
            place(task)
        return ordered

    @property
    def ungraded_gaps(self) -> list[str]:
        """The places of those that students are asked to fill, and on which no task depends."""
        reached = [part for task in self.tasks for part in self.reached(task) if not part.is_heading]
        return [
            source.place(gap.first)
            for module, source in self.sources.items()
            for gap in source.gaps
            if gap.has_prompt
            and not any(part.file == module and _overlap(gap, part.node) for part in reached)
        ]

    def docstring(self, target: str) -> str:
        """For a method, with those of its class and constructor."""
        owner = target.rpartition(".")[0]
        names = [target, owner, f"{owner}.__init__"]
        return "\n".join(f.docstring for name in dict.fromkeys(names) for f in self.found if f.target == name)

    def docstrings_on(self, target: str) -> str:
        """Those that may describe its parameters. Any method may use a constructor's."""
        owner = target.removesuffix("__init__")
        methods = [
            found.docstring for found in self.found if owner != target and found.target.startswith(owner)
        ]
        return "\n".join([self.docstring(target), *methods])

    def under(self, task: Found) -> list[Found]:
        """Itself and the tasks that it builds on, whose rules it inherits."""
        under = [task]
        for each in under:
            under += [other for other in [*each.uses, *each.needs] if other not in under]
        return under

    def docstrings_under(self, task: Found) -> str:
        return "\n".join(self.docstring(each.target) for each in self.under(task))

    def usage(self, task: Found, *, alone: bool = False) -> Usage:
        """Of its code and its helpers' and, unless it is `alone`, of the tasks that it builds on."""
        tasks = [task] if alone else self.under(task)
        others = {other.part for other in self.tasks if other not in tasks}
        parts = {part for each in tasks for part in self.reached(each)} - others
        functions: list[ast.stmt] = [part.node for part in parts if isinstance(part.node, ast.FunctionDef)]
        return Usage(functions, {found.name for found in self.found if not found.is_variable})

    @property
    def module_docstring(self) -> str:
        return "\n".join(ast.get_docstring(source.tree) or "" for source in self.sources.values())

    def compared_with(self, target: str, parameter: str) -> set[str]:
        """The texts that a parameter is compared with, in a function or anywhere in a method's class."""
        words = set()
        for found in (found for found in self.found if found.target == target.partition(".")[0]):
            for node in ast.walk(found.node):
                if (
                    isinstance(node, ast.Compare)
                    and ast.unparse(node.left).removeprefix("self.") == parameter
                ):
                    constants = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
                    words |= {each.value for each in constants if isinstance(each.value, str)}
        return words

    @property
    def given(self) -> list[str]:
        """Public classes that hold no task, such as a tree's node, and constants."""
        owners, modules = [task.owner for task in self.tasks], {task.part.file for task in self.tasks}
        names = []
        for found in self.found:
            is_class = (
                found.part.is_heading and found.node not in owners and not found.name.startswith("Test")
            )
            is_constant = found.is_variable and found.name.isupper() and not self.has_markers
            is_written = found.node.lineno in found.source.in_gaps
            is_candidate = found.part.file in modules and found.name[0] != "_" and not is_written
            if is_candidate and (is_class or (is_constant and self.is_for_students(found))):
                names.append(found.name)
        return list(dict.fromkeys(names))

    def is_for_students(self, constant: Found) -> bool:
        """Unlike the `X` of an example."""
        docstrings = [self.module_docstring, *(found.docstring for found in self.found)]
        is_named = len(constant.name) > 1 and any(constant.name in text for text in docstrings)
        return is_named or any(constant.part in self.reached(task) for task in self.tasks)

    @property
    def students_names(self) -> set[str]:
        """The functions and classes that every student's files have."""
        modules = {task.part.file for task in self.tasks}
        whole = {
            f.name for f in self.found if f.part.file not in modules and not f.is_variable and not f.owner
        }
        return {*self.given, *(task.target.partition(".")[0] for task in self.tasks), *whole}

    @property
    def secret_names(self) -> set[str]:
        """The solution's own helpers."""
        reached = {part for task in self.tasks for part in self.reached(task)}
        helpers = {f.name for f in self.found if f.part in reached and not f.is_variable and not f.owner}
        return set() if self.has_markers else helpers - self.students_names

    @property
    def imports(self) -> list[str]:
        """Packages outside the standard library."""
        names = {
            name.partition(".")[0] for source in self.sources.values() for name in imported_by(source.tree)
        }
        own = {module.partition(".")[0] for module in self.sources}
        return sorted(names - sys.stdlib_module_names - own - {"IPython"})

    def data_files(self, folder: Path) -> list[str]:
        """Those beside the solution that it names."""
        nodes = (node for source in self.sources.values() for node in ast.walk(source.tree))
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        paths = {
            Path(text) for text in texts if isinstance(text, str) and len(text) < 100 and text.isprintable()
        }
        inside = [path for path in paths if not path.anchor and ".." not in path.parts]
        return sorted(
            p.as_posix() for p in inside if p.suffix not in (".py", ".ipynb") and (folder / p).is_file()
        )


def _overlap(gap: Gap, node: ast.stmt) -> bool:
    return not set(gap.lines).isdisjoint(lines_of(node))
