import datetime as dt
import random
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from msgspec import msgpack

from grader.data import wire
from grader.data.source import imports_for, source_of

DAYS = pd.date_range("2020-03-28", periods=3, tz="Europe/Paris")
FRAME = pd.DataFrame(
    {
        "n": [1, 2, 3],
        "x": np.array([0.5, np.nan, 2], np.float32),
        "word": ["a", None, "c"],
        "mixed": pd.array([1, "a", (2,)], dtype=object),
        "kind": pd.Categorical(["b", "a", None], ["b", "a", "z"], ordered=True),
        "maybe": pd.array([1, None, 3], dtype="Int8"),
        "text": pd.array(["a", None, "c"], dtype="string"),
        "day": DAYS,
        "span": DAYS - DAYS[0],
        "bin": pd.cut([1, 5, 9], 2),
        "month": pd.period_range("2020-01", periods=3, freq="M"),
    }
)
VALUES = [
    *(None, True, -0.0, float("nan"), -(10**40), 2**64, 1 - 2j, b"a", bytearray(b"a"), "é\ud800"),
    *((1, [2, ()]), {(1, 2), (3,)}, frozenset({frozenset({1})}), set(), {1: 2, "1": 3, (1,): {None: 4}}),
    *(Fraction(1, 3), Decimal("1.10"), range(1, 10**20, 3), slice(1, None), float, np.dtype("f4")),
    *(dt.date(2020, 1, 2), dt.time(1, 2), dt.timedelta(1, 2, 3), dt.datetime(2020, 1, 2, tzinfo=dt.UTC)),
    dt.datetime(2020, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Paris")),
    *(Counter("aab"), OrderedDict(b=1, a=2), defaultdict(list, a=[1]), deque([1, 2], 5)),
    *(np.float32(0.1), np.float64(1), np.int8(3), np.True_, np.str_("a"), np.datetime64("2020-01-02")),
    *(np.eye(2, dtype=np.int16), np.empty((0, 3)), np.array(2.0), np.array(["a", "bc"]), np.array([1j])),
    *(np.array([(1,), None], object), np.array(["a"], "T"), np.array([(1, "a")], [("n", "i4"), ("s", "U2")])),
    *(FRAME, FRAME[:0], FRAME[[]], FRAME.set_index(["n", "word"]), FRAME[["n", "n"]], pd.DataFrame()),
    *(
        FRAME[["n", "word", "x", "text", "n"]],
        FRAME[["x", "word"]][:0],
        FRAME[["day", "span"]].astype(object),
    ),
    FRAME.assign(day=DAYS.tz_localize(None), flag=True).set_index("word"),
    *(FRAME.word, FRAME.kind.value_counts(), pd.Series(["a"], dtype=object), pd.Series([1, 2, 3], DAYS)),
    *(pd.Index(["a"], name="i"), DAYS, FRAME.kind.array, pd.NA, pd.NaT, DAYS[0], pd.Interval(0, 1)),
]


def assert_same(copy, value):
    assert type(copy) is type(value)
    if isinstance(value, pd.DataFrame):
        pd.testing.assert_frame_equal(copy, value, check_exact=True)
    elif isinstance(value, pd.Series):
        pd.testing.assert_series_equal(copy, value, check_exact=True)
    elif isinstance(value, set | frozenset):
        assert copy == value
    else:
        assert repr(copy) == repr(value)


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_arrives_whole(value):
    data = wire.encode(value)
    assert_same(wire.decode(data), value)
    assert wire.encodes_as(wire.decode(data), data)


def test_other_objects_are_refused_or_go_by_their_replacements():
    objects = [namedtuple("Point", "x")(1), len, iter([])]
    for value in objects:
        with pytest.raises(wire.CannotCarry, match=type(value).__name__):
            wire.encode({"x": [value]})
    assert wire.decode(wire.encode((objects,), objects.index), objects.__getitem__) == (objects,)
    with pytest.raises(wire.Malformed):
        wire.decode(wire.encode(len, id))
    objects.append(objects)
    with pytest.raises(wire.CannotCarry, match="contains itself"):
        wire.encode(objects, id)


def test_a_table_arrives_as_pandas_would_have_made_it():
    columns = {"a": [0.1, 0.2], "n": [1, 2], "word": ["x", "y"], "b": [0.3, 0.4]}
    copy, made = wire.decode(wire.encode(pd.DataFrame(columns))), pd.DataFrame(columns)
    assert repr(copy._mgr) == repr(made._mgr)
    for frame in (copy, made):
        frame.loc[0, ["a", "n", "word"]] = [5.0, 6, "z"]
    assert_same(copy, made)


@pytest.mark.parametrize("cells", [[np.ones(3)], [np.ones(2)] * 2, [np.ones((2, 1))], [[1.0, 2.0]]])
def test_a_table_whose_cells_do_not_fit_is_malformed(cells):
    parts = wire.encode([pd.RangeIndex(2), pd.Index(["a"]), *cells])
    with pytest.raises(wire.Malformed):
        wire.decode(msgpack.encode(msgpack.Ext(64, parts)))


def test_damaged_bytes_give_a_value_or_are_malformed():
    chance, refused = random.Random(0), 0
    for data in map(wire.encode, VALUES * 5):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        try:
            wire.decode(bytes(damaged))
        except wire.Malformed:
            refused += 1
    assert refused > len(VALUES)


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        (2, ("|O", (1,), bytes(8))),
        (2, ("<f8", (10**12, 0), b"")),
        (2, ("<U0", (10**12,), b"")),
        (18, [10**12]),
        (9, ["1e999999999", None]),
        (26, ["builtins.eval"]),
        (4, [msgpack.Ext(6, msgpack.encode([(n * (2**61 - 1)).to_bytes(12)])) for n in range(300)]),
    ],
)
def test_a_few_bytes_cannot_claim_pointers_code_or_much_memory(code, parts):
    with pytest.raises(wire.Malformed):
        wire.decode(msgpack.encode(msgpack.Ext(code, msgpack.encode(parts))))


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_is_rebuilt_by_its_source(value):
    source, names = source_of(value), {}
    exec("\n".join(imports_for(source)), names)
    assert_same(eval(source, names), value)


def test_a_large_map_cannot_have_keys_that_share_a_hash():
    keys = [wire.encode(n * (2**61 - 1)) for n in range(9, 1009)]
    forged = b"\x91\xde" + len(keys).to_bytes(2) + b"\x00".join([*keys, b""])
    for decode in (wire.decode, wire.decode_answer):
        with pytest.raises(wire.Malformed):
            decode(forged)
    large = [
        {str(n): (n, bytes(5000 * (n == 0))) for n in range(1000)},
        "a" * 5000,
        bytes(5000),
        np.ones(999),
    ]
    assert_same(wire.decode(wire.encode(large)), large)


def test_an_argument_hides_the_method_of_its_name():
    case = wire.decode_case(wire.encode_case({"values": (1,), "items": 2, "keys": 3}))
    assert (case.values, case.items, case.keys) == ((1,), 2, 3)
    assert dict(**case) == dict(case) == wire.decode(wire.encode(case))
    assert list(wire.Case(x=1).values()) == [1]
