"""Fuzzes the reader of a student's replies. It needs atheris.

python -m tests.fuzz.replies -max_total_time=300
"""

import sys

import atheris

with atheris.instrument_imports(include=["grader"]):
    from tests.data.test_replies import read_replies

if __name__ == "__main__":
    atheris.Setup(sys.argv, read_replies)
    atheris.Fuzz()
