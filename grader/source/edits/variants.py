"""Variants of a solution: programs that differ from it by one slip of the kind that students make."""

import ast
import types
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.source.definitions import functions_of
from grader.source.edits.comments import Offsets
from grader.source.edits.draft import Draft, Facts, TextEdit, is_inert, last_line
from grader.source.edits.kinds import KINDS
from grader.source.edits.library import changes

MAX_VARIANTS = 400  # of one function, the likeliest first; each is run on every case of its task
_MAX_COST = 3.15  # dearer edits are long shots, which nobody writes by accident
# These two kinds change the arguments and no line of the solution, so they may well change nothing.
IGNORED_ARGUMENT, SHORTENED_INPUT = "ignored_argument", "shortened_input"
# Arguments that are as long as the first sequence are taken to run alongside it, as labels do with rows.
_SHORTEN = """\
def _shortened(*values):
    sizes = [len(v) if isinstance(v, (list, tuple, str)) or getattr(v, "ndim", 0) else 0 for v in values]
    size = next(filter(None, sizes), 0)
    return [value[{part}] if {least} <= own == size else value for value, own in zip(values, sizes)]
[{names}] = _shortened({names})"""


@dataclass(frozen=True)
class Variant:
    function: str  # "f" or "Class.method"
    lines: tuple[int, int]  # of that function in the solution, the first and the last
    line: int  # of the edit
    kind: str  # a key of `KINDS`, or one of the two above
    hint: str  # for a student whose answers are this variant's, whatever their code looks like
    solution: str = field(repr=False)
    start: int  # of the text that is replaced
    end: int
    replacement: str

    @property
    def source(self) -> str:
        """The whole file, edited."""
        return self.solution[: self.start] + self.replacement + self.solution[self.end :]

    @property
    def function_text(self) -> str:
        """Its function, edited."""
        lines, (first, last) = self.source.split("\n"), self.lines
        below = self.solution.count("\n") - last + 1
        return "\n".join(lines[first - 1 : -below]) + "\n"

    @property
    def before(self) -> str:
        """The lines that the edit touches. It is solution code, so it is for staff alone."""
        return _lines_around(self.solution, self.start, self.end)

    @property
    def after(self) -> str:
        """What those lines become."""
        return _lines_around(self.source, self.start, self.start + len(self.replacement))


def variants_of(source: str, functions: Sequence[str]) -> list[Variant]:
    """Function by function, the likeliest slips first. No code is run.

    Each compiles, though many will raise, and some will never stop. A name that is no function has none.
    """
    source = source.replace("\r\n", "\n").removesuffix("\n") + "\n"
    module, offsets = ast.parse(source), Offsets(source)
    defined = functions_of(module)
    classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
    facts = _facts(module)
    variants = []
    for name in dict.fromkeys(functions):
        if name in defined:
            node, owner = defined[name], classes.get(name.rpartition(".")[0])
            lines = node.lineno, last_line(node)
            start, end = offsets.offset(node.lineno), offsets.offset(last_line(node) + 1)
            draft = Draft(source[start:end], node.lineno, owner, facts)
            for edit, slip in _distinct(draft, [*_input_slips(draft), *_slips(draft)]):
                hint = f"Your answers are those of a solution that {slip}."
                place = (start + edit.start, start + edit.end)
                variants.append(Variant(name, lines, edit.line, edit.kind, hint, source, *place, edit.text))
    return variants


def _facts(module: ast.Module) -> Facts:
    """As much as the text shows."""
    facts = Facts()
    for node in module.body:
        if isinstance(node, ast.Import):
            facts.modules |= {alias.name: alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            facts.globals |= {alias.asname or alias.name for alias in node.names}
    facts.signatures = {
        name: [arg.arg for arg in node.args.args] for name, node in functions_of(module).items()
    }
    facts.has_arrays = not facts.modules.keys().isdisjoint({"numpy", "pandas", "torch"})
    return facts


def _slips(draft: Draft) -> Iterator[tuple[TextEdit, str]]:
    """In the body alone: the signature is given to students, and a message changes no answer."""
    body = (draft.span(draft.tree.body[0])[0], len(draft.text))
    messages = [draft.span(part) for node in draft.nodes for part in _messages(node)]
    edits = changes(draft, range(draft.tree.lineno, last_line(draft.tree) + 1))
    for edit in sorted(edits, key=_rank):
        slip = KINDS[edit.kind].slip
        is_in_message = any(start <= edit.start and edit.end <= end for start, end in messages)
        if slip and edit.cost <= _MAX_COST and edit.end > body[0] and not is_in_message:
            yield edit, slip


def _rank(edit: TextEdit) -> float:
    """Where several variants give one answer, the first names the slip, and an omission is the simplest."""
    is_omission = edit.kind in ("summand", "factor", "divisor")
    return 0 if is_omission else round(edit.cost, 6)


def _messages(node: ast.AST) -> list[ast.expr | ast.stmt]:
    match node:
        case ast.Raise(exc=ast.expr() as error):
            return [error]
        case ast.Assert() | ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return [node]
    return []


def _input_slips(draft: Draft) -> Iterator[tuple[TextEdit, str]]:
    """Statements at the top of the function, which make it overlook a part of what it is given."""
    first = next((node for node in draft.tree.body if not is_inert(node)), None)
    indent = draft.indent(first) if first else None
    if first is None or indent is None:
        return

    def at_the_top(code: str, kind: str) -> TextEdit:
        at = draft.offset(first.lineno)
        return TextEdit(
            1, kind, first.lineno, at, at, "".join(f"{indent}{line}\n" for line in code.split("\n"))
        )

    given = draft.tree.args
    positional = [*given.posonlyargs, *given.args]
    optional = zip(positional[len(positional) - len(given.defaults) :], given.defaults, strict=True)
    for parameter, default in [*optional, *zip(given.kwonlyargs, given.kw_defaults, strict=True)]:
        if default:
            reset = at_the_top(f"{parameter.arg} = {ast.unparse(default)}", IGNORED_ARGUMENT)
            yield reset, f"uses the default `{parameter.arg}`, whatever is passed"
    names = [parameter.arg for parameter in positional if parameter.arg not in ("self", "cls")]
    if names:
        for end, part in (("first", "1:"), ("last", ":-1")):
            for least in (1, 2):  # a loop that starts from one item still sees an only item
                code = shortening(names, part, least)
                yield at_the_top(code, SHORTENED_INPUT), f"misses the {end} item or row of its input"


def shortening(names: list[str], part: str, least: int = 1) -> str:
    """Statements that cut these variables down to a slice such as "1:", if they have `least` items."""
    return _SHORTEN.format(names=", ".join(names), part=part, least=least)


def _distinct(draft: Draft, slips: list[tuple[TextEdit, str]]) -> list[tuple[TextEdit, str]]:
    """Those that compile, and whose code is neither the solution's nor an earlier one's."""
    heading = "if True:\n" if draft.text[0].isspace() else ""
    distinct: dict[object, tuple[TextEdit, str]] = {}
    with warnings.catch_warnings(action="ignore"):  # the compiler can see that some variants will raise
        solution = _meaning(compile(heading + draft.text, "", "exec"))
        for edit, slip in slips:
            try:
                meaning = _meaning(compile(heading + edit.applied_to(draft.text), "", "exec"))
            except SyntaxError:
                continue
            if meaning != solution:
                distinct.setdefault(meaning, (edit, slip))
            if len(distinct) == MAX_VARIANTS:
                break
    return list(distinct.values())


def _meaning(code: object) -> object:
    """Equal for two texts that differ only in their layout."""
    if not isinstance(code, types.CodeType):
        return repr(code)  # which tells 1 from 1.0 and True
    names = code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars
    return code.co_code, names, *map(_meaning, code.co_consts)


def _lines_around(text: str, start: int, end: int) -> str:
    first = text.rfind("\n", 0, start) + 1
    last = end if end == first or text[end - 1] == "\n" else text.index("\n", end)
    return text[first:last].strip()
