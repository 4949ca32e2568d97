"""What docstrings say of a task. They are the students' rules, so what they speak of may be graded.

Reading by keyword is a guess. So all that follows from it is written into checks.py, for the author to see.
"""

import re
from collections.abc import Collection

_SHAPE = r"[(\[]\s*(?P<axes>[\w'+*/ -]+,[\w'+*/, -]*)[)\]]"
_BY = r"(?P<axes>\w+(?:(?: x | by |-by-| ?\u00d7 ?)\w+)+)"
_FILLERS = "is|are|has|have|holds?|of|with|an?|the|both|each|shape|size|array|matrix|tensor|int|float|integer"
_LINK = rf"(?:[`\s:,=]|\b(?:{_FILLERS}|boolean|np\.ndarray|\d-?D)\b)*"

_EDGES = {
    "one_row": [
        r"\b(single|only one|just one) (row|item|element|sample|point|example)\b(?! (per|for|a|of)\b)"
    ],
    "empty": [
        r"(?<!non-)(?<!not )(?<!never )\bempty\b(?! (cluster|class|group))",
        r"\bno (words|tokens|items|elements)\b",
    ],
    "long": [r"\bunderflow"],
    "ties": [
        r"\b(ties?|tied|equally|duplicates?|strictly|[ie][nx]clusive|at least|at most|equal)\b",
        "[<>≤≥]",
    ],
    "zeros": [
        r"(?<!non-)\bzeros?\b",
        r"\b(is|are|all|be|at|of|gives?|gets?|==) 0(\.0)?\b(?!\.\d)",
        r"0 ?\*? ?log",
    ],
    "constant": [
        r"\bconstant\b|\ball (\w+ ){0,3}(equal|the same)\b",
        r"\b(zero|no) (\w+ )?(variance|deviation|range|spread)|(deviation|variance|std|range) is (0|zero)",
    ],
    "absent_class": [
        r"\b(absent|never (occurs?|appears?|predicted)|not (occur|appear|present))\b",
        r"\bno (\w+ )?(rows|examples|samples|points|members|positives|instances)\b",
        r"\bempty (cluster|class|group)|(cluster|class) (is|becomes) empty",
        r"\b(nothing|none) (is|are) (predicted|labell?ed|positive)",
    ],
    "missing": [
        r"(?<!no )(?<!without )\bmissing (values?|entries|entry)\b",
        r"\bNaNs? (\w+ )?(is|are) (ignored|skipped|left|kept|dropped|replaced|filled)\b",
    ],
    "index": [r"\b(same|original|own|keeps? (the|its)|their) index\b"],
    "punctuation": [
        r"\b(punctuation|lower-?cased?|case-insensitive|digits|alphanumeric|non-letters?|whitespace)\b"
    ],
    "large": [r"\b(overflow\w*|numerically stabl[ey]|stability|large (values?|inputs?|logits?|scores?))\b"],
}
# A docstring may speak of an edge only to rule it out. Zeros and constants are ties too.
_ALL_DIFFER = [
    r"\b(are|be|of|all|with) (\w+ )?(distinct|unique)\b|\bstrictly (in|de)creasing\b",
    r"\b(no|without) (\w+ )?(ties|duplicates|repeats)\b|\bno two\b|\b(not|never) (be )?tied\b",
]
_RULED_OUT = {
    "ties": _ALL_DIFFER,
    "zeros": [
        *_ALL_DIFFER,
        r"\b(never|not|none( \w+){1,3}|no (\w+ ){1,2}is) (be |all )?(zero|0)\b(?!\.\d)",
        r"\b(strictly|all|are) positive\b(?! (semi|definite))",
    ],
    "constant": [
        *_ALL_DIFFER,
        r"\b(never |not |non-?|no (\w+ ){0,2})(be )?(constant|all (equal|the same))\b",
    ],
    "empty": [r"\b(never |not |non-?)(be )?empty\b"],
    "absent_class": [r"\b(both|all|each|every) (class|label)\w* (\w+ )?(occur|appear|present)"],
}
_TIE = r"\b(ties?|tied|equal|equally|several|more than one)\b"
_RANK = r"\b(first|last|earli|lat|small|low|larg|high|alphabet|lexico|order|index|left|stable)"
_SETTLES_TIES = (
    rf"{_TIE}.*{_RANK}|{_RANK}.*\b(ties?|tied|equal)\b|\bthen (by |in )?(\w+ )?(alphabet|lexico|index)"
)
_LEAVES_TIES = rf"{_TIE}.*\b(any|arbitrar\w+|either|free|whichever)\b|\bany\b.*\b(ties?|tied)\b"
_MANY_ANSWERS = (
    r"\bany (valid|optimal|shortest|longest|minimum|maximum|cheapest|such|correct|one of (them|these))\b"
    r"|\bany (\w+ ){0,2}(will do|is fine|is accept\w+)"
    r"|\b(up to you|your choice|you (may|can) choose|(way|one) you like|is unspecified|is arbitrary)\b"
)
# Conditions on an input that a solution relies on without testing them, and that no kind of input keeps.
_UNKEPT_CONDITIONS = (
    r"\b(diagonally[ -]dominant|admissible|triangle inequality|irreducible|ergodic|doubly[ -]stochastic"
    r"|(convex|simple) polygon|(an?|is|are) (valid|well-formed)|of an? connected|is an? (\w+-)?heap"
    r"|(is|are|has|have) (an? )?(orthogonal|orthonormal|unitary|rotation|prime|coprime|connected))\b"
)
# The ways in which an argument may be invalid, by the words that a sentence on an exception has for each.
_FLAWS = {
    "too_low": r"\b(positive|negative|signs?|between|range|outside|at least|less|fewer|below|zero|[01])\b",
    "too_high": r"\b(exceed\w*|greater|more|larger|above|signs?|between|range|outside|at most)\b|[<>≤≥]",
    "indivisible": r"\b(odd|even|divi[sd]\w+|multiple|power)\b",
    "negative": r"\b(negative|positive)\b",
    "other_length": r"\b(lengths?|shapes?|sizes?|match\w*|(same|different) number)\b",
    "empty": r"\bempty\b",
    "constant": r"\b(both|one|single|two) (class|label)|\b(constant|variance|all (equal|the same))\b",
    "unknown": r"\b(unknown|unsupported|other|otherwise|invalid|neither|not one|else)\b",
}
_FOUND_OR_PRIVATE = (
    r"\b(any order|the order|signs?|tie[sd]?|equal\w*)\b"
    r"|\b(stor\w+|implement\w*|method|algorithm|attributes?|librar\w+|loops?|message|internal\w*)\b"
)


def shape_of(name: str, text: str) -> list[str]:
    """Its axes, as in "X is (n, d)", "X: an n x d array" or "the (n, d) array X"."""
    word = rf"(?<![\w.]){re.escape(name)}(?!\w)"
    others = r"(?:`?(?:,| and) `?\w+)*?"
    forms = [
        rf"{word}(?![(\[]){_LINK}{_SHAPE}",
        rf"{word}{others}`? (?:are|have){_LINK}{_SHAPE}",
        rf"{_SHAPE} (?:\w+ ){{0,2}}`?{word}(?!{_LINK}[(\[])",
        rf"{word}{_LINK}{_BY}\b",
    ]
    for form in forms:
        found = re.search(form, text)
        if found:
            axes = re.split(",| x | by |-by-|\u00d7", found["axes"])
            return [axis.strip() for axis in axes if axis.strip()]
    return []


def edges_in(text: str) -> list[str]:
    return [edge for edge, forms in _EDGES.items() if _says("|".join(forms), text)]


def edges_ruled_out(text: str) -> list[str]:
    return [edge for edge, forms in _RULED_OUT.items() if _says("|".join(forms), text)]


def flaws_that_raise(text: str) -> set[str]:
    """The ways of being invalid that its sentences on exceptions speak of."""
    rules = " ".join(each for each in _sentences(text) if _says(r"\braise|Error\b", each))
    return {flaw for flaw, words in _FLAWS.items() if _says(words, rules)}


def unkept_condition(text: str) -> str | None:
    """One that the input is assumed to keep, unlike one that the task is to test."""
    for sentence in _sentences(text):
        found = re.search(_UNKEPT_CONDITIONS, sentence, re.IGNORECASE)
        if found and not _says(r"\b(whether|if|unless|true|raises?|not)\b", sentence[: found.start()]):
            return found[0]
    return None


def orders(low: str, high: str, text: str) -> bool:
    """As "low <= high" and "low <= x <= high" do."""
    return _says(rf"\b{re.escape(low)}(\[\w\])? ?[<≤]=? ?(\w+ ?[<≤]=? ?)?{re.escape(high)}\b", text)


def ties_settled(text: str) -> int:
    """How many of its clauses say which way a tie goes."""
    if leaves_ties(text):
        return 0
    return sum(_says(_SETTLES_TIES, sentence) for sentence in _sentences(text))


def leaves_ties(text: str) -> bool:
    return _says(_LEAVES_TIES, text)


def allows_many_answers(text: str) -> bool:
    """As "any shortest path will do" does. An order, a sign and a library's tie are found without a word."""
    return any(_says(_MANY_ANSWERS, each) and not _says(_FOUND_OR_PRIVATE, each) for each in _sentences(text))


def ties_sizes_together(text: str) -> bool:
    """By a rule that two or three examples would not show."""
    return _says(r"\b(divisible|divides|multiple of|evenly|odd|(is|an|be) even|power of)\b", text)


def speaks_of_codes(text: str) -> bool:
    return _says(r"\b(masks?|binary|labels?|indicators?|0 or 1|0/1|adjacency|one-hot)\b", text)


def speaks_of_integers(text: str) -> bool:
    return _says(
        r"\b(int\w*egers?|ints?|whole|counts?|codes?|pixels?|ratings?|ind(ex|ices)|ids?|grid|confusion)\b",
        text,
    )


def fixes_a_dimension(text: str) -> bool:
    return _says(
        r"\b([23]-?D (points?|vectors?)|two|three|pairs?|plane|binary|rgb|\d ?(x|by) ?\d)\b|[(\[]x\d?, y",
        text,
    )


def allows_remainder(text: str) -> bool:
    return _says(r"\b(last|remain\w*|left ?over|smaller|shorter|uneven|extra|incomplete)\b", text)


def speaks_of_one_more(text: str) -> bool:
    return _says(r"\w ?[+-] ?1\b|\bone (more|fewer|less|longer|shorter|extra)\b", text)


def speaks_of_index(text: str) -> bool:
    return _says(r"\b(index|indexed|indices|labels?|renumber\w*|number(ed|s)? (\w+ ){0,2}(from )?0)\b", text)


def speaks_of_order(text: str) -> bool:
    return _says(r"\b(order\w*|sort\w*|[ad]e?scending|alphabetical\w*|first|last|top|rank\w*)\b", text)


def frees_order(text: str) -> bool:
    return _says(
        r"\bany order\b|\border (\w+ ){0,4}(does not|doesn't) matter|\border is (free|arbitrary|up to you)",
        text,
    )


def asks_for_a_shuffle(text: str) -> bool:
    return _says(r"\b(shuffl\w+|permut\w+|random order)\b", text)


def asks_in_place(text: str) -> bool:
    return _says(r"\bin[ -]place\b", text) and not _says(r"\b(not|never|may|can)\b.*\bin[ -]place", text)


def asks_for_self(text: str) -> bool:
    return _says(r"\breturn\w* (\w+ ){0,3}`?(self|itself|model|object|instance)\b(?!\.\w)", text)


def mentions(word: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def names_call(method: str, text: str) -> bool:
    return bool(re.search(rf"\w\.{method}\b|(?<!\w){method}\(", text))


def names_attribute(name: str, text: str, parameters: Collection[str]) -> bool:
    """A bare `mean` or `X` may be a word or a parameter, unless its sentence speaks of setting it."""
    if re.search(rf"(self|model)\.{name}\b", text) or (name.endswith("_") and mentions(name, text)):
        return True
    if name in parameters:
        return False
    setting = rf"\b(?i:sets?|stores?|attributes?|updates?|records?|keeps?)\b.*(?<!\w){name}(?!\w)"
    return f"`{name}`" in text or any(re.search(setting, each) for each in _sentences(text))


def _sentences(text: str) -> list[str]:
    return re.split(r"[.;] ", " ".join(text.split()))


def _says(words: str, text: str) -> bool:
    return any(re.search(words, each, re.IGNORECASE) for each in _sentences(text))
