import hypothesis.extra.numpy  # noqa: F401  (once here, and not again in each forked worker)
import pytest

from grader.pipeline import Grader, Scope, workers


class TerseGrader(Grader):
    """Evidence and the search for the faulty line take most of the time, and change no score."""

    def grade(self, submission, only=None):
        return super().grade(submission, only, Scope(evidence=False, mending=False))


@pytest.fixture(scope="module", autouse=True)
def terse_workers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "Grader", TerseGrader)
        yield
