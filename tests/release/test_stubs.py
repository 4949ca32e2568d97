from textwrap import dedent

import pytest

from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.template import make_templates
from grader.errors import UsageError


def stub(solution, *targets, given=(), manual=(), called=()):
    tasks = [TaskConfig(id=name.rpartition(".")[2], target=name, points=1) for name in targets]
    tasks += [TaskConfig(id=name, points=1, manual=True) for name in manual]
    assignment = AssignmentConfig(id="hw", tasks=tasks, given=list(given))
    return make_templates({"hw.py": dedent(solution).lstrip()}, assignment, {}, called.__contains__)["hw.py"]


def text(lines):
    return dedent(lines).lstrip()


@pytest.mark.parametrize("hashes", ["#", "###"])
def test_only_the_lines_between_markers_go(hashes):
    solution = f"""
        RATE = 0.1  # try others

        def sigmoid(z):
            return 1 / (1 + 2.7**-z)

        def train(xs):
            w = 0
            for x in xs:
                {hashes} BEGIN SOLUTION
                w -= RATE * sigmoid(x)  # secret
                {hashes} END SOLUTION
            loss = w**2  # SOLUTION
            return w, loss
    """
    assert stub(solution, "train") == text("""
        RATE = 0.1  # try others

        def sigmoid(z):
            return 1 / (1 + 2.7**-z)

        def train(xs):
            w = 0
            for x in xs:
                # YOUR CODE HERE
                raise NotImplementedError
            # YOUR CODE HERE
            loss = ...
            return w, loss
    """)


def test_a_task_without_markers_is_blanked_and_takes_its_helpers_with_it():
    solution = '''
        def _shared(x):
            return x

        def _secret(x):
            return _deeper(x)

        def _deeper(x): return x * 7

        def whole(x):
            """Told."""
            # first multiply
            return _secret(_shared(x))
            # by seven

        def short(x): return x + 1

        def gapped(x):
            x = _shared(x)
            # BEGIN SOLUTION
            return x
            # END SOLUTION
    '''
    made = stub(solution, "whole", "short", "gapped")
    assert not [word for word in ("_secret", "_deeper", "multiply", "seven", "+ 1") if word in made]
    assert "def _shared(x):\n    return x" in made
    assert made.count("raise NotImplementedError") == 3


def test_markers_around_definitions_leave_their_signatures():
    solution = '''
        # BEGIN SOLUTION
        def helper():
            return 41

        class Model:
            """A model."""
            def fit(self):
                """Fit."""
                return helper()
            def _private(self):
                return 42
        # END SOLUTION
    '''
    assert stub(solution, "Model.fit") == text('''
        class Model:
            """A model."""
            def fit(self):
                """Fit."""
                raise NotImplementedError
    ''')


def test_a_given_method_is_kept_whole_with_what_it_calls():
    solution = """
        from math import inf, pi

        class LogReg:
            def __init__(self, rate=0.1):
                self.rate = rate
                self._reset()

            def _reset(self):
                self.best = inf

            def _step(self):
                return 1

            def fit(self):
                return self._step()
    """
    made = stub(solution, "LogReg.fit", given=["LogReg.__init__"])
    scope = {}
    exec(made, scope)
    assert vars(scope["LogReg"]()) == {"rate": 0.1, "best": float("inf")}
    assert "_step" not in made
    assert "self.rate" not in stub(solution, "LogReg.fit")
    with pytest.raises(UsageError, match=r"Did you mean 'LogReg\.__init__'"):
        stub(solution, "LogReg.fit", given=["LogReg.__init_"])


def test_variables_are_left_blank():
    solution = """
        data = [3, 1, 2]
        # BEGIN SOLUTION
        ordered = sorted(data)
        middle, spare = ordered[1], 5
        # END SOLUTION
        print(ordered)
        top = max(  # SOLUTION
            data
        )
    """
    assert stub(solution, "middle", "top") == text("""
        data = [3, 1, 2]
        # YOUR CODE HERE
        ordered = ...
        middle = ...
        print(ordered)
        # YOUR CODE HERE
        top = ...
    """)
    unmarked = "data = [3, 1]\nstep = sorted(data)\nlow = [step[0]]\nlow.append(1)\nlow = low * 2\n"
    assert stub(unmarked, "low", given=["data"]) == "data = [3, 1]\nlow = ...\n"


def test_a_written_question_gets_a_place_for_its_answer():
    made = stub("def f():\n    return 1\n", "f", manual=["why"])
    assert made.endswith('# Marked by staff.\nwhy = """\nWrite your answer here.\n"""\n')


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("# BEGIN SOLUTION\n    return 1", "line 2: this BEGIN marker needs"),
        ("# BEGIN SOLUTON\n    return 1\n    # END SOLUTION", "line 4: this END marker has no"),
        ("return 1  # BEGIN SOLUTION\n    # END SOLUTION", "line 2: put this solution marker on a line"),
        ("# BEGIN SOLUTION\n    if x:\n    # END SOLUTION\n        return 1", "around whole statements"),
    ],
)
def test_markers_that_could_leak_or_break_the_template_are_refused(body, message):
    with pytest.raises(UsageError, match=message):
        stub(f"def f(x):\n    {body}\n", "f")


def test_a_given_line_may_start_a_variable_that_the_gap_below_finishes():
    solution = """
        _, plot = subplots()
        # BEGIN SOLUTION
        plot.scatter([1], [2])
        # END SOLUTION
        show()
    """
    assert stub(solution, "plot") == "_, plot = subplots()\n# YOUR CODE HERE\nshow()\n"


def test_a_variable_is_blanked_though_the_next_task_uses_it():
    assert "41" not in stub("first = 41\nsecond = first + 1  # SOLUTION\n", "first", "second")


def test_a_task_that_is_a_whole_class_keeps_the_signatures_of_its_public_methods():
    solution = """
        class Net:
            def __init__(self, w):
                self.w = w

            def forward(self, x):
                return self._secret(x)

            def _secret(self, x):
                return self.w * x
    """
    template, names = stub(solution, "Net", given=["Net.__init__"]), {}
    exec(template, names)
    assert names["Net"](2).w == 2 and "_secret" not in template
    with pytest.raises(NotImplementedError):
        names["Net"](2).forward(x=1)


def test_a_method_that_is_no_task_leaves_its_signature_if_a_check_calls_it():
    solution = '''
        RATE = 0.5

        class Model:
            def fit(self, rate=RATE):
                """Learn."""
                self.w = self._start() * rate

            def _start(self):
                return 41

            def margins(self):
                return 43

            @property
            def size(self):
                return 42

            def predict(self):
                return self.w

            def shown(self):
                return self.name()

            def name(self):
                return "model"
    '''
    assert stub(solution, "Model.predict", given=["Model.shown"], called=["fit", "size", "name"]) == text('''
        RATE = 0.5

        class Model:
            def fit(self, rate=RATE):
                """Learn."""
                raise NotImplementedError

            def predict(self):
                raise NotImplementedError

            def shown(self):
                return self.name()

            def name(self):
                return "model"
    ''')
