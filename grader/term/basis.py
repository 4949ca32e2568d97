from types import SimpleNamespace

from grader.software import software_digest


def software_digests() -> SimpleNamespace:
    return SimpleNamespace(everything=software_digest())
