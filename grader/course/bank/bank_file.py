"""A bank on disk: one MessagePack map of its fields, its history, and last a digest of all the rest."""

from pathlib import Path
from typing import TypeVar

from msgspec import MsgspecError, Struct, field, msgpack
from msgspec.structs import asdict

from grader.course.bank.format import Bank
from grader.course.freshness import Sources
from grader.files import digest, write_whole

_SEAL_LENGTH = len(digest([]))
_Part = TypeVar("_Part")


class History(Struct, kw_only=True):
    """How the cases came about. Students never get it."""

    sources: Sources = field(default_factory=Sources)
    hypothesis: str = ""  # the version that drew them


class Damaged(Exception):
    """The file is not as it was written."""


def bank_bytes(bank: Bank, history: History | None = None) -> bytes:
    fields = asdict(bank) | asdict(history or History()) | {"seal": "0" * _SEAL_LENGTH}
    body = msgpack.encode(fields)[:-_SEAL_LENGTH]
    return body + digest([body]).encode()


def write_bank(path: Path, bank: Bank, history: History | None = None) -> None:
    write_whole(path, bank_bytes(bank, history))


def read_bank(path: Path, *, must_be_sealed: bool = True) -> Bank:
    return _decode(path, Bank, must_be_sealed)


def read_history(path: Path) -> History:
    return _decode(path, History, must_be_sealed=True)


def _decode(path: Path, kind: type[_Part], must_be_sealed: bool) -> _Part:
    data = path.read_bytes()
    body, seal = data[:-_SEAL_LENGTH], data[-_SEAL_LENGTH:]
    if (must_be_sealed or b"seal" in body[-8:]) and digest([body]).encode() != seal:
        raise Damaged("its contents do not match its digest")
    try:
        return msgpack.decode(data, type=kind)
    except (MsgspecError, ValueError) as error:
        raise Damaged(str(error)) from None
