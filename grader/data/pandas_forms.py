"""The forms of pandas values."""

import functools
from typing import Any

import numpy as np
import pandas as pd

from grader.data.forms import MAX_EMPTY, Form, typed
from grader.data.values import cells_of, columns_of

_MAX_ROWS = 100 * MAX_EMPTY


def _frame_parts(frame: Any) -> list[Any]:
    return [frame.index, frame.columns, *columns_of(frame)]


def _array(cells: Any) -> Any:
    """Anything else, such as a range or a single number, could be spread over any number of rows."""
    if not isinstance(cells, np.ndarray | pd.api.extensions.ExtensionArray) or cells.ndim != 1:
        raise TypeError("not a column")
    return cells


def _index(cells: Any, name: Any, frequency: str | None = None) -> Any:
    index = pd.Index(_array(cells), dtype=cells.dtype, name=name, copy=False, tupleize_cols=False)
    return type(index)(index, freq=typed(frequency, str)) if frequency else index


def _range_index(span: range, name: Any) -> Any:
    if len(typed(span, range)) > _MAX_ROWS:
        raise ValueError("too many rows")
    return pd.RangeIndex(span, name=name)


def _labels(index: Any) -> Any:
    if not isinstance(index, pd.Index):
        raise TypeError("not an index")
    return index


def _multi_index(levels: list[Any], codes: list[Any], names: list[Any]) -> Any:
    return pd.MultiIndex(
        list(map(_categories, levels)),
        list(map(_array, codes)),
        names=typed(names, list),
        verify_integrity=True,
    )


def _categories(index: Any) -> Any:
    if isinstance(_labels(index), pd.RangeIndex) and len(index) > MAX_EMPTY:
        raise ValueError("too many categories")
    return index


def _series(cells: Any, index: Any, name: Any) -> Any:
    return pd.Series(_array(cells), index=_labels(index), dtype=cells.dtype, name=name)


def _frame(index: Any, columns: Any, *cells: Any) -> Any:
    if not cells:
        _categories(index)
    height = len(_labels(index))
    if len(_labels(columns)) != len(cells) or any(len(_array(column)) != height for column in cells):
        raise ValueError("the cells do not fit the labels")
    blocks = _blocks(cells) if hasattr(pd.api, "internals") else None  # which pandas has since 3
    if blocks:
        return pd.api.internals.create_dataframe_from_blocks(blocks, index, columns)
    rows = pd.RangeIndex(height)
    frame = pd.DataFrame({at: _series(column, rows, None) for at, column in enumerate(cells)}, index=rows)
    frame.index, frame.columns = index, columns
    return frame


def _blocks(cells: tuple[Any, ...]) -> list[tuple[Any, Any]] | None:
    """Numbers and text, laid out as the far slower `DataFrame` would. None if there is anything else."""
    groups: dict[str | int, list[int]] = {}
    for at, column in enumerate(cells):
        if type(column) is np.ndarray and column.dtype.kind in "biuf":
            groups.setdefault(column.dtype.str, []).append(at)
        elif isinstance(column.dtype, pd.StringDtype):
            groups[at] = [at]
        else:
            return None
    blocks = []
    for key, places in groups.items():
        values = cells[key] if isinstance(key, int) else np.array([cells[at] for at in places], key)
        blocks.append((values, np.array(places)))
    return blocks


def _zoned(moments: Any, zone: Any) -> Any:
    """From moments in UTC, or with no zone."""
    return moments if zone is None else moments.tz_localize("UTC").tz_convert(zone)


def _masked_form(code: int, kind: type) -> Form:
    return Form(
        code,
        kind,
        lambda cells: [cells.to_numpy(cells.dtype.numpy_dtype, na_value=0), cells.isna()],
        lambda values, missing: kind(_array(values), _array(missing)),
    )


def _text_form(code: int, kind: type) -> Form:
    return Form(
        code,
        kind,
        lambda cells: [cells.to_numpy(object, na_value=None), cells.dtype.na_value is pd.NA],
        lambda values, has_na: pd.array(_array(values), dtype=_dtype_called("string" if has_na else "str")),
    )


@functools.cache
def _dtype_called(name: str) -> Any:
    return pd.api.types.pandas_dtype(name)


def _index_parts(index: Any) -> list[Any]:
    return [cells_of(index), index.name]


def _timed_index_parts(index: Any) -> list[Any]:
    return [*_index_parts(index), index.freqstr]


def pandas_forms() -> list[Form]:
    arrays = pd.arrays
    masked = (arrays.IntegerArray, arrays.FloatingArray, arrays.BooleanArray)
    return [
        Form(64, pd.DataFrame, _frame_parts, _frame),
        Form(65, pd.Series, lambda series: [cells_of(series), series.index, series.name], _series),
        Form(66, pd.Index, _index_parts, _index),
        Form(67, pd.CategoricalIndex, _index_parts, _index),
        Form(68, pd.IntervalIndex, _index_parts, _index),
        Form(69, pd.PeriodIndex, _index_parts, _index),
        Form(70, pd.DatetimeIndex, _timed_index_parts, _index),
        Form(71, pd.TimedeltaIndex, _timed_index_parts, _index),
        Form(
            72,
            pd.RangeIndex,
            lambda index: [range(index.start, index.stop, index.step), index.name],
            _range_index,
        ),
        Form(
            73,
            pd.MultiIndex,
            lambda index: [list(index.levels), [np.array(codes) for codes in index.codes], list(index.names)],
            _multi_index,
        ),
        Form(
            74,
            pd.Categorical,
            lambda cells: [cells.codes, cells.categories, cells.ordered],
            lambda codes, names, ordered: pd.Categorical.from_codes(
                _array(codes), _categories(names), ordered
            ),
        ),
        Form(
            75,
            arrays.DatetimeArray,
            lambda cells: [(cells if cells.tz is None else cells.tz_convert(None)).to_numpy(), cells.tz],
            lambda values, zone: _zoned(pd.array(_array(values)), zone),
        ),
        Form(
            76,
            arrays.TimedeltaArray,
            lambda cells: [cells.to_numpy()],
            lambda values: pd.array(_array(values)),
        ),
        Form(
            77,
            arrays.PeriodArray,
            lambda cells: [cells.asi8, cells.freqstr],
            lambda ordinals, unit: arrays.PeriodArray(
                _array(ordinals), dtype=pd.PeriodDtype(typed(unit, str))
            ),
        ),
        Form(
            78,
            arrays.IntervalArray,
            lambda cells: [cells.left, cells.right, cells.closed],
            lambda left, right, closed: arrays.IntervalArray.from_arrays(
                _categories(left), _categories(right), closed
            ),
        ),
        Form(
            79,
            arrays.NumpyExtensionArray,
            lambda cells: [cells.to_numpy()],
            lambda values: arrays.NumpyExtensionArray(_array(values)),
        ),
        *(_masked_form(code, kind) for code, kind in enumerate(masked, 80)),
        _text_form(83, arrays.StringArray),
        _text_form(84, arrays.ArrowStringArray),
        Form(85, type(pd.NA), lambda _: [], lambda: pd.NA),
        Form(86, type(pd.NaT), lambda _: [], lambda: pd.NaT),
        Form(
            87,
            pd.Timestamp,
            lambda moment: [moment.to_datetime64(), moment.tz],
            lambda moment, zone: _zoned(pd.Timestamp(moment), zone),
        ),
        Form(88, pd.Timedelta, lambda span: [span.to_timedelta64()], pd.Timedelta),
        Form(89, pd.Interval, lambda span: [span.left, span.right, span.closed], pd.Interval),
        Form(
            90,
            pd.Period,
            lambda period: [period.ordinal, period.freqstr],
            lambda ordinal, unit: pd.Period(ordinal=ordinal, freq=typed(unit, str)),
        ),
    ]
