"""Values as MessagePack, each with its exact type. Decoding builds only data, never the sender's objects."""

import functools
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from msgspec import Raw, msgpack

from grader.data import forms, tensors
from grader.data.forms import Form
from grader.data.plain import MAX_VALUES, Converter
from grader.data.plain_types import MAX_DEPTH, Plain, is_plain

Foreign = Callable[[Any], Any]

_ARRAY, _FOREIGN, _FIRST_OF_PANDAS = 2, 63, 64
_NATIVE = {float, bool, type(None), bytes}
_TEXT = {str}
_BY_KIND = {form.kind: form for form in forms.FORMS}
_BY_CODE = {form.code: form for form in (*forms.FORMS, forms.TYPE)}
_PLAIN_BY_CODE = {form.code: form for form in forms.PLAIN_FORMS}

_pack = msgpack.Encoder().encode
_unpack_array = msgpack.Decoder(tuple[str, tuple[int, ...], bytes]).decode
_Level = dict[str | int | float | bool | None, Raw] | list[Raw] | str | msgpack.Ext
_unpack_level = msgpack.Decoder(_Level).decode
_SMALL, _BINARY = 4096, (0xC5, 0xC6)  # a size in bytes, and the first bytes of long binary data


class Case(dict[str, Any]):
    """The arguments of one call, by name: `case["X"]` or `case.X`.

    An argument hides the method of its name, such as `items`. For any case, use `dict(case).items()`.
    """

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this case has no {name!r}, only {', '.join(self)}")


class Malformed(Exception):
    """Bytes that no honest sender wrote."""


class CannotCarry(TypeError):
    """A value that cannot be sent to another process."""


def encode(value: Any, foreign: Foreign | None = None) -> bytes:
    """`foreign` gives a value to send in place of each object that is not data, such as a function."""
    try:
        return _pack(_tag(value, foreign))
    except RecursionError:
        raise CannotCarry("a value that contains itself, or is nested so deeply, cannot be carried") from None


def _tag(value: Any, foreign: Foreign | None) -> Any:
    """Mark all that MessagePack would turn into another type."""
    kind = type(value)
    if kind is np.ndarray and not value.dtype.hasobject and value.dtype.kind != "V":
        return msgpack.Ext(_ARRAY, _pack((value.dtype.str, value.shape, value.tobytes())))
    if kind in _NATIVE or (kind is int and -(2**63) <= value < 2**64) or (kind is str and _is_utf8(value)):
        return value
    if kind is list:
        return [item if type(item) in _NATIVE else _tag(item, foreign) for item in value]
    if (kind is dict or kind is Case) and _TEXT.issuperset(map(type, value)) and _is_utf8("".join(value)):
        return {key: v if type(v) in _NATIVE else _tag(v, foreign) for key, v in dict.items(value)}
    form = _BY_KIND.get(kind) or _rare_form(value)
    if form:
        parts = [_tag(part, foreign) for part in form.parts(value)]
        if kind is set or kind is frozenset:
            parts.sort(key=_pack)  # so that equal sets have equal bytes
        return msgpack.Ext(form.code, _pack(parts))
    if foreign is None:
        raise CannotCarry(
            f"a value of the type {kind.__name__} cannot be carried; "
            "use numbers, text, dates, Python's containers, and NumPy and pandas values"
        )
    return msgpack.Ext(_FOREIGN, _pack([_tag(foreign(value), foreign)]))


def _is_utf8(text: str) -> bool:
    return text.isascii() or text.encode(errors="ignore").decode() == text


def _rare_form(value: Any) -> Form | None:
    kind = type(value)
    package = str(kind.__module__).partition(".")[0]
    if package == "numpy" and issubclass(kind, np.generic | np.dtype):
        return forms.SCALAR if issubclass(kind, np.generic) else forms.DTYPE
    if kind is type and value in forms.NAMED_TYPES.values():
        return forms.TYPE
    if kind is Case:
        return forms.DICT
    if package == "pandas":
        _learn(_pandas_forms)
    if package == "torch":
        _learn(tensors.tensor_forms)
    return _BY_KIND.get(kind)


def _pandas_forms() -> list[Form]:
    from grader.data.pandas_forms import pandas_forms  # only with pandas

    return pandas_forms()


@functools.cache
def _learn(forms_of_a_package: Callable[[], list[Form]]) -> None:
    for form in forms_of_a_package():
        _BY_KIND[form.kind] = _BY_CODE[form.code] = form


def _unpacker(foreign: Foreign | None) -> Callable[[bytes], Any]:
    def build(code: int, data: memoryview) -> Any:
        if code == _ARRAY:
            return forms.array_from(*_unpack_array(data))
        parts = forms.typed(unpack(_vetted(data)), list)
        if code == _FOREIGN and foreign:
            return foreign(*parts)
        if code >= _FIRST_OF_PANDAS:
            _learn(_pandas_forms)
        if code in tensors.CODES:
            _learn(tensors.tensor_forms)
        return _BY_CODE[code].build(*parts)

    unpack = msgpack.Decoder(ext_hook=build).decode
    return unpack


def _vetted(data: Any, depth: int = 0) -> Any:
    """Refuses a large map with compound keys, which could share one hash and take minutes to build."""
    if len(data) > _SMALL and memoryview(data)[0] not in _BINARY:
        if depth > 2 * MAX_DEPTH:
            raise ValueError("nested too deeply")
        level = _unpack_level(data)
        if isinstance(level, dict | list):
            for part in level.values() if isinstance(level, dict) else level:
                if len(part) > _SMALL:
                    _vetted(part, depth + 1)
    return data


def _build_plain(code: int, data: memoryview) -> Any:
    return _PLAIN_BY_CODE[code].build(*forms.typed(_unpack_plain(_vetted(data)), list))


_unpack = _unpacker(None)
_unpack_plain = msgpack.Decoder(ext_hook=_build_plain).decode


def decoder(foreign: Foreign) -> Callable[[bytes], Any]:
    """`foreign` gets each value that the sender's `foreign` gave. What it raises becomes `Malformed` too."""
    return functools.partial(_checked, _unpacker(foreign))


def decode(data: bytes, foreign: Foreign | None = None) -> Any:
    return decoder(foreign)(data) if foreign else _checked(_unpack, data)


def _checked(unpack: Callable[[bytes], Any], data: bytes) -> Any:
    try:
        return unpack(_vetted(data))
    except Exception as error:  # forged parts can make a constructor raise anything
        raise Malformed(f"{type(error).__name__}: {error}"[:200]) from None


def encode_answer(value: object, given: Collection[str], max_values: int = MAX_VALUES) -> bytes:
    """Encode whatever a student's code returned."""
    converter = Converter(given, max_values)
    answer = converter.whole(value)
    return _pack(answer) if converter.is_simple else encode(answer)


def decode_answer(data: bytes) -> Plain:
    answer = _checked(_unpack_plain, data)
    if not is_plain(answer):
        raise Malformed("not plain data")
    return answer


def encodes_as(value: object, original: bytes) -> bool:
    try:
        return encode(value) == original
    except Exception:  # the student's code may have left it in any state
        return False


def encode_case(example: Any) -> bytes:
    """An author's case, in the form in which the student's process will encode it again."""
    return encode(decode(encode(dict(example))))


def decode_case(data: bytes) -> Case:
    return Case(_unpack(data))
