"""What `from ID import f` and `import ID` give a test file, which is read once for all the students."""

import dis
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import pytest

from grader.sandbox.child.remote import ROOT, Link


class TooEarly(Exception):
    """The student's code was used while the test file was being imported."""


class StudentModule(types.ModuleType):
    """Its attributes are those of the student whose code is being tested."""

    def __init__(self, name: str, public: list[str], given: dict[str, type]) -> None:
        super().__init__(name)
        vars(self).update(given, __all__=public, __link__=None)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        link = vars(self)["__link__"]
        return link.apply("getattr", ROOT, name) if link else LateName(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        _link(self, name).apply("setattr", ROOT, name, value)

    def __delattr__(self, name: str) -> None:
        """This is how `monkeypatch` undoes its work, so the student's own value comes back."""
        _link(self, name).apply("restore", ROOT, name)


def connect(module: StudentModule, link: Link | None) -> None:
    vars(module)["__link__"] = link


def _link(module: StudentModule, name: str) -> Link:
    link: Link | None = vars(module)["__link__"]
    if link is None:
        raise TooEarly(
            f"`{name}` is the student's, so it can be used only while a test runs. "
            "Move this into a test or a fixture"
        )
    return link


class LateName:
    """A name that was imported before there was a student."""

    def __init__(self, module: StudentModule, name: str) -> None:
        self.__module, self.__name__ = module, name

    def resolved(self) -> Any:
        return _link(self.__module, self.__name__).apply("getattr", ROOT, self.__name__)

    def __getattr__(self, name: str) -> Any:
        # pytest looks at all that a test file holds, in search of tests and fixtures.
        if name.startswith("_") or (vars(self.__module)["__link__"] is None and "pytest" in name):
            raise AttributeError(name)
        return getattr(self.resolved(), name)

    def __repr__(self) -> str:
        return self.__name__

    def __eq__(self, other: object) -> Any:
        return self.resolved() == other if vars(self.__module)["__link__"] else self is other

    __hash__ = object.__hash__

    def __mro_entries__(self, bases: object) -> NoReturn:
        raise TooEarly(f"a test cannot derive a class from the student's `{self.__name__}`")


def _forwarding(special: str) -> Callable[..., Any]:
    return lambda self, /, *args, **kwargs: Link.specials[special](self.resolved(), *args, **kwargs)


for _special in Link.specials.keys() - {"str"}:
    setattr(LateName, f"__{_special}__", _forwarding(_special))


def late_names_of(
    item: pytest.Function, modules: dict[str, types.ModuleType]
) -> Iterator[tuple[dict[str, Any], str, LateName]]:
    """The student's names that a test and its fixtures can come to use, each with the scope that has it."""
    fixtures = (each.func for kind in item._fixtureinfo.name2fixturedefs.values() for each in kind)
    pending: list[Any] = [item.function, *fixtures]
    pending += [each for name, each in vars(item.cls or object).items() if not name.startswith("test")]
    seen: set[tuple[str, str]] = set()
    for value in pending:  # which grows
        value = getattr(getattr(value, "hypothesis", None), "inner_test", value)
        value = getattr(value, "__wrapped__", value)
        if isinstance(value, types.FunctionType) and value.__globals__.get("__name__") in modules:
            scope = value.__globals__
            for name in sorted(_names(value.__code__) & scope.keys()):
                if (scope["__name__"], name) not in seen:
                    seen.add((scope["__name__"], name))
                    if type(scope[name]) is LateName:
                        yield scope, name, scope[name]
                    elif isinstance(scope[name], types.FunctionType):
                        pending.append(scope[name])


def _names(code: types.CodeType) -> set[str]:
    own = {step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return own.union(*(_names(c) for c in code.co_consts if isinstance(c, types.CodeType)))
