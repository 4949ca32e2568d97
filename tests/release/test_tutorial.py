import re
import shlex
from pathlib import Path

from grader.course.location import builtin_root, open_course
from tests.release.commands import edit, grader

TEXT = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?:`([\w./]+)`:\n\n)?```(\w+)\n(.*?)```", TEXT, re.DOTALL)


def test_the_tutorial_works_as_written(tmp_path):
    folder, said = tmp_path, ""
    for file, language, content in BLOCKS:
        if language != "sh":
            (folder / file).parent.mkdir(exist_ok=True)
            with (folder / file).open("a", encoding="utf-8") as stream:
                stream.write(content)
            continue
        for program, *arguments in map(shlex.split, content.splitlines()):
            if program == "cd":
                folder /= arguments[0]
                seed = open_course(folder).config.hidden_seed
                assert seed > 10**17
                assert seed != open_course(builtin_root()).config.hidden_seed
                edit(folder / "assignments.yaml", str(seed), "4815162342108815")  # for a repeatable test
            else:
                done = grader(folder, *arguments)
                assert (program, done.returncode) == ("grader", 0), done.stdout + done.stderr
                said += done.stdout

    assert re.search(r"2 of 2 +known mistakes", said)
    stubs = sorted(path.name for path in (folder / "student_template").iterdir())
    assert stubs == ["adaboost.py", "decision_tree.py", "knn.py", "naive_bayes.py"]
    kit = tmp_path / "knn-kit"
    assert [path.name for path in kit.glob("*.py")] == ["knn.py"]
    other_ties = (folder / "reference/knn/knn.py").read_text().replace("max(votes,", "max(votes[::-1],")
    (kit / "knn.py").write_text(other_ties)
    assert grader(kit, "check").returncode == 0


def test_the_tutorial_is_under_100_lines():
    assert sum(content.count("\n") for file, _, content in BLOCKS if file) < 100
