"""Edits for the usual slips of learning algorithms: activations, their slopes, shuffling and updates."""

import ast
import re
from collections.abc import Iterator

from grader.source.edits.draft import Draft, TextEdit

_OTHER_SLOPES = {  # the sigmoid's for tanh's, tanh's for the sigmoid's, and tanh's without its square
    r"\b([\w.\[\]]+) \* \(1(?:\.0)? - \1\)": r"(1 - \1**2)",
    r"\b1(?:\.0)? - ([\w.\[\]]+) ?\*\* ?2": r"\1 * (1 - \1)",
    r"\(1(?:\.0)? - ([\w.\[\]]+)\)": r"(1 - \1**2)",
}


def edits(draft: Draft, node: ast.expr, *, is_whole: bool) -> Iterator[TextEdit]:
    """`is_whole` is whether the value is all that is returned, assigned or collected."""
    if isinstance(node, ast.Call):
        yield from _randomness(draft, node)
    if isinstance(draft.parents[node], ast.AugAssign):
        for other in draft.nodes:  # the rate that another update has
            match other:
                case ast.AugAssign(value=ast.BinOp(left=rate, op=ast.Mult()) as value) if value is not node:
                    yield draft.replace(node, f"{draft.atom(rate)} * {draft.atom(node)}", 1.6, "term")
    if draft.has_arrays and draft.numpy:
        yield from _activations(draft, node, is_whole=is_whole)
        if is_whole:
            yield from _slopes(draft, node)


def _randomness(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    callee, arguments = draft.source(node.func), ", ".join(map(draft.source, node.args))
    name = callee.rpartition(".")[2]
    for variable, _, cost in draft.variables(node.lineno):
        if name in ("default_rng", "RandomState", "Random", "seed") and "seed" in variable:
            yield draft.replace(node, f"{callee}({variable})", 0.8, "arguments")
        elif variable in draft.generators and name in ("range", "arange") and len(node.args) == 1:
            yield draft.replace(node, f"{variable}.permutation({arguments})", 2 + cost, "function")
        elif variable in draft.generators and ".random." in callee:
            yield draft.replace(node.func, f"{variable}.{name}", 1.6 + cost, "function")


def _activations(draft: Draft, node: ast.expr, *, is_whole: bool) -> Iterator[TextEdit]:
    parent = draft.parents[node]
    if is_whole or (isinstance(parent, ast.Tuple) and isinstance(draft.parents[parent], ast.Return)):
        is_product = re.search(r"@|dot\(", draft.source(node))
        unused = [name for name, takes in draft.signatures.items() if len(takes) == 1 and "." not in name]
        for name in (f"{draft.numpy}.tanh", *unused):
            if f"{name}(" not in draft.text.partition(":\n")[2].rpartition('"""')[2]:
                yield draft.replace(node, f"{name}({draft.source(node)})", 2 if is_product else 3.2, "step")
    if isinstance(node, ast.Call) and draft.source(node.func).endswith(("maximum", "relu", "sigmoid")):
        for argument in node.args:
            yield draft.replace(node, f"{draft.numpy}.tanh({draft.source(argument)})", 2.2, "function")


def _slopes(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    source = draft.source(node)
    for slope, other in _OTHER_SLOPES.items():
        yield draft.replace(node, re.sub(slope, other, source), 1.6, "term")
    if re.search(r"@|dot\(", source) and not re.search(r"\(1(\.0)? - ", draft.text):
        for name, sort, cost in draft.variables(node.lineno):
            if sort == "array" and name.isidentifier() and name not in draft.parameters:
                row = re.search(rf"\b{name}\[\w+\]", draft.text)
                units = row[0] if row else name
                for slope_text in (f"(1 - {units}**2)", f"{units} * (1 - {units})"):
                    yield draft.replace(node, f"{draft.atom(node)} * {slope_text}", 2.2 + cost / 2, "term")


def missing_steps(draft: Draft, node: ast.stmt) -> Iterator[tuple[str, float]]:
    """Statements that may belong after an update: its average, or the like update of another parameter."""
    if not isinstance(node, ast.AugAssign):
        return
    variables = draft.variables(node.lineno)
    whole = node.target.value if isinstance(node.target, ast.Subscript) else node.target
    if draft.sort(whole) == "array":
        counts = [name for name, sort, _ in variables if sort == "whole" and name.isidentifier()]
        for count in (*counts[:3], f"len({draft.source(whole)})"):
            yield f"{draft.source(whole)} /= {count}", 2.5
    updated = {draft.source(n.target) for n in draft.nodes if isinstance(n, ast.AugAssign)}
    amounts = []
    if isinstance(product := node.value, ast.BinOp):
        amounts = [draft.source(product.left), draft.source(product.right)]
        amounts += [f"{draft.atom(product.left)} * {name}" for name in draft.unread]
    for name, sort, _ in variables:
        if (
            sort in ("real", "whole")
            and name not in updated
            and re.search(rf"{re.escape(name)} = 0", draft.text)
        ):
            for amount in amounts:
                yield f"{name} {'-' if isinstance(node.op, ast.Sub) else '+'}= {amount}", 1.8
