"""Arguments as Python source, to be pasted."""

import math
import re
from collections import Counter, OrderedDict, defaultdict, deque
from typing import Any

import numpy as np

from grader.data.tensors import as_array, is_tensor
from grader.data.values import cells_of, pd

_IMPORTS = {
    r"np\.": "import numpy as np",
    r"pd\.": "import pandas as pd",
    r"torch\.": "import torch",
    r"datetime\.": "import datetime",
    r"zoneinfo\.": "import zoneinfo",
    r"Fraction\b": "from fractions import Fraction",
    r"Decimal\b": "from decimal import Decimal",
    **{
        rf"{name}\b": f"from collections import {name}"
        for name in ("Counter", "OrderedDict", "defaultdict", "deque")
    },
}


def imports_for(source: str) -> list[str]:
    """The lines that must come before what `source_of` wrote."""
    return [line for name, line in _IMPORTS.items() if re.search(rf"(?<![\w.'\"]){name}", source)]


def source_of(value: Any, indent: int = 0) -> str:
    """Python source that rebuilds an argument exactly. `indent` is the column at which it starts."""
    kind = type(value)
    if isinstance(value, np.ndarray):
        return _array(value, indent)
    if is_tensor(value):
        return _tensor(value, indent)
    if isinstance(value, np.generic) and value.dtype.kind in "fc":
        return f"np.{kind.__name__}({source_of(value.item())})"
    if isinstance(value, np.dtype):
        return f"np.dtype({_dtype(value)})"
    if isinstance(value, type):
        return f"np.{value.__name__}" if value.__module__ == "numpy" else value.__name__
    if kind.__module__.partition(".")[0] == "pandas":
        return _pandas(value, indent)
    if isinstance(value, list | tuple | deque):
        items = ", ".join(map(source_of, value))
        if isinstance(value, deque):
            return f"deque([{items}])" if value.maxlen is None else f"deque([{items}], {value.maxlen})"
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, dict):
        entries = "{" + ", ".join(f"{source_of(key)}: {source_of(value[key])}" for key in value) + "}"
        if isinstance(value, defaultdict):
            return f"defaultdict({source_of(value.default_factory)}, {entries})"
        return f"{kind.__name__}({entries})" if kind in (Counter, OrderedDict) else entries
    if isinstance(value, set | frozenset):
        members = "{" + ", ".join(sorted(map(source_of, value))) + "}" if value else ""
        return members if kind is set and value else f"{kind.__name__}({members})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, complex):
        return f"complex({source_of(value.real)}, {source_of(value.imag)})"
    if kind is int and value.bit_length() > 14_000:  # Python's limit on digits
        return hex(value)
    return repr(value)


def _dtype(dtype: Any) -> str:
    if dtype.kind in "biufc" and dtype.isnative:
        return f"np.{dtype}"
    return repr(dtype.descr if dtype.names else "T" if dtype.kind == "T" else str(dtype))


def _array(array: Any, indent: int) -> str:
    if array.size == 0:
        dtype = _dtype(array.dtype) if array.dtype.kind in "VT" else repr(str(array.dtype))
        return f"np.empty({array.shape}, dtype={dtype})"
    if array.dtype == object and any(isinstance(item, list | tuple | np.ndarray) for item in array.flat):
        return f"np.fromiter({source_of(list(array.flat))}, object).reshape({array.shape})"
    is_inferred = array.dtype.kind in "bU" or array.dtype in (np.int64, np.float64)
    dtype = "" if is_inferred else f", dtype={_dtype(array.dtype)}"
    values = (array.astype(str) if array.dtype.kind == "M" else array).tolist()
    if array.ndim == 0:
        return f"np.array({source_of(values)}{dtype})"
    separator = ",\n" + " " * (indent + len("np.array([")) if array.ndim > 1 else ", "
    return f"np.array([{separator.join(map(source_of, values))}]{dtype})"


def _tensor(tensor: Any, indent: int) -> str:
    array = as_array(tensor)
    is_inferred = array.size and str(tensor.dtype) in ("torch.float32", "torch.int64", "torch.bool")
    options = "" if is_inferred else f", dtype={tensor.dtype}"
    options += ", requires_grad=True" if tensor.requires_grad else ""
    if not array.size:
        return f"torch.empty({array.shape}{options})"
    if array.dtype == np.float32:
        array = array.astype(str).astype(float)  # the fewest digits that give the same number
    if array.ndim < 2:
        return f"torch.tensor({source_of(array.tolist())}{options})"
    separator = ",\n" + " " * (indent + len("torch.tensor(["))
    return f"torch.tensor([{separator.join(map(source_of, array.tolist()))}]{options})"


def _pandas(value: Any, indent: int) -> str:
    if isinstance(value, pd.DataFrame):
        return _frame(value, indent)
    if isinstance(value, pd.Series):
        dtype = ", dtype=object" if value.dtype == object else ""
        return f"pd.Series({_cells(value)}{_index_of(value)}{dtype}{_name_of(value)})"
    if isinstance(value, pd.RangeIndex):
        return f"pd.RangeIndex({value.start}, {value.stop}, {value.step}{_name_of(value)})"
    if isinstance(value, pd.MultiIndex):
        levels = [value.get_level_values(at).rename(None) for at in range(value.nlevels)]
        return f"pd.MultiIndex.from_arrays({source_of(levels)}, names={source_of(list(value.names))})"
    if isinstance(value, pd.DatetimeIndex | pd.TimedeltaIndex):
        return f"pd.{type(value).__name__}({_cells(value)}, freq={value.freqstr!r}{_name_of(value)})"
    if isinstance(value, pd.Index):
        dtype = ", dtype=object, tupleize_cols=False" if value.dtype == object else ""
        return f"pd.Index({_cells(value)}{dtype}{_name_of(value)})"
    if isinstance(value, pd.Categorical):
        ordered = ", ordered=True" if value.ordered else ""
        return f"pd.Categorical({source_of(value.tolist())}, {source_of(value.categories)}{ordered})"
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return f"pd.array({source_of(value.tolist())}, dtype={str(value.dtype)!r})"
    if isinstance(value, pd.Interval):
        return f"pd.Interval({source_of(value.left)}, {source_of(value.right)}, {value.closed!r})"
    return "pd.NA" if value is pd.NA else f"pd.{value!r}"


def _cells(column: Any) -> str:
    """As a list, if pandas gives that the same type."""
    is_inferred = str(column.dtype) in ("int64", "float64", "bool", "str") and column.notna().any()
    return source_of(column.tolist() if is_inferred else cells_of(column))


def _name_of(value: Any) -> str:
    return "" if value.name is None else f", name={source_of(value.name)}"


def _index_of(table: Any) -> str:
    index = table.index
    is_default = isinstance(index, pd.RangeIndex) and (index.start, index.step, index.name) == (0, 1, None)
    return "" if is_default and table.size else f", index={source_of(index)}"


def _frame(frame: Any, indent: int) -> str:
    names = frame.columns
    is_named = names.is_unique and names.name is None and set(map(type, names)) == {str}
    entries = []
    for at, (name, column) in enumerate(frame.items()):
        # pandas would turn bare objects that are all text into a column of text.
        cells = source_of(column.rename(None)) if column.dtype == object else _cells(column)
        entries.append(f"{name if is_named else at!r}: {cells}")
    separator = ",\n" + " " * (indent + len("pd.DataFrame({"))
    source = f"pd.DataFrame({{{separator.join(entries)}}}{_index_of(frame)})"
    return source if is_named else f"{source}.set_axis({source_of(names)}, axis=1)"
