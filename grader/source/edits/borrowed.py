"""Edits that do in one place what the function does in another, or bring in a variable that it has."""

import ast
import itertools
import re
from collections.abc import Iterator, Mapping

from grader.source.edits.draft import SIZED, Draft, TextEdit, called_name


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    if isinstance(node, ast.Compare):
        yield from _repeated(draft, node, ("and", "and not"), "condition")
    elif called_name(node) in ("len", "sum"):
        yield from _repeated(draft, node, ("-", "+"), "term")
        yield from _look_ups(draft, node)
    elif isinstance(node, ast.Subscript):
        yield from _other_indexes(draft, node)
    if isinstance(node, ast.Call):
        yield from _prepared_alike(draft, node)
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        yield from _with_a_collection(draft, node)


def _repeated(draft: Draft, node: ast.expr, signs: tuple[str, ...], kind: str) -> Iterator[TextEdit]:
    """What is done for some variables is done for their counterparts too."""
    source = draft.source(node)
    for counterparts in _counterparts(draft, node):
        other = "".join(counterparts.get(word, word) for word in re.split(r"(\w+)", source))
        if other != source:
            for sign in signs:
                yield draft.replace_loosely(node, f"{source} {sign} {other}", 2.2, kind)


def _counterparts(draft: Draft, node: ast.expr) -> Iterator[Mapping[str, str]]:
    """A variable that is never used stands for one that is, or each for the one unpacked beside it."""
    used = dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    for new, old in itertools.product(draft.unread, used):
        if draft.facts.categories.get(new) == draft.facts.categories.get(old, ""):
            yield {old: new}
    following: dict[str, str] = {}
    for target in draft.nodes:
        if isinstance(target, ast.Tuple) and isinstance(target.ctx, ast.Store):
            following.update(itertools.pairwise(map(draft.source, target.elts)))
    yield following
    yield {second: first for first, second in following.items()}


def _look_ups(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    """A size that is worked out afresh, where the function looks one up elsewhere."""
    uses = (use for use in draft.nodes if isinstance(use, ast.Subscript) and isinstance(use.slice, ast.Name))
    for source in dict.fromkeys(map(draft.source, uses)):
        yield draft.replace(node, source, 2.8, "value")


def _other_indexes(draft: Draft, node: ast.Subscript) -> Iterator[TextEdit]:
    uses = [use for use in draft.nodes if isinstance(use, ast.Subscript)]
    uses.sort(key=lambda use: draft.statements_between(*sorted((use.lineno, node.lineno))))
    nearest = dict.fromkeys(
        draft.source(use.slice) for use in uses if not isinstance(use.slice, ast.Constant)
    )
    for index in list(nearest)[:3]:
        is_usual = f"{draft.source(node.value)}[{index}]" in draft.text  # for this very collection
        is_likely = index in draft.unread or (is_usual and isinstance(node.slice, ast.Constant))
        yield draft.replace(node.slice, index, 1.6 if is_likely else 2.6, "value")
    match node.slice:
        case ast.Tuple(elts=[ast.Slice(lower=None, upper=None) as rows, picks]) if (
            draft.category(picks) in SIZED
        ):
            yield draft.replace(rows, f"range(len({draft.source(picks)}))", 1.4, "value")  # one from each row


def _prepared_alike(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    """An argument goes through a step that another goes through, or is cut to rows that are never used."""
    steps = [call for call in draft.nodes if isinstance(call, ast.Call) and _prepares(draft, call)]
    arguments = [argument for argument in node.args if draft.category(argument) == "array"]
    if node not in steps:
        for argument, step in itertools.product(arguments, steps[:2]):
            text = draft.with_part(step, step.args[0], draft.source(argument))
            yield draft.replace(argument, text.replace(".fit_transform(", ".transform("), 2.2, "step")
    if len(arguments) > 1:
        for rows in draft.unread:
            cut = [(argument, f"{draft.atom(argument)}[{rows}]") for argument in arguments]
            yield draft.replace_each(cut, 1.6, "step")


def _prepares(draft: Draft, call: ast.Call) -> bool:
    name = called_name(call)
    is_helper = name in draft.facts.signatures and name != draft.tree.name
    return bool(call.args) and (is_helper or name.endswith("transform"))


def _with_a_collection(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    """Its items are left out of a search, or an item is joined to it."""
    parent, atom = draft.parents[node], draft.atom(node)
    is_first_argument = isinstance(parent, ast.Call) and parent.args[:1] == [node]
    is_searched = is_first_argument and called_name(parent) in ("max", "min", "sorted")
    is_searched = is_searched or getattr(parent, "iter", None) is node
    for name, category, cost in draft.variables(node.lineno):
        if category == "collection" and name != atom:
            if is_searched:
                yield draft.replace(node, f"[_ for _ in {atom} if _ not in {name}]", 2.8 + cost, "step")
            if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 1:
                yield draft.replace_loosely(node, f"{name} + {atom}", 2.3 + cost, "step")
