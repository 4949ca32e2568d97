"""What a solution's source says of its assignment: the tasks, what each builds on, its imports and data."""

import ast
import symtable
import sys
from dataclasses import dataclass, field
from pathlib import Path

from grader.source.changes import changes_in_gaps
from grader.source.gaps import Gap
from grader.source.statements import IN_PLACE, TRAINING, names_bound
from grader.source.text import SourceText, lines_of

FIT_NAMES = ("fit", "train")


@dataclass(eq=False)
class Found:
    """A function, method or top-level variable."""

    name: str
    node: ast.stmt
    owner: ast.ClassDef | None = None
    id: str = ""
    uses: list["Found"] = field(default_factory=list)
    fit: "Found | None" = None  # the task that makes its model

    @property
    def target(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def is_variable(self) -> bool:
        return not isinstance(self.node, ast.FunctionDef)


class Survey:
    def __init__(self, source: SourceText) -> None:
        self.source = source
        self.filled = changes_in_gaps(source, IN_PLACE)
        self.changed = changes_in_gaps(source, IN_PLACE | TRAINING)
        self.classes = [node for node in source.tree.body if isinstance(node, ast.ClassDef)]
        found = [Found(name, n) for n in source.tree.body if n not in self.classes for name in names_bound(n)]
        for owner in self.classes:
            found += [Found(n.name, n, owner) for n in owner.body if isinstance(n, ast.FunctionDef)]
        self.found = [each for each in found if not isinstance(each.node, ast.Import | ast.ImportFrom)]
        self.tasks = list({each.target: each for each in self.found if self.is_task(each)}.values())
        for task in self.tasks:
            is_shared = sum(other.name == task.name for other in self.tasks) > 1
            task.id = task.target.replace(".", "_") if is_shared else task.name
            task.fit = self.fit_of(task)
        for task in self.tasks:
            reached = self.reached(task)
            task.uses = [
                t
                for t in self.tasks
                if t in reached[1:] and t is not task and t is not task.fit and t.fit is not task
            ]
        self.tasks = _in_order(self.tasks)

    def is_task(self, found: Found) -> bool:
        """With markers, what has a gap. Without, every public function and method."""
        node, source = found.node, self.source
        if isinstance(node, ast.FunctionDef):
            is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
            if is_property or found.name.startswith("__"):
                return False
            is_public = not found.target.startswith(("_", "test_")) and found.name[0] != "_"
            if source.gaps and not source.in_gaps.issuperset(lines_of(node)):
                return not source.in_gaps.isdisjoint(lines_of(node))
            return is_public and found.name != "main"
        if not isinstance(node, ast.Assign | ast.AnnAssign) or found.name[0] == "_":
            return False
        last = max([node, *self.filled.get(found.name, [])], key=lambda step: step.lineno)
        gaps = [gap for gap in source.gaps if gap.has_prompt and _overlap(gap, last)]
        # The other variables of a gap are steps on the way, which a student need not take.
        later = [other for other in source.tree.body if other.lineno > last.lineno]
        return bool(gaps) and found.name not in source.names_in(
            o for o in later if o.lineno in gaps[-1].lines
        )

    def steps(self, found: Found) -> list[ast.stmt]:
        """Its definition and, for a variable, the marked lines that change it."""
        return [found.node, *(self.changed.get(found.name, []) if found.is_variable else [])]

    @property
    def ungraded_gaps(self) -> list[Gap]:
        """Those that students are asked to fill, and on which no task depends."""
        reached = [found for task in self.tasks for found in self.reached(task)]
        steps = [step for found in reached for step in self.steps(found)]
        return [g for g in self.source.gaps if g.has_prompt and not any(_overlap(g, step) for step in steps)]

    def reached(self, start: Found, *, through_tasks: bool = False) -> list[Found]:
        """Itself, then what it refers to, directly or through helpers."""
        reached = [start]
        for found in reached:
            if found is start or through_tasks or found not in self.tasks or found.fit is start:
                steps = self.steps(found)
                names = {name for name in self.source.names_in(steps) if name[0] == "."}
                names |= {name for step in steps for name in _globals_read(step)}
                for other in self.found:
                    if other.owner is None:
                        is_used = other.name in names
                    else:
                        is_in_view = other.owner is found.owner or other.owner.name in names
                        is_used = is_in_view and (f".{other.name}" in names or other.name == "__init__")
                    if is_used and other not in reached:
                        reached.append(other)
        return reached

    def method(self, owner: ast.ClassDef | None, *names: str) -> Found | None:
        return next(
            (f for name in names for f in self.found if owner and f.owner is owner and f.name == name), None
        )

    def attributes_set(self, method: Found) -> list[str]:
        helpers = self.reached(method, through_tasks=True)
        nodes = [
            n for f in helpers if f.owner is method.owner and f.name != "__init__" for n in ast.walk(f.node)
        ]
        stored = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
        return list(dict.fromkeys(node.attr for node in stored if ast.unparse(node.value) == "self"))

    def fit_of(self, method: Found) -> Found | None:
        """The method that has to run first, if this one reads what that sets."""
        fit = self.method(method.owner, *FIT_NAMES)
        if fit is None or fit is method:
            return None
        read = self.source.names_in(each.node for each in self.reached(method, through_tasks=True))
        return fit if any(f".{name}" in read for name in self.attributes_set(fit)) else None

    @property
    def given(self) -> list[str]:
        """Public classes that hold no task, such as a tree's node, and constants."""
        owners = [task.owner for task in self.tasks]
        names = [node.name for node in self.classes if node not in owners and node.name[0] != "_"]
        constants = [f.name for f in self.found if f.is_variable and f.name.isupper() and f.name[0] != "_"]
        written = {f.name for f in self.found if f.node.lineno in self.source.in_gaps}
        written |= {node.name for node in self.classes if node.lineno in self.source.in_gaps}
        return [name for name in names + constants * (not self.source.gaps) if name not in written]

    @property
    def imports(self) -> list[str]:
        """Packages outside the standard library."""
        names = []
        for node in ast.walk(self.source.tree):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
        return sorted({name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"IPython"})

    def data_files(self, folder: Path) -> list[str]:
        """Those beside the solution that it names."""
        texts = (node.value for node in ast.walk(self.source.tree) if isinstance(node, ast.Constant))
        paths = {
            Path(text) for text in texts if isinstance(text, str) and len(text) < 100 and text.isprintable()
        }
        inside = [path for path in paths if not path.anchor and ".." not in path.parts]
        return sorted(
            p.as_posix() for p in inside if p.suffix not in (".py", ".ipynb") and (folder / p).is_file()
        )


def _overlap(gap: Gap, node: ast.stmt) -> bool:
    return not set(gap.lines).isdisjoint(lines_of(node))


def _globals_read(node: ast.stmt) -> set[str]:
    """Unlike a parameter, a local variable or a loop's counter that has a global's name."""
    tables = [symtable.symtable(ast.unparse(node), "solution", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    targets = (loop.target for loop in ast.walk(node) if isinstance(loop, ast.For))
    counters = {each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)}
    return {s.get_name() for s in symbols if s.is_referenced() and s.is_global()} - counters


def _in_order(tasks: list[Found]) -> list[Found]:
    """Each after those that it builds on. Of two that call each other, the first is taken not to."""
    ordered: list[Found] = []
    begun = set()

    def place(task: Found) -> None:
        if task not in begun:
            begun.add(task)
            for other in [task.fit, *task.uses]:
                if other in tasks:
                    assert other
                    place(other)
            task.uses = [other for other in task.uses if other in ordered]
            ordered.append(task)

    for task in tasks:
        place(task)
    return ordered
