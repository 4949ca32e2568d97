"""The calls that tests make, as ordinary cases with the solution's answers.

They earn nothing. They lead the search for the faulty line, which cannot run a test for each edit.
"""

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import same_as
from grader.data.plain_types import first_opaque
from grader.data.source import imports_for
from grader.pytests.call_log import CallScript
from grader.pytests.outcomes import PytestOutcome
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe, bytecode_of
from grader.sandbox.runner import Runner

PROBE = "replay_calls"
SOURCE = f"""

def {PROBE}(student, names, imports, code, compiled={{}}):
    answers = []
    scope = {{name: getattr(student, name) for name in names}} | {{"print": answers.append}}
    if code not in compiled:
        compiled[code] = compile(imports + code, "<probes>", "exec")
    exec(compiled[code], scope)
    return answers[0] if len(answers) == 1 else answers
"""
_MAX_CASES, _MAX_BYTES = 24, 20_000  # the search runs each case for many edits


def guide_cases(runs: list[PytestOutcome], solution: Runner) -> list[StoredCase]:
    """`runs` are of one test on the solution, outside."""
    cases = []
    for run in runs[:_MAX_CASES]:
        script = CallScript(run.log) if run.log else None
        if script and "print(" in script.body:
            imports = "".join(f"{line}\n" for line in imports_for(script.body))
            case = wire.encode_case({"names": list(script.names), "imports": imports, "code": script.body})
            if len(case) < _MAX_BYTES and case not in cases:
                cases.append(case)
    limits, stored = solution.limits, []
    outcomes = solution.ask(
        Probe(PROBE, bytecode_of(SOURCE)), cases, limits.call_seconds, Budget(limits.task_seconds)
    )
    for case, outcome in zip(cases, outcomes, strict=False):
        if not outcome.fault and len(outcome.answer) < _MAX_BYTES:
            answer = wire.decode_answer(outcome.answer)
            if not first_opaque(answer):
                stored.append(StoredCase(case, outcome.answer, encode_pattern(same_as(answer))))
    return sorted(stored, key=lambda case: len(case.arguments))
