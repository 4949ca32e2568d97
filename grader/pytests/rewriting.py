"""Rewriting a test's code so that each of its comparisons goes through `comparisons.Comparisons`."""

import ast
import copy
import zlib

from grader.pytests.comparisons import COMPARISONS, FUNCTIONS

_SIGNS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}


def rewritten(module: ast.Module, test: str) -> ast.Module:
    """`test` is the name of the test's function."""
    changed: ast.Module = _ComparisonNoter(module, test).visit(copy.deepcopy(module))
    return ast.fix_missing_locations(changed)


class _ComparisonNoter(ast.NodeTransformer):
    def __init__(self, module: ast.Module, test: str) -> None:
        self.test = test
        self.is_asserted = False
        self.imported = {"self": "unittest"}  # by name in the module, the full name
        for node in ast.walk(module):
            if isinstance(node, ast.Import):
                self.imported |= {alias.asname: alias.name for alias in node.names if alias.asname}
            elif isinstance(node, ast.ImportFrom):
                self.imported |= {
                    each.asname or each.name: f"{node.module}.{each.name}" for each in node.names
                }

    def full_name(self, function: ast.expr) -> str:
        first, dot, rest = ast.unparse(function).partition(".")
        return self.imported.get(first, first) + dot + rest

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        docstring = node.body[:1] if ast.get_docstring(node) else []
        if node.name == self.test and len(node.body) > len(docstring):
            whole = ast.With([ast.withitem(ast.Name(COMPARISONS, ast.Load()))], node.body[len(docstring) :])
            node.body = [*docstring, ast.copy_location(whole, node)]
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.is_asserted = True
        steps = [_method(node, "start_assertion"), _method(node, "end_assertion", self.visit(node.test))]
        node.test = ast.BoolOp(ast.And(), list(steps))
        self.is_asserted = False
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        calls = [item.context_expr for item in node.items if isinstance(item.context_expr, ast.Call)]
        expects_error = any(
            self.full_name(c.func) in ("pytest.raises", "unittest.assertRaises") for c in calls
        )
        self.generic_visit(node)
        if expects_error:
            node.body.append(ast.copy_location(ast.Expr(_method(node, "not_raised")), node))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        site = _site(node)
        self.generic_visit(node)
        if not all(type(each) in _SIGNS for each in node.ops):
            return node  # no code can change what `is` says
        signs = [ast.Constant(_SIGNS[type(each)]) for each in node.ops]
        start = [site, ast.Constant(self.is_asserted)]
        if len(signs) == 1:
            return _method(node, "operate", *start, signs[0], node.left, *node.comparators)
        return _method(
            node, "chain", *start, ast.Tuple(list(signs), ast.Load()), node.left, *node.comparators
        )

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Sub):
            return self.generic_visit(node)
        site = _site(node)
        self.generic_visit(node)
        return _method(node, "operate", site, ast.Constant(False), ast.Constant("-"), node.left, node.right)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = self.full_name(node.func)
        if name not in FUNCTIONS:
            return self.generic_visit(node)
        site = _site(node)
        was_asserted, self.is_asserted = self.is_asserted, self.is_asserted or ".assert" in name
        self.generic_visit(node)
        self.is_asserted = was_asserted
        call = _method(node, "call", site, ast.Constant(name), node.func, *node.args)
        call.keywords = node.keywords
        return call

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # `case 1 - 2j` must stay a literal


def _site(node: ast.expr) -> ast.Constant:
    """Not its line, which is another in a kit."""
    return ast.Constant(f"{zlib.crc32(ast.unparse(node).encode()):08x}")


def _method(place: ast.AST, name: str, *args: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(COMPARISONS, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(args), []), place)
