import zipfile
from datetime import UTC, datetime

import pytest

from grader.errors import UsageError
from grader.intake.limits import Refused
from grader.intake.tidy import read_submission
from grader.lms.download import read_class
from grader.lms.entry import Person
from tests.intake.downloads import LAYOUTS, build, write_files, zipped

MODULES = ["naive_bayes", "decision_tree"]
CODE = b"x = 1\n"


def work(number):
    files = {"naive_bayes.py": f"import utils\nx = {number}\n".encode(), "utils.py": f"y = {number}".encode()}
    return files | ({"decision_tree.py": f"x = -{number}\n".encode()} if number % 3 else {})


@pytest.fixture
def read(tmp_path):
    def read_zip(files, roster=None):
        (tmp_path / "class.zip").write_bytes(zipped(files))
        return read_class(tmp_path / "class.zip", MODULES, roster)

    return read_zip


def doubted(download):
    return [entry.student for entry in download.entries if entry.doubts]


def students(download):
    return [entry.student for entry in download.entries]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_messy_download_gives_what_clean_folders_give(layout, tmp_path):
    built = build(layout, tmp_path, [work(number) for number in range(30)], MODULES)
    download = read_class(built.path, MODULES)
    assert (download.layout, download.attention) == (layout, [])
    entries = {entry.student: entry for entry in download.entries}
    assert len(entries) == 30
    for student in built.students:
        # Without a roster, "Lab_3_s_7" could as well be the user "7" of "Lab_3_s".
        entry = entries[student.entry.removeprefix("s_" * (layout == "blackboard"))]
        clean = read_submission(write_files(tmp_path / student.login, student.files), MODULES)
        assert entry.load().program == clean.files == student.files
        assert entry.late == (student.late if layout == "canvas" else None)
        times = {"blackboard": student.time, "brightspace": student.time}
        assert entry.submitted == (times | {"gradescope": student.time.replace(tzinfo=UTC)}).get(layout)


def test_an_unpacked_download_and_resaved_modules_behave_the_same(tmp_path):
    built = build("moodle", tmp_path, [{"naive_bayes.py": CODE}] * 8, MODULES, resave=True)
    with zipfile.ZipFile(built.path) as archive:
        archive.extractall(tmp_path / "unpacked" / "inner")
    entries = read_class(tmp_path / "unpacked", MODULES).entries
    assert len(entries) == 8
    for entry in entries:
        names = {}
        exec(entry.load().files["naive_bayes.py"], names)
        assert names["x"] == 1


def test_loading_does_not_list_the_class_s_zip_again(read, monkeypatch):
    download = read({"a/naive_bayes.py": CODE, "b/naive_bayes.py": CODE})
    monkeypatch.delattr(zipfile, "ZipFile")
    assert download.entries[1].load().files == {"naive_bayes.py": CODE}


def test_one_bad_submission_is_refused_alone(read):
    download = read({"a/naive_bayes.py": CODE, "b.zip": b"PK", "c/../a/naive_bayes.py": b"", "d.rar": b""})
    good, *bad = download.entries
    assert good.load().files == {"naive_bayes.py": CODE}
    for entry, reason in zip(bad, ["damaged", "outside", "Hand in a zip"], strict=True):
        with pytest.raises(Refused, match=reason):
            entry.load()


def test_a_zip_beside_its_folder_is_one_student_if_they_agree(read):
    inner = zipped({"naive_bayes.py": CODE})
    same, different = read(
        {"a/naive_bayes.py": CODE, "a.zip": inner, "b/naive_bayes.py": b"", "b.zip": inner}
    ).entries
    assert same.load().files == {"naive_bayes.py": CODE}
    with pytest.raises(Refused, match="different copies"):
        different.load()


def test_ids_are_distinct_file_names_on_any_system(read):
    names = ["Ana", "ana", "a<b", "a>b", "é" * 200, "Ines Okafor"]
    ids = students(read({f"{name}/naive_bayes.py": CODE for name in names}))
    assert len({id.casefold() for id in ids}) == 6
    assert {"Ana", "Ines Okafor"} < set(ids)
    assert all(len(id.encode()) < 200 and not set(id) & set("<>") for id in ids)


def test_what_is_no_student_s_is_listed_and_our_own_output_is_not(tmp_path):
    files = {"a/naive_bayes.py": CODE, "b/x.txt": b"", "marks.xlsx": b"", "out/index.html": b""}
    course = {"assignments.yaml": b"", "reference/naive_bayes.py": CODE}
    download = read_class(write_files(tmp_path, files | course), MODULES, ignore=[tmp_path / "out"])
    assert students(download) == ["a", "b"]
    assert "marks.xlsx" in download.attention[0].text


@pytest.mark.parametrize("files", [["a/naive_bayes.py"], ["a/nb/naive_bayes.py", "a/dt/decision_tree.py"]])
def test_a_class_of_one_keeps_its_student_s_name(tmp_path, files):
    assert students(read_class(write_files(tmp_path, dict.fromkeys(files, CODE)), MODULES)) == ["a"]


@pytest.mark.parametrize("files", [{}, {"naive_bayes.py": CODE}, {"naive_bayes.py": CODE, "data/x.csv": b""}])
def test_one_submission_is_not_a_class(read, files):
    with pytest.raises(UsageError, match="grader check"):
        read(files)


def test_numbered_zips_are_not_taken_for_canvas(read):
    download = read({f"{name}_2026_03_lab.zip": b"" for name in ("ana", "bo", "cy")})
    assert (download.layout, len(download.entries)) == ("plain", 3)


def test_canvas_names_with_extra_numbers(read):
    files = dict.fromkeys(
        [
            "ana_4100_880010_naive_bayes.py",
            "team_7_4101_880011_naive_bayes.py",
            "bo_4102_880012_3_naive_bayes.py",
        ],
        CODE,
    )
    guessed = read(files)
    known = read(files, [Person(None, {"canvas": id}) for id in ("4100", "4101", "4102")])
    assert students(guessed) == students(known) == ["ana_4100", "bo_4102", "team_7_4101"]
    assert (doubted(guessed), doubted(known)) == (["bo_4102", "team_7_4101"], [])


def test_canvas_anonymous_and_link_entries(read):
    anonymous, linked = read(
        {"LATE_anon_k3Zq9_880012_naive_bayes.py": CODE, "bo_4102_link.html": b""}
    ).entries
    assert (anonymous.student, anonymous.late, anonymous.name) == ("anon_k3Zq9", True, None)
    with pytest.raises(Refused, match="Only text or a link"):
        linked.load()


def test_every_attempt_is_kept(read):
    download = read(
        {
            "1-9 - Ana Ruiz - Mar 1, 2026 1205 AM/naive_bayes.py": CODE,
            "1-9 - Ana Ruiz - Mar 1, 2026 905 AM - decision_tree.py": CODE,
        }
    )
    assert list(download.entries[0].load().files) == ["decision_tree.py"]
    assert list(download.entries[0].earlier[0].load().files) == ["naive_bayes.py"]


def test_attempts_with_dates_in_another_language_are_not_ordered_by_guess(read):
    (entry,) = read({f"1-9 - Ana - {day} mars 2026 09h05/naive_bayes.py": CODE for day in (9, 10)}).entries
    with pytest.raises(Refused, match="which attempt"):
        entry.load()


def test_gradescope_groups_and_odd_metadata(read):
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: !binary |-\n      Wm/Dqw==\n"
        "    :sid: 0041\n    :email: z@x.edu\n"
        "  - :name: Ana\n    :sid:\n    :email: a@x.edu\n"
        "  :created_at: 2026-03-01 10:00:00.000000000 -08:00\n"
        "submission_2:\n  :submitters:\n"
    )
    files = {f"submission_{n}/naive_bayes.py": CODE for n in (1, 2)}
    download = read(files | {"submission_metadata.yml": metadata})
    group = download.entries[0]
    assert group.people == [
        Person("Ana", {"email": "a@x.edu"}),
        Person("Zoë", {"id": "0041", "email": "z@x.edu"}),
    ]
    assert group.submitted == datetime(2026, 3, 1, 18, tzinfo=UTC)
    assert doubted(download) == ["submission_2"]
