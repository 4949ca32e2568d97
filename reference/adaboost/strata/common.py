"""What the checks of several tasks share."""

from ...shared.strategies import INDEX_LABELS, INTEGER_LABELS

AXES = {
    "X": "rows columns",
    "y": "rows",
    "weights": "rows",
    "predicted": "rows",
    "correct": "rows",
    "script": "rounds rows",
    "first_y": "first_rows",
    "first_script": "rounds first_rows",
    "says": "rounds queries",
    "queries": "queries columns",
    "truth": "queries",
}
WHOLE_NUMBERS = INDEX_LABELS + INTEGER_LABELS
