"""From a platform's download and export, through `grader grade`, to what its importers would make of ours."""

import csv
import io
import re
import zipfile

import pytest
from click.testing import CliRunner

from grader.commands import main
from tests.intake.downloads import zipped
from tests.toys import SOLUTION, source

WORK = {"ana": SOLUTION, "bo": source(largest="raise NotImplementedError")}


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def files_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


class Canvas:
    names = ("ruizana_11_801_stats.py", "libo_12_802_stats-1.py")
    export = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Statistics (77),Final Score\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"Li, Bo",12,002,bo,A,,\n"Ruiz, Ana",11,001,ana,A,,\n"Roy, Kim",13,003,kim,A,4.00,\n'
    )

    def grades(self, upload):
        """Identity columns go by position, any other column is an assignment, and a blank clears a grade."""
        rows = rows_of(upload / "canvas.csv")
        assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Statistics (77)"]
        users = {"11": "ana", "12": "bo", "13": "kim"}
        return {users[row["ID"]]: row["Statistics (77)"] for row in rows}

    def reports(self, upload):
        """The first two numbers in a name must be a user and an attachment of theirs."""
        uploads = {("11", "801"): "ana", ("12", "802"): "bo"}
        files = files_in(upload / "canvas-feedback.zip")
        return {uploads[tuple(filter(str.isdigit, name.split("_")))[:2]]: files[name] for name in files}


class Moodle:
    names = ("Ana Ruiz_11_assignsubmission_file/stats.py", "Bo Li_12_assignsubmission_file/stats.py")
    export = "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n" + "".join(
        f"Participant {id},{name},,10.00,-\n"
        for id, name in ((12, "Bo Li"), (11, "Ana Ruiz"), (13, "Kim Roy"))
    )

    def grades(self, upload):
        """A row counts only if it has the time at which Moodle's grade was last changed."""
        users = {"Participant 11": "ana", "Participant 12": "bo", "Participant 13": "kim"}
        rows = [row for row in rows_of(upload / "moodle.csv") if row["Last modified (grade)"] == "-"]
        return {users[row["Identifier"]]: row["Grade"] for row in rows}

    def reports(self, upload):
        files = files_in(upload / "moodle-feedback.zip")
        return {{"11": "ana", "12": "bo"}[name.split("_")[1]]: files[name] for name in files}


class Blackboard:
    names = tuple(f"Statistics_{user}_attempt_2026-03-01-10-00-00_stats.py" for user in WORK)
    column = "Statistics [Total Pts: 10 Score] |501234"
    export = f"Last Name,First Name,Username,{column}\nLi,Bo,bo,\nRuiz,Ana,ana,\nRoy,Kim,kim,\n"

    def grades(self, upload):
        """Any other header would make a new column."""
        return {row["Username"]: row[self.column] for row in rows_of(upload / "blackboard.csv")}

    def reports(self, upload):
        """It takes no feedback in bulk."""
        return {user: (upload.parent / f"reports/{user}.html").read_text() for user in WORK}


class Brightspace:
    folders = ("11-70 - Ana Ruiz - Mar 1, 2026 905 AM", "12-70 - Bo Li - Mar 1, 2026 1205 PM")
    names = tuple(f"{folder}/stats.py" for folder in folders)
    export = (
        "Username,Last Name,First Name,Statistics Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
        "#bo,Li,Bo,,#\n#ana,Ruiz,Ana,,#\n#kim,Roy,Kim,,#\n"
    )

    def grades(self, upload):
        rows = rows_of(upload / "brightspace.csv")
        (column,) = (title for title in rows[0] if title.startswith("Statistics Points Grade"))
        assert {list(row.items())[-1] for row in rows} == {("End-of-Line Indicator", "#")}
        return {row["Username"].removeprefix("#"): row[column] for row in rows}

    def reports(self, upload):
        """Its folders must keep their names."""
        files = files_in(upload / "brightspace-feedback.zip")
        return {dict(zip(self.folders, WORK, strict=True))[name.split("/")[0]]: files[name] for name in files}


@pytest.mark.parametrize("platform", [Canvas, Moodle, Blackboard, Brightspace])
def test_each_student_gets_their_own_grade_and_report(platform, toy_course, tmp_path):
    site = platform()
    (tmp_path / "download.zip").write_bytes(zipped(dict(zip(site.names, WORK.values(), strict=True))))
    (tmp_path / "export.csv").write_text(site.export)
    arguments = [tmp_path / "download.zip", "--roster", tmp_path / "export.csv", "--out", tmp_path / "term"]
    done = CliRunner().invoke(
        main, ["grade", "--jobs=1", f"--course={toy_course.root}", *map(str, arguments)]
    )
    assert done.exit_code == 0, done.output

    grades = site.grades(tmp_path / "term/upload")
    assert {user: float(grade) for user, grade in grades.items()} == {"ana": 10, "bo": 8}
    reports = site.reports(tmp_path / "term/upload")
    scores = {
        user: re.search(r"(\d+) / 50", re.sub(r"<[^>]*>", "", text))[1] for user, text in reports.items()
    }
    assert scores == {"ana": "50", "bo": "40"}
