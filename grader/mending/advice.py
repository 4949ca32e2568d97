"""What the student is told of an edit, and what staff are shown."""

from collections.abc import Iterator

from grader.grading.mends import differing
from grader.loader.source_file import decode
from grader.mending.child.requests import Rewrite
from grader.result import Edit

# By kind of edit. Each says where to look, and not what to write.
ADVICE = {
    "arguments": "Look at the arguments of the call: is one missing, or one too many?",
    "axis": "Look at the shape of the result: along which axis does this work?",
    "brackets": "Look at the order in which the operations are done.",
    "branch": "Look at how control flows from here: what runs next, and how often?",
    "call": "Look at the brackets: is this a call or a look-up?",
    "comparison": "Look at the comparison.",
    "condition": "Look at the condition under which this happens.",
    "constant": "Look at the constant.",
    "copy": "From here on, the function works on the caller's own object.",
    "edge": "Think of an input at the edge, for which this line is not prepared.",
    "extra": "Look at whether this does one step too many.",
    "function": "Look at which function is called.",
    "indentation": "Look at the indentation: which block should this belong to?",
    "index": "Look at whether this is a position or the item at that position.",
    "missing_return": "Look at what the function gives back when it gets past this line.",
    "missing_step": "A step is missing next to this line.",
    "name": "Look at the names: one of them does not exist here.",
    "needless": "Look at whether this statement should run at all.",
    "off_by_one": "Count carefully here, on a small case.",
    "operator": "Look at the arithmetic.",
    "order": "Look at the order of the parts.",
    "raising": "Look at how the failure is reported: is the right exception raised?",
    "range": "Look at where the range or the index starts and ends.",
    "reset": "Look at what is left over from an earlier call when this line is reached.",
    "result": "Look at whether this answer is right every time that the line is reached.",
    "return": "Look at what the function gives back, and when.",
    "sequence": "Look at when this statement runs: is it in the right place?",
    "sharing": "Look at whether two names here stand for one and the same object.",
    "sign": "Look at the signs.",
    "step": "Look at whether a value here needs one more step before it is used.",
    "syntax": "Look at the syntax.",
    "term": "Compare the formula with the handout's, term by term.",
    "type": "Look at the type of the value that this builds.",
    "unset": "A variable can be used here before it has a value.",
    "update": "Look at what the variable holds after this line.",
    "value": "Look at which value is used.",
    "variable": "Look at which variables are used.",
}


def texts_before(files: dict[str, bytes], rewrites: list[Rewrite]) -> Iterator[str]:
    """For each rewrite, its function as the one before left it."""
    latest: dict[tuple[str, int], str] = {}
    for rewrite in rewrites:
        lines = decode(files[rewrite.file]).split("\n")[rewrite.first - 1 : rewrite.last]
        yield latest.get((rewrite.file, rewrite.first), "\n".join(lines) + "\n")
        latest[rewrite.file, rewrite.first] = rewrite.text


def edits_of(files: dict[str, bytes], rewrites: list[Rewrite]) -> list[Edit]:
    """From the top down. Two edits to one line are shown as one."""
    edits: dict[tuple[str, int], Edit] = {}
    for rewrite, text in zip(rewrites, texts_before(files, rewrites), strict=True):
        old, new = ("\n".join(part)[:1000] for part in differing(text.split("\n"), rewrite.text.split("\n")))
        edit = Edit(rewrite.file, rewrite.line, ADVICE[rewrite.kind], before=old, after=new)
        first = edits.setdefault((edit.file, edit.line), edit)
        if first is not edit and first.after == old:
            first.after = new
        elif first is not edit:
            first.before, first.after = f"{first.before}\n{old}".strip("\n"), f"{first.after}\n{new}"
    return [edits[place] for place in sorted(edits)]
