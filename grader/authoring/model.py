"""A class that is made, fitted and then asked: declared once, for all of its tasks."""

import ast
import dataclasses
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from grader.authoring.steps import Steps

MODEL_RULES = {
    "returns_self": "`{fit}` returns the model itself.",
    "second_fit": "A second `{fit}` forgets the first.",
    "two_models": "Making and fitting one model leaves another as it was.",
}

# Reversing alone would keep each label's count, and so pass a model that keeps its first priors.
_ALTERED = """\
def altered(rows):
    texts = [str(row) for row in (rows.to_numpy() if hasattr(rows, "iloc") else rows)]
    order = list(reversed(range(len(rows))))
    if len(set(texts)) > 1 and len(rows) > 2:
        commonest = max(order, key=lambda at: texts.count(texts[at]))
        order[order.index(commonest)] = next(at for at in order if texts[at] != texts[commonest])
    if hasattr(rows, "iloc"):
        return rows.iloc[order].set_axis(rows.index)
    return rows[order] if hasattr(rows, "shape") else [rows[at] for at in order]"""


def called(call: str) -> str:
    return call.partition("(")[0].strip()


@dataclass(frozen=True)
class Model:
    """Each call is written as a student would type it, with keys of the case for its arguments."""

    constructor: str  # such as "KNN(k=k)"
    _: KW_ONLY
    fit: str | None = "fit(X, y)"
    attributes: Sequence[str] | Mapping[str, str] = ()  # that `fit` sets; or expressions on `model`, by name
    methods: Sequence[str] = ()  # such as "predict(queries)"
    defaults: Mapping[str, Any] = field(default_factory=dict)  # for keys that a case may lack
    setup: str = ""  # lines that run first, such as "rng = np.random.default_rng(seed)"
    other_fit: str | None = None  # a fit on other data; by default, with its last argument altered
    other_constructor: str | None = None  # of the other one of two models
    checks: Sequence[str] = tuple(MODEL_RULES)  # those that the task of `fit` gets unasked

    def __post_init__(self) -> None:
        for name in ("attributes", "methods", "checks"):
            value = getattr(self, name)
            if isinstance(value, str):
                raise TypeError(f"a model's `{name}` is a list, such as [{value!r}]")
        for call in filter(None, [self.constructor, self.fit, self.other_fit, *self.methods]):
            _parsed(call)
        for check in self.checks:
            if check not in MODEL_RULES:
                raise ValueError(f"a model's `checks` are among {', '.join(MODEL_RULES)}, unlike {check!r}")

    def but(self, **changes: Any) -> "Model":
        """The same model, with some of these fields changed."""
        return dataclasses.replace(self, **changes)

    def is_fitted_by(self, method: str) -> bool:
        return self.fit is not None and method == called(self.fit)

    def spare_keys(self, probe: Steps) -> set[str]:
        """Those that a method takes and this probe does not, so that one strategy can serve every task."""
        return {name for call in self.methods for name in Steps(call).names} - probe.names

    def probe_for(self, method: str) -> Steps:
        """What a check of this method uses, unless it names another probe."""
        if self.is_fitted_by(method) or method == "__init__":
            return self.read()
        return self.ask(method)

    def read(self, *attributes: str, **expressions: str) -> Steps:
        """A probe for a fitted model's attributes (by default all), and for named expressions on `model`."""
        steps = self.then(self._fields(attributes, expressions))
        return dataclasses.replace(steps, tried=len(self._fitted()) + 1)

    def ask(self, method: str, *attributes: str) -> Steps:
        """A probe for a method's answer. With attributes it is a dict of those, and of the method's name."""
        call = self._method(method)
        return self.then(self._fields(attributes, {called(method): call}) if attributes else call)

    def then(self, *lines: str) -> Steps:
        """A probe that makes and fits `model`, and goes on with these lines."""
        return self._steps(*self._fitted(), *lines)

    def returns_self(self) -> Steps:
        answer = f"{{'returns_self': model.{self.fit} is model}}"
        return self._steps(f"model = {self.constructor}", answer)

    def second_fit(self, *between: str) -> Steps:
        """A probe for the attributes of a model that had another fit before. These lines run between."""
        made, fitted = self._fitted()
        return self._steps(made, f"model.{self._other_fit()}", *between, fitted, self._fields((), {}))

    def latest_fit(self, method: str) -> Steps:
        """A probe for a method's answer, after an earlier fit and question, and beside another model."""
        (made, fitted), call = self._fitted(), self._method(method)
        other = f"{self.other_constructor or self.constructor}.{self._other_fit()}"
        return self._steps(made, f"model.{self._other_fit()}", call, fitted, other, call)

    def two_models(self) -> Steps:
        """A probe for the attributes of a model, once another has been made and fitted."""
        made, fitted = self._fitted()
        other = f"other = {self.other_constructor or self.constructor}"
        return self._steps(made, other, fitted, f"other.{self._other_fit()}", self._fields((), {}))

    def _steps(self, *lines: str) -> Steps:
        setup = [textwrap.dedent(self.setup)]
        if not self.other_fit and any("altered(" in line for line in lines):
            setup.append(_ALTERED)
        return Steps("\n".join(filter(None, [*setup, *lines])), self.defaults)

    def _fitted(self) -> list[str]:
        made = f"model = {self.constructor}"
        return [made, f"model.{self.fit}"] if self.fit else [made]

    def _method(self, method: str) -> str:
        """From its name, or from a whole call."""
        calls = [method] if "(" in method else [call for call in self.methods if called(call) == method]
        if not calls:
            raise ValueError(f"the model {called(self.constructor)} lists no call of `{method}` in `methods`")
        return f"model.{calls[0]}"

    def _fields(self, attributes: Sequence[str], expressions: Mapping[str, str]) -> str:
        names = attributes if attributes or expressions else self.attributes
        declared = self.attributes if isinstance(self.attributes, Mapping) else {}
        fields = {**expressions, **{name: declared.get(name, f"model.{name}") for name in names}}
        if not fields:
            raise ValueError(f"the model {called(self.constructor)} lists no `attributes` to judge a fit by")
        return "{" + ", ".join(f"{name!r}: {source}" for name, source in fields.items()) + "}"

    def _other_fit(self) -> str:
        if self.other_fit:
            return self.other_fit
        call = _parsed(self.fit or "")
        if call.args:
            call.args[-1] = ast.parse(f"altered({ast.unparse(call.args[-1])})", mode="eval").body
        return ast.unparse(call)


def _parsed(call: str) -> ast.Call:
    last = Steps(call).parsed()[-1]
    if not (isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)):
        raise ValueError(f"write a whole call, such as 'predict(queries)', not {call!r}")
    return last.value
