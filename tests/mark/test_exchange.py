import csv
import shutil

import pytest
from click.testing import CliRunner

from grader.commands import main
from tests.lms.classes import read_csv
from tests.mark.markers import office_in, published, work


def mark(out, *arguments):
    return CliRunner().invoke(main, ["mark", str(out), *map(str, arguments)])


def exported(out, path, *options):
    assert mark(out, "--export", path, *options).exit_code == 0
    return read_csv(path)


def save(path, rows, separator=","):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_copy_of_the_folder_hands_back_marks_and_rubric(office, tab, new_tab, tmp_path):
    tab.open("cy").give(1)
    copy = new_tab(shutil.copytree(office.out, tmp_path / "copy"))
    words = "=1+1; @me\n- see\n- this"
    copy.open("ada").item("a", "-Vague (sic)", -1.5).give(8.5, words, ["a"]).open("cy").give(2).give(3)
    copy.open("ben", "fit").give(4)
    rows = exported(tmp_path / "copy", sheet := tmp_path / "theirs.csv", "--hide-names")
    assert "Ada" not in sheet.read_text() and "ada" not in [row["student"] for row in rows]
    assert not [text for row in rows for text in row.values() if text.startswith(tuple("=-@+"))]
    assert mark(office.out, "--import", sheet).output.startswith("3 marks taken in")
    assert list(office.column("lab.essay").values()) == ["8.5", "", "3"]
    assert office.column("lab.fit")["ben"] == "4"
    (item,) = tab.open("ada").panel["rubric"]
    assert item["text"] == "-Vague (sic)" and tab.panel["marking"]["comment"] == words

    tab.item(item["id"], "Vague", -3).open("cy").give(1)
    again = mark(office.out, "--import", sheet)
    assert again.output.startswith("0 marks taken in") and published(office) == ["7", "", "1"]
    assert "may hold somebody's marks" in mark(office.out, "--export", sheet).output


@pytest.mark.parametrize(("take", "kept"), [(True, "2.5"), (False, "9")])
def test_a_conflict_is_said_and_both_marks_are_kept(office, tab, tmp_path, take, kept):
    rows = exported(office.out, sheet := tmp_path / "marks.csv", "--task", "essay")
    assert [row["answer"] for row in rows] == ["It overfits."] * 3
    rows[0]["points"], rows[1]["points"] = "2,5", "6"
    tab.open("ada").give(9).open("cy").give(4)
    office.grade(work("ben", "Changed meanwhile."))
    result = mark(office.out, "--import", save(sheet, rows, ";"))
    assert result.exit_code == 1 and "Ada Quill, lab.essay: 9 here, 2.5 in marks.csv" in result.output
    assert published(office) == ["9", "6", "4"] and "ada: marks.csv has another mark" in office.said
    assert [row["label"] for row in tab.rows("again")] == ["Ada Quill", "Ben Reed"]
    (theirs,) = tab.open("ada").panel["conflicts"]
    assert tab.post("choose", theirs=theirs["key"], take=take).panel["conflicts"] == []
    assert mark(office.out, "--import", sheet).exit_code == 0
    assert published(office)[0] == kept and "another mark" not in office.said


def test_a_sheet_typed_from_nothing_is_read(office, tmp_path):
    sheet = tmp_path / "typed.csv"
    sheet.write_text(
        "Week 3\n\nName\tQuestion\tMark\tFeedback\nADA QUILL\tEssay\t7,5\tGood\n\t\t\t\nben\tessay\t0\t\n"
    )
    assert mark(office.out, "--import", sheet).exit_code == 0 and published(office) == ["7.5", "0", ""]


def test_ids_that_a_spreadsheet_took_for_numbers_still_match(tmp_path):
    office = office_in(tmp_path / "here", work("00123"))
    rows = [row | {"student": "123", "points": "5"} for row in exported(office.out, tmp_path / "a.csv")[:1]]
    mark(office.out, "--import", save(tmp_path / "a.csv", rows))
    assert office.column("lab.essay")["00123"] == "5"


def test_a_faulty_sheet_changes_nothing(office, tmp_path):
    sheet = tmp_path / "marks.csv"
    rows = [row | {"points": "5"} for row in exported(office.out, sheet)]
    for fault, message in [
        ({"points": "11"}, "from 0 up to 10"),
        ({"points": "+2"}, "the task's score"),
        ({"points": "10", "rubric": "Vague (-2)"}, "its rubric comes to 8"),
        ({"points": "5-Jul"}, "not a number"),
        ({"student": "ben"}, "only some columns sorted"),
        ({"student": "nobody"}, "neither in a download"),
        ({"task": "esay"}, "no task 'esay'"),
        ({"out of": "20"}, "the task is worth 10"),
        ({"version": "2"}, "version was changed"),
        (rows[0] | {"points": "6"}, "another mark"),
    ]:
        result = mark(office.out, "--import", save(sheet, [*rows[:2], rows[2] | fault]))
        assert result.exit_code == 2 and "line 4" in result.output and message in result.output
    assert published(office) == ["", "", ""]


def test_the_points_of_a_checked_task_are_its_score(office, tmp_path):
    rows = exported(office.out, sheet := tmp_path / "marks.csv", "--task", "fit")
    assert [(row["checks gave"], row["out of"], row["points"]) for row in rows][1] == ("10", "30", "")
    rows[1]["points"] = "17"
    assert mark(office.out, "--import", save(sheet, rows)).output.startswith("1 mark taken in")
    assert published(office, "lab.fit") == ["20", "17", "30"]


def test_an_older_sheet_follows_a_changed_item_and_an_empty_cell_withdraws_nothing(office, tab, tmp_path):
    tab.open("ada").item("a", "Vague", -1).give(9, items=["a"]).open("cy").give(5)
    ada, ben, cy = exported(office.out, sheet := tmp_path / "marks.csv")
    tab.item("a", "Unclear", -3)
    save(sheet, [ada, ben | {"points": "9", "rubric": "Vague (-1)"}, cy | {"points": ""}])
    said = mark(office.out, "--import", sheet).output
    assert "as it now stands here" in said and "1 mark kept" in said
    assert published(office) == ["7", "7", "5"] and len(tab.open("ben").panel["rubric"]) == 1
    assert mark(office.out, "--import", sheet).exit_code == 0
    assert "1 mark withdrawn" in mark(office.out, "--import", save(sheet, [cy | {"points": "none"}])).output
    assert published(office) == ["7", "7", ""]
