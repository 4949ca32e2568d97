"""The comparisons that a test makes: noted where it runs, and made again where no student's code is.

`rewriting.py` makes a test's code call `Comparisons`. The claims are data, so an object that equals
everything is just an object in them, and a function that the student has patched is the real one again.
"""

import contextlib
import operator
import pkgutil
import unittest
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pytest
from msgspec import Struct

from grader.child.pytest_proxy import data_in
from grader.data import wire
from grader.pytests.private_calls import approx_arguments
from grader.sandbox.faults import scrubbed

COMPARISONS = "__comparisons__"  # the global by which a rewritten module finds its `Comparisons`
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
    "-": operator.sub,  # as in `abs(found - expected) < 1e-6`
}
_FUNCTIONS_BY_MODULE = {
    "math": "isclose",
    "numpy": "all allclose isclose array_equal array_equiv",
    "numpy.testing": """assert_allclose assert_almost_equal assert_approx_equal assert_array_almost_equal
        assert_array_equal assert_array_less assert_equal""",
    "pandas.testing": "assert_frame_equal assert_index_equal assert_series_equal",
    "torch": "all allclose isclose equal",
    "torch.testing": "assert_close",
    "unittest": """assertEqual assertNotEqual assertAlmostEqual assertNotAlmostEqual assertTrue assertFalse
        assertIn assertNotIn assertLess assertLessEqual assertGreater assertGreaterEqual assertCountEqual
        assertListEqual assertTupleEqual assertDictEqual assertSetEqual assertSequenceEqual""",
}
FUNCTIONS = {f"{module}.{name}" for module, names in _FUNCTIONS_BY_MODULE.items() for name in names.split()}

# Three sites that are no line of the test.
_END, _AGREEABLE, _NOT_RAISED = "end", "agreeable", "not raised"
_RAISED = "AssertionError"  # the result of a function that asserts, when it fails
_LIBRARIES = {"builtins", "array", "itertools", "numpy", "pandas", "scipy", "torch"}
_MAX_BYTES = 2**22  # of one test's claims. Past this, comparisons are believed
_MAX_SHOWN = 400  # characters of one value


class Claim(Struct, array_like=True, frozen=True):
    """That a comparison of these values gave this result."""

    site: str  # a digest of the comparison's source
    name: str = ""  # in OPERATORS or FUNCTIONS
    arguments: bytes = b""
    result: bytes = b""


class Comparisons:
    """Of one test. As a context, it notes that the test's function has run to its end."""

    def __init__(self, *, keeps_claims: bool) -> None:
        self.room = _MAX_BYTES if keeps_claims else 0  # for more claims, in bytes
        self.start_case()

    def start_case(self) -> None:
        self.claims: dict[Claim, None] = {}
        self.is_asserting = False
        self.last: tuple[str, Any, Any] | None = None  # its name, arguments and result

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.claims[Claim(_END)] = None

    def start_assertion(self) -> bool:
        self.last, self.is_asserting = None, True
        return True

    def end_assertion(self, value: Any) -> bool:
        holds, self.is_asserting = bool(value), False
        if holds:
            self.last = None
        return holds

    def not_raised(self) -> None:
        """The body of a `with pytest.raises` has run to its end."""
        self.claims[Claim(_NOT_RAISED)] = None

    def operate(self, site: str, is_asserted: bool, name: str, left: Any, right: Any) -> Any:
        """Away from an assertion, it is noted only if it may run the student's own methods."""
        has_object = not (_is_a_librarys(left) and _is_a_librarys(right))
        is_suspect = self.room > 0 and has_object and name in ("==", "!=")
        if is_suspect and (_equals_anything(left) or _equals_anything(right)):
            self.claims[Claim(_AGREEABLE)] = None
        if not (is_asserted or has_object):
            return OPERATORS[name](left, right)
        return self.call(site, name, OPERATORS[name], left, right)

    def chain(self, site: str, is_asserted: bool, names: tuple[str, ...], *operands: Any) -> Any:
        """As in `0 <= p <= 1`."""
        for name, left, right in zip(names[:-1], operands, operands[1:], strict=False):
            result = self.operate(site, is_asserted, name, left, right)
            if not result:
                return result
        return self.operate(site, is_asserted, names[-1], *operands[-2:])

    def call(self, site: str, name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        arguments = _encoded([args, kwargs]) if self.room > 0 else b""  # first, as the call may change them
        self.last = None
        try:
            result = function(*args, **kwargs)
        except AssertionError:
            self.keep(site, name, arguments, _RAISED)
            raise
        self.keep(site, name, arguments, result)
        if self.is_asserting:
            self.last = name, args, result
        return result

    def keep(self, site: str, name: str, arguments: bytes, result: Any) -> None:
        if 0 < len(arguments) < self.room:
            claim = Claim(site, name, arguments, _encoded(result))
            if claim not in self.claims:
                self.claims[claim] = None
                self.room -= len(arguments) + len(claim.result)

    def explanation(self) -> str:
        """Of the assertion that has just failed: the values in its last comparison."""
        if self.last is None or self.last[0] == "-":
            return ""
        name, args, result = self.last
        values = [_shown(value) for value in args]
        if name in OPERATORS:
            comparison = f"{values[0]} {name} {values[1]}"
        else:
            comparison = f"{name.rpartition('.')[2]}({', '.join(values)})"
        return f"{comparison} is {_shown(result)}"


def _is_a_librarys(value: Any) -> bool:
    return str(type(value).__module__).partition(".")[0] in _LIBRARIES


def _is_honest(value: Any) -> bool:
    """Whether it is a library's container that is not data, such as a generator or a sparse matrix."""
    if type(value).__module__ == "builtins":
        return isinstance(value, Iterable)
    return _is_a_librarys(value)


def _equals_anything(value: Any) -> bool:
    with contextlib.suppress(Exception):  # many an honest `__eq__` takes the other's type for granted
        return not (_is_a_librarys(value) or approx_arguments(value)) and bool(value == object())
    return False


def _shown(value: Any) -> str:
    try:
        text = " ".join(repr(value).split())
    except Exception:
        return f"<{type(value).__name__} object>"
    return scrubbed(text, _MAX_SHOWN) + ("..." if len(text) > _MAX_SHOWN else "")


def _encoded(value: Any) -> bytes:
    """Nothing, if a part of it would compare otherwise in another process and can be believed."""
    believed = []

    def describe(part: Any) -> list[Any]:
        arguments = approx_arguments(part)
        if arguments:
            return ["approx", *arguments]
        data = data_in(part)
        if data is not None:
            return ["data", data]
        if _is_honest(part):
            believed.append(part)
        return ["object", None, id(part)]

    try:
        encoded = wire.encode(value, describe)
    except Exception:  # it contains itself, or the student's methods raised
        return wire.encode(None)
    return b"" if believed else encoded


class _Opaque:
    """In the place of an object that is not data. It equals only itself."""


def unconfirmed(claims: list[Claim]) -> dict[str, str]:
    """By site, what is amiss with the claims whose results do not follow from their values."""
    found = {} if Claim(_END) in claims else {_END: "The test did not run to its end."}
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for claim in claims:
            if claim.site not in (_END, *found) and not _is_confirmed(claim):
                found[claim.site] = _COMPLAINTS.get(claim.site, _UNCONFIRMED)
    return found


_COMPLAINTS = {
    _AGREEABLE: "It was given an object that claims to equal anything.",
    _NOT_RAISED: "No exception was raised where the test expects one.",
}
_UNCONFIRMED = (
    "One of its comparisons does not hold for the values themselves. It needs plain values such as numbers, "
    "lists and arrays, and the libraries' own functions to compare them with."
)


def _is_confirmed(claim: Claim) -> bool:
    objects: dict[int, _Opaque] = {}

    def rebuild(description: list[Any]) -> Any:
        kind, *parts = description
        if kind == "approx":
            return pytest.approx(*parts)
        return parts[0] if kind == "data" else objects.setdefault(parts[1], _Opaque())

    try:
        args, kwargs = wire.decode(claim.arguments, rebuild)
        try:
            result = _operation(claim.name)(*args, **kwargs)
        except AssertionError:
            result = _RAISED
        return bool(np.array_equal(result, wire.decode(claim.result, rebuild)))
    except Exception:  # the values cannot be compared, or the claim is forged
        return False


def values_in(claim: Claim) -> Any:
    """The data that it compares."""
    return wire.decode(claim.arguments, lambda description: description[1]) if claim.arguments else []


def _operation(name: str) -> Callable[..., Any]:
    if name not in FUNCTIONS:
        return OPERATORS[name]
    module, _, function = name.rpartition(".")
    owner = unittest.TestCase() if module == "unittest" else pkgutil.resolve_name(module)
    found: Callable[..., Any] = getattr(owner, function)
    return found
