"""Finding the variants of the solution that pass every check of a task."""

import textwrap
from dataclasses import dataclass

from grader.audit.experiments import AuditFinding, Experiment
from grader.audit.programs import Files
from grader.authoring.mistakes import Equivalent
from grader.course.bank.selection import in_turns
from grader.course.known_mistakes import known_in
from grader.course.task_variants import task_variants
from grader.grading.check_runner import run_checks
from grader.grading.runs import CheckRun
from grader.grading.suite import CourseError, LoadedTask, Verdict
from grader.pipeline import Grader
from grader.source.edits.variants import IGNORED_ARGUMENT, SHORTENED_INPUT, Variant
from grader.source.text import without_layout
from grader.variants import programs

_CAUGHT = "variants of the solution, each with one slip, fail a check"
# Survivors of these kinds are mostly other spellings of the solution, so they are listed last.
_OFTEN_RIGHT = ("arguments", "axis", "brackets", "extra", "function", "order", "sequence", "variable")


@dataclass
class VariantsOfTask(Experiment):
    solution: Files
    template: Files
    task: str
    most: int | None  # to try, the likeliest slips first

    def run(self, grader: Grader) -> list[AuditFinding]:
        task = grader.suites[self.assignment].tasks[self.task]
        file = task.assignment.file_of(task.config)
        given = {line.strip() for line in self.template[file].split("\n")}
        declared = known_in(task.code).equivalents
        variants = task_variants(task.code, task.config)
        telling = [each for each in variants if not _is_excused(each, given, declared)]
        findings = []
        for variant in sorted(telling[: self.most], key=lambda each: each.kind in _OFTEN_RIGHT):
            survives = _passes_cases(task, file, variant) and self.passes_tests(grader, task, file, variant)
            findings.append(AuditFinding(_CAUGHT, survivor=_described(variant) if survives else ""))
        return findings

    def passes_tests(self, grader: Grader, task: LoadedTask, file: str, variant: Variant) -> bool:
        tests = [CheckRun(check) for check in task.checks if check.test]
        tests.sort(key=lambda run: run.check.hidden)
        if not tests:
            return True
        files = {name: text.encode() for name, text in (self.solution | {file: variant.source}).items()}
        with grader.launcher.runner(task.assignment, files) as runner:
            # As after a timeout, the limits are short: some variants never stop.
            run_checks(runner, tests, task.limits.task_seconds, after_timeout=True, until_failure=True)
        return not any(test.has_failed for test in tests)


def _passes_cases(task: LoadedTask, file: str, variant: Variant) -> bool:
    program = programs.program_of(file, variant)
    by_check = [[(check, case) for case in check.cases] for check in task.checks if not check.test]
    for check, case in in_turns(by_check):  # most variants fail the first case of one of the checks
        outcomes = programs.outcomes_of(task.suite.solution, program, check.call, case.arguments)
        assert outcomes  # only its ties could make them too many
        try:
            if outcomes[0].changed or check.verdict(case, outcomes[0]) is Verdict.WRONG:
                return False
        except CourseError:  # a judge need not foresee every wrong answer
            return False
    return True


def _is_excused(variant: Variant, given: set[str], declared: list[Equivalent]) -> bool:
    """If it changes nothing that a student writes, or the author has declared it right."""
    if variant.kind == SHORTENED_INPUT:  # it changes nothing where the arguments are numbers
        return True
    if variant.before and all(line.strip() in given for line in variant.before.split("\n")):
        return True
    # However the solution has been formatted since. A dropped statement may be named by what it was.
    first_line = variant.before.partition("\n")[0]
    names = {without_layout(text) for text in (variant.after, f"{variant.after} # was: {first_line}")}
    return any(each.function == variant.function and without_layout(each.line) in names for each in declared)


def _described(variant: Variant) -> str:
    if variant.kind == IGNORED_ARGUMENT:
        return f"{variant.function} ignores `{variant.after.partition(' =')[0]}`"
    before, after = textwrap.indent(variant.before, "  - "), textwrap.indent(variant.after, "  + ")
    return f"{variant.function}, line {variant.line}\n{before}\n{after}"
