"""Drawing the bank of one assignment. `store` runs this module in a process of its own."""

import ast
import math
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from hypothesis.configuration import set_hypothesis_home_dir
from msgspec import msgpack

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear
from grader.course.bank.admission import admit
from grader.course.bank.examples import examples
from grader.course.bank.format import UNCHANGED, Bank, StoredCase, StoredCheck, StoredTask
from grader.course.bank.store import bank_digest, write_bank
from grader.course.code import CourseCode
from grader.course.config import CourseConfig, TaskConfig
from grader.course.config_file import suggestion
from grader.course.definitions import find_function
from grader.course.location import CONFIG_FILE, Course
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.data.show import source_of
from grader.errors import UsageError
from grader.sandbox.child.calls import Call, bind


def build_bank(code: CourseCode) -> Bank:
    bank = Bank(digest=bank_digest(code.course, code.assignment), probes=code.probe_source, tasks={})
    for task in code.assignment.tasks:
        bank.tasks[task.id] = _TaskBuilder(code, bank, task).build()
    return bank


class _TaskBuilder:
    def __init__(self, code: CourseCode, bank: Bank, task: TaskConfig) -> None:
        self.code, self.bank, self.task = code, bank, task
        self.checks = list(code.checks[task.id].values())
        self.place = f"{code.course.root / CONFIG_FILE}: task {task.id!r} of {code.assignment.id}"
        self.solution = code.solution
        function = find_function(ast.parse(code.course.solution(code.assignment)), task.target)
        if function is None:
            raise UsageError(f"{self.place}: the solution has no `{task.target}`. Set the task's `target`.")
        parameters = tuple(argument.arg for argument in function.args.posonlyargs + function.args.args)
        self.stored = StoredTask(target=task.target, parameters=parameters, checks=[])

    def build(self) -> StoredTask:
        ids = [check.id for check in self.checks]
        if not ids:
            raise UsageError(f"{self.place} has no check. Add a `Task` for it to checks.py.")
        for name in sorted({*self.task.hidden, *self.task.public} - set(ids)):
            raise UsageError(f"{self.place} has no check {name!r}. {suggestion(name, ids)}")
        for check in self.checks:
            with self.code.blaming_the_author(f"In the check {check.id!r} of {check.declared_at}."):
                self.stored.checks += self.store(check)
        cases = (wire.decode_case(case.arguments) for check in self.stored.checks for case in check.cases)
        mutable = (np.ndarray, list, dict)
        self.stored.has_mutable_arguments = any(
            isinstance(v, mutable) for case in cases for v in dict(case).values()
        )
        return self.stored

    def visibilities(self, check: Check) -> list[bool]:
        """Whether each of the check's parts is hidden."""
        if check.id in self.task.hidden or (check.judge and not check.is_law):
            return [True]
        return (
            [False, True]
            if check.is_drawn and not check.is_law and check.id not in self.task.public
            else [False]
        )

    def store(self, check: Check) -> Iterator[StoredCheck]:
        if check.id == UNCHANGED:
            raise ValueError(f"{UNCHANGED!r} is the id of a built-in check")
        probe_name = self.code.probe_name(check)
        solve = bind(self.bank.probe(self.stored, probe_name), self.solution)
        seen: set[bytes] = set()  # so that no hidden case repeats a public one
        for hidden in self.visibilities(check):
            cases = sorted(self.cases(check, solve, hidden, seen), key=lambda case: len(case.arguments))
            yield StoredCheck(
                name=check.id,
                rule=check.rule,
                probe=probe_name,
                cases=cases,
                weight=check.weight,
                hidden=hidden,
                has_twin=len(self.visibilities(check)) == 2,
                weak=check.weak or _one_answer_passes(cases),
                is_drawn=check.is_drawn,
                is_law=check.is_law,
            )

    def cases(self, check: Check, solve: Call, hidden: bool, seen: set[bytes]) -> list[StoredCase]:
        if isinstance(check.cases, Sequence):
            return [self.admit(check, solve, _encoded(example), is_fixed=True) for example in check.cases]
        config = self.code.course.config
        wanted = self.count(check, hidden)
        seed = config.hidden_seed if hidden else config.seed
        key = f"{seed}/{self.code.assignment.id}/{check.task}/{check.id}"
        admitted: list[StoredCase] = []
        refusals: Counter[str] = Counter()
        for arguments in map(_encoded, examples(check.cases, wanted, key)):
            if arguments not in seen:
                seen.add(arguments)
                try:
                    admitted.append(self.admit(check, solve, arguments, is_fixed=False))
                except Unclear as reason:
                    refusals[str(reason)] += 1
            if len(admitted) == wanted:
                return admitted
        reasons = "".join(f"; {count} were refused: {reason}" for reason, count in refusals.most_common(3))
        raise ValueError(
            f"the strategy gave {len(admitted)} usable new cases of the {wanted} wanted{reasons}. "
            "Widen it, or lower the check's `count`"
        )

    def count(self, check: Check, hidden: bool) -> int:
        counts = self.code.course.config.cases_per_task
        sharing = [
            c for c in self.checks if c.is_drawn and c.count is None and hidden in self.visibilities(c)
        ]
        return check.count or math.ceil((counts.hidden if hidden else counts.public) / len(sharing))

    def admit(self, check: Check, solve: Call, arguments: bytes, *, is_fixed: bool) -> StoredCase:
        try:
            return admit(check, solve, arguments, self.code.assignment.given)
        except Exception as error:
            if isinstance(error, Unclear) and not is_fixed:
                raise
            case = source_of(dict(wire.decode_case(arguments)))[:1500]
            with self.code.blaming_the_author(f"In the check {check.id!r} of {check.declared_at}, on {case}"):
                raise


def _encoded(example: object) -> bytes:
    if not isinstance(example, Mapping):
        raise TypeError(f"a case is a dict of arguments by name, not {type(example).__name__}")
    return wire.encode_case(example)


def _one_answer_passes(cases: list[StoredCase]) -> bool:
    patterns = [decode_pattern(case.accepted) for case in cases if case.accepted]
    answers = (wire.decode_answer(case.answer) for case in cases)
    return bool(patterns) and any(all(pattern.accepts(answer) for pattern in patterns) for answer in answers)


def _main() -> None:
    root, config, id, path = msgpack.decode(sys.stdin.buffer.read(), type=tuple[str, CourseConfig, str, str])
    (assignment,) = [assignment for assignment in config.assignments if assignment.id == id]
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            write_bank(
                Path(path), build_bank(CourseCode(Course(Path(root), config, [assignment]), assignment))
            )
        except UsageError as error:
            print(error, file=sys.stderr)
            sys.exit(error.exit_status)


if __name__ == "__main__":
    _main()
