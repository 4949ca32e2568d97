"""Source that might draw a parameter's values, from its hint, default and name. The likeliest comes first."""

import ast
import re

LEFT_OUT = ""  # the parameter keeps its default
_NUMBER = "st.integers(-999, 999).map(lambda n: n / 100)"
_POSITIVE = "st.integers(1, 999).map(lambda n: n / 100)"
_SHARE = "st.integers(1, 99).map(lambda n: n / 100)"
_RATE = "st.integers(1, 50).map(lambda n: n / 1000)"
_ANY_ITEM = "st.integers(0, 9)"
_SMALL = "st.integers(1, 5)"
_SCALARS = {
    "int": ["st.integers(-20, 20)", "st.integers(0, 20)", _SMALL],
    "float": [_NUMBER, _POSITIVE, _SHARE],
    "bool": ["st.booleans()"],
    "str": ['st.text("abcAB ", max_size=10)', 'st.text("abc", min_size=1, max_size=8)'],
}
_COLLECTIONS = {
    **dict.fromkeys(("list", "sequence", "iterable", "collection"), "st.lists"),
    **dict.fromkeys(("set", "abstractset"), "st.sets"),
    "frozenset": "st.frozensets",
}
_SIZES = (
    "max_size=8",
    "min_size=1, max_size=8",
    "min_size=rows, max_size=rows",
    "min_size=columns, max_size=columns",
)

# Arrays come from NumPy's generator, whose values practically never tie.
_MATRIX = "rng.normal(size=(rows, columns)).round(3)"
_PER_ROW, _PER_COLUMN = "rng.normal(size=rows).round(3)", "rng.normal(size=columns).round(3)"
_CLASSES = "rng.permutation(np.arange(rows) % 2)"
_SIGNS = "rng.permutation(np.resize([-1, 1], rows))"
_CHANCES, _DISTRIBUTION = "rng.uniform(0.05, 0.95, rows).round(3)", "rng.dirichlet(np.ones(rows))"
_CODES = "rng.integers(0, 3, size=(rows, columns))"
_ARRAYS = [_PER_ROW, _MATRIX, _PER_COLUMN, _CHANCES, _CLASSES, "rng.normal(size=(columns, columns)).round(3)"]
_ARRAYS_BY_NAME = {
    r"W\d?": ["rng.normal(size=(columns, 3)).round(3)"],
    r"[A-Z]|X_?\w+|data|points|queries|features|matrix|cent(roid|er|re)s": [_MATRIX, _CODES],
    r"y_?(prob\w*|score)|p_\w+|\w*probas?": [_CHANCES],
    r"p|q|probs|probabilities|distribution|sample_weights?": [_DISTRIBUTION],
    r"w|theta|beta|coef\w*|query|point|weights": [_PER_COLUMN, _DISTRIBUTION],
    r"x|xs|ys|z|v|values|scores|logits": [_PER_ROW, _PER_COLUMN],
}
_LABELS = r"y|y_?\w+|labels|targets?|predictions?"
_STRATEGIES_BY_NAME = {
    r"k|n_(?!iter|epoch)\w+|num_\w+|(max_)?depth|degree|folds": ("int", _SMALL),
    r"(?!step_|test_|train_|val)(\w+_)?(size|dim|units)|hidden|width": ("int", "st.integers(2, 5)"),
    r"n|\w*(epochs?|iters?|iterations|steps|rounds)": ("int", "st.integers(1, 20)"),
    r"seed|random_state": ("int", "st.integers(0, 999)"),
    r"lr|eta|\w*rate|step_size": ("float", _RATE),
    r"p|alpha|lam\w*|reg\w*|share|fraction|threshold|(test|train|val\w*)_size": ("float", _SHARE),
}


def guesses(name: str, hint: ast.expr | None, default: ast.expr | None, context: str) -> list[str]:
    """`context` is the source around the parameter, which tells what kind of labels or columns it has."""
    if hint is None and isinstance(default, ast.Constant) and default.value is not None:
        hint = ast.Name(type(default.value).__name__)
    kind, parts = _parts(hint)
    named = [
        f"draw({strategy})"
        for pattern, (type_name, strategy) in _STRATEGIES_BY_NAME.items()
        if re.fullmatch(pattern, name) and kind in ("", type_name)
    ]
    if re.fullmatch(r"input_(size|dim)|(n|num|in)_(features|inputs)", name) and kind in ("", "int"):
        named.insert(0, "columns")
    if default and (kind == "str" or re.fullmatch(r"tol\w*|eps\w*|verbose", name)):
        return [LEFT_OUT]  # an option, whose other values cannot be guessed
    if kind in ("ndarray", "arraylike", "array"):
        options = [*_arrays(name, context), *_ARRAYS]
        if "int" in " ".join(map(ast.unparse, parts)):
            options = [each for each in options if each in (_CLASSES, _SIGNS, _CODES)] + [_CODES]
    elif kind == "series":
        options = [f"pd.Series({each})" for each in (*_arrays(name, context), _PER_ROW, _CLASSES)]
    elif kind == "dataframe" or (not kind and re.fullmatch(r"df|\w+_df|frame|table", name)):
        options = [_frame(context)]
    elif kind:
        options = named + [f"draw({strategy})" for strategy in _strategies(hint)]
        if kind == "str" and re.search("col|feature|target|by|key", name):
            options = ['draw(st.sampled_from(["a", "b"]))', *options]
    else:
        others = [f"draw({each[0]})" for each in _SCALARS.values()]
        options = [*_arrays(name, context), *named] or ([] if default else [_PER_ROW, *others[:2]])
        options += [] if default else [*_ARRAYS, *others]
    return list(dict.fromkeys(options + [LEFT_OUT] * bool(default))) or ["None"]


def _parts(hint: ast.expr | None) -> tuple[str, list[ast.expr]]:
    """The type's name in lower case, and what is in its brackets. Of a union, the first type."""
    match hint:
        case ast.Constant(value=str(text)) if re.fullmatch(r"[\w.]+(\[.*\])?", text):
            return _parts(ast.parse(text, mode="eval").body)
        case ast.BinOp(left=left):
            return _parts(left)
        case ast.Subscript(value=outer, slice=inner):
            kind, parts = _parts(outer)[0], inner.elts if isinstance(inner, ast.Tuple) else [inner]
            return _parts(parts[0]) if kind in ("optional", "union", "annotated") else (kind, parts)
        case ast.Name(id=name) | ast.Attribute(attr=name) if name not in ("Any", "object"):
            return name.lower(), []
    return "", []


def _strategies(hint: ast.expr | None) -> list[str]:
    kind, parts = _parts(hint)
    inner = [[*_strategies(part), _ANY_ITEM][0] for part in parts] or [_ANY_ITEM]
    if kind == "literal":
        return [f"st.sampled_from([{', '.join(map(ast.unparse, parts))}])"]
    if kind in _COLLECTIONS:
        if parts and _parts(parts[0])[0] == "list":  # the rows of a table
            inner = [_strategies(parts[0])[-1]]
        options = [f"{_COLLECTIONS[kind]}({inner[0]}, {size})" for size in _SIZES]
        if _COLLECTIONS[kind] == "st.lists" and parts and _parts(parts[0])[0] in ("int", "float"):
            items = _strategies(parts[0])[1:]  # such as positive ones, for a logarithm or a division
            options[2:2] = [
                f"st.lists({item}, min_size=rows, max_size=rows, unique=True)"
                for item in (inner[0], items[0])
            ]
        return options
    if kind == "tuple" and parts and ast.unparse(parts[-1]) != "...":
        return [f"st.tuples({', '.join(inner)})"]
    if kind == "tuple":
        return [f"st.lists({inner[0]}, {size}).map(tuple)" for size in _SIZES]
    if kind in ("dict", "mapping"):
        return [f"st.dictionaries({inner[0]}, {inner[-1]}, {size})" for size in _SIZES[:2]]
    return _SCALARS.get(kind, [])


def _arrays(name: str, context: str) -> list[str]:
    options = [
        each for pattern, found in _ARRAYS_BY_NAME.items() if re.fullmatch(pattern, name) for each in found
    ]
    if not re.fullmatch(_LABELS, name):
        return options
    if re.search(r"[-−]1,? (?:and|or) \+?1|\+?1,? (?:and|or) [-−]1|[{(]-1, \+?1|±1|\+/-", context):  # noqa: RUF001
        return [*options, _SIGNS, _CLASSES]
    if re.search(r"(?i)(?<!logistic)(?<!logistic )regress|ridge|mse|squared.error|least.squares", context):
        return [*options, _PER_ROW, _CLASSES]
    return [*options, _CLASSES, _PER_ROW]


def _frame(context: str) -> str:
    """With the columns that the source names. Those that it groups by hold categories."""
    named = re.findall(r"""[\[(]\s*['"](\w[\w ]*)['"]""", context)
    groups = re.findall(r"""groupby\(\[?['"](\w[\w ]*)['"]""", context)
    categories = 'rng.choice(["ash", "elm", "oak"], rows)'
    columns = {name: categories if name in groups else _PER_ROW for name in named or ["a", "b"]}
    return "pd.DataFrame({" + ", ".join(f'"{name}": {values}' for name, values in columns.items()) + "})"
