"""The kinds of edit, and what a student is told of each. No sentence says what to write."""

from typing import NamedTuple


class Kind(NamedTuple):
    advice: str  # beside the student's own line, which such an edit puts right
    slip: str = ""  # what such an edit does to a solution; empty if nobody goes wrong that way


KINDS = {
    "arguments": Kind("Look at the arguments of the call.", "has the arguments of one call wrong"),
    "average": Kind("Look at whether this is a total or an average.", "mixes up a sum and an average"),
    "axis": Kind(
        "Look at the shape of the result: along which axis does this work?", "works along the wrong axis"
    ),
    "boundary": Kind(
        "Look at the comparison: what happens when its two sides are equal?",
        "goes the wrong way when the two sides of a comparison are equal",
    ),
    "brackets": Kind(
        "Look at the order in which the operations are done.", "does two operations in the wrong order"
    ),
    "branch": Kind(
        "Look at how control flows from here: what runs next, and how often?",
        "leaves a loop or takes a branch at the wrong time",
    ),
    "call": Kind("Look at the brackets: is this a call or a look-up?"),
    "comparison": Kind("Look at the comparison.", "has one comparison wrong"),
    "condition": Kind("Look at the condition under which this happens.", "has one condition wrong"),
    "constant": Kind("Look at the constant.", "has one constant or starting value wrong"),
    "copy": Kind("From here on, the function works on the caller's own object."),
    "divisor": Kind("Look at what this is divided by.", "leaves out a division, such as one that normalises"),
    "edge": Kind("Think of an input at the edge, for which this line is not prepared."),
    "extra": Kind("Look at whether this does one step too many.", "leaves out one step of the calculation"),
    "extreme": Kind("Look at whether you want the largest or the smallest.", "mixes up largest and smallest"),
    "factor": Kind("Compare the formula with the handout's, term by term.", "leaves out a factor or a power"),
    "function": Kind("Look at which function is called.", "calls a similar function for the right one"),
    "indentation": Kind(
        "Look at the indentation: which block should this belong to?",
        "has a statement on the wrong side of a loop or an `if`",
    ),
    "index": Kind("Look at whether this is a position or the item at that position."),
    "log_base": Kind("Look at the base of the logarithm.", "takes logarithms to another base"),
    "missed_item": Kind("Look at which items this goes through.", "misses the first or the last item"),
    "missing_return": Kind("Look at what the function gives back when it gets past this line."),
    "missing_step": Kind("A step is missing next to this line."),
    "name": Kind("Look at the names: one of them does not exist here."),
    "needless": Kind("Look at whether this statement should run at all.", "leaves out one step or one case"),
    "off_by_one": Kind("Count carefully here, on a small case.", "is off by one in a count"),
    "operator": Kind("Look at the arithmetic.", "has one arithmetic operator wrong"),
    "option": Kind("Look at the arguments of the call: is one missing?"),
    "order": Kind("Look at the order of the parts.", "has two values the wrong way round"),
    "raising": Kind("Look at how the failure is reported: is the right exception raised?"),
    "range": Kind(
        "Look at where the range or the index starts and ends.",
        "has a range or an index that starts or ends in the wrong place",
    ),
    "reset": Kind("Look at what is left over from an earlier call when this line is reached."),
    "result": Kind("Look at whether this answer is right every time that the line is reached."),
    "return": Kind("Look at what the function gives back, and when."),
    "scale": Kind(
        "Compare the formula with the handout's, term by term.",
        "doubles, halves, squares or takes the root of a value where it should not",
    ),
    "sequence": Kind(
        "Look at when this statement runs: is it in the right place?", "does two steps in the wrong order"
    ),
    "sharing": Kind("Look at whether two names here stand for one and the same object."),
    "sign": Kind("Look at the signs.", "has one sign wrong"),
    "step": Kind("Look at whether a value here needs one more step before it is used."),
    "summand": Kind("Compare the formula with the handout's, term by term.", "leaves out a term of a sum"),
    "syntax": Kind("Look at the syntax."),
    "target": Kind("Look at which variable is given this value."),
    "term": Kind("Compare the formula with the handout's, term by term."),
    "type": Kind("Look at the type of the value that this builds."),
    "unset": Kind("A variable can be used here before it has a value."),
    "update": Kind("Look at what the variable holds after this line.", "updates a variable in the wrong way"),
    "value": Kind("Look at which value is used."),
    "variable": Kind("Look at which variables are used.", "uses one value where another belongs"),
}
