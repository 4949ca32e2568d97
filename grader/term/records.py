"""The term's database. Whatever is stored in one transaction survives a kill whole, or not at all."""

import contextlib
import itertools
import os
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import msgpack

from grader.errors import UsageError
from grader.report.summary import ScoreChange
from grader.result import AssignmentResult
from grader.term.schema import (
    CanvasLink,
    Decision,
    HandIn,
    Published,
    PublishedSummary,
    Rubric,
    Settings,
    SheetMark,
    StoredResult,
    StoredRoster,
    Wording,
)

Value = TypeVar("Value")
FORMAT = 2
_WAIT_SECONDS = 60


class Store(Generic[Value]):
    """A table of values by key, in the order in which each was first stored."""

    def __init__(self, records: "Records", name: str, kind: type[Value]) -> None:
        self._records, self._run, self.name = records, records.run, name
        self._decode = msgpack.Decoder(kind).decode

    def get(self, key: str) -> Value | None:
        rows = self._run(f"SELECT value FROM {self.name} WHERE key = ?", key)
        return self._decode(rows[0][0]) if rows else None

    def all(self) -> dict[str, Value]:
        return dict(self.items())

    def items(self) -> Iterator[tuple[str, Value]]:
        """Decoded one at a time, for a table that is too large to hold."""
        for key, value in self._records.rows(f"SELECT key, value FROM {self.name} ORDER BY rowid"):
            yield key, self._decode(value)

    def put(self, key: str, value: Value) -> None:
        self.put_encoded(key, msgpack.encode(value))

    def put_encoded(self, key: str, value: bytes) -> None:
        update = "ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value != excluded.value"
        self._run(f"INSERT INTO {self.name} VALUES (?, ?) {update}", key, value)

    def next_number(self) -> int:
        return int(self._run(f"SELECT coalesce(max(rowid), 0) + 1 FROM {self.name}")[0][0])

    def numbered(self, first: int, stop: int) -> Iterator[Value]:
        """Those that were appended from one `next_number` to a later one."""
        query = f"SELECT value FROM {self.name} WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
        for (value,) in self._records.rows(query, first, stop):
            yield self._decode(value)

    def append(self, value: Value) -> None:
        self.put(str(self.next_number()), value)

    def remove(self, key: str) -> None:
        self._run(f"DELETE FROM {self.name} WHERE key = ?", key)


class CountedStore(Store[Value]):
    """One that counts its changes, so that it is read once unless another process changes it."""

    def __init__(self, records: "Records", name: str, kind: type[Value]) -> None:
        super().__init__(records, name, kind)
        self._values: dict[str, Value] = {}
        self._version_read: object = None

    @property
    def version(self) -> object:
        return self._run("SELECT value FROM changes WHERE key = ?", self.name), self._records.rollbacks

    def all(self) -> dict[str, Value]:
        version = self.version  # first, so that a change during the reading is not missed
        if version != self._version_read:
            self._values, self._version_read = super().all(), version
        return dict(self._values)

    def put(self, key: str, value: Value) -> None:
        with self._records.transaction():
            is_current = self.version == self._version_read
            super().put(key, value)
            if is_current:
                self._values[key], self._version_read = value, self.version


class Records:
    """Use one in a thread. A forked process may go on using it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connections: dict[int, sqlite3.Connection] = {}
        self.rollbacks = 0
        self.hand_ins = CountedStore(self, "hand_ins", HandIn)
        self.files = Store(self, "files", dict[str, bytes])
        self.rosters = CountedStore(self, "rosters", StoredRoster)
        self.apart = CountedStore(
            self, "apart", bool
        )  # by their handles, members of groups who are graded singly
        self.decisions = Store(self, "decisions", Decision)
        self.rubrics = Store(self, "rubrics", Rubric)  # by "assignment.task"
        self.sheet_marks = Store(self, "rivals", SheetMark)
        self.stored_results = CountedStore(self, "stored_results", StoredResult)
        self.results = Store(self, "results", AssignmentResult)  # in full, under the same keys
        self.wordings = Store(self, "texts", Wording)
        self.published = Store(self, "published", Published)
        self.published_summaries = Store(self, "published", PublishedSummary)  # the same, and quicker to read
        self.history = Store(self, "history", ScoreChange)
        self.canvas_links = Store(self, "canvas_links", CanvasLink)
        self.canvas_grades = Store(self, "canvas_grades", list[str])  # what a push may have left there
        self._settings = Store(self, "settings", Settings)
        if self.format > FORMAT:
            raise UsageError(f"{path} was written by a later version of the grader. Upgrade it.")
        stores = [each for each in vars(self).values() if isinstance(each, Store)]
        names = {"changes", *(store.name for store in stores)}
        if names - {name for (name,) in self.run("SELECT name FROM sqlite_master")}:
            self._create(names, counted=[store.name for store in stores if isinstance(store, CountedStore)])

    def _create(self, tables: Collection[str], counted: Collection[str]) -> None:
        with self.transaction():
            for name in sorted(tables):
                self.run(f"CREATE TABLE IF NOT EXISTS {name} (key TEXT PRIMARY KEY, value BLOB)")
            for name, event in itertools.product(counted, ("insert", "update", "delete")):
                self.run("INSERT OR IGNORE INTO changes VALUES (?, 0)", name)
                self.run(
                    f"CREATE TRIGGER IF NOT EXISTS count_{name}_{event} AFTER {event} ON {name} "
                    f"BEGIN UPDATE changes SET value = value + 1 WHERE key = '{name}'; END"
                )
            self.run(f"PRAGMA user_version = {self.format or FORMAT}")

    @property
    def format(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    @property
    def settings(self) -> Settings:
        return self._settings.get("") or Settings()

    @property
    def version_of_class(self) -> object:
        """Differs after any process has changed what decides who is who, and who handed in what."""
        return self.rosters.version, self.hand_ins.version, self.apart.version

    @contextlib.contextmanager
    def changing_settings(self) -> Iterator[Settings]:
        with self.transaction():
            settings = self.settings
            yield settings
            self._settings.put("", settings)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self._connection.rollback()
            self.rollbacks += 1
            raise

    def run(self, statement: str, *values: object) -> list[Any]:
        return list(self.rows(statement, *values))

    def rows(self, statement: str, *values: object) -> Iterator[Any]:
        try:
            yield from self._connection.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise OSError(f"{self.path}: {error}") from None
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{self.path} is damaged ({error}). Restore it from a backup.") from None

    def __reduce__(self) -> tuple[type["Records"], tuple[Path]]:
        return Records, (self.path,)  # for workers that are not forked

    def close(self) -> None:
        self._connection.close()
        del self._connections[os.getpid()]

    @property
    def _connection(self) -> sqlite3.Connection:
        process = os.getpid()  # SQLite forbids carrying a connection across a fork
        if process not in self._connections:
            self._connections[process] = sqlite3.connect(
                self.path, timeout=_WAIT_SECONDS, isolation_level=None
            )
        return self._connections[process]
