import pytest

from grader.commands import workers
from tests.conftest import QuickGrader


@pytest.fixture(scope="module", autouse=True)
def quick_workers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "Grader", QuickGrader)
        yield
