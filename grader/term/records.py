"""The term's database. Whatever is stored in one transaction survives a kill whole, or not at all."""

import contextlib
import itertools
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import msgpack

from grader.errors import UsageError
from grader.report.summary import Change
from grader.result import AssignmentResult
from grader.term.facts import (
    CanvasLink,
    Decision,
    HandIn,
    Published,
    Rival,
    Rubric,
    Settings,
    StoredResult,
    StoredRoster,
    Wording,
)

Value = TypeVar("Value")
FORMAT = 2
_WAIT_SECONDS = 60
_COUNTED = ("rosters", "hand_ins", "apart", "stored_results")  # the stores whose changes `version` follows


class Store(Generic[Value]):
    """A table of values by key, in the order in which each was first stored."""

    def __init__(self, records: "Records", name: str, kind: type[Value]) -> None:
        self._run, self.name, self._decode = records.run, name, msgpack.Decoder(kind).decode

    def get(self, key: str) -> Value | None:
        rows = self._run(f"SELECT value FROM {self.name} WHERE key = ?", key)
        return self._decode(rows[0][0]) if rows else None

    def all(self) -> dict[str, Value]:
        rows = self._run(f"SELECT key, value FROM {self.name} ORDER BY rowid")
        return {key: self._decode(value) for key, value in rows}

    def put(self, key: str, value: Value) -> None:
        update = "ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value != excluded.value"
        self._run(f"INSERT INTO {self.name} VALUES (?, ?) {update}", key, msgpack.encode(value))

    def next_number(self) -> int:
        return int(self._run(f"SELECT coalesce(max(rowid), 0) + 1 FROM {self.name}")[0][0])

    def append(self, value: Value) -> None:
        self.put(str(self.next_number()), value)

    def remove(self, key: str) -> None:
        self._run(f"DELETE FROM {self.name} WHERE key = ?", key)


class Records:
    """Use one in a thread. A forked process may go on using it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connections: dict[int, sqlite3.Connection] = {}
        self._rollbacks = 0
        self.hand_ins = Store(self, "hand_ins", HandIn)
        self.files = Store(self, "files", dict[str, bytes])
        self.rosters = Store(self, "rosters", StoredRoster)
        self.apart = Store(self, "apart", bool)  # by their handles, members of groups who are graded singly
        self.decisions = Store(self, "decisions", Decision)
        self.rubrics = Store(self, "rubrics", Rubric)  # by "assignment.task"
        self.rivals = Store(self, "rivals", Rival)
        self.stored_results = Store(self, "stored_results", StoredResult)
        self.results = Store(self, "results", AssignmentResult)  # in full, under the same keys
        self.wordings = Store(self, "texts", Wording)
        self.published = Store(self, "published", Published)
        self.history = Store(self, "history", Change)
        self.canvas_links = Store(self, "canvas_links", CanvasLink)
        self.canvas_grades = Store(self, "canvas_grades", list[str])  # what a push may have left there
        self._settings = Store(self, "settings", Settings)
        if self.format > FORMAT:
            raise UsageError(f"{path} was written by a later version of the grader. Upgrade it.")
        names = {each.name for each in vars(self).values() if isinstance(each, Store)}
        if {*names, "edits"} - {name for (name,) in self.run("SELECT name FROM sqlite_master")}:
            with self.transaction():
                for name in sorted({*names, "edits"}):
                    self.run(f"CREATE TABLE IF NOT EXISTS {name} (key TEXT PRIMARY KEY, value BLOB)")
                self.run("INSERT OR IGNORE INTO edits VALUES ('', 0)")
                for name, event in itertools.product(_COUNTED, ("insert", "update", "delete")):
                    self.run(
                        f"CREATE TRIGGER IF NOT EXISTS {name}_{event} AFTER {event} ON {name} "
                        "BEGIN UPDATE edits SET value = value + 1; END"
                    )
                self.run(f"PRAGMA user_version = {self.format or FORMAT}")

    @property
    def format(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    @property
    def settings(self) -> Settings:
        return self._settings.get("") or Settings()

    @property
    def version(self) -> object:
        """Differs after any process has changed the course, a roster, a hand-in or a result."""
        return self.run("SELECT value FROM edits"), self._rollbacks, self.settings.config

    @contextlib.contextmanager
    def changing_settings(self) -> Iterator[Settings]:
        with self.transaction():
            yield (settings := self.settings)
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
            self._rollbacks += 1
            raise

    def run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(statement, values).fetchall()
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
