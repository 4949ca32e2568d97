"""The kinds of edit, and what a student is told of each. No sentence says what to write."""

from typing import NamedTuple


class EditKind(NamedTuple):
    # What such an edit does to a solution. It is empty if nobody goes wrong that way.
    slip: str = ""
    # For the student's own line, which such an edit puts right. It is empty for a kind that often works by
    # making up for some other fault, as a changed constant does when it switches a wrong step off.
    advice: str = ""
    symptoms: str = "value exception"  # the ways of failing for which the advice is sure


_FORMULA = "Compare the formula with the handout's, term by term."
_ANY = "value exception type shape not_finite none endless"
KINDS = {
    "arguments": EditKind("has the arguments of one call wrong", "Look at the arguments of the call.", _ANY),
    "average": EditKind("mixes up a sum and an average", "Look at whether this is a total or an average."),
    "axis": EditKind(
        "works along the wrong axis",
        "Look at the shape of the result: along which axis does this work?",
        "value exception shape",
    ),
    "boundary": EditKind(
        "goes the wrong way when the two sides of a comparison are equal",
        "Look at the comparison: what happens when its two sides are equal?",
        _ANY,
    ),
    "branch": EditKind(
        "leaves a loop or takes a branch at the wrong time",
        "Look at how control flows from here: what runs next, and how often?",
    ),
    "brackets": EditKind(
        "does two operations in the wrong order", "Look at the order in which the operations are done."
    ),
    "call": EditKind("", "Look at the brackets: is this a call or a look-up?", "exception type"),
    "comparison": EditKind("has one comparison wrong", "Look at the comparison.", _ANY),
    "condition": EditKind("has one condition wrong", "Look at the condition under which this happens.", _ANY),
    "constant": EditKind("has one constant or starting value wrong"),
    "divisor": EditKind("leaves out a division, such as one that normalises", _FORMULA, "value"),
    "edge": EditKind("", "Think of an input at the edge, for which this line is not prepared.", _ANY),
    "extra": EditKind(
        "leaves out one step of the calculation", "Look at whether this does a step too many.", "value"
    ),
    "extreme": EditKind(
        "mixes up largest and smallest", "Look at whether you want the largest or the smallest."
    ),
    "factor": EditKind("leaves out a factor or a power", _FORMULA, "value"),
    "function": EditKind("calls a similar function for the right one"),
    "indentation": EditKind(
        "has a statement on the wrong side of a loop or an `if`",
        "Look at the indentation: which block should this belong to?",
        _ANY,
    ),
    "index": EditKind("", "Look at whether this is a position or the item at that position.", "value"),
    "log_base": EditKind("takes logarithms to another base", "Look at the base of the logarithm."),
    "missed_item": EditKind("misses the first or the last item", "Look at which items this goes through."),
    "missing_return": EditKind("", "Look at what the function gives back when it gets past this line.", _ANY),
    "missing_step": EditKind("", "A step is missing next to this line.", "value endless"),
    "name": EditKind("", "Look at the name `{name}`, which has no value here.", "name"),
    "needless": EditKind("leaves out one step or one case"),
    "off_by_one": EditKind("is off by one in a count", "Count carefully here, on a small case.", "value"),
    "operator": EditKind("has one arithmetic operator wrong", "Look at the operators.", "value"),
    "option": EditKind("", "Look at the arguments of the call: is one missing?"),
    "order": EditKind("has two values the wrong way round", "Look at the order of the parts."),
    "raising": EditKind("", "Look at how the failure is reported: is the right exception raised?", _ANY),
    "range": EditKind(
        "has a range or an index that starts or ends in the wrong place",
        "Look at where the range or the index starts and ends.",
    ),
    "reset": EditKind("", "Look at what is left over from an earlier call when this line is reached."),
    "result": EditKind("", "Look at whether this answer is right every time that the line is reached."),
    "return": EditKind("", "Look at what the function gives back, and when.", "value none"),
    "returns_none": EditKind("", "Look at what this call gives back.", _ANY),
    "scale": EditKind(
        "doubles, halves, squares or takes the root of a value where it should not", _FORMULA, "value"
    ),
    "sequence": EditKind("does two steps in the wrong order", "Look at when this statement runs."),
    "sharing": EditKind(
        "", "Look at whether two names here stand for one and the same object.", "changed value"
    ),
    "sign": EditKind("has one sign wrong", "Look at the signs.", "value"),
    "spread": EditKind(
        "divides by n - 1 for n in a variance, or the other way round",
        "Look at what the variance is divided by.",
    ),
    "square": EditKind("mixes up a square and an absolute value", _FORMULA, "value"),
    "step": EditKind(),
    "summand": EditKind("leaves out one of the parts that it adds or joins together", _FORMULA, "value"),
    "syntax": EditKind("", "Look at the syntax.", "exception"),
    "target": EditKind(),
    "term": EditKind("", _FORMULA, "value"),
    "type": EditKind("", "Look at the type of the value that this builds.", "type exception"),
    "unset": EditKind("", "A variable can be used here before it has a value.", "name exception"),
    "update": EditKind(
        "updates a variable in the wrong way", "Look at what the variable holds after this line."
    ),
    "value": EditKind(),
    "variable": EditKind("uses one value where another belongs"),
}
