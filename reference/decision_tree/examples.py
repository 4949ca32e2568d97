"""The fixed cases. A string of digits or letters stands for one value a character."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..shared.datasets import PENGUIN_KINDS, penguins, play_tennis, ten_points
from ..shared.strategies import WIDE_LABELS
from .decision_tree import Array
from .strategies import Arguments

Values = str | Sequence[Any]


def labels(values: Values) -> Array:
    return np.array([int(c) if c.isdigit() else c for c in values] if isinstance(values, str) else values)


def floats(values: Values) -> Array:
    return np.array([float(value) for value in values])


def labelled(y: Values, weights: Values | None = None) -> Arguments:
    return {"y": labels(y)} | ({} if weights is None else {"weights": floats(weights)})


def sides(y: Values, left: str, weights: Values | None = None) -> Arguments:
    return {"y": labels(y), "left": labels(left) == "L"} | labelled(y, weights)


def feature(kind: str, values: Values) -> Arguments:
    return {"values": floats(values), "kind": kind}


def table(y: Values, *columns: tuple[str, Values], weights: Values | None = None, **rest: Any) -> Arguments:
    X = np.column_stack([floats(values) for _, values in columns])
    return {"X": X, "y": labels(y), "kinds": [kind for kind, _ in columns]} | labelled(y, weights) | rest


def line(y: Values, **rest: Any) -> Arguments:
    """One continuous column that counts 0, 1, 2, ..."""
    return table(y, ("continuous", range(len(y))), **rest)


def folds(case: Arguments, k: int, **rest: Any) -> Arguments:
    return {"X": case["X"], "y": case["y"]} | rest | {"k": k}


def scripted(k: int, guesses: dict[int, str]) -> Arguments:
    """Every label is 1, so a guess of 1 is right."""
    rows = np.array([labels(row) for row in guesses.values()])
    return {"y": np.ones(rows.shape[1], dtype=int), "guesses": rows, "depths": list(guesses), "k": k}


def penguin_table(*features: str, **rest: Any) -> Arguments:
    X, y = penguins(*features)
    return {"X": X, "y": y, "kinds": [PENGUIN_KINDS[name] for name in features]} | rest


def asking(case: Arguments, *queries: Values) -> Arguments:
    """With these query rows, or else the training rows backwards."""
    return case | {"queries": np.array([floats(row) for row in queries]) if queries else case["X"][::-1]}


def holding_out(case: Arguments) -> Arguments:
    """With every fifth row as a query, and not a training row."""
    held = np.arange(len(case["y"])) % 5 == 0
    return case | {"X": case["X"][~held], "y": case["y"][~held], "queries": case["X"][held]}


_days, _played = play_tennis()
TENNIS: Arguments = {
    "X": _days.astype(float),
    "y": (_played == "Yes").astype(int),
    "kinds": ["unordered", "ordered", "binary", "binary"],
}
TEN_POINTS = line((ten_points()[1] > 0).astype(int).tolist())
XOR = table("0110", ("binary", "0011"), ("binary", "0101"))
PARITY = table("01101001", ("binary", "00001111"), ("binary", "00110011"), ("binary", "01010101"))
TWO_GROUPS = table("010101", ("unordered", "012301"))
STEPS = table("0011022", ("continuous", "6543210"), ("continuous", "3041526"))
PENGUINS = penguin_table("island", "sex", "year", "bill_length_mm")
PENGUIN_SIZES = penguin_table("bill_depth_mm", "bill_length_mm", "flipper_length_mm", "body_mass_g")

ENTROPY_TEXTBOOK = [labelled("01"), labelled("0001"), labelled("10110"), {"y": TENNIS["y"]}]
ENTROPY_ZERO = [{"y": np.array([], dtype=int)}, labelled("0"), labelled("111"), labelled("11", "23")]
ENTROPY_ZERO.append({"y": np.array([], dtype=int), "weights": np.array([])})
ENTROPY_CLASSES = [labelled("0123"), labelled("0012"), labelled(range(12)), labelled([0] * 499 + [1])]
ENTROPY_LABELS = [labelled("aab"), labelled([-1, 1, 1, 1]), labelled("0225"), labelled(["no", "n", "No"])]
ENTROPY_WEIGHTS = [
    labelled("011", "211"),
    labelled("001", [0.125, 0.125, 0.75]),
    labelled("0101", [1.5, 0.25, 2.5, 0.25]),
    labelled("01", [499, 1]),
]

GAIN_TEXTBOOK = [
    sides("0011", "LLRR"),
    sides("00011", "LRRRL"),
    *({"y": TENNIS["y"], "left": _days[:, j] == code} for j, code in [(2, 0), (3, 0), (0, 1)]),
]
GAIN_ZERO = [sides("011", "LLL"), sides("0011", "RRRR"), sides("01", "LL", "13"), sides("1", "R")]
GAIN_ZERO += [sides("0101", "LLRR"), sides("111", "LRR")]
GAIN_WEIGHTS = [sides("0101", "LLRR", "5112"), sides("00101", "LRLRR", [0.4, 0.1, 0.2, 0.05, 0.25])]

CANDIDATES_TEXTBOOK = [
    feature("binary", "0110"),
    feature("ordered", "0122"),
    feature("continuous", [48, 40, 72, 60, 90, 80, 48]),
    feature("continuous", [0.5, 0.25, 2.75]),
]
CANDIDATES_SETS = [feature("unordered", codes) for codes in ("01", "2011", "0123", "83514", "4102563")]
CANDIDATES_NONE = [feature(kind, "111") for kind in ("binary", "ordered", "unordered", "continuous")]
CANDIDATES_NONE.append(feature("continuous", [2.5]))
CANDIDATES_CODES = [feature("binary", "121"), feature("binary", "53"), feature("ordered", "9272")]
CANDIDATES_SCALES = [
    feature("continuous", [1.0001, 1.0, 1.0003]),
    feature("continuous", [0, 2e-7, 1e-7]),
    feature("continuous", [1e6 + 0.03125, 1e6, 1e6 + 0.0625, 1e6 + 0.09375]),
    feature("continuous", [-3, 1, -1, -2.5]),
    feature("continuous", [(37 * i % 120) ** 2 for i in range(120)]),
]

SPLIT_TEXTBOOK = [
    TEN_POINTS,
    line("0001"),
    line("1000"),
    line("0001001"),
    line("0000100101"),
    table("0011", ("continuous", "3021"), ("continuous", "0123"), ("continuous", "1302")),
    table("0011", ("continuous", "3210"), ("continuous", "0213")),
    table("01110", ("continuous", [0, 1, 2, 3, 4]), ("continuous", [1, 2, 3, 900, 0])),
    table("000110", ("ordered", "001112"), ("binary", "100110")),
    table("01", ("continuous", "01")),
]
SPLIT_SETS = [TENNIS, TWO_GROUPS, table("010", ("unordered", "012")), table("0100", ("ordered", "0122"))]
SPLIT_SETS += [table("010110", ("unordered", "012345")), table("1202021", ("unordered", "0123231"))]
SPLIT_WEIGHTS = [line("0101", weights="1159"), line("01001", weights=[0.4, 0.3, 0.1, 0.1, 0.1])]
SPLIT_ZERO = [XOR, line("111"), table("0101", ("continuous", "5555"), ("unordered", "3388"))]
SPLIT_NONE = [line("1"), table("011", ("continuous", "222"), ("unordered", "111"))]
SPLIT_CONSTANT = [
    table("0011", ("continuous", "7777"), ("continuous", "0123")),
    table("0111", ("continuous", "0123"), ("binary", "1111")),
]
SPLIT_CLOSE = [line(y) for y in ("00100101", "10100100", "00110001", "10001100")]
SPLIT_PENGUINS = [PENGUINS, penguin_table("island", "sex", "year"), penguin_table("island", "bill_depth_mm")]
SPLIT_SCALES = [
    table("0011", ("continuous", [-4, -3, -2, 5])),
    table("0011", ("continuous", [-2, -1, 1, 2])),
    table("0011", ("continuous", [-1, 0, 0.5, 2])),
    table("0111", ("continuous", [1e-7, 2e-7, 3e-7, 4e-7])),
    table("011", ("binary", "122")),
    line([0] * 37 + [1] * 83),
    table("0011", *[("continuous", "0213")] * 10, ("continuous", "0123"), ("continuous", "0213")),
]

TREE_TEXTBOOK = [TEN_POINTS, line("01"), line("0110"), STEPS]
TREE_SETS = [TENNIS, TWO_GROUPS, table("0122", ("unordered", "5183"))]
TREE_ONE_LEAF = [line("1"), line("000"), line("110", max_depth=0), line("1002", max_depth=0)]
TREE_ONE_LEAF += [line("011", min_samples=4), line("0111", min_entropy=0.9)]
TREE_DEPTHS = [line("0010001111101", max_depth=depth) for depth in (1, 2, 3, 9)]
TREE_DEPTHS += [STEPS | {"max_depth": 1}, line("0100000222232", max_depth=2)]
TREE_SAMPLES = [line("0000101", min_samples=rows) for rows in (2, 3, 4, 7)]
TREE_ENTROPIES = [line("00100001111", min_entropy=bits) for bits in (0.3, 0.7, 0.95)]
TREE_WEIGHTS = [
    line("0101", weights="1159"),
    line("001", weights="115", max_depth=0),
    line("0101", weights="5113", max_depth=0),
    line("011", weights="322", max_depth=0),
    line("00012", weights="98712", max_depth=1),
    line("000112", weights="987113", max_depth=1),
    line("0010111", weights="1159125", max_depth=1),
    line("0101222", weights="1159999", max_depth=2),
    line("0101222", weights="9511999", max_depth=2),
    line("01", weights=[0.5, 0.5]),
    line("011", weights="999", min_samples=4),
    line("01", weights=[19, 1], min_entropy=0.5),
    line("0001", weights="1113", min_entropy=0.9),
    line("01", weights=[999, 1]),
]
TREE_ZERO_GAIN = [XOR, PARITY, table("0101", ("continuous", "0011"))]
TREE_CONFLICTS = [table("011", ("continuous", "222")), table("10002", ("continuous", "11155"))]
TREE_DEFAULTS = [line("01"), line("010"), line([0] * 29 + [1]), line("01" * 12)]
TREE_PENGUINS = [PENGUINS, penguin_table("island", "bill_depth_mm", max_depth=2)]
TREE_TWICE = [line("001100"), line("0001011", max_depth=1), line("00122", max_depth=2)]

PREDICT_TEXTBOOK = [
    asking(TEN_POINTS, [-5], [1.5], [3.5], [7], [9], [99]),
    asking(TEN_POINTS, [4]),
    asking(line("0011"), [0], [3], [0.5], [2.5]),
    asking(STEPS),
    asking(table("0101", ("continuous", "0213"), ("continuous", "5555"))),
    asking(table("0011", ("continuous", "0213"), ("continuous", [0.25, 0.5, 0.75, 1.25]))),
    asking(line("0010111", max_depth=1)),
]
PREDICT_SETS = [asking(TENNIS), asking(TWO_GROUPS), asking(table("011", ("ordered", "012")))]
PREDICT_LABELS = [asking(line(y)) for y in (["no", "maybe", "yes"], ["maybe", "no"], ["10", "2"], [-1, 7])]
PREDICT_LABELS += [asking(line(y)) for y in ([7, 3, 12], [1001, 1000], [2, 5], *WIDE_LABELS)]
PREDICT_CLOSE = [
    asking(table("0011", ("continuous", [start + step * at for at in range(4)])))
    for start, step in ((100_000_000, 1), (-1_000_000, 1 / 128))
]
PREDICT_ONE_LEAF = [asking(line("11"), [0], [5], [9]), asking(line("100", max_depth=0), [0])]
PREDICT_THRESHOLD = [line("0011"), line("100"), table("110", ("ordered", "025"))]
PREDICT_TWICE = [asking(line("0011")), asking(line("10111"))]
_by_size = penguin_table("sex", "bill_length_mm", max_depth=2)
PREDICT_PENGUINS = [
    holding_out(PENGUINS),
    holding_out(_by_size | {"y": np.unique(_by_size["y"], return_inverse=True)[1]}),
]
PREDICT_UNSEEN = [
    asking(table("010", ("unordered", "012")), [7]),
    asking(table("1010", ("unordered", "1358")), [4]),
    asking(table("01", ("unordered", "25")), [0]),
]

FOLDS_EVEN = [folds(line("001011"), 2), folds(line("001101011"), 3), folds(line("000111010011"), 4)]
FOLDS_EVEN.append(folds(line("0001100111" * 2), 5))
FOLDS_UNEVEN = [folds(line("0001101"), 3), folds(line("00111"), 2), folds(line("00100011110"), 4)]
FOLDS_SINGLE = [folds(line("00011"), 5), folds(line("01"), 2), folds(line("000"), 3)]
FOLDS_PENGUINS = [folds(PENGUIN_SIZES, 3), folds(penguin_table("bill_depth_mm", "bill_length_mm"), 5)]

DEPTHS_TEXTBOOK = [
    scripted(2, {1: "1000", 2: "1110", 3: "1100"}),
    scripted(2, {2: "1100", 5: "1000", 9: "1111"}),
    scripted(2, {3: "1110", 4: "1000", 6: "1100"}),
    scripted(4, {1: "1100", 2: "1000", 3: "0000", 4: "0111"}),
    scripted(2, {1: "1010", 4: "1000", 7: "0111"}),
    scripted(2, {10: "1" * 199 + "0", 20: "1" * 200}),
    scripted(2, {1: "1" * 196 + "0" * 4, 2: "1" * 197 + "0" * 3, 3: "0" * 200}),
]
DEPTHS_UNEVEN = [scripted(2, {1: "10101", 2: "11010"}), scripted(3, {1: "0110", 2: "1001"})]
DEPTHS_UNSORTED = [
    scripted(2, {5: "1110", 1: "1000", 3: "1100"}),
    scripted(2, {9: "1000", 2: "1111", 4: "1100"}),
]
DEPTHS_TIED = [
    scripted(2, {1: "1000", 2: "1110", 3: "0111"}),
    scripted(2, {8: "1110", 3: "1110", 5: "1101", 1: "1000"}),
    scripted(4, {10: "1100", 9: "0011", 100: "1100"}),
]
DEPTHS_EDGES = [
    scripted(2, {4: "1010"}),
    scripted(2, {3: "0000", 6: "0000"}),
    scripted(2, {0: "1110", 1: "1100", 2: "1000"}),
]
DEPTHS_PENGUINS = [folds(PENGUIN_SIZES, 5, depths=depths) for depths in ([1, 2, 3, 4], [1, 3, 4])]
