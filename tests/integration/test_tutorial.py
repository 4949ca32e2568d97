import re
import shlex
from pathlib import Path

from grader.course.location import builtin_root, open_course
from grader.kit.release.new_course import write_course
from tests.release.commands import edit, grader

TEXT = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?:`([\w./]+)`:\n\n)?```(\w+)\n(.*?)```", TEXT, re.DOTALL)


def test_the_tutorial_works_as_written(tmp_path):
    folder, said = tmp_path / "course", ""
    for file, language, content in BLOCKS:
        if language == "text":
            assert content in said
            continue
        if language != "sh":
            (folder / file).parent.mkdir(exist_ok=True)
            with (folder / file).open("a", encoding="utf-8") as stream:
                stream.write(content)
            continue
        for program, *arguments in map(shlex.split, content.splitlines()):
            done = grader(folder, *arguments)
            assert (program, done.returncode) == ("grader", 0), done.stdout + done.stderr
            said += done.stdout
            if arguments[0] == "new":
                seed = open_course(folder).config.hidden_seed
                assert seed > 10**17
                edit(folder / "assignments.yaml", str(seed), "4815162342108815")  # for a repeatable test

    kit = tmp_path / "knn-kit"
    other_style = BLOCKS[0][2].replace(
        "np.sqrt(np.sum((X - query) ** 2, axis=1))", "np.linalg.norm(query - X, axis=1)"
    )
    assert other_style != BLOCKS[0][2]
    (kit / "knn.py").write_text(other_style)
    assert grader(kit, "check").returncode == 0


def test_init_gives_a_course_its_own_seed_and_templates(tmp_path):
    write_course(tmp_path)
    assert open_course(tmp_path).config.hidden_seed != open_course(builtin_root()).config.hidden_seed
    stubs = sorted(path.name for path in tmp_path.glob("student_template/*.py"))
    assert stubs == ["adaboost.py", "decision_tree.py", "naive_bayes.py"]
