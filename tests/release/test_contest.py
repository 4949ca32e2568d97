from grader.course.location import open_course
from grader.kit.release.kit import write_kit
from tests.release.commands import edit, grader

FILES = {
    "assignments.yaml": """
seed: 1
hidden_seed: 31415926535897
assignments: [{id: lab, tasks: [{id: predict, target: Net.predict, points: 10}]}]
""",
    "reference/lab/handout.md": "Tell odd from even.",
    "reference/lab/lab.py": """
class Net:
    def fit(self, xs):
        self.modulus = 2

    def predict(self, xs):
        return [x % self.modulus for x in xs]
""",
    "reference/lab/checks.py": """
from grader.authoring import Task

HELD_OUT = {"xs": list(range(20)), "y": [0, 1] * 10}
PRACTICE = {"xs": [0, 1, 30, 31], "y": [0, 1, 0, 1]}
task = Task("predict")
task.threshold("score", "It is good.", [HELD_OUT], truth="y", at_least=0.6, full_at=1, practice=[PRACTICE])
""",
}


def test_a_contest_fails_in_a_kit_until_its_practice_score_would_earn_points(tmp_path):
    (tmp_path / "course/reference/lab").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "course" / name).write_text(text)
    kit = tmp_path / "kit"
    write_kit(open_course(tmp_path / "course"), kit)
    assert "def fit(self, xs):" in (kit / "lab.py").read_text()  # it is no task, but the check calls it
    edit(kit / "lab.py", "raise NotImplementedError", "return [0 for x in xs]")
    done = grader(kit, "check")
    assert (done.returncode, done.stdout.count("FAILED")) == (1, 2), done.stdout + done.stderr
    assert "Its accuracy on the practice data is 0.5." in done.stdout
    edit(kit / "lab.py", "[0 for", "[int(x == 1) for")
    assert grader(kit, "check").returncode == 0
