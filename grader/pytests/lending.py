"""Which of a test's objects the student's code may use where they are, in a process that is not confined."""

import abc
import functools
import types
import typing
from collections.abc import Collection
from typing import Any

_HARMLESS_BASES = (object, abc.ABC, typing.Generic, list, dict, set)


def may_lend(value: Any, modules: Collection[str]) -> bool:
    """Only what these modules define. What a library's object offers is not known, and may be a file."""
    kind = type(value)
    if kind is functools.partial:
        return may_lend(value.func, modules)
    if kind is types.MethodType:
        return may_lend(value.__self__, modules) and may_lend(value.__func__, modules)
    if kind is types.FunctionType:
        return value.__module__ in modules
    if kind is types.GeneratorType:
        return True
    lineage = (value if isinstance(value, type) else kind).__mro__
    are_own = [base.__module__ in modules for base in lineage if base not in _HARMLESS_BASES]
    return bool(are_own) and all(are_own)


def is_code(value: Any) -> bool:
    return isinstance(value, type | types.FunctionType | types.GeneratorType | functools.partial)
