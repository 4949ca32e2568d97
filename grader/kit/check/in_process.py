"""Putting cases to code in the student's own process: a notebook's kernel, or pytest."""

import ast
import contextlib
import importlib
import inspect
import io
import linecache
import sys
import textwrap
import traceback
import types
import warnings
from collections.abc import Sequence
from typing import Any, Self

from grader.child.calls import bind, put_case, watching
from grader.child.chance import fixed_chance
from grader.course.importing import definitions_of
from grader.course.packages import importable
from grader.grading.suite import Suite
from grader.loader.namespace import namespace_of
from grader.loader.notebook_tools import DISPLAY_PACKAGES
from grader.result import Frame, Note
from grader.sandbox.channel import Budget
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.faults import MAX_FRAMES, fault_of
from grader.sandbox.messages import Fault, Load, Loaded, Outcome, Probe, Target
from grader.sandbox.runner import Runner
from grader.source.dependencies import names_in_code
from grader.source.scan import module_name
from grader.source.statements import is_stub

CELL = "your cell"


class InProcessRunner(Runner):
    def __init__(self, suite: Suite, module: types.ModuleType, scope: dict[str, Any]) -> None:
        """`scope` is the dict in which the student's functions find their globals."""
        files = dict.fromkeys(suite.assignment.task_files, b"")
        self.assignment, self.rules = suite.assignment, suite.course.config.rules(suite.assignment)
        request = Load(definitions=definitions_of(self.assignment))
        super().__init__(None, request, self.rules.limits, files)  # type: ignore[arg-type]
        self.module = self.live_module = module
        self.scope = scope

    @classmethod
    def of_kernel(cls, suite: Suite, scope: dict[str, Any]) -> Self:
        """Tasks in other files than the notebook are those that the kernel has imported."""
        notebook = types.ModuleType(suite.assignment.id)
        vars(notebook).update({name: value for name, value in scope.items() if not name.startswith("__")})
        modules = dict.fromkeys(suite.assignment.task_files, notebook)
        for file in modules:
            if len(modules) > 1 and (suite.course.root / file).exists():
                modules[file] = importlib.import_module(module_name(file))
        return cls(suite, namespace_of(modules, definitions_of(suite.assignment)), scope)

    def load(self) -> Loaded:
        return Loaded(
            {task.target: self.describe(task.target) for task in self.assignment.tasks}, self.notes()
        )

    def notes(self) -> list[Note]:
        """A kernel can import anything, and grading cannot."""
        notes = []
        for name in sorted(self.names_used() & self.scope.keys()):
            value = self.scope[name]
            module = value.__name__ if inspect.ismodule(value) else str(getattr(value, "__module__", ""))
            if not self.is_allowed(module):
                text = f"`{name}` comes from {module}, which this assignment does not allow"
                notes.append(Note(f"{text}. Code that uses it will fail in grading."))
        return notes

    def names_used(self) -> set[str]:
        """By the student's functions and methods."""
        values = list(self.scope.values())
        values += [member for value in values if isinstance(value, type) for member in vars(value).values()]
        own = [value for value in values if inspect.isfunction(value) and value.__globals__ is self.scope]
        return {name for function in own for name in names_in_code(function.__code__)}

    def is_allowed(self, module: str) -> bool:
        if f"{module}.".startswith(tuple(f"{each}." for each in self.rules.forbidden_imports)):
            return False
        package, allowed = module.partition(".")[0], self.rules.allowed_imports
        is_installed = "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
        return not is_installed or package in (*DISPLAY_PACKAGES, *allowed) or package in importable(allowed)

    def describe(self, target: str) -> Target:
        found: Any = self.module
        for name in target.split("."):
            if not hasattr(found, name):
                return Target("missing")
            found = getattr(found, name)
        if inspect.isfunction(found):
            with contextlib.suppress(OSError, SyntaxError):
                source = textwrap.dedent(inspect.getsource(found))
                return Target("stub" if is_stub(ast.parse(source).body[0], source.split("\n")) else "written")
        return Target("stub" if found is ... else "written")

    def service(self, name: str, payload: bytes, seconds: float, budget: Budget) -> Fault:
        return Fault("crash", "Unavailable", "A kernel has none of the sandbox's services.")

    def ask(
        self,
        probe: Probe,
        cases: list[bytes],
        seconds: float,
        budget: Budget,
        *,
        hidden: bool = False,
        watched: Sequence[str] = (),
    ) -> list[Outcome]:
        outcomes = []
        for case in cases:
            with (
                contextlib.redirect_stdout(io.StringIO()) as printed,
                warnings.catch_warnings(action="ignore"),
                watching(self.module, list(watched)) if watched else contextlib.nullcontext(()) as called,
            ):
                outcome = self.outcome_of(probe, case, seconds)
            outcomes.append(outcome)
            outcome.called = sorted(called)
            outcome.printed = printed.getvalue()[: self.limits.output_kb * 1024]
            if outcome.fault and outcome.fault.is_fatal:
                break
        return outcomes

    def put(self, probe: Probe, case: bytes) -> Outcome:
        """With no limit of time. It raises what the student's code raises, for a debugger to follow."""
        with fixed_chance(case):
            return put_case(bind(probe, self.module), case, self.assignment.given)

    def outcome_of(self, probe: Probe, case: bytes, seconds: float) -> Outcome:
        try:
            with cpu_limit(seconds):
                return self.put(probe, case)
        except OutOfTime as error:
            return Outcome(fault=Fault("timeout", "Timeout", "", self.frames(error)))
        except (Exception, SystemExit) as error:
            fault = fault_of(error, [])
            fault.frames = self.frames(error)
            return Outcome(fault=fault)

    def frames(self, error: BaseException) -> list[Frame]:
        steps = traceback.walk_tb(error.__traceback__)
        places = dict.fromkeys((frame.f_code, line) for frame, line in steps if frame.f_globals is self.scope)
        return [
            Frame(CELL, line, code.co_name, linecache.getline(code.co_filename, line).strip())
            for code, line in list(places)[-MAX_FRAMES:]
        ]
