"""What is asked of a submission. Each probe runs beside the student's module."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Answer = dict[str, Any]


def attributes(model: Any) -> Answer:
    return {name: getattr(model, name, None) for name in ("classes_", "priors_", "likelihoods_")}


def fitted(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Any:
    model = student.NaiveBayes(n_values, m=m)
    model.fit(X, y)
    return model


def classes(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Answer:
    return {"classes_": fitted(student, n_values, X, y, m).classes_}


def priors(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Answer:
    return {"priors_": fitted(student, n_values, X, y, m).priors_}


def likelihoods(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Answer:
    return {"likelihoods_": fitted(student, n_values, X, y, m).likelihoods_}


def whole_model(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Answer:
    return attributes(fitted(student, n_values, X, y, m))


def result_of_fit(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Answer:
    model = student.NaiveBayes(n_values, m=m)
    return {"fit_returned_self": model.fit(X, y) is model}


def default_m(student: Any, n_values: list[int], X: Array, y: Array) -> Answer:
    model = student.NaiveBayes(n_values)
    model.fit(X, y)
    return {"by_default": attributes(model), "with_m_1": attributes(fitted(student, n_values, X, y, 1.0))}


def second_fit(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Answer:
    model = fitted(student, n_values, X, np.roll(y, 1), m)
    model.fit(X, y)
    return attributes(model)


def refitted_and_fresh(student: Any, n_values: list[int], X: Array, y: Array, X2: Array, y2: Array) -> Answer:
    fresh = deepcopy(attributes(fitted(student, n_values, X2, y2, 1.0)))
    model = fitted(student, n_values, X, y, 1.0)
    model.fit(X2, y2)
    return {"refitted": attributes(model), "fresh": fresh}


def two_models(student: Any, n_values: list[int], X: Array, y: Array, X2: Array, y2: Array) -> Answer:
    first = fitted(student, n_values, X, y, 1.0)
    before = deepcopy(attributes(first))
    fitted(student, n_values, X2, y2, 1.0)
    return {"after": attributes(first), "before": before}


def trained(student: Any, n_values: list[int], X: Array, y: Array, m: float) -> Any:
    """Fitted on copies, so that a fit that changes its arguments is not charged to another task."""
    return fitted(student, list(n_values), X.copy(), y.copy(), m)


def probabilities(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array, use_prior: bool
) -> Answer:
    model = trained(student, n_values, X, y, m)
    return {"predict_proba": model.predict_proba(queries, use_prior=use_prior), **attributes(model)}


def labels(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array, use_prior: bool
) -> Answer:
    model = trained(student, n_values, X, y, m)
    return {"predict": model.predict(queries, use_prior=use_prior), **attributes(model)}


def default_probabilities(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array
) -> Answer:
    model = trained(student, n_values, X, y, m)
    return {"predict_proba": model.predict_proba(queries), **attributes(model)}


def default_labels(student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array) -> Answer:
    model = trained(student, n_values, X, y, m)
    return {"predict": model.predict(queries), **attributes(model)}


def widened(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array, copies: list[int]
) -> tuple[Any, Array]:
    """A model and queries in which column j stands copies[j] times."""
    model = trained(student, np.repeat(n_values, copies).tolist(), np.repeat(X, copies, axis=1), y, m)
    return model, np.repeat(queries, copies, axis=1)


def wide_probabilities(
    student: Any,
    n_values: list[int],
    X: Array,
    y: Array,
    m: float,
    queries: Array,
    use_prior: bool,
    copies: list[int],
) -> Answer:
    model, wide_queries = widened(student, n_values, X, y, m, queries, copies)
    return {"predict_proba": model.predict_proba(wide_queries, use_prior=use_prior), **attributes(model)}


def wide_labels(
    student: Any,
    n_values: list[int],
    X: Array,
    y: Array,
    m: float,
    queries: Array,
    use_prior: bool,
    copies: list[int],
) -> Answer:
    model, wide_queries = widened(student, n_values, X, y, m, queries, copies)
    return {"predict": model.predict(wide_queries, use_prior=use_prior), **attributes(model)}


def ask(model: Any, method: Callable[..., Any], n_values: list[int], queries: Array) -> Any:
    """The method's answer, or None if a look-up fails because fit left tables of the wrong size."""
    try:
        return method(queries, use_prior=True)
    except LookupError:
        if [np.shape(table) for table in model.likelihoods_] == [(len(model.classes_), n) for n in n_values]:
            raise
        return None


def refitted_probabilities(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array
) -> Answer:
    model = trained(student, n_values, X, np.roll(y, 1), m)
    model.predict_proba(queries, use_prior=True)
    model.fit(X.copy(), y.copy())
    trained(student, n_values, X, np.roll(y, 2), m)  # another model, which must make no difference
    return {"predict_proba": ask(model, model.predict_proba, n_values, queries), **attributes(model)}


def refitted_labels(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array
) -> Answer:
    model = trained(student, n_values, X, np.roll(y, 1), m)
    model.predict(queries, use_prior=True)
    model.fit(X.copy(), y.copy())
    return {"predict": ask(model, model.predict, n_values, queries), **attributes(model)}


def together_and_alone(
    student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array
) -> Answer:
    model = trained(student, n_values, X, y, m)
    together = np.ravel(model.predict_proba(queries)).tolist()
    return {
        "alone": [p for row in queries for p in np.ravel(model.predict_proba(row[None]))],
        "together": together,
    }


def asked_again(student: Any, n_values: list[int], X: Array, y: Array, m: float, queries: Array) -> Answer:
    model = trained(student, n_values, X, y, m)
    first = deepcopy(model.predict_proba(queries, use_prior=True))
    model.predict_proba(queries, use_prior=False)
    return {"again": model.predict_proba(queries, use_prior=True), "first": first}
