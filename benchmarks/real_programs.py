"""Feedback on real students' wrong programs, with one drawn check a task and no catalogue.

    python -m benchmarks.real_programs FOLDER [--part held_out] [--sample 100]

FOLDER holds question_1 to question_5 of data.zip in https://github.com/githubhuyang/refactory: programs by
students of the National University of Singapore, published with Hu, Ahmed, Mechtaev, Leong and Roychoudhury,
"Re-factoring based Program Repair applied to Programming Assignments", ASE 2019. None of it is kept here.
"""

import argparse
import ast
import hashlib
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.timing import write_files
from grader.course.bank.store import open_banks
from grader.course.launcher import open_launcher, settings_for
from grader.course.location import open_course
from grader.pipeline import Grader
from grader.report.outline import outline
from grader.result import Result
from grader.submission import Submission

QUESTIONS = ("question_1", "question_2", "question_3", "question_4", "question_5")
_HEAD = "from hypothesis import strategies as st\nfrom grader.authoring import Task\n"
COURSE = {
    "assignments.yaml": """seed: 1
hidden_seed: 740218365590127733
limits: {call_seconds: 1}
assignments:
  - {id: question_1, tasks: [{id: search, points: 1}]}
  - id: question_2
    tasks:
      - {id: unique_day, points: 1}
      - {id: unique_month, points: 1}
      - {id: contains_unique_day, points: 1, uses: [unique_day]}
  - {id: question_3, tasks: [{id: remove_extras, points: 1, may_change: [lst]}]}
  - {id: question_4, tasks: [{id: sort_age, points: 1, may_change: [lst]}]}
  - {id: question_5, tasks: [{id: top_k, points: 1, may_change: [lst]}]}
""",
    "reference/question_1/checks.py": f"""{_HEAD}
numbers = st.integers(-9, 9)
rising = st.lists(numbers, max_size=7).map(sorted)
search = Task("search")
cases = st.fixed_dictionaries({{"x": numbers, "seq": rising | rising.map(tuple)}})
search.check("any", "It gives the first position at which x keeps the order.", cases)
""",
    "reference/question_2/checks.py": f"""{_HEAD}
months, days = st.sampled_from(["May", "June", "July", "August"]), st.sampled_from(["14", "15", "16", "17"])
birthdays = st.lists(st.tuples(months, days), min_size=1, max_size=7, unique=True).map(tuple)
by_day = st.fixed_dictionaries({{"day": days, "possible_birthdays": birthdays}})
by_month = st.fixed_dictionaries({{"month": months, "possible_birthdays": birthdays}})
day, month, both = Task("unique_day"), Task("unique_month"), Task("contains_unique_day")
day.check("any", "It says whether the day occurs exactly once.", by_day)
month.check("any", "It says whether the month occurs exactly once.", by_month)
both.check("any", "It says whether the month has a day that occurs exactly once.", by_month)
""",
    "reference/question_3/checks.py": f"""{_HEAD}
remove_extras = Task("remove_extras")
cases = st.fixed_dictionaries({{"lst": st.lists(st.integers(0, 6), max_size=8)}})
remove_extras.check("any", "It keeps the first of each value, in order.", cases)
""",
    "reference/question_4/checks.py": f"""{_HEAD}
people = st.lists(st.tuples(st.sampled_from("MF"), st.integers(1, 60)), max_size=7, unique_by=lambda p: p[1])
Task("sort_age").check("any", "It puts the oldest first.", st.fixed_dictionaries({{"lst": people}}))
""",
    "reference/question_5/checks.py": f"""{_HEAD}
def cases(lst):
    return st.fixed_dictionaries({{"lst": st.just(lst), "k": st.integers(0, len(lst))}})
lists = st.lists(st.integers(-9, 9), min_size=1, max_size=8)
Task("top_k").check("any", "It gives the k largest, the largest first.", lists.flatmap(cases))
""",
}


def write_course(folder: Path, data: Path) -> Path:
    solutions = {
        f"reference/{q}/{q}.py": (data / q / "code/reference/reference.py").read_text() for q in QUESTIONS
    }
    return write_files(folder, COURSE | solutions)


def programs(data: Path, question: str, part: str) -> list[Path]:
    """A hash of the name puts each in one half, and orders the half for sampling."""
    paths = (data / question / "code/wrong").glob("*.py")
    hashed = sorted((hashlib.sha256(path.name.encode()).digest(), path) for path in paths)
    return [path for digest, path in hashed if digest[-1] % 2 == (part == "held_out")]


def most_items(code: str) -> int:
    """In any argument of the case that is shown."""
    values = [ast.literal_eval(node.value) for node in ast.parse(code).body if isinstance(node, ast.Assign)]
    return max((len(value) for value in values if isinstance(value, list | tuple)), default=0)


def tally(result: Result) -> Counter[str]:
    """A program counts if a task that it fails has the feedback."""
    failed = [task for task in outline(result).tasks if task.result.status == "failed"]
    tasks, shown = [task.result for task in failed], [task.lead.code for task in failed if task.lead]
    has_pattern = any(text.startswith("On the public cases") for task in tasks for text in task.observations)
    has_line, has_diagnosis = any(task.location for task in tasks), any(task.diagnosis for task in tasks)
    return Counter(
        {
            "programs": 1,
            "lose points": int(result.score < result.max_score),
            "fail a task that they attempt": int(bool(tasks)),
            "get a line": int(has_line),
            "get a line in each such task": int(has_line and all(task.location for task in tasks)),
            "get a line, a diagnosis or a pattern": int(has_line or has_diagnosis or has_pattern),
            "inputs shown": len(shown),
            "of at most three items": sum(most_items(code) <= 3 for code in shown),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("tuning", "held_out"), default="held_out")
    parser.add_argument("--sample", type=int, help="programs a question; all by default")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        course = open_course(write_course(Path(folder), arguments.folder))
        with open_launcher(settings_for(course, confine=True)) as launcher:
            grader = Grader(course, open_banks(course), launcher)
            for question in QUESTIONS:
                counts: Counter[str] = Counter()
                for path in programs(arguments.folder, question, arguments.part)[: arguments.sample]:
                    submission = Submission(student=path.stem, files={f"{question}.py": path.read_bytes()})
                    counts.update(tally(grader.grade(submission, {question: None})))
                print(f"{question}: " + ", ".join(f"{n} {what}" for what, n in counts.items()), flush=True)
                total.update(counts)
    print("in all: " + ", ".join(f"{n} {what}" for what, n in total.items()))


if __name__ == "__main__":
    main()
