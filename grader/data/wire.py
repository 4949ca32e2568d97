"""Cases and answers as MessagePack. Decoding builds only data, never objects of the sender's choosing."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from msgspec import MsgspecError, msgpack

from grader.data.plain import Plain, is_plain, to_plain

_SET, _ARRAY = 1, 2


class Case(dict[str, Any]):
    """The arguments of one call, by name: `case["X"]` or `case.X`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"this case has no {name!r}, only {', '.join(self)}") from None


class Malformed(Exception):
    """Bytes that no honest sender wrote."""


def _tag(value: Any) -> Any:
    """Mark sets, which MessagePack would otherwise turn into lists."""
    kind = type(value)
    if kind is list or kind is tuple:
        return [item if type(item) is float else _tag(item) for item in value]
    if kind is dict or kind is Case:
        return {key: _tag(item) for key, item in value.items()}
    if kind is frozenset or kind is set:
        return _tag_set(value)
    return value


def _tag_set(items: Iterable[Any]) -> msgpack.Ext:
    return msgpack.Ext(_SET, _encoder.encode(sorted(items, key=repr)))


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return msgpack.Ext(_ARRAY, _encode_parts((value.dtype.str, value.shape, value.tobytes())))
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(
        f"a case holds numbers, strings, arrays, lists, sets and dicts, not {type(value).__name__}"
    )


def _decode_set(code: int, data: memoryview) -> Any:
    if code != _SET:
        raise Malformed(f"unknown tag {code}")
    return frozenset(_set_decoder.decode(data))


def _decode_array_or_set(code: int, data: memoryview) -> Any:
    if code != _ARRAY:
        return _decode_set(code, data)
    dtype, shape, content = _array_decoder.decode(data)
    return np.ndarray(shape, dtype, content).copy()


_encoder = msgpack.Encoder(enc_hook=_encode_numpy)
_encode_parts = msgpack.Encoder().encode
_set_decoder = msgpack.Decoder(list[bool | int | float | str | None])
_array_decoder = msgpack.Decoder(tuple[str, tuple[int, ...], bytes])
_case_decoder = msgpack.Decoder(ext_hook=_decode_array_or_set)
_answer_decoder = msgpack.Decoder(ext_hook=_decode_set)


def encode(value: Any) -> bytes:
    """Encode a case or a plain answer."""
    return _encoder.encode(_tag(value))


def encode_answer(value: object, given: Collection[str]) -> bytes:
    """Encode whatever a student's code returned."""
    return _encoder.encode(to_plain(value, given, _tag_set))


def encodes_as(value: object, original: bytes) -> bool:
    try:
        return _encoder.encode(value) == original or encode(value) == original  # most cases hold no set
    except (TypeError, ValueError, OverflowError, RecursionError):
        return False


def encode_case(example: Any) -> bytes:
    """An author's case, in the form in which the student's process will encode it again."""
    return encode(decode_case(encode(dict(example))))


def decode_case(data: bytes) -> Case:
    return Case(_case_decoder.decode(data))


def decode_answer(data: bytes) -> Plain:
    try:
        answer = _answer_decoder.decode(data)
    except (MsgspecError, RecursionError, TypeError, ValueError, OverflowError, MemoryError) as error:
        raise Malformed(str(error)) from None
    if not is_plain(answer):
        raise Malformed("not plain data")
    return answer
