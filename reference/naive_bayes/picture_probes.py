"""What the pictures ask of a student's module."""

from typing import Any


def fitted_tables(student: Any, X: Any, y: Any, n_values: list[int], m: float) -> dict[str, Any]:
    model = student.NaiveBayes(n_values, m)
    model.fit(X, y)
    return {"priors_": model.priors_, "likelihoods_": model.likelihoods_}


def posteriors(student: Any, X: Any, y: Any, n_values: list[int], m: float, queries: Any) -> dict[str, Any]:
    model = student.NaiveBayes(n_values, m)
    model.fit(X, y)
    returned = model.predict_proba(queries)
    return {"priors_": model.priors_, "likelihoods_": model.likelihoods_, "returned": returned}
