"""Which top-level statements cannot matter to any task, so that later processes need not wait for them.

All files are taken as one namespace, which can only keep too much.
"""

import ast
import dis
import re
import types
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.loader.drawing import LIBRARIES, TABLE_PLOTS
from grader.loader.source_file import Program
from grader.loader.statements import Definition, Import, names_bound
from grader.sandbox.child.messages import Statement

# Words that suggest an effect which no variable shows: on a file, or on the settings of Python or a library.
_HIDDEN_EFFECT = re.compile(
    r"\*|sys|os|builtins|globals|vars|exec|eval|open|shutil|mkdir|seterr|setattr|set_?\w*(options?|config)"
    r"|getcontext|register\w*|enable_\w+|dump|save|savefig|imsave|savez\w*|savetxt|write\w*|extract(all)?"
    r"|to_?(csv|file|json|pickle|parquet|excel|sql)"
)
# Words that suggest a draw from the global random generators, which libraries use when given no seed.
_DRAW = re.compile(r"\w*random\w*|seed|sample|resample|shuffle|rvs|fit\w*|make_\w+|\w*split|cross_val\w+")
_PLOTS = LIBRARIES | TABLE_PLOTS


@dataclass
class _Use:
    """What one statement does with names."""

    place: Statement
    binds: set[str]
    mentions: set[str]  # globals
    words: set[str]  # attributes and modules too
    assigns: set[str]  # through `global`, or as in `name.attribute = ...`
    looks_into: set[str]  # as in `name.attribute`
    node: ast.stmt


def dispensable(
    slow: Collection[Statement],
    programs: Mapping[str, Program],
    needed: Collection[str],
    plotting: Collection[Statement] = (),
) -> list[Statement]:
    """Of the slow statements, and those that only draw a plot."""
    uses = [
        _use(node, code, file, has_helpers=len(programs) > 1)
        for file, program in programs.items()
        for node, code in program.statements
    ]
    # Statements that share a line are left out together, so none of them counts as a plot.
    sharing = Counter(use.place for use in uses)
    plotting = {place for place in plotting if sharing[place] == 1}
    own_modules = {part.removesuffix(".py") for file in programs for part in file.split("/")}
    holders: dict[str, list[_Use]] = {}
    for use in uses:
        for name in use.binds:
            holders.setdefault(name, []).append(use)
    data = {name for use in uses if _makes_data(use.node) for name in use.binds}
    data.update(*(use.assigns for use in uses))
    data.update(*(use.binds for use in uses if isinstance(use.node, ast.ImportFrom) and use.mentions & data))
    classes = {use.node.name for use in uses if isinstance(use.node, ast.ClassDef)}

    # For each statement, the names whose values it may change; None for any.
    changes: list[set[str] | None] = []
    drawing: set[int] = set()
    for at, use in enumerate(uses):
        run = [] if _only_defines(use.node) else _reached(use, holders)
        used = set().union(*(each.mentions for each in run))
        effects = (word for each in run for word in each.words if _HIDDEN_EFFECT.fullmatch(word))
        is_import = isinstance(use.node, Import)
        draws = (word for each in run for word in each.words if _DRAW.fullmatch(word))
        if not isinstance(use.node, Definition | Import) and (use.place in plotting or any(draws)):
            drawing.add(at)  # some plots jitter their points
        if use.place in plotting:
            changes.append(use.binds)
        elif (is_import and use.words & own_modules) or any(effects):
            changes.append(None)
        else:
            changes.append(use.binds.union(used & data, *(each.looks_into & classes for each in run)))

    names, kept = set(needed), set[int]()

    def matters(at: int) -> bool:
        changed, file = changes[at], uses[at].place[0]
        # Each draw changes what the later ones give. Another file's may come before or after.
        later_draws = (other for other in drawing & kept if other > at or uses[other].place[0] != file)
        return (
            changed is None
            or bool(changed & names)
            or (at in drawing and next(later_draws, None) is not None)
        )

    while more := [at for at in range(len(uses)) if at not in kept and matters(at)]:
        kept.update(more)
        names.update(*(uses[at].mentions | uses[at].binds for at in more))
    if names & {"globals", "eval", "exec", "vars"} or any("modules" in uses[at].words for at in kept):
        return []  # any name may be looked up
    # Plots share a current figure, and reach one another's, so it is all of them that go, or none.
    if plotting and any(uses[at].place in plotting or uses[at].words & _PLOTS for at in kept):
        return dispensable(slow, programs, needed)
    return sorted({*slow, *plotting} - {uses[at].place for at in kept})


def _use(statement: ast.stmt, code: types.CodeType, file: str, *, has_helpers: bool) -> _Use:
    use = _Use((file, statement.lineno), set(names_bound(statement)), set(), set(), set(), set(), statement)
    codes = [code]
    for each in codes:  # the compiler has told the globals from each function's own names
        codes += [constant for constant in each.co_consts if isinstance(constant, types.CodeType)]
        use.words.update(part for name in each.co_names for part in name.split("."))
        for step in dis.get_instructions(each):
            if step.opname.endswith(("_GLOBAL", "_NAME", "_GLOBALS")):
                use.mentions.add(step.argval)
            if step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
                use.assigns.add(step.argval)
    for node in ast.walk(statement):
        if isinstance(node, ast.alias) and node.name == "*":
            use.words.add("*")
        elif isinstance(node, ast.Attribute | ast.Subscript):
            root = node.value
            while isinstance(root, ast.Attribute | ast.Subscript):
                root = root.value
            if isinstance(root, ast.Name) and root.id in use.mentions:
                (use.looks_into if isinstance(node.ctx, ast.Load) else use.assigns).add(root.id)
    if has_helpers:  # `helper.TABLE` is a use of `TABLE`
        use.mentions |= use.words
    return use


def _reached(start: _Use, holders: Mapping[str, list[_Use]]) -> list[_Use]:
    """The statement, and those that made what it uses: any of their functions may run."""
    reached, seen = [start], set[str]()
    for use in reached:
        for name in use.mentions - seen:
            seen.add(name)
            reached += holders.get(name, [])
    return reached


def _only_defines(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and not node.decorator_list


def _makes_data(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant)
    return not (is_constant or isinstance(node, Definition | Import))
