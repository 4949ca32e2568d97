"""The pattern of a DataFrame or a Series, and the table in which a report shows how an answer differs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, islice

from msgspec.structs import replace

from grader.data.figures import Cell, Table
from grader.data.patterns.base import DEFAULT_TOLERANCE, Convert, Difference, Pattern, Tolerance
from grader.data.patterns.containers import Items
from grader.data.patterns.matching import match_up
from grader.data.plain_types import Column, Key, Plain, Rows
from grader.data.show import brief

_SHOWN_ROWS, _SHOWN_COLUMNS = 10, 8
_VALUE = "value"  # the one column of a Series

Pair = tuple[int | None, int | None]  # a place in the pattern, and the place in the answer that goes with it


class Labelled(Pattern, frozen=True):
    """Types of column, and the names of a Series and of an index, are not compared."""

    rows: list[Items]
    labels: list[Key]
    columns: list[Key]
    is_series: bool
    is_numbered: bool
    any_row_order: bool = False
    any_column_order: bool = False
    any_index: bool = False
    is_settled: bool = False

    @staticmethod
    def of(table: Column | Rows, convert: Convert) -> "Labelled":
        frame = _as_rows(table)
        rows = [Items(list(map(convert, row))) for row in frame]
        return Labelled(rows, frame.labels, frame.columns, isinstance(table, Column), frame.is_numbered)

    def with_parts(self, convert: Convert) -> Pattern:
        return replace(self, rows=list(map(convert, self.rows)))

    def under(self, tolerance: Tolerance) -> Pattern:
        if self.is_settled or tolerance is DEFAULT_TOLERANCE:
            return self
        free = {name: getattr(tolerance, name) for name in ("any_row_order", "any_column_order", "any_index")}
        return replace(self, is_settled=True, **free)

    @property
    def labels_count(self) -> bool:
        """Where rows may come in any order, an index that only counts them says nothing."""
        return not (self.any_index or (self.any_row_order and self.is_numbered))

    def accepts(self, answer: Plain) -> bool:
        return self.is_of_kind(answer) and next(self.flaws(_as_rows(answer)), None) is None

    def is_of_kind(self, answer: Plain) -> bool:
        return isinstance(answer, Column if self.is_series else Rows)

    def describe(self) -> str:
        if self.is_series:
            return f"a Series of length {len(self.rows)}"
        return f"a DataFrame of shape ({len(self.rows)}, {len(self.columns)})"

    def difference(self, answer: Plain) -> Difference | None:
        if not self.is_of_kind(answer):
            return Difference(answer, self.describe())
        flaw = next(self.flaws(_as_rows(answer)), None)
        return Difference(answer, self.describe(), progress=1, flaw=flaw, table=self) if flaw else None

    def flaws(self, answer: Rows) -> Iterator[str]:
        """Only the first is read, so each step may rely on those before it."""
        yield from _label_flaws("column", self.columns, answer.columns, self.any_column_order)
        if self.labels_count:
            noun = "label" if self.is_series else "row"
            yield from _label_flaws(noun, self.labels, answer.labels, self.any_row_order)
        if len(answer) != len(self.rows):
            noun = "row" if len(answer) == 1 else "rows"
            yield f"has {len(answer)} {noun}, but should have {len(self.rows)}"
        rows = self.arranged(answer)
        for wanted, found in self.paired_rows(answer, rows, patience=1):
            assert found is not None
            label = brief(answer.labels[found])
            if wanted is None:
                values = brief(rows[found][0] if self.is_series else rows[found])
                yield f"has {values} in the row {label}, which should not be there, or not so often"
            elif not self.rows[wanted].accepts(rows[found]):
                yield from self.cell_flaws(label, self.rows[wanted], rows[found])

    def cell_flaws(self, label: str, wanted: Items, row: list[Plain]) -> Iterator[str]:
        for column, cell, value in zip(self.columns, wanted.items, row, strict=True):
            miss = cell.difference(value)
            if miss:
                place = f"the label {label}" if self.is_series else f"row {label}, column {brief(column)}"
                detail = str(miss).replace("The answer", "it", 1).removesuffix(".")
                yield f"differs at {place}: {detail}"

    def arranged(self, answer: Rows) -> list[Plain]:
        """Its rows, with the columns that it shares with the pattern, in the pattern's order."""
        if answer.columns == self.columns:
            return answer
        order = [found for wanted, found in _paired(self.columns, answer.columns) if wanted is not None]
        return [[None if at is None else row[at] for at in order] for row in answer]

    def paired_rows(self, answer: Rows, rows: list[Plain], patience: int) -> Iterator[Pair]:
        """Those of the answer's rows that have no partner come before the pattern's."""
        if not self.any_row_order:
            if self.labels_count:
                yield from _paired(self.labels, answer.labels)
            else:
                yield from _paired(list(range(len(self.rows))), list(range(len(rows))))
            return
        groups: defaultdict[Key, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, labels in enumerate((self.labels, answer.labels)):
            for at, label in enumerate(labels):
                groups[label if self.labels_count else None][side].append(at)
        for wanted, found in groups.values():
            if len(wanted) == len(found) == 1:
                yield wanted[0], found[0]
                continue
            held, extra = match_up([self.rows[at] for at in wanted], [rows[at] for at in found], patience)
            yield from ((wanted[at], found[part]) for at, part in held.items())
            yield from ((None, found[part]) for part in extra)
            if len(extra) < patience:  # otherwise the search was cut short
                yield from ((row, None) for at, row in enumerate(wanted) if at not in held)


def _as_rows(table: Column | Rows) -> Rows:
    if isinstance(table, Rows):
        return table
    return Rows([[cell] for cell in table], table.labels, [_VALUE], is_numbered=False)


def _paired(wanted: list[Key], found: list[Key]) -> list[Pair]:
    """Equal labels are paired in their order. First come the pattern's, then the answer's extra ones."""
    places: defaultdict[Key, list[int]] = defaultdict(list)
    for at, label in reversed(list(enumerate(found))):
        places[label].append(at)
    pairs: list[Pair] = [
        (at, places[label].pop() if places[label] else None) for at, label in enumerate(wanted)
    ]
    return pairs + [(None, at) for at in sorted(at for rest in places.values() for at in rest)]


def _label_flaws(noun: str, wanted: list[Key], found: list[Key], any_order: bool) -> Iterator[str]:
    if wanted == found:
        return
    missing, extra = Counter(wanted) - Counter(found), Counter(found) - Counter(wanted)
    for label in missing:
        instead = f", and has the {noun} {brief(next(iter(extra)))}, which it should not" if extra else ""
        yield f"{'has too few of' if label in found else 'lacks'} the {noun} {brief(label)}{instead}"
    for label in extra:
        yield f"has the {noun} {brief(label)}{' too often' if label in wanted else ', but should not'}"
    for mine, theirs in zip(wanted, found, strict=True):
        if mine != theirs and not any_order:
            yield f"has its {noun}s in another order: {brief(theirs)} stands where {brief(mine)} should"


def table_of(difference: Difference) -> Table | None:
    """The rows and columns that differ, with some that do not. None unless the difference is in a table."""
    pattern = difference.table
    if not isinstance(pattern, Labelled):
        return None
    answer = _as_rows(difference.found)
    columns = _paired(pattern.columns, answer.columns)

    def cell(row: Pair, column: Pair) -> Cell:
        wanted = None if row[0] is None or column[0] is None else pattern.rows[row[0]].items[column[0]]
        if row[1] is None or column[1] is None:
            return Cell("missing", wanted.describe()) if wanted else Cell("")
        value = answer[row[1]][column[1]]
        if wanted is None:
            return Cell(brief(value), "nothing")
        return Cell(brief(value), None if wanted.accepts(value) else wanted.describe())

    def name(pair: Pair, wanted: list[Key], found: list[Key]) -> str:
        label = found[pair[1]] if pair[1] is not None else wanted[pair[0] or 0]
        return brief(label).strip("'") if isinstance(label, str) else brief(label)

    rows = list(pattern.paired_rows(answer, pattern.arranged(answer), patience=_SHOWN_ROWS))
    rows.sort(key=lambda row: (row[1] is None, row[1] or 0))
    is_whole = len(rows) <= _SHOWN_ROWS and len(columns) <= _SHOWN_COLUMNS
    rows = _wrong_first(rows, (any(cell(r, c).expected for c in columns) for r in rows), _SHOWN_ROWS)
    columns = _wrong_first(columns, (any(cell(r, c).expected for r in rows) for c in columns), _SHOWN_COLUMNS)
    title = "Your Series" if pattern.is_series else "Your DataFrame"
    heads = [name(column, pattern.columns, answer.columns) for column in columns]
    body = []
    for row in rows:
        label = Cell(name(row, pattern.labels, answer.labels))
        body.append((label, *(cell(row, column) for column in columns)))
    return Table(
        title if is_whole else f"{title}, in part", f"It {difference.flaw}.", ("", *heads), tuple(body)
    )


def _wrong_first(pairs: list[Pair], wrong: Iterator[bool], most: int) -> list[Pair]:
    """At most so many, in their order."""
    chosen = list(islice(compress(range(len(pairs)), wrong), most))
    chosen += [at for at in range(min(most, len(pairs))) if at not in chosen][: most - len(chosen)]
    return [pairs[at] for at in sorted(chosen)]
