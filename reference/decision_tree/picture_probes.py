"""What the pictures ask of a student's module."""

from typing import Any


def grown_tree(student: Any, X: Any, y: Any, kinds: list[str], max_depth: int) -> dict[str, Any]:
    model = student.DecisionTree(kinds, max_depth)
    model.fit(X, y)
    return {"root_": model.root_}


def mapped_tree(
    student: Any, X: Any, y: Any, kinds: list[str], max_depth: int, queries: Any
) -> dict[str, Any]:
    model = student.DecisionTree(kinds, max_depth)
    model.fit(X, y)
    return {"root_": model.root_, "predictions": model.predict(queries)}


def predictions_by_depth(
    student: Any, X: Any, y: Any, kinds: list[str], depths: list[int], queries: Any
) -> Any:
    return [mapped_tree(student, X, y, kinds, depth, queries)["predictions"] for depth in depths]
