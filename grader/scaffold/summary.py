"""What `grader new` tells the author of the checks that it has drafted."""

from collections.abc import Collection, Iterator

from grader.course.location import CONFIG_FILE
from grader.scaffold import docstrings
from grader.scaffold.checks_file import TaskDraft
from grader.scaffold.solution import Solution


def inputs_in_words(drafts: list[TaskDraft]) -> Iterator[str]:
    for draft in drafts:
        drawn = [check for check in draft.checks if check.words]
        for check in drawn:
            verb = "is" if check is drawn[0] else "is also"
            yield "\n  ".join([f"\n`{draft.task.target}` {verb} tried on", *check.words])
        if draft.checks and not drawn and not draft.task.is_variable:
            condition = docstrings.unkept_condition(draft.task.docstring)
            reason = "nothing like them could be drawn."
            if condition:
                reason = f'its docstring says "{condition}", which drawn inputs would not keep.'
            yield f"\n`{draft.task.target}` is tried only on your examples: {reason}"
    yield ""


def notes_on_files(id: str, solution: Solution, given: list[str], allowed: list[str]) -> Iterator[str]:
    tests = ", ".join(test.name for test in solution.tests)
    if tests and solution.keeps_its_names:
        yield f"The tests in {tests} are checks too. Students get those that lack `@pytest.mark.hidden`."
    elif tests:
        yield (
            f"The calls in {tests} served as examples. The tests themselves are left out, since they import "
            f"the solution by another name than {id}."
        )
    if given:
        yield f"Students get these as they are: {', '.join(given)}."
    yield (
        f"Students may import the standard library and {', '.join(allowed) or 'nothing else'}. "
        f"To allow more, set `allowed_imports` in {CONFIG_FILE}."
    )


def note_on_gap(place: str) -> str:
    return (
        f"Nothing grades the gap at {place}. "
        f"Add a task for it to {CONFIG_FILE}, with `manual: true` if staff mark it."
    )


def advice(drafts: list[TaskDraft], tested: Collection[str]) -> Iterator[str]:
    """`tested` has the ids of the tasks that have one of the author's own tests."""
    exact, averaged, bare = [], [], []
    for draft in drafts:
        if any("exact" in check.options for check in draft.checks):
            exact.append(draft.task.target)
        if any(check.options.get("probe", "").startswith("averaged(") for check in draft.checks):
            averaged.append(draft.task.target)
        if not (draft.task.summary or draft.task.is_variable):
            bare.append(draft.task.target)
    if exact:
        yield f"Your docstrings settle ties, so `exact=True` makes your way the rule in {', '.join(exact)}."
    if averaged:
        yield (
            f"Only averages over many runs are judged in {', '.join(averaged)}. To have each answer judged, "
            "name the calls that draw the random numbers in the docstring, such as `rng.permutation(n)`."
        )
    if bare:
        yield f"Students get the docstrings as their rules. Write one for {', '.join(bare)}."
    for draft in drafts:
        if draft.for_staff:
            who = "Only your tests mark" if draft.task.id in tested else "Staff mark"
            yield f"{who} `{draft.task.target}`, since {draft.for_staff}."
    for draft in drafts:
        if draft.to_do:
            yield f"`{draft.task.target}` has no drawn check, since {draft.to_do}."
